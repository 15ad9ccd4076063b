package render

import (
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

// endless stands in for the size of a plane that has none.
const endless = 1e7

// outline is a geom on its link, with a box and a sphere that hold it.
type outline struct {
	Link        int
	Position    mgl64.Vec3
	Orientation mgl64.Quat
	HalfSizes   mgl64.Vec3
	Radius      float64
}

// mount is a camera or a light on its link. One that tracks is on the world, and its anchor shifts it.
type mount struct {
	Mode                   mjcf.Tracking
	Link                   int
	Position               mgl64.Vec3
	Orientation            mgl64.Quat
	FirstAnchor, EndAnchor int
}

// anchor is one of the points whose weighted mean a mount tracks or aims at.
type anchor struct {
	Link     int
	Position mgl64.Vec3
	Share    float64
}

type placing struct {
	*scene
	plan    *physics.Plan
	mounts  []mount
	anchors []anchor
}

// placeProgram has the model's kinematics, and is the same for all outputs.
func (s *scene) placeProgram(plan *physics.Plan, team int) (device.Program, error) {
	program, err := plan.Program("placing", "place.cu", files)
	if err != nil {
		return program, err
	}
	p := placing{scene: s, plan: plan}
	p.addMount(s.camera.Mounting)
	for _, light := range s.Lights {
		p.addMount(light.Mounting)
	}
	var outlines []outline
	for _, id := range s.shown {
		g := &s.model.Geoms[id]
		on, half := plan.Mount(g.Body), s.model.HalfSizes(g)
		pose := on.Pose.Then(g.Pose)
		half = mgl64.Vec3{min(half[0], endless), min(half[1], endless), half[2]}
		outlines = append(outlines, outline{on.Link, pose.Pos, pose.Quat, half, min(1.001*s.model.Radius(g), endless)})
	}
	h := s.header()
	device.Declare[placeArgs](h)
	device.Table(h, "outlines", outlines)
	device.Table(h, "mounts", p.mounts)
	device.Table(h, "anchors", p.anchors)
	program.Files["scene.h"] = h.String()
	return program, program.SetTarget(device.Target{Team: team, ResidentWarps: 16, Float64: plan.Float64()})
}

func (p *placing) addMount(m mjcf.Mounting) {
	on, first := p.plan.Mount(m.Body), len(p.anchors)
	pose := on.Pose.Then(m.Pose)
	switch {
	case m.Mode == mjcf.Track || m.Mode == mjcf.TrackCom:
		on.Link, pose = 0, p.rest[m.Body].Then(m.Pose)
		pose.Pos = pose.Pos.Sub(p.addAnchors(m.Body, m.Mode == mjcf.TrackCom))
	case m.Mode != mjcf.Fixed && m.Target >= 0:
		p.addAnchors(m.Target, m.Mode == mjcf.TargetBodyCom)
	default:
		m.Mode = mjcf.Fixed
	}
	p.mounts = append(p.mounts, mount{m.Mode, on.Link, pose.Pos, pose.Quat, first, len(p.anchors)})
}

// addAnchors adds a body's origin, or its subtree's centre of mass, and returns where that is at rest.
func (p *placing) addAnchors(root int, centreOfMass bool) mgl64.Vec3 {
	var whole anchor // Share is a mass and Position a moment, until the end
	byLink := map[int]anchor{}
	for id := root; centreOfMass && id < len(p.model.Bodies) && (id == root || p.model.Bodies[id].Parent >= root); id++ {
		body, on := &p.model.Bodies[id], p.plan.Mount(id)
		if sum := byLink[on.Link]; body.Mass > 0 {
			byLink[on.Link] = anchor{on.Link, sum.Position.Add(on.Pose.Point(body.Frame.Pos).Mul(body.Mass)), sum.Share + body.Mass}
			whole.Position, whole.Share = whole.Position.Add(p.rest[id].Point(body.Frame.Pos).Mul(body.Mass)), whole.Share+body.Mass
		}
	}
	if whole.Share == 0 {
		on := p.plan.Mount(root)
		p.anchors = append(p.anchors, anchor{on.Link, on.Pose.Pos, 1})
		return p.rest[root].Pos
	}
	for _, link := range slices.Sorted(maps.Keys(byLink)) {
		sum := byLink[link]
		p.anchors = append(p.anchors, anchor{link, sum.Position.Mul(1 / sum.Share), sum.Share / whole.Share})
	}
	return whole.Position.Mul(1 / whole.Share)
}

// header declares what both programs know.
func (s *scene) header() *device.Header {
	h := &device.Header{}
	centre, _ := s.camera.Window(s.Width, s.Height)
	pixel := s.pixelSize()
	h.Constant("WIDTH", s.Width)
	h.Constant("HEIGHT", s.Height)
	h.Constant("FIRST_X", centre[0]-pixel[0]*float64(s.Width-1)/2)
	h.Constant("FIRST_Y", centre[1]+pixel[1]*float64(s.Height-1)/2)
	h.Constant("PIXEL_X", pixel[0])
	h.Constant("PIXEL_Y", -pixel[1])
	h.Constant("ORTHOGRAPHIC", s.camera.Orthographic)
	h.Constant("NEAR", s.Near)
	h.Constant("FAR", min(s.Far, endless))
	h.Constant("GEOMS", len(s.shown))
	h.Constant("LIGHTS", len(s.Lights))
	h.Constant("MOST_CHANNELS", mostChannels)
	device.Declare[film](h)
	return h
}

// pixelSize is at a depth of 1.
func (s *scene) pixelSize() mgl64.Vec2 {
	_, half := s.camera.Window(s.Width, s.Height)
	return mgl64.Vec2{2 * half[0] / float64(s.Width), 2 * half[1] / float64(s.Height)}
}
