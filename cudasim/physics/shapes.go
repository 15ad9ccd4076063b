package physics

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// maxFieldPoints leaves a prism's number room for a lane's beside it in 32 bits.
const maxFieldPoints = 1 << 26

// shapeTables describes the geoms that are in some pair.
type shapeTables struct {
	geoms  []geom
	solids []solid // beside the geoms
	planes []plane
	hulls  []hull
	fields []field
	// Rows by the model's geom, mesh or height field.
	geomRows, planeRows, hullRows, fieldRows map[int]int
	hullBounds                               []hullBox
	faceCorners                              int // of the hulls' largest face
}

// geom is placed in its link's frame; see Shape in shapes.cuh.
type geom struct {
	Link             int
	Centre, HalfAxis mgl64.Vec3
	Radius, Bound    float64
	IsCapsule        bool
}

// solid is the rest of a geom, which pairs of spheres and capsules do without; see solids.cuh.
type solid struct {
	Type        mjcf.GeomType
	Orientation mgl64.Quat
	Size        mgl64.Vec3
	Reach       float64 // MuJoCo's rbound
	Asset       int     // its row among the hulls or the fields
}

// plane holds the points p of the world with Normal . p = Level.
type plane struct {
	Normal mgl64.Vec3
	Level  float64
}

type field struct {
	Rows, Columns int
	Heights       int        // in the bulk
	Size          mgl64.Vec3 // half widths, and the greatest height
	Cell          mgl64.Vec3 // widths, and the height of a 1
	Base          float64    // the level of its underside
}

// rowOf returns an id's row, and has add make it if there is none.
func rowOf(rows *map[int]int, id int, add func()) int {
	if _, known := (*rows)[id]; !known {
		if *rows == nil {
			*rows = map[int]int{}
		}
		(*rows)[id] = len(*rows)
		add()
	}
	return (*rows)[id]
}

func (p *Plan) poseOnLink(g *mjcf.Geom) mjcf.Pose { return p.mountOn(g.Body, g.Pose).Pose }

func (p *Plan) planeRow(id int) uint16 {
	return uint16(rowOf(&p.planeRows, id, func() {
		pose := p.poseOnLink(&p.model.Geoms[id])
		normal := pose.Quat.Rotate(mgl64.Vec3{0, 0, 1})
		p.planes = append(p.planes, plane{normal, normal.Dot(pose.Pos)})
	}))
}

// geomRow also widens the geom's bound by its share of a pair's margin.
func (p *Plan) geomRow(id int, margin float64) (uint16, error) {
	g := &p.model.Geoms[id]
	if g.Type == mjcf.HField {
		if f := &p.model.Fields[g.Asset]; min(f.Rows, f.Columns) < 2 || len(f.Heights) > maxFieldPoints {
			return 0, f.Source.Errorf("a height field that collides needs two rows, two columns and at most %d points", maxFieldPoints)
		}
	}
	row := rowOf(&p.geomRows, id, func() { p.addGeom(g) })
	p.geoms[row].Bound = max(p.geoms[row].Bound, p.enclosingRadius(g, row)+margin/2)
	return uint16(row), nil
}

func (p *Plan) addGeom(g *mjcf.Geom) {
	pose := p.poseOnLink(g)
	added := geom{Link: p.mounts[g.Body].Link, Centre: pose.Pos, IsCapsule: g.Type == mjcf.Capsule}
	rest := solid{Type: g.Type, Orientation: pose.Quat}
	switch g.Type {
	case mjcf.Plane:
		added.HalfAxis = pose.Quat.Rotate(mgl64.Vec3{0, 0, 1})
	case mjcf.HField:
		rest.Asset = rowOf(&p.fieldRows, g.Asset, func() { p.addField(&p.model.Fields[g.Asset]) })
	case mjcf.Sphere:
		added.Radius = g.Size[0]
	case mjcf.Capsule:
		added.Radius, rest.Size = g.Size[0], mgl64.Vec3{0, 0, g.Size[1]}
		added.HalfAxis = pose.Quat.Rotate(rest.Size)
	case mjcf.Cylinder:
		rest.Size = mgl64.Vec3{g.Size[0], g.Size[0], g.Size[1]}
	case mjcf.Ellipsoid, mjcf.Box:
		rest.Size = g.Size
	case mjcf.MeshGeom:
		rest.Asset = rowOf(&p.hullRows, g.Asset, func() { p.addHull(&p.model.Meshes[g.Asset]) })
		added.Centre, rest.Size = pose.Point(p.hullBounds[rest.Asset].centre), p.hullBounds[rest.Asset].size
	}
	p.geoms, p.solids = append(p.geoms, added), append(p.solids, rest)
	row := len(p.geoms) - 1
	p.solids[row].Reach = p.enclosingRadius(g, row)
	if g.Type == mjcf.MeshGeom {
		p.solids[row].Reach = p.hullBounds[rest.Asset].reach
	}
}

// enclosingRadius is about the row's centre, which for a mesh is not its frame's.
func (p *Plan) enclosingRadius(g *mjcf.Geom, row int) float64 {
	switch g.Type {
	case mjcf.MeshGeom:
		return p.hullBounds[p.solids[row].Asset].radius
	case mjcf.Plane, mjcf.HField:
		return 0
	default:
		return p.model.Radius(g)
	}
}

func (p *Plan) addField(f *mjcf.HeightField) {
	p.fields = append(p.fields, field{
		Rows: f.Rows, Columns: f.Columns, Heights: p.bulk.addFloats(f.Heights...), Size: mgl64.Vec3(f.Size[:3]), Base: -f.Size[3],
		Cell: mgl64.Vec3{2 * f.Size[0] / float64(f.Columns-1), 2 * f.Size[1] / float64(f.Rows-1), f.Size[2]},
	})
}

func (t *shapeTables) writeShapes(h *device.Header, withSolids bool) {
	var solids []solid
	if withSolids {
		solids = t.solids
	}
	types := 0
	for _, s := range solids {
		types |= 1 << s.Type
	}
	h.Constant("NGEOM", len(t.geoms))
	h.Constant("GEOM_TYPES", types)
	h.Constant("FACE_CORNERS", max(4, t.faceCorners))
	h.Constant("COMPASS", compass)
	device.Table(h, "geoms", t.geoms)
	device.Table(h, "solids", solids)
	device.Table(h, "planes", t.planes)
	device.Table(h, "hulls", t.hulls)
	device.Table(h, "fields", t.fields)
}
