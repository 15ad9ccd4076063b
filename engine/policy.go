package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/simbench/simbench/cudasim/learn"
	"github.com/simbench/simbench/cudasim/tasks"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles/disk"
)

// policySetup is a task with a recipe and, if one was asked for, a checkpoint that fits it.
type policySetup struct {
	taskSetup
	recipe         learn.Recipe
	checkpoint     *learn.Checkpoint
	checkpointPath string
}

func resolvePolicy(spec presets.Spec, selection presets.Selection) (p policySetup, err error) {
	if p.taskSetup, err = resolveTask(spec, selection); err != nil {
		return p, err
	}
	if p.recipe, err = recipeOf(p.task, spec.RLLibrary); err != nil {
		return p, err
	}
	if err := p.overrideRecipe(); err != nil {
		return p, err
	}
	shape := learn.Shape{Observations: p.task.Observations, Actions: len(p.scene.Model.Actuators), Image: learn.ImageShape(p.task.ImageShape())}
	if spec.Checkpoint == "" {
		return p, p.recipe.Fits(shape)
	}
	if p.checkpointPath = spec.Checkpoint; spec.Checkpoint == presets.Latest {
		if p.checkpointPath, err = latestCheckpoint(p.experimentDir()); err != nil {
			return p, err
		}
	}
	if p.checkpoint, err = learn.LoadCheckpoint(p.checkpointPath); err != nil {
		return p, err
	}
	if err := p.adoptCheckpoint(); err != nil {
		return p, fmt.Errorf("%s: %w", p.checkpointPath, err)
	}
	if err := p.overrideRecipe(); err != nil {
		return p, err
	}
	if err := p.checkpoint.Fits(p.recipe, shape); err != nil {
		return p, fmt.Errorf("%s: %w", p.checkpointPath, err)
	}
	return p, p.recipe.Fits(shape)
}

func recipeOf(task tasks.Task, library string) (learn.Recipe, error) {
	if !task.IsCustom() {
		return learn.FindRecipe(library, task.ID)
	}
	recipe, err := learn.DefaultRecipe(library, task.HasCamera())
	if err != nil {
		return recipe, err
	}
	recipe.Experiment = task.ID
	for _, key := range slices.Sorted(maps.Keys(task.Agent)) {
		if recipe, err = recipe.With(key, strings.ReplaceAll(fmt.Sprint(task.Agent[key]), " ", ",")); err != nil {
			return recipe, fmt.Errorf("[agent] in the task.toml of %s: %w", task.ID, err)
		}
	}
	return recipe, nil
}

func (p *policySetup) overrideRecipe() (err error) {
	for _, setting := range p.selection.Agent {
		if p.recipe, err = p.recipe.With(setting[0], setting[1]); err != nil {
			return err
		}
	}
	return nil
}

// adoptCheckpoint takes the settings that the checkpoint was trained with.
func (p *policySetup) adoptCheckpoint() error {
	library := "rsl_rl"
	if p.checkpoint.Recipe != nil {
		library = p.checkpoint.Recipe.Library
	}
	if library != p.recipe.Library {
		return fmt.Errorf("it was trained with the %s recipe, so it needs --rl_library %s", library, library)
	}
	if p.checkpoint.Recipe != nil {
		p.recipe = *p.checkpoint.Recipe
		return nil
	}
	return p.adoptParams()
}

// adoptParams reads what rsl_rl keeps beside a checkpoint, and not in it.
func (p *policySetup) adoptParams() error {
	path := filepath.Join(filepath.Dir(p.checkpointPath), "params", "agent.yaml")
	text, err := disk.Read(path, "an agent's settings file", 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var params struct {
		Actor, Policy struct{ Activation string }
		ClipActions   float64 `yaml:"clip_actions"`
	}
	if err = cmp.Or(err, yaml.Unmarshal(text, &params)); err == nil {
		p.recipe.ClipActions = params.ClipActions
		p.recipe, err = p.recipe.With("activation", cmp.Or(params.Actor.Activation, params.Policy.Activation, p.recipe.Activation))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (p policySetup) experimentDir() string {
	return filepath.Join(p.spec.LogDir, p.recipe.Library, p.recipe.Experiment)
}

// latestCheckpoint returns the last checkpoint of the newest run that has one. Runs are named by
// their time.
func latestCheckpoint(experiment string) (string, error) {
	runs, _ := os.ReadDir(experiment)
	for _, run := range slices.Backward(runs) {
		files, _ := os.ReadDir(filepath.Join(experiment, run.Name()))
		last := -1
		for _, file := range files {
			var iteration int
			if _, err := fmt.Sscanf(file.Name(), "model_%d.pt", &iteration); err == nil && file.Name() == checkpointName(iteration) {
				last = max(last, iteration)
			}
		}
		if last >= 0 {
			return filepath.Join(experiment, run.Name(), checkpointName(last)), nil
		}
	}
	return "", fmt.Errorf("there is no checkpoint under %s; train first, or name a file with --checkpoint", experiment)
}

func checkpointName(iteration int) string { return fmt.Sprintf("model_%d.pt", iteration) }

func environmentOf(env *tasks.Env) learn.Environment {
	return learn.Environment{
		Observations: env.Observations, Actions: env.Actions, Rewards: env.Rewards,
		Terminated: env.Terminated, TimedOut: env.TimedOut, Succeeded: env.Succeeded,
		Images: env.Images, ImageShape: learn.ImageShape(env.Task.ImageShape()),
	}
}

// describePolicy records the recipe, without the settings that shape no work.
func (p policySetup) describePolicy(b *output.Benchmark, checkpoint *string) {
	var settings []string
	for _, setting := range p.recipe.Settings() {
		if !slices.Contains([]string{"experiment_name", "save_interval", "max_iterations", "total_samples"}, setting[0]) {
			settings = append(settings, setting[0]+"="+setting[1])
		}
	}
	b.Extra.SetAll(map[string]any{"trainer": "simbench", "rl_library": p.recipe.Library, "agent": strings.Join(settings, " ")})
	if p.task.HasCamera() {
		b.Extra.Set("convolution_precision", "float16 factors, float32 sums")
	}
	b.Checkpoint, b.Video, b.SuccessRate = output.Present(checkpoint), output.Present[string](nil), output.Present[float64](nil)
}

func finite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}
