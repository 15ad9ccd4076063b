package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/mjcf/mesh"
)

const (
	// compass is the number of bins along each axis, in the table of where a climb starts.
	compass = 6
	// mostFaceCorners hullBox the outline of a face. A rounder one keeps corners at even steps.
	mostFaceCorners = 32
	// Triangles whose normals are within this angle of a larger one's make one face with it.
	flatAngle = 5e-3
)

// hull tells where the parts of a mesh's convex hull start in the bulk; see hulls.cuh.
type hull struct {
	Vertices, Normals             int // quads of floats; vertices are about the centre of the bounds
	Starts                        int // a vertex for each bin of the compass
	Neighbours, FacesAt, Outlines int // lists
}

type hullBox struct {
	centre, size mgl64.Vec3
	radius       float64 // about the centre
	reach        float64 // MuJoCo's rbound
}

func boundsOf(points []mgl64.Vec3) (b hullBox) {
	var furthest mgl64.Vec3
	low, high := mesh.Bounds(points)
	for k := range 3 {
		b.centre[k], b.size[k], furthest[k] = (low[k]+high[k])/2, (high[k]-low[k])/2, max(-low[k], high[k])
	}
	for _, point := range points {
		b.radius = max(b.radius, point.Sub(b.centre).Len())
	}
	b.reach = furthest.Len()
	return b
}

// polyhedron is a convex hull with only its own vertices.
type polyhedron struct {
	vertices  []mgl64.Vec3
	triangles [][3]int
}

func hullOf(mesh *mjcf.Mesh) (p polyhedron) {
	var rows map[int]int
	for _, triangle := range mesh.Hull {
		for k, id := range triangle {
			triangle[k] = rowOf(&rows, id, func() { p.vertices = append(p.vertices, mesh.Vertices[id]) })
		}
		p.triangles = append(p.triangles, triangle)
	}
	return p
}

func (p *Plan) addHull(mesh *mjcf.Mesh) {
	shape := hullOf(mesh)
	box := boundsOf(shape.vertices)
	for i, vertex := range shape.vertices {
		shape.vertices[i] = vertex.Sub(box.centre)
	}
	normals, outlines, facesAt := shape.faces()
	for _, outline := range outlines {
		p.faceCorners = max(p.faceCorners, len(outline))
	}
	p.hullBounds = append(p.hullBounds, box)
	p.hulls = append(p.hulls, hull{
		Vertices: p.bulk.addPoints(shape.vertices), Normals: p.bulk.addPoints(normals), Starts: p.bulk.addInts(shape.starts()...),
		Neighbours: p.bulk.addLists(shape.neighbours(outlines)), FacesAt: p.bulk.addLists(facesAt), Outlines: p.bulk.addLists(outlines),
	})
}

// neighbours lists the vertices that share an edge with each vertex, those across a face last.
func (p polyhedron) neighbours(outlines [][]int) [][]int {
	onOutline := map[[2]int]bool{}
	for _, outline := range outlines {
		for k, vertex := range outline {
			onOutline[[2]int{vertex, outline[(k+1)%len(outline)]}] = true
		}
	}
	lists := make([][]int, len(p.vertices))
	for _, wanted := range []bool{true, false} {
		for _, triangle := range p.triangles {
			for k, vertex := range triangle {
				if next := triangle[(k+1)%3]; onOutline[[2]int{vertex, next}] == wanted {
					lists[vertex] = append(lists[vertex], next)
				}
			}
		}
	}
	return lists
}

// starts returns the vertex furthest toward the middle of each bin of the compass.
func (p polyhedron) starts() []int32 {
	starts := make([]int32, compass*compass*compass)
	middle := func(bin int) float64 { return float64(bin%compass) - (compass-1)/2.0 }
	for bin := range starts {
		direction, height := mgl64.Vec3{middle(bin / compass / compass), middle(bin / compass), middle(bin)}, math.Inf(-1)
		for i, vertex := range p.vertices {
			if reached := vertex.Dot(direction); reached > height {
				starts[bin], height = int32(i), reached
			}
		}
	}
	return starts
}

