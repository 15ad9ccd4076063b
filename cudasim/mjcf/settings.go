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

	totalMass, leastMass, leastInertia   float64
	balanceInertia, alignFree, fitToBox  bool
	fuseStatic, discardVisual, stripPath bool
	meshDir, textureDir                  string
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
	a.boolean("autolimits", &s.autoLimits)
	a.boolean("balanceinertia", &s.balanceInertia)
	a.boolean("alignfree", &s.alignFree)
	a.boolean("fitaabb", &s.fitToBox)
	a.boolean("fusestatic", &s.fuseStatic)
	a.boolean("discardvisual", &s.discardVisual)
	a.boolean("strippath", &s.stripPath)
	a.number("settotalmass", &s.totalMass)
	a.nonNegative("boundmass", &s.leastMass)
	a.nonNegative("boundinertia", &s.leastInertia)
	for name, into := range map[string]*string{"meshdir": &s.meshDir, "texturedir": &s.textureDir} {
		a.word("assetdir", into)
		a.word(name, into)
	}
	a.tristate("inertiafromgeom", &s.inertiaFromGeom)
	a.vector("inertiagrouprange", s.inertiaGroups[:])
	if sequence, present := a.lookup("eulerseq"); present {
		if len(sequence) != 3 || strings.Trim(sequence, "xyzXYZ") != "" {
			a.fail("eulerseq=%q is not three of the letters xyzXYZ", sequence)
		}
		s.eulerSequence = sequence
	}
	a.only("coordinate", "local")
	a.only("conflict", "warning", "error")
	a.ignore("usethread", "saveinertial")
	for _, child := range e.children {
		if child.tag != "lengthrange" { // which serves muscles alone
			child.refuseIn(e)
		}
	}
	return a.finish()
}

var (
	integratorNames = []string{"Euler", "implicitfast", "RK4"}
	solverNames     = []string{"Newton", "CG", "PGS"}
)

func defaultOption() Option {
	return Option{
		Timestep: 0.002, Gravity: mgl64.Vec3{0, 0, -9.81}, Magnetic: mgl64.Vec3{0, -0.5, 0},
		CcdIterations: 35, CcdTolerance: 1e-6, ImpRatio: 1,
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
	a.vector("wind", o.Wind[:])
	a.vector("magnetic", o.Magnetic[:])
	a.nonNegative("density", &o.Density)
	a.nonNegative("viscosity", &o.Viscosity)
	a.integer("ccd_iterations", &o.CcdIterations)
	a.nonNegative("ccd_tolerance", &o.CcdTolerance)
	supportedKeyword(a, "integrator", &o.Integrator, integratorNames...)
	keyword(a, "solver", &o.Solver, solverNames...)
	a.choose("cone", &o.Elliptic, "pyramidal", "elliptic")
	groups, _ := a.list("actuatorgroupdisable")
	for _, group := range groups {
		if group < 0 || group > 30 || group != math.Trunc(group) {
			a.fail("actuatorgroupdisable takes whole numbers from 0 to 30")
			break
		}
		o.DisabledGroups |= 1 << int(group)
	}
	a.onlyZero("noslip_iterations")
	// These act only through features that are refused, or not on the result at all.
	a.ignore("jacobian", "noslip_tolerance", "sdf_iterations", "sdf_initpoints", "sleep_tolerance",
		"o_margin", "o_solref", "o_solimp", "o_friction")
	for _, child := range e.children {
		if child.tag != "flag" {
			child.refuseIn(e)
		} else if err := o.readFlags(child); err != nil {
			return err
		}
	}
	return a.finish()
}

// Flag is one switch of Disabled.
type Flag struct {
	Name string // as in <flag>
	Bit  int    // of mjtDisableBit
	Off  *bool
}

// Flags lists the switches.
func (d *Disabled) Flags() []Flag {
	return []Flag{
		{"constraint", 0, &d.Constraint}, {"equality", 1, &d.Equality}, {"frictionloss", 2, &d.FrictionLoss},
		{"limit", 3, &d.Limit}, {"contact", 4, &d.Contact}, {"spring", 5, &d.Spring}, {"damper", 6, &d.Damper},
		{"gravity", 7, &d.Gravity}, {"clampctrl", 8, &d.ClampCtrl}, {"warmstart", 9, &d.WarmStart},
		{"filterparent", 10, &d.FilterParent}, {"actuation", 11, &d.Actuation}, {"refsafe", 12, &d.RefSafe},
		{"sensor", 13, &d.Sensor}, {"eulerdamp", 15, &d.EulerDamp}, {"multiccd", 19, &d.MultiCCD},
	}
}

func (o *Option) readFlags(e *element) error {
	a := e.read()
	for _, flag := range o.Disabled.Flags() {
		a.choose(flag.Name, flag.Off, "enable", "disable")
	}
	for _, name := range []string{"override", "sleep", "diagexact"} {
		a.only(name, "disable")
	}
	a.ignore("midphase", "autoreset", "nativeccd", "island", "energy", "fwdinv", "invdiscrete")
	return a.finishLeaf()
}

func (c *compiler) readStatistic(e *element) error {
	a := e.read()
	a.nonNegative("meaninertia", &c.MeanInertia)
	a.ignore("center", "extent", "meanmass", "meansize")
	return a.finishLeaf()
}
