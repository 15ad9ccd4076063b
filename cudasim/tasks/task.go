// Package tasks runs reinforcement-learning environments on the physics engine.
//
// A task is three files: a TOML definition, and the robot and the kernel that it names. The
// built-in ones are in builtin, and [Load] reads a custom one from a folder.
package tasks

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/render"
	"github.com/simbench/simbench/profiles/span"
	"github.com/simbench/simbench/profiles/spelling"
)

var (
	//go:embed builtin
	builtinFiles embed.FS
	//go:embed kernels
	kernels embed.FS
)

// maxCount bounds the settings that count things.
const maxCount = 1 << 24

// Task is an environment's definition. Its methods return changed copies.
type Task struct {
	// Base names a preset whose entries this one starts from.
	Base           string
	ID             string
	Summary        string
	Robot          string
	TakesRobotFile bool `toml:"takes_robot_file"`
	Kernel         string
	Observations   int
	// Image is what the robot file's first camera draws for the policy, if anything.
	Image render.Output
	// Memory is how many numbers the kernel keeps for each environment.
	Memory int
	// These bodies carry sensors: of their joints' wrenches, of their contacts, and of the ground's height.
	WrenchBodies  []string `toml:"wrench_bodies"`
	ContactBodies []string `toml:"contact_bodies"`
	ScanningBody  string   `toml:"scanning_body"`
	// JointGroups hold the actuated joints whose names contain one of their words.
	JointGroups map[string][]string `toml:"joint_groups"`
	// FastContacts replaces the plan's guess of the contacts to keep in shared memory, for the built-in robot.
	FastContacts int `toml:"fast_contacts"`
	// PassMark is the reward that Isaac Lab's training tests demand. Zero is none.
	PassMark float64 `toml:"pass_mark"`
	// Constants reach the kernel as Settings do, but are part of what the task is.
	Constants map[string]float64
	// Settings holds int64, float64 and bool values.
	Settings map[string]any
	// Ranges bound some of the settings.
	Ranges map[string][2]float64
	// Presets are named groups of settings.
	Presets map[string]map[string]any
	// Agent holds a custom task's changes to the default recipe.
	Agent map[string]any
	// Solver replaces the robot's own.
	Solver mjcf.Solver `toml:"-"`

	robotFile string
	folder    *folder // of a custom task
}

func (t *Task) decode(name string) {
	// The files are part of the binary, so a fault here is a bug, which any test will meet.
	if meta, err := toml.DecodeFS(builtinFiles, path.Join("builtin", name), t); err != nil || len(meta.Undecoded()) > 0 {
		panic(fmt.Sprint(name, ": ", err, meta.Undecoded()))
	}
}

var registry = sync.OnceValue(func() []Task {
	defer span.Begin("cudasim.tasks", "registry").End()
	paths, _ := fs.Glob(builtinFiles, "builtin/*.toml")
	all := make([]Task, len(paths))
	for i, file := range paths {
		if all[i].decode(path.Base(file)); all[i].Base != "" {
			all[i].decode(all[i].Base)
			all[i].decode(path.Base(file))
		}
		if all[i].HasCamera() {
			all[i].addImagePresets()
		}
	}
	// Simplest first.
	slices.SortStableFunc(all, func(a, b Task) int { return a.Observations - b.Observations })
	return all
})

// All lists the built-in tasks.
func All() []Task { return slices.Clone(registry()) }

// Find returns the built-in task with this id, or else loads the folder of this name.
func Find(id string) (Task, error) {
	var ids []string
	for _, t := range registry() {
		if t.ID == id {
			return t, nil
		}
		ids = append(ids, t.ID)
	}
	if info, err := os.Stat(id); err == nil && info.IsDir() {
		return Load(id)
	}
	return Task{}, fmt.Errorf("unknown task %q; the tasks are %s, and any folder with a %s", id, strings.Join(ids, ", "), definitionFile)
}

// PresetNames lists the task's presets.
func (t Task) PresetNames() []string { return sortedKeys(t.Presets) }

// WithPreset applies a named group of settings.
func (t Task) WithPreset(name string) (Task, error) {
	preset, found := t.Presets[name]
	if !found {
		return t, fmt.Errorf("%s has no preset %q; it has %s", t.ID, name, listOrNone(t.PresetNames()))
	}
	t.Settings = maps.Clone(t.Settings)
	maps.Copy(t.Settings, preset)
	if slices.Contains(render.Presets(), render.Output(name)) {
		t.Image = render.Output(name)
	}
	return t, nil
}

// ForPlay applies the preset "play", if the task has one.
func (t Task) ForPlay() Task {
	t, _ = t.WithPreset("play")
	return t
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

// With changes one setting. The text must spell a value of the setting's type.
func (t Task) With(key, text string) (Task, error) {
	var value any
	var valid bool
	var wanted string
	bounds, bounded := t.Ranges[key]
	within := func(x float64) bool { return x >= bounds[0] && x <= bounds[1] }
	switch t.Settings[key].(type) {
	case bool:
		on, err := strconv.ParseBool(text)
		value, valid, wanted = on, err == nil, "true or false"
	case int64:
		count, err := strconv.ParseInt(text, 10, 64)
		if !bounded {
			bounds = [2]float64{1, maxCount}
		}
		value, valid, wanted = count, err == nil && within(float64(count)), fmt.Sprintf("a whole number from %.0f to %.0f", bounds[0], bounds[1])
	case float64:
		number, err := strconv.ParseFloat(text, 64)
		value, valid, wanted = number, err == nil && math.Abs(number) <= math.MaxFloat32, "a finite number"
		if bounded {
			valid, wanted = valid && within(number), fmt.Sprintf("a number from %g to %g", bounds[0], bounds[1])
		}
		if key == "armature" {
			valid, wanted = valid && number >= 0, "a number, 0 or more"
		}
		if key == "sim.dt" || key == "episode_length_s" {
			valid, wanted = valid && number >= 1e-9, "a positive number of seconds"
		}
	default:
		return t, fmt.Errorf("%s has no setting %q%s", t.ID, key, cmp.Or(spelling.Suggest(key, sortedKeys(t.Settings)), "; it has "+listOrNone(sortedKeys(t.Settings))))
	}
	if !valid {
		return t, fmt.Errorf("the setting %s must be %s, not %q", key, wanted, text)
	}
	t.Settings = maps.Clone(t.Settings)
	t.Settings[key] = value
	return t, nil
}

func (t Task) count(key string) int      { return int(t.Settings[key].(int64)) }
func (t Task) number(key string) float64 { return t.Settings[key].(float64) }

// DefaultEnvs is the task's own number of environments.
func (t Task) DefaultEnvs() int { return t.count("scene.num_envs") }

// Decimation is how many periods of dt an action is held for.
func (t Task) Decimation() int { return t.count("decimation") }

// PhysicsSteps is how many steps of physics one environment step takes.
func (t Task) PhysicsSteps() int { return t.Decimation() * t.count("sim.substeps") }

func (t Task) controlPeriod() float64 { return t.number("sim.dt") * float64(t.Decimation()) }

// EpisodeSteps is the length at which an episode times out.
func (t Task) EpisodeSteps() int {
	const rounding = 1e-9
	return int(min(math.Ceil(t.number("episode_length_s")/t.controlPeriod()*(1-rounding)), math.MaxInt32))
}
