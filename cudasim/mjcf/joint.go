package mjcf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

var jointTypeNames = []string{"free", "ball", "slide", "hinge"}

type jointSpec struct {
	Joint
	limit, actuatorForce limitSpec
	springRef            float64
	align                tristate
}

func defaultJoint() jointSpec {
	return jointSpec{Joint: Joint{Type: Hinge, Axis: mgl64.Vec3{0, 0, 1}, Softness: defaultSoftness(), FrictionSoftness: defaultSoftness()}}
}

func (j *jointSpec) read(a *attributes) {
	keyword(a, "type", &j.Type, jointTypeNames...)
	a.vector("pos", j.Pos[:])
	a.vector("axis", j.Axis[:])
	readLinearTerm(a, "stiffness", &j.Stiffness)
	readLinearTerm(a, "damping", &j.Damping)
	a.nonNegative("armature", &j.Armature)
	a.number("ref", &j.ref)
	a.number("springref", &j.springRef)
	a.number("margin", &j.Margin)
	j.limit.read(a, "limited", "range")
	j.actuatorForce.read(a, "actuatorfrclimited", "actuatorfrcrange")
	a.softness("solreflimit", "solimplimit", &j.Softness)
	a.nonNegative("frictionloss", &j.FrictionLoss)
	a.softness("solreffriction", "solimpfriction", &j.FrictionSoftness)
	a.vector("springdamper", j.springDamper[:])
	a.boolean("actuatorgravcomp", &j.ActuatorGravComp)
	a.ignore("group", "user")
}

// readLinearTerm reads an attribute that may list the coefficients of a polynomial.
func readLinearTerm(a *attributes, name string, into *float64) {
	terms := []float64{*into, 0, 0}
	if a.prefix(name, terms); slices.ContainsFunc(terms[1:], nonZero) {
		a.unsupported("polynomial %s", name)
	}
	*into = terms[0]
}

func jointOf(a *attributes, inherited *class) jointSpec {
	j := defaultJoint()
	if a.element.tag == "freejoint" { // takes no defaults
		j.Type = Free
		a.tristate("align", &j.align)
		a.ignore("group")
	} else {
		j = a.class("class", inherited).joint
		j.read(a)
	}
	return j
}

// readJoint adds a <joint> or a <freejoint> to the last body.
func (c *compiler) readJoint(e placed) (jointSpec, error) {
	a := e.read()
	j := jointOf(a, e.class)
	j.Pos, j.Axis = e.frame.Point(j.Pos), e.frame.Quat.Rotate(j.Axis)
	c.indices[e.element] = len(c.Joints)
	j.Name, j.Source, j.Body = c.register(a, "joint", len(c.Joints)), e.source, len(c.Bodies)-1
	j.FirstQpos, j.FirstDof = len(c.Qpos0), len(c.Dofs)
	a.within(len(c.Dofs)+j.Type.Dofs(), MaxDofs, "degrees of freedom")
	j.resolve(a)
	body := &c.Bodies[j.Body]
	c.checkAmongSiblings(a, j.Type, body)

	rest := []float64{1, 0, 0, 0}
	switch j.Type {
	case Free:
		rest = body.Pose.Values()
		fallthrough
	case Ball:
		c.Qpos0, c.QposSpring = append(c.Qpos0, rest...), append(c.QposSpring, rest...)
	case Hinge:
		c.Qpos0, c.QposSpring = append(c.Qpos0, a.settings().radians(j.ref)), append(c.QposSpring, a.settings().radians(j.springRef))
	case Slide:
		c.Qpos0, c.QposSpring = append(c.Qpos0, j.ref), append(c.QposSpring, j.springRef)
	}
	for range j.Type.Dofs() {
		c.Dofs = append(c.Dofs, Dof{Joint: len(c.Joints)})
	}
	c.Joints = append(c.Joints, j.Joint)
	body.JointCount++
	body.Weld, body.WeldID = j.Body, j.Body
	return j, a.finishLeaf()
}

func (j *jointSpec) resolve(a *attributes) {
	settings := a.settings()
	if j.Type == Free {
		j.Pos, j.limit.limited = mgl64.Vec3{}, never
	}
	if j.Type == Free || j.Type == Ball {
		j.Axis, j.actuatorForce.limited = mgl64.Vec3{0, 0, 1}, never
	}
	j.Axis = direction(a, "axis", j.Axis)
	j.Limit = j.limit.resolve(a, "range")
	j.ActuatorForce = j.actuatorForce.resolve(a, "actuatorfrcrange")
	j.Softness.check(a, "solreflimit")
	j.FrictionSoftness.check(a, "solreffriction")
	if j.springDamper != [2]float64{} && min(j.springDamper[0], j.springDamper[1]) <= 0 {
		a.fail("springdamper takes two positive numbers")
	}
	if j.Type == Ball && j.Limit.Limited && j.Limit.Range[0] != 0 {
		a.fail("a ball joint's range must start at 0")
	}
	if j.Type != Slide && j.Limit.Limited {
		j.Limit.Range = [2]float64{settings.radians(j.Limit.Range[0]), settings.radians(j.Limit.Range[1])}
	}
}

func (c *compiler) checkAmongSiblings(a *attributes, kind JointType, body *Body) {
	dofs := kind.Dofs()
	for _, earlier := range c.Joints[body.FirstJoint:] {
		dofs += earlier.Type.Dofs()
		if earlier.Type == Ball && kind != Slide {
			a.fail("a ball joint cannot be followed by another rotation in its body")
		}
	}
	if dofs > 6 {
		a.fail("a body has at most 6 degrees of freedom")
	}
	if body.Mocap >= 0 {
		a.fail("a mocap body cannot have joints")
	}
	if kind == Free && body.Parent != 0 {
		a.fail("a free joint must be on a child of the world")
	}
}
