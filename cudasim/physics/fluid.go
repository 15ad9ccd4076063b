package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// spatial is the kernels' Spatial.
type spatial struct{ Angular, Linear mgl64.Vec3 }

// fluidBody is a body's principal frame, and its resistance to motion along and about each axis.
type fluidBody struct {
	Link        int
	Position    mgl64.Vec3
	Orientation mgl64.Quat
	Viscous     spatial // by the speed
	Inertial    spatial // by its square
}

// immerse gives each body the drag of the box that has its inertia. The viscous part is Stokes's,
// for a sphere as wide as the box's mean side.
func (p *Plan) immerse(bodies []int) (immersed []fluidBody) {
	density, viscosity := max(0, p.model.Option.Density), max(0, p.model.Option.Viscosity)
	for _, id := range unless(density == 0 && viscosity == 0, bodies) {
		body := &p.model.Bodies[id]
		var side mgl64.Vec3
		for k, moment := range body.Moments {
			side[k] = math.Sqrt(6 * max(0, body.Moments[(k+1)%3]+body.Moments[(k+2)%3]-moment) / body.Mass)
		}
		mount, width := p.mountOn(id, body.Frame), (side[0]+side[1]+side[2])/3
		added := fluidBody{Link: mount.Link, Position: mount.Pose.Pos, Orientation: mount.Pose.Quat}
		for k, along := range side {
			a, b := side[(k+1)%3], side[(k+2)%3]
			added.Viscous.Linear[k], added.Viscous.Angular[k] = 3*math.Pi*viscosity*width, math.Pi*viscosity*width*width*width
			added.Inertial.Linear[k], added.Inertial.Angular[k] = density*a*b/2, density*along*(a*a*a*a+b*b*b*b)/64
		}
		immersed = append(immersed, added)
	}
	return immersed
}
