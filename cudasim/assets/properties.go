package assets

import (
	"cmp"
	"slices"

	"github.com/simbench/simbench/cudasim/physics"
)

// quantity is what the kernels compute from the state.
type quantity int

// Those from linkJacobian on are of the whole articulation, and the others of one body.
const (
	nothing quantity = iota
	linkPose
	comPose
	linkVel
	comVel
	comAcc
	ownLinkLinVel
	ownComLinVel
	ownAngVel
	ownGravity
	heading
	linkJacobian
	comJacobian
	massMatrix
	gravityForces
)

// quantityForms holds each one's name in the kernels, and its numbers for one body.
var quantityForms = [...]struct {
	name  string
	width int
}{
	{"NOTHING", 0}, {"LINK_POSE", 7}, {"COM_POSE", 7}, {"LINK_VEL", 6}, {"COM_VEL", 6}, {"COM_ACC", 6},
	{"OWN_LINK_LIN_VEL", 3}, {"OWN_COM_LIN_VEL", 3}, {"OWN_ANG_VEL", 3}, {"OWN_GRAVITY", 3}, {"HEADING", 1},
	{"LINK_JACOBIAN", 0}, {"COM_JACOBIAN", 0}, {"MASS_MATRIX", 0}, {"GRAVITY_FORCES", 0},
}

func (q quantity) width() int { return quantityForms[q].width }

// Property is a tensor that can be read.
type Property struct {
	Name string
	// Parents names the property that this one is a slice of, if any. It shares that one's memory.
	Parents []string

	per   Axis
	width int
	// It is the parent's numbers from a column on, or is gathered from fields, or is computed.
	column     int
	moves      []move
	quantities [2]quantity
	soft       bool // its ranges shrink by the soft limit factor
	scalar     bool // all worlds share its one number
}

// Properties lists a kind's properties in alphabetical order.
func Properties(kind Kind) []Property { return slices.Clone(properties[kind]) }

var properties = [...][]Property{
	Articulation: sorted(rootProperties(), bodyProperties(), jointProperties()),
	RigidObject:  sorted(rootProperties(), bodyProperties()),
	Collection:   sorted(collectionProperties()),
}

func sorted(tables ...[]Property) []Property {
	return slices.SortedFunc(slices.Values(slices.Concat(tables...)), func(a, b Property) int { return cmp.Compare(a.Name, b.Name) })
}

func computed(name string, per Axis, first, second quantity) Property {
	return Property{Name: name, per: per, width: first.width() + second.width(), quantities: [2]quantity{first, second}}
}

func gathered(name string, per Axis, f field, offset, width int) Property {
	return Property{Name: name, per: per, width: width, moves: []move{{field: f, offset: offset, count: width}}}
}

func (p Property) slice(name string, column, width int) Property {
	return Property{Name: name, Parents: []string{p.Name}, per: p.per, width: width, column: column}
}

func (p Property) alias(name string) Property { return p.slice(name, 0, p.width) }

// withPoseParts names the pose and its parts after the pattern prefix_{pose,pos,quat}_suffix.
func withPoseParts(prefix, suffix string, pose Property) []Property {
	pose.Name = prefix + "_pose" + suffix
	return []Property{pose, pose.slice(prefix+"_pos"+suffix, 0, 3), pose.slice(prefix+"_quat"+suffix, 3, 4)}
}

func motions(prefix, rate string, per Axis, q quantity) []Property {
	whole := computed(prefix+"_"+rate+"_w", per, q, nothing)
	return []Property{whole, whole.slice(prefix+"_lin_"+rate+"_w", 0, 3), whole.slice(prefix+"_ang_"+rate+"_w", 3, 3)}
}

func states(prefix string, per Axis, pose, velocity quantity) []Property {
	return slices.Concat(withPoseParts(prefix, "_w", computed("", per, pose, nothing)), motions(prefix, "vel", per, velocity),
		[]Property{computed(prefix+"_state_w", per, pose, velocity)})
}

func ownVelocities(prefix string, per Axis, linear quantity) []Property {
	return []Property{computed(prefix+"_lin_vel_b", per, linear, nothing), computed(prefix+"_ang_vel_b", per, ownAngVel, nothing)}
}

