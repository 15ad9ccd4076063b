package tasks

import (
	"cmp"
	"context"
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/cudasim/render"
	"github.com/simbench/simbench/cudasim/sensors"
	"github.com/simbench/simbench/profiles/span"
)

// Config sizes and seeds a task's environments.
type Config struct {
	Envs int // zero means the task's own number
	Seed uint64
	// Split gives each dt of physics a launch of its own, so that StepTimed can time physics
	// apart from the rest. It is slower.
	Split bool
	// Scene, if it is set, is what the task's Compile returned, and spares compiling again.
	Scene *Scene
	physics.Tuning
}

// The host's streams of random numbers.
const (
	episodeStream = iota
	tileStream
	massStream
)

type clock struct {
	EpisodeSteps int32
	Ticks        uint32 // steps and resets so far: the counter of the random numbers
}

type envArgs struct {
	Physics                                physics.State
	Actions, Observations, Memory, Rewards device.Pointer[float32]
	Contacts, Heights                      device.Pointer[float32] // the contact sensor's readings, and the terrain for rays
	Gait                                   gaitArgs
	Terminated, TimedOut                   device.Pointer[bool]
	Clocks                                 device.Pointer[clock]
	Seed                                   uint64
	// PhysicsSteps is no constant, because the compiler would then unroll whole steps.
	PhysicsSteps int32
}

type splitArgs struct {
	Env  envArgs
	Last bool
}

// Env is many environments of one task. Each array has one row for each environment.
type Env struct {
	*physics.Worlds
	Task Task

	Actions, Observations, Rewards device.Buffer[float32]
	// Images is what the policy of a task with a camera sees, laid out as render.Renderer's Stack.
	// Observations is then for its critic.
	Images device.Buffer[device.Half]
	// An environment with either flag set has been reset, and shows its next episode's first
	// observation.
	Terminated, TimedOut device.Buffer[bool]
	// Succeeded marks the episodes that have just ended in success, which for most tasks is the time-out.
	Succeeded device.Buffer[bool]

	device      *device.Device
	scope       *device.Scope
	camera      *render.Renderer // or nil
	trial       *trial           // of a custom task, until it has passed
	clocks      device.Buffer[clock]
	gaits       device.Buffer[gait]
	finished    device.Buffer[float32] // see gaitArgs
	reset, draw device.Graph
	stages      []stage       // of a step
	simulation  []device.Call // the same without the camera
}

// stage is one launch of a step.
type stage struct {
	device.Graph
	isPhysics bool
}

