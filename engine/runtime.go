package engine

import (
	"context"
	"time"

	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// runtimeJob steps a task with random actions.
type runtimeJob struct{ taskSetup }

func planRuntime(spec presets.Spec, selection presets.Selection) (runtimeJob, error) {
	setup, err := resolveTask(spec, selection)
	return runtimeJob{setup}, err
}

func (j runtimeJob) run(ctx context.Context, events *mailbox) (*Result, error) {
	return j.withRig(ctx, events, nil, func(s *session, r *rig) (*Result, error) {
		b, err := j.measure(ctx, s, r.env, r)
		return j.conclude(ctx, s, r, b, err, j.oneClip(s, nil))
	})
}

type randomStepper interface {
	stepper
	DrawActions() error
}

// measure draws the actions, and waits for them, outside the timer.
func (j runtimeJob) measure(ctx context.Context, s *session, env randomStepper, r *rig) (*output.Benchmark, error) {
	m := &measurement{clock: j.newStepClock(s, env, r), creation: r.creation}
	return j.measureSteps(ctx, s, r.env.Worlds, m, func() (time.Duration, error) {
		if err := env.DrawActions(); err != nil {
			return 0, err
		}
		return m.clock.step()
	})
}

// measureSteps runs the warm-up and then the window. iterate takes one step, and returns the time
// that counts. The result is nil if nothing was measured.
func (t taskSetup) measureSteps(ctx context.Context, s *session, worlds *physics.Worlds, m *measurement,
	iterate func() (time.Duration, error),
) (b *output.Benchmark, err error) {
	m.iterations, m.stepsEach = newStepTimes(), 1
	m.collections = m.iterations
	if err := s.repeat(ctx, WarmingUp, t.envs, window{steps: t.spec.WarmupSteps}, func() (time.Duration, error) {
		elapsed, err := iterate()
		m.noteFirst(elapsed)
		return elapsed, err
	}); err != nil {
		return nil, err
	}
	m.stepsBefore = m.clock.taken
	if m.before, err = worlds.Totals(); err != nil {
		return nil, err
	}
	measured := window{duration: t.spec.Duration}
	if measured.duration == 0 {
		measured.steps = t.spec.Steps()
	}
	finishRecording := s.record()
	m.stopped = s.repeat(ctx, Measuring, t.envs, measured, func() (time.Duration, error) {
		elapsed, err := iterate()
		if m.noteFirst(elapsed); err == nil {
			m.iterations.add(elapsed)
		}
		return elapsed, err
	})
	if m.usage = finishRecording(); m.iterations.count() == 0 {
		return nil, m.stopped
	}
	return t.benchmark(s, worlds, m)
}
