package physics

import "github.com/simbench/simbench/cudasim/internal/simtest"

// hasMuJoCosContacts reports whether the model's contact points must be MuJoCo's own, one by one.
func hasMuJoCosContacts(simtest.Case) bool { return true }

// velocityBounds returns what the agreement test allows of the model's errors.
func velocityBounds(simtest.Case) (median, p95 float64) { return 1e-3, 1e-2 }
