package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/tasks"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// specFor takes options as name=value. The device is the default one, so a GPU if there is one.
func specFor(t *testing.T, workflow presets.Workflow, options ...string) presets.Spec {
	t.Helper()
	spec := presets.New(workflow)
	for _, option := range append([]string{"output_path=" + t.TempDir()}, options...) {
		name, value, _ := strings.Cut(option, "=")
		must(t, spec.Set(name, value))
	}
	return spec
}

func cartpole(t *testing.T, options ...string) presets.Spec {
	return specFor(t, presets.Runtime, append([]string{"task=Isaac-Cartpole-Direct", "num_envs=16"}, options...)...)
}

// sharedFile skips the test if the file, which is not the project's, is absent.
func sharedFile(t *testing.T, name string) string {
	path := filepath.Join(cmp.Or(os.Getenv("SIMBENCH_SHARED"), "../../shared"), name)
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	return path
}

// readBundle reads a file, and checks it against Isaac Lab's schema where that is present.
func readBundle(t *testing.T, path string) (bundle output.Bundle) {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	must(t, json.Unmarshal(text, &bundle))
	t.Run("schema", func(t *testing.T) {
		schema, err := jsonschema.NewCompiler().Compile(sharedFile(t, "spec/bundle.schema.json"))
		must(t, err)
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(text)))
		must(t, err)
		must(t, schema.Validate(document))
	})
	return bundle
}

