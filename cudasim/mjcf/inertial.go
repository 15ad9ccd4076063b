package mjcf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"gonum.org/v1/gonum/mat"
)

// Inertial is a mass distribution.
type Inertial struct {
	Mass    float64
	Frame   Pose       // the centre of mass and the principal axes
	Moments mgl64.Vec3 // about those axes
}

// Tensor returns the inertia about the centre of mass, in the axes that Frame is given in.
func (in Inertial) Tensor() mgl64.Mat3 {
	axes := in.Frame.Quat.Mat4().Mat3()
	return axes.Mul3(mgl64.Diag3(in.Moments)).Mul3(axes.Transpose())
}

// Combine joins parts that are given in one frame.
func Combine(parts []Inertial) Inertial {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part Inertial) bool { return part.Mass <= tiny })
	switch len(parts) {
	case 0:
		return Inertial{Frame: Identity()}
	case 1:
		return parts[0]
	}
	var whole Inertial
	for _, part := range parts {
		whole.Mass += part.Mass
		whole.Frame.Pos = whole.Frame.Pos.Add(part.Frame.Pos.Mul(part.Mass))
	}
	whole.Frame.Pos = whole.Frame.Pos.Mul(1 / whole.Mass)
	var tensor mgl64.Mat3
	for _, part := range parts {
		arm := part.Frame.Pos.Sub(whole.Frame.Pos)
		parallelAxis := mgl64.Ident3().Mul(arm.LenSqr()).Sub(arm.OuterProd3(arm)).Mul(part.Mass)
		tensor = tensor.Add(part.Tensor()).Add(parallelAxis)
	}
	whole.Frame.Quat, whole.Moments = principalAxes(tensor)
	return whole
}

// principalAxes diagonalises a symmetric tensor, largest moment first.
func principalAxes(tensor mgl64.Mat3) (mgl64.Quat, mgl64.Vec3) {
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(3, tensor[:]), true) {
		return mgl64.QuatIdent(), mgl64.Vec3{}
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	x, y := mgl64.Vec3(mat.Col(nil, 2, &vectors)), mgl64.Vec3(mat.Col(nil, 1, &vectors))
	ascending := eigen.Values(nil)
	axes := mgl64.Mat4ToQuat(mgl64.Mat3FromCols(x, y, x.Cross(y)).Mat4())
	return axes, mgl64.Vec3{ascending[2], ascending[1], ascending[0]}
}

func (c *compiler) readInertial(e *element) (Inertial, error) {
	a := e.read()
	var in Inertial
	pose := defaultPose()
	oriented := pose.read(a)
	in.Frame = pose.resolve(a, &c.settings)
	if _, placed := a.lookup("pos"); !a.nonNegative("mass", &in.Mass) || !placed {
		a.fail("pos and mass are required")
	}
	diagonal := a.vector("diaginertia", in.Moments[:])
	var full [6]float64
	if a.vector("fullinertia", full[:]) {
		if oriented || diagonal {
			a.fail("fullinertia excludes diaginertia and an orientation")
		}
		xx, yy, zz, xy, xz, yz := full[0], full[1], full[2], full[3], full[4], full[5]
		in.Frame.Quat, in.Moments = principalAxes(mgl64.Mat3{xx, xy, xz, xy, yy, yz, xz, yz, zz})
	}
	const rounding = 1e-12
	x, y, z := in.Moments.Elem()
	if min(x, y, z) < 0 || 2*max(x, y, z) > (x+y+z)*(1+rounding) {
		a.fail("the moments of inertia must not be negative, and no one may exceed the sum of the other two")
	}
	return in, a.finishLeaf()
}
