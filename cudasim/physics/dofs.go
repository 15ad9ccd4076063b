package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

type dof struct {
	Link, SubtreeSize int // of its link
	SubtreeEnd        int // the first dof that it does not move
	Frame             int // the link whose axes Axis is given in
	Axis              mgl64.Vec3
	Slides            bool
	Qpos              int // its coordinate, or its quaternion
	InQuaternion      bool

	Armature, Damping, Stiffness float64
	SpringRest                   float64
	SpringOrientation            mgl64.Quat

	Lower, Upper       float64 // where the limit starts to act, margin included
	InverseWeight      float64
	Softness           int
	MinForce, MaxForce float64 // of all its actuators together
}

type quaternion struct{ Qpos, Dof int }

// drive is what one actuator does to one dof.
type drive struct {
	Actuator           int
	Gear, Gain, Kp, Kv float64
	MinCtrl, MaxCtrl   float64
	MinForce, MaxForce float64
}

type control struct{ Lower, Upper, HalfRange float64 }

func bounds(limit mjcf.Limit) (lower, upper float64) {
	if !limit.Limited {
		return math.Inf(-1), math.Inf(1)
	}
	return limit.Range[0], limit.Range[1]
}

func (p *Plan) addDofs() {
	for id, joint := range p.model.Joints {
		for k := range joint.Type.Dofs() {
			d := p.newDof(id+1, &joint, k)
			if d.InQuaternion && k%3 == 0 {
				p.quaternions = append(p.quaternions, quaternion{d.Qpos, len(p.dofs)})
			}
			p.dofs = append(p.dofs, d)
		}
	}
}

func (p *Plan) newDof(link int, joint *mjcf.Joint, k int) dof {
	size := p.links[link].SubtreeSize
	last := p.links[link+size-1]
	d := dof{
		Link: link, SubtreeSize: size, SubtreeEnd: last.FirstDof + last.DofCount, Frame: link, Qpos: joint.FirstQpos,
		Armature: joint.Armature, Damping: joint.Damping, Stiffness: joint.Stiffness,
		SpringOrientation: mgl64.QuatIdent(), InverseWeight: p.model.Dofs[joint.FirstDof+k].InvWeight,
	}
	d.Axis, d.Slides = joint.DofAxis(k)
	d.MinForce, d.MaxForce = bounds(joint.ActuatorForce)
	d.InQuaternion = joint.Type.Dofs() > 1 && !d.Slides
	if joint.Type == mjcf.Free {
		d.Qpos += min(k, 3)
		if d.Slides {
			d.Frame = 0
		}
	}
	if rest := p.model.QposSpring[d.Qpos:]; d.Stiffness != 0 && d.InQuaternion {
		d.SpringOrientation = mgl64.Quat{W: rest[0], V: mgl64.Vec3(rest[1:4])}
	} else if d.Stiffness != 0 {
		d.SpringRest = rest[0]
	}
	d.Lower, d.Upper = bounds(mjcf.Limit{})
	if joint.Limit.Limited && joint.Type != mjcf.Ball {
		d.Lower, d.Upper = joint.Limit.Range[0]+joint.Margin, joint.Limit.Range[1]-joint.Margin
		d.Softness = p.softnessIndex(joint.Softness)
		p.limitSides = max(p.limitSides, 1)
		if d.Lower > d.Upper {
			p.limitSides = 2
		}
	}
	return d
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
