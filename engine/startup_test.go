package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// TestMain stands in for the command line when a test's run starts this binary as its child.
func TestMain(m *testing.M) {
	if !Restartable() {
		os.Exit(m.Run())
	}
	spec := presets.New(presets.Startup)
	for _, flag := range os.Args[len(spec.Workflow.Command())+1:] {
		name, value, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "=")
		_ = spec.Set(name, value) // the parent has checked them
	}
	if _, err := Run(context.Background(), spec, nil); err != nil {
		fmt.Fprintln(os.Stderr, "simbench:", err)
		os.Exit(1)
	}
}

func TestStartupPhasesAccountForTheWallTime(t *testing.T) {
	var firstSpan time.Time
	result, err := Run(t.Context(), specFor(t, presets.Startup, "task=Isaac-Cartpole-Direct", "cache=cold"), func(event Event) {
		if _, isSpan := event.(Span); isSpan && firstSpan.IsZero() {
			firstSpan = time.Now()
		}
	})
	must(t, err)
	heardAhead := time.Since(firstSpan).Seconds()
	bundle := readBundle(t, result.Files[0])
	var total float64
	for _, name := range output.PhaseNames() {
		phase, attributed := bundle.Phases[name], 0.0
		for _, function := range phase.Functions {
			attributed += function.Own
		}
		if total += phase.Total; phase.Total <= 0 {
			t.Errorf("%s took no time", name)
		}
		// Only the phase with the compiler is long enough to be judged on a busy machine.
		if name == output.EnvCreation {
			near(t, "the attributed part of "+name, attributed, phase.Total, 0.1)
		}
	}
	near(t, "the sum of the phases", total, bundle.Extra.Number("wall_to_first_step_s"), 0.05)
	if heardAhead < bundle.Phases[output.EnvCreation].Total/2 {
		t.Errorf("the first span came only %g s before the end, so spans do not stream", heardAhead)
	}
}

func TestAProgramThatServesNoChildIsNotStartedAgain(t *testing.T) {
	restartable.Store(false)
	defer Restartable()
	if _, err := Run(t.Context(), specFor(t, presets.Startup, "task=Isaac-Cartpole-Direct"), nil); !errors.Is(err, errNotRestartable) {
		t.Errorf("the error is %v", err)
	}
}
