package sensors

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

// RayCasterConfig describes a level grid of rays that point straight down.
type RayCasterConfig struct {
	// Frame is the grid's centre.
	Frame Frame
	// Size is the grid's extent along x and y, and Resolution its spacing. It includes both edges.
	Size       [2]float64
	Resolution float64
	// Lift is how far above the frame the rays start.
	Lift float64
	// YawAligned turns the grid with the frame's heading. Otherwise it keeps the world's axes.
	YawAligned bool
	// Geoms names the static geoms that rays can hit. None means all the world body's.
	Geoms []string
}

// points counts the rays along an axis. The slack keeps an edge that rounding would lose.
func (c RayCasterConfig) points(axis int) float64 {
	return math.Floor(c.Size[axis]/c.Resolution+1e-9) + 1
}

func (c RayCasterConfig) rays() int {
	if c.Frame.Body == "" {
		return 0
	}
	return int(c.points(0) * c.points(1))
}

func (c RayCasterConfig) check() error {
	if c.Frame.Body == "" {
		return nil
	}
	if !(min(c.Size[0], c.Size[1]) >= 0 && c.Resolution > 0 && finite(c.Size[0]+c.Size[1]+c.Resolution) && finite(c.Lift)) {
		return fmt.Errorf("ray caster: it needs a size of 0 or more, a resolution above 0 and a lift, all finite, not %g, %g and %g", c.Size, c.Resolution, c.Lift)
	}
	if rays := c.points(0) * c.points(1); rays > MaxRays {
		return fmt.Errorf("ray caster: %g rays are more than the limit of %d", rays, MaxRays)
	}
	return nil
}

// terrainGeom is a geom that rays can hit, placed in the world.
type terrainGeom struct {
	Shape       mjcf.GeomType
	Position    mgl64.Vec3
	Orientation mgl64.Quat
	Size        mgl64.Vec3
	// The rest describes a height field.
	FirstHeight, Rows, Columns int
	Depth                      float64
}

type terrain struct {
	geoms   []terrainGeom
	heights []float32
}

func (t *terrain) addTerrain(plan *physics.Plan, names []string) error {
	model := plan.Model()
	for _, name := range names {
		if name == "" || !slices.ContainsFunc(model.Geoms, func(g mjcf.Geom) bool { return g.Name == name }) {
			return fmt.Errorf("ray caster: no geom is named %q", name)
		}
	}
	firstHeights := map[int]int{}
	for _, g := range model.Geoms {
		if seen := slices.Contains(names, g.Name) || len(names) == 0 && g.Body == 0; !seen {
			continue
		}
		on := mountOn(plan, g.Body, g.Pose)
		added := terrainGeom{Shape: g.Type, Position: on.Position, Orientation: on.Orientation, Size: g.Size}
		switch {
		case on.Link != 0 || g.Type == mjcf.MeshGeom:
			return g.Source.Errorf("a ray caster does not support meshes or geoms that move")
		case g.Type == mjcf.Plane:
			added.Size = mgl64.Vec3{} // endless, as it is for collisions
		case g.Type == mjcf.HField:
			f := &model.Fields[g.Asset]
			if _, known := firstHeights[g.Asset]; !known {
				firstHeights[g.Asset], t.heights = len(t.heights), append(t.heights, f.Heights...)
			}
			added.Size, added.Depth = mgl64.Vec3(f.Size[:3]), f.Size[3]
			added.FirstHeight, added.Rows, added.Columns = firstHeights[g.Asset], f.Rows, f.Columns
		}
		t.geoms = append(t.geoms, added)
	}
	if len(t.geoms) == 0 {
		return errors.New("ray caster: the world body has no geom to hit")
	}
	return nil
}

// UploadHeights puts the terrain's height fields on the device, for castRay.
func (l *Layout) UploadHeights(scope *device.Scope) (device.Pointer[float32], error) {
	heights := device.Upload(scope, l.heights)
	return heights.Pointer(), scope.Err()
}

// Rays returns the number of rays in each world.
func (l *Layout) Rays() int { return l.config.RayCaster.rays() }

func (l *Layout) writeRayCaster(h *device.Header) {
	c, columns, shapes := l.config.RayCaster, 1, 0
	if l.Rays() > 0 {
		columns = int(c.points(0))
	}
	for _, g := range l.geoms {
		shapes |= 1 << g.Shape
	}
	h.Constant("RAYS", l.Rays())
	h.Constant("RAY_COLUMNS", columns)
	h.Constant("RAY_SPACING", c.Resolution)
	h.Constant("FIRST_RAY", mgl64.Vec3{-c.Size[0] / 2, -c.Size[1] / 2, c.Lift})
	h.Constant("RAYS_FOLLOW_YAW", c.YawAligned)
	h.Constant("TERRAIN_GEOMS", len(l.geoms))
	h.Constant("TERRAIN_SHAPES", shapes)
	device.Table(h, "casterMounts", l.casters)
	device.Table(h, "terrainGeoms", l.geoms)
}
