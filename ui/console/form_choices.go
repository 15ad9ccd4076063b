package console

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/ui/console/widget"
)

// offerChoices fills in what the table of options cannot know.
func (f *form) offerChoices() {
	f.workflow.Help, f.workflow.Caveat = f.chosen().Summary(), f.chosen().Caveat()
	task, taskPresets, candidate, size := f.field("task"), f.field("presets"), f.field("candidate"), f.field("num_envs")
	task.Choices, task.open, size.Empty = nil, presets.IsPeer(f.text("physics")), "the task's"
	taskPresets.Choices, taskPresets.open, candidate.Choices, candidate.open = []string{""}, true, []string{""}, true
	for _, t := range f.tasks {
		task.Choices = append(task.Choices, t.ID)
	}
	if t, err := engine.FindTask(f.spec.Task); err == nil && !task.open {
		task.Help, size.Empty = widget.Safe(t.Summary), strconv.Itoa(t.DefaultEnvs)
		for _, name := range t.Presets {
			taskPresets.Choices, candidate.Choices = append(taskPresets.Choices, name), append(candidate.Choices, "presets="+name)
		}
	}
	for _, backend := range f.field("physics").Choices {
		if backend != f.text("physics") && backend != "" {
			candidate.Choices = append(candidate.Choices, "physics="+backend)
		}
	}
	if steps := f.field("num_steps"); f.spec.Duration > 0 {
		steps.Empty = "as the duration allows"
	} else {
		steps.Empty = strconv.Itoa(f.spec.Steps())
	}
	if steps := f.field("nstep"); f.spec.Replay != "" {
		steps.Empty = "the replay's length"
	} else {
		steps.Empty = strconv.Itoa(f.spec.Steps())
	}
	f.field("function").open = task.open
	device := f.field("device")
	device.Choices = []string{""}
	for _, gpu := range f.app.monitor.gpus() {
		device.Choices = append(device.Choices, gpu.Device)
	}
	device.Choices = append(device.Choices, "cpu")
	metric, metrics := f.field("metric"), evidence.Metrics(string(f.chosen()))
	metric.Choices, metric.Empty, metric.Help = append([]string{""}, metrics[1:]...), metrics[0], "what a series or a sweep judges"
	if f.chosen() == presets.Microbenchmark {
		f.offerComponentChoices()
	}
}

func (f *form) offerComponentChoices() {
	defaults := (&presets.Spec{Component: f.spec.Component}).ComponentSettings()
	for name, value := range map[string]any{
		"num_steps": defaults.Samples, "warmup_steps": defaults.Warmup, "num_bodies": defaults.Bodies, "num_joints": defaults.Joints,
		"benchmark_formatter": defaults.Formatter,
	} {
		f.field(name).Empty = fmt.Sprint(value)
	}
	candidate, metric := f.field("candidate"), f.field("metric")
	candidate.Choices = slices.Insert(candidate.Choices, 1, map[bool]string{false: "--disable_graph", true: "--no_shape_checks"}[f.spec.TimesAsset()])
	metric.open, metric.Help = true, "what a series or a sweep judges: latency, or an operation as the table names it"
}
