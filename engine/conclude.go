package engine

import (
	"context"
	"errors"
	"time"

	"github.com/simbench/simbench/output"
)

// conclude writes a result, if there is one, however its run ended. To a run that ended well it
// first adds what takes further steps. The figures and the state's hash are settled by then.
func (t taskSetup) conclude(ctx context.Context, s *session, r *rig, b *output.Benchmark, ended error, clips []clip) (*Result, error) {
	if b == nil {
		return nil, ended
	}
	if ended == nil && output.WantsFrametimes(t.spec.Formatters) {
		s.events.post(Sampling)
		b.Frametimes, ended = r.sampleFrametimes(ctx)
	}
	if ended == nil && t.spec.Video {
		// The run may have filled the device.
		if ended = r.close(); ended == nil {
			ended = t.film(ctx, s, b, clips)
		}
	}
	s.events.post(Saving)
	result, err := t.save(b)
	return result, errors.Join(ended, err)
}

func (t taskSetup) save(b *output.Benchmark) (*Result, error) {
	files, err := b.Save(t.spec.OutputPath, t.spec.Formatters)
	return &Result{Benchmark: b, Files: append(files, b.Videos...)}, err
}

// sampleFrametimes goes on stepping for a short while. A whole frame includes the choice of actions.
func (r *rig) sampleFrametimes(ctx context.Context) (*output.Frametimes, error) {
	const leastFrames, mostFrames, longest = 2, 100, 500 * time.Millisecond
	times, start := &output.Frametimes{}, time.Now()
	previous := start
	if err := r.drive(func() error {
		frame, err := r.env.StepFrame()
		times.Whole = append(times.Whole, time.Since(previous).Seconds())
		times.Physics, times.Device = append(times.Physics, frame.Physics.Seconds()), append(times.Device, (frame.Physics+frame.Rendering).Seconds())
		if r.env.Task.HasCamera() {
			times.Rendering = append(times.Rendering, frame.Rendering.Seconds())
		}
		previous = time.Now()
		if frames := len(times.Whole); err == nil && (frames == mostFrames || frames >= leastFrames && previous.Sub(start) > longest) {
			return errEnough
		}
		return errors.Join(err, ctx.Err())
	}); err != nil {
		return nil, err
	}
	return times, nil
}
