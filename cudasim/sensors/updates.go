package sensors

import "github.com/simbench/simbench/cudasim/device"

// Sensor is what the sensors of a Scene share. Their arrays go by world, and then by row.
type Sensor struct {
	// Update computes all the outputs, in one launch.
	Update device.Call
	// Rows is the number of bodies, frames or rays in each world.
	Rows int
}

// Contact holds the net normal force on each body, in the world's axes.
type Contact struct {
	Sensor
	Forces device.Buffer[float32]
	// History goes by world, by age from the newest, and by body. An update that follows a step adds to it.
	History device.Buffer[float32]
	Times   device.Buffer[ContactTimes]

	stale bool
}

// Advance notes that the scene has stepped. A sensor with a history launches its update now, and
// any other leaves that to Refresh. Neither waits for the device.
func (c *Contact) Advance() error {
	if c.stale = true; c.History.Len() == 0 {
		return nil
	}
	return c.Refresh()
}

// Refresh launches the update that Advance put off, if there is one. Call it before reading.
func (c *Contact) Refresh() error {
	if !c.stale {
		return nil
	}
	c.stale = false
	return c.Update.Launch()
}

// Poses holds positions, quaternions as x, y, z, w, and the two side by side.
type Poses struct{ Pos, Quat, Pose device.Buffer[float32] }

// FrameTransformer has a row for each target.
type FrameTransformer struct {
	Sensor
	// Source, which has one row, and Targets are in the world.
	Source, Targets, TargetsInSource Poses
}

// IMU reads along each frame's own axes. At rest it accelerates upwards.
type IMU struct {
	Sensor
	AngVel, LinAcc device.Buffer[float32]
}

// PVA holds each frame's pose in the world, and vectors along its own axes. At rest it does not accelerate.
type PVA struct {
	Sensor
	Poses
	ProjectedGravity, LinVel, AngVel, LinAcc, AngAcc device.Buffer[float32]
}

// JointWrench holds what each body receives through its joint, along its own axes and about the anchor.
type JointWrench struct {
	Sensor
	Force, Torque device.Buffer[float32]
}

// RayCaster holds where the rays hit, in the world, with x varying fastest. A miss is infinite.
type RayCaster struct {
	Sensor
	Hits device.Buffer[float32]
}

type (
	floats      = device.Pointer[float32]
	poseArrays  struct{ Pos, Quat, Pose floats }
	contactArgs struct {
		Records         records
		Forces, History floats
		Times           device.Pointer[ContactTimes]
		StepsSeen       device.Pointer[uint32]
	}
	transformerArgs struct {
		Records                          records
		Source, Targets, TargetsInSource poseArrays
	}
	imuArgs struct {
		Records        records
		AngVel, LinAcc floats
	}
	pvaArgs struct {
		Records                                          records
		Poses                                            poseArrays
		ProjectedGravity, LinVel, AngVel, LinAcc, AngAcc floats
	}
	wrenchArgs struct {
		Records       records
		Force, Torque floats
	}
	rayArgs struct {
		Records       records
		Heights, Hits floats
	}
)

func declareUpdates(h *device.Header) {
	device.Declare[poseArrays](h)
	device.Declare[contactArgs](h)
	device.Declare[transformerArgs](h)
	device.Declare[imuArgs](h)
	device.Declare[pvaArgs](h)
	device.Declare[wrenchArgs](h)
	device.Declare[rayArgs](h)
}

// builder allocates the sensors' outputs and binds their kernels.
type builder struct {
	*Layout
	scope   *device.Scope
	module  device.Module
	records records
	worlds  int
	plain   bool
}

// output fills in one of a sensor's arrays, and returns it as the kernel's argument.
func output[T any](b builder, buffer *device.Buffer[T], perWorld int) device.Pointer[T] {
	*buffer = device.Alloc[T](b.scope, b.worlds*perWorld)
	return buffer.Pointer()
}

func (b builder) poses(p *Poses, rows int) poseArrays {
	return poseArrays{output(b, &p.Pos, 3*rows), output(b, &p.Quat, 4*rows), output(b, &p.Pose, 7*rows)}
}

func bind[Args any](b builder, kernel string, rows int, args Args) Sensor {
	call := device.Bind(b.module, kernel, &args, b.worlds*rows)
	if !b.plain {
		call = b.scope.Capture(call).Call
	}
	return Sensor{call, rows}
}

func (b builder) contact() *Contact {
	s, n := &Contact{}, len(b.contacts)
	if n == 0 {
		return nil
	}
	s.Sensor = bind(b, "updateContact", n, contactArgs{
		b.records, output(b, &s.Forces, 3*n), output(b, &s.History, 3*n*b.config.Contact.History), output(b, &s.Times, n),
		device.Alloc[uint32](b.scope, b.worlds*n).Pointer(),
	})
	return s
}

func (b builder) frameTransformer() *FrameTransformer {
	s, n := &FrameTransformer{}, len(b.targets)
	if n == 0 {
		return nil
	}
	s.Sensor = bind(b, "updateFrameTransformer", n, transformerArgs{b.records, b.poses(&s.Source, 1), b.poses(&s.Targets, n), b.poses(&s.TargetsInSource, n)})
	return s
}

func (b builder) imu() *IMU {
	s, n := &IMU{}, len(b.imus)
	if n == 0 {
		return nil
	}
	s.Sensor = bind(b, "updateImu", n, imuArgs{b.records, output(b, &s.AngVel, 3*n), output(b, &s.LinAcc, 3*n)})
	return s
}

func (b builder) pva() *PVA {
	s, n := &PVA{}, len(b.pvas)
	if n == 0 {
		return nil
	}
	s.Sensor = bind(b, "updatePva", n, pvaArgs{
		b.records, b.poses(&s.Poses, n), output(b, &s.ProjectedGravity, 3*n),
		output(b, &s.LinVel, 3*n), output(b, &s.AngVel, 3*n), output(b, &s.LinAcc, 3*n), output(b, &s.AngAcc, 3*n),
	})
	return s
}

func (b builder) jointWrench() *JointWrench {
	s, n := &JointWrench{}, len(b.wrenches)
	if n == 0 {
		return nil
	}
	s.Sensor = bind(b, "updateJointWrench", n, wrenchArgs{b.records, output(b, &s.Force, 3*n), output(b, &s.Torque, 3*n)})
	return s
}

func (b builder) rayCaster(heights floats) *RayCaster {
	s, n := &RayCaster{}, b.Rays()
	if n == 0 {
		return nil
	}
	s.Sensor = bind(b, "updateRayCaster", n, rayArgs{b.records, heights, output(b, &s.Hits, 3*n)})
	return s
}
