package physics

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// Parameter is a kind of the model's numbers that a plan can let vary by world.
type Parameter int

// The first kinds have values for each body, the world included, and the rest for each dof.
// Gains, targets and limits act on hinges and slides alone.
const (
	Mass    Parameter = iota
	Centre            // of mass, in the body's frame
	Inertia           // 3 x 3, about that centre and along the body's axes
	Wrench            // a force at that centre, then a torque, along the body's axes

	Stiffness
	Damping
	PositionTarget
	VelocityTarget
	EffortTarget
	PositionLimits // lower, upper
	VelocityLimit
	EffortLimits // lower, upper
	Armature
	Friction
	parameterKinds
)

// parameterForms holds each kind's name in the kernels, and its numbers for one body or dof.
var parameterForms = [parameterKinds]struct {
	name  string
	width int
}{
	{"BODY_MASS", 1}, {"BODY_CENTRE", 3}, {"BODY_INERTIA", 9}, {"BODY_WRENCH", 6},
	{"DRIVE_STIFFNESS", 1}, {"DRIVE_DAMPING", 1}, {"POSITION_TARGET", 1}, {"VELOCITY_TARGET", 1}, {"EFFORT_TARGET", 1},
	{"POSITION_LIMITS", 2}, {"VELOCITY_LIMIT", 1}, {"EFFORT_LIMITS", 2}, {"DOF_ARMATURE", 1}, {"DOF_FRICTION", 1},
}

// AllParameters lists every kind.
func AllParameters() (kinds []Parameter) {
	for kind := range parameterKinds {
		kinds = append(kinds, kind)
	}
	return kinds
}

// Width returns the numbers that one body or dof has.
func (k Parameter) Width() int { return parameterForms[k].width }

// OfBodies reports whether the kind has values for each body, and not for each dof.
func (k Parameter) OfBodies() bool { return k <= Wrench }

func (k Parameter) String() string { return parameterForms[k].name }

type parameterPlan struct {
	varying  []Parameter
	starts   [parameterKinds]int // in a world's row, or -1
	defaults []float32           // the row as the model has it
	servos   []servo             // by dof
}

// servo is the drive that every hinge and slide has once a gain or a target varies.
type servo struct {
	Acts               bool
	Actuator           int // that it stands in for, or -1
	Stiffness, Damping float64
	Target             float64 // without an actuator
	MinCtrl, MaxCtrl   float64
	MinForce, MaxForce float64
}

type symmetric3 struct{ XX, YY, ZZ, XY, XZ, YZ float64 }

type bodyRow struct {
	Link           int
	Position       mgl64.Vec3
	Orientation    mgl64.Quat
	Mass, GravComp float64
	Centre         mgl64.Vec3
	Tensor         symmetric3
}

// carried is the range of a link's bodies in the table carriedBodies.
type carried struct{ First, End int }

type dofMargin struct{ Margin float64 }

// Varies reports whether any of the kinds varies by world.
func (p *Plan) Varies(kinds ...Parameter) bool {
	return slices.ContainsFunc(kinds, func(k Parameter) bool { return slices.Contains(p.varying, k) })
}

// ParameterStart returns where a kind starts in a world's row of Worlds.Parameters, or -1.
func (p *Plan) ParameterStart(kind Parameter) int { return p.starts[kind] }

// Compiled returns a kind's values as the model has them, for each body or dof. No limit is
// the largest float32.
func (p *Plan) Compiled(kind Parameter) (compiled []float32) {
	count, valuesOf := len(p.dofs), p.dofDefaults
	if kind.OfBodies() {
		count, valuesOf = len(p.mounts), p.bodyDefaults
	}
	for index := range count {
		values := make([]float64, kind.Width())
		copy(values, valuesOf(index)[kind])
		for _, value := range values {
			compiled = append(compiled, float32(mgl64.Clamp(value, -math.MaxFloat32, math.MaxFloat32)))
		}
	}
	return compiled
}

// ResetParameters gives every world the model's parameters.
func (w *Worlds) ResetParameters() error {
	w.Revision++
	return w.Parameters.Write(0, slices.Repeat(w.Plan.defaults, w.Count))
}

func (p *Plan) hasServos() bool {
	return p.Varies(Stiffness, Damping, PositionTarget, VelocityTarget, EffortTarget) && !p.model.Option.Disabled.Actuation
}

func (p *Plan) jointOf(dof int) *mjcf.Joint { return &p.model.Joints[p.model.Dofs[dof].Joint] }

