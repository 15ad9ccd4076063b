// Package physics steps many worlds of one model, with MuJoCo's semantics, in one kernel launch.
package physics

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/profiles/span"
)

//go:embed kernels
var kernels embed.FS

// Plan is all that can be worked out once for a model: the tables that its kernels are built on.
type Plan struct {
	model *mjcf.Model
	tree
	collisionPlan
	constraintPlan
	forcePlan
	sensorPlan
	parameterPlan
	bulk        bulk
	dofs        []dof
	quaternions []quaternion
	blocks      []block
	tuning      Tuning
	restPoses   []mjcf.Pose // of the bodies, once outOfReach has needed them
	float64     bool
	inPlace     bool // a GPU factors the blocks in the workspace, as registers cannot hold them
}

// NewPlan lays a model out for a GPU or for the CPU. An *mjcf.Error names what it cannot simulate.
// The varying kinds of parameter are read from Worlds.Parameters, and all else is compiled in.
func NewPlan(model *mjcf.Model, onGPU bool, tuning Tuning, varying ...Parameter) (*Plan, error) {
	defer span.Begin("cudasim.physics", "NewPlan").End()
	if min(tuning.Team, tuning.FastContacts, tuning.ResidentWarps, tuning.BlockDofs) < 0 {
		return nil, fmt.Errorf("tuning %+v has a negative field", tuning)
	}
	p := &Plan{model: model, tree: newTree(model), constraintPlan: constraintPlan{softnessRows: map[mjcf.Softness]int{}}}
	p.varying = varying
	p.addDofs()
	p.addServos()
	if err := p.addBlocks(onGPU, tuning.BlockDofs); err != nil {
		return nil, err
	}
	for _, add := range []func() error{p.addForces, p.addCollisions, p.addConstraints, p.addSensors, p.addParameters} {
		if err := add(); err != nil {
			return nil, err
		}
	}
	p.tune(onGPU, tuning)
	return p, nil
}

// Model returns the model that was laid out.
func (p *Plan) Model() *mjcf.Model { return p.model }

// Tuning returns the tuning in effect.
func (p *Plan) Tuning() Tuning { return p.tuning }

// MaxContacts returns the most contacts that a world can have.
func (p *Plan) MaxContacts() int { return p.maxContacts }

// Mount returns where a body sits in the kernels' tree of links.
func (p *Plan) Mount(body int) Mount { return p.mounts[body] }

// Sources returns the kernel files, for a program that uses the ray tests without a model's physics.
func Sources() fs.FS { return kernels }

// Program returns a program whose main file, from the physics kernels or from the extra trees,
// can include the physics of this model.
func (p *Plan) Program(name, main string, extra ...fs.FS) (device.Program, error) {
	defer span.Begin("cudasim.physics", "Program").End()
	program, err := device.NewProgram(name, main, append(extra, kernels)...)
	if err != nil {
		return program, err
	}
	h := p.header()
	device.Declare[Counters](h)
	device.Declare[State](h)
	device.Declare[noiseArgs](h)
	program.Files["model.h"] = h.String()
	t := p.tuning
	return program, program.SetTarget(device.Target{Team: t.Team, ResidentWarps: t.ResidentWarps, Convoys: t.Convoys, Float64: p.Float64()})
}

func (p *Plan) header() *device.Header {
	h := &device.Header{}
	p.writeTree(h)
	p.writeForces(h)
	p.writeCollisions(h)
	p.writeConstraints(h)
	p.writeSensors(h)
	p.writeParameters(h)
	return h
}

func (p *Plan) writeTree(h *device.Header) {
	has := func(kind mjcf.JointType) bool {
		return slices.ContainsFunc(p.links, func(l link) bool { return l.Type == kind })
	}
	h.Constant("TIMESTEP", p.model.Option.Timestep)
	h.Constant("NQ", len(p.model.Qpos0))
	h.Constant("NV", len(p.dofs))
	h.Constant("NU", len(p.model.Actuators))
	h.Constant("NA", p.model.Activations)
	h.Constant("NMOCAP", p.model.Mocaps)
	h.Constant("NLINK", len(p.links))
	h.Constant("NTREE", len(p.trees))
	h.Constant("BLOCKS", len(p.blocks))
	h.Constant("BLOCK_DOFS", p.blockDofs())
	h.Constant("EQUAL_BLOCKS", len(p.blocks)*p.blockDofs() == len(p.dofs))
	h.Constant("PLANNED_SQUAD", p.squad(p.tuning.Team))
	h.Constant("FACTORS_IN_PLACE", p.inPlace)
	h.Constant("QUATERNIONS", len(p.quaternions))
	h.Constant("JUMP_ROUNDS", len(p.jumps())/len(p.links))
	h.Constant("HAS_FREE", has(mjcf.Free))
	h.Constant("HAS_BALL", has(mjcf.Ball))
	h.Constant("HAS_SLIDE", has(mjcf.Slide))
	device.Table(h, "links", p.links)
	device.Table(h, "trees", p.trees)
	device.Table(h, "jumps", p.jumps())
	device.Table(h, "dofs", p.dofs)
	device.Table(h, "blocks", p.blocks)
	device.Table(h, "quaternions", p.quaternions)
}

// ModelBytes returns the device memory that the model's tables take.
func (p *Plan) ModelBytes() int { return p.header().TableBytes(p.bytesPerReal()) + p.bulk.bytes() }
