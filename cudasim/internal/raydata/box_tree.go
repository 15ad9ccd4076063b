// Package raydata lays out meshes and height fields for the ray tests of physics/kernels/rays.cuh.
package raydata

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

const (
	leafSize     = 2
	branchFloats = 8
	// Below this depth faces are halved, whatever their places, which keeps any mesh within TREE_DEPTH.
	sortedDepth = 23
)

// bounds is a box along the axes.
type bounds struct{ low, high mgl64.Vec3 }

var noBounds = bounds{mgl64.Vec3{math.Inf(1), math.Inf(1), math.Inf(1)}, mgl64.Vec3{math.Inf(-1), math.Inf(-1), math.Inf(-1)}}

func (b *bounds) cover(other bounds) {
	for i := range b.low {
		b.low[i], b.high[i] = min(b.low[i], other.low[i]), max(b.high[i], other.high[i])
	}
}

// halfArea is in proportion to the share of rays that meet the box.
func (b *bounds) halfArea() float64 {
	sides := b.high.Sub(b.low)
	return sides[0]*sides[1] + sides[1]*sides[2] + sides[2]*sides[0]
}

type boxedFace struct {
	bounds
	face int
}

type boxTree struct {
	mesh *mjcf.Mesh
	data []float32
}

// BoxTree sorts a mesh's triangles into nested boxes, laid out as hitMesh in rays.cuh reads them.
// They must start on a multiple of four floats.
func BoxTree(mesh *mjcf.Mesh) []float32 {
	faces := make([]boxedFace, max(2, len(mesh.Faces))) // the root has two branches
	for i := range faces {
		faces[i] = boxedFace{noBounds, i % len(mesh.Faces)}
		for _, vertex := range mesh.Faces[faces[i].face] {
			faces[i].cover(bounds{mesh.Vertices[vertex], mesh.Vertices[vertex]})
		}
	}
	tree := boxTree{mesh: mesh}
	tree.addPair(faces, 0)
	return tree.data
}

// appendQuad adds a point, and the bits of a whole number.
func appendQuad(data []float32, point mgl64.Vec3, number int) []float32 {
	return append(data, float32(point[0]), float32(point[1]), float32(point[2]), math.Float32frombits(uint32(number)))
}

func boundsOf(faces []boxedFace) bounds {
	all := noBounds
	for i := range faces {
		all.cover(faces[i].bounds)
	}
	return all
}

func (t *boxTree) addPair(faces []boxedFace, depth int) {
	const slack = 1e-5
	at, cut := len(t.data), len(faces)/2
	if depth < sortedDepth {
		cut = divide(faces)
	}
	t.data = append(t.data, make([]float32, 2*branchFloats)...)
	for side, part := range [][]boxedFace{faces[:cut], faces[cut:]} {
		link, box := 8*(len(t.data)/4), boundsOf(part)
		if len(part) > leafSize {
			t.addPair(part, depth+1)
		} else {
			link += len(part)
			for _, f := range part {
				for _, vertex := range t.mesh.Faces[f.face] {
					t.data = appendQuad(t.data, t.mesh.Vertices[vertex], f.face)
				}
			}
		}
		margin := mgl64.Vec3{1, 1, 1}.Mul(slack * max(box.low.Len(), box.high.Len()))
		copy(t.data[at+side*branchFloats:], appendQuad(appendQuad(nil, box.low.Sub(margin), link), box.high.Add(margin), 0))
	}
}

// divide reorders the faces into the two parts that cost rays the fewest tests, of those that a
// few planes give. It returns the first part's size.
func divide(faces []boxedFace) (cut int) {
	const bins = 12
	all := boundsOf(faces)
	binOf := func(f *boxedFace, axis int) int {
		return int(min(bins-1, bins*((f.low[axis]+f.high[axis])/2-all.low[axis])/max(all.high[axis]-all.low[axis], mjcf.MinValue)))
	}
	least, bestAxis, bestBin := math.Inf(1), -1, 0
	for axis := range all.low {
		var boxes [bins]bounds
		var counts [bins]int
		for bin := range boxes {
			boxes[bin] = noBounds
		}
		for i := range faces {
			bin := binOf(&faces[i], axis)
			boxes[bin].cover(faces[i].bounds)
			counts[bin]++
		}
		onwards := boxes
		for bin := bins - 2; bin > 0; bin-- {
			onwards[bin].cover(onwards[bin+1])
		}
		before, count := noBounds, 0
		for bin := range bins - 1 {
			before.cover(boxes[bin])
			count += counts[bin]
			cost := before.halfArea()*float64(count) + onwards[bin+1].halfArea()*float64(len(faces)-count)
			if count > 0 && count < len(faces) && cost < least {
				least, bestAxis, bestBin = cost, axis, bin
			}
		}
	}
	if bestAxis < 0 {
		return len(faces) / 2
	}
	for i := range faces {
		if binOf(&faces[i], bestAxis) <= bestBin {
			faces[i], faces[cut] = faces[cut], faces[i]
			cut++
		}
	}
	return cut
}
