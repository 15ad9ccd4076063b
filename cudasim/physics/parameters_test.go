package physics

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// In this case's state i MuJoCo had kind i % editCycle edited, or at the cycle's end all kinds.
var editedCrane = simtest.Own("../edited/crane")

const editCycle = int(parameterKinds) + 1

func stepEdited(t *testing.T, d *device.Device, varying []Parameter) *Sim {
	t.Helper()
	sim := newSim(t, d, editedCrane, Config{Worlds: referenceStates, Varying: varying})
	loadReferenceStates(t, sim, editedCrane)
	parameters := read(t, sim.Parameters)
	for _, kind := range varying {
		for world, values := range simtest.Rows(simtest.Values[float32](t, editedCrane, kind.String()), sim.Count) {
			// The rest keep their defaults, which are so tested too.
			if edit := world % editCycle; edit == int(kind) || edit == editCycle-1 || kind == PositionTarget {
				copy(simtest.Rows(parameters, sim.Count)[world][sim.Plan.ParameterStart(kind):], values)
			}
		}
	}
	simtest.Must(t, sim.Parameters.Write(0, parameters))
	simtest.Must(t, sim.Step())
	return sim
}

func checkEdit(t *testing.T, sim *Sim, edit int) {
	t.Helper()
	reference := func(name string) [][]float32 {
		return simtest.Rows(simtest.Values[float32](t, editedCrane, name), sim.Count)
	}
	before, unedited, wantQvel, wantQpos := reference("qvel"), reference("unedited_qvel"), reference("next_qvel"), reference("next_qpos")
	qvel, qpos := simtest.Rows(read(t, sim.Qvel), sim.Count), simtest.Rows(read(t, sim.Qpos), sim.Count)
	var errors, shares []float64
	for i := edit; i < sim.Count; i += editCycle {
		off := simtest.Distance(qvel[i], wantQvel[i])
		errors = append(errors, off/max(simtest.Distance(wantQvel[i], before[i]), 9.81*sim.Model.Option.Timestep))
		shares = append(shares, off/max(simtest.Distance(wantQvel[i], unedited[i]), 1e-12))
		simtest.Near(t, "qpos", qpos[i], wantQpos[i], 1e-5)
	}
	simtest.MostlyBelow(t, fmt.Sprint("velocity error under edit ", edit), errors, 1e-4, 1e-3)
	if slices.Sort(shares); !(shares[len(shares)/2] < 0.01) {
		t.Errorf("under edit %d the error is %.2g of what the edit changed", edit, shares[len(shares)/2])
	}
}

func TestVaryingParametersAgreeWithMuJoCo(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		sim := stepEdited(t, d, AllParameters())
		for edit := range editCycle {
			checkEdit(t, sim, edit)
		}
		checkSensors(t, sim, editedCrane)
	})
}

func TestKindsThatDoNotVaryStayAsCompiled(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		sim := stepEdited(t, d, []Parameter{Mass, Damping})
		checkEdit(t, sim, int(Mass))
		checkEdit(t, sim, int(Damping))
		if want := sim.Count * (len(sim.Model.Bodies) + len(sim.Model.Dofs)); sim.Parameters.Len() != want {
			t.Errorf("the worlds hold %d parameters, not %d", sim.Parameters.Len(), want)
		}
	})
}

func TestMassesCannotVaryInAFluid(t *testing.T) {
	model, err := mjcf.Compile(simtest.Own("rigged").Path)
	simtest.Must(t, err)
	if _, err := NewPlan(model, false, Tuning{}, Mass); err == nil || !strings.Contains(err.Error(), "crane.xml:17: the mass") {
		t.Errorf("got %v", err)
	}
}
