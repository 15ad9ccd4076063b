package mjcf

import (
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// compilerSettings holds the settings of <compiler>.
type compilerSettings struct {
	degrees         bool
	eulerSequence   string
	autoLimits      bool
	inertiaFromGeom tristate
	inertiaGroups   [2]float64
}

func defaultCompilerSettings() compilerSettings {
	return compilerSettings{degrees: true, eulerSequence: "xyz", autoLimits: true, inertiaGroups: [2]float64{0, 5}}
}

func (s *compilerSettings) radians(angle float64) float64 {
	if s.degrees {
		return angle / 180 * math.Pi
	}
	return angle
}

func (s *compilerSettings) read(e *element) error {
	a := e.read()
	a.choose("angle", &s.degrees, "radian", "degree")
	a.choose("autolimits", &s.autoLimits, "false", "true")
	a.tristate("inertiafromgeom", &s.inertiaFromGeom)
	a.vector("inertiagrouprange", s.inertiaGroups[:])
	if sequence, present := a.lookup("eulerseq"); present {
		if len(sequence) != 3 || strings.Trim(sequence, "xyzXYZ") != "" {
			a.fail("eulerseq=%q is not three of the letters xyzXYZ", sequence)
		}
		s.eulerSequence = sequence
	}
	a.only("coordinate", "local")
	a.only("alignfree", "false")
	a.only("balanceinertia", "false")
	a.only("fusestatic", "false")
	a.only("settotalmass", "-1")
	a.onlyZero("boundmass", "boundinertia")
	a.ignore("assetdir", "meshdir", "texturedir", "strippath", "discardvisual", "fitaabb", "usethread", "saveinertial", "conflict")
	return a.finishLeaf()
}

func defaultOption() Option {
	return Option{
		Timestep: 0.002, Gravity: mgl64.Vec3{0, 0, -9.81}, CcdIterations: 35, CcdTolerance: 1e-6, ImpRatio: 1,
		Iterations: 100, Tolerance: 1e-8, LsIterations: 50, LsTolerance: 0.01,
	}
}

func (o *Option) read(e *element) error {
	a := e.read()
	a.number("timestep", &o.Timestep)
	a.vector("gravity", o.Gravity[:])
	a.number("impratio", &o.ImpRatio)
	a.integer("iterations", &o.Iterations)
	a.integer("ls_iterations", &o.LsIterations)
	a.nonNegative("tolerance", &o.Tolerance)
	a.nonNegative("ls_tolerance", &o.LsTolerance)
	if o.Timestep <= 0 || o.ImpRatio <= 0 || o.Iterations <= 0 || o.LsIterations <= 0 {
		a.fail("timestep, impratio, iterations and ls_iterations must be positive")
	}
	a.only("integrator", "Euler", "implicitfast")
	keyword(a, "integrator", &o.Integrator, "Euler", "implicitfast")
	a.only("solver", "Newton")
	a.only("cone", "pyramidal")
	a.onlyZero("density", "viscosity", "noslip_iterations")
	a.refuse("actuatorgroupdisable")
	// These act only through features that are refused, or not on the result at all.
	a.ignore("jacobian", "wind", "magnetic", "noslip_tolerance", "ccd_iterations", "ccd_tolerance", "sdf_iterations",
		"sdf_initpoints", "sleep_tolerance", "o_margin", "o_solref", "o_solimp", "o_friction")
	if err := a.finish(); err != nil {
		return err
	}
	for _, child := range e.children {
		if child.tag != "flag" {
			return unsupported(child, e)
		}
		if err := o.readFlags(child); err != nil {
			return err
		}
	}
	return nil
}

func (o *Option) readFlags(e *element) error {
	a := e.read()
	a.choose("eulerdamp", &o.Disabled.EulerDamp, "enable", "disable")
	for _, name := range []string{
		"constraint", "limit", "contact", "spring", "damper", "gravity", "clampctrl", "warmstart", "filterparent", "actuation", "refsafe",
	} {
		a.only(name, "enable")
	}
	for _, name := range []string{"override", "sleep", "diagexact"} {
		a.only(name, "disable")
	}
	a.ignore("equality", "frictionloss", "sensor", "midphase", "autoreset", "nativeccd", "multiccd", "island", "energy", "fwdinv", "invdiscrete")
	return a.finishLeaf()
}

func (c *compiler) readStatistic(e *element) error {
	a := e.read()
	a.nonNegative("meaninertia", &c.MeanInertia)
	a.ignore("center", "extent", "meanmass", "meansize")
	return a.finishLeaf()
}
