package physics

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// MaxPairs limits the pairs of geoms that may collide.
const MaxPairs = 8192

// minFriction is MuJoCo's mjMINMU.
const minFriction = 1e-5

// geom is a sphere or a capsule that can collide, in its link's frame.
type geom struct {
	Link             int
	Centre, HalfAxis mgl64.Vec3
	Radius, Bound    float64
	IsCapsule        bool
}

// plane holds the points p with Normal . p = Level.
type plane struct {
	Normal mgl64.Vec3
	Level  float64
}

// pair is two geoms that may touch, or a ball joint's limit.
type pair struct {
	First, Second         uint16 // a plane or a geom, and a geom
	FirstLink, SecondLink uint8
	Margin                float64
	Friction              float64 // 0 for none
	InverseWeight         float64 // of each of the four rows, before impedance
	Softness              int
}

type ballLimit struct {
	Link  int
	Angle float64 // where the limit starts to act, margin included
}

// addPairs lists the pairs that pass MuJoCo's filters, those with a plane first.
func (p *Plan) addPairs() error {
	m := p.model
	excluded := map[[2]int]bool{}
	for _, bodies := range m.Excludes {
		excluded[bodies], excluded[[2]int{bodies[1], bodies[0]}] = true, true
	}
	rows := map[int]uint16{}
	var shapePairs []pair
	for i := range m.Geoms {
		for j := i + 1; j < len(m.Geoms); j++ {
			first, second := i, j
			if m.Geoms[i].Type > m.Geoms[j].Type {
				first, second = j, i
			}
			a, b := &m.Geoms[first], &m.Geoms[second]
			if !mayCollide(m, a, b) || excluded[[2]int{a.Body, b.Body}] {
				continue
			}
			added, err := p.newPair(a, b)
			if err != nil {
				return err
			}
			added.First, added.Second = p.shapeRow(rows, first), p.shapeRow(rows, second)
			if a.Type == mjcf.Plane {
				p.pairs = append(p.pairs, added)
			} else {
				shapePairs = append(shapePairs, added)
			}
			if len(p.pairs)+len(shapePairs) > MaxPairs {
				return b.Source.Errorf("more than the limit of %d pairs of geoms may collide", MaxPairs)
			}
			p.maxContacts++
			if b.Type == mjcf.Capsule && a.Type != mjcf.Sphere {
				p.maxContacts++
			}
		}
	}
	p.planePairs = len(p.pairs)
	p.pairs = append(p.pairs, shapePairs...)
	return nil
}

func mayCollide(m *mjcf.Model, a, b *mjcf.Geom) bool {
	weldA, weldB := m.Bodies[a.Body].Weld, m.Bodies[b.Body].Weld
	above := func(weld int) int { return m.Bodies[m.Bodies[weld].Parent].Weld }
	parentAndChild := weldA != 0 && weldB != 0 && (above(weldA) == weldB || above(weldB) == weldA)
	return weldA != weldB && !parentAndChild && (a.ConType&b.ConAffinity != 0 || b.ConType&a.ConAffinity != 0)
}

func describe(g *mjcf.Geom) string {
	return fmt.Sprintf("the %s at %s:%d", g.Type, g.Source.File, g.Source.Line)
}

func (p *Plan) newPair(a, b *mjcf.Geom) (pair, error) {
	if b.Type > mjcf.Capsule {
		return pair{}, b.Source.Errorf("contacts of a %s are not supported, and this one can touch %s; "+
			"only planes, spheres and capsules collide", b.Type, describe(a))
	}
	dimensions, friction, soft := max(a.ConDim, b.ConDim), max(a.Friction[0], b.Friction[0]), mixSoftness(a, b)
	if a.Priority != b.Priority {
		winner := a
		if b.Priority > a.Priority {
			winner = b
		}
		dimensions, friction, soft = winner.ConDim, winner.Friction[0], winner.Softness
	}
	if dimensions > 3 {
		if a.ConDim == dimensions {
			a, b = b, a
		}
		return pair{}, b.Source.Errorf("condim %d is not supported, and this geom can touch %s", dimensions, describe(a))
	}
	weight := p.model.Bodies[a.Body].InvWeight[0] + p.model.Bodies[b.Body].InvWeight[0]
	added := pair{
		FirstLink: uint8(p.mounts[a.Body].Link), SecondLink: uint8(p.mounts[b.Body].Link),
		Margin: a.Margin + b.Margin, Softness: p.softnessIndex(soft), InverseWeight: 4 * weight,
	}
	if dimensions == 3 {
		added.Friction = max(friction, minFriction)
		mu2 := added.Friction * added.Friction
		added.InverseWeight = weight * (1 + mu2) * 2 * mu2 / p.model.Option.ImpRatio
	}
	p.noteStiffness(added, weight)
	return added, nil
}

// shapeRow returns a model geom's row among the planes or the geoms, adding it if it is new.
func (p *Plan) shapeRow(rows map[int]uint16, id int) uint16 {
	if row, known := rows[id]; known {
		return row
	}
	g := &p.model.Geoms[id]
	mount := p.mounts[g.Body]
	pose := mount.Pose.Then(g.Pose)
	z := pose.Quat.Rotate(mgl64.Vec3{0, 0, 1})
	if g.Type == mjcf.Plane {
		rows[id] = uint16(len(p.planes))
		p.planes = append(p.planes, plane{z, z.Dot(pose.Pos)})
		return rows[id]
	}
	added := geom{Link: mount.Link, Centre: pose.Pos, Radius: g.Size[0], IsCapsule: g.Type == mjcf.Capsule}
	if added.IsCapsule {
		added.HalfAxis = z.Mul(g.Size[1])
	}
	added.Bound = added.Radius + added.HalfAxis.Len() + max(0, g.Margin)
	rows[id] = uint16(len(p.geoms))
	p.geoms = append(p.geoms, added)
	return rows[id]
}

// addBallLimits appends to the pairs, since a ball joint's limit is solved as a contact.
func (p *Plan) addBallLimits() {
	for id, joint := range p.model.Joints {
		if joint.Type != mjcf.Ball || !joint.Limit.Limited {
			continue
		}
		link := id + 1
		p.ballLimits = append(p.ballLimits, ballLimit{link, joint.Limit.Range[1] - joint.Margin})
		weight := p.model.Dofs[joint.FirstDof].InvWeight
		added := pair{
			FirstLink: uint8(p.links[link].Parent), SecondLink: uint8(link),
			InverseWeight: 4 * weight, Softness: p.softnessIndex(joint.Softness),
		}
		p.noteStiffness(added, weight)
		p.pairs = append(p.pairs, added)
		p.maxContacts++
	}
}
