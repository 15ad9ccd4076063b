package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// rayGeom is a geom that rays can hit, in its link's frame.
type rayGeom struct {
	Link, Body  int
	Position    mgl64.Vec3
	Orientation mgl64.Quat
	Shape       mjcf.GeomType
	Size        mgl64.Vec3
	// A mesh's or a height field's place in the bulk data, and the rest of a height field.
	Floats, Ints  int
	Rows, Columns int
	Depth         float64
}

// addRayGeoms lists every geom that is not fully transparent.
func (p *Plan) addRayGeoms() {
	m := p.model
	meshes, fields := map[int]rayGeom{}, map[int]rayGeom{}
	for _, g := range m.Geoms {
		added, known := rayGeom{Size: g.Size}, false
		switch {
		case g.Invisible:
			continue
		case g.Type == mjcf.MeshGeom:
			mesh := &m.Meshes[g.Asset]
			if added, known = meshes[g.Asset]; !known {
				tree := newBoxTree(mesh)
				added = rayGeom{Floats: p.bulk.addFloats(tree.data...), Ints: p.bulk.addInts(tree.nodes...)}
				meshes[g.Asset] = added
			}
		case g.Type == mjcf.HField:
			if added, known = fields[g.Asset]; !known {
				f := &m.Fields[g.Asset]
				added = rayGeom{Size: mgl64.Vec3(f.Size[:3]), Depth: f.Size[3], Rows: f.Rows, Columns: f.Columns, Floats: p.bulk.addFloats(f.Heights...)}
				fields[g.Asset] = added
			}
		}
		mount := p.mountOn(g.Body, g.Pose)
		added.Link, added.Body, added.Position, added.Orientation, added.Shape = mount.Link, g.Body, mount.Pose.Pos, mount.Pose.Quat, g.Type
		p.rayGeoms = append(p.rayGeoms, added)
	}
}

// boxTree sorts a mesh's triangles into nested boxes, depth first, so that a ray needs no stack.
type boxTree struct {
	// Each node has three numbers: where its subtree ends, where its data starts, and how many
	// triangles it holds itself.
	nodes []int32
	// A node's data is its lowest and highest corner, and then the corners of its triangles.
	data []float32
}

type rayTriangle [3]mgl64.Vec3

func newBoxTree(mesh *mjcf.Mesh) (tree boxTree) {
	triangles := make([]rayTriangle, len(mesh.Faces))
	for i, face := range mesh.Faces {
		triangles[i] = rayTriangle{mesh.Vertices[face[0]], mesh.Vertices[face[1]], mesh.Vertices[face[2]]}
	}
	tree.add(triangles)
	return tree
}

func (t *boxTree) add(triangles []rayTriangle) {
	const leafSize, slack = 4, 1e-5
	low, high, longest := triangles[0][0], triangles[0][0], 0
	for axis := range low {
		for _, corners := range triangles {
			a, b, c := corners[0][axis], corners[1][axis], corners[2][axis]
			low[axis], high[axis] = min(low[axis], a, b, c), max(high[axis], a, b, c)
		}
		if high[axis]-low[axis] > high[longest]-low[longest] {
			longest = axis
		}
	}
	margin := mgl64.Vec3{1, 1, 1}.Mul(slack * math.Max(low.Len(), high.Len()))
	node := len(t.nodes)
	t.nodes = append(t.nodes, 0, int32(len(t.data)), 0)
	t.addPoints(low.Sub(margin), high.Add(margin))
	if len(triangles) <= leafSize {
		t.nodes[node+2] = int32(len(triangles))
		for _, corners := range triangles {
			t.addPoints(corners[:]...)
		}
	} else {
		middle := func(c *rayTriangle) float64 { return c[0][longest] + c[1][longest] + c[2][longest] }
		slices.SortFunc(triangles, func(a, b rayTriangle) int { return cmp.Compare(middle(&a), middle(&b)) })
		t.add(triangles[:len(triangles)/2])
		t.add(triangles[len(triangles)/2:])
	}
	t.nodes[node] = int32(len(t.nodes))
}

func (t *boxTree) addPoints(points ...mgl64.Vec3) {
	for _, point := range points {
		t.data = append(t.data, Float32s(point[:])...)
	}
}
