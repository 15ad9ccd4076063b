package physics

import (
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// All solvers minimise one cost, so each must reach what MuJoCo's Newton solver does.
func TestEverySolverAgreesWithMuJoCo(t *testing.T) {
	for solverName, solver := range map[string]mjcf.Solver{"cg": mjcf.CG, "pgs": mjcf.PGS} {
		for _, name := range []string{"humanoid", "linkage", "rolling", "elliptic", "crowd"} {
			t.Run(solverName+"-"+name, func(t *testing.T) {
				simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
					c := simtest.Own(name)
					model, err := mjcf.Compile(c.Path)
					simtest.Must(t, err)
					model.Option.Solver = solver
					sim, err := New(t.Context(), d, model, Config{Worlds: referenceStates})
					simtest.Must(t, err)
					simtest.Close(t, sim)
					checkAgreement(t, sim, c)
					totals, err := sim.Totals()
					simtest.Must(t, err)
					t.Logf("%.1f iterations", float64(totals.Iterations)/referenceStates)
				})
			})
		}
	}
}
