package mesh

import (
	"cmp"
	"container/heap"
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// ErrFlat says that points have no hull, because they lie in one plane.
var ErrFlat = errors.New("the vertices lie in one plane, so they have no convex hull")

// Hull returns the triangles of the convex hull of finite points, anticlockwise from outside. Only true
// corners are used. With a positive limit it stops at that many vertices, taking the farthest first.
func Hull(points []mgl64.Vec3, limit int) ([][3]int, error) {
	if limit <= 0 {
		limit = len(points)
	}
	all := make([]int, len(points))
	for i := range all {
		all[i] = i
	}
	h := &hull{points: snap(points)}
	if !h.build(all, limit) {
		return nil, ErrFlat
	}
	// A vertex may have ended up within a flat side or on an edge.
	if corners, vertices := h.corners(); len(corners) < vertices {
		h.build(corners, limit)
	}
	var faces [][3]int
	for _, f := range h.facets {
		if !f.buried {
			faces = append(faces, f.vertices)
		}
	}
	return faces, nil
}

// hull is the state of Quickhull.
type hull struct {
	points  []gridPoint
	facets  []*facet
	beside  map[[2]int]*facet // the facet on the left of each edge
	pending facetHeap
}

type facet struct {
	vertices [3]int
	normal   gridPoint
	outside  []int // points in front of it, the farthest first
	reach    float64
	buried   bool
}

func (f *facet) edges() [3][2]int {
	a, b, c := f.vertices[0], f.vertices[1], f.vertices[2]
	return [3][2]int{{a, b}, {b, c}, {c, a}}
}

func (h *hull) across(edge [2]int) *facet { return h.beside[[2]int{edge[1], edge[0]}] }

func (h *hull) normal(a, b, c int) gridPoint {
	return h.points[b].sub(h.points[a]).cross(h.points[c].sub(h.points[a]))
}

// height is positive in front of a facet, in units of its normal's length.
func (h *hull) height(f *facet, point int) float64 {
	return f.normal.dot(h.points[point].sub(h.points[f.vertices[0]]))
}

func (h *hull) build(candidates []int, limit int) bool {
	t, handedness := h.tetrahedron(candidates)
	if handedness == 0 {
		return false
	}
	h.facets, h.beside, h.pending = nil, map[[2]int]*facet{}, nil
	sides := [][3]int{{t[0], t[2], t[1]}, {t[0], t[1], t[3]}, {t[1], t[2], t[3]}, {t[2], t[0], t[3]}}
	for i, side := range sides {
		if handedness < 0 {
			sides[i] = [3]int{side[0], side[2], side[1]}
		}
	}
	h.addFacets(sides, slices.Clone(candidates))
	for vertices := 4; vertices < limit && len(h.pending) > 0; {
		if f := heap.Pop(&h.pending).(*facet); !f.buried {
			h.addVertex(f)
			vertices++
		}
	}
	return true
}

// tetrahedron picks four far-apart points, and gives the height of the last over the others. It prefers those at
// the ends of the axes, as MuJoCo's hulls do, which matters once a limit cuts the search short.
func (h *hull) tetrahedron(candidates []int) (t [4]int, handedness float64) {
	best := func(among []int, score func(int) float64) int {
		return slices.MaxFunc(among, func(a, b int) int { return cmp.Compare(score(a), score(b)) })
	}
	var ends []int
	for k := range 6 {
		ends = append(ends, best(candidates, func(p int) float64 { return float64(h.points[p][k/2] * int64(1-k%2*2)) }))
	}
	next := func(score func(int) float64) int {
		const tooNarrow = 0.02
		end, other := best(ends, score), best(candidates, score)
		if score(end) > tooNarrow*score(other) {
			return end
		}
		return other
	}
	t[0], t[1] = ends[0], ends[1]
	t[2] = next(func(p int) float64 { return math.Abs(float64(h.normal(t[0], t[1], p)[2])) }) // seen from above
	base := &facet{vertices: [3]int(t[:3]), normal: h.normal(t[0], t[1], t[2])}
	t[3] = next(func(p int) float64 { return math.Abs(h.height(base, p)) })
	return t, h.height(base, t[3])
}

// addVertex replaces the facets that the farthest point sees by a cone from that point to their rim.
func (h *hull) addVertex(first *facet) {
	apex := first.outside[0]
	var cone [][3]int
	var orphans []int
	first.buried = true
	seen := []*facet{first}
	for i := 0; i < len(seen); i++ {
		orphans, seen[i].outside = append(orphans, seen[i].outside...), nil
		for _, edge := range seen[i].edges() {
			switch neighbour := h.across(edge); {
			case neighbour.buried:
			case h.height(neighbour, apex) > 0:
				neighbour.buried, seen = true, append(seen, neighbour)
			default:
				cone = append(cone, [3]int{edge[0], edge[1], apex})
			}
		}
	}
	for _, f := range seen {
		for _, edge := range f.edges() {
			delete(h.beside, edge)
		}
	}
	h.addFacets(cone, orphans)
}

// addFacets gives each of the points to the first new facet that it lies in front of.
func (h *hull) addFacets(triangles [][3]int, points []int) {
	for _, vertices := range triangles {
		f := &facet{vertices: vertices, normal: h.normal(vertices[0], vertices[1], vertices[2])}
		h.facets = append(h.facets, f)
		for _, edge := range f.edges() {
			h.beside[edge] = f
		}
		points = slices.DeleteFunc(points, func(p int) bool {
			height := h.height(f, p)
			if height > 0 {
				f.outside = append(f.outside, p)
			}
			if last := len(f.outside) - 1; height > f.reach {
				f.outside[0], f.outside[last], f.reach = p, f.outside[0], height
			}
			return height > 0
		})
		if f.reach > 0 {
			f.reach /= math.Sqrt(f.normal.dot(f.normal))
			heap.Push(&h.pending, f)
		}
	}
}

// corners lists the vertices at which three or more creases meet, and counts all the vertices.
func (h *hull) corners() (corners []int, vertices int) {
	creases := map[int]int{}
	for edge, f := range h.beside {
		creases[edge[0]] += 0
		if slices.ContainsFunc(h.across(edge).vertices[:], func(p int) bool { return h.height(f, p) != 0 }) {
			creases[edge[0]]++
		}
	}
	for vertex, count := range creases {
		if count >= 3 {
			corners = append(corners, vertex)
		}
	}
	slices.Sort(corners)
	return corners, len(creases)
}

// facetHeap yields the facet with the farthest point first.
type facetHeap []*facet

func (q facetHeap) Len() int           { return len(q) }
func (q facetHeap) Less(i, j int) bool { return q[i].reach > q[j].reach }
func (q facetHeap) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *facetHeap) Push(f any)        { *q = append(*q, f.(*facet)) }

func (q *facetHeap) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