func defaults(subject string, per Axis) []Property {
	prefix := "default_" + subject
	return []Property{
		gathered(prefix+"_pose", per, defaultState, 0, 7), gathered(prefix+"_vel", per, defaultState, 7, 6), gathered(prefix+"_state", per, defaultState, 0, 13),
	}
}

func bearings(per Axis) []Property {
	return []Property{computed("projected_gravity_b", per, ownGravity, nothing), computed("heading_w", per, heading, nothing)}
}

// subjectProperties are those of the bodies whose state can be written.
func subjectProperties(subject string, per Axis) []Property {
	return slices.Concat(ownVelocities(subject+"_link", per, ownLinkLinVel), ownVelocities(subject+"_com", per, ownComLinVel), defaults(subject, per))
}

func rootProperties() []Property {
	return slices.Concat(states("root_link", None, linkPose, linkVel), states("root_com", None, comPose, comVel),
		subjectProperties("root", None), bearings(None), []Property{computed("root_state_w", None, linkPose, comVel)})
}

var localComPose = Property{Name: "body_com_pose_b", per: Bodies, width: 7, moves: comPoseMoves}

func bodyFrames(subject string) []Property {
	return slices.Concat(states(subject+"_link", Bodies, linkPose, linkVel), states(subject+"_com", Bodies, comPose, comVel),
		motions(subject+"_com", "acc", Bodies, comAcc), withPoseParts(subject+"_com", "_b", localComPose))
}

func masses() []Property {
	return []Property{gathered("body_mass", Bodies, physics.Mass, 0, 1), gathered("body_inertia", Bodies, physics.Inertia, 0, 9)}
}

func bodyProperties() []Property {
	return slices.Concat(bodyFrames("body"), masses(), []Property{computed("body_state_w", Bodies, linkPose, comVel)})
}

func collectionProperties() []Property {
	table := slices.Concat(masses(), bearings(Bodies), ownVelocities("object", Bodies, ownComLinVel),
		[]Property{localComPose.slice("com_pos_b", 0, 3), localComPose.slice("com_quat_b", 3, 4)})
	for _, subject := range []string{"body", "object"} {
		table = slices.Concat(table, bodyFrames(subject), subjectProperties(subject, Bodies),
			states(subject, Bodies, linkPose, comVel), motions(subject, "acc", Bodies, comAcc))
	}
	return table
}

func jointProperties() []Property {
	limits := gathered("joint_pos_limits", Joints, physics.PositionLimits, 0, 2)
	soft, speeds := limits, gathered("joint_vel_limits", Joints, physics.VelocityLimit, 0, 1)
	soft.Name, soft.soft = "soft_joint_pos_limits", true
	table := []Property{
		limits, limits.slice("joint_pos_limits_lower", 0, 1), limits.slice("joint_pos_limits_upper", 1, 1), soft,
		speeds, speeds.alias("soft_joint_vel_limits"), gathered("joint_effort_limits", Joints, physics.EffortLimits, 1, 1),
	}
	for name, f := range map[string]field{
		"joint_pos": jointPos, "joint_vel": jointVel, "joint_acc": jointAcc, "default_joint_pos": defaultJointPos, "default_joint_vel": defaultJointVel,
		"joint_pos_target": physics.PositionTarget, "joint_vel_target": physics.VelocityTarget,
		"joint_stiffness": physics.Stiffness, "joint_damping": physics.Damping, "joint_armature": physics.Armature,
		"joint_friction_coeff": physics.Friction, "joint_dynamic_friction_coeff": physics.Friction, "joint_viscous_friction_coeff": viscousFriction,
	} {
		table = append(table, gathered(name, Joints, f, 0, 1))
	}
	for name, q := range map[string]quantity{
		"body_link_jacobian_w": linkJacobian, "body_com_jacobian_w": comJacobian, "mass_matrix": massMatrix, "gravity_compensation_forces": gravityForces,
	} {
		table = append(table, computed(name, None, q, nothing))
	}
	for name, f := range map[string]field{"has_body_ordering": hasBodyOrder, "has_joint_ordering": hasJointOrder} {
		flag := gathered(name, None, f, 0, 1)
		flag.scalar = true
		table = append(table, flag)
	}
	return table
}
