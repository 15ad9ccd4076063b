package physics

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

func stepTimes(t *testing.T, sim *Sim, steps int) {
	t.Helper()
	for range steps {
		simtest.Must(t, sim.Step())
	}
}

// useSlabs leaves so few slabs that worlds must wait for each other.
func useSlabs(sim *Sim, slabs int) {
	sim.State.Slabs = int32(slabs)
	sim.step = sim.scope.Capture(device.Bind(sim.module, "stepWorlds", &sim.State, sim.Count))
}

func overflowing(t *testing.T, sim *Sim) int {
	t.Helper()
	return len(slices.DeleteFunc(read(t, sim.Counters), func(c Counters) bool { return int(c.Contacts) <= sim.Plan.tuning.FastContacts }))
}

// checkCopiesMoveAlike steps many from copies of the reference states, from which few has taken its step.
func checkCopiesMoveAlike(t *testing.T, few, many *Sim, c simtest.Case) {
	t.Helper()
	loadReferenceStates(t, many, c)
	stepTimes(t, many, 1)
	want := slices.Repeat(read(t, few.Qvel), many.Count/few.Count+1)[:many.Count*len(few.Model.Dofs)]
	if !slices.Equal(read(t, many.Qvel), want) {
		t.Error("copies of a state moved differently")
	}
}

func TestOverflowingWorldsAreSimulatedInFull(t *testing.T) {
	for name, run := range map[string]struct {
		model  string
		team   int
		queued bool
	}{"pile": {"pile", 32, false}, "queued-pile": {"pile", 32, true}, "queued-ant": {"ant", 16, true}} {
		t.Run(name, func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				c := simtest.Own(run.model)
				sim := newSim(t, d, c, Config{Worlds: referenceStates, Tuning: Tuning{Team: run.team, FastContacts: 1}})
				if run.queued {
					useSlabs(sim, sim.Plan.slabsForAll())
				}
				checkAgreement(t, sim, c)
				if n := overflowing(t, sim); n < 30 {
					t.Errorf("only %d worlds overflowed", n)
				}
			})
		})
	}
}

// So many worlds fill a GPU's convoys but for the last, and those that overflow wait for a few slabs.
func TestConvoysMoveWorldsAsTheyMoveAlone(t *testing.T) {
	for _, team := range []int{16, 32} {
		t.Run(fmt.Sprint(team), func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				if !d.Info.Lanes {
					t.Skip("one thread has no convoys")
				}
				c, tuning := simtest.Own("crates"), Tuning{Team: team, FastContacts: 6}
				few := newSim(t, d, c, Config{Worlds: referenceStates, Tuning: tuning})
				checkAgreement(t, few, c)
				const copies = 6
				many := newSim(t, d, c, Config{Worlds: copies*referenceStates - 1, Tuning: tuning})
				useSlabs(many, 40)
				checkCopiesMoveAlike(t, few, many, c)
				if n := overflowing(t, few); !few.Plan.Tuning().Convoys || n < 30 || n > referenceStates-30 {
					t.Errorf("%d worlds overflowed under %+v", n, few.Plan.Tuning())
				}
			})
		})
	}
}

func TestAWorldDoesNotDependOnHowManyRun(t *testing.T) {
	for _, name := range []string{"ant", "humanoid"} {
		t.Run(name, func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				c := simtest.Own(name)
				var first [][]float32
				for _, worlds := range []int{1, 4096} {
					sim := newSim(t, d, c, Config{Worlds: worlds})
					loadReferenceStates(t, sim, c)
					stepTimes(t, sim, 10)
					first = append(first, read(t, sim.Qvel)[:len(sim.Model.Dofs)])
				}
				if !slices.Equal(first[0], first[1]) {
					t.Errorf("world 0 alone has qvel %v, and among 4096 %v", first[0], first[1])
				}
			})
		})
	}
}

func TestDivergenceIsCountedAndRemembered(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		sim := newSim(t, d, simtest.Own("ant"), Config{Worlds: 8})
		stepTimes(t, sim, 20)
		nan := []float32{float32(math.NaN())}
		simtest.Must(t, errors.Join(
			sim.Qpos.Write(1*len(sim.Model.Qpos0)+4, nan), sim.Qvel.Write(3*len(sim.Model.Dofs), []float32{2e10}),
			sim.Ctrl.Write(6*len(sim.Model.Actuators), nan)))
		stepTimes(t, sim, 2)
		simtest.Must(t, sim.SetAll(sim.Model.Rest()))
		stepTimes(t, sim, 1)
		for world, counters := range read(t, sim.Counters) {
			if poisoned := world == 1 || world == 3 || world == 6; (counters.Diverged == 1) != poisoned {
				t.Errorf("world %d: diverged = %d", world, counters.Diverged)
			}
		}
	})
}

