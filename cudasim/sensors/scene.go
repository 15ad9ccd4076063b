package sensors

import (
	"context"
	"errors"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/profiles/span"
)

// Options sizes a scene.
type Options struct {
	physics.Config
	// PlainLaunch makes each update a plain kernel launch instead of a graph.
	PlainLaunch bool
}

// Scene is worlds whose sensors are updated apart from their step. An absent sensor is nil.
//
// As MuJoCo's do, all readings describe the state from which the latest step set out.
type Scene struct {
	*physics.Worlds

	Contact          *Contact
	FrameTransformer *FrameTransformer
	IMU              *IMU
	PVA              *PVA
	JointWrench      *JointWrench
	RayCaster        *RayCaster

	scope *device.Scope
	step  device.Graph
}

// New compiles the kernels and starts every world at rest in the reference configuration.
// Step it before the first update.
func New(ctx context.Context, d *device.Device, model *mjcf.Model, config Config, options Options) (*Scene, error) {
	defer span.Begin("cudasim.sensors", "New").End()
	s := &Scene{scope: d.NewScope()}
	if err := s.build(ctx, d, model, config, options); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Scene) build(ctx context.Context, d *device.Device, model *mjcf.Model, config Config, options Options) error {
	plan, err := physics.NewPlan(model, d.Info.Lanes, options.Tuning, options.Varying...)
	if err != nil {
		return err
	}
	l, err := NewLayout(plan, config)
	if err != nil {
		return err
	}
	if err := config.Check(options.Worlds); err != nil {
		return err
	}
	step, updates, err := l.scenePrograms(plan)
	if err != nil {
		return err
	}
	if s.Worlds, err = physics.NewWorlds(s.scope, plan, options.Worlds); err != nil {
		return err
	}
	heights, err := l.UploadHeights(s.scope)
	if err != nil {
		return err
	}
	b := builder{Layout: l, scope: s.scope, worlds: s.Count, records: l.allocateRecords(s.scope, s.Worlds), plain: options.PlainLaunch}
	s.step = s.scope.Capture(device.Bind(s.scope.Load(ctx, step), "stepScene", &stepArgs{s.State, b.records}, s.Count))
	b.module = s.scope.Load(ctx, updates)
	s.Contact, s.FrameTransformer, s.IMU, s.PVA = b.contact(), b.frameTransformer(), b.imu(), b.pva()
	s.JointWrench, s.RayCaster = b.jointWrench(), b.rayCaster(heights)
	if err := s.scope.Err(); err != nil {
		return err
	}
	return s.SetAll(model.Rest())
}

// scenePrograms returns two programs, because a step takes a team for each world and an update a
// thread for each output.
func (l *Layout) scenePrograms(plan *physics.Plan) (step, updates device.Program, err error) {
	if step, err = l.sceneProgram(plan, "scene", "scene_step.cu"); err != nil {
		return step, updates, err
	}
	if updates, err = l.sceneProgram(plan, "sensors", "scene_updates.cu"); err != nil {
		return step, updates, err
	}
	return step, updates, updates.SetTarget(device.Target{Team: 1, ResidentWarps: 32, Float64: plan.Float64()})
}

func (l *Layout) sceneProgram(plan *physics.Plan, name, main string) (device.Program, error) {
	program, err := plan.Program(name, main)
	if err != nil {
		return program, err
	}
	var h device.Header
	l.writeRecords(&h)
	declareUpdates(&h)
	program.Files["scene.h"] = h.String()
	return program, l.AddTo(program)
}

// Step advances every world by one timestep, and returns when that is done. It updates no sensor.
func (s *Scene) Step() error {
	s.Revision++
	return s.step.Run()
}

// Close frees the scene.
func (s *Scene) Close() error { return s.scope.Close() }
