package mjcf

import "cmp"

type tendonSpec struct {
	Tendon
	limit, actuatorForce limitSpec
}

func defaultTendon() tendonSpec {
	return tendonSpec{actuatorForce: limitSpec{limited: never}, Tendon: Tendon{SpringLength: [2]float64{-1, -1}, Softness: defaultSoftness(), FrictionSoftness: defaultSoftness()}}
}

func (t *tendonSpec) read(a *attributes) {
	readLinearTerm(a, "stiffness", &t.Stiffness)
	readLinearTerm(a, "damping", &t.Damping)
	if a.prefix("springlength", t.SpringLength[:]) {
		if lengths, _ := a.list("springlength"); len(lengths) == 1 {
			t.SpringLength[1] = lengths[0]
		}
	}
	t.limit.read(a, "limited", "range")
	t.actuatorForce.read(a, "actuatorfrclimited", "actuatorfrcrange")
	a.number("margin", &t.Margin)
	a.softness("solreflimit", "solimplimit", &t.Softness)
	a.nonNegative("frictionloss", &t.FrictionLoss)
	a.softness("solreffriction", "solimpfriction", &t.FrictionSoftness)
	a.onlyZero("armature")
	a.ignore("group", "material", "rgba", "width", "user")
}

func (c *compiler) readTendon(a *attributes) bool {
	e := a.element
	if e.tag != "fixed" && e.tag != "spatial" {
		return false
	}
	t := a.ownClass().tendon
	t.read(a)
	t.Name, t.Source = c.register(a, "tendon", len(c.Tendons)), e.source
	a.within(len(c.Tendons)+1, MaxTendons, "tendons")
	t.Limit, t.ActuatorForce = t.limit.resolve(a, "range"), t.actuatorForce.resolve(a, "actuatorfrcrange")
	t.Softness.check(a, "solreflimit")
	t.FrictionSoftness.check(a, "solreffriction")
	if t.restsAtSpringPose = t.SpringLength == [2]float64{-1, -1}; t.SpringLength[0] > t.SpringLength[1] {
		a.fail("springlength must run from a lower to a higher value")
	}
	if len(e.children) == 0 {
		a.fail("a tendon needs a path")
	}
	if len(e.children) > maxTendonPath {
		a.fail("its path is longer than the limit of %d elements", maxTendonPath)
	}
	if e.tag == "fixed" {
		c.readTendonJoints(a, &t.Tendon)
	} else {
		c.readTendonSpans(a, &t.Tendon)
	}
	c.Tendons = append(c.Tendons, t.Tendon)
	return true
}

func (c *compiler) readTendonJoints(tendon *attributes, t *Tendon) {
	for _, e := range tendon.element.children {
		if e.tag != "joint" {
			e.refuseIn(tendon.element)
			continue
		}
		a := e.read()
		term := TendonJoint{Joint: c.scalarJoint(a, "joint")}
		a.require("coef")
		a.number("coef", &term.Coefficient)
		t.Joints, tendon.err = append(t.Joints, term), cmp.Or(tendon.err, a.finishLeaf())
	}
}

// scalarJoint is reference for a hinge or a slide.
func (c *compiler) scalarJoint(a *attributes, attribute string) int {
	joint := c.reference(a, attribute, "joint")
	if a.err == nil && c.Joints[joint].Type.Dofs() > 1 {
		a.fail("%s must be a hinge or a slide", attribute)
	}
	return joint
}

func (c *compiler) readTendonSpans(tendon *attributes, t *Tendon) {
	var branch []int // the sites since the last pulley
	divisor := 1.0
	const tooShort = "each branch of a tendon needs two sites"
	for _, e := range tendon.element.children {
		a := e.read()
		switch e.tag {
		case "site":
			if branch = append(branch, c.reference(a, "site", "site")); len(branch) > 1 {
				t.Spans = append(t.Spans, TendonSpan{[2]int(branch[len(branch)-2:]), 1 / divisor})
			}
		case "pulley":
			if divisor = 0; !a.number("divisor", &divisor) || divisor <= 0 {
				a.fail("divisor must be positive")
			}
			if len(branch) == 1 {
				a.fail(tooShort)
			}
			branch = nil
		case "geom":
			e.refuse("<geom> in <spatial>: tendon wrapping is not supported")
			continue
		default:
			e.refuseIn(tendon.element)
			continue
		}
		tendon.err = cmp.Or(tendon.err, a.finishLeaf())
	}
	if len(branch) < 2 {
		tendon.fail(tooShort)
	}
}

// length measures a tendon in a configuration, whose bodies have these poses.
func (m *Model) length(t *Tendon, qpos []float64, poses []Pose) (length float64) {
	for _, term := range t.Joints {
		length += term.Coefficient * qpos[m.Joints[term.Joint].FirstQpos]
	}
	for _, span := range t.Spans {
		length += span.Scale * m.sitePose(span.Sites[1], poses).Pos.Sub(m.sitePose(span.Sites[0], poses).Pos).Len()
	}
	return length
}

func (m *Model) sitePose(site int, poses []Pose) Pose {
	return poses[m.Sites[site].Body].Then(m.Sites[site].Pose)
}
