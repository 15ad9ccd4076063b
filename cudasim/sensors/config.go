// Package sensors has Isaac Lab's sensors: contact, frame transformer, IMU, PVA, joint wrench and
// ray caster. Each is a device function that a task's step can call, and that a Scene runs as a
// launch of its own.
package sensors

import (
	"errors"
	"fmt"
	"math"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// Limits on one world's sensors.
const (
	MaxFrames  = 4096 // or bodies, of one sensor
	MaxHistory = 1024
	MaxRays    = 1 << 20
)

// MaxOutputs limits a sensor's bodies, frames or rays over all worlds.
const MaxOutputs = 1 << 28

// Config chooses a model's sensors. One that names no body is absent.
type Config struct {
	Contact          ContactConfig
	FrameTransformer FrameTransformerConfig
	IMU, PVA         []Frame
	// JointWrench names bodies that have joints.
	JointWrench []string
	RayCaster   RayCasterConfig
}

// Check refuses the sizes and settings that no model could have in so many worlds.
func (c Config) Check(worlds int) error {
	if err := errors.Join(c.Contact.check(), c.RayCaster.check()); err != nil {
		return err
	}
	frames := max(len(c.Contact.Bodies), len(c.FrameTransformer.Targets), len(c.IMU), len(c.PVA), len(c.JointWrench))
	if frames > MaxFrames {
		return fmt.Errorf("a sensor has %d bodies or frames, and the limit is %d", frames, MaxFrames)
	}
	if outputs := max(1, frames, len(c.Contact.Bodies)*c.Contact.History, c.RayCaster.rays()); worlds > MaxOutputs/outputs {
		return fmt.Errorf("%d worlds with %d outputs each are more than a sensor's limit of %d", worlds, outputs, MaxOutputs)
	}
	return nil
}

// Frame is fixed to a body.
type Frame struct {
	Body   string
	Offset mjcf.Pose // a zero quaternion does not turn it
}

// ContactConfig describes a contact sensor.
type ContactConfig struct {
	Bodies []string
	// History is how many of the latest forces are kept.
	History int
	// Threshold is the force in newtons above which the timers count a body as in contact.
	Threshold float64
}

// FrameTransformerConfig describes a frame transformer.
type FrameTransformerConfig struct {
	Source  Frame
	Targets []Frame
}

// ContactTimes holds a body's timers, in seconds. One of Air and Contact is always zero.
type ContactTimes struct {
	Air, Contact float32
	// LastAir and LastContact are the lengths of the latest flight and contact that have ended.
	LastAir, LastContact float32
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat32 }

func (c ContactConfig) check() error {
	if c.History < 0 || c.History > MaxHistory {
		return fmt.Errorf("contact sensor: the history's length must be from 0 to %d, not %d", MaxHistory, c.History)
	}
	if c.Threshold < 0 || !finite(c.Threshold) {
		return fmt.Errorf("contact sensor: the threshold must be finite and not negative, not %g", c.Threshold)
	}
	return nil
}
