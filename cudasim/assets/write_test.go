package assets

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/physics"
)

// effect says, of the methods whose names match, which properties show the inputs and which others
// must follow them. Of the independent properties, only those that it names may change.
type effect struct{ methods, shown, following string }

// The word root stands for body in a collection. The first match counts.
var effects = []effect{
	{"write_(root|body)_(com_|link_)?state", "root_${2}state_w", "root_link_pose_w root_com_vel_w projected_gravity_b body_com_acc_w"},
	{"write_(root|body)_pose", "root_link_pose_w", "heading_w body_com_pos_w"},
	{"write_(root|body)_velocity", "root_com_vel_w", "root_link_lin_vel_b"},
	{"write_(root|body)_(com|link)_pose", "root_${2}_pose_w", "root_link_pose_w root_link_quat_w body_link_pos_w root_com_ang_vel_b"},
	{"write_(root|body)_(com|link)_velocity", "root_${2}_vel_w", "root_com_vel_w root_state_w body_com_lin_vel_w"},
	{"write_joint_state", "joint_pos joint_vel", "joint_acc body_link_pose_w body_com_vel_w mass_matrix"},
	{"write_joint_position_limit", "joint_pos_limits", "joint_pos_limits_lower joint_pos_limits_upper soft_joint_pos_limits"},
	{"write_joint_velocity_limit", "joint_vel_limits", "soft_joint_vel_limits"},
	{"write_joint_effort_limit", "joint_effort_limits", ""},
	{"write_joint_position", "joint_pos", "body_link_pose_w body_com_jacobian_w gravity_compensation_forces"},
	{"write_joint_velocity", "joint_vel", "joint_acc body_link_vel_w"},
	{"write_joint_(stiffness|damping)", "joint_$1", ""},
	{"write_joint_armature", "joint_armature", "mass_matrix"},
	{"write_joint_friction", "joint_friction_coeff", "joint_dynamic_friction_coeff"},
	{"set_joint_(pos|vel)", "joint_${1}_target", ""},
	{"set_masses", "body_mass", ""},
	{"set_coms", "body_com_pose_b", "body_com_pos_w body_com_quat_w body_com_vel_w"},
	{"set_inertias", "body_inertia", ""},
	{"set_joint_effort|set_external", "", ""},
}

var independent = strings.Fields(`root_link_pose_w root_com_vel_w body_mass body_com_pose_b body_inertia joint_pos joint_vel joint_acc
	joint_stiffness joint_damping joint_pos_limits joint_vel_limits joint_effort_limits joint_armature joint_friction_coeff
	joint_pos_target joint_vel_target`)

func (k Kind) named(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, "root", k.subject().String()))
}

func effectOf(t *testing.T, kind Kind, method string) (shown, following []string) {
	for _, e := range effects {
		pattern := regexp.MustCompile(e.methods)
		if match := pattern.FindString(method); match != "" {
			return kind.named(pattern.ReplaceAllString(match, e.shown)), kind.named(e.following)
		}
	}
	t.Fatal("no effect is known for", method)
	return nil, nil
}

// pick is a selector, with the index that each entry of an input goes to, or -1.
type pick struct {
	Selector
	targets []int
}

// pick makes a selector of a form for some indices.
func (y *yard) pick(t *testing.T, form string, count int, indices []int) pick {
	switch form {
	case "list":
		return pick{List(indices), indices}
	case "int32":
		return pick{Int32s(onDevice(t, y, converted[int32](indices)...)), indices}
	case "int64":
		return pick{Int64s(onDevice(t, y, converted[int64](indices)...)), indices}
	case "mask":
		flags, targets := make([]bool, count), slices.Repeat([]int{-1}, count)
		for _, index := range indices {
			flags[index], targets[index] = true, index
		}
		return pick{Mask(onDevice(t, y, flags...)), targets}
	default:
		return pick{targets: Ascending(count)}
	}
}

