package mjcf

import (
	"cmp"
	"slices"
)

func (c *compiler) readWorld() error {
	world := c.doc.world
	c.Bodies = []Body{{Name: "world", Source: world.source, Pose: Identity(), Mocap: -1}}
	parts, err := contents(world, Identity(), c.doc.classes[mainClass])
	if err != nil {
		return err
	}
	if misplaced := withTags(parts, "joint", "freejoint", "inertial"); len(misplaced) > 0 {
		return misplaced[0].source.Errorf("the world cannot have a <%s>", misplaced[0].tag)
	}
	_, children, err := c.readRigidParts(parts, Identity(), Identity(), &c.doc.settings, world.source)
	if err != nil {
		return err
	}
	c.Bodies[0].Inertial = Inertial{Frame: Identity()}
	return c.readChildren(children, 0)
}

// bodySpec is a <body> whose attributes have been read.
type bodySpec struct {
	Body
	attributes *attributes
	mocap      bool
	parts      []placed
}

func readBodySpec(e placed) (bodySpec, error) {
	a := e.read()
	b := bodySpec{Body: Body{Name: a.text("name"), Source: e.source, Pose: e.frame.Then(a.pose()), Mocap: -1}, attributes: a}
	a.choose("simple", &b.neverSimple, "auto", "false")
	a.boolean("mocap", &b.mocap)
	a.number("gravcomp", &b.GravComp)
	a.ignore("user", "sleep")
	var err error
	b.parts, err = contents(e.element, Identity(), childClass(a, e.class))
	return b, cmp.Or(a.finish(), err)
}

func (c *compiler) readChildren(children []bodySpec, parent int) error {
	for _, child := range children {
		if err := c.readBody(child, parent); err != nil {
			return err
		}
	}
	return nil
}

func (c *compiler) readBody(b bodySpec, parent int) error {
	a, id := b.attributes, len(c.Bodies)
	a.within(id, MaxBodies, "bodies")
	c.register(a, "body", id)
	b.Parent, b.Weld, b.WeldID, b.FirstJoint = parent, c.Bodies[parent].Weld, c.Bodies[parent].WeldID, len(c.Joints)
	if b.mocap {
		if parent != 0 {
			a.fail("a mocap body must be a child of the world")
		}
		b.Mocap, b.WeldID, c.indices[a.element] = c.Mocaps, id, c.Mocaps
		c.Mocaps++
	}
	if a.err != nil {
		return a.err
	}
	c.Bodies = append(c.Bodies, b.Body)
	align := false
	for _, e := range withTags(b.parts, "joint", "freejoint") {
		joint, err := c.readJoint(e)
		if err != nil {
			return err
		}
		align = joint.Type == Free && (joint.align == always || joint.align == auto && a.settings().alignFree)
	}
	inertial, children, err := c.readRigidParts(b.parts, Identity(), b.Pose, a.settings(), b.Source)
	if err != nil {
		return err
	}
	if c.Bodies[id].Inertial = inertial; align && len(withTags(b.parts, "body")) == 0 {
		c.alignWithInertia(id)
	}
	return c.readChildren(children, id)
}

// readRigidParts adds geoms, sites, cameras and lights to the last body, with those of any children that
// are fused into it. It returns their inertia and the children that remain.
func (c *compiler) readRigidParts(parts []placed, frame, own Pose, settings *compilerSettings, at Source) (Inertial, []bodySpec, error) {
	inertial, err := c.readShapes(parts, frame, own, settings)
	if err != nil {
		return inertial, nil, err
	}
	if !inertial.bound(settings) {
		if explicit := withTags(parts, "inertial"); len(explicit) > 0 {
			at = explicit[0].source
		}
		return inertial, nil, at.Errorf("<inertial>: the moments of inertia must not be negative, and no one may exceed the sum of the other two")
	}
	var children []bodySpec
	for _, e := range withTags(parts, "body") {
		e.frame = frame.Then(e.frame)
		child, err := readBodySpec(e)
		if err != nil {
			return inertial, nil, err
		}
		if !c.fuses(child) {
			children = append(children, child)
			continue
		}
		added, grandchildren, err := c.readRigidParts(child.parts, child.Pose, Identity(), child.attributes.settings(), child.Source)
		if err != nil {
			return inertial, nil, err
		}
		if children = append(children, grandchildren...); added.Mass > tiny {
			inertial = Combine([]Inertial{inertial, added})
		}
	}
	return inertial, children, nil
}