func TestControlNoiseFollowsItsFormula(t *testing.T) {
	halton := func(index, base int) (u float64) {
		for place := 1.0; index > 0; index /= base {
			place /= float64(base)
			u += place * float64(index%base)
		}
		return u
	}
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		const worlds, deviation, rate = 5, 4, 0.1
		sim := newSim(t, d, simtest.Own("mechanism"), Config{Worlds: worlds})
		key := sim.Model.Keyframes[0]
		simtest.Must(t, sim.SetAll(key))
		noise, err := sim.NewNoise(key.Ctrl, deviation, rate)
		simtest.Must(t, err)
		want, k := slices.Repeat(key.Ctrl, worlds), math.Exp(-sim.Model.Option.Timestep/rate)
		for step := range 7 {
			simtest.Must(t, noise.Apply())
			for i := range want {
				world, a := i/len(key.Ctrl), i%len(key.Ctrl)
				low, high := sim.Model.Actuators[a].Ctrl.Range[0], sim.Model.Actuators[a].Ctrl.Range[1]
				draw := deviation * math.Sqrt(1-k*k) * (high - low) / 2 * (2*halton((step+1)*(world+1), a+2) - 1)
				want[i] = min(max(k*want[i]+(1-k)*key.Ctrl[a]+draw, low), high)
			}
		}
		simtest.Near(t, "ctrl", read(t, sim.Ctrl), Float32s(want), 1e-5)
	})
}

func TestOnlyStiffModelsComputeInFloat64(t *testing.T) {
	simtest.EachCase(t, func(t *testing.T, c simtest.Case) {
		model, err := mjcf.Compile(c.Path)
		simtest.Must(t, err)
		plan, err := NewPlan(model, true, Tuning{})
		simtest.Must(t, err)
		if plan.Float64() != (c.Name == "slippery") {
			t.Errorf("Float64() = %v", plan.Float64())
		}
	})
}

// A body that only turns about its centre of mass has no inverse weight, so its contacts are rigid.
func TestAPivotedBodyNeedsFloat64OnlyIfItCanTouch(t *testing.T) {
	for ground, touches := range map[string]bool{
		"type='plane' size='1 1 1' pos='0 0 -0.51'": false, "type='plane' size='1 1 1' pos='0 0 -0.49'": true,
		"type='box' size='2 2 1' pos='0 0 -1.51'": false, "type='box' size='2 2 1' pos='0 0 -1.49'": true,
		"size='1' pos='1.51 0 0'": false, "size='1' pos='1.49 0 0'": true,
	} {
		text := "<mujoco><worldbody><geom " + ground + "/><body><joint axis='0 1 0'/><geom type='capsule' size='0.1 0.4'/></body></worldbody></mujoco>"
		if got := needsFloat64(t, text); got != touches {
			t.Errorf("beside <geom %s>, Float64() = %v", ground, got)
		}
	}
}

// The spike's centre of mass is a quarter of the way up, so its tip swings 0.75 from there.
func TestAPivotedMeshReachesAsFarAsItsTip(t *testing.T) {
	for floor, touches := range map[string]bool{"-0.7": true, "-0.8": false} {
		text := "<mujoco><asset><mesh name='spike' vertex='-.02 -.02 -.25  .06 -.02 -.25  -.02 .06 -.25  -.02 -.02 .75'/></asset>" +
			"<worldbody><geom type='plane' size='1 1 1' pos='0 0 " + floor + "'/><body><joint axis='0 1 0'/>" +
			"<inertial pos='0 0 0' mass='1' diaginertia='1 1 1'/><geom type='mesh' mesh='spike'/></body></worldbody></mujoco>"
		if got := needsFloat64(t, text); got != touches {
			t.Errorf("over a floor at %s, Float64() = %v", floor, got)
		}
	}
}

func needsFloat64(t *testing.T, text string) bool {
	t.Helper()
	model, err := mjcf.CompileFS(fstest.MapFS{"m.xml": {Data: []byte(text)}}, "m.xml")
	simtest.Must(t, err)
	plan, err := NewPlan(model, true, Tuning{})
	simtest.Must(t, err)
	return plan.Float64()
}

// The models take the generations of GPU in turn, and the solvers too.
func TestKernelsCompileForEveryGPU(t *testing.T) {
	turn := 0
	simtest.EachCase(t, func(t *testing.T, c simtest.Case) {
		model, err := mjcf.Compile(c.Path)
		simtest.Must(t, err)
		model.Option.Solver = []mjcf.Solver{mjcf.Newton, mjcf.CG, mjcf.Newton, mjcf.PGS}[turn%4]
		plan, err := NewPlan(model, true, Tuning{})
		simtest.Must(t, err)
		program, err := plan.SimProgram()
		simtest.Must(t, err)
		turn++
		simtest.CompileFor(t, simtest.Architectures[turn%len(simtest.Architectures)], program)
	})
}
