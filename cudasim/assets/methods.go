package assets

import (
	"math/rand/v2"
	"slices"

	"github.com/simbench/simbench/cudasim/physics"
)

// Input is a tensor that a method takes.
type Input struct {
	Name  string
	Per   Axis
	Width int
	// Ranges holds the bounds of a benchmark's values, which take them in turn.
	Ranges [][2]float32
}

// Sample draws values for a benchmark.
func (in Input) Sample(rng *rand.Rand, count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		bounds := in.Ranges[i%len(in.Ranges)]
		values[i] = bounds[0] + (bounds[1]-bounds[0])*rng.Float32()
	}
	return values
}

// Method is a writer. Any takes every form of selector, for worlds and along its inputs' axis.
type Method struct {
	Name   string
	Inputs []Input
	// Also is the axis for which Isaac Lab's benchmark passes a second selector, and Mask says
	// whether it times the method with masks.
	Also Axis
	Mask bool

	// It either moves numbers into fields, or gives free bodies a pose and a velocity.
	moves          []move
	pose, velocity quantity
	// shortWidth is another width that its input may have, to skip the moves beyond it.
	shortWidth int
}

// Methods lists a kind's writers.
func Methods(kind Kind) []Method { return slices.Clone(methods[kind]) }

var methods = [...][]Method{
	Articulation: slices.Concat(stateMethods(Articulation), jointMethods(), bodyMethods()),
	RigidObject:  slices.Concat(stateMethods(RigidObject), bodyMethods()),
	Collection:   slices.Concat(stateMethods(Collection), bodyMethods()),
}

// subject is the axis of the bodies whose state can be written. Its name is in the methods' names.
func (k Kind) subject() Axis {
	if k == Collection {
		return Bodies
	}
	return None
}

func input(name string, per Axis, width int) Input {
	return Input{name, per, width, [][2]float32{{0, 1}}}
}

func stateMethods(kind Kind) (table []Method) {
	axis := kind.subject()
	inputNames := map[int]string{13: "root_state", 7: "root_pose", 6: "root_velocity"}
	if kind == Collection {
		inputNames = map[int]string{13: "body_states", 7: "body_poses", 6: "body_velocities"}
	}
	for _, row := range []struct {
		name            string
		pose, velocity  quantity
		mask, onlyRigid bool
	}{
		{"state", linkPose, comVel, false, false}, {"com_state", comPose, comVel, false, false}, {"link_state", linkPose, linkVel, false, false},
		{"pose", linkPose, nothing, false, true}, {"velocity", nothing, comVel, false, true},
		{"link_pose", linkPose, nothing, true, false}, {"com_pose", comPose, nothing, true, false},
		{"link_velocity", nothing, linkVel, true, false}, {"com_velocity", nothing, comVel, true, false},
	} {
		if width := row.pose.width() + row.velocity.width(); !row.onlyRigid || kind != Articulation {
			table = append(table, Method{
				Name: "write_" + axis.String() + "_" + row.name + "_to_sim", Inputs: []Input{input(inputNames[width], axis, width)},
				Also: axis, Mask: row.mask, pose: row.pose, velocity: row.velocity,
			})
		}
	}
	return table
}

// setter copies its input into a field.
func setter(name string, in Input, f field, more ...move) Method {
	return Method{Name: name, Inputs: []Input{in}, Also: in.Per, Mask: true, moves: append([]move{{field: f, count: in.Width, scale: 1}}, more...)}
}

func jointMethods() []Method {
	upTo := func(name string, most float32) Input { return Input{name, Joints, 1, [][2]float32{{0, most}}} }
	clearAcc := move{field: jointAcc, count: 1}
	state := setter("write_joint_state_to_sim", upTo("position", 1), jointPos, move{field: jointVel, count: 1, input: 1, scale: 1}, clearAcc)
	state.Inputs = append(state.Inputs, upTo("velocity", 1))
	effort := setter("write_joint_effort_limit_to_sim", upTo("limits", 100), physics.EffortLimits, move{field: physics.EffortLimits, offset: 1, count: 1, scale: 1})
	effort.moves[0].scale = -1
	return []Method{
		state,
		setter("write_joint_position_to_sim", upTo("position", 1), jointPos),
		setter("write_joint_velocity_to_sim", upTo("velocity", 1), jointVel, clearAcc),
		setter("write_joint_stiffness_to_sim", upTo("stiffness", 1), physics.Stiffness),
		setter("write_joint_damping_to_sim", upTo("damping", 1), physics.Damping),
		setter("write_joint_position_limit_to_sim", Input{"limits", Joints, 2, [][2]float32{{-3.14, 0}, {0, 3.14}}}, physics.PositionLimits),
		setter("write_joint_velocity_limit_to_sim", upTo("limits", 10), physics.VelocityLimit),
		effort,
		setter("write_joint_armature_to_sim", upTo("armature", 0.1), physics.Armature),
		setter("write_joint_friction_coefficient_to_sim", upTo("joint_friction_coeff", 0.5), physics.Friction),
		setter("set_joint_position_target", upTo("target", 1), physics.PositionTarget),
		setter("set_joint_velocity_target", upTo("target", 1), physics.VelocityTarget),
		setter("set_joint_effort_target", upTo("target", 1), physics.EffortTarget),
	}
}

func bodyMethods() []Method {
	return []Method{
		setter("set_masses", input("masses", Bodies, 1), physics.Mass),
		{
			Name: "set_coms", Inputs: []Input{input("coms", Bodies, 7)}, Also: Bodies, Mask: true, shortWidth: 3,
			moves: comPoseMoves,
		},
		setter("set_inertias", input("inertias", Bodies, 9), physics.Inertia),
		{
			Name: "set_external_force_and_torque", Inputs: []Input{input("forces", Bodies, 3), input("torques", Bodies, 3)},
			moves: []move{{field: physics.Wrench, count: 3, scale: 1}, {field: physics.Wrench, offset: 3, count: 3, input: 1, scale: 1}},
		},
	}
}

var comPoseMoves = []move{{field: physics.Centre, count: 3, scale: 1}, {field: centreAxes, count: 4, column: 3, scale: 1}}
