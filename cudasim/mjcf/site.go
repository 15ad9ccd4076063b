package mjcf

import "github.com/go-gl/mathgl/mgl64"

func defaultSite() shapeSpec {
	return shapeSpec{kind: Sphere, size: mgl64.Vec3{0.005, 0.005, 0.005}, pose: defaultPose()}
}

func (s *shapeSpec) readSite(a *attributes) {
	s.read(a)
	a.ignore("group", "material", "rgba", "user")
}

func (c *compiler) readSite(e placed) error {
	a := e.read()
	a.within(len(c.Sites)+1, MaxElements, "sites")
	s := a.class("class", e.class).site
	if s.readSite(a); s.kind.sizes() == 0 {
		a.fail("a site cannot be a %s", s.kind)
	}
	pose := e.frame.Then(s.place(a))
	c.Sites = append(c.Sites, Site{c.register(a, "site", len(c.Sites)), e.source, s.kind, len(c.Bodies) - 1, pose, s.size})
	return a.finishLeaf()
}
