package mjcf

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf/mesh"
)

// meshInertia says where the mass of a mesh lies.
type meshInertia int

const (
	legacyInertia meshInertia = iota // in the pyramid under each face, whichever way it points
	convexInertia
	exactInertia
	shellInertia
)

// integrals sums over a mesh: its volume or area, and its first and second moments about an origin.
// A face stands for itself in a shell, and else for the pyramid that joins it to the origin.
func (mode meshInertia) integrals(s mesh.Surface, origin mgl64.Vec3) (extent float64, first mgl64.Vec3, second mgl64.Mat3) {
	for _, face := range s.Faces {
		a, b, c := s.Vertices[face[0]].Sub(origin), s.Vertices[face[1]].Sub(origin), s.Vertices[face[2]].Sub(origin)
		normal, sum := b.Sub(a).Cross(c.Sub(a)), a.Add(b).Add(c)
		size, corners := normal.Dot(a)/6, 4.0
		switch mode {
		case legacyInertia:
			size = math.Abs(size)
		case shellInertia:
			size, corners = normal.Len()/2, 3
		}
		squares := sum.OuterProd3(sum).Add(a.OuterProd3(a)).Add(b.OuterProd3(b)).Add(c.OuterProd3(c))
		extent, first, second = extent+size, first.Add(sum.Mul(size/corners)), second.Add(squares.Mul(size/(corners*(corners+1))))
	}
	return extent, first, second
}

// weigh returns a mesh's inertial frame and its matter.
func (mode meshInertia) weigh(s mesh.Surface) (Pose, lump, error) {
	var centre mgl64.Vec3
	// The centre of the surface comes first, because the legacy mode depends on where its pyramids meet.
	for _, pass := range []meshInertia{shellInertia, mode} {
		extent, first, _ := pass.integrals(s, centre)
		if !(extent >= MinValue) {
			return Identity(), lump{}, errors.New(`it encloses no volume, or its faces point inwards; try inertia="shell" or "convex"`)
		}
		centre = centre.Add(first.Mul(1 / extent))
	}
	extent, _, second := mode.integrals(s, centre)
	quat, moments := principalAxes(mgl64.Ident3().Mul(second.Trace()).Sub(second))
	if !(moments[2] > 0 && extent > 0) || moments[0] > (moments[1]+moments[2])*(1+1e-6)+1e-9 {
		return Identity(), lump{}, errors.New(`no real body has its inertia; if it is not closed, try inertia="convex"`)
	}
	return Pose{centre, quat}, lump{extent, moments.Mul(1 / extent)}, nil
}
