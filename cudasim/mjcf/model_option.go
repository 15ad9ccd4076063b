package mjcf

import "github.com/go-gl/mathgl/mgl64"

// Integrator advances velocities.
type Integrator int

// The supported integrators.
const (
	Euler Integrator = iota
	ImplicitFast
	RK4
)

// Solver finds the constraints' forces.
type Solver int

// The solvers.
const (
	Newton Solver = iota
	CG
	PGS
)

// Disabled holds the flags that switch a part of the physics off.
type Disabled struct {
	Constraint, Equality, FrictionLoss, Limit, Contact bool
	Spring, Damper, Gravity, ClampCtrl, WarmStart      bool
	FilterParent, Actuation, RefSafe, Sensor           bool
	EulerDamp, MultiCCD                                bool
}

// Option holds the settings of <option>.
type Option struct {
	Timestep           float64
	Gravity            mgl64.Vec3
	Wind, Magnetic     mgl64.Vec3
	Density, Viscosity float64 // of the medium
	Integrator         Integrator
	Solver             Solver
	Elliptic           bool // friction cones are round, not pyramids
	Iterations         int
	Tolerance          float64
	LsIterations       int
	LsTolerance        float64
	CcdIterations      int
	CcdTolerance       float64
	ImpRatio           float64
	Disabled           Disabled
	DisabledGroups     uint32 // a bit for each group of actuators
}
