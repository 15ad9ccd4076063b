package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/engine/override"
	"github.com/simbench/simbench/engine/replay"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// scene is what testspeed simulates: a model with its overrides, a start, and the controls.
type scene struct {
	model   *mjcf.Model
	written mjcf.Option // before the overrides
	start   mjcf.Keyframe
	replay  *replay.Replay // or nil
	steps   int
}

func loadScene(spec presets.Spec, selection presets.Selection) (s scene, err error) {
	if s.model, err = mjcf.Compile(spec.Model); err != nil {
		return s, err
	}
	s.written, s.start, s.steps = s.model.Option, s.model.Rest(), spec.Steps()
	if err := s.override(spec.ModelOverrides, selection); err != nil {
		return s, err
	}
	switch keyframes := len(s.model.Keyframes); {
	case spec.Keyframe >= max(1, keyframes):
		return s, fmt.Errorf("--keyframe %d: %s has %d keyframes", spec.Keyframe, spec.Model, keyframes)
	case spec.Keyframe >= 0 && keyframes > 0:
		s.start = s.model.Keyframes[spec.Keyframe]
	}
	if spec.Replay == "" {
		return s, nil
	}
	if s.replay, err = replay.Load(spec.Replay, s.model); err != nil {
		return s, fmt.Errorf("--replay: %w", err)
	}
	if s.start, s.steps = s.replay.Start(s.start), cmp.Or(spec.NumSteps, s.replay.Steps()); s.steps > presets.MaxSteps {
		return s, fmt.Errorf("--replay: %s lasts more than %d steps; give --nstep", spec.Replay, presets.MaxSteps)
	}
	return s, nil
}

func (s scene) override(overrides []string, selection presets.Selection) error {
	option := &s.model.Option
	for _, text := range overrides {
		if err := override.Apply(option, text); err != nil {
			return fmt.Errorf("--override %s: %w", text, err)
		}
	}
	if !selection.BackendNamed {
		return nil
	}
	named := solverOf(selection.Backend)
	if named != option.Solver && slices.ContainsFunc(overrides, func(text string) bool { return override.Key(text) == override.SolverKey }) {
		return fmt.Errorf("physics=%s and %s=%s choose different solvers; give one of them", selection.Backend, override.SolverKey, solverName(*option))
	}
	option.Solver = named
	return nil
}

// solverOf returns the solver of a built-in backend.
func solverOf(backend string) mjcf.Solver {
	var option mjcf.Option
	if err := override.Apply(&option, override.SolverKey+"="+strings.TrimPrefix(backend, presets.BuiltinPrefix)); err != nil {
		panic(err)
	}
	return option.Solver
}

func solverName(option mjcf.Option) string { return override.Values(option)[override.SolverKey] }

// testspeedWork records what a testspeed run was asked to do, beyond its model and sizes.
func testspeedWork(extra output.Extra, spec presets.Spec, solver string, overrides []string, replayHash string) {
	extra.SetAll(map[string]any{
		"keyframe": spec.Keyframe, "noise_std": spec.NoiseStd, "noise_rate": spec.NoiseRate, "function": spec.Function, "solver": solver,
		"override": cmp.Or(strings.Join(overrides, " "), "none"), "replay": cmp.Or(replayHash, "none"),
	})
}

func (s scene) replayHash() string {
	if s.replay == nil {
		return ""
	}
	return s.replay.Hash
}

func (s scene) warnings() (warnings []string) {
	if s.replay != nil && s.steps > s.replay.Steps() {
		warnings = append(warnings, fmt.Sprintf("the replay ends after %d steps, and its last controls are held from there", s.replay.Steps()))
	}
	if sensors := s.model.Uncomputed; len(sensors) > 0 {
		warnings = append(warnings, sensors[0].Source.Errorf("the %s sensor is not computed, so the rate leaves out its cost (%d such in all)",
			sensors[0].Type, len(sensors)).Error())
	}
	return warnings
}

// begin puts the worlds at the start, and returns what writes the controls of each step.
func (s scene) begin(sim *physics.Sim, spec presets.Spec) (control func(step int) error, err error) {
	noise, err := sim.NewNoise(s.start.Ctrl, spec.NoiseStd, spec.NoiseRate)
	if err != nil {
		return nil, err
	}
	return func(step int) error {
		if s.replay != nil {
			if err := noise.Recentre(s.replay.Controls(step)); err != nil {
				return err
			}
		}
		return noise.Apply()
	}, sim.SetAll(s.start)
}