func (p *Plan) addServos() {
	for id, d := range p.dofs {
		s := servo{Acts: p.jointOf(id).Type.Dofs() == 1, Actuator: -1, Target: p.links[d.Link].Reference}
		s.MinCtrl, s.MaxCtrl = bounds(mjcf.Limit{})
		s.MinForce, s.MaxForce = bounds(mjcf.Limit{})
		p.servos = append(p.servos, s)
	}
}

// adoptServo makes a plain position actuator of gear 1 its joint's servo, unless it has one.
// It reports whether the servo then acts in the actuator's place.
func (p *Plan) adoptServo(id int, a mjcf.Actuator) bool {
	s := &p.servos[p.model.Joints[a.Target].FirstDof]
	if !s.Acts || s.Actuator >= 0 || a.Gear[0] != 1 || a.Gain.Constant <= 0 || a.Gain.Constant != -a.Bias.PerLength {
		return false
	}
	s.Actuator, s.Stiffness, s.Damping = id, a.Gain.Constant, -a.Bias.PerVelocity
	s.MinCtrl, s.MaxCtrl = bounds(a.Ctrl)
	s.MinForce, s.MaxForce = bounds(a.Force)
	return p.hasServos()
}

func (p *Plan) addParameters() error {
	if len(p.fluidBodies) > 0 && p.Varies(Mass, Centre, Inertia) {
		body := slices.IndexFunc(p.mounts, func(m Mount) bool { return m.Link == p.fluidBodies[0].Link })
		return p.model.Bodies[body].Source.Errorf("the mass and inertia of a body in a fluid cannot vary by world")
	}
	for kind := range parameterKinds {
		if p.starts[kind] = -1; p.Varies(kind) {
			p.starts[kind], _ = extend(&p.defaults, p.Compiled(kind))
		}
	}
	return nil
}

func (p *Plan) bodyDefaults(id int) [parameterKinds][]float64 {
	body := &p.model.Bodies[id]
	tensor := body.Tensor()
	return [parameterKinds][]float64{Mass: {body.Mass}, Centre: body.Frame.Pos[:], Inertia: tensor[:]}
}

func (p *Plan) dofDefaults(id int) [parameterKinds][]float64 {
	joint, s := p.jointOf(id), p.servos[id]
	lower, upper := bounds(unless(!s.Acts, joint.Limit))
	least, most := bounds(joint.ActuatorForce)
	return [parameterKinds][]float64{
		Stiffness: {s.Stiffness}, Damping: {s.Damping}, PositionTarget: {s.Target}, PositionLimits: {lower, upper},
		VelocityLimit: {math.Inf(1)}, EffortLimits: {least, most}, Armature: {joint.Armature}, Friction: {joint.FrictionLoss},
	}
}

func (p *Plan) writeParameters(h *device.Header) {
	for kind := range parameterKinds {
		h.Constant(kind.String(), int(kind))
	}
	var widths []int
	for _, form := range parameterForms {
		widths = append(widths, form.width)
	}
	h.Constant("PARAMETER_WIDTHS", widths)
	h.Constant("PARAMETER_STARTS", p.starts[:])
	h.Constant("PARAMETERS", len(p.defaults))
	h.Constant("HAS_JOINT_SERVOS", p.hasServos())
	h.Constant("NBODY", len(p.mounts))

	var bodies []bodyRow
	var order []listed
	var margins []dofMargin
	ofLink, spans := make([][]listed, len(p.links)), make([]carried, len(p.links))
	for id, mount := range p.mounts {
		b, t := &p.model.Bodies[id], p.model.Bodies[id].Tensor()
		bodies = append(bodies, bodyRow{
			mount.Link, mount.Pose.Pos, mount.Pose.Quat, b.Mass, b.GravComp, b.Frame.Pos, symmetric3{t[0], t[4], t[8], t[1], t[2], t[5]},
		})
		ofLink[mount.Link] = append(ofLink[mount.Link], unless(id == 0, []listed{{id}})...)
	}
	for link := range spans {
		spans[link].First, spans[link].End = extend(&order, ofLink[link])
	}
	for dof := range p.dofs {
		margins = append(margins, dofMargin{p.jointOf(dof).Margin})
	}
	device.Table(h, "bodies", unless(!p.Varies(Mass, Centre, Inertia, Wrench), bodies))
	device.Table(h, "carried", unless(!p.Varies(Mass, Centre, Inertia, Wrench), spans))
	device.Table(h, "carriedBodies", unless(!p.Varies(Mass, Centre, Inertia, Wrench), order))
	device.Table(h, "dofMargins", unless(!p.Varies(PositionLimits), margins))
	device.Table(h, "servos", unless(!p.hasServos(), p.servos))
}
