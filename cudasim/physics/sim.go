package physics

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"unsafe"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// Config sizes a simulation.
type Config struct {
	Worlds int
	Tuning
	// Varying lists the kinds of parameter that each world has of its own.
	Varying []Parameter
}

// Sim is bare physics: worlds that follow their controls.
type Sim struct {
	*Worlds
	scope       *device.Scope
	module      device.Module
	step        device.Graph
	instruments Instruments
}

// New compiles the model's kernels and starts every world at rest in the reference configuration.
func New(ctx context.Context, d *device.Device, model *mjcf.Model, config Config) (*Sim, error) {
	return NewInstrumented(ctx, d, model, config, Instruments{})
}

// NewInstrumented is New for a build that shows its stages.
func NewInstrumented(ctx context.Context, d *device.Device, model *mjcf.Model, config Config, instruments Instruments) (*Sim, error) {
	s := &Sim{scope: d.NewScope(), instruments: instruments}
	if err := s.build(ctx, d, model, config); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// SimProgram returns the program that a Sim runs.
func (p *Plan) SimProgram() (device.Program, error) { return p.Program("physics", "physics.cu") }

func (s *Sim) build(ctx context.Context, d *device.Device, model *mjcf.Model, config Config) error {
	plan, err := NewPlan(model, d.Info.Lanes, config.Tuning, config.Varying...)
	if err != nil {
		return err
	}
	program, err := plan.InstrumentedProgram(s.instruments)
	if err != nil {
		return err
	}
	if s.Worlds, err = NewWorlds(s.scope, plan, config.Worlds); err != nil {
		return err
	}
	s.module = s.scope.Load(ctx, program)
	s.step = s.scope.Capture(device.Bind(s.module, "stepWorlds", &s.State, s.Count))
	if err := s.scope.Err(); err != nil {
		return err
	}
	return s.SetAll(model.Rest())
}

// Step advances every world by one timestep, and returns when that is done.
func (s *Sim) Step() error {
	s.Revision++
	return s.step.Run()
}

// DataBytes returns the device memory that the worlds hold.
func (s *Sim) DataBytes() int { return s.scope.Bytes() - s.Plan.bulk.bytes() }

// BytesByArray divides ModelBytes and DataBytes among their arrays, under mjData's names where it
// has them.
func (s *Sim) BytesByArray() map[string]int {
	bytes := map[string]int{"data.counters": s.Counters.Len() * int(unsafe.Sizeof(Counters{}))}
	rest := s.DataBytes() - bytes["data.counters"]
	for name, buffer := range map[string]device.Buffer[float32]{
		"qpos": s.Qpos, "qvel": s.Qvel, "act": s.Act, "ctrl": s.Ctrl, "mocap": s.Mocap, "sensordata": s.Sensors, "qacc_warmstart": s.WarmStart,
		"parameters": s.Parameters,
	} {
		bytes["data."+name], rest = 4*buffer.Len(), rest-4*buffer.Len()
	}
	bytes["data.scratch"] = rest
	bytes["model.meshes_and_heights"], bytes["model.tables"] = s.Plan.bulk.bytes(), s.Plan.ModelBytes()-s.Plan.bulk.bytes()
	maps.DeleteFunc(bytes, func(_ string, size int) bool { return size == 0 })
	return bytes
}

// Close frees the simulation.
func (s *Sim) Close() error { return s.scope.Close() }

type noiseArgs struct {
	Ctrl, Centres device.Pointer[float32]
	Step          uint64
	Decay, Scale  float32
}

// Noise drives the controls with an Ornstein-Uhlenbeck process on a Halton sequence, as MuJoCo
// Warp's testspeed does.
type Noise struct {
	args    noiseArgs
	centres device.Buffer[float32]
	perturb device.Call
}

// NewNoise makes noise about one centre for each actuator. The deviation is a share of half the
// control's range, and the correlation time is in seconds.
func (s *Sim) NewNoise(centres []float64, deviation, correlationTime float64) (*Noise, error) {
	buffer := device.Alloc[float32](s.scope, len(s.Model.Actuators))
	decay := math.Exp(-s.Model.Option.Timestep / correlationTime)
	n := &Noise{centres: buffer, args: noiseArgs{
		Ctrl: s.Ctrl.Pointer(), Centres: buffer.Pointer(),
		Decay: float32(decay), Scale: float32(deviation * math.Sqrt(1-decay*decay)),
	}}
	n.perturb = device.Bind(s.module, "perturbControls", &n.args, s.Count)
	if err := s.scope.Err(); err != nil {
		return nil, err
	}
	return n, n.Recentre(centres)
}

// Recentre changes the controls to which the process is drawn.
func (n *Noise) Recentre(centres []float64) error {
	if len(centres) != n.centres.Len() {
		return fmt.Errorf("%d centres for %d actuators", len(centres), n.centres.Len())
	}
	return n.centres.Write(0, Float32s(centres))
}

// Apply writes the next step's controls, and returns when that is done.
func (n *Noise) Apply() error {
	err := n.perturb.Run()
	n.args.Step++
	return err
}
