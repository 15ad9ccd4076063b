package output

import (
	"slices"
	"strings"
	"time"
)

// flatPhase is a part of the flat model, from which every format but the bundle is written.
type flatPhase struct {
	name         string
	metadata     []field
	measurements []measurement
}

// field is a named string, int, float64 or object. A nil value is null.
type field struct {
	name  string
	value any
}

type measurement struct {
	field
	unit string
}

func (p *flatPhase) note(name string, value any) { p.metadata = append(p.metadata, field{name, value}) }

func (p *flatPhase) measure(name string, value any, unit string) {
	p.measurements = append(p.measurements, measurement{field{name, value}, unit})
}

// isList is true of a series, which has no unit and is lost in osmo and omniperf.
func (m measurement) isList() bool {
	_, list := m.value.([]float64)
	return list
}

// statistical is the value of a measurement that was sampled.
type statistical struct {
	mean, std float64
	n         int
}

func (p *flatPhase) measureStat(name string, stat Stat, unit string) {
	p.measure("Mean "+name, stat.Mean, unit)
	p.measure("Std "+name, stat.Std, unit)
	if stat.Peak != nil {
		p.measure("Max "+name, *stat.Peak, unit)
	}
}

// flat is a whole result as Isaac Lab's phases, in its order.
type flat struct {
	workflowName string
	machine      Machine
	phases       []*flatPhase
}

// newFlat also returns its first phase, for the workflow's own entries.
func newFlat(workflowName string, start time.Time, machine Machine) (f *flat, info *flatPhase) {
	f = &flat{workflowName: workflowName, machine: machine}
	info = f.phase("benchmark_info")
	info.note("workflow_name", workflowName)
	info.note("timestamp", start.Local().Format("2006-01-02T15:04:05.000000"))
	return f, info
}

// end adds the phases that close every file.
func (f *flat) end() *flat {
	f.machine.flattenHardware(f.phase("hardware_info"))
	f.machine.flattenVersions(f.phase("version_info"))
	return f
}

func (f *flat) phase(name string) *flatPhase {
	p := &flatPhase{name: name, metadata: []field{{"phase", name}, {"workflow_name", f.workflowName}}}
	f.phases = append(f.phases, p)
	return p
}

func (b *Benchmark) flatten() *flat {
	f, info := newFlat("benchmark_"+b.Workflow, b.Run.Start.Time, b.Machine)
	b.flattenInfo(info)
	if b.Runtime == nil {
		b.Phases.flatten(f)
		b.Machine.flattenUsage(f.phase("runtime"), b.Usage)
	} else {
		b.Runtime.Startup.flatten(f.phase("startup"))
		runtime := f.phase("runtime")
		b.Runtime.flatten(runtime)
		b.Machine.flattenUsage(runtime, b.Usage)
		b.flattenLearning(f)
	}
	b.flattenFrametimes(f.end())
	return f
}

func (b *Benchmark) flattenInfo(p *flatPhase) {
	p.note("task", b.Run.Task)
	// The entries are in Isaac Lab's order, which differs between its workflows.
	if b.Runtime == nil || b.Learning != nil {
		p.note("seed", b.Run.Seed)
	}
	p.note("num_envs", b.Run.NumEnvs)
	switch {
	case b.Runtime == nil:
		p.note("top_n", b.Config.TopN)
	case b.Learning != nil:
		p.note("max_iterations", *b.Run.MaxIterations)
	default:
		p.note("num_steps", b.Runtime.Iterations)
	}
	if b.Runtime != nil {
		entries := []field{{"environment_step_warmup_steps", b.Runtime.Step.WarmupSteps}, {"environment_step_measurement_mode", b.Runtime.Step.Mode}}
		if b.Run.Framework != nil {
			slices.Reverse(entries)
		}
		p.metadata = append(p.metadata, entries...)
	}
	p.note("presets", strings.Join(b.Run.Config.Presets, ","))
	// Isaac Lab's flat files have no status, since it writes none for a failed run. Ours carry it,
	// and their identity, lest they pass for a valid run of other work.
	p.note(extraPrefix+"status", string(b.Run.Status))
	p.note(extraPrefix+"physics_backend", b.Run.Config.Physics)
	p.note(extraPrefix+"seed", b.Run.Seed)
	for _, key := range append([]string{
		"model_hash", "task_hash", "robot", "settings", "rl_library", "agent", "time_to_pass_s", "device", "window_s", "cache", "evidence", "command", "reason", "warnings",
	}, renderingFields...) {
		if value, present := b.Extra[extraPrefix+key]; present {
			p.note(extraPrefix+key, value)
		}
	}
}

var flatStartupNames = map[string]string{
	AppLaunch: "App Launch Time", PythonImports: "Python Imports Time", TaskConfig: "Task Creation and Start Time",
	EnvCreation: "Scene Creation Time", FirstStep: "Simulation Start Time",
}

func (s StartupTimes) flatten(p *flatPhase) {
	var total float64
	add := func(phase string, seconds *float64) {
		if seconds != nil {
			p.measure(flatStartupNames[phase], *seconds*1000, "ms")
			total += *seconds
		}
	}
	add(AppLaunch, &s.AppLaunch)
	add(PythonImports, s.PythonImports)
	add(TaskConfig, s.TaskConfig)
	add(EnvCreation, &s.EnvCreation)
	add(FirstStep, &s.FirstStep)
	p.measure("Total Start Time (Launch to Train)", total*1000, "ms")
}

func (r *Runtime) flatten(p *flatPhase) {
	var caveat string
	if r.Step.Mode == Synchronized {
		caveat = "Serialized Diagnostic "
	}
	p.measure("Iterations Completed", r.Iterations, "count")
	p.measure(caveat+"Total Wall Time", r.TotalTime, "s")
	p.measure("Steps per Iteration", r.StepsPerIteration, "frames")
	p.measureStat(caveat+"Iteration Time", r.IterationTime.times(1000), "ms")
	p.measureStat(caveat+"Collection FPS", r.CollectionFPS, "FPS")
	p.measureStat(caveat+"Total FPS", r.TotalFPS, "FPS")
	if r.Step.Mode == Synchronized {
		p.measureStat("Serialized Synchronized Environment Step FPS", r.Step.FPS, "FPS")
		p.measureStat("Synchronized Simulation Time per Environment Step", r.Step.SimulationTime.times(1000), "ms")
		p.measureStat("Outside Simulation Time per Environment Step", r.Step.OutsideTime.times(1000), "ms")
		p.measure("Outside Simulation Step Fraction", *r.Step.OutsideFraction, "ratio")
	} else {
		p.measureStat("Environment Step Host-Return FPS", r.Step.FPS, "FPS")
	}
	p.measureStat(caveat+"Iterations per Second", r.IterationsPerSecond, "iterations/s")
}
