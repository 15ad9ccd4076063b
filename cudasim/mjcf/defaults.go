package mjcf

const mainClass = "main"

// class is a <default>: the values from which elements of each kind start.
type class struct {
	geom     geomSpec
	joint    jointSpec
	actuator actuatorSpec
	site     shapeSpec
	camera   cameraSpec
	light    lightSpec
	mesh     meshSpec
	material Material
	tendon   tendonSpec
	pair     Pair
	equality Equality
}

func defaultSoftness() Softness {
	return Softness{Ref: [2]float64{0.02, 1}, Imp: [5]float64{0.9, 0.95, 0.001, 0.5, 2}}
}

func builtinClass() *class {
	return &class{
		geom: defaultGeom(), joint: defaultJoint(), actuator: defaultActuator(), site: defaultSite(), camera: defaultCamera(),
		light: defaultLight(), material: defaultMaterial(), mesh: defaultMesh(), tendon: defaultTendon(), pair: defaultPair(), equality: defaultEquality(),
	}
}

func (d *document) readTopDefault(e *element) error {
	a := e.read()
	if name := a.text("class"); name != "" && name != mainClass {
		a.fail("the outermost default must be named %s, not %q", mainClass, name)
	}
	if err := a.finish(); err != nil {
		return err
	}
	return d.readClass(e, d.classes[mainClass])
}

// readClass reads a class's own values before its subclasses, wherever they stand.
func (d *document) readClass(e *element, into *class) error {
	for _, child := range e.children {
		a := child.read()
		switch child.tag {
		case "geom":
			into.geom.read(a)
		case "joint":
			into.joint.read(a)
		case "site":
			into.site.readSite(a)
		case "mesh":
			into.mesh.read(a)
		case "tendon":
			into.tendon.read(a)
		case "pair":
			into.pair.read(a)
		case "equality":
			into.equality.read(a)
		case "camera", "light", "material":
			map[string]func(*attributes){"camera": into.camera.read, "light": into.light.read, "material": into.material.read}[child.tag](a)
			a.finishVisual()
			continue
		case "default":
			continue
		default:
			if !into.actuator.read(a) {
				child.refuseIn(e)
				continue
			}
		}
		if err := a.finishLeaf(); err != nil {
			return err
		}
	}
	for _, child := range e.named("default") {
		a := child.read()
		name := a.text("class")
		if name == "" || d.classes[name] != nil {
			a.fail("a nested default needs a class name of its own, not %q", name)
		}
		a.within(len(d.classes), MaxElements, "classes")
		if err := a.finish(); err != nil {
			return err
		}
		d.classes[name] = new(*into)
		if err := d.readClass(child, d.classes[name]); err != nil {
			return err
		}
	}
	return nil
}

// class returns the class that an attribute names, or else the inherited one.
func (a *attributes) class(attribute string, inherited *class) *class {
	name := a.text(attribute)
	if named := a.element.doc.classes[name]; named != nil {
		return named
	}
	if name != "" {
		a.fail("no default class is named %q", name)
	}
	return inherited
}

// ownClass is the class of an element outside the tree of bodies, which inherits none.
func (a *attributes) ownClass() *class { return a.class("class", a.element.doc.classes[mainClass]) }

func (a *attributes) settings() *compilerSettings { return &a.element.doc.settings }

// limitSpec is a range with its false, true or auto switch.
type limitSpec struct {
	limited tristate
	bounds  [2]float64
}

func (l *limitSpec) read(a *attributes, limited, bounds string) {
	a.tristate(limited, &l.limited)
	a.vector(bounds, l.bounds[:])
}

func (l limitSpec) resolve(a *attributes, bounds string) Limit {
	given := l.bounds != [2]float64{}
	if l.limited == auto && given && !a.settings().autoLimits {
		a.fail("with autolimits off, %s needs its limited attribute", bounds)
	}
	ordered := l.bounds[0] < l.bounds[1]
	if l.limited == always && !ordered {
		a.fail("%s must run from a lower to a higher value", bounds)
	}
	return Limit{l.limited != never && ordered, l.bounds}
}
