package physics

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

// Every body of these scenes is free. MuJoCo's own contacts leave some of them trembling, so each
// may move 1 mm a second on average, or a few times as fast as it does there.
func TestBodiesRestAtMuJoCosHeights(t *testing.T) {
	for _, name := range []string{"resting_stacks", "resting_terrain"} {
		t.Run(name, func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				sim := newSim(t, d, simtest.Case{Path: filepath.Join(collisionData, name+".xml")}, Config{Worlds: 1})
				second := int(math.Round(1 / sim.Model.Option.Timestep))
				stepTimes(t, sim, 2*second)
				speeds := make([]float32, len(sim.Model.Dofs))
				for range second {
					stepTimes(t, sim, 1)
					for dof, rate := range read(t, sim.Qvel) {
						speeds[dof] += max(rate, -rate) / float32(second)
					}
				}
				qpos, wantQpos, wantSpeeds := read(t, sim.Qpos), collisionValues(t, name+"_qpos"), collisionValues(t, name+"_speeds")
				for body := range sim.Model.Joints {
					off := math.Abs(float64(qpos[7*body+2] - wantQpos[7*body+2]))
					speed, wantSpeed := vec3(speeds[6*body:]).Len(), vec3(wantSpeeds[6*body:]).Len()
					t.Logf("body %d: height off by %.2g m, speed %.2g m/s against %.2g", body+1, off, speed, wantSpeed)
					if !(off < 1e-3 && speed < max(1e-3, 3*wantSpeed)) {
						t.Errorf("body %d does not rest as in MuJoCo", body+1)
					}
				}
			})
		})
	}
}
