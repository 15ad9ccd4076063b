package mjcf

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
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

// principalAxes diagonalises a symmetric tensor, largest moment first. Sensors, fitted shapes and
// fluid forces see which of the equivalent frames results. MuJoCo's is the one that Jacobi's
// rotations reach from the identity, followed by quarter turns that sort the moments.
func principalAxes(tensor mgl64.Mat3) (mgl64.Quat, mgl64.Vec3) {
	const negligible, rotations = 1e-12, 50
	quat, turned := mgl64.QuatIdent(), tensor
	turn := func(axis int, angle float64) {
		quat = quat.Mul(mgl64.QuatRotate(angle, mgl64.Ident3().Col(axis))).Normalize()
		axes := quat.Mat4().Mat3()
		turned = axes.Transpose().Mul3(tensor).Mul3(axes)
	}
	product := func(axis int) float64 { return turned.At((axis+1)%3, (axis+2)%3) }
	excess := func(axis int) float64 { return turned.Diag()[(axis+1)%3] - turned.Diag()[(axis+2)%3] }
	for range rotations {
		axis := slices.MaxFunc([]int{0, 1, 2}, func(i, j int) int { return cmp.Compare(math.Abs(product(i)), math.Abs(product(j))) })
		if math.Abs(product(axis)) < max(negligible, 1e-15*turned.Trace()) {
			break
		}
		if excess(axis) == 0 {
			turn(axis, [...]float64{-1, 1, -1}[axis]*math.Pi/4)
		} else {
			turn(axis, math.Atan(2*product(axis)/excess(axis))/2)
		}
	}
	for _, axis := range []int{2, 0, 2} {
		if excess(axis) < -max(negligible, 1e-15*turned.Trace()) {
			turn(axis, math.Pi/2)
		}
	}
	return quat, turned.Diag()
}

func readInertial(e *element) (Inertial, error) {
	a := e.read()
	var in Inertial
	pose := defaultPose()
	oriented := pose.read(a)
	in.Frame = pose.resolve(a)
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
	return in, a.finishLeaf()
}

// bound applies the compiler's least mass and inertia, and reports whether a real body could have the result.
func (in *Inertial) bound(settings *compilerSettings) (possible bool) {
	in.Mass = max(in.Mass, settings.leastMass)
	if negative := slices.Min(in.Moments[:]) < 0; negative && settings.leastInertia == 0 {
		return false
	}
	for i, moment := range in.Moments {
		in.Moments[i] = max(moment, settings.leastInertia)
	}
	const rounding = 1e-12
	x, y, z := in.Moments.Elem()
	if 2*max(x, y, z) <= (x+y+z)*(1+rounding) {
		return true
	}
	mean := (x + y + z) / 3
	in.Moments = mgl64.Vec3{mean, mean, mean}
	return settings.balanceInertia
}

// within returns the same distribution, given in the frame that holds this one's.
func (in Inertial) within(frame Pose) Inertial {
	in.Frame = frame.Then(in.Frame)
	return in
}

func (m *Model) scaleMassTo(total float64) {
	var sum float64
	for _, body := range m.Bodies {
		sum += body.Mass
	}
	scale := total / max(sum, MinValue)
	for i := range m.Bodies {
		body := &m.Bodies[i]
		body.Mass, body.Moments = body.Mass*scale, body.Moments.Mul(scale)
	}
}
