// Package physics steps many worlds of one model, with MuJoCo's semantics, in one kernel launch.
package physics

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"math/bits"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/profiles/span"
)

//go:embed kernels
var kernels embed.FS

// Tuning changes how fast worlds step, and their rounding, but not their physics.
// A zero field is chosen from the model.
type Tuning struct {
	// Team is the lanes for each world on a GPU: a power of two up to 32.
	Team int
	// FastContacts is how many contacts a world keeps in shared memory.
	FastContacts int
	// ResidentWarps is the occupancy to compile for.
	ResidentWarps int
}

// Plan is all that can be worked out once for a model: the tables that its kernels are built on.
type Plan struct {
	model *mjcf.Model
	tree
	dofs         []dof
	quaternions  []quaternion
	drives       []drive
	controls     []control
	geoms        []geom
	planes       []plane
	pairs        []pair
	ballLimits   []ballLimit
	softnesses   []softness
	softnessRows map[mjcf.Softness]int

	limitSides, planePairs, maxContacts int
	tuning                              Tuning
	float64                             bool
}

// NewPlan lays a model out for a GPU or for the CPU. An *mjcf.Error names what it cannot simulate.
func NewPlan(model *mjcf.Model, onGPU bool, tuning Tuning) (*Plan, error) {
	defer span.Begin("cudasim.physics", "NewPlan").End()
	if min(tuning.Team, tuning.FastContacts, tuning.ResidentWarps) < 0 {
		return nil, fmt.Errorf("tuning %+v has a negative field", tuning)
	}
	p := &Plan{model: model, tree: newTree(model), softnessRows: map[mjcf.Softness]int{}}
	p.addDofs()
	p.addDrives()
	if err := p.addPairs(); err != nil {
		return nil, err
	}
	p.addBallLimits()
	p.tune(onGPU, tuning)
	return p, nil
}

func (p *Plan) tune(onGPU bool, wanted Tuning) {
	// A lane for each dof, except where one lane can hold the whole world in its registers.
	team := min(device.WarpSize, max(4, 1<<bits.Len(uint(len(p.dofs)-1))))
	if len(p.dofs) <= 4 && p.maxContacts == 0 {
		team = 1
	}
	// About one contact for each geom, and more where loose bodies can pile up.
	fast := max(8, len(p.geoms)+4) + 3*(p.trees-2)
	if !onGPU {
		wanted.Team, fast = 1, 256
	}
	p.tuning.Team = cmp.Or(wanted.Team, team)
	p.tuning.FastContacts = min(cmp.Or(wanted.FastContacts, fast), p.maxContacts)
	p.tuning.ResidentWarps = cmp.Or(wanted.ResidentWarps, p.residentWarps())
}

// residentWarps trades registers for occupancy, by how much of the Hessian a lane holds.
// The steps were measured on an H100.
func (p *Plan) residentWarps() int {
	switch n := len(p.dofs); {
	case p.tuning.Team == 1 || p.float64 || n > 2*p.tuning.Team:
		return 8
	case n > 40:
		return 12
	case n > p.tuning.Team:
		return 16
	default:
		return 28
	}
}

// Model returns the model that was laid out.
func (p *Plan) Model() *mjcf.Model { return p.model }

// Tuning returns the tuning in effect.
func (p *Plan) Tuning() Tuning { return p.tuning }

// Mount returns where a body sits in the kernels' tree of links.
func (p *Plan) Mount(body int) Mount { return p.mounts[body] }

// Program returns a program whose main file, from the physics kernels or from the extra trees,
// can include the physics of this model.
func (p *Plan) Program(name, main string, extra ...fs.FS) (device.Program, error) {
	defer span.Begin("cudasim.physics", "Program").End()
	program, err := device.NewProgram(name, main, append(extra, kernels)...)
	if err != nil {
		return program, err
	}
	var h device.Header
	p.writeSizes(&h)
	p.writeOptions(&h)
	p.writeFeatures(&h)
	p.writeTables(&h)
	device.Declare[Counters](&h)
	device.Declare[State](&h)
	device.Declare[noiseArgs](&h)
	program.Files["model.h"] = h.String()
	return program, program.SetTarget(device.Target{Team: p.tuning.Team, ResidentWarps: p.tuning.ResidentWarps, Float64: p.Float64()})
}

