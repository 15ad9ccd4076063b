package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/cudasim/sensors/bench"
	"github.com/simbench/simbench/engine/stopwatch"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// microJob times the operations of one sensor or asset.
type microJob struct {
	presets.ComponentSettings
	spec    presets.Spec
	backend string
}

func planMicrobenchmark(spec presets.Spec, selection presets.Selection) (microJob, error) {
	j := microJob{spec.ComponentSettings(), spec, selection.Backend}
	switch {
	case len(selection.Presets)+len(selection.Settings) > 0:
		return j, errors.New("presets= and env.KEY= belong to tasks; microbenchmark takes only physics=")
	case spec.TimesAsset():
		return j, j.checkAsset()
	default:
		return j, j.checkSensor()
	}
}

func (j microJob) folders() []string { return outputFolder(j.spec) }

// microRun is a microJob in progress.
type microRun struct {
	microJob
	*session
	clock  stopwatch.Stopwatch
	result *output.Microbenchmark
	// timed counts the timings so far, of planned.
	timed, planned int
}

func (j microJob) run(ctx context.Context, events *mailbox) (*Result, error) {
	if j.spec.TimesAsset() {
		return j.measure(ctx, events, (*microRun).timeAsset)
	}
	return j.measure(ctx, events, (*microRun).timeSensor)
}

// measure writes a result only if the timing was valid, interrupted, or cut short by the GPU.
func (j microJob) measure(ctx context.Context, events *mailbox, timing func(*microRun, context.Context) error) (*Result, error) {
	return inSession(ctx, j.spec.Device, events, func(s *session) (*Result, error) {
		result := &output.Microbenchmark{
			Component: j.spec.Component, IsAsset: j.spec.TimesAsset(), Envs: j.spec.Size(), Start: s.start, Status: output.Completed,
		}
		r := &microRun{microJob: j, session: s, clock: stopwatch.Stopwatch{Wait: s.device.Wait}, result: result}
		stopped := timing(r, ctx)
		switch {
		case stopped == nil:
		case r.timed > 0 && s.lostDevice():
			result.Status = output.Crashed
			result.Extra.Set("reason", stopped.Error())
		case r.timed > 0 && isInterruption(stopped):
			result.Status = output.Interrupted
		default:
			return nil, explainShortage(stopped, s.device, "--num_envs", j.spec.Size(), func(d *device.Device, envs int) error {
				return j.rehearse(ctx, d, envs)
			})
		}
		s.endMeasuring(nil, nil)
		result.Machine = s.machine()
		result.Machine.Describe(result.Extra)
		result.Extra.Set("physics_backend", j.backend)
		files, err := result.Save(j.spec.OutputPath, j.Formatter)
		return &Result{Microbenchmark: result, Files: files}, errors.Join(stopped, err)
	})
}

// rehearse allocates all that a run of another size would.
func (j microJob) rehearse(ctx context.Context, d *device.Device, envs int) error {
	if j.spec.Sizes = []int{envs}; j.spec.TimesAsset() {
		return j.rehearseAsset(ctx, d)
	}
	for _, s := range j.scenes() {
		scene, err := bench.New(ctx, d, s.kind, j.sensorConfig())
		if err == nil {
			err = scene.Close()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// measuring begins to sample the load. The function that it returns notes that, and what ran.
func (r *microRun) measuring(worlds *physics.Worlds) (end func()) {
	r.events.post(Measuring)
	finishRecording := r.record()
	return func() {
		// With two terrains, these are the second one's.
		r.result.Usage, r.result.Extra = finishRecording(), r.identify(r.spec, worlds)
	}
}

// time warms the operations up, and then samples them. An interrupt keeps the samples so far.
func (r *microRun) time(ctx context.Context, phase, name string, warmup int, operations ...stopwatch.Operation) error {
	timing := output.Timing{Phase: phase, Name: name}
	r.progress.operate(timing.Metric(), r.timed, r.planned, warmup+r.Samples)
	sample := func(count int) (err error) {
		for i := 0; i < count && err == nil; i++ {
			if err = ctx.Err(); err == nil {
				err = r.clock.Sample(operations)
				r.progress.add(0)
			}
		}
		return err
	}
	err := sample(warmup)
	if r.clock.Take(); err != nil {
		return err
	}
	err = sample(r.Samples)
	if timing.Completion, timing.Submission = r.clock.Take(); strings.HasSuffix(phase, output.ObserverPhase) {
		timing.Submission = output.Series{} // it submits nothing
	}
	r.keep(timing)
	return err
}

func (r *microRun) keep(timing output.Timing) {
	if timing.Completion.N == 0 {
		return
	}
	phase := r.result.Phase(timing.Phase)
	phase.Timings = append(phase.Timings, timing)
	r.timed++
	r.events.post(Timed{timing, r.timed, r.planned})
}

// timeObserver times as many empty calls as a sample has operations. It is never subtracted.
func (r *microRun) timeObserver(ctx context.Context, prefix string, operations int) error {
	return r.time(ctx, prefix+output.ObserverPhase, "", 0, stopwatch.Floor(operations)...)
}

func (r *microRun) noteValidation(prefix, name string, value float64, unit string) {
	entry := output.Value{Name: name, Value: value, Unit: unit}
	if unit == "count" {
		entry.Value = int(value)
	}
	phase := r.result.Phase(prefix + output.ValidationPhase)
	phase.Values = append(phase.Values, entry)
}

func undiverged(worlds *physics.Worlds) error {
	totals, err := worlds.Totals()
	if err == nil && totals.Diverged > 0 {
		err = divergence(totals.Diverged, worlds.Count)
	}
	return err
}

func invalid(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("validation failed, so no result is written: %w", err)
}
