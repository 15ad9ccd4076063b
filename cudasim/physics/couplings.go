package physics

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// minFriction is MuJoCo's mjMINMU.
const minFriction = 1e-5

// coupling is how the contacts of a pair of geoms act, or the limit of a ball joint.
type coupling struct {
	FirstLink, SecondLink uint16
	FirstBody, SecondBody uint16
	Margin                float64
	// Friction is 0 along the axes that condim leaves out.
	Friction, SideFriction     float64
	TurningFriction            mgl64.Vec3
	Rows                       uint8   // as MuJoCo counts them
	InverseWeight              float64 // of the normal's row or of each edge, before impedance
	Softness, FrictionSoftness int
}

type ballLimit struct {
	Link  int
	Angle float64 // where the limit starts to act, margin included
}

// mixPair gives two geoms the parameters that MuJoCo gives them without an explicit pair.
func mixPair(m *mjcf.Model, first, second int) mjcf.Pair {
	a, b := &m.Geoms[first], &m.Geoms[second]
	mixed := mjcf.Pair{Source: b.Source, Geoms: [2]int{first, second}, Margin: a.Margin + b.Margin, Gap: a.Gap + b.Gap}
	if a.Priority > b.Priority {
		b = a
	} else if b.Priority > a.Priority {
		a = b
	}
	mixed.ConDim, mixed.Softness = max(a.ConDim, b.ConDim), mixSoftness(a, b)
	for axis, kind := range []int{0, 0, 1, 2, 2} {
		mixed.Friction[axis] = max(a.Friction[kind], b.Friction[kind])
	}
	return mixed
}

// couple adds the row that belongs to the next pair of geoms. Normals point from its first geom.
func (p *Plan) couple(pair mjcf.Pair) {
	first, second := p.model.Geoms[pair.Geoms[0]].Body, p.model.Geoms[pair.Geoms[1]].Body
	weight := p.model.Bodies[first].InvWeight[0] + p.model.Bodies[second].InvWeight[0]
	added := coupling{
		FirstLink: uint16(p.mounts[first].Link), SecondLink: uint16(p.mounts[second].Link), FirstBody: uint16(first), SecondBody: uint16(second),
		Margin: pair.Margin, Rows: uint8(pair.ConDim), Softness: p.softnessIndex(pair.Softness), InverseWeight: weight,
	}
	var friction [5]float64
	for axis := range pair.ConDim - 1 {
		friction[axis] = max(pair.Friction[axis], minFriction)
	}
	added.Friction, added.SideFriction, added.TurningFriction = friction[0], friction[1], mgl64.Vec3(friction[2:])
	added.FrictionSoftness = added.Softness
	option, stiffest := &p.model.Option, weight
	switch mu2 := added.Friction * added.Friction; {
	case pair.ConDim == 1:
	case option.Elliptic:
		stiffest = weight / max(1, option.ImpRatio)
		if pair.FrictionRef != [2]float64{} {
			added.FrictionSoftness = p.softnessIndex(mjcf.Softness{Ref: pair.FrictionRef, Imp: pair.Softness.Imp})
		}
	default:
		added.Rows, added.InverseWeight = uint8(2*(pair.ConDim-1)), weight*(1+mu2)*2*mu2/option.ImpRatio
		stiffest = added.InverseWeight / float64(added.Rows)
	}
	if weight >= mjcf.MinValue || !p.outOfReach(pair) {
		p.noteStiffness(added.Softness, stiffest, weight)
	}
	p.couplings = append(p.couplings, added)
}

// addBallLimits appends to the couplings, since a ball joint's limit is solved as a contact.
func (p *Plan) addBallLimits() {
	for id, joint := range p.model.Joints {
		if joint.Type != mjcf.Ball || !joint.Limit.Limited || !p.limitsAct() {
			continue
		}
		link := p.jointLinks[id]
		p.ballLimits = append(p.ballLimits, ballLimit{link, joint.Limit.Range[1] - joint.Margin})
		weight := p.model.Dofs[joint.FirstDof].InvWeight
		softness := p.softnessIndex(joint.Softness)
		p.noteStiffness(softness, weight, weight)
		p.couplings = append(p.couplings, coupling{
			FirstLink: uint16(p.links[link].Parent), SecondLink: uint16(link), Rows: 1, InverseWeight: weight, Softness: softness, FrictionSoftness: softness,
		})
		p.maxContacts++
	}
}
