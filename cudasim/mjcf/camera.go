package mjcf

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Tracking is how a camera or a light follows the bodies. It is numbered as mjtCamLight.
type Tracking int

// The modes of tracking.
const (
	Fixed         Tracking = iota // to its body
	Track                         // keeps its offset from its body, and its direction, in the world
	TrackCom                      // the same, from the centre of mass of its body's subtree
	TargetBody                    // rides its body, and turns to the target
	TargetBodyCom                 // the same, to the centre of mass of the target's subtree
)

// Mounting places a camera or a light, which points along its -z axis.
type Mounting struct {
	Name   string
	Source Source
	Body   int
	Pose   Pose // in the body
	Mode   Tracking
	Target int // a body, or -1

	targetName string
}

func (m *Mounting) read(a *attributes) {
	keyword(a, "mode", &m.Mode, "fixed", "track", "trackcom", "targetbody", "targetbodycom")
	a.word("target", &m.targetName)
}

// mount puts it on the last body.
func (c *compiler) mount(m *Mounting, a *attributes, pose Pose) {
	m.Name, m.Source, m.Body, m.Pose = a.text("name"), a.element.source, len(c.Bodies)-1, pose
}

func (c *compiler) findTarget(m *Mounting) error {
	var found bool
	if m.Target, found = c.names[label{"body", m.targetName}]; !found {
		if m.Target = -1; m.targetName != "" {
			return m.Source.Errorf("no body is named %q, which is this one's target", m.targetName)
		}
	}
	return nil
}

// Camera has x to the right of its image, and y up.
type Camera struct {
	Mounting
	Orthographic bool
	FovY         float64 // in degrees; the view's height if it is orthographic
	// With a SensorSize, these give the view in place of FovY. All have one unit of length.
	SensorSize, Focal, Principal mgl64.Vec2

	pixels float64
}

// Window returns the centre and the half sizes of what an image of this shape shows at a depth of 1.
func (c *Camera) Window(width, height int) (centre, half mgl64.Vec2) {
	if c.SensorSize[1] > 0 && !c.Orthographic {
		return mgl64.Vec2{c.Principal[0] / c.Focal[0], -c.Principal[1] / c.Focal[1]},
			mgl64.Vec2{c.SensorSize[0] / c.Focal[0] / 2, c.SensorSize[1] / c.Focal[1] / 2}
	}
	if half[1] = c.FovY / 2; !c.Orthographic {
		half[1] = math.Tan(mgl64.DegToRad(half[1]))
	}
	half[0] = half[1] * float64(width) / float64(height)
	return centre, half
}

type cameraSpec struct {
	Camera
	pose                                   poseSpec
	resolution, focalPixel, principalPixel mgl64.Vec2
}

func defaultCamera() cameraSpec {
	return cameraSpec{Camera: Camera{FovY: 45}, pose: defaultPose(), resolution: mgl64.Vec2{1, 1}}
}

func (s *cameraSpec) read(a *attributes) {
	s.Mounting.read(a)
	s.pose.read(a)
	a.vector("resolution", s.resolution[:])
	a.choose("projection", &s.Orthographic, "perspective", "orthographic")
	a.number("fovy", &s.FovY)
	a.vector("sensorsize", s.SensorSize[:])
	a.vector("focal", s.Focal[:])
	a.vector("principal", s.Principal[:])
	a.vector("focalpixel", s.focalPixel[:])
	a.vector("principalpixel", s.principalPixel[:])
	a.ignore("ipd", "output", "user")
}

func (s *cameraSpec) finishLens(a *attributes) {
	for i, size := range s.SensorSize {
		if s.focalPixel[i] != 0 {
			s.Focal[i] = s.focalPixel[i] * size / s.resolution[i]
		}
		if s.principalPixel[i] != 0 {
			s.Principal[i] = s.principalPixel[i] * size / s.resolution[i]
		}
		if s.SensorSize[1] > 0 && min(size, s.Focal[i], s.resolution[i]) <= 0 {
			a.fail("sensorsize needs a positive focal length and resolution")
		}
	}
	if s.FovY <= 0 || s.FovY >= 180 && !s.Orthographic {
		a.fail("fovy must be positive, and under 180 degrees")
	}
}

// readCamera fails only for a camera that a sensor names.
func (c *compiler) readCamera(e placed) (err error) {
	a := e.read()
	s := a.class("class", e.class).camera
	s.read(a)
	c.mount(&s.Mounting, a, e.frame.Then(s.pose.resolve(a)))
	if c.used.named[label{"camera", s.Name}] {
		c.register(a, "camera", len(c.cameras))
		err = a.err
	}
	s.finishLens(a)
	a.finishVisual()
	s.pixels = s.resolution[0] * s.resolution[1]
	c.cameras = append(c.cameras, s.Camera)
	return err
}
