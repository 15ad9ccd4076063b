package physics

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// On a GPU, four teams' workspaces outgrow shared memory, and each team takes several worlds.
func TestABlockForEachTreeAgreesWithMuJoCoFromDeviceMemory(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		c, tuning := simtest.Own("crowd"), Tuning{Team: 8, BlockDofs: 1, FastContacts: 128, ResidentWarps: 1}
		few := newSim(t, d, c, Config{Worlds: referenceStates, Tuning: tuning})
		if len(few.Plan.blocks) != 9 {
			t.Fatalf("blocks: %v", few.Plan.blocks)
		}
		checkAgreement(t, few, c)
		const copies = 5
		many := newSim(t, d, c, Config{Worlds: copies * referenceStates, Tuning: tuning})
		checkCopiesMoveAlike(t, few, many, c)
	})
}

// The humanoid's 27 columns are a whole panel and part of another.
func TestAMatrixFactoredInPlaceAgreesWithMuJoCo(t *testing.T) {
	defer func(usual int) { registerDofs = usual }(registerDofs)
	registerDofs = 0
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		if !d.Info.Lanes {
			t.Skip("one thread has its matrix on the stack")
		}
		c := simtest.Own("humanoid")
		for _, team := range []int{16, 64} {
			checkAgreement(t, newSim(t, d, c, Config{Worlds: referenceStates, Tuning: Tuning{Team: team}}), c)
		}
	})
}

func TestSeveralWarpsAgreeWithMuJoCoOnTerrain(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		c := simtest.Own("terrain")
		checkAgreement(t, newSim(t, d, c, Config{Worlds: referenceStates, Tuning: Tuning{Team: 64}}), c)
	})
}

func TestAHundredBodiesSettleInAHeap(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		sim := newSim(t, d, simtest.Case{Path: filepath.Join("..", "testdata", "large", "heap.xml")}, Config{Worlds: 1})
		stepTimes(t, sim, 400)
		if len(sim.Model.Dofs) != 600 || sim.Plan.blockDofs() > device.WarpSize {
			t.Fatalf("%d dofs in blocks of %d", len(sim.Model.Dofs), sim.Plan.blockDofs())
		}
		var heights, speeds []float64
		for body, qvel := range simtest.Rows(read(t, sim.Qvel), 100) {
			heights, speeds = append(heights, float64(read(t, sim.Qpos)[7*body+2])), append(speeds, vec3(qvel).Len())
		}
		// No centre is nearer the floor than the thinnest body allows, and the heap is several deep.
		if low, high := slices.Min(heights), slices.Max(heights); math.IsNaN(low) || low < 0.035 || high < 0.15 || high > 0.6 {
			t.Errorf("heights from %g to %g", low, high)
		}
		simtest.MostlyBelow(t, "speed", speeds, 0.02, 0.3)
	})
}

func TestSizesPastTheEnginesLimitsAreRefused(t *testing.T) {
	const links, welds = MaxTreeDofs/3 + 1, MaxStoredRows/6 + 1
	for want, text := range map[string]string{
		"m.xml:2: the tree under this joint has 258 degrees of freedom": "<worldbody>\n" +
			strings.Repeat("<body pos='1 0 0'><joint type='ball'/><geom size='1' contype='0'/>", links) + strings.Repeat("</body>", links) + "</worldbody>",
		"m.xml:2: equalities and tendons need more than the limit": "<worldbody><body name='b'><freejoint/><geom size='1'/></body></worldbody>\n" +
			"<equality>" + strings.Repeat("<weld body1='b'/>", welds) + "</equality>",
	} {
		model, err := mjcf.CompileFS(fstest.MapFS{"m.xml": {Data: []byte("<mujoco>" + text + "</mujoco>")}}, "m.xml")
		simtest.Must(t, err)
		if _, err := NewPlan(model, true, Tuning{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
