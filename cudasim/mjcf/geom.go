package mjcf

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

type geomSpec struct {
	Geom
	pose               poseSpec
	fromTo             [6]float64
	hasFromTo, hasMass bool
	mass, density      float64
	group              int
	asset              string // the attribute that names a mesh or height field, if any
}

func defaultGeom() geomSpec {
	return geomSpec{
		Geom: Geom{
			Type: Sphere, ConType: 1, ConAffinity: 1, ConDim: 3, SolMix: 1,
			Friction: [3]float64{1, 0.005, 0.0001}, Softness: defaultSoftness(),
		},
		pose: defaultPose(), density: 1000,
	}
}

func (g *geomSpec) read(a *attributes) {
	keyword(a, "type", &g.Type, geomTypeNames...)
	g.pose.read(a)
	a.prefix("size", g.Size[:])
	g.hasFromTo = a.vector("fromto", g.fromTo[:]) || g.hasFromTo
	g.hasMass = a.nonNegative("mass", &g.mass) || g.hasMass
	a.nonNegative("density", &g.density)
	a.integer("group", &g.group)
	a.integer("contype", &g.ConType)
	a.integer("conaffinity", &g.ConAffinity)
	a.integer("condim", &g.ConDim)
	a.integer("priority", &g.Priority)
	a.prefix("friction", g.Friction[:])
	a.nonNegative("solmix", &g.SolMix)
	a.softness("solref", "solimp", &g.Softness)
	a.number("margin", &g.Margin)
	a.nonNegative("gap", &g.Gap)
	for _, name := range []string{"mesh", "hfield"} {
		if a.text(name) != "" {
			g.asset = name
		}
	}
	a.only("shellinertia", "false")
	a.only("fluidshape", "none")
	a.onlyZero("adhesion", "surfacevel")
	a.ignore("material", "rgba", "user", "fitscale", "fluidcoef")
}

// readGeom adds a geom to the last body, and returns what it adds to that body's inertia.
func (c *compiler) readGeom(e *element, inherited *class) (Inertial, error) {
	a := e.read()
	g := c.class(a, "class", inherited).geom
	g.Name, g.Source, g.Body = c.register(a, "geom", len(c.Geoms)), e.source, len(c.Bodies)-1
	a.within(len(c.Geoms)+1, MaxGeoms, "geoms")
	g.read(a)
	if err := a.finishLeaf(); err != nil {
		return Inertial{}, err
	}
	switch {
	case g.Type == HField || g.Type > Box:
		a.fail("type %s is not supported", g.Type)
	case g.asset != "":
		a.fail("%s is not supported", g.asset)
	case g.Type == Plane && c.Bodies[g.Body].Weld != 0:
		a.fail("a plane must be on a static body")
	case !slices.Contains([]int{1, 3, 4, 6}, g.ConDim):
		a.fail("condim must be 1, 3, 4 or 6")
	}
	g.Softness.check(a, "solref")
	g.place(a, &c.settings)
	if a.err != nil {
		return Inertial{}, a.err
	}
	c.Geoms = append(c.Geoms, g.Geom)
	if groups := c.settings.inertiaGroups; float64(g.group) < groups[0] || float64(g.group) > groups[1] {
		return Inertial{}, nil
	}
	return g.inertial(), nil
}

func (s Softness) check(a *attributes, name string) {
	if (s.Ref[0] > 0) != (s.Ref[1] > 0) {
		a.fail("%s must be two positive numbers or two that are not", name)
	}
}

// place resolves the pose and the size.
func (g *geomSpec) place(a *attributes, settings *compilerSettings) {
	if !g.hasFromTo {
		g.Pose = g.pose.resolve(a, settings)
	} else {
		if g.Type < Capsule {
			a.fail("a %s cannot have fromto", g.Type)
		}
		if g.pose.pos != (mgl64.Vec3{}) {
			a.fail("pos and fromto are both given")
		}
		from, to := mgl64.Vec3(g.fromTo[:3]), mgl64.Vec3(g.fromTo[3:])
		g.Pose = Pose{from.Add(to).Mul(0.5), turnZTo(direction(a, "fromto", from.Sub(to)))}
		g.Size[1] = from.Sub(to).Len() / 2
		if g.Type == Ellipsoid || g.Type == Box {
			g.Size[1], g.Size[2] = g.Size[0], g.Size[1]
		}
	}
	needed := map[GeomType]int{Sphere: 1, Capsule: 2, Cylinder: 2, Ellipsoid: 3, Box: 3}[g.Type]
	if slices.ContainsFunc(g.Size[:needed], func(size float64) bool { return size <= 0 }) {
		a.fail("a %s needs %d positive sizes", g.Type, needed)
	}
}

func (g *geomSpec) inertial() Inertial {
	volume, moments := solid(g.Type, g.Size)
	mass := g.density * volume
	if g.hasMass && volume > tiny {
		mass = g.mass
	}
	return Inertial{Mass: mass, Frame: g.Pose, Moments: moments.Mul(mass)}
}

// solid returns a uniform shape's volume, and its principal moments for a unit mass.
func solid(shape GeomType, size mgl64.Vec3) (volume float64, moments mgl64.Vec3) {
	x, y, z := size.Elem()
	squares := mgl64.Vec3{y*y + z*z, x*x + z*z, x*x + y*y}
	switch shape {
	case Sphere:
		return solid(Ellipsoid, mgl64.Vec3{x, x, x})
	case Ellipsoid:
		return 4 * math.Pi * x * y * z / 3, squares.Mul(1.0 / 5)
	case Box:
		return 8 * x * y * z, squares.Mul(1.0 / 3)
	case Cylinder:
		across := x*x/4 + y*y/3
		return 2 * math.Pi * x * x * y, mgl64.Vec3{across, across, x * x / 2}
	case Capsule:
		shaftVolume, shaft := solid(Cylinder, size)
		capsVolume, caps := solid(Sphere, size)
		// Each cap's centre of mass lies 3/8 of a radius beyond its end of the shaft.
		shift := y*y + 2*y*3*x/8
		caps = caps.Add(mgl64.Vec3{shift, shift, 0})
		volume = shaftVolume + capsVolume
		return volume, shaft.Mul(shaftVolume / volume).Add(caps.Mul(capsVolume / volume))
	default:
		return 0, mgl64.Vec3{}
	}
}
