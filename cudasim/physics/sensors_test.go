package physics

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// solvedSensors are those whose values come from the constraint solver.
var solvedSensors = []string{"accelerometer", "framelinacc", "frameangacc", "force", "torque", "touch", "jointlimitfrc"}

// checkSensors compares each sensor with MuJoCo's, after a step from the reference states.
func checkSensors(t *testing.T, sim *Sim, c simtest.Case) {
	t.Helper()
	if len(sim.Model.Sensors) == 0 {
		return
	}
	got := simtest.Rows(read(t, sim.Sensors), sim.Count)
	want := simtest.Rows(simtest.Values[float32](t, c, "sensordata"), referenceStates)
	for _, s := range sim.Model.Sensors {
		median, p95, worst := 1e-5, 1e-4, 1e-2
		if slices.Contains(solvedSensors, s.Type) {
			if !hasMuJoCosContacts(c) {
				continue
			}
			median, p95, worst = 1e-3, 1e-2, math.Inf(1)
		}
		// States in which both read nothing would hide a sensor that seldom acts.
		var errors []float64
		for world := range got {
			ours, theirs := got[world][s.Address:][:s.Size], want[world][s.Address:][:s.Size]
			if slices.ContainsFunc(slices.Concat(ours, theirs), func(v float32) bool { return v != 0 && v != -1 }) {
				errors = append(errors, simtest.Relative(ours, theirs))
			}
		}
		what := fmt.Sprintf("the %s on line %d", s.Type, s.Source.Line)
		if len(errors) > 0 {
			simtest.MostlyBelow(t, what, errors, median, p95)
			if slices.Max(errors) > worst {
				t.Errorf("%s is once off by %.2g", what, slices.Max(errors))
			}
		} else if strings.HasSuffix(s.Source.File, "instruments.xml") && s.Name != "still" {
			t.Errorf("%s never acts", what)
		}
	}
}

func TestEveryKindOfSensorIsCompared(t *testing.T) {
	model, err := mjcf.Compile(simtest.Own("rigged").Path)
	simtest.Must(t, err)
	for _, kind := range sensorKinds {
		if !slices.ContainsFunc(model.Sensors, func(s mjcf.Sensor) bool { return s.Type == kind }) {
			t.Errorf("the model has no %s", kind)
		}
	}
}
