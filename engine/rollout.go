package engine

import (
	"context"
	"errors"
	"image"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/cudasim/render"
	"github.com/simbench/simbench/presets"
)

// rollout is testspeed's scene on a device.
type rollout struct {
	*physics.Sim
	// renderer and picture are nil unless the function is render.
	renderer *render.Renderer
	picture  func() (*image.RGBA, error)
	jit      time.Duration
	times    *stepTimes
	control  func(step int) error
}

func (j testspeedJob) newRollout(ctx context.Context, d *device.Device, worlds int, traced bool) (*rollout, error) {
	start := time.Now()
	sim, err := physics.NewInstrumented(ctx, d, j.model, physics.Config{Worlds: worlds}, physics.Instruments{Function: stepsOf(j.spec), Trace: traced})
	if err != nil {
		return nil, err
	}
	r := &rollout{Sim: sim, times: newStepTimes()}
	if j.spec.Function == presets.RenderFunction {
		config := renderConfig(j.spec)
		r.renderer, err = render.New(ctx, d, sim.Worlds, config)
		r.picture = func() (*image.RGBA, error) { return r.renderer.Picture(0, config.Outputs[0]) }
	}
	if r.jit = time.Since(start); err == nil {
		r.control, err = j.begin(sim, j.spec)
	}
	if err != nil {
		return nil, errors.Join(err, r.close())
	}
	return r, nil
}

// openRollout tells the faults that lie in the model or the size from the others.
func (j testspeedJob) openRollout(ctx context.Context, d *device.Device, traced bool) (*rollout, error) {
	r, err := j.newRollout(ctx, d, j.spec.Size(), traced)
	if _, inModel := errors.AsType[*mjcf.Error](err); inModel {
		return nil, InputError{err}
	}
	return r, explainShortage(err, d, "--nworld", j.spec.Size(), func(d *device.Device, worlds int) error {
		r, err := j.newRollout(ctx, d, worlds, traced)
		if err != nil {
			return err
		}
		return r.close()
	})
}

// unroll times each step apart from the writing of its controls, and from look, which follows it.
// With a renderer it times the drawing after each step instead.
func (r *rollout) unroll(ctx context.Context, s *session, stage Stage, steps int, look func() error) error {
	timed := r.Step
	if r.renderer != nil {
		timed = r.renderer.Draw.Run
	}
	return s.repeat(ctx, stage, r.Count, window{steps: steps}, func() (time.Duration, error) {
		err := r.control(r.times.count())
		if err == nil && r.renderer != nil {
			err = r.Step()
		}
		if err != nil {
			return 0, err
		}
		start := time.Now()
		if err := timed(); err != nil {
			return 0, err
		}
		elapsed := time.Since(start)
		r.times.add(elapsed)
		return elapsed, look()
	})
}

func (r *rollout) rendererBytes() int {
	if r.renderer == nil {
		return 0
	}
	return r.renderer.DataBytes()
}

func (r *rollout) close() (err error) {
	if r.renderer != nil {
		err = r.renderer.Close()
	}
	return errors.Join(err, r.Close())
}
