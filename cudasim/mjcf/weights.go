package mjcf

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"gonum.org/v1/gonum/mat"

	"github.com/simbench/simbench/profiles/span"
)

// MinValue is MuJoCo's mjMINVAL, the smallest denominator.
const MinValue = 1e-15

// jacobian maps the dofs that move a body to the velocity of its centre of mass.
type jacobian []struct {
	dof             int
	linear, angular mgl64.Vec3
}

// weigh works out what depends on the mass matrix at Qpos0.
func (m *Model) weigh(root Source) error {
	defer span.Begin("cudasim.mjcf", "weigh").End()
	n := len(m.Dofs)
	if n == 0 {
		return root.Errorf("the model has no joints, so nothing can move")
	}
	poses := m.Poses(m.Qpos0)
	jacobians := make([]jacobian, len(m.Bodies))
	mass := mat.NewSymDense(n, nil)
	for id, body := range m.Bodies {
		inWorld := body.Inertial
		inWorld.Frame = poses[id].Then(body.Frame)
		jacobians[id] = m.jacobian(id, inWorld.Frame.Pos, poses)
		tensor := inWorld.Tensor()
		for i, row := range jacobians[id] {
			momentum := tensor.Mul3x1(row.angular)
			for _, column := range jacobians[id][:i+1] {
				share := body.Mass*row.linear.Dot(column.linear) + momentum.Dot(column.angular)
				mass.SetSym(row.dof, column.dof, mass.At(row.dof, column.dof)+share)
			}
		}
	}
	for i := range m.Dofs {
		m.Dofs[i].Inertia = mass.At(i, i) + m.Joints[m.Dofs[i].Joint].Armature
		mass.SetSym(i, i, m.Dofs[i].Inertia)
	}
	var factor mat.Cholesky
	var inverse mat.SymDense
	if !factor.Factorize(mass) || factor.InverseTo(&inverse) != nil {
		return root.Errorf("the mass matrix is singular: two joints give the same motion, or a mass is far too small")
	}
	if m.MeanInertia == 0 {
		m.MeanInertia = mass.Trace() / float64(n)
	}
	m.setInverseWeights(jacobians, &inverse)
	for i := range m.Actuators {
		if a := &m.Actuators[i]; a.dampRatio > 0 && a.Gear[0] != 0 {
			reflected := m.Dofs[m.Joints[a.Target].FirstDof].Inertia / (a.Gear[0] * a.Gear[0])
			a.Bias.PerVelocity = -2 * a.dampRatio * math.Sqrt(max(0, a.Gain.Constant)*reflected)
		}
	}
	return nil
}

// SetArmature gives every joint but the free ones this armature, and weighs the model again.
func (m *Model) SetArmature(armature float64) error {
	for i := range m.Joints {
		if m.Joints[i].Type != Free {
			m.Joints[i].Armature = armature
		}
	}
	m.MeanInertia = 0
	return m.weigh(m.Bodies[0].Source)
}

// JointsOf returns a body's joints.
func (m *Model) JointsOf(body int) []Joint {
	return m.Joints[m.Bodies[body].FirstJoint:][:m.Bodies[body].JointCount]
}

// DofAxis returns the axis of the joint's k-th dof, and whether it slides along it or turns about
// it. The axis is in the body's frame, but in the world's for the translations of a free joint.
func (j *Joint) DofAxis(k int) (axis mgl64.Vec3, slides bool) {
	if j.Type.Dofs() == 1 {
		return j.Axis, j.Type == Slide
	}
	axis[k%3] = 1
	return axis, j.Type == Free && k < 3
}

func (m *Model) jacobian(body int, point mgl64.Vec3, poses []Pose) jacobian {
	var rows jacobian
	for ; body != 0; body = m.Bodies[body].Parent {
		for _, joint := range m.JointsOf(body) {
			for k := range joint.Type.Dofs() {
				axis, slides := joint.DofAxis(k)
				if joint.Type != Free || !slides {
					axis = poses[body].Quat.Rotate(axis)
				}
				rows = append(rows, jacobian{{dof: joint.FirstDof + k, linear: axis}}...)
				if row := &rows[len(rows)-1]; !slides {
					row.angular, row.linear = axis, axis.Cross(point.Sub(poses[body].Point(joint.Pos)))
				}
			}
		}
	}
	return rows
}

func (m *Model) setInverseWeights(jacobians []jacobian, inverse *mat.SymDense) {
	for _, joint := range m.Joints {
		// The three translations, or the three rotations, of a joint share their mean.
		group := min(joint.Type.Dofs(), 3)
		for k := range joint.Type.Dofs() {
			first := joint.FirstDof + k/group*group
			m.Dofs[joint.FirstDof+k].InvWeight = mat.Trace(inverse.SliceSym(first, first+group)) / float64(group)
		}
	}
	for id := range m.Bodies {
		body := &m.Bodies[id]
		body.InvWeight = [2]float64{}
		if m.isSimpleSlider(id) {
			body.InvWeight[0] = 1 / body.Mass
			for _, joint := range m.JointsOf(id) {
				m.Dofs[joint.FirstDof].InvWeight = 1 / body.Mass
			}
			continue
		}
		for _, row := range jacobians[id] {
			for _, column := range jacobians[id] {
				weight := inverse.At(row.dof, column.dof) / 3
				body.InvWeight[0] += weight * row.linear.Dot(column.linear)
				body.InvWeight[1] += weight * row.angular.Dot(column.angular)
			}
		}
	}
}

// isSimpleSlider recognises the bodies that MuJoCo weighs by their mass alone: childless, next to
// the world, centred, and sliding only along their own axes.
func (m *Model) isSimpleSlider(id int) bool {
	body := &m.Bodies[id]
	parent := &m.Bodies[body.Parent]
	const same = 1e-6
	centred := body.Frame.Pos.Len() < same && body.Frame.Quat.V.Len() < same
	hasChild := id+1 < len(m.Bodies) && m.Bodies[id+1].Parent == id
	if body.neverSimple || body.JointCount == 0 || !centred || hasChild || parent.Parent != 0 || parent.JointCount > 0 {
		return false
	}
	return !slices.ContainsFunc(m.JointsOf(id), func(joint Joint) bool {
		aligned := max(math.Abs(joint.Axis[0]), math.Abs(joint.Axis[1]), math.Abs(joint.Axis[2])) == 1
		return joint.Type != Slide || joint.Pos != mgl64.Vec3{} || !aligned
	})
}
