package engine

import (
	"cmp"
	"image"
	"time"

	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/profiles"
)

// stepper is the part of an environment that is timed.
type stepper interface {
	StepTimed() (inPhysics time.Duration, err error)
}

// stepClock times the environment's step alone, and leaves out the first steps as warm-up.
type stepClock struct {
	env                stepper
	observer           *observer
	warmup, taken      int
	times              *stepTimes
	inPhysics, outside profiles.Stat
}

func (t taskSetup) newStepClock(s *session, env stepper, r *rig) *stepClock {
	var camera func() (*image.RGBA, error)
	if t.task.HasCamera() {
		camera = func() (*image.RGBA, error) { return r.env.Picture(0) }
	}
	return &stepClock{env: env, observer: s.observe(r.env.Worlds, t.task.PhysicsSteps(), camera), warmup: t.spec.WarmupSteps, times: newStepTimes()}
}

func (c *stepClock) step() (time.Duration, error) {
	start := time.Now()
	inPhysics, err := c.env.StepTimed()
	elapsed := time.Since(start)
	if err != nil {
		return 0, err
	}
	if c.taken++; c.taken > c.warmup {
		c.times.add(elapsed)
		c.inPhysics.Add(inPhysics.Seconds())
		c.outside.Add((elapsed - inPhysics).Seconds())
	}
	c.observer.afterStep(start.Add(elapsed), c.times)
	return elapsed, nil
}

// measurement is what the stepping workflows gather, in the terms of Isaac Lab's runtime block.
type measurement struct {
	clock *stepClock
	// An iteration is stepsEach steps: collecting them, and in training learning from them.
	iterations, collections *stepTimes
	stepsEach               int
	creation, first         time.Duration
	before                  physics.Totals
	stepsBefore             int
	usage                   profiles.Usage
	stopped                 error
}

func (m *measurement) noteFirst(elapsed time.Duration) { m.first = cmp.Or(m.first, elapsed) }

// benchmark returns the result, and the error of a run that was interrupted or is invalid.
func (t taskSetup) benchmark(s *session, worlds *physics.Worlds, m *measurement) (*output.Benchmark, error) {
	s.endMeasuring(m.clock.observer, m.clock.times)
	extra, frames := s.identify(t.spec, worlds), t.envs*m.stepsEach
	ending := judge(extra, worlds, m.before, (m.clock.taken-m.stepsBefore)*t.task.PhysicsSteps(), m.stopped)
	m.clock.times.describe(extra)
	noteEnergy(extra, m.usage, frames, m.iterations)
	t.describe(extra)
	extra.Set("window_s", t.spec.Duration.Seconds())
	b := output.NewBenchmark(string(t.spec.Workflow), t.runRecord(s.start, ending.status), s.machine(), m.usage, extra)
	b.SetRuntime(output.Runtime{
		Startup: output.StartupTimes{
			AppLaunch: s.openTime.Seconds(), EnvCreation: m.creation.Seconds(), FirstStep: m.first.Seconds(), TaskConfig: new(t.configTime.Seconds()),
		},
		Iterations: m.iterations.count(), TotalTime: m.iterations.total.Seconds(), StepsPerIteration: frames,
		IterationTime: output.StatOf(m.iterations.seconds), CollectionFPS: m.collections.rate(frames), TotalFPS: m.iterations.rate(frames),
		IterationsPerSecond: m.iterations.rate(1), Step: t.stepTiming(m.clock),
	})
	return b, ending.err
}

func (t taskSetup) stepTiming(c *stepClock) *output.StepTiming {
	step := &output.StepTiming{
		Time: output.StatOf(c.times.seconds), FPS: c.times.rate(t.envs), Calls: c.times.count(), Mode: output.HostReturn, WarmupSteps: t.spec.WarmupSteps,
	}
	if t.spec.MeasureSyncStep {
		step.Mode, step.SimulationCalls = output.Synchronized, new(c.times.count()*t.task.Decimation())
		step.SimulationTime, step.OutsideTime = new(output.StatOf(c.inPhysics)), new(output.StatOf(c.outside))
		step.OutsideFraction = new(c.outside.Mean / c.times.seconds.Mean)
	}
	return step
}
