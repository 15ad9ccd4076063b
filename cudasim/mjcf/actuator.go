package mjcf

import "math"

var (
	transmissionAttributes = []string{"joint", "jointinparent", "tendon", "site"}
	dynamicsNames          = []string{"none", "integrator", "filter", "filterexact"}
)

// actuatorSpec is shared by all kinds of actuator. Each kind overwrites only some of the general
// parameters, so the rest of a class's <position> also reaches a <general> or a <velocity>.
type actuatorSpec struct {
	Actuator
	ctrl, force, act     limitSpec
	gain, bias, dynamics [10]float64 // gainprm, biasprm and dynprm
	inheritRange         float64
}

func defaultActuator() actuatorSpec {
	return actuatorSpec{Actuator: Actuator{Gear: [6]float64{1}, Activation: -1}, gain: [10]float64{1}, dynamics: [10]float64{1}}
}

// read reports whether the element is a supported kind of actuator.
func (s *actuatorSpec) read(a *attributes) bool {
	switch a.element.tag {
	case "general":
		s.readGeneral(a)
	case "motor":
		s.gain[0] = 1
		s.affineGain, s.affineBias, s.Dynamics = 0, 0, Direct
	case "position":
		s.readServo(a)
		if a.nonNegative("timeconst", &s.dynamics[0]) {
			s.Dynamics = map[bool]ActivationType{true: FilteredExactly}[s.dynamics[0] > 0]
		}
	case "intvelocity":
		s.readServo(a)
		s.act.read(a, "actlimited", "actrange")
		s.Dynamics = Integrated
	case "velocity":
		a.number("kv", &s.gain[0])
		s.bias = [10]float64{2: -s.gain[0]}
		s.affineGain, s.affineBias, s.Dynamics = 0, 1, Direct
	case "damper":
		kv := -s.gain[2]
		a.nonNegative("kv", &kv)
		s.gain, s.ctrl.limited = [10]float64{2: -kv}, always
		s.affineGain, s.affineBias, s.Dynamics = 1, 0, Direct
	case "cylinder":
		s.readCylinder(a)
	default:
		return false
	}
	a.prefix("gear", s.Gear[:])
	a.integer("group", &s.Group)
	s.ctrl.read(a, "ctrllimited", "ctrlrange")
	s.force.read(a, "forcelimited", "forcerange")
	if a.element.tag == "damper" && s.ctrl.bounds[0] < 0 {
		a.fail("ctrlrange must not be negative")
	}
	a.onlyZero("armature", "damping", "delay")
	a.ignore("user", "cranklength", "lengthrange", "nsample", "interp")
	return true
}

func (s *actuatorSpec) readGeneral(a *attributes) {
	supportedKeyword(a, "dyntype", &s.Dynamics, dynamicsNames...)
	supportedKeyword(a, "gaintype", &s.affineGain, "fixed", "affine")
	supportedKeyword(a, "biastype", &s.affineBias, "none", "affine")
	a.prefix("dynprm", s.dynamics[:])
	a.prefix("gainprm", s.gain[:])
	a.prefix("biasprm", s.bias[:])
	a.boolean("actearly", &s.ActEarly)
	s.act.read(a, "actlimited", "actrange")
	a.only("actdim", "-1", "0", "1")
	a.refuse("input")
	a.ignore("velrange", "ffrange")
}

// readServo keeps a damping ratio as a positive third bias, as MuJoCo does.
func (s *actuatorSpec) readServo(a *attributes) {
	a.number("kp", &s.gain[0])
	a.nonNegative("inheritrange", &s.inheritRange)
	var kv, ratio float64
	switch hasKv, hasRatio := a.nonNegative("kv", &kv), a.nonNegative("dampratio", &ratio); {
	case hasKv && hasRatio:
		a.fail("kv and dampratio are both given")
	case hasKv || hasRatio:
		s.bias[2] = ratio - kv
	}
	s.bias[1], s.affineGain, s.affineBias = -s.gain[0], 0, 1
}

