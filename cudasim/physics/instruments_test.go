package physics

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// stepInstrumented takes one step from the reference states.
func stepInstrumented(t *testing.T, d *device.Device, c simtest.Case, instruments Instruments) (sim *Sim, before []float32, tracer *Tracer) {
	t.Helper()
	model, err := mjcf.Compile(c.Path)
	simtest.Must(t, err)
	sim, err = NewInstrumented(t.Context(), d, model, Config{Worlds: referenceStates}, instruments)
	simtest.Must(t, err)
	simtest.Close(t, sim)
	tracer, err = sim.NewTracer()
	simtest.Must(t, err)
	loadReferenceStates(t, sim, c)
	before = read(t, sim.Qvel)
	stepTimes(t, sim, 1)
	return sim, before, tracer
}

func TestATracedStepAgreesAndItsPartsFitTheirParents(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		c := simtest.Own("ant")
		sim, _, tracer := stepInstrumented(t, d, c, Instruments{Trace: true})
		checkAgreement(t, sim, c)
		shares, err := tracer.Shares()
		simtest.Must(t, err)
		children := map[string]float64{}
		for path, share := range shares {
			if dot := strings.LastIndex(path, "."); dot >= 0 {
				children[path[:dot]] += share
			}
		}
		for parent, sum := range children {
			if !(sum <= shares[parent]+1e-9) {
				t.Errorf("%s has the share %g, and its parts %g", parent, shares[parent], sum)
			}
		}
		if shares["step"] != 1 || !(shares["step.forward.fwd_position.collision"] > 0) || !(math.Abs(children["step.forward"]-shares["step.forward"]) < 1e-9) {
			t.Errorf("the shares are %v", shares)
		}
	})
}

func TestAStepThatStopsEarlyCountsWhatItReachedAndMovesNothing(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		c := simtest.Own("ant")
		whole := newSim(t, d, c, Config{Worlds: referenceStates})
		loadReferenceStates(t, whole, c)
		stepTimes(t, whole, 1)
		all, err := whole.Totals()
		simtest.Must(t, err)
		for function, want := range map[string]Totals{"collision": {Contacts: all.Contacts}, "fwd_position": {Contacts: all.Contacts, Rows: all.Rows}} {
			sim, before, _ := stepInstrumented(t, d, c, Instruments{Function: function})
			if got, err := sim.Totals(); err != nil || got != want || want.Contacts == 0 || !slices.Equal(read(t, sim.Qvel), before) {
				t.Errorf("%s: %v, counted %+v, want %+v and the same velocities", function, err, got, want)
			}
		}
	})
}

func TestAFunctionRunsTheStagesUpToItsLast(t *testing.T) {
	for function, want := range map[string]string{
		"kinematics": "^kinematics$", "collision": "^kinematics .*collision$", "forward": " solve sensors$", "step": " integrate store_state$",
		"integrate": "^$", "render": "^$",
	} {
		if got := strings.Join(Stages(function), " "); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s runs %q, want %q", function, got, want)
		}
	}
}

func TestInstrumentedKernelsCompileForEveryGPU(t *testing.T) {
	for name, instruments := range map[string]Instruments{"ant": {Trace: true}, "cartpole": {Function: "forward", Trace: true}, "humanoid": {Function: "kinematics"}} {
		model, err := mjcf.Compile(simtest.Own(name).Path)
		simtest.Must(t, err)
		plan, err := NewPlan(model, true, Tuning{})
		simtest.Must(t, err)
		program, err := plan.InstrumentedProgram(instruments)
		simtest.Must(t, err)
		simtest.CompileForGPUs(t, program)
	}
}