// faces merges the triangles that lie in one plane.
func (p polyhedron) faces() (normals []mgl64.Vec3, outlines, facesAt [][]int) {
	areas, order := make([]mgl64.Vec3, len(p.triangles)), make([]int, len(p.triangles))
	leftOf := map[[2]int]int{}
	for i, t := range p.triangles {
		areas[i], order[i] = p.vertices[t[1]].Sub(p.vertices[t[0]]).Cross(p.vertices[t[2]].Sub(p.vertices[t[0]])), i
		for k := range t {
			leftOf[[2]int{t[k], t[(k+1)%3]}] = i
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(areas[j].LenSqr(), areas[i].LenSqr()) })

	facesAt = make([][]int, len(p.vertices))
	taken := make([]bool, len(p.triangles))
	for _, seed := range order {
		if taken[seed] || areas[seed].LenSqr() == 0 {
			continue
		}
		taken[seed] = true
		normal, face := areas[seed].Normalize(), len(normals)
		var corners []int
		var sum mgl64.Vec3
		for queue := []int{seed}; len(queue) > 0; queue = queue[1:] {
			t := p.triangles[queue[0]]
			sum = sum.Add(areas[queue[0]])
			for k, vertex := range t {
				if at := facesAt[vertex]; len(at) == 0 || at[len(at)-1] != face {
					facesAt[vertex], corners = append(at, face), append(corners, vertex)
				}
				if next := leftOf[[2]int{t[(k+1)%3], vertex}]; !taken[next] && areas[next].Dot(normal) >= math.Cos(flatAngle)*areas[next].Len() {
					taken[next], queue = true, append(queue, next)
				}
			}
		}
		normals, outlines = append(normals, sum.Normalize()), append(outlines, p.outline(corners, normal))
	}
	return normals, outlines, facesAt
}

// outline returns the convex polygon round the corners of a face, anticlockwise about its normal.
func (p polyhedron) outline(corners []int, normal mgl64.Vec3) []int {
	// Andrew's monotone chain, along a direction in which no edge is likely to tie.
	first := p.vertices[corners[1]].Sub(p.vertices[corners[0]])
	sweep := first.Add(normal.Cross(first).Mul(math.Phi))
	slices.SortFunc(corners, func(i, j int) int { return cmp.Compare(p.vertices[i].Dot(sweep), p.vertices[j].Dot(sweep)) })
	var polygon []int
	for range 2 {
		var chain []int
		for _, corner := range corners {
			for n := len(chain); n >= 2; n-- {
				from := p.vertices[chain[n-2]]
				if p.vertices[chain[n-1]].Sub(from).Cross(p.vertices[corner].Sub(from)).Dot(normal) > 0 {
					break
				}
				chain = chain[:n-1]
			}
			chain = append(chain, corner)
		}
		polygon = append(polygon, chain[:len(chain)-1]...)
		slices.Reverse(corners)
	}
	kept := make([]int, min(len(polygon), mostFaceCorners))
	for i := range kept {
		kept[i] = polygon[i*len(polygon)/len(kept)]
	}
	return kept
}

func (b *bulk) addPoints(points []mgl64.Vec3) int {
	var quads []float32
	for _, point := range points {
		quads = append(quads, float32(point[0]), float32(point[1]), float32(point[2]), 0)
	}
	return b.addFloats(quads...)
}

// addLists returns where a table starts that tells where each list begins, and where the last one ends.
func (b *bulk) addLists(lists [][]int) int {
	table := make([]int32, 0, len(lists)+1)
	for _, list := range lists {
		table = append(table, int32(b.addInts()))
		for _, value := range list {
			b.addInts(int32(value))
		}
	}
	return b.addInts(append(table, int32(b.addInts()))...)
}
