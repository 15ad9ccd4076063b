package physics

import (
	"testing"
	"testing/fstest"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

func checkSolver(t *testing.T, d *device.Device, name string, solver mjcf.Solver, tuning Tuning) {
	t.Helper()
	c := simtest.Own(name)
	model, err := mjcf.Compile(c.Path)
	simtest.Must(t, err)
	model.Option.Solver = solver
	sim, err := New(t.Context(), d, model, Config{Worlds: referenceStates, Tuning: tuning})
	simtest.Must(t, err)
	simtest.Close(t, sim)
	checkAgreement(t, sim, c)
	totals, err := sim.Totals()
	simtest.Must(t, err)
	t.Logf("%.1f iterations", float64(totals.Iterations)/referenceStates)
}

// All solvers minimise one cost, so each must reach what MuJoCo's Newton solver does.
func TestEverySolverAgreesWithMuJoCo(t *testing.T) {
	for solverName, solver := range map[string]mjcf.Solver{"cg": mjcf.CG, "pgs": mjcf.PGS} {
		for _, name := range []string{"humanoid", "linkage", "rolling", "elliptic", "crowd"} {
			t.Run(solverName+"-"+name, func(t *testing.T) {
				simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
					checkSolver(t, d, name, solver, Tuning{})
				})
			})
		}
	}
}

func TestPGSAgreesWithMuJoCoHoweverItsLanesAreDealt(t *testing.T) {
	defer func(usual int) { registerDofs = usual }(registerDofs)
	for name, layout := range map[string]struct {
		model        string
		tuning       Tuning
		registerDofs int
	}{
		"rows-in-slots":    {"linkage", Tuning{Team: 8}, registerDofs},
		"idle-squad":       {"linkage", Tuning{Team: 64}, registerDofs},
		"in-place":         {"linkage", Tuning{Team: 64}, 0},
		"blocks-in-rounds": {"crowd", Tuning{Team: 16, FastContacts: 4}, registerDofs},
		"rows-across":      {"linkage", Tuning{Team: 32, BlockDofs: 1}, registerDofs},
	} {
		t.Run(name, func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				if !d.Info.Lanes {
					t.Skip("one thread has one layout")
				}
				registerDofs = layout.registerDofs
				checkSolver(t, d, layout.model, mjcf.PGS, layout.tuning)
			})
		})
	}
}

// The pyramid's rows of such a contact are so stiff that float32 would lose the mass beside them.
func TestNearlyFrictionlessBoxesSlideOnAsCoulombSays(t *testing.T) {
	model, err := mjcf.CompileFS(fstest.MapFS{"m.xml": {Data: []byte(`<mujoco><default><geom friction="0.001"/></default><worldbody>
		<geom type="plane" size="1 1 1"/>
		<body pos="0 0 0.1"><freejoint/><geom type="box" size="0.3 0.3 0.1"/></body>
		<body pos="0 0 0.26"><freejoint/><geom type="box" size="0.05 0.05 0.05"/></body>
		</worldbody><keyframe><key qvel="1 0 0 0 0 0 1 0 0 0 0 0"/></keyframe></mujoco>`)}}, "m.xml")
	simtest.Must(t, err)
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		sim, err := New(t.Context(), d, model, Config{Worlds: 1})
		simtest.Must(t, err)
		simtest.Close(t, sim)
		simtest.Must(t, sim.SetAll(model.Keyframes[0]))
		stepTimes(t, sim, 500)
		qpos, qvel := read(t, sim.Qpos), read(t, sim.Qvel)
		simtest.Near(t, "speeds after a second", []float32{qvel[0], qvel[6]}, []float32{1 - 0.001*9.81, 1 - 0.001*9.81}, 2e-3)
		simtest.Near(t, "heights", []float32{qpos[2], qpos[9]}, []float32{0.1, 0.25}, 1e-3)
	})
}
