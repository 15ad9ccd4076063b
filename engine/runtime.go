package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/cudasim/tasks"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles"
)

// runtimeJob steps a task with random actions.
type runtimeJob struct{ taskSetup }

func planRuntime(spec presets.Spec, selection presets.Selection) (runtimeJob, error) {
	setup, err := resolveTask(spec, selection)
	return runtimeJob{setup}, err
}

// stepper is the part of an environment that is stepped and timed.
type stepper interface {
	DrawActions() error
	StepTimed() (inPhysics time.Duration, err error)
}

func (j runtimeJob) run(ctx context.Context, events *mailbox) (*Result, error) {
	return inSession(j.spec.Device, events, func(s *session) (*Result, error) { return j.simulate(ctx, s) })
}

func (j runtimeJob) simulate(ctx context.Context, s *session) (result *Result, err error) {
	start := time.Now()
	env, err := tasks.New(ctx, s.device, j.task, j.config())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, env.Close()) }()
	creation := time.Since(start)
	if err := env.Reset(); err != nil {
		return nil, err
	}
	return j.measure(ctx, s, env, env.Worlds, creation)
}

// runtimeLoop holds the timing boundary: actions are drawn, and waited for, outside the timer.
type runtimeLoop struct {
	env                stepper
	first              time.Duration
	times              *stepTimes
	inPhysics, outside profiles.Stat
}

func (l *runtimeLoop) step() (elapsed, inPhysics time.Duration, err error) {
	if err := l.env.DrawActions(); err != nil {
		return 0, 0, err
	}
	start := time.Now()
	inPhysics, err = l.env.StepTimed()
	elapsed = time.Since(start)
	l.first = cmp.Or(l.first, elapsed)
	return elapsed, inPhysics, err
}

func (l *runtimeLoop) warmUp() (time.Duration, error) {
	elapsed, _, err := l.step()
	return elapsed, err
}

func (l *runtimeLoop) measure() (time.Duration, error) {
	elapsed, inPhysics, err := l.step()
	if err == nil {
		l.times.add(elapsed)
		l.inPhysics.Add(inPhysics.Seconds())
		l.outside.Add((elapsed - inPhysics).Seconds())
	}
	return elapsed, err
}

func (j runtimeJob) measure(ctx context.Context, s *session, env stepper, worlds *physics.Worlds, creation time.Duration) (*Result, error) {
	measured := window{j.spec.NumSteps, j.spec.Duration}
	if measured == (window{}) {
		measured.steps = presets.DefaultSteps
	}
	loop := runtimeLoop{env: env, times: newStepTimes()}
	if err := s.repeat(ctx, WarmingUp, j.envs, window{steps: j.spec.WarmupSteps}, loop.warmUp); err != nil {
		return nil, err
	}
	before, err := worlds.Totals()
	if err != nil {
		return nil, err
	}
	finishRecording := s.watch.Record()
	stopped := s.repeat(ctx, Measuring, j.envs, measured, loop.measure)
	usage := finishRecording()
	if loop.times.count() == 0 {
		return nil, stopped
	}

	s.events.post(Saving)
	extra := s.identify(worlds)
	ending := judge(extra, worlds, before, loop.times.count()*j.task.PhysicsSteps(), stopped)
	loop.times.describe(extra, j.envs, usage)
	extra.SetAll(map[string]any{"settings": j.settings(), "window_s": j.spec.Duration.Seconds()})
	result := output.NewBenchmark(string(presets.Runtime), j.runRecord(s.start, ending.status), s.machine(), usage, extra)
	result.SetRuntime(j.timings(&loop, output.StartupTimes{
		AppLaunch: s.openTime.Seconds(), EnvCreation: creation.Seconds(), FirstStep: loop.first.Seconds(), TaskConfig: new(j.configTime.Seconds()),
	}))
	files, err := result.Save(j.spec.OutputPath, j.spec.Formatters)
	return &Result{Benchmark: result, Files: files}, errors.Join(ending.err, err)
}

func (j runtimeJob) timings(loop *runtimeLoop, startup output.StartupTimes) output.Runtime {
	times := loop.times
	step := output.StepTiming{
		Time: output.StatOf(times.seconds), FPS: times.rate(j.envs), Calls: times.count(),
		Mode: output.HostReturn, WarmupSteps: j.spec.WarmupSteps,
	}
	if j.spec.MeasureSyncStep {
		step.Mode, step.SimulationCalls = output.Synchronized, new(times.count()*j.task.Decimation())
		step.SimulationTime, step.OutsideTime = new(output.StatOf(loop.inPhysics)), new(output.StatOf(loop.outside))
		step.OutsideFraction = new(loop.outside.Mean / times.seconds.Mean)
	}
	return output.Runtime{
		Startup: startup, Iterations: times.count(), TotalTime: times.total.Seconds(), StepsPerIteration: j.envs,
		IterationTime: step.Time, CollectionFPS: step.FPS, TotalFPS: step.FPS, IterationsPerSecond: times.rate(1), Step: &step,
	}
}
