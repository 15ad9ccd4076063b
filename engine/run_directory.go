package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/simbench/simbench/cudasim/learn"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/profiles/disk"
)

// runDirectory is a training run's folder, laid out as rsl_rl's.
type runDirectory struct {
	path, task string
	events     *output.EventLog
}

func newRunDirectory(p policySetup, budget int) (*runDirectory, error) {
	disk.Sweep(p.experimentDir())
	stamp := filepath.Join(p.experimentDir(), time.Now().Format("2006-01-02_15-04-05"))
	d := &runDirectory{path: stamp, task: p.task.ID}
	// Runs can be shorter than the second that names them.
	err := os.Mkdir(d.path, 0o777)
	for n := 2; errors.Is(err, fs.ErrExist); n++ {
		d.path = fmt.Sprintf("%s_%03d", stamp, n)
		err = os.Mkdir(d.path, 0o777)
	}
	if err != nil {
		return nil, err
	}
	agent := map[string]any{"rl_library": p.recipe.Library, "trainer": "simbench", "seed": p.spec.Seed}
	for _, setting := range p.recipe.Settings() {
		var value any
		err = errors.Join(err, yaml.Unmarshal([]byte(setting[1]), &value))
		agent[setting[0]] = value
	}
	agent["max_iterations"] = budget
	env := map[string]any{"task": p.task.ID, "seed": p.spec.Seed, "num_envs": p.envs, "settings": p.task.Settings}
	if err = errors.Join(err, d.writeParams("agent.yaml", agent), d.writeParams("env.yaml", env)); err != nil {
		return nil, err
	}
	d.events, err = output.NewEventLog(d.path)
	return d, err
}

func (d *runDirectory) writeParams(name string, params map[string]any) error {
	dir := filepath.Join(d.path, "params")
	text, err := yaml.Marshal(params)
	if err = errors.Join(err, os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	return output.WriteFile(filepath.Join(dir, name), text)
}

// log uses rsl_rl's tags, beside the task's own metrics.
func (d *runDirectory) log(iteration int, r learn.Report, episodes learn.Episodes, metrics map[string]float64, frames int, collection, total time.Duration) error {
	scalars := map[string]float64{
		"Loss/surrogate": r.Surrogate, "Loss/value": r.ValueLoss, "Loss/entropy": r.Entropy, "Loss/learning_rate": r.LearningRate,
		"Policy/mean_std": r.MeanStd, "Perf/total_fps": float64(frames) / total.Seconds(),
		"Perf/collection_time": collection.Seconds(), "Perf/learning_time": (total - collection).Seconds(),
	}
	if episodes.Count > 0 {
		scalars["Train/mean_reward"], scalars["Train/mean_episode_length"] = episodes.Reward.Mean, episodes.Length.Mean
		scalars["Metrics/success_rate"] = episodes.Success
	}
	maps.Copy(scalars, metrics)
	return d.events.Add(iteration, scalars)
}

// save writes the trainer's checkpoint, and returns the file.
func (d *runDirectory) save(trainer *learn.Trainer) (string, error) {
	checkpoint, err := trainer.Checkpoint()
	if err != nil {
		return "", err
	}
	checkpoint.Task = d.task
	data, err := checkpoint.Encode()
	if err != nil {
		return "", err
	}
	path := filepath.Join(d.path, checkpointName(checkpoint.Iteration))
	return path, output.WriteFile(path, data)
}

func (d *runDirectory) close() error { return d.events.Close() }
