package mjcf

import "slices"

type geomSpec struct {
	Geom
	shape                     shapeSpec
	mass, density             float64
	hasMass, hollow           bool
	fitScale                  float64
	mesh, field, materialName string
}

func defaultGeom() geomSpec {
	return geomSpec{
		Geom: Geom{
			Asset: -1, ConType: 1, ConAffinity: 1, ConDim: 3, SolMix: 1,
			Friction: [3]float64{1, 0.005, 0.0001}, Softness: defaultSoftness(), rgba: DefaultRGBA(),
		},
		shape: shapeSpec{kind: Sphere, pose: defaultPose()}, density: 1000, fitScale: 1,
	}
}

func (g *geomSpec) read(a *attributes) {
	g.shape.read(a)
	g.hasMass = a.nonNegative("mass", &g.mass) || g.hasMass
	a.nonNegative("density", &g.density)
	a.boolean("shellinertia", &g.hollow)
	a.number("fitscale", &g.fitScale)
	a.integer("group", &g.Group)
	a.integer("contype", &g.ConType)
	a.integer("conaffinity", &g.ConAffinity)
	a.integer("condim", &g.ConDim)
	a.integer("priority", &g.Priority)
	a.prefix("friction", g.Friction[:])
	a.nonNegative("solmix", &g.SolMix)
	a.softness("solref", "solimp", &g.Softness)
	a.number("margin", &g.Margin)
	a.nonNegative("gap", &g.Gap)
	a.word("mesh", &g.mesh)
	a.word("hfield", &g.field)
	a.word("material", &g.materialName)
	a.visual("rgba", func(own *attributes) { own.vector("rgba", g.rgba[:]) })
	a.only("fluidshape", "none")
	a.onlyZero("adhesion", "surfacevel")
	a.ignore("user", "fluidcoef")
}

// readGeom adds a geom to the last body, and returns what it adds to that body's inertia.
func (c *compiler) readGeom(e placed, weighs bool) (Inertial, error) {
	a := e.read()
	g := a.class("class", e.class).geom
	g.read(a)
	g.Name, g.Source, g.Body, g.Type = a.text("name"), e.source, len(c.Bodies)-1, g.shape.kind
	switch {
	case g.Type > MeshGeom:
		a.unsupported("type %s", g.Type)
		g.standIn()
	case g.Type == Plane && c.Bodies[g.Body].Weld != 0:
		a.fail("a plane must be on a static body")
	case (g.Type == HField) != (g.field != ""), g.Type == MeshGeom && g.mesh == "":
		a.fail("type %s does not fit the mesh and hfield attributes", g.Type)
	}
	checkConDim(a, g.ConDim)
	g.Softness.check(a, "solref")
	g.Pose = e.frame.Then(g.shape.place(a))
	if err := a.finishLeaf(); err != nil {
		return Inertial{}, err
	}
	groups := a.settings().inertiaGroups
	weighs = weighs && float64(g.Group) >= groups[0] && float64(g.Group) <= groups[1] && (g.hasMass && g.mass > 0 || !g.hasMass && g.density > 0)
	collides := g.ConType != 0 || g.ConAffinity != 0 || c.used.paired[g.Name]
	g.findMaterial(a)
	matter, err := c.applyAssets(a, &g, weighs, collides)
	if err != nil {
		return Inertial{}, err
	}
	g.Size = g.shape.size
	if collides || !c.doc.settings.discardVisual || c.used.named[label{"geom", g.Name}] {
		c.register(a, "geom", len(c.Geoms))
		a.within(len(c.Geoms)+1, MaxGeoms, "geoms")
		c.Geoms = append(c.Geoms, g.Geom)
	}
	if !weighs {
		return Inertial{}, a.err
	}
	mass := g.density * matter.extent
	if g.hasMass && matter.extent > tiny {
		mass = g.mass
	}
	return Inertial{Mass: mass, Frame: g.Pose, Moments: matter.moments.Mul(mass)}, a.err
}

// standIn replaces a shape that is refused, so that reading can go on.
func (g *geomSpec) standIn() {
	g.Type, g.shape.kind, g.shape.size[0], g.mesh, g.Asset = Sphere, Sphere, 1, "", -1
}

// primitive checks the size of a geom that is no mesh, and returns its matter.
func (g *geomSpec) primitive(a *attributes) lump {
	g.shape.checkSize(a)
	switch {
	case g.Type == HField:
		return solid(Box, g.shape.size)
	case g.hollow:
		return shell(g.Type, g.shape.size)
	}
	return solid(g.Type, g.shape.size)
}

func checkConDim(a *attributes, condim int) {
	if !slices.Contains([]int{1, 3, 4, 6}, condim) {
		a.fail("condim must be 1, 3, 4 or 6")
	}
}

func (s Softness) check(a *attributes, name string) {
	if (s.Ref[0] > 0) != (s.Ref[1] > 0) {
		a.fail("%s must be two positive numbers or two that are not", name)
	}
}
