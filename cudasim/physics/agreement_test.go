package physics

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// The numbers of states in a reference file, and of those that have their stages.
const referenceStates, stagedStates = 256, 12

func newSim(t *testing.T, d *device.Device, c simtest.Case, config Config) *Sim {
	t.Helper()
	model, err := mjcf.Compile(c.Path)
	simtest.Must(t, err)
	sim, err := New(t.Context(), d, model, config)
	simtest.Must(t, err)
	simtest.Close(t, sim)
	return sim
}

// loadReferenceStates fills the worlds with the reference's states, over and over.
func loadReferenceStates(t *testing.T, sim *Sim, c simtest.Case) {
	t.Helper()
	for name, buffer := range map[string]device.Buffer[float32]{
		"qpos": sim.Qpos, "qvel": sim.Qvel, "act": sim.Act, "ctrl": sim.Ctrl, "warmstart": sim.WarmStart, "mocap": sim.Mocap,
	} {
		if buffer.Len() == 0 {
			continue
		}
		values := slices.Repeat(simtest.Values[float32](t, c, name), sim.Count/referenceStates+1)
		simtest.Must(t, buffer.Write(0, values[:buffer.Len()]))
	}
}

func read[T any](t *testing.T, buffer device.Buffer[T]) []T {
	t.Helper()
	values, err := buffer.ReadAll()
	simtest.Must(t, err)
	return values
}

// checkAgreement steps the reference states once and compares with MuJoCo.
func checkAgreement(t *testing.T, sim *Sim, c simtest.Case) {
	t.Helper()
	loadReferenceStates(t, sim, c)
	simtest.Must(t, sim.Step())
	reference := func(name string) [][]float32 {
		return simtest.Rows(simtest.Values[float32](t, c, name), referenceStates)
	}
	before, wantQvel, wantQpos := reference("qvel"), reference("next_qvel"), reference("next_qpos")
	contacts, rows := reference("ncon"), reference("nefc")
	qvel, qpos := simtest.Rows(read(t, sim.Qvel), sim.Count), simtest.Rows(read(t, sim.Qpos), sim.Count)
	var velocityErrors, positionErrors, miscounts []float64
	for i, counters := range read(t, sim.Counters) {
		change := max(simtest.Distance(wantQvel[i], before[i]), 9.81*sim.Model.Option.Timestep)
		velocityErrors = append(velocityErrors, simtest.Distance(qvel[i], wantQvel[i])/change)
		positionErrors = append(positionErrors, simtest.Relative(qpos[i], wantQpos[i]))
		miscounts = append(miscounts, math.Abs(float64(counters.Contacts)-float64(contacts[i][0]))+math.Abs(float64(counters.Rows)-float64(rows[i][0])))
	}
	median, p95 := velocityBounds(c)
	simtest.MostlyBelow(t, "velocity error", velocityErrors, median, p95)
	if act := read(t, sim.Act); len(act) > 0 {
		simtest.Near(t, "act", act, simtest.Values[float32](t, c, "next_act")[:len(act)], 1e-6)
	}
	checkSensors(t, sim, c)
	if !hasMuJoCosContacts(c) {
		return
	}
	simtest.MostlyBelow(t, "position error", positionErrors, 1e-6, 1e-4)
	simtest.MostlyBelow(t, "miscounted contacts and rows", miscounts, 1, 1)
}

func TestStepAgreesWithMuJoCo(t *testing.T) {
	simtest.EachCase(t, func(t *testing.T, c simtest.Case) {
		simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
			sim := newSim(t, d, c, Config{Worlds: referenceStates})
			checkAgreement(t, sim, c)
			accelerations := simtest.Rows(read(t, sim.WarmStart), sim.Count)
			var errors []float64
			for i, want := range simtest.Rows(simtest.Values[float32](t, c, "qacc"), stagedStates) {
				errors = append(errors, simtest.Relative(accelerations[i], want))
			}
			if hasMuJoCosContacts(c) {
				simtest.MostlyBelow(t, "qacc error", errors, 1e-3, 1e-2)
			}
			loadReferenceStates(t, sim, c)
			checkStages(t, sim, c)
		})
	})
}

