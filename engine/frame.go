package engine

import (
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// Frame is world 0 seen from the side, in metres, with y up.
type Frame struct {
	Time   float64 // simulated seconds
	Ground bool    // there is a plane
	Limbs  []Limb
	// Picture, in a run that renders, is what the camera drew. There are then no limbs.
	Picture *image.RGBA `json:",omitempty"`
}

// Limb is a shape, as a line with a thickness. A Fixed one cannot move.
type Limb struct {
	From, To mgl64.Vec2
	Radius   float64
	// Outline holds the corners of a shape that is no capsule. The line and radius then only bound it.
	Outline []mgl64.Vec2 `json:",omitempty"`
	Fixed   bool
}

const (
	maxLimbs     = 256
	outlineSides = 16
)

// camera draws a model.
type camera struct {
	model  *mjcf.Model
	geoms  []mjcf.Geom
	points [][]mgl64.Vec3 // on each geom's surface
}

// newCamera leaves out the meshes that only dress a body's colliding shapes.
func newCamera(model *mjcf.Model) *camera {
	collides := func(g mjcf.Geom) bool { return g.ConType|g.ConAffinity != 0 }
	solid := map[int]bool{}
	for _, geom := range model.Geoms {
		solid[geom.Body] = solid[geom.Body] || collides(geom)
	}
	c := &camera{model: model}
	for _, geom := range model.Geoms {
		dress := geom.Type == mjcf.MeshGeom && (solid[geom.Body] && !collides(geom) || len(model.Meshes[geom.Asset].Vertices) == 0)
		if !dress && len(c.geoms) < maxLimbs {
			c.geoms, c.points = append(c.geoms, geom), append(c.points, surfacePoints(model, geom))
		}
	}
	return c
}

// surfacePoints returns a point of a solid's surface for each of about a hundred directions.
func surfacePoints(model *mjcf.Model, geom mjcf.Geom) (points []mgl64.Vec3) {
	size := geom.Size
	toward := map[mjcf.GeomType]func(way mgl64.Vec3) mgl64.Vec3{
		mjcf.Box: func(way mgl64.Vec3) mgl64.Vec3 {
			return mgl64.Vec3{math.Copysign(size[0], way[0]), math.Copysign(size[1], way[1]), math.Copysign(size[2], way[2])}
		},
		mjcf.Cylinder: func(way mgl64.Vec3) mgl64.Vec3 {
			return way.Vec2().Normalize().Mul(size[0]).Vec3(math.Copysign(size[1], way[2]))
		},
		mjcf.Ellipsoid: mgl64.Diag3(size).Mul3x1,
		mjcf.MeshGeom:  func(way mgl64.Vec3) mgl64.Vec3 { return farthestOf(model.Meshes[geom.Asset].Vertices, way) },
	}[geom.Type]
	for ring := 0; ring < outlineSides/2+1 && toward != nil; ring++ {
		for side := range outlineSides {
			const turn, offPole = 2 * math.Pi / outlineSides, 1e-3
			if point := toward(mgl64.SphericalToCartesian(1, offPole+float64(ring)*turn, float64(side)*turn)); !slices.Contains(points, point) {
				points = append(points, point)
			}
		}
	}
	return points
}

// farthestOf looks at only a sample of a large mesh.
func farthestOf(points []mgl64.Vec3, way mgl64.Vec3) mgl64.Vec3 {
	const sample = 1024
	best := points[0]
	for i := 0; i < len(points); i += 1 + len(points)/sample {
		if points[i].Dot(way) > best.Dot(way) {
			best = points[i]
		}
	}
	return best
}

// draw looks across the robot's way, which is its first joint's if that slides, and else x.
// The view is a little turned and raised, so that left limbs do not hide right ones.
func (c *camera) draw(qpos []float64, time float64) Frame {
	poses, first := c.model.Poses(qpos), c.model.Joints[0]
	root, right := poses[first.Body].Pos, mgl64.Vec3{1, 0, 0}
	if first.Type == mjcf.Slide && math.Abs(first.Axis.Y()) > math.Abs(first.Axis.X()) {
		right = mgl64.Vec3{0, 1, 0}
	}
	away := mgl64.Vec3{0, 0, 1}.Cross(right)
	project := func(point mgl64.Vec3) mgl64.Vec2 {
		depth := point.Sub(root).Dot(away)
		return mgl64.Vec2{point.Dot(right) + 0.5*depth, point.Z() + 0.15*depth}
	}
	frame := Frame{Time: time}
	for i, geom := range c.geoms {
		pose := poses[geom.Body].Then(geom.Pose)
		place := func(local mgl64.Vec3) mgl64.Vec2 { return project(pose.Point(local)) }
		limb := Limb{From: project(pose.Pos), To: project(pose.Pos), Radius: geom.Size[0]}
		switch geom.Type {
		case mjcf.Plane:
			frame.Ground = true
			continue
		case mjcf.HField:
			limb.Outline = terrainCut(&c.model.Fields[geom.Asset], pose.Inverse().Point(root), pose.Quat.Inverse().Rotate(right), place)
		case mjcf.Sphere:
		case mjcf.Capsule:
			limb.From, limb.To = place(mgl64.Vec3{0, 0, geom.Size[1]}), place(mgl64.Vec3{0, 0, -geom.Size[1]})
		default:
			limb.Outline, limb.Radius = silhouette(c.points[i], place, limb.From)
		}
		if limb.Fixed = c.model.Bodies[geom.Body].Weld == 0; geom.Type != mjcf.HField || limb.Outline != nil {
			frame.Limbs = append(frame.Limbs, limb)
		}
	}
	return frame
}

// silhouette returns a closed line round the points as they are seen, and its reach from a centre.
func silhouette(points []mgl64.Vec3, place func(mgl64.Vec3) mgl64.Vec2, centre mgl64.Vec2) (corners []mgl64.Vec2, reach float64) {
	seen := make([]mgl64.Vec3, len(points))
	for i, point := range points {
		seen[i] = place(point).Vec3(0)
	}
	for side := range outlineSides {
		sin, cos := math.Sincos(float64(side) * 2 * math.Pi / outlineSides)
		corner := farthestOf(seen, mgl64.Vec3{cos, sin}).Vec2()
		corners, reach = append(corners, corner), max(reach, corner.Sub(centre).Len())
	}
	return slices.Compact(append(corners, corners[0])), reach
}

// terrainCut follows a height field for a few metres through a point, both in the field's frame.
func terrainCut(field *mjcf.HeightField, through, way mgl64.Vec3, place func(mgl64.Vec3) mgl64.Vec2) (line []mgl64.Vec2) {
	const spacing, pointsEachWay = 0.1, 40
	nearest := func(at, halfWidth float64, count int) int {
		return int(math.Round((at/halfWidth + 1) / 2 * float64(count-1)))
	}
	for i := -pointsEachWay; i <= pointsEachWay; i++ {
		if p := through.Add(way.Mul(spacing * float64(i))); math.Abs(p[0]) <= field.Size[0] && math.Abs(p[1]) <= field.Size[1] {
			height := field.Heights[nearest(p[1], field.Size[1], field.Rows)*field.Columns+nearest(p[0], field.Size[0], field.Columns)]
			line = append(line, place(p.Vec2().Vec3(field.Size[2]*float64(height))))
		}
	}
	return line
}