// fuses says whether fusestatic merges a body into its parent.
func (c *compiler) fuses(b bodySpec) bool {
	return c.doc.settings.fuseStatic && !b.mocap && !c.used.named[label{"body", b.Name}] &&
		!slices.ContainsFunc(b.parts, func(e placed) bool {
			return e.tag == "joint" || e.tag == "freejoint" || e.tag == "site" && c.used.loadsOn[e.attrs["name"]]
		})
}

// readShapes reads one <body>'s geoms, sites, cameras, lights and inertia. MuJoCo gives a massless body
// its own pose as its inertial frame, which moves its InvWeight.
func (c *compiler) readShapes(parts []placed, frame, own Pose, settings *compilerSettings) (inertial Inertial, err error) {
	inertial.Frame = own
	explicit := withTags(parts, "inertial")
	if len(explicit) > 1 {
		return inertial, explicit[1].source.Errorf("a body has at most one <inertial>")
	}
	if len(explicit) == 1 { // which MuJoCo places in its body, whatever frames lie between
		inertial, err = readInertial(explicit[0].element)
		inertial = inertial.within(frame)
	}
	fromGeoms := settings.inertiaFromGeom == always || settings.inertiaFromGeom == auto && len(explicit) == 0
	var masses []Inertial
	for _, e := range parts {
		if err != nil {
			return inertial, err
		}
		switch e.frame = frame.Then(e.frame); e.tag {
		case "geom":
			var mass Inertial
			mass, err = c.readGeom(e, fromGeoms && len(c.Bodies) > 1)
			masses = append(masses, mass)
		case "site":
			err = c.readSite(e)
		case "camera":
			err = c.readCamera(e)
		case "light":
			c.readLight(e)
		}
	}
	if combined := Combine(masses); combined.Mass > 0 {
		inertial = combined
	}
	return inertial, err
}

// alignWithInertia moves the last body's frame to its inertial frame, and leaves its parts where they are.
func (c *compiler) alignWithInertia(id int) {
	body := &c.Bodies[id]
	back := body.Frame.Inverse()
	body.Pose, body.Frame = body.Pose.Then(body.Frame), Identity()
	first := c.Joints[body.FirstJoint].FirstQpos
	copy(c.Qpos0[first:], body.Pose.Values())
	copy(c.QposSpring[first:], body.Pose.Values())
	for i := len(c.Geoms) - 1; i >= 0 && c.Geoms[i].Body == id; i-- {
		c.Geoms[i].Pose = back.Then(c.Geoms[i].Pose)
	}
	for i := len(c.Sites) - 1; i >= 0 && c.Sites[i].Body == id; i-- {
		c.Sites[i].Pose = back.Then(c.Sites[i].Pose)
	}
	for i := len(c.cameras) - 1; i >= 0 && c.cameras[i].Body == id; i-- {
		c.cameras[i].Pose = back.Then(c.cameras[i].Pose)
	}
	for i := len(c.lights) - 1; i >= 0 && c.lights[i].Body == id; i-- {
		c.lights[i].Pose = back.Then(c.lights[i].Pose)
	}
}

// checkMasses requires each moving body, or one welded to it, to have mass and inertia.
func (c *compiler) checkMasses() error {
	massive := map[int]bool{}
	for _, body := range c.Bodies {
		if min(body.Mass, body.Moments[0], body.Moments[1], body.Moments[2]) >= MinValue {
			massive[body.Weld] = true
		}
	}
	for id, body := range c.Bodies {
		if body.JointCount > 0 && !massive[id] {
			return body.Source.Errorf("a body with joints needs a positive mass and inertia")
		}
	}
	return nil
}