var modes = [][2]string{
	{"all", "all"}, {"list", "list"}, {"int32", "int32"}, {"int64", "int64"}, {"int32", "int64"}, {"int64", "int32"},
	{"mask", "mask"}, {"mask", "list"}, {"list", "all"},
}

// sample draws an input that physics can use: unit quaternions, positive inertias, and limits that bite.
func sample(rng *rand.Rand, in Input, worlds, entries int) array {
	a := array{appendShape(nil, worlds, in.Per, entries, in.Width), in.Sample(rng, worlds*entries*in.Width)}
	for entry := range slices.Chunk(a.values, in.Width) {
		switch {
		case in.Width == 7 || in.Width == 13:
			size := float32(simtest.Distance(entry[3:7], make([]float32, 4)))
			copy(entry[3:], mapped(entry[3:7], func(x float32) float32 { return x / size }))
		case in.Width == 9:
			entry[0], entry[4], entry[8] = entry[0]+2, entry[4]+2, entry[8]+2
		case in.Name == "limits":
			copy(entry, mapped(entry, func(x float32) float32 { return x / 500 }))
		}
	}
	return a
}

func changedWorlds(before, after [][]float32) (worlds []int) {
	for world := range before {
		if !slices.Equal(before[world], after[world]) {
			worlds = append(worlds, world)
		}
	}
	return worlds
}

// push resets the yard and pushes every body, so that its mass shows in a step.
func (y *yard) push(t *testing.T, a *Asset) {
	y.reset(t)
	forces := y.tensor(t, sample(rand.New(rand.NewPCG(1, 1)), input("", Bodies, 3), y.Count, a.Count(Bodies)))
	simtest.Must(t, a.Write("set_external_force_and_torque", Selector{}, Selector{}, forces, forces))
}

func (y *yard) velocitiesAfterStep(t *testing.T) [][]float32 {
	simtest.Must(t, y.Step())
	qvel, err := y.Qvel.ReadAll()
	simtest.Must(t, err)
	return simtest.Rows(qvel, y.Count)
}

func (y *yard) checkWrite(t *testing.T, a *Asset, m Method, worlds, entries pick) {
	y.push(t, a)
	unwritten := y.velocitiesAfterStep(t)
	y.push(t, a)
	before, memory, rng := getAll(t, a), y.memory(t), rand.New(rand.NewPCG(2, 2))
	inputs := mapped(m.Inputs, func(in Input) array { return sample(rng, in, len(worlds.targets), len(entries.targets)) })
	simtest.Must(t, a.Write(m.Name, worlds.Selector, entries.Selector, mapped(inputs, func(in array) Tensor { return y.tensor(t, in) })...))
	after := getAll(t, a)

	selected := slices.DeleteFunc(slices.Sorted(slices.Values(worlds.targets)), func(world int) bool { return world < 0 })
	justSelected := func(what string, before, after [][]float32) {
		if changed := changedWorlds(before, after); !slices.Equal(changed, selected) {
			t.Errorf("%s changed in the worlds %v, not %v", what, changed, selected)
		}
	}
	justSelected("the memory", memory, y.memory(t))

	shown, following := effectOf(t, a.config.Kind, m.Name)
	for i, property := range shown {
		want, width, count := slices.Clone(before[property].values), m.Inputs[i].Width, a.Count(m.Inputs[i].Per)
		for k, given := range simtest.Rows(inputs[i].values, len(inputs[i].values)/width) {
			if world, entry := worlds.targets[k/len(entries.targets)], entries.targets[k%len(entries.targets)]; world >= 0 && entry >= 0 {
				copy(want[(world*count+entry)*width:], given)
			}
		}
		for k := range want { // one by one, since the lack of a limit would dwarf the rest
			simtest.Near(t, property, after[property].values[k:k+1], want[k:k+1], 5e-6)
		}
	}
	for _, property := range following {
		justSelected(property, simtest.Rows(before[property].values, y.Count), simtest.Rows(after[property].values, y.Count))
	}
	for _, property := range a.config.Kind.named(strings.Join(independent, " ")) {
		// The centre of mass that moves to another point of a turning body has another velocity.
		moved := m.Name == "set_coms" && strings.HasSuffix(property, "com_vel_w")
		if !slices.Contains(shown, property) && !slices.Contains(following, property) && !moved {
			simtest.Near(t, "the unwritten "+property, after[property].values, before[property].values, 1e-6)
		}
	}
	a.Invalidate()
	for property, fresh := range getAll(t, a) {
		simtest.Near(t, "the cached "+property, after[property].values, fresh.values, 0)
	}
	justSelected("the next step", unwritten, y.velocitiesAfterStep(t))
}

