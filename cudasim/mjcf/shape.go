package mjcf

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// shapeSpec is what geoms and sites share.
type shapeSpec struct {
	kind      GeomType
	size      mgl64.Vec3
	pose      poseSpec
	fromTo    [6]float64
	hasFromTo bool
}

func (s *shapeSpec) read(a *attributes) {
	keyword(a, "type", &s.kind, geomTypeNames...)
	s.pose.read(a)
	a.prefix("size", s.size[:])
	s.hasFromTo = a.vector("fromto", s.fromTo[:]) || s.hasFromTo
}

// place returns the pose, and completes the size where fromto gives a part of it.
func (s *shapeSpec) place(a *attributes) Pose {
	if !s.hasFromTo {
		return s.pose.resolve(a)
	}
	if s.kind < Capsule || s.kind > Box {
		a.fail("a %s cannot have fromto", s.kind)
	}
	if s.pose.pos != (mgl64.Vec3{}) {
		a.fail("pos and fromto are both given")
	}
	from, to := mgl64.Vec3(s.fromTo[:3]), mgl64.Vec3(s.fromTo[3:])
	s.size[1] = from.Sub(to).Len() / 2
	if s.kind == Ellipsoid || s.kind == Box {
		s.size[1], s.size[2] = s.size[0], s.size[1]
	}
	return Pose{from.Add(to).Mul(0.5), turnZTo(direction(a, "fromto", from.Sub(to)))}
}

// sizes is the number of sizes that define a primitive.
func (t GeomType) sizes() int {
	return map[GeomType]int{Sphere: 1, Capsule: 2, Cylinder: 2, Ellipsoid: 3, Box: 3}[t]
}

func (s *shapeSpec) checkSize(a *attributes) {
	if slices.ContainsFunc(s.size[:s.kind.sizes()], func(size float64) bool { return !(size > 0) }) {
		a.fail("a %s needs %d positive sizes", s.kind, s.kind.sizes())
	}
}

// lump is a centred piece of a shape: its volume or area, and its principal moments for a unit mass.
type lump struct {
	extent  float64
	moments mgl64.Vec3
}

// plus joins two lumps. One of negative extent is a hole.
func (l lump) plus(other lump) lump {
	extent := l.extent + other.extent
	return lump{extent, l.moments.Mul(l.extent / extent).Add(other.moments.Mul(other.extent / extent))}
}

// split moves the halves of a lump apart by a distance each along z. Their own centres of mass
// start at offset from the middle.
func (l lump) split(distance, offset float64) lump {
	shift := distance*distance + 2*distance*offset
	return lump{l.extent, l.moments.Add(mgl64.Vec3{shift, shift, 0})}
}

func round(extent, across, along float64) lump {
	return lump{extent, mgl64.Vec3{across, across, along}}
}

// solid is a primitive of uniform density.
func solid(shape GeomType, size mgl64.Vec3) lump {
	x, y, z := size.Elem()
	squares := mgl64.Vec3{y*y + z*z, x*x + z*z, x*x + y*y}
	switch shape {
	case Sphere:
		return solid(Ellipsoid, mgl64.Vec3{x, x, x})
	case Ellipsoid:
		return lump{4 * math.Pi * x * y * z / 3, squares.Mul(1.0 / 5)}
	case Box:
		return lump{8 * x * y * z, squares.Mul(1.0 / 3)}
	case Cylinder:
		return round(2*math.Pi*x*x*y, x*x/4+y*y/3, x*x/2)
	case Capsule:
		return solid(Cylinder, size).plus(solid(Sphere, size).split(y, 3*x/8))
	default:
		return lump{}
	}
}

// shell is a primitive whose mass lies on its surface.
func shell(shape GeomType, size mgl64.Vec3) lump {
	x, y, z := size.Elem()
	tube := round(4*math.Pi*x*y, x*x/2+y*y/3, x*x)
	switch shape {
	case Sphere:
		return round(4*math.Pi*x*x, 2*x*x/3, 2*x*x/3)
	case Capsule:
		return tube.plus(shell(Sphere, size).split(y, x/2))
	case Cylinder:
		return tube.plus(round(2*math.Pi*x*x, x*x/4, x*x/2).split(y, 0))
	case Box:
		return skin(Box, size, 8*(x*y+y*z+z*x))
	case Ellipsoid:
		const p = 1.6075 // of Thomsen's approximation to the area
		return skin(Ellipsoid, size, 4*math.Pi*math.Pow((math.Pow(x*y, p)+math.Pow(y*z, p)+math.Pow(z*x, p))/3, 1/p))
	default:
		return lump{}
	}
}

// skin is what a solid gains as all its sizes grow by the same small step.
func skin(shape GeomType, size mgl64.Vec3, area float64) lump {
	step := 1e-5 * slices.Min(size[:])
	inner := solid(shape, size.Sub(mgl64.Vec3{step, step, step}))
	inner.extent = -inner.extent
	return lump{area, solid(shape, size.Add(mgl64.Vec3{step, step, step})).plus(inner).moments}
}
