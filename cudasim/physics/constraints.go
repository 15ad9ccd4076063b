package physics

import (
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

type constraintPlan struct {
	couplings    []coupling
	ballLimits   []ballLimit
	softnesses   []softness
	softnessRows map[mjcf.Softness]int
	limitSides   int
}

func (p *Plan) addConstraints() error {
	p.addBallLimits()
	return nil
}

func (p *Plan) writeConstraints(h *device.Header) {
	option := p.model.Option
	h.Constant("BALL_LIMITS", len(p.ballLimits))
	h.Constant("LIMIT_SIDES", p.limitSides)
	h.Constant("MAX_CONTACTS", p.maxContacts)
	h.Constant("FAST_CONTACTS", p.tuning.FastContacts)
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
}
