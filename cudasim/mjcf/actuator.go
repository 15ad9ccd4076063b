package mjcf

// actuatorSpec is shared by all kinds of actuator, so a class's <motor> also reaches a <position>.
type actuatorSpec struct {
	Actuator
	ctrl, force      limitSpec
	inheritRange, kv float64
}

func defaultActuator() actuatorSpec {
	return actuatorSpec{Actuator: Actuator{Gear: [6]float64{1}, Gain: Affine{Constant: 1}, RefSite: -1, Activation: -1}}
}

func (s *actuatorSpec) read(a *attributes) {
	a.prefix("gear", s.Gear[:])
	s.ctrl.read(a, "ctrllimited", "ctrlrange")
	s.force.read(a, "forcelimited", "forcerange")
	a.onlyZero("armature", "damping", "delay")
	a.ignore("group", "user", "cranklength", "lengthrange", "nsample", "interp")
	if a.element.tag == "motor" {
		s.Gain.Constant = 1
		return
	}
	a.number("kp", &s.Gain.Constant)
	a.nonNegative("inheritrange", &s.inheritRange)
	a.onlyZero("timeconst")
	hasKv, hasRatio := a.nonNegative("kv", &s.kv), a.nonNegative("dampratio", &s.dampRatio)
	switch {
	case hasKv && hasRatio:
		a.fail("kv and dampratio are both given")
	case hasKv:
		s.dampRatio = 0
	case hasRatio:
		s.kv = 0
	}
}

func (c *compiler) readActuators(section *element) error {
	for _, e := range section.children {
		if e.tag != "motor" && e.tag != "position" {
			return unsupported(e, section)
		}
		if err := c.readActuator(e); err != nil {
			return err
		}
	}
	return section.read().finish()
}

func (c *compiler) readActuator(e *element) error {
	a := e.read()
	a.within(len(c.Actuators)+1, MaxActuators, "actuators")
	s := c.class(a, "class", c.classes[mainClass]).actuator
	s.read(a)
	a.refuse("jointinparent", "tendon", "site", "refsite", "cranksite", "slidersite")
	s.Name, s.Source = c.register(a, "actuator", len(c.Actuators)), e.source
	if s.Target = c.reference(a, "joint", "joint"); a.finishLeaf() != nil {
		return a.finishLeaf()
	}
	if e.tag == "motor" {
		s.kv, s.dampRatio = 0, 0
	} else {
		s.makeServo(a, &c.Joints[s.Target])
	}
	s.Ctrl = s.ctrl.resolve(a, "ctrlrange", &c.settings)
	s.Force = s.force.resolve(a, "forcerange", &c.settings)
	c.Actuators = append(c.Actuators, s.Actuator)
	return a.err
}

func (s *actuatorSpec) makeServo(a *attributes, joint *Joint) {
	s.Bias = Affine{PerLength: -s.Gain.Constant, PerVelocity: -s.kv}
	if joint.Type.Dofs() > 1 {
		a.fail("a position actuator on a ball or free joint is not supported")
	}
	if s.inheritRange == 0 {
		return
	}
	low, high := joint.Limit.Range[0], joint.Limit.Range[1]
	if s.ctrl.bounds != [2]float64{} || low == high {
		a.fail("inheritrange needs a joint with a range, and excludes ctrlrange")
	}
	middle, radius := (low+high)/2, (high-low)/2*s.inheritRange
	s.ctrl.bounds = [2]float64{middle - radius, middle + radius}
}
