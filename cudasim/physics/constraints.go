package physics

import (
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

type constraintPlan struct {
	rowPlan
	couplings    []coupling
	ballLimits   []ballLimit
	softnesses   []softness
	softnessRows map[mjcf.Softness]int
	limitSides   int
}

func (p *Plan) addConstraints() error {
	p.addBallLimits()
	return p.addRows()
}

func (p *Plan) limitsAct() bool {
	return !p.model.Option.Disabled.Constraint && !p.model.Option.Disabled.Limit
}

func (p *Plan) frictionActs() bool {
	return !p.model.Option.Disabled.Constraint && !p.model.Option.Disabled.FrictionLoss
}

func (p *Plan) anyCoupling(has func(coupling) bool) bool {
	return slices.ContainsFunc(p.couplings, has)
}

// contactDim is 6 only if some contact resists spinning or rolling.
func (p *Plan) contactDim() int {
	if p.anyCoupling(func(c coupling) bool { return c.TurningFriction[0] > 0 }) {
		return 6
	}
	return 3
}

func (p *Plan) writeConstraints(h *device.Header) {
	option := p.model.Option
	h.Constant("SOLVER", int(option.Solver))
	h.Constant("ELLIPTIC", option.Elliptic)
	h.Constant("IMPRATIO", option.ImpRatio)
	h.Constant("WARM_START", !option.Disabled.WarmStart)
	h.Constant("CONTACT_DIM", p.contactDim())
	h.Constant("HAS_UNEVEN_FRICTION", p.anyCoupling(func(c coupling) bool { return c.SideFriction != c.Friction }))
	h.Constant("HAS_FRICTION_SOFTNESS", p.anyCoupling(func(c coupling) bool { return c.FrictionSoftness != c.Softness }))

	h.Constant("HAS_FRICTION_LOSS", slices.ContainsFunc(p.dofs, func(d dof) bool { return d.FrictionWeight > 0 }))
	h.Constant("BALL_LIMITS", len(p.ballLimits))
	h.Constant("LIMIT_SIDES", p.limitSides)
	h.Constant("MAX_CONTACTS", p.maxContacts)
	h.Constant("FAST_CONTACTS", p.tuning.FastContacts)
	h.Constant("SLAB_CONTACTS", p.slabContacts())
	h.Constant("CONTACT_BYTES", p.contactBytes())
	h.Constant("ITERATIONS", option.Iterations)
	// MuJoCo divides costs and gradients by this scale before it compares them.
	h.Constant("TOLERANCE", p.tolerance()*p.model.MeanInertia*float64(len(p.dofs)))
	h.Constant("LINE_ITERATIONS", option.LsIterations)
	h.Constant("LINE_TOLERANCE", option.LsTolerance)
	h.Constant("ONLY_QUADRATIC_IMPEDANCE", !slices.ContainsFunc(p.softnesses, func(s softness) bool { return s.Power != 2 }))
	device.Table(h, "couplings", p.couplings)
	device.Table(h, "ballLimits", p.ballLimits)
	device.Table(h, "softnesses", p.softnesses)
	p.writeRows(h)
}