func TestWritersChangeJustWhatIsSelected(t *testing.T) {
	eachYard(t, func(t *testing.T, y *yard) {
		for _, name := range []string{"robot", "brick", "objects"} {
			a := y.assets[name]
			for _, m := range Methods(a.config.Kind) {
				for _, mode := range modes {
					simtest.Part(t, strings.Join([]string{name, m.Name, mode[0], mode[1]}, "/"), func() {
						count := a.Count(m.Inputs[0].Per)
						if m.Inputs[0].Per == None {
							mode[1] = "all"
						}
						some := slices.DeleteFunc([]int{count - 1, count - 3}, func(index int) bool { return index < 0 })
						y.checkWrite(t, a, m, y.pick(t, mode[0], y.Count, []int{3, 0, 4}), y.pick(t, mode[1], count, some))
					})
				}
			}
		}
	})
}

// No property shows an effort or a wrench, but a parameter does.
func TestEffortsAndWrenchesReachTheirJointsAndBodies(t *testing.T) {
	eachYard(t, func(t *testing.T, y *yard) {
		robot, one := y.assets["robot"], func(values ...float32) Tensor {
			return y.tensor(t, array{appendShape(nil, 1, Bodies, 1, len(values)), values})
		}
		want, err := y.Parameters.ReadAll()
		simtest.Must(t, err)
		const knee, shin = 14, 5 // a dof and a body of the model
		row := simtest.Rows(want, y.Count)[2]
		copy(row[y.Plan.ParameterStart(physics.EffortTarget)+knee:], []float32{8})
		copy(row[y.Plan.ParameterStart(physics.EffortLimits)+2*knee:], []float32{-7, 7})
		copy(row[y.Plan.ParameterStart(physics.Wrench)+6*shin:], []float32{1, 2, 3, 4, 5, 6})
		copy(row[y.Plan.ParameterStart(physics.Centre)+3*shin:], []float32{3, 2, 1})
		world := List([]int{2})
		simtest.Must(t, errors.Join(
			robot.Write("set_joint_effort_target", world, List([]int{0}), one(8)),
			robot.Write("write_joint_effort_limit_to_sim", world, List([]int{0}), one(7)),
			robot.Write("set_external_force_and_torque", world, List([]int{3}), one(1, 2, 3), one(4, 5, 6)),
			robot.Write("set_coms", world, List([]int{3}), one(3, 2, 1))))
		got, err := y.Parameters.ReadAll()
		simtest.Must(t, err)
		simtest.Near(t, "the parameters", got, want, 0)
		simtest.Near(t, "the com frames", get(t, robot, "body_com_quat_b").values, y.mujoco["robot/body_com_quat_b"].values, 0)
	})
}

func TestASliceCanBeAnInput(t *testing.T) {
	eachYard(t, func(t *testing.T, y *yard) {
		robot := y.assets["robot"]
		upper, err := robot.Get("joint_pos_limits_upper")
		simtest.Must(t, errors.Join(err, robot.Write("write_joint_position_to_sim", Selector{}, Selector{}, upper)))
		simtest.Near(t, "joint_pos", get(t, robot, "joint_pos").values, y.mujoco["robot/joint_pos_limits_upper"].values, 1e-7)
	})
}
