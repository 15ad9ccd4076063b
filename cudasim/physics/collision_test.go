package physics

import "github.com/simbench/simbench/cudasim/internal/simtest"

// hasMuJoCosContacts reports whether the model's contact points must be MuJoCo's own, one by one.
// Those of convex geoms may differ; see docs/collision.md.
func hasMuJoCosContacts(c simtest.Case) bool { return c.Name != "rubble" && c.Name != "terrain" }

// velocityBounds returns what the agreement test allows of the model's errors. Where points may
// differ, those are MuJoCo Warp's on a height field.
func velocityBounds(c simtest.Case) (median, p95 float64) {
	if !hasMuJoCosContacts(c) {
		return 0.016, 0.71
	}
	return 1e-3, 1e-2
}
