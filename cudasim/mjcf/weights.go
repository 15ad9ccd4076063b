package mjcf

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/profiles/span"
)

// MinValue is MuJoCo's mjMINVAL, the smallest denominator.
const MinValue = 1e-15

// weigh works out what depends on the mass matrix at Qpos0.
func (m *Model) weigh(root Source) error {
	defer span.Begin("cudasim.mjcf", "weigh").End()
	if len(m.Dofs) == 0 {
		return root.Errorf("the model has no joints, so nothing can move")
	}
	w, trace := m.massMatrix(), 0.0
	for i := range m.Dofs {
		m.Dofs[i].Inertia = w.diagonal(i)
		trace += w.diagonal(i)
	}
	if dof := w.factor(); dof >= 0 {
		return m.Joints[m.Dofs[dof].Joint].Source.Errorf("the mass matrix is singular: two joints give the same motion, or a mass is far too small")
	}
	if m.MeanInertia == 0 {
		m.MeanInertia = trace / float64(len(m.Dofs))
	}
	for i := range m.Joints {
		w.weighJoint(&m.Joints[i])
	}
	for id := range m.Bodies {
		w.weighBody(id)
	}
	for i := range m.Joints {
		m.tuneSpringDamper(&m.Joints[i])
	}
	springPoses := m.Poses(m.QposSpring)
	for i := range m.Tendons {
		t := &m.Tendons[i]
		t.Length0, t.InvWeight = m.length(t, m.Qpos0, w.poses), w.inverseWeight(w.tendonMoment(t))
		if t.restsAtSpringPose {
			length := m.length(t, m.QposSpring, springPoses)
			t.SpringLength = [2]float64{length, length}
		}
	}
	for i := range m.Actuators {
		if a := &m.Actuators[i]; a.dampRatio > 0 {
			a.Bias.PerVelocity = -2 * a.dampRatio * math.Sqrt(max(0, a.Gain.Constant)*w.reflectedInertia(a))
		}
	}
	return nil
}

func (w *massMatrix) reflectedInertia(a *Actuator) (inertia float64) {
	for dof, arm := range w.actuatorMoment(a) {
		if arm*arm > MinValue {
			inertia += w.Dofs[dof].Inertia / (arm * arm)
		}
	}
	return inertia
}

func (m *Model) tuneSpringDamper(joint *Joint) {
	time, ratio := joint.springDamper[0], joint.springDamper[1]
	if time == 0 {
		return
	}
	var weight float64
	for _, dof := range m.Dofs[joint.FirstDof:][:joint.Type.Dofs()] {
		weight += dof.InvWeight / float64(joint.Type.Dofs())
	}
	joint.Stiffness, joint.Damping = 1/(weight*time*time*ratio*ratio), 2/(weight*time)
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

// BodyNamed returns the index of a body, or -1.
func (m *Model) BodyNamed(name string) int {
	return slices.IndexFunc(m.Bodies, func(b Body) bool { return b.Name == name })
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

// weighJoint gives the three translations, or the three rotations, of a joint their mean.
func (w *massMatrix) weighJoint(joint *Joint) {
	first := joint.FirstDof
	for group := range slices.Chunk(w.Dofs[first:][:joint.Type.Dofs()], 3) {
		var sum float64
		for range group {
			unit := w.noForce()
			unit[first] = 1
			sum += w.inverseWeight(unit)
			first++
		}
		for i := range group {
			group[i].InvWeight = sum / float64(len(group))
		}
	}
}

func (w *massMatrix) weighBody(id int) {
	body := &w.Bodies[id]
	body.InvWeight, body.Simple = [2]float64{}, w.isSimple(id)
	// MuJoCo weighs a simple body that only slides by its mass alone.
	if joints := w.JointsOf(id); body.Simple && len(joints) > 0 && joints[len(joints)-1].Type == Slide {
		body.InvWeight[0] = 1 / body.Mass
		for _, joint := range w.JointsOf(id) {
			w.Dofs[joint.FirstDof].InvWeight = 1 / body.Mass
		}
		return
	}
	for k := range 6 {
		var wrench [2]mgl64.Vec3
		wrench[k/3][k%3] = 1
		force := w.noForce()
		w.push(force, id, w.poses[id].Point(body.Frame.Pos), wrench[0], wrench[1])
		body.InvWeight[k/3] += w.inverseWeight(force) / 3
	}
}

// isSimple is MuJoCo's test for a body whose mass matrix is constant and diagonal: childless, next to
// the world, centred, and moving along its own axes, with at most one rotation, which comes last.
func (m *Model) isSimple(id int) bool {
	body := &m.Bodies[id]
	parent := &m.Bodies[body.Parent]
	const same = 1e-6
	centred := body.Frame.Pos.Len() < same && body.Frame.Quat.V.Len() < same
	hasChild := id+1 < len(m.Bodies) && m.Bodies[id+1].Parent == id
	if body.neverSimple || !centred || hasChild || parent.Parent != 0 || parent.JointCount > 0 {
		return false
	}
	for i, joint := range m.JointsOf(id) {
		aligned := max(math.Abs(joint.Axis[0]), math.Abs(joint.Axis[1]), math.Abs(joint.Axis[2])) == 1
		if joint.Pos != (mgl64.Vec3{}) || !aligned || joint.Type != Slide && i+1 < body.JointCount {
			return false
		}
	}
	return true
}