func TestEveryTeamSizeAgreesWithMuJoCo(t *testing.T) {
	c := simtest.Own("mechanism")
	for _, team := range []int{1, 4, 16, 64} {
		t.Run(fmt.Sprint(team), func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				checkAgreement(t, newSim(t, d, c, Config{Worlds: referenceStates - 3, Tuning: Tuning{Team: team}}), c)
			})
		})
	}
}

type probeArgs struct {
	State                                          State
	Poses, Contacts, Bias, Passive, Actuator, Mass device.Pointer[float32]
}

const probedContactSize = 11

func checkStages(t *testing.T, sim *Sim, c simtest.Case) {
	t.Helper()
	program, err := sim.Plan.Program("probe", "probe.cu", os.DirFS("testdata"))
	simtest.Must(t, err)
	var h device.Header
	device.Declare[probeArgs](&h)
	program.Files["probe.h"] = h.String()

	// Outputs start as infinity, so a stage that writes nothing fails.
	outputs := map[string]device.Buffer[float32]{}
	output := func(name string, width int) device.Pointer[float32] {
		outputs[name] = device.Alloc[float32](sim.scope, stagedStates*width)
		simtest.Must(t, outputs[name].Write(0, slices.Repeat([]float32{float32(math.Inf(1))}, stagedStates*width)))
		return outputs[name].Pointer()
	}
	nv := len(sim.Model.Dofs)
	args := probeArgs{
		sim.State, output("poses", 7*len(sim.Plan.links)), output("contacts", probedContactSize*sim.Plan.maxContacts),
		output("qfrc_bias", nv), output("qfrc_passive", nv), output("qfrc_actuator", nv), output("mass", nv*(nv+1)/2),
	}
	probe := device.Bind(sim.scope.Load(t.Context(), program), "probe", &args, stagedStates)
	simtest.Must(t, sim.scope.Err())
	simtest.Must(t, probe.Run())

	for _, name := range []string{"qfrc_bias", "qfrc_passive", "qfrc_actuator", "mass"} {
		simtest.Near(t, name, read(t, outputs[name]), simtest.Values[float32](t, c, name), 1e-5)
	}
	checkPoses(t, sim, c, read(t, outputs["poses"]))
	if hasMuJoCosContacts(c) {
		checkContacts(t, c, read(t, outputs["contacts"]))
	}
}

func vec3(v []float32) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func checkPoses(t *testing.T, sim *Sim, c simtest.Case, linkPoses []float32) {
	t.Helper()
	var xpos, xquat []float64
	for _, state := range simtest.Rows(linkPoses, stagedStates) {
		for _, mount := range sim.Plan.mounts {
			p := state[7*mount.Link:]
			body := mjcf.Pose{Pos: vec3(p), Quat: mgl64.Quat{W: float64(p[3]), V: vec3(p[4:])}}.Then(mount.Pose)
			xpos, xquat = append(xpos, body.Pos[:]...), append(append(xquat, body.Quat.W), body.Quat.V[:]...)
		}
	}
	simtest.Near(t, "xpos", Float32s(xpos), simtest.Values[float32](t, c, "xpos"), 3e-6)
	simtest.Near(t, "xquat", Float32s(xquat), simtest.Values[float32](t, c, "xquat"), 3e-6)
}

// checkContacts matches each of MuJoCo's contacts, in any order, by its depth, position, frame
// and weight. Swapping the two geoms flips the normal and changes nothing else.
func checkContacts(t *testing.T, c simtest.Case, probed []float32) {
	t.Helper()
	want := simtest.Values[float32](t, c, "contacts")
	counts := simtest.Values[float32](t, c, "ncon")
	for state, got := range simtest.Rows(probed, stagedStates) {
		for range int(counts[state]) {
			expected := want[:probedContactSize]
			want = want[probedContactSize:]
			matches := func(contact []float32) bool {
				aligned := func(at int) bool { return math.Abs(vec3(contact[at:]).Dot(vec3(expected[at:]))) > 1-1e-5 }
				return simtest.Distance(contact[:4], expected[:4]) < 1e-4 && aligned(4) && aligned(7) &&
					math.Abs(float64(contact[10]/expected[10])-1) < 1e-2
			}
			if !slices.ContainsFunc(slices.Collect(slices.Chunk(got, probedContactSize)), matches) {
				t.Errorf("state %d lacks MuJoCo's contact %.6g; it has %.6g", state, expected, got[:probedContactSize*int(counts[state])])
			}
		}
	}
}
