package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/engine/replay"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// testspeedJob steps bare physics, as MuJoCo Warp's testspeed does.
type testspeedJob struct {
	spec    presets.Spec
	backend string
	model   *mjcf.Model
	start   mjcf.Keyframe
	replay  *replay.Replay // or nil
	steps   int
}

func planTestspeed(spec presets.Spec, selection presets.Selection) (job, error) {
	if len(selection.Presets)+len(selection.Settings) > 0 {
		return nil, errors.New("presets= and env.KEY= belong to tasks; testspeed takes only physics=")
	}
	model, err := mjcf.Compile(spec.Model)
	if err != nil {
		return nil, err
	}
	if _, err := physics.NewPlan(model, false, physics.Tuning{}); err != nil {
		return nil, err
	}
	j := testspeedJob{spec: spec, backend: selection.Backend, model: model, start: model.Rest(), steps: spec.Steps()}
	switch keyframes := len(model.Keyframes); {
	case spec.Keyframe >= max(1, keyframes):
		return nil, fmt.Errorf("--keyframe %d: %s has %d keyframes", spec.Keyframe, spec.Model, keyframes)
	case spec.Keyframe >= 0 && keyframes > 0:
		j.start = model.Keyframes[spec.Keyframe]
	}
	if spec.Replay != "" {
		if j.replay, err = replay.Load(spec.Replay, model); err != nil {
			return nil, fmt.Errorf("--replay: %w", err)
		}
		if j.start, j.steps = j.replay.Start(j.start), cmp.Or(spec.NumSteps, j.replay.Steps()); j.steps > presets.MaxSteps {
			return nil, fmt.Errorf("--replay: %s lasts more than %d steps; give --nstep", spec.Replay, presets.MaxSteps)
		}
	}
	return j, checkOutputFile("record", spec.Record, ".npz")
}

func (j testspeedJob) folders() []string {
	folders := outputFolder(j.spec)
	if j.spec.Record != "" {
		folders = append(folders, filepath.Dir(j.spec.Record))
	}
	return folders
}

func (j testspeedJob) run(ctx context.Context, events *mailbox) (*Result, error) {
	return inSession(ctx, j.spec.Device, events, func(s *session) (*Result, error) { return j.simulate(ctx, s) })
}

func (j testspeedJob) simulate(ctx context.Context, s *session) (result *Result, err error) {
	start := time.Now()
	sim, err := physics.New(ctx, s.device, j.model, physics.Config{Worlds: j.spec.Size()})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, sim.Close()) }()
	jit := time.Since(start)
	noise, err := sim.NewNoise(j.start.Ctrl, j.spec.NoiseStd, j.spec.NoiseRate)
	if err = errors.Join(err, sim.SetAll(j.start)); err != nil {
		return nil, err
	}

	times, census, observer := newStepTimes(), newCensus(sim.Worlds), s.observe(sim.Worlds, 1)
	recorder := newRecorder(sim.Worlds, j.start, j.spec.Record != "")
	finishRecording := s.record()
	stopped := s.repeat(ctx, Measuring, sim.Count, window{steps: j.steps}, func() (time.Duration, error) {
		if j.replay != nil {
			if err := noise.Recentre(j.replay.Controls(times.count())); err != nil {
				return 0, err
			}
		}
		if err := noise.Apply(); err != nil {
			return 0, err
		}
		start := time.Now()
		if err := sim.Step(); err != nil {
			return 0, err
		}
		elapsed := time.Since(start)
		if err := errors.Join(census.take(), recorder.take()); err != nil {
			return 0, err
		}
		times.add(elapsed)
		observer.afterStep(time.Now(), times)
		return elapsed, nil
	})
	usage := finishRecording()
	if times.count() == 0 {
		return nil, stopped
	}

	s.endMeasuring(observer, times)
	extra := s.identify(j.spec, sim.Worlds)
	ending := judge(extra, sim.Worlds, physics.Totals{}, times.count(), stopped)
	times.describe(extra)
	noteEnergy(extra, usage, sim.Count, times)
	s.machine().Describe(extra)
	extra.SetAll(map[string]any{"physics_backend": j.backend, "keyframe": j.spec.Keyframe, "noise_std": j.spec.NoiseStd, "noise_rate": j.spec.NoiseRate})
	extra.Set("replay", "none")
	if j.replay != nil {
		extra.Set("replay", j.replay.Hash)
	}
	speed := &output.Testspeed{
		Model: j.spec.Model, Start: s.start, Status: ending.status, Worlds: sim.Count, Steps: times.count(), Timestep: j.model.Option.Timestep,
		JITDuration: jit.Seconds(), RunTime: times.total.Seconds(), ConvergedWorlds: sim.Count - ending.diverged,
		ModelBytes: sim.Plan.ModelBytes(), DataBytes: sim.DataBytes(), Extra: extra,
	}
	speed.Contacts, speed.Rows, speed.Iterations = census.spreads()
	files, err := j.save(speed, recorder)
	return &Result{Testspeed: speed, Files: files}, errors.Join(ending.err, err)
}

func (j testspeedJob) save(speed *output.Testspeed, recorder *recorder) (files []string, err error) {
	keep := func(file string, failure error) {
		if err = errors.Join(err, failure); failure == nil {
			files = append(files, file)
		}
	}
	if j.spec.OutputPath != "" {
		keep(speed.Save(j.spec.OutputPath))
	}
	if recorder != nil {
		keep(j.spec.Record, recorder.Save(j.spec.Record))
	}
	return files, err
}
