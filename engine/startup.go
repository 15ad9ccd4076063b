package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/cudasim/tasks"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/profiles/disk"
	"github.com/simbench/simbench/profiles/span"
)

// startupJob profiles a fresh process, from its start to a task's first step.
type startupJob struct {
	spec      presets.Spec
	whitelist profiles.Whitelist
}

func planStartup(spec presets.Spec, selection presets.Selection) (job, error) {
	j := startupJob{spec: spec}
	_, err := resolveTask(spec, selection)
	if err == nil && spec.Whitelist != "" {
		j.whitelist, err = profiles.LoadWhitelist(spec.Whitelist)
	}
	return j, cmp.Or(err, checkOutputFile("trace", spec.Trace, ".json"))
}

func (j startupJob) folders() []string {
	if j.spec.Trace != "" {
		return []string{j.spec.OutputPath, filepath.Dir(j.spec.Trace)}
	}
	return []string{j.spec.OutputPath}
}

// profile is what the parent gathers from one child.
type profile struct {
	result *output.Benchmark
	marks  []span.Mark
	// wall is by the parent's clock: from starting the child to hearing of its first step.
	wall time.Duration
}

func (j startupJob) observe(ctx context.Context, events *mailbox) (p profile, err error) {
	if j.spec.Cache != "cold" {
		return j.observeWith(ctx, "", events)
	}
	err = disk.InScratch("", func(cache string) (err error) {
		p, err = j.observeWith(ctx, cache, events)
		return err
	})
	return p, err
}

func (j startupJob) observeWith(ctx context.Context, cache string, events *mailbox) (p profile, err error) {
	started := span.Now()
	err = runChild(ctx, ownBinary, j.spec, link{Level: parent().Level, StartedAt: started, Cache: cache}, func(event Event) {
		if done, is := event.(concluded); is {
			p.result = done.Result.Benchmark
			return
		}
		if mark, is := event.(Span); is {
			p.marks, p.wall = append(p.marks, span.Mark(mark)), span.Now()-started
		}
		events.post(event)
	})
	if err == nil && p.result == nil {
		err = errors.New("the profiled process sent no result")
	}
	return p, err
}

func (j startupJob) run(ctx context.Context, events *mailbox) (*Result, error) {
	p, err := j.observe(ctx, events)
	if err == nil && j.spec.Cache == "warm" && p.result.Extra.Text("kernel_cache") == "miss" {
		events.post(Notice("the kernels were not cached yet; profiling again now that they are"))
		p, err = j.observe(ctx, events)
	}
	if err != nil {
		return nil, err
	}
	if err := j.addPhases(p); err != nil {
		return nil, err
	}
	files, err := p.result.Save(j.spec.OutputPath, j.spec.Formatters)
	if j.spec.Trace != "" {
		failure := output.SaveTrace(j.spec.Trace, p.marks)
		if err = errors.Join(err, failure); failure == nil {
			files = append(files, j.spec.Trace)
		}
	}
	if p.result.Run.Status != output.Completed {
		err = errors.Join(errors.New(p.result.Extra.Text("reason")), err)
	}
	return &Result{Benchmark: p.result, Files: files}, err
}

func (j startupJob) addPhases(p profile) error {
	b := p.result
	b.Spans, b.Phases, b.Config = span.Tree(p.marks), output.Phases{}, &output.StartupConfig{TopN: cmp.Or(j.spec.TopN, 30)}
	if j.spec.Whitelist != "" {
		b.Config.Whitelist = &j.spec.Whitelist
	}
	if len(j.whitelist) > 0 {
		b.Config.TopN = cmp.Or(j.spec.TopN, 5)
	}
	for _, name := range slices.Sorted(maps.Keys(j.whitelist)) {
		if !slices.Contains(output.PhaseNames(), name) {
			b.Extra.Warn(fmt.Sprintf("the whitelist names %q, which is no phase", name))
		}
	}
	for _, phase := range b.Spans {
		chosen, unmatched := j.whitelist.Select(phase.Label, phase.Functions(), b.Config.TopN)
		b.Phases[phase.Label] = output.NewPhase(phase, chosen)
		for _, pattern := range unmatched {
			b.Extra.Warn(fmt.Sprintf("the whitelist's pattern %q matches nothing in %s", pattern, phase.Label))
		}
	}
	tree, err := json.Marshal(b.Spans)
	b.Extra.SetAll(map[string]any{"span_tree": string(tree), "wall_to_first_step_s": p.wall.Seconds()})
	return err
}

// phaseMarker cuts time into phases without gaps: each one ends where the next begins.
type phaseMarker struct{ events *mailbox }

func (m phaseMarker) mark(label string, at time.Duration) { m.events.post(Span{label, at}) }

func (m phaseMarker) next(phase string) {
	now := span.Now()
	m.mark("", now)
	m.mark(phase, now)
}

// profileStartup is the child's part. Its parent has checked the input and will write the files.
func profileStartup(ctx context.Context, spec presets.Spec, started time.Duration, events *mailbox) (err error) {
	phases := phaseMarker{events}
	phases.mark(output.PythonImports, started)
	phases.mark("os:execve", started)
	phases.mark("", span.Loaded)
	phases.mark("go:init", span.Loaded) // with the parsing of the command line
	phases.mark("", span.Now())
	stopSpans := span.Listen(func(mark span.Mark) { events.post(Span(mark)) })
	defer stopSpans()
	tasks.All()

	phases.next(output.TaskConfig)
	selection, err := spec.Select()
	if err != nil {
		return err
	}
	setup, err := configureTask(spec, selection)
	if err != nil {
		return err
	}

	phases.next(output.AppLaunch)
	s, err := openSession(spec.Device, device.Options{CacheDir: parent().Cache}, events)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	s.start = time.Now().Add(started - span.Now())

	phases.next(output.EnvCreation)
	r, err := setup.openRig(ctx, s.device, setup.envs, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.close()) }()

	phases.next(output.FirstStep)
	err = errors.Join(r.env.DrawActions(), r.env.Step())
	phases.mark("", span.Now())
	stopSpans()
	if err != nil {
		return err
	}
	events.post(concluded{&Result{Benchmark: s.startupResult(setup, r.env)}})
	return nil
}

// startupResult has no phases yet. It loads the monitors only now, so that they are no part of the profile.
func (s *session) startupResult(setup taskSetup, env *tasks.Env) *output.Benchmark {
	s.findGPU()
	usage := s.watch.Snapshot()
	extra := s.identify(setup.spec, env.Worlds)
	ending := judge(extra, env.Worlds, physics.Totals{}, setup.task.PhysicsSteps(), nil)
	setup.describe(extra)
	extra.Set("cache", setup.spec.Cache)
	if setup.spec.Cache == "warm" && s.device.Compiled() {
		extra.Warn("the kernels could not be cached, so env_creation includes compiling them")
	}
	if s.startedWarm() {
		extra.Warn("the console holds the GPU's driver open, which shortens app_launch")
	}
	return output.NewBenchmark(string(presets.Startup), setup.runRecord(s.start, ending.status), s.machine(), usage, extra)
}