// New compiles the task's kernels. Call Reset before the first Step.
func New(ctx context.Context, d *device.Device, task Task, config Config) (*Env, error) {
	defer span.Begin("cudasim.tasks", "New").End()
	e := &Env{Task: task, device: d, scope: d.NewScope()}
	if err := e.build(ctx, d, config); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// blueprint is all that a task's environments are made from, before there is a device.
type blueprint struct {
	plan    *physics.Plan
	layout  *sensors.Layout
	program device.Program
	spawns  []mgl64.Vec3
}

func (t Task) blueprint(onGPU bool, config Config) (b blueprint, err error) {
	scene := config.Scene
	if scene == nil {
		if scene, err = t.Compile(); err != nil {
			return b, err
		}
	}
	b.spawns = scene.spawns
	if onGPU && t.robotFile == "" {
		config.FastContacts = cmp.Or(config.FastContacts, t.FastContacts)
	}
	config.Convoys = true // a task lengthens the code, and teams drift apart over its several steps
	if b.plan, err = physics.NewPlan(scene.Model, onGPU, config.Tuning, t.varying()...); err != nil {
		return b, err
	}
	if b.layout, err = sensors.NewLayout(b.plan, t.sensorConfig()); err != nil {
		return b, err
	}
	b.program, err = t.program(b.plan, b.layout, config.Split)
	return b, err
}

func (e *Env) build(ctx context.Context, d *device.Device, config Config) error {
	b, err := e.Task.blueprint(d.Info.Lanes, config)
	if err != nil {
		return err
	}
	if e.Worlds, err = physics.NewWorlds(e.scope, b.plan, cmp.Or(config.Envs, e.Task.DefaultEnvs())); err != nil {
		return err
	}
	args := e.allocate(b.layout, config.Seed)
	if args.Heights, err = b.layout.UploadHeights(e.scope); err != nil {
		return err
	}
	if e.Task.followsCommands() {
		if args.Gait, err = e.startGaits(b.spawns, config.Seed); err != nil {
			return err
		}
	}
	if e.Task.HasCamera() && e.scope.Err() == nil {
		if err := e.addCamera(ctx, d); err != nil {
			return err
		}
	}
	module := e.scope.Load(ctx, b.program)
	if e.Task.IsCustom() {
		if err := e.scope.Err(); err != nil {
			return e.Task.folder.explain(err, e.Task.Kernel)
		}
		if e.trial, err = e.newTrial(b, module, config); err != nil {
			return err
		}
	}
	e.bind(module, args, config.Split)
	return e.scope.Err()
}

func (e *Env) allocate(layout *sensors.Layout, seed uint64) *envArgs {
	e.Actions = device.Alloc[float32](e.scope, e.Ctrl.Len())
	e.Observations = device.Alloc[float32](e.scope, e.Count*e.Task.Observations)
	e.Rewards = device.Alloc[float32](e.scope, e.Count)
	e.Terminated = device.Alloc[bool](e.scope, e.Count)
	e.TimedOut = device.Alloc[bool](e.scope, e.Count)
	e.Succeeded = e.TimedOut
	e.clocks = device.Alloc[clock](e.scope, e.Count)
	return &envArgs{
		Physics: e.State, Actions: e.Actions.Pointer(), Observations: e.Observations.Pointer(), Rewards: e.Rewards.Pointer(),
		Terminated: e.Terminated.Pointer(), TimedOut: e.TimedOut.Pointer(), Seed: seed, PhysicsSteps: int32(e.Task.PhysicsSteps()),
		Memory:   device.Alloc[float32](e.scope, e.Count*e.Task.Memory).Pointer(),
		Contacts: device.Alloc[float32](e.scope, e.Count*layout.ContactMemory()).Pointer(),
		Clocks:   e.clocks.Pointer(),
	}
}

func (e *Env) bind(module device.Module, args *envArgs, split bool) {
	call := func(kernel string) device.Call { return device.Bind(module, kernel, args, e.Count) }
	e.reset, e.draw = e.scope.Capture(call("resetAll")), e.scope.Capture(call("drawActions"))
	last := call(map[bool]string{false: "stepFused", true: "concludeStep"}[split])
	if split {
		e.stages = []stage{{Graph: e.scope.Capture(call("applyActions"))}}
		for remaining := e.Task.Decimation(); remaining > 0; remaining-- {
			dt := device.Bind(module, "simulateDt", &splitArgs{*args, remaining == 1}, e.Count)
			e.stages = append(e.stages, stage{e.scope.Capture(dt), true})
		}
	}
	e.stages = append(e.stages, stage{Graph: e.scope.Capture(last)})
	for _, s := range e.stages {
		e.simulation = append(e.simulation, s.Call)
	}
	if e.camera != nil {
		e.stages[len(e.stages)-1].Graph = e.scope.Capture(append([]device.Call{last}, e.camera.Calls...)...)
	}
}

// DataBytes returns the device memory that the environments hold.
func (e *Env) DataBytes() int {
	if e.camera != nil {
		return e.scope.Bytes() + e.camera.DataBytes()
	}
	return e.scope.Bytes()
}

// Close frees the environments.
func (e *Env) Close() error {
	err := e.scope.Close()
	if e.camera != nil {
		err = errors.Join(err, e.camera.Close())
	}
	return err
}
