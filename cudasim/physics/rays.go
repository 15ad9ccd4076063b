package physics

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/internal/raydata"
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
	Floats        int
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
			if added, known = meshes[g.Asset]; !known {
				added = rayGeom{Floats: p.bulk.addFloats(raydata.BoxTree(&m.Meshes[g.Asset])...)}
				meshes[g.Asset] = added
			}
		case g.Type == mjcf.HField:
			if added, known = fields[g.Asset]; !known {
				f := &m.Fields[g.Asset]
				added = rayGeom{Size: mgl64.Vec3(f.Size[:3]), Depth: f.Size[3], Rows: f.Rows, Columns: f.Columns, Floats: p.bulk.addFloats(raydata.PeakedGrid(f)...)}
				fields[g.Asset] = added
			}
		}
		mount := p.mountOn(g.Body, g.Pose)
		added.Link, added.Body, added.Position, added.Orientation, added.Shape = mount.Link, g.Body, mount.Pose.Pos, mount.Pose.Quat, g.Type
		p.rayGeoms = append(p.rayGeoms, added)
	}
}
