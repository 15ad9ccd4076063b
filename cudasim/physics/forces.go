package physics

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

type forcePlan struct {
	tendonPlan
	dofForces  []dofForce
	linkForces []linkForce
	drives     []drive
	controls   []control
}

type dofForce struct {
	Damping, Stiffness float64
	SpringRest         float64
	SpringOrientation  mgl64.Quat
	MinForce, MaxForce float64 // of all its actuators together
}

type linkForce struct {
	Spins bool // implicitfast integrates its gyroscopic force implicitly
}

// drive is what one actuator does to one dof.
type drive struct {
	Actuator           int
	Gear, Gain, Kp, Kv float64
	MinCtrl, MaxCtrl   float64
	MinForce, MaxForce float64
}

type control struct{ Lower, Upper, HalfRange float64 }

func (p *Plan) addForces() error {
	m := p.model
	for id, d := range p.dofs {
		joint := &m.Joints[m.Dofs[id].Joint]
		f := dofForce{Damping: joint.Damping, Stiffness: joint.Stiffness, SpringOrientation: mgl64.QuatIdent()}
		f.MinForce, f.MaxForce = bounds(joint.ActuatorForce)
		if rest := m.QposSpring[d.Qpos:]; f.Stiffness != 0 && d.InQuaternion {
			f.SpringOrientation = mgl64.Quat{W: rest[0], V: mgl64.Vec3(rest[1:4])}
		} else if f.Stiffness != 0 {
			f.SpringRest = rest[0]
		}
		p.dofForces = append(p.dofForces, f)
	}
	p.linkForces = make([]linkForce, len(p.links))
	for id, joint := range m.Joints {
		childless := joint.Body+1 == len(m.Bodies) || m.Bodies[joint.Body+1].Parent != joint.Body
		p.linkForces[p.jointLinks[id]].Spins = joint.Type == mjcf.Free && childless && m.Option.Integrator == mjcf.ImplicitFast
	}
	p.addTendons()
	p.addDrives()
	return nil
}

// addDrives lays the drives out in layers of one for each dof, so that a lane needs no search.
func (p *Plan) addDrives() {
	n := len(p.dofs)
	used := make([]int, n)
	for id, a := range p.model.Actuators {
		c := control{HalfRange: 1}
		if c.Lower, c.Upper = bounds(a.Ctrl); a.Ctrl.Limited {
			c.HalfRange = (c.Upper - c.Lower) / 2
		}
		p.controls = append(p.controls, c)
		d := drive{Actuator: id, Gain: a.Gain.Constant, Kp: -a.Bias.PerLength, Kv: -a.Bias.PerVelocity, MinCtrl: c.Lower, MaxCtrl: c.Upper}
		d.MinForce, d.MaxForce = bounds(a.Force)
		joint := &p.model.Joints[a.Target]
		for k, gear := range a.Gear[:joint.Type.Dofs()] {
			if gear == 0 {
				continue
			}
			dof := joint.FirstDof + k
			// Idle places are gearless copies, which keeps columns uniform where actuators agree.
			for len(p.drives) < (used[dof]+1)*n {
				p.drives = append(p.drives, d)
			}
			p.drives[used[dof]*n+dof] = d
			p.drives[used[dof]*n+dof].Gear = gear
			used[dof]++
		}
	}
}

func (p *Plan) writeForces(h *device.Header) {
	option := p.model.Option
	implicitFast := option.Integrator == mjcf.ImplicitFast
	damped := slices.ContainsFunc(p.dofForces, func(d dofForce) bool { return d.Damping > 0 })
	p.writeTendons(h)
	h.Constant("GRAVITY", option.Gravity)
	h.Constant("IMPLICIT_FAST", implicitFast)
	h.Constant("IMPLICIT_DAMPING", implicitFast || !option.Disabled.EulerDamp && damped)
	h.Constant("DRIVES_PER_DOF", len(p.drives)/len(p.dofs))
	h.Constant("HAS_SPINNING_BODY", slices.ContainsFunc(p.linkForces, func(l linkForce) bool { return l.Spins }))
	h.Constant("HAS_QUATERNION_SPRING", slices.ContainsFunc(p.model.Joints, func(j mjcf.Joint) bool { return j.Type.Dofs() > 1 && j.Stiffness != 0 }))
	h.Constant("HAS_SERVO", slices.ContainsFunc(p.drives, func(d drive) bool { return d.Kp != 0 || d.Kv != 0 }))
	device.Table(h, "dofForces", p.dofForces)
	device.Table(h, "linkForces", p.linkForces)
	device.Table(h, "drives", p.drives)
	device.Table(h, "controls", p.controls)
}
