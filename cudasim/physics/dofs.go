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

	Armature float64

	Lower, Upper  float64 // where the limit starts to act, margin included
	InverseWeight float64
	Softness      int

	// Its friction grows with the residual up to FrictionBand, which is 0 for none.
	FrictionBand, FrictionWeight, FrictionDamping float64
}

type quaternion struct{ Qpos, Dof int }

func bounds(limit mjcf.Limit) (lower, upper float64) {
	if !limit.Limited {
		return math.Inf(-1), math.Inf(1)
	}
	return limit.Range[0], limit.Range[1]
}

func (p *Plan) addDofs() {
	for id, joint := range p.model.Joints {
		for k := range joint.Type.Dofs() {
			d := p.newDof(p.jointLinks[id], &joint, k)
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
		Armature: joint.Armature, InverseWeight: p.model.Dofs[joint.FirstDof+k].InvWeight,
	}
	d.Axis, d.Slides = joint.DofAxis(k)
	d.InQuaternion = joint.Type.Dofs() > 1 && !d.Slides
	if joint.Type == mjcf.Free {
		d.Qpos += min(k, 3)
		if d.Slides {
			d.Frame = 0
		}
	}
	d.Lower, d.Upper = bounds(mjcf.Limit{})
	limitsVary := p.Varies(PositionLimits) && joint.Type.Dofs() == 1
	if (limitsVary || joint.Limit.Limited && joint.Type != mjcf.Ball) && p.limitsAct() {
		d.Lower, d.Upper = joint.Limit.Range[0]+joint.Margin, joint.Limit.Range[1]-joint.Margin
		d.Softness = p.softnessIndex(joint.Softness)
		p.limitSides = max(p.limitSides, 1)
		if d.Lower > d.Upper || limitsVary && joint.Margin > 0 {
			p.limitSides = 2
		}
	}
	if (joint.FrictionLoss > 0 || p.Varies(Friction)) && p.frictionActs() {
		index := p.softnessIndex(joint.FrictionSoftness)
		soft := p.softnesses[index]
		d.FrictionWeight = soft.MinImpedance / max((1-soft.MinImpedance)*d.InverseWeight, mjcf.MinValue)
		d.FrictionBand, d.FrictionDamping = joint.FrictionLoss/d.FrictionWeight, soft.Damping
	}
	return d
}
