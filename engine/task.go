package engine

import (
	"cmp"
	"context"
	"errors"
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
}

// Tasks lists the tasks.
func Tasks() []TaskInfo {
	var infos []TaskInfo
	for _, t := range tasks.All() {
		infos = append(infos, TaskInfo{t.ID, t.Summary, t.DefaultEnvs(), t.PresetNames()})
	}
	return infos
}

// taskSetup is a task with the user's presets and settings applied.
type taskSetup struct {
	spec       presets.Spec
	selection  presets.Selection
	task       tasks.Task
	envs       int
	actions    int
	modelHash  string
	configTime time.Duration
}

func resolveTask(spec presets.Spec, selection presets.Selection) (taskSetup, error) {
	defer span.Begin("engine", "resolveTask").End()
	start := time.Now()
	task, err := tasks.Find(spec.Task)
	if err != nil {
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
	model, err := task.Model()
	if err != nil {
		return taskSetup{}, err
	}
	return taskSetup{spec, selection, task, cmp.Or(spec.Size(), task.DefaultEnvs()), len(model.Actuators), model.Hash, time.Since(start)}, nil
}

func (t taskSetup) folders() []string { return []string{t.spec.OutputPath} }

func (t taskSetup) config() tasks.Config {
	return tasks.Config{Envs: t.envs, Seed: uint64(t.spec.Seed), Split: t.spec.MeasureSyncStep}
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
	if t.task.TakesRobotFile {
		extra.Set("robot", t.task.RobotName())
	}
}

// withEnvironment builds and resets the environments for work, which is told how long they took
// to build.
func (t taskSetup) withEnvironment(ctx context.Context, events *mailbox, work func(*session, *tasks.Env, time.Duration) (*Result, error)) (*Result, error) {
	return inSession(ctx, t.spec.Device, events, func(s *session) (result *Result, err error) {
		start := time.Now()
		env, err := tasks.New(ctx, s.device, t.task, t.config())
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, env.Close()) }()
		creation := time.Since(start)
		if err := env.Reset(); err != nil {
			return nil, err
		}
		return work(s, env, creation)
	})
}

func (t taskSetup) runRecord(start time.Time, status output.Status) output.Run {
	var framework *string
	if t.spec.Workflow.Learns() {
		framework = &t.spec.RLLibrary
	}
	return output.Run{
		Framework: framework,
		Config:    output.RunConfig{Physics: t.selection.Backend, Rendering: "none", Presets: t.selection.Typed},
		Task:      t.task.ID, Seed: t.spec.Seed, NumEnvs: t.envs, Status: status,
		Start: output.Timestamp{Time: start}, End: output.Timestamp{Time: time.Now()},
	}
}
