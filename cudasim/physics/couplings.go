package physics

import "github.com/simbench/simbench/cudasim/mjcf"

// minFriction is MuJoCo's mjMINMU.
const minFriction = 1e-5

// coupling is how the contacts of a pair of geoms act, or the limit of a ball joint.
type coupling struct {
	FirstLink, SecondLink uint16
	Margin                float64
	Friction              float64 // 0 for none
	InverseWeight         float64 // of each of the four rows, before impedance
	Softness              int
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
		FirstLink: uint16(p.mounts[first].Link), SecondLink: uint16(p.mounts[second].Link),
		Margin: pair.Margin, Softness: p.softnessIndex(pair.Softness), InverseWeight: 4 * weight,
	}
	if pair.ConDim > 1 {
		added.Friction = max(pair.Friction[0], minFriction)
		mu2 := added.Friction * added.Friction
		added.InverseWeight = weight * (1 + mu2) * 2 * mu2 / p.model.Option.ImpRatio
	}
	p.noteStiffness(added, weight)
	p.couplings = append(p.couplings, added)
}

// addBallLimits appends to the couplings, since a ball joint's limit is solved as a contact.
func (p *Plan) addBallLimits() {
	for id, joint := range p.model.Joints {
		if joint.Type != mjcf.Ball || !joint.Limit.Limited {
			continue
		}
		link := p.jointLinks[id]
		p.ballLimits = append(p.ballLimits, ballLimit{link, joint.Limit.Range[1] - joint.Margin})
		weight := p.model.Dofs[joint.FirstDof].InvWeight
		added := coupling{
			FirstLink: uint16(p.links[link].Parent), SecondLink: uint16(link),
			InverseWeight: 4 * weight, Softness: p.softnessIndex(joint.Softness),
		}
		p.noteStiffness(added, weight)
		p.couplings = append(p.couplings, added)
		p.maxContacts++
	}
}
