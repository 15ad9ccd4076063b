package sensors

import (
	"embed"
	"errors"
	"fmt"
	"maps"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

//go:embed kernels
var kernels embed.FS

// mount is a Frame on the link that carries its body.
type mount struct {
	Link, Body  int
	Position    mgl64.Vec3
	Orientation mgl64.Quat
}

// Layout is a Config fitted to a model: the tables that the device functions read.
type Layout struct {
	config Config

	contacts, sources, targets, imus, pvas, wrenches, casters []mount
	terrain
}

// NewLayout finds the sensors' bodies in the plan's model.
func NewLayout(plan *physics.Plan, config Config) (*Layout, error) {
	if err := config.Check(1); err != nil {
		return nil, err
	}
	l := &Layout{config: config}
	var failures []error
	place := func(sensor string, frames ...Frame) []mount {
		mounts, err := mountAll(plan, frames)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", sensor, err))
		}
		return mounts
	}
	l.contacts = place("contact sensor", framesOf(config.Contact.Bodies)...)
	if transformer := config.FrameTransformer; transformer.Source.Body != "" || len(transformer.Targets) > 0 {
		l.sources, l.targets = place("frame transformer", transformer.Source), place("frame transformer", transformer.Targets...)
		if len(transformer.Targets) == 0 {
			failures = append(failures, errors.New("frame transformer: it has no target"))
		}
	}
	l.imus, l.pvas = place("IMU", config.IMU...), place("PVA", config.PVA...)
	l.wrenches = place("joint wrench sensor", framesOf(config.JointWrench)...)
	if config.RayCaster.Frame.Body != "" {
		l.casters = place("ray caster", config.RayCaster.Frame)
		failures = append(failures, l.addTerrain(plan, config.RayCaster.Geoms))
	}
	if err := errors.Join(append(failures, checkWrenches(plan.Model(), l.wrenches))...); err != nil {
		return nil, err
	}
	return l, nil
}

func framesOf(bodies []string) (frames []Frame) {
	for _, body := range bodies {
		frames = append(frames, Frame{Body: body})
	}
	return frames
}

func mountAll(plan *physics.Plan, frames []Frame) (mounts []mount, err error) {
	for _, frame := range frames {
		body := plan.Model().BodyNamed(frame.Body)
		if body < 0 || frame.Body == "" {
			return nil, fmt.Errorf("no body is named %q", frame.Body)
		}
		if !finite(frame.Offset.Pos.Len() + frame.Offset.Quat.Len()) {
			return nil, fmt.Errorf("the offset on %q is not finite", frame.Body)
		}
		mounts = append(mounts, mountOn(plan, body, mjcf.Pose{Pos: frame.Offset.Pos, Quat: frame.Offset.Quat.Normalize()}))
	}
	return mounts, nil
}

func mountOn(plan *physics.Plan, body int, offset mjcf.Pose) mount {
	on := plan.Mount(body)
	pose := on.Pose.Then(offset)
	return mount{on.Link, body, pose.Pos, pose.Quat}
}

func checkWrenches(model *mjcf.Model, wrenches []mount) error {
	for _, m := range wrenches {
		if body := &model.Bodies[m.Body]; body.JointCount == 0 {
			return body.Source.Errorf("joint wrench sensor: body %q has no joint", body.Name)
		}
	}
	for _, e := range model.Equalities {
		if len(wrenches) > 0 && e.Active && (e.Type == mjcf.Connect || e.Type == mjcf.Weld) {
			return e.Source.Errorf("a joint wrench sensor is not supported in a model with a connect or a weld")
		}
	}
	return nil
}

// ContactMemory returns how many numbers of each world's memory a task gives the contact sensor.
func (l *Layout) ContactMemory() int { return len(l.contacts) * (4 + 3*(1+l.config.Contact.History)) }

// AddTo lets a program of the same plan include the sensors' device functions.
func (l *Layout) AddTo(program device.Program) error {
	own, err := device.NewProgram("", "", kernels)
	if err != nil {
		return err
	}
	maps.Copy(program.Files, own.Files)
	var h device.Header
	device.Declare[ContactTimes](&h)
	h.Constant("CONTACT_BODIES", len(l.contacts))
	h.Constant("CONTACT_HISTORY", l.config.Contact.History)
	h.Constant("CONTACT_THRESHOLD", l.config.Contact.Threshold)
	h.Constant("TARGET_FRAMES", len(l.targets))
	h.Constant("IMUS", len(l.imus))
	h.Constant("PVAS", len(l.pvas))
	h.Constant("WRENCH_BODIES", len(l.wrenches))
	device.Table(&h, "contactMounts", l.contacts)
	device.Table(&h, "sourceMounts", l.sources)
	device.Table(&h, "targetMounts", l.targets)
	device.Table(&h, "imuMounts", l.imus)
	device.Table(&h, "pvaMounts", l.pvas)
	device.Table(&h, "wrenchMounts", l.wrenches)
	l.writeRayCaster(&h)
	program.Files["sensor_layout.h"] = h.String()
	return nil
}
