package physics

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

type forcePlan struct {
	tendonPlan
	actuatorPlan
	dofForces   []dofForce
	linkForces  []linkForce
	fluidBodies []fluidBody
	dampers     []damper
	lifts       bool // some body has gravity compensation
	// What acts on each dof, dof after dof: tendons with a spring or a damper, and general actuators.
	dofTendons, dofActuators []listed
}

type listed struct{ Index int }

type dofForce struct {
	Damping, Stiffness float64
	SpringRest         float64
	SpringOrientation  mgl64.Quat
	MinForce, MaxForce float64 // of all its actuators together
	ActuatorsLift      bool    // gravity compensation counts towards that
	Simple             bool    // implicitfast keeps only its diagonal

	FirstTendon, EndTendon     int
	FirstActuator, EndActuator int
}

type linkForce struct {
	Spins                        bool // implicitfast integrates its gyroscopic force implicitly
	LiftedMass                   float64
	LiftedMoment                 mgl64.Vec3 // that mass times its centre
	FirstFluidBody, EndFluidBody int
}

// damper is a tendon or a general actuator that implicitfast must take beyond the diagonal.
type damper struct {
	IsTendon         bool
	Index            int
	FirstDof, EndDof int
}

func (p *Plan) addForces() error {
	p.addLinkForces()
	p.addDofForces()
	p.addTendons()
	p.addActuators()

	tendonsOf, actuatorsOf := make([][]listed, len(p.dofs)), make([][]listed, len(p.dofs))
	for id, t := range p.tendons {
		dofs := unless(t.Stiffness == 0 && t.Damping == 0, p.tendonDofs(id))
		for _, dof := range dofs {
			tendonsOf[dof] = append(tendonsOf[dof], listed{id})
		}
		p.addDamper(damper{IsTendon: true, Index: id}, unless(t.Damping == 0, dofs))
	}
	for id, a := range p.actuators {
		dofs := p.actuatorDofs(a)
		for _, dof := range dofs {
			actuatorsOf[dof] = append(actuatorsOf[dof], listed{id})
		}
		p.addDamper(damper{Index: id}, unless(a.Gain[2] == 0 && a.Bias[2] == 0, dofs))
	}
	for dof := range p.dofForces {
		f := &p.dofForces[dof]
		f.FirstTendon, f.EndTendon = extend(&p.dofTendons, tendonsOf[dof])
		f.FirstActuator, f.EndActuator = extend(&p.dofActuators, actuatorsOf[dof])
	}
	return nil
}

// extend appends rows to a table and returns their range.
func extend[Row any](table *[]Row, rows []Row) (first, end int) {
	*table = append(*table, rows...)
	return len(*table) - len(rows), len(*table)
}

func (p *Plan) gravity() mgl64.Vec3 {
	return unless(p.model.Option.Disabled.Gravity, p.model.Option.Gravity)
}

func (p *Plan) implicitFast() bool { return p.model.Option.Integrator == mjcf.ImplicitFast }

func (p *Plan) addLinkForces() {
	m := p.model
	p.linkForces = make([]linkForce, len(p.links))
	for id, joint := range m.Joints {
		l := &p.links[p.jointLinks[id]]
		alone := l.SubtreeSize == 1 && l.Mass == m.Bodies[joint.Body].Mass
		p.linkForces[p.jointLinks[id]].Spins = joint.Type == mjcf.Free && alone && p.implicitFast()
	}
	// Without springs and dampers MuJoCo leaves out every passive force.
	if m.Option.Disabled.Spring && m.Option.Disabled.Damper {
		return
	}
	carried := make([][]int, len(p.links))
	for body, mount := range p.mounts {
		if p.links[mount.Link].DofCount > 0 && m.Bodies[body].Mass >= mjcf.MinValue {
			carried[mount.Link] = append(carried[mount.Link], body)
		}
	}
	for link, bodies := range carried {
		f := &p.linkForces[link]
		f.FirstFluidBody, f.EndFluidBody = extend(&p.fluidBodies, p.immerse(bodies))
		for _, id := range unless(p.gravity() == mgl64.Vec3{}, bodies) {
			body := &m.Bodies[id]
			p.lifts = p.lifts || body.GravComp != 0
			f.LiftedMass += body.GravComp * body.Mass
			f.LiftedMoment = f.LiftedMoment.Add(p.mountOn(id, body.Frame).Pose.Pos.Mul(body.GravComp * body.Mass))
		}
	}
}

func (p *Plan) addDofForces() {
	m := p.model
	for id, d := range p.dofs {
		joint := p.jointOf(id)
		f := dofForce{
			Damping: unless(m.Option.Disabled.Damper, joint.Damping), Stiffness: unless(m.Option.Disabled.Spring, joint.Stiffness),
			SpringOrientation: mgl64.QuatIdent(), ActuatorsLift: joint.ActuatorGravComp,
			Simple: p.implicitFast() && m.Bodies[joint.Body].Simple && !p.linkForces[d.Link].Spins,
		}
		f.MinForce, f.MaxForce = bounds(unless(!p.actuated(), joint.ActuatorForce))
		if rest := m.QposSpring[d.Qpos:]; f.Stiffness != 0 && d.InQuaternion {
			f.SpringOrientation = mgl64.Quat{W: rest[0], V: mgl64.Vec3(rest[1:4])}
		} else if f.Stiffness != 0 {
			f.SpringRest = rest[0]
		}
		p.dofForces = append(p.dofForces, f)
	}
}

// addDamper keeps a damper if one of its dofs, which come in order, is an ancestor of another.
func (p *Plan) addDamper(d damper, dofs []int) {
	for k := 1; k < len(dofs) && p.implicitFast(); k++ {
		if dofs[k] < p.dofs[dofs[k-1]].SubtreeEnd && !p.dofForces[dofs[k]].Simple {
			d.FirstDof, d.EndDof = dofs[0], dofs[len(dofs)-1]+1
			p.dampers = append(p.dampers, d)
			return
		}
	}
}

func (p *Plan) writeForces(h *device.Header) {
	option := p.model.Option
	damped := slices.ContainsFunc(p.dofForces, func(d dofForce) bool { return d.Damping > 0 })
	p.writeTendons(h)
	p.writeActuators(h)
	h.Constant("GRAVITY", p.gravity())
	h.Constant("WIND", option.Wind)
	h.Constant("RUNGE_KUTTA", option.Integrator == mjcf.RK4)
	h.Constant("IMPLICIT_FAST", p.implicitFast())
	h.Constant("IMPLICIT_DAMPING", p.implicitFast() || option.Integrator == mjcf.Euler && !option.Disabled.EulerDamp && damped)
	h.Constant("FLUID_BODIES", len(p.fluidBodies))
	h.Constant("DAMPERS", len(p.dampers))
	h.Constant("HAS_SPINNING_BODY", slices.ContainsFunc(p.linkForces, func(l linkForce) bool { return l.Spins }))
	h.Constant("HAS_GRAVCOMP", p.lifts)
	h.Constant("HAS_QUATERNION_SPRING", slices.ContainsFunc(p.model.Joints, func(j mjcf.Joint) bool { return j.Type.Dofs() > 1 && j.Stiffness != 0 }))
	device.Table(h, "dofForces", p.dofForces)
	device.Table(h, "linkForces", p.linkForces)
	device.Table(h, "fluidBodies", p.fluidBodies)
	device.Table(h, "dampers", p.dampers)
	device.Table(h, "dofTendons", p.dofTendons)
	device.Table(h, "dofActuators", p.dofActuators)
}
