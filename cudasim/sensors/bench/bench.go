// Package bench has the live scenes on which Isaac Lab times its sensors, and their physical checks.
package bench

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/cudasim/sensors"
	"github.com/simbench/simbench/cudasim/tasks"
)

//go:embed scenes
var files embed.FS

// Timestep is every scene's, in seconds.
const Timestep = 1.0 / 120

// Kind chooses a scene, with its sensor.
type Kind int

// The kinds of scene.
const (
	Contact Kind = iota
	FrameTransformer
	IMU
	PVA
	JointWrench
	RaysOnPlane
	RaysOnRough
)

// Config sizes a scene. Each kind reads only its own sensor's fields.
type Config struct {
	Envs   int
	Solver mjcf.Solver
	// PlainLaunch makes the update a plain kernel launch instead of a graph.
	PlainLaunch bool

	HistoryLength            int
	TargetFrames             int
	GridSize, GridResolution float64
}

// Scene is a live scene, and the sensor that is timed on it.
type Scene struct {
	*sensors.Scene
	sensors.Sensor

	kind Kind
}

// design is a scene before it is on a device.
type design struct {
	model   *mjcf.Model
	sensors sensors.Config
	spacing float64    // between environments
	centre  mgl64.Vec3 // of them all
	// settle is the steps that it takes to come to rest.
	settle int
	// roughSide is the width of the rough terrain, if there is one.
	roughSide float64
}

// Check refuses the sizes that New would, and needs no device.
func Check(kind Kind, config Config) error {
	_, err := checkedDesign(kind, config)
	return err
}

func checkedDesign(kind Kind, config Config) (design, error) {
	if config.Envs < 1 || config.Envs > physics.MaxWorlds {
		return design{}, fmt.Errorf("the number of environments must be from 1 to %d, not %d", physics.MaxWorlds, config.Envs)
	}
	d, err := designOf(kind, config)
	if err != nil {
		return d, err
	}
	return d, d.sensors.Check(config.Envs)
}

// New builds a scene, and steps it until it is at rest.
func New(ctx context.Context, d *device.Device, kind Kind, config Config) (*Scene, error) {
	plan, err := checkedDesign(kind, config)
	if err != nil {
		return nil, err
	}
	if plan.roughSide > 0 {
		roughen(plan.model, plan.roughSide)
	}
	plan.model.Option.Timestep, plan.model.Option.Solver = Timestep, config.Solver
	live, err := sensors.New(ctx, d, plan.model, plan.sensors, sensors.Options{Config: physics.Config{Worlds: config.Envs}, PlainLaunch: config.PlainLaunch})
	if err != nil {
		return nil, err
	}
	err = plan.spread(live.Worlds)
	for step := 0; step <= plan.settle && err == nil; step++ {
		err = errors.Join(ctx.Err(), live.Step())
	}
	if err != nil {
		return nil, errors.Join(err, live.Close())
	}
	return &Scene{live, timedSensor(live, kind), kind}, nil
}

func timedSensor(s *sensors.Scene, kind Kind) sensors.Sensor {
	switch kind {
	case Contact:
		return s.Contact.Sensor
	case FrameTransformer:
		return s.FrameTransformer.Sensor
	case IMU:
		return s.IMU.Sensor
	case PVA:
		return s.PVA.Sensor
	case JointWrench:
		return s.JointWrench.Sensor
	default:
		return s.RayCaster.Sensor
	}
}

func compile(name string) (*mjcf.Model, error) { return mjcf.CompileFS(files, "scenes/"+name+".xml") }

func designOf(kind Kind, config Config) (design, error) {
	switch kind {
	case Contact:
		model, err := compile("cube")
		contact := sensors.ContactConfig{Bodies: []string{"cube"}, History: config.HistoryLength, Threshold: 1}
		return design{model: model, sensors: sensors.Config{Contact: contact}, spacing: 2, settle: 60}, err
	case FrameTransformer:
		return framesDesign(config.TargetFrames)
	case IMU, PVA:
		model, err := compile("inertial")
		cube := []sensors.Frame{{Body: "cube"}}
		return design{model: model, sensors: sensors.Config{IMU: cube, PVA: cube}, spacing: 1}, err
	case JointWrench:
		task, err := tasks.Find("Isaac-Cartpole-Direct")
		if err != nil {
			return design{}, err
		}
		model, err := task.Model()
		return design{model: model, sensors: sensors.Config{JointWrench: []string{"cart", "pole"}}, spacing: 4}, err
	case RaysOnPlane, RaysOnRough:
		return raysDesign(config, kind == RaysOnRough)
	default:
		return design{}, fmt.Errorf("there is no scene of kind %d", kind)
	}
}

func targetOffset(target int) mgl64.Vec3 { return mgl64.Vec3{0, 0.01 * float64(target), 0} }

func framesDesign(targets int) (design, error) {
	if targets < 1 || targets > sensors.MaxFrames {
		return design{}, fmt.Errorf("the number of target frames must be from 1 to %d, not %d", sensors.MaxFrames, targets)
	}
	transformer := sensors.FrameTransformerConfig{Source: sensors.Frame{Body: "source"}}
	for i := range targets {
		transformer.Targets = append(transformer.Targets, sensors.Frame{Body: "target", Offset: mjcf.Pose{Pos: targetOffset(i)}})
	}
	model, err := compile("frames")
	return design{model: model, sensors: sensors.Config{FrameTransformer: transformer}, spacing: 1}, err
}

// perSide counts the environments along a side of the square that they fill.
func perSide(envs int) int { return int(math.Ceil(math.Sqrt(float64(envs)))) }

// spread moves each world's free and kinematic bodies to its own origin.
func (d design) spread(w *physics.Worlds) error {
	qpos, qposErr := w.Qpos.ReadAll()
	mocap, mocapErr := w.Mocap.ReadAll()
	if err := errors.Join(qposErr, mocapErr); err != nil {
		return err
	}
	side := perSide(w.Count)
	for world := range w.Count {
		shift := func(position []float32) {
			for axis, place := range []int{world / side, world % side} {
				position[axis] += float32(d.centre[axis] + d.spacing*(float64(place)-float64(side-1)/2))
			}
		}
		for _, joint := range w.Model.Joints {
			if joint.Type == mjcf.Free {
				shift(qpos[world*len(w.Model.Qpos0)+joint.FirstQpos:])
			}
		}
		for body := range w.Model.Mocaps {
			shift(mocap[7*(world*w.Model.Mocaps+body):])
		}
	}
	return errors.Join(w.Qpos.Write(0, qpos), w.Mocap.Write(0, mocap))
}