func (p *Plan) writeSizes(h *device.Header) {
	h.Constant("NQ", len(p.model.Qpos0))
	h.Constant("NV", len(p.dofs))
	h.Constant("NU", len(p.controls))
	h.Constant("NLINK", len(p.links))
	h.Constant("NTREE", p.trees)
	h.Constant("NGEOM", len(p.geoms))
	h.Constant("NPAIR", len(p.pairs)-len(p.ballLimits))
	h.Constant("PLANE_PAIRS", p.planePairs)
	h.Constant("BALL_LIMITS", len(p.ballLimits))
	h.Constant("LIMIT_SIDES", p.limitSides)
	h.Constant("QUATERNIONS", len(p.quaternions))
	h.Constant("DRIVES_PER_DOF", len(p.drives)/len(p.dofs))
	h.Constant("JUMP_ROUNDS", len(p.jumps())/len(p.links))
	h.Constant("MAX_CONTACTS", p.maxContacts)
	h.Constant("FAST_CONTACTS", p.tuning.FastContacts)
	h.Constant("CONTACT_BYTES", p.contactBytes())
}

func (p *Plan) writeOptions(h *device.Header) {
	option := p.model.Option
	h.Constant("TIMESTEP", option.Timestep)
	h.Constant("GRAVITY", option.Gravity)
	h.Constant("ITERATIONS", option.Iterations)
	// MuJoCo divides costs and gradients by this scale before it compares them.
	h.Constant("TOLERANCE", p.tolerance()*p.model.MeanInertia*float64(len(p.dofs)))
	h.Constant("LINE_ITERATIONS", option.LsIterations)
	h.Constant("LINE_TOLERANCE", option.LsTolerance)
	implicitFast := option.Integrator == mjcf.ImplicitFast
	damped := slices.ContainsFunc(p.dofs, func(d dof) bool { return d.Damping > 0 })
	h.Constant("IMPLICIT_FAST", implicitFast)
	h.Constant("IMPLICIT_DAMPING", implicitFast || !option.Disabled.EulerDamp && damped)
}

func (p *Plan) writeFeatures(h *device.Header) {
	has := func(kind mjcf.JointType) bool {
		return slices.ContainsFunc(p.links, func(l link) bool { return l.Type == kind })
	}
	h.Constant("HAS_FREE", has(mjcf.Free))
	h.Constant("HAS_BALL", has(mjcf.Ball))
	h.Constant("HAS_SLIDE", has(mjcf.Slide))
	h.Constant("HAS_SPINNING_BODY", slices.ContainsFunc(p.links, func(l link) bool { return l.Spins }))
	h.Constant("HAS_QUATERNION_SPRING", slices.ContainsFunc(p.dofs, func(d dof) bool { return d.InQuaternion && d.Stiffness != 0 }))
	h.Constant("HAS_SERVO", slices.ContainsFunc(p.drives, func(d drive) bool { return d.Kp != 0 || d.Kv != 0 }))
	h.Constant("ONLY_QUADRATIC_IMPEDANCE", !slices.ContainsFunc(p.softnesses, func(s softness) bool { return s.Power != 2 }))
}

func (p *Plan) writeTables(h *device.Header) {
	device.Table(h, "links", p.links)
	device.Table(h, "jumps", p.jumps())
	device.Table(h, "dofs", p.dofs)
	device.Table(h, "quaternions", p.quaternions)
	device.Table(h, "drives", p.drives)
	device.Table(h, "controls", p.controls)
	device.Table(h, "geoms", p.geoms)
	device.Table(h, "planes", p.planes)
	device.Table(h, "pairs", p.pairs)
	device.Table(h, "ballLimits", p.ballLimits)
	device.Table(h, "softnesses", p.softnesses)
}

// ModelBytes returns the device memory that the model's tables take.
func (p *Plan) ModelBytes() int {
	var h device.Header
	p.writeTables(&h)
	return h.TableBytes(p.bytesPerReal())
}
