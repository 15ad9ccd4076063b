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

// cameraSpec is as much of a camera as sensors see. Nothing in it is checked, since it moves nothing.
type cameraSpec struct {
	pose       poseSpec
	tracks     bool
	resolution [2]float64
}

type camera struct {
	body   int
	pose   Pose
	tracks bool // so it is not fixed to its body
	pixels float64
}

func defaultCamera() cameraSpec { return cameraSpec{pose: defaultPose(), resolution: [2]float64{1, 1}} }

func (s *cameraSpec) read(a *attributes) {
	s.pose.read(a)
	a.vector("resolution", s.resolution[:])
	if mode, present := a.lookup("mode"); present {
		s.tracks = mode != "fixed"
	}
}

func (c *compiler) readCamera(e placed) error {
	a := e.read()
	if name := (label{"camera", a.text("name")}); c.used.named[name] {
		s := a.class("class", e.class).camera
		s.read(a)
		c.register(a, "camera", len(c.cameras))
		c.cameras = append(c.cameras, camera{len(c.Bodies) - 1, e.frame.Then(s.pose.resolve(a)), s.tracks, s.resolution[0] * s.resolution[1]})
	}
	return a.err
}