func (s *actuatorSpec) readCylinder(a *attributes) {
	a.number("timeconst", &s.dynamics[0])
	a.vector("bias", s.bias[:3])
	a.number("area", &s.gain[0])
	if diameter := 0.0; a.nonNegative("diameter", &diameter) {
		s.gain[0] = math.Pi * diameter * diameter / 4
	}
	s.affineGain, s.affineBias, s.Dynamics = 0, 1, Filtered
}

func (c *compiler) readActuator(a *attributes) bool {
	s := a.ownClass().actuator
	known := s.read(a)
	s.Name, s.Source, s.tag = c.register(a, "actuator", len(c.Actuators)), a.element.source, a.element.tag
	a.within(len(c.Actuators)+1, MaxActuators, "actuators")
	// One that is refused keeps its place, so that sensors and keyframes raise no faults of their own.
	if s.RefSite = -1; known && !a.refuse("body", "cranksite", "slidersite") {
		c.readTransmission(a, &s.Actuator)
		if a.err == nil {
			c.inheritRange(a, &s)
		}
		a.leaf()
	} else {
		a.ignore("joint", "jointinparent", "tendon", "site", "refsite")
	}
	s.resolve(a)
	if s.Dynamics != Direct {
		s.Activation = c.Activations
		c.Activations++
	}
	c.indices[a.element] = len(c.Actuators)
	c.Actuators = append(c.Actuators, s.Actuator)
	return known
}

func (c *compiler) readTransmission(a *attributes, s *Actuator) {
	targets := 0
	for i, attribute := range transmissionAttributes {
		if a.text(attribute) != "" {
			s.Transmission, s.Target = Transmission(i), c.reference(a, attribute, []string{"joint", "joint", "tendon", "site"}[i])
			targets++
		}
	}
	if targets != 1 {
		a.fail("one of joint, jointinparent, tendon and site is required")
	}
	if s.RefSite = c.optional(a, "refsite", "site", -1); s.RefSite >= 0 && s.Transmission != OnSite {
		a.fail("refsite needs site")
	}
}

// inheritRange gives a servo's set point the range of its target, scaled about the middle.
func (c *compiler) inheritRange(a *attributes, s *actuatorSpec) {
	if servo := s.affineGain == 0 && s.affineBias == 1 && s.gain[0] == -s.bias[1]; s.inheritRange == 0 || !servo {
		return
	}
	var target [2]float64
	if s.Transmission == OnTendon {
		target = c.Tendons[s.Target].Limit.Range
	} else if s.Transmission != OnSite && c.Joints[s.Target].Type.Dofs() == 1 {
		target = c.Joints[s.Target].Limit.Range
	}
	into := &s.ctrl.bounds
	if s.Dynamics == Integrated {
		into = &s.act.bounds
	}
	if target[0] == target[1] || *into != [2]float64{} && a.element.tag != "general" {
		a.fail("inheritrange needs a hinge, slide or tendon with a range, and excludes a range of the actuator's own")
	}
	middle, radius := (target[0]+target[1])/2, (target[1]-target[0])/2*s.inheritRange
	*into = [2]float64{middle - radius, middle + radius}
}

func (s *actuatorSpec) resolve(a *attributes) {
	s.Ctrl, s.Force, s.Act = s.ctrl.resolve(a, "ctrlrange"), s.force.resolve(a, "forcerange"), s.act.resolve(a, "actrange")
	if s.Act.Limited && s.Dynamics == Direct {
		a.fail("actrange needs an actuator with dynamics")
	}
	s.Gain, s.TimeConstant = Affine{Constant: s.gain[0]}, s.dynamics[0]
	if s.affineGain == 1 {
		s.Gain = Affine{s.gain[0], s.gain[1], s.gain[2]}
	}
	if s.affineBias == 1 {
		s.Bias = Affine{s.bias[0], s.bias[1], s.bias[2]}
		if s.gain[0] == -s.bias[1] && s.bias[2] > 0 {
			s.dampRatio = s.bias[2]
		}
	}
}
