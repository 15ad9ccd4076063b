package physics

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// minCompliance is the stiffest contact that float32 can solve, as the ratio of its R to its
// bodies' inverse weight. The Hessian adds the two, and below this the mass is lost in rounding.
const minCompliance = 8e-4

// The tightest tolerances in float32. CG and PGS gain little in each iteration, so at Newton's
// they would stop far from the solution.
const minTolerance, minSlowTolerance = 1e-6, 1e-8

// Float64 reports whether the kernels compute in float64, which they do only for a model whose
// contacts are too stiff for float32: friction under about 0.17, or an impedance over 0.9992.
// States are stored as float32 either way.
func (p *Plan) Float64() bool { return p.float64 }

// noteStiffness takes the inverse weight of all of a constraint's rows together, and of its bodies.
func (p *Plan) noteStiffness(softness int, inverseWeight, bodyWeight float64) {
	soft := p.softnesses[softness]
	impedance := max(soft.MinImpedance, soft.MaxImpedance)
	p.float64 = p.float64 || inverseWeight*(1-impedance)/impedance < minCompliance*bodyWeight || bodyWeight < mjcf.MinValue
}

// outOfReach takes a pair without inverse weight, whose contacts would be all but rigid: one geom is
// fixed, and the other only turns about its body's centre of mass. It reports that they never meet,
// as is usual for a robot's base and the floor.
func (p *Plan) outOfReach(pair mjcf.Pair) bool {
	m := p.model
	fixed, turning := &m.Geoms[pair.Geoms[0]], &m.Geoms[pair.Geoms[1]]
	if m.Bodies[fixed.Body].WeldID != 0 {
		fixed, turning = turning, fixed
	}
	root := p.trees[p.links[p.mounts[turning.Body].Link].Tree].Root
	if m.Bodies[fixed.Body].WeldID != 0 || p.links[root].Type == mocapJoint || fixed.Type == mjcf.HField {
		return false
	}
	if p.restPoses == nil {
		p.restPoses = m.Poses(m.Qpos0)
	}
	own := m.Bodies[turning.Body].Frame.Pos
	pivot := p.restPoses[fixed.Body].Then(fixed.Pose).Inverse().Point(p.restPoses[turning.Body].Point(own))
	reach := turning.Pose.Pos.Sub(own).Len() + m.Radius(turning) + pair.Margin
	switch fixed.Type {
	case mjcf.Plane:
		return pivot.Z() > reach
	case mjcf.Box:
		beyond := func(axis int) float64 { return max(0, mgl64.Abs(pivot[axis])-fixed.Size[axis]) }
		return mgl64.Vec3{beyond(0), beyond(1), beyond(2)}.Len() > reach
	default:
		return pivot.Len() > reach+m.Radius(fixed)
	}
}

func (p *Plan) bytesPerReal() int {
	if p.float64 {
		return 8
	}
	return 4
}

// contactBytes is the size of a Contact in contact.cuh.
func (p *Plan) contactBytes() int {
	n := p.contactDim()
	reals := 13 + 3*n + n*(n+1)/2
	if p.model.Option.Solver == mjcf.PGS {
		reals += 4 * n
	}
	if len(p.blocks) > 1 {
		return reals*p.bytesPerReal() + 8
	}
	return reals * p.bytesPerReal()
}

func (p *Plan) tolerance() float64 {
	if p.float64 {
		return p.model.Option.Tolerance
	}
	if p.model.Option.Solver != mjcf.Newton {
		return max(p.model.Option.Tolerance, minSlowTolerance)
	}
	return max(p.model.Option.Tolerance, minTolerance)
}
