package mjcf

const mainClass = "main"

// class is a <default>: the values from which elements of each kind start.
type class struct {
	geom     geomSpec
	joint    jointSpec
	actuator actuatorSpec
}

func defaultSoftness() Softness {
	return Softness{Ref: [2]float64{0.02, 1}, Imp: [5]float64{0.9, 0.95, 0.001, 0.5, 2}}
}

func builtinClass() *class {
	return &class{geom: defaultGeom(), joint: defaultJoint(), actuator: defaultActuator()}
}

func (c *compiler) readTopDefault(e *element) error {
	a := e.read()
	a.only("class", mainClass, "")
	if err := a.finish(); err != nil {
		return err
	}
	return c.readClass(e, c.classes[mainClass])
}

// readClass reads a class's own values before its subclasses, wherever they stand.
func (c *compiler) readClass(e *element, into *class) error {
	for _, child := range e.children {
		a := child.read()
		switch child.tag {
		case "geom":
			into.geom.read(a)
		case "joint":
			into.joint.read(a)
		case "motor", "position":
			into.actuator.read(a)
		case "default", "site", "camera", "light", "material", "mesh", "pair", "equality", "tendon":
			continue
		default:
			return unsupported(child, e)
		}
		if err := a.finishLeaf(); err != nil {
			return err
		}
	}
	for _, child := range e.named("default") {
		a := child.read()
		name := a.text("class")
		if name == "" || c.classes[name] != nil {
			a.fail("a nested default needs a class name of its own, not %q", name)
		}
		if err := a.finish(); err != nil {
			return err
		}
		c.classes[name] = new(*into)
		if err := c.readClass(child, c.classes[name]); err != nil {
			return err
		}
	}
	return nil
}

// class returns the class that an attribute names, or else the inherited one.
func (c *compiler) class(a *attributes, attribute string, inherited *class) *class {
	name := a.text(attribute)
	if named := c.classes[name]; named != nil {
		return named
	}
	if name != "" {
		a.fail("no default class is named %q", name)
	}
	return inherited
}

// limitSpec is a range with its false, true or auto switch.
type limitSpec struct {
	limited tristate
	bounds  [2]float64
}

func (l *limitSpec) read(a *attributes, limited, bounds string) {
	a.tristate(limited, &l.limited)
	a.vector(bounds, l.bounds[:])
}

func (l limitSpec) resolve(a *attributes, bounds string, settings *compilerSettings) Limit {
	given := l.bounds != [2]float64{}
	if l.limited == auto && given && !settings.autoLimits {
		a.fail("with autolimits off, %s needs its limited attribute", bounds)
	}
	ordered := l.bounds[0] < l.bounds[1]
	if l.limited == always && !ordered {
		a.fail("%s must run from a lower to a higher value", bounds)
	}
	return Limit{l.limited != never && ordered, l.bounds}
}
