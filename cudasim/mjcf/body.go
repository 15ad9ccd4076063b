package mjcf

// mergeWorlds joins every <worldbody> into one.
func mergeWorlds(root Source, worlds []*element) (*element, error) {
	merged := &element{tag: "worldbody", source: root}
	for _, world := range worlds {
		if err := world.read().finish(); err != nil {
			return nil, err
		}
		merged.children = append(merged.children, world.children...)
	}
	return merged, nil
}

func (c *compiler) readWorld(e *element) error {
	c.Bodies = []Body{{Name: "world", Source: e.source, Pose: Identity(), Mocap: -1}}
	if err := c.readContents(e, c.classes[mainClass]); err != nil {
		return err
	}
	c.Bodies[0].Inertial = Inertial{Frame: Identity()}
	return c.checkMasses()
}

func (c *compiler) readBody(e *element, parent int, inherited *class) error {
	a := e.read()
	a.within(len(c.Bodies), MaxBodies, "bodies")
	pose := defaultPose()
	pose.read(a)
	body := Body{
		Mocap: -1,
		Name:  c.register(a, "body", len(c.Bodies)), Source: e.source, Parent: parent, Weld: c.Bodies[parent].Weld,
		Pose: pose.resolve(a, &c.settings), FirstJoint: len(c.Joints),
	}
	a.choose("simple", &body.neverSimple, "auto", "false")
	inherited = c.class(a, "childclass", inherited)
	a.only("mocap", "false")
	a.onlyZero("gravcomp")
	a.ignore("user", "sleep")
	if err := a.finish(); err != nil {
		return err
	}
	c.Bodies = append(c.Bodies, body)
	return c.readContents(e, inherited)
}

// readContents fills the last body: joints, then geoms and inertia, then children.
func (c *compiler) readContents(e *element, inherited *class) error {
	id := len(c.Bodies) - 1
	for _, child := range e.children {
		switch child.tag {
		case "joint", "freejoint", "inertial":
			if id == 0 {
				return child.source.Errorf("the world cannot have a <%s>", child.tag)
			}
			if child.tag == "inertial" {
				continue
			}
			if err := c.readJoint(child, inherited); err != nil {
				return err
			}
		case "geom", "body", "site", "camera", "light":
		default:
			return unsupported(child, e)
		}
	}
	if err := c.readGeomsAndInertia(e, inherited); err != nil {
		return err
	}
	for _, child := range e.named("body") {
		if err := c.readBody(child, id, inherited); err != nil {
			return err
		}
	}
	return nil
}

func (c *compiler) readGeomsAndInertia(e *element, inherited *class) error {
	body := &c.Bodies[len(c.Bodies)-1]
	var parts []Inertial
	for _, child := range e.named("geom") {
		part, err := c.readGeom(child, inherited)
		if err != nil {
			return err
		}
		parts = append(parts, part)
	}
	// MuJoCo gives a massless body its own pose as its inertial frame, which moves its InvWeight.
	body.Inertial = Inertial{Frame: body.Pose}
	explicit := e.named("inertial")
	if len(explicit) > 1 {
		return explicit[1].source.Errorf("a body has at most one <inertial>")
	}
	if len(explicit) == 1 {
		var err error
		if body.Inertial, err = c.readInertial(explicit[0]); err != nil {
			return err
		}
	}
	fromGeoms := c.settings.inertiaFromGeom == always || c.settings.inertiaFromGeom == auto && len(explicit) == 0
	if combined := Combine(parts); fromGeoms && combined.Mass > 0 {
		body.Inertial = combined
	}
	return nil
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
