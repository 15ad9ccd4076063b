package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/cudasim/render"
	"github.com/simbench/simbench/engine/override"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// testspeedJob steps bare physics, as MuJoCo Warp's testspeed does.
type testspeedJob struct {
	scene
	spec presets.Spec
}

func planTestspeed(spec presets.Spec, selection presets.Selection) (job, error) {
	switch {
	case len(selection.Presets)+len(selection.Settings) > 0:
		return nil, errors.New("presets= and env.KEY= belong to tasks; testspeed takes only physics= and opt.KEY=")
	case !slices.Contains(presets.Functions(), spec.Function):
		return nil, fmt.Errorf("--function %s: the built-in engine has only %s", spec.Function, strings.Join(presets.Functions(), ", "))
	case stepsOf(spec) != physics.WholeStep && spec.Record != "":
		return nil, errors.New("--record goes with --function step or render, since no other function moves the worlds")
	}
	s, err := loadScene(spec, selection)
	if err != nil {
		return nil, err
	}
	if spec.Function == presets.RenderFunction {
		if err := render.Check(s.model, renderConfig(spec)); err != nil {
			return nil, err
		}
	}
	return testspeedJob{s, spec}, checkOutputFile("record", spec.Record, ".npz")
}

// checkModel is for Check alone. A run meets the same faults as it lays the model out for its device.
func (j testspeedJob) checkModel() error {
	_, err := physics.NewPlan(j.model, false, physics.Tuning{})
	return err
}

// stepsOf is the function that physics runs.
func stepsOf(spec presets.Spec) string {
	if spec.Function == presets.RenderFunction {
		return physics.WholeStep
	}
	return spec.Function
}

func (j testspeedJob) folders() []string {
	folders := outputFolder(j.spec)
	if j.spec.Record != "" {
		folders = append(folders, filepath.Dir(j.spec.Record))
	}
	return folders
}

func (j testspeedJob) run(ctx context.Context, events *mailbox) (*Result, error) {
	return inSession(ctx, j.spec.Device, events, func(s *session) (*Result, error) {
		speed, recorder, err := j.measure(ctx, s)
		if speed == nil {
			return nil, err
		}
		if j.spec.EventTrace && err == nil {
			err = j.trace(ctx, s, speed)
		}
		s.endMeasuring(nil, nil)
		files, saveErr := j.save(speed, recorder)
		return &Result{Testspeed: speed, Files: files}, errors.Join(err, saveErr)
	})
}

func (j testspeedJob) measure(ctx context.Context, s *session) (speed *output.Testspeed, recorder *recorder, err error) {
	r, err := j.openRollout(ctx, s.device, false)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, r.close()) }()
	census, observer := newCensus(r.Worlds, j.steps, j.spec.Buckets), s.observe(r.Worlds, 1, r.picture)
	capacities, warnings := newCapacities(j.spec, census), j.warnings()
	recorder = newRecorder(r.Worlds, j.start, j.spec.Record != "")
	finishRecording := s.record()
	stopped := r.unroll(ctx, s, Measuring, j.steps, func() error {
		err := errors.Join(census.take(), recorder.take())
		capacities.check(census.steps(), s.events)
		observer.afterStep(time.Now(), r.times)
		return err
	})
	usage := finishRecording()
	if census.steps() == 0 {
		return nil, nil, stopped
	}
	s.lookAgain(observer, r.times)

	if overflow := capacities.overflow(); overflow != "" && j.spec.Overflow == presets.OverflowContinues {
		warnings = append(warnings, overflow)
	} else if overflow != "" && stopped == nil {
		stopped = errors.New(overflow)
	}
	extra := s.identify(j.spec, r.Worlds)
	ending := judge(extra, r.Worlds, physics.Totals{}, r.times.count(), stopped)
	r.times.describe(extra)
	noteEnergy(extra, usage, r.Count, r.times)
	s.machine().Describe(extra)
	j.describe(extra, census)
	if r.renderer != nil {
		config := renderConfig(j.spec)
		config.Camera, warnings = r.renderer.Camera, append(warnings, r.renderer.Warnings...)
		renderingOf(presets.Renderer, config).Describe(extra)
	}
	j.warn(extra, s.events, warnings...)
	speed = &output.Testspeed{
		Model: j.spec.Model, Start: s.start, Status: ending.status, Worlds: r.Count, Steps: r.times.count(), Timestep: j.model.Option.Timestep,
		JITDuration: r.jit.Seconds(), RunTime: r.times.total.Seconds(), ConvergedWorlds: r.Count - ending.diverged,
		ModelBytes: r.Plan.ModelBytes(), DataBytes: r.DataBytes() + r.rendererBytes(), Extra: extra, Diagnostics: j.diagnose(r, census),
	}
	speed.Contacts, speed.Rows, speed.Iterations = census.spreads()
	return speed, recorder, ending.err
}

func (j testspeedJob) describe(extra output.Extra, c *census) {
	solver := solverName(j.model.Option)
	testspeedWork(extra, j.spec, solver, override.Changes(j.written, j.model.Option), j.replayHash())
	extra.SetAll(map[string]any{"physics_backend": presets.BuiltinPrefix + solver, "ncon_max": c.contacts.most(), "nefc_max": c.rows.most()})
	if stepsOf(j.spec) != physics.WholeStep {
		extra.Set("function_includes", "the launch, loading the state, "+strings.Join(physics.Stages(j.spec.Function), ", "))
	}
}

// warn also tells the user, if what is printed is for a program.
func (j testspeedJob) warn(extra output.Extra, events *mailbox, warnings ...string) {
	extra.Warn(warnings...)
	for _, warning := range warnings {
		if j.spec.Format != "human" {
			events.post(Notice(warning))
		}
	}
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
