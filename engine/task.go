package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/simbench/simbench/cudasim/tasks"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles/span"
)

// TaskInfo describes a task to someone who is choosing one.
type TaskInfo struct {
	ID, Summary string
	DefaultEnvs int
	Presets     []string
	Settings    []string // the keys that env.KEY=VALUE takes
	HasCamera   bool
}

func infoOf(t tasks.Task) TaskInfo {
	return TaskInfo{t.ID, t.Summary, t.DefaultEnvs(), t.PresetNames(), slices.Sorted(maps.Keys(t.Settings)), t.HasCamera()}
}

// FindTask describes what --task names: a built-in task or a folder.
func FindTask(name string) (TaskInfo, error) {
	t, err := tasks.Find(name)
	if err != nil {
		return TaskInfo{}, err
	}
	return infoOf(t), nil
}

// Tasks lists the built-in tasks.
func Tasks() []TaskInfo {
	var infos []TaskInfo
	for _, t := range tasks.All() {
		infos = append(infos, infoOf(t))
	}
	return infos
}

// taskSetup is a task with the user's presets and settings applied.
type taskSetup struct {
	spec      presets.Spec
	selection presets.Selection
	task      tasks.Task
	envs      int
	// scene is nil until the robot has been compiled.
	scene                   *tasks.Scene
	configTime, compileTime time.Duration
}

// resolveTask finds every fault in the task, which takes compiling its robot.
func resolveTask(spec presets.Spec, selection presets.Selection) (taskSetup, error) {
	t, err := configureTask(spec, selection)
	if start := time.Now(); err == nil {
		t.scene, err = t.task.Compile()
		t.compileTime = time.Since(start)
	}
	return t, err
}

func configureTask(spec presets.Spec, selection presets.Selection) (taskSetup, error) {
	defer span.Begin("engine", "resolveTask").End()
	start := time.Now()
	task, err := tasks.Find(spec.Task)
	if err != nil {
		return taskSetup{}, err
	}
	if err := checkCamera(spec, selection, task); err != nil {
		return taskSetup{}, err
	}
	if spec.Workflow == presets.Play {
		task = task.ForPlay()
	}
	if selection.Robot != "" {
		if task, err = task.WithRobot(selection.Robot); err != nil {
			return taskSetup{}, err
		}
	}
	for _, name := range selection.Presets {
		if task, err = task.WithPreset(name); err != nil {
			return taskSetup{}, err
		}
	}
	for _, setting := range selection.Settings {
		if task, err = task.With(setting[0], setting[1]); err != nil {
			return taskSetup{}, err
		}
	}
	task.Solver = solverOf(selection.Backend)
	return taskSetup{spec: spec, selection: selection, task: task, envs: cmp.Or(spec.Size(), task.DefaultEnvs()), configTime: time.Since(start)}, nil
}

func (t taskSetup) folders() []string {
	if t.spec.Video {
		return []string{t.spec.OutputPath, t.videoFolder()}
	}
	return []string{t.spec.OutputPath}
}

// describe spells out all that shapes the work, apart from its size.
func (t taskSetup) describe(extra output.Extra) {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(t.task.Settings)) {
		if key != "scene.num_envs" {
			pairs = append(pairs, fmt.Sprintf("%s=%v", key, t.task.Settings[key]))
		}
	}
	extra.Set("settings", strings.Join(pairs, " "))
	if t.task.IsCustom() {
		extra.Set("task_hash", t.task.Hash())
	}
	if t.task.TakesRobotFile {
		extra.Set("robot", t.task.RobotName())
	}
	if t.task.HasCamera() {
		renderingOf(presets.Renderer, t.task.CameraConfig()).Describe(extra)
		extra.Set("observation_precision", "float16")
	}
}

func (t taskSetup) runRecord(start time.Time, status output.Status) output.Run {
	var framework *string
	if t.spec.Workflow.Learns() {
		framework = &t.spec.RLLibrary
	}
	renderer := "none"
	if t.task.HasCamera() {
		renderer = presets.Renderer
	}
	return output.Run{
		Framework: framework,
		Config:    output.RunConfig{Physics: t.selection.Backend, Rendering: renderer, Presets: t.selection.Typed},
		Task:      t.task.ID, Seed: t.spec.Seed, NumEnvs: t.envs, Status: status,
		Start: output.Timestamp{Time: start}, End: output.Timestamp{Time: time.Now()},
	}
}
