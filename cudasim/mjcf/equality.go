package mjcf

import "slices"

var equalityTags = []string{"connect", "weld", "joint", "tendon"}

func defaultEquality() Equality {
	return Equality{
		Active: true, Softness: defaultSoftness(), Frames: [2]Pose{Identity(), Identity()}, TorqueScale: 1, Polynomial: [5]float64{0, 1},
	}
}

func (q *Equality) read(a *attributes) {
	a.boolean("active", &q.Active)
	a.softness("solref", "solimp", &q.Softness)
}

func (c *compiler) readEquality(a *attributes) bool {
	kind := slices.Index(equalityTags, a.element.tag)
	if kind < 0 {
		return false
	}
	q := a.ownClass().equality
	q.read(a)
	q.Name, q.Source, q.Type = c.register(a, "equality", len(c.Equalities)), a.element.source, EqualityType(kind)
	q.Softness.check(a, "solref")
	if q.Type == Weld {
		a.number("torquescale", &q.TorqueScale)
	}
	switch {
	case q.Type == JointEquality:
		if q.Objects = [2]int{c.scalarJoint(a, "joint1"), -1}; a.text("joint2") != "" {
			q.Objects[1] = c.scalarJoint(a, "joint2")
		}
		a.prefix("polycoef", q.Polynomial[:])
	case q.Type == TendonEquality:
		q.Objects = [2]int{c.reference(a, "tendon1", "tendon"), c.optional(a, "tendon2", "tendon", -1)}
		a.prefix("polycoef", q.Polynomial[:])
	case a.text("site1")+a.text("site2") != "":
		c.tieSites(a, &q)
	default:
		c.tieBodies(a, &q)
	}
	if q.Objects[0] == q.Objects[1] && q.sites == nil {
		a.fail("both ends are the same")
	}
	c.Equalities = append(c.Equalities, q)
	a.leaf()
	return true
}

func (c *compiler) tieSites(a *attributes, q *Equality) {
	if a.text("body1")+a.text("body2")+a.text("anchor")+a.text("relpose") != "" {
		a.fail("sites exclude body1, body2, anchor and relpose")
	}
	if q.sites = []int{c.reference(a, "site1", "site"), c.reference(a, "site2", "site")}; a.err != nil {
		return
	}
	for i, site := range q.sites {
		q.Objects[i], q.Frames[i] = c.Sites[site].Body, c.Sites[site].Pose
	}
}

// tieBodies takes the anchor in one body, and finds where it lies in the other at Qpos0.
func (c *compiler) tieBodies(a *attributes, q *Equality) {
	if q.Objects = [2]int{c.reference(a, "body1", "body"), c.optional(a, "body2", "body", 0)}; a.err != nil {
		return
	}
	secondInFirst := c.restPose(q.Objects[0]).Inverse().Then(c.restPose(q.Objects[1]))
	if q.Type == Connect {
		a.require("anchor")
		a.vector("anchor", q.Frames[0].Pos[:])
		q.Frames[1].Pos = secondInFirst.Inverse().Point(q.Frames[0].Pos)
		return
	}
	a.vector("anchor", q.Frames[1].Pos[:])
	q.Frames[0] = secondInFirst.Then(q.Frames[1])
	var given [7]float64
	if a.vector("relpose", given[:]); slices.ContainsFunc(given[3:], nonZero) {
		q.Frames[0] = Pose{[3]float64(given[:3]), unitQuat(given[3:])}
	}
}

// restPose places a body in the world at Qpos0.
func (m *Model) restPose(body int) Pose {
	if body == 0 {
		return Identity()
	}
	return m.restPose(m.Bodies[body].Parent).Then(m.Bodies[body].Pose)
}
