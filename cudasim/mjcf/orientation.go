package mjcf

import (
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// tiny is the length under which a vector has no direction.
const tiny = 1e-14

// poseSpec is a position and an orientation in any of MJCF's forms.
type poseSpec struct {
	pos  mgl64.Vec3
	quat [4]float64
	// form names the alternative to quat, if one was given. As in MuJoCo, an alternative
	// inherited from a class wins over the element's own quat.
	form   string
	values [6]float64
}

func defaultPose() poseSpec { return poseSpec{quat: [4]float64{1}} }

func (p *poseSpec) read(a *attributes) (oriented bool) {
	a.vector("pos", p.pos[:])
	oriented = a.vector("quat", p.quat[:])
	for _, form := range []struct {
		name   string
		length int
	}{{"axisangle", 4}, {"xyaxes", 6}, {"zaxis", 3}, {"euler", 3}} {
		if a.vector(form.name, p.values[:form.length]) {
			if oriented {
				a.fail("the orientation is given in more than one form")
			}
			p.form, oriented = form.name, true
		}
	}
	return oriented
}

func (p *poseSpec) resolve(a *attributes) Pose {
	first, settings := mgl64.Vec3(p.values[:3]), a.settings()
	var quat mgl64.Quat
	switch p.form {
	case "axisangle":
		quat = mgl64.QuatRotate(settings.radians(p.values[3]), direction(a, p.form, first))
	case "xyaxes":
		x, y := direction(a, p.form, first), mgl64.Vec3(p.values[3:])
		y = direction(a, p.form, y.Sub(x.Mul(x.Dot(y))))
		quat = mgl64.Mat4ToQuat(mgl64.Mat3FromCols(x, y, x.Cross(y)).Mat4())
	case "zaxis":
		quat = turnZTo(direction(a, p.form, first))
	case "euler":
		quat = mgl64.QuatIdent()
		for i, letter := range settings.eulerSequence {
			which := strings.IndexRune("xyzXYZ", letter)
			var axis mgl64.Vec3
			axis[which%3] = 1
			turn := mgl64.QuatRotate(settings.radians(first[i]), axis)
			if movingAxes := which < 3; movingAxes {
				quat = quat.Mul(turn)
			} else {
				quat = turn.Mul(quat)
			}
		}
	default:
		quat = quatOf(p.quat[:])
		if quat.Len() < tiny {
			a.fail("quat is zero")
		}
	}
	return Pose{p.pos, quat.Scale(1 / quat.Len())}
}

// pose reads a pose that has no defaults.
func (a *attributes) pose() Pose {
	spec := defaultPose()
	spec.read(a)
	return spec.resolve(a)
}

func quatOf(q []float64) mgl64.Quat { return mgl64.Quat{W: q[0], V: mgl64.Vec3(q[1:4])} }

// unitQuat normalises four numbers; zeros become the identity.
func unitQuat(q []float64) mgl64.Quat {
	if quat := quatOf(q); quat.Len() >= MinValue {
		return quat.Scale(1 / quat.Len())
	}
	return mgl64.QuatIdent()
}

func quatValues(q mgl64.Quat) []float64 { return []float64{q.W, q.V[0], q.V[1], q.V[2]} }

func direction(a *attributes, name string, v mgl64.Vec3) mgl64.Vec3 {
	if v.Len() < tiny {
		a.fail("%s has no direction", name)
		return mgl64.Vec3{0, 0, 1}
	}
	return v.Normalize()
}

// turnZTo is the smallest rotation that takes z to a unit vector; for -z, half a turn about x.
func turnZTo(unit mgl64.Vec3) mgl64.Quat {
	axis := mgl64.Vec3{0, 0, 1}.Cross(unit)
	angle := math.Atan2(axis.Len(), unit[2])
	if axis.Len() < 1e-10 {
		axis = mgl64.Vec3{1, 0, 0}
	}
	return mgl64.QuatRotate(angle, axis.Normalize())
}

// Values lays a pose out as a free joint's positions.
func (p Pose) Values() []float64 { return append(p.Pos[:], quatValues(p.Quat)...) }