func runBundle(t *testing.T, spec presets.Spec) output.Bundle {
	t.Helper()
	result, err := Run(t.Context(), spec, nil)
	must(t, err)
	return readBundle(t, result.Files[0])
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func TestRatesAreTotalWorkOverTotalTime(t *testing.T) {
	bundle := runBundle(t, cartpole(t, "num_steps=30", "physics=cudasim_newton", "env=env.action_scale=100"))
	r := bundle.Runtime
	near(t, "FPS", r.TotalFPS.Mean, 16*30/r.TotalTime, 1e-9)
	near(t, "iterations per second", r.IterationsPerSecond.Mean, 30/r.TotalTime, 1e-9)
	near(t, "step time", r.Step.Time.Mean, r.TotalTime/30, 1e-9)
	if got := strings.Join(bundle.Run.Config.Presets, " "); got != "cudasim_newton env.action_scale=100" || bundle.Run.Status != output.Completed {
		t.Errorf("presets %q, status %s", got, bundle.Run.Status)
	}
}

func TestTheBreakdownAddsUp(t *testing.T) {
	step := runBundle(t, cartpole(t, "num_steps=30", "measure_sync_step=true")).Runtime.Step
	near(t, "physics plus outside", step.SimulationTime.Mean+step.OutsideTime.Mean, step.Time.Mean, 1e-9)
	near(t, "fraction", *step.OutsideFraction, step.OutsideTime.Mean/step.Time.Mean, 1e-9)
	if step.Mode != output.Synchronized || *step.SimulationCalls != 60 {
		t.Errorf("mode %s with %d physics steps", step.Mode, *step.SimulationCalls)
	}
}

func TestWarmUpPlusMeasuredStepsAreRun(t *testing.T) {
	hash := func(options ...string) string { return runBundle(t, cartpole(t, options...)).Extra.Text("state_hash") }
	whole := hash("warmup_steps=0", "num_steps=25")
	if split := hash("warmup_steps=20", "num_steps=5"); split != whole {
		t.Errorf("20 + 5 steps end in %s, and 0 + 25 in %s", split, whole)
	}
	if hash("warmup_steps=0", "num_steps=24") == whole || hash("warmup_steps=0", "num_steps=25", "seed=1") == whole {
		t.Error("the hash ignores the step count or the seed")
	}
}

// scripted is a real environment with a hook before each step and a delay in each draw.
type scripted struct {
	*tasks.Env
	steps     int
	drawDelay time.Duration
	before    func(env *tasks.Env, step int) error
}

func (s *scripted) DrawActions() error {
	time.Sleep(s.drawDelay)
	return s.Env.DrawActions()
}

func (s *scripted) StepTimed() (time.Duration, error) {
	if s.steps++; s.before != nil {
		if err := s.before(s.Env, s.steps); err != nil {
			return 0, err
		}
	}
	return s.Env.StepTimed()
}

func runScripted(ctx context.Context, t *testing.T, spec presets.Spec, script scripted) (output.Bundle, error) {
	t.Helper()
	planned, err := plan(spec)
	must(t, err)
	j := planned.(runtimeJob)
	s, err := openSession("", device.Options{}, nil)
	must(t, err)
	s.findGPU()
	r, err := j.openRig(ctx, s.device, j.envs, nil)
	must(t, err)
	script.Env = r.env
	b, runErr := j.measure(ctx, s, &script, r)
	result, runErr := j.conclude(ctx, s, r, b, runErr, nil)
	must(t, errors.Join(r.close(), s.close()))
	return readBundle(t, result.Files[0]), runErr
}

func TestOnlyMeasuredStepsAreTimed(t *testing.T) {
	const known, excluded = 10 * time.Millisecond, 200 * time.Millisecond
	bundle, err := runScripted(t.Context(), t, cartpole(t, "warmup_steps=2", "num_steps=3"), scripted{
		drawDelay: excluded,
		before: func(_ *tasks.Env, step int) error {
			time.Sleep(map[bool]time.Duration{true: excluded, false: known}[step <= 2])
			return nil
		},
	})
	must(t, err)
	r := bundle.Runtime
	if r.Step.Time.Mean < known.Seconds() || *r.Step.Time.Peak >= excluded.Seconds() || r.Iterations != 3 {
		t.Errorf("%d steps of %+v", r.Iterations, r.Step.Time)
	}
	if r.Startup.FirstStep < excluded.Seconds() || bundle.Extra.Number("step_p50_s") < known.Seconds() {
		t.Errorf("first step %g s, median %g s", r.Startup.FirstStep, bundle.Extra.Number("step_p50_s"))
	}
}

func TestAWorldPoisonedMidRunMakesTheRunInvalid(t *testing.T) {
	// The episode times out at step 300, which resets the world long before the run ends.
	bundle, err := runScripted(t.Context(), t, cartpole(t, "num_steps=400"), scripted{before: func(env *tasks.Env, step int) error {
		if step != 100 {
			return nil
		}
		return env.Qvel.Write(7, []float32{float32(math.NaN())})
	}})
	if err == nil || bundle.Run.Status != output.Crashed || !strings.Contains(bundle.Extra.Text("reason"), "1 of 16 worlds diverged") {
		t.Errorf("error %v, status %s, reason %q", err, bundle.Run.Status, bundle.Extra.Text("reason"))
	}
}

func TestAnInterruptedRunKeepsWhatItMeasured(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	bundle, err := runScripted(ctx, t, cartpole(t, "duration=1h"), scripted{before: func(_ *tasks.Env, step int) error {
		if step == 57 {
			cancel()
		}
		return nil
	}})
	if !errors.Is(err, context.Canceled) || bundle.Run.Status != output.Interrupted || bundle.Runtime.Iterations != 7 {
		t.Errorf("error %v, status %s after %d steps", err, bundle.Run.Status, bundle.Runtime.Iterations)
	}
}

func TestAStuckReaderOfEventsDoesNotHoldUpTheRun(t *testing.T) {
	spec := cartpole(t, "duration=700ms")
	var events []Event
	_, err := Run(t.Context(), spec, func(event Event) {
		// The first event is not accepted until the result is on disk.
		for files := []string(nil); len(files) == 0; time.Sleep(time.Millisecond) {
			files, _ = filepath.Glob(filepath.Join(spec.OutputPath, "benchmark_*.json"))
		}
		events = append(events, event)
	})
	must(t, err)
	lives := 0
	for i, event := range events {
		if isLive(event) {
			if lives++; isLive(events[i-1]) {
				t.Error("two samples in a row were not coalesced")
			}
		}
	}
	if lives == 0 || events[0] != Opening {
		t.Errorf("events: %v", events)
	}
}

func TestTheLiveViewShowsTheRunAndChangesNothingInIt(t *testing.T) {
	spec := cartpole(t, "warmup_steps=0", "num_steps=30")
	unwatched, err := Run(t.Context(), spec, nil)
	must(t, err)
	var frames []Frame
	var last Live
	watched, err := Run(t.Context(), spec, func(event Event) {
		if live, is := event.(Live); is {
			last, frames = live, append(frames, live.Frames...)
		}
	})
	must(t, err)
	if got, want := watched.Benchmark.Extra.Text("state_hash"), unwatched.Benchmark.Extra.Text("state_hash"); got != want {
		t.Errorf("the state is %s, and unwatched %s", got, want)
	}
	if last.Steps != 30 || last.Glimpse.P50.Seconds() != watched.Benchmark.Extra.Number("step_p50_s") || len(frames) < 10 {
		t.Fatalf("%d frames, and at last %+v", len(frames), last)
	}
	// The pole is a box 1 m long, which turns in the plane of the view. Its width and its depth, seen
	// from an angle, add up to 2.4 cm to its diagonal.
	for _, frame := range frames {
		pole, diagonal := frame.Limbs[len(frame.Limbs)-1], 0.0
		for _, corner := range pole.Outline {
			diagonal = max(diagonal, 2*corner.Sub(pole.From).Len())
		}
		near(t, "the pole's diagonal", diagonal, 1.012, 0.012)
	}
}
