package physics

import (
	"github.com/simbench/simbench/cudasim/mjcf"
)

// minCompliance is the stiffest contact that float32 can solve, as the ratio of its R to its
// bodies' inverse weight. The Hessian adds the two, and below this the mass is lost in rounding.
const minCompliance = 8e-4

// minTolerance is the tightest solver tolerance that float32 can meet.
const minTolerance = 1e-6

// Float64 reports whether the kernels compute in float64, which they do only for a model whose
// contacts are too stiff for float32: friction under about 0.17, or an impedance over 0.9992.
// States are stored as float32 either way.
func (p *Plan) Float64() bool { return p.float64 }

func (p *Plan) noteStiffness(added coupling, bodyWeight float64) {
	soft := p.softnesses[added.Softness]
	impedance := max(soft.MinImpedance, soft.MaxImpedance)
	fourRows := added.InverseWeight / 4 * (1 - impedance) / impedance
	p.float64 = p.float64 || fourRows < minCompliance*bodyWeight || bodyWeight < mjcf.MinValue
}

func (p *Plan) bytesPerReal() int {
	if p.float64 {
		return 8
	}
	return 4
}

// contactBytes is the size of a Contact in world.cuh.
func (p *Plan) contactBytes() int { return 28 * p.bytesPerReal() }

func (p *Plan) tolerance() float64 {
	if p.float64 {
		return p.model.Option.Tolerance
	}
	return max(p.model.Option.Tolerance, minTolerance)
}
