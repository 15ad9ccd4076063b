package physics

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// MaxPairs limits the pairs of geoms that may collide.
const MaxPairs = 8192

type collisionPlan struct {
	geoms      []geom
	planes     []plane
	pairs      []pair
	planePairs int
	// maxContacts is the most that the model can have, and usualContacts what shared memory should hold.
	maxContacts, usualContacts int
}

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

// pair is a plane or a geom, and a geom, that may touch.
type pair struct{ First, Second uint16 }

// addCollisions lists the pairs that pass MuJoCo's filters, those with a plane first.
func (p *Plan) addCollisions() error {
	m := p.model
	excluded := map[[2]int]bool{}
	for _, bodies := range m.Excludes {
		excluded[bodies], excluded[[2]int{bodies[1], bodies[0]}] = true, true
	}
	var withPlanes, others []mjcf.Pair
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
			if b.Type > mjcf.Capsule {
				return b.Source.Errorf("contacts of a %s are not supported, and this one can touch %s; "+
					"only planes, spheres and capsules collide", b.Type, describe(a))
			}
			if a.Type == mjcf.Plane {
				withPlanes = append(withPlanes, mixPair(m, first, second))
			} else {
				others = append(others, mixPair(m, first, second))
			}
			if len(withPlanes)+len(others) > MaxPairs {
				return b.Source.Errorf("more than the limit of %d pairs of geoms may collide", MaxPairs)
			}
			p.maxContacts++
			if b.Type == mjcf.Capsule && a.Type != mjcf.Sphere {
				p.maxContacts++
			}
		}
	}
	p.planePairs = len(withPlanes)
	rows := map[int]uint16{}
	for _, touching := range append(withPlanes, others...) {
		p.pairs = append(p.pairs, pair{p.shapeRow(rows, touching.Geoms[0]), p.shapeRow(rows, touching.Geoms[1])})
		p.couple(touching)
	}
	// About one contact for each geom, and more where loose bodies can pile up.
	p.usualContacts = max(8, len(p.geoms)+4) + 3*(len(p.trees)-2)
	return nil
}

func (p *Plan) writeCollisions(h *device.Header) {
	h.Constant("NGEOM", len(p.geoms))
	h.Constant("NPAIR", len(p.pairs))
	h.Constant("PLANE_PAIRS", p.planePairs)
	device.Table(h, "geoms", p.geoms)
	device.Table(h, "planes", p.planes)
	device.Table(h, "pairs", p.pairs)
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
