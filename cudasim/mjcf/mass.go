package mjcf

import "github.com/go-gl/mathgl/mgl64"

// motion is the velocity that one dof gives to the point of its body at a chosen place.
type motion struct{ linear, angular mgl64.Vec3 }

// massMatrix is the mass matrix at Qpos0. A dof is coupled only to its ancestors and descendants, so
// each row holds one entry for each ancestor, and factoring adds none.
type massMatrix struct {
	*Model
	poses   []Pose
	axes    []motion // of each dof, at its anchor
	anchors []mgl64.Vec3
	chains  [][]int     // the dofs that move each body, from the root down
	above   [][]int     // the ancestors of each dof, then itself
	rows    [][]float64 // beside above; after factor, L of M = L'DL, with D last
}

func (m *Model) massMatrix() *massMatrix {
	w := &massMatrix{Model: m, poses: m.Poses(m.Qpos0), chains: make([][]int, len(m.Bodies))}
	for id := 1; id < len(m.Bodies); id++ {
		chain := append([]int(nil), w.chains[m.Bodies[id].Parent]...)
		for _, joint := range m.JointsOf(id) {
			for k := range joint.Type.Dofs() {
				chain = append(chain, joint.FirstDof+k)
				w.above, w.rows = append(w.above, chain), append(w.rows, make([]float64, len(chain)))
				w.rows[joint.FirstDof+k][len(chain)-1] = joint.Armature
				w.addAxis(&joint, k)
			}
		}
		w.chains[id] = chain
		w.addBody(id)
	}
	return w
}

func (w *massMatrix) addAxis(joint *Joint, k int) {
	axis, slides := joint.DofAxis(k)
	pose := w.poses[joint.Body]
	if joint.Type != Free || !slides {
		axis = pose.Quat.Rotate(axis)
	}
	moves := motion{angular: axis}
	if slides {
		moves = motion{linear: axis}
	}
	w.axes, w.anchors = append(w.axes, moves), append(w.anchors, pose.Point(joint.Pos))
}

func (w *massMatrix) motion(dof int, point mgl64.Vec3) motion {
	axis := w.axes[dof]
	return motion{axis.linear.Add(axis.angular.Cross(point.Sub(w.anchors[dof]))), axis.angular}
}

func (w *massMatrix) addBody(id int) {
	body := w.Bodies[id].within(w.poses[id])
	tensor, motions := body.Tensor(), make([]motion, len(w.chains[id]))
	for i, dof := range w.chains[id] {
		motions[i] = w.motion(dof, body.Frame.Pos)
		momentum, spin := motions[i].linear.Mul(body.Mass), tensor.Mul3x1(motions[i].angular)
		for j, other := range motions[:i+1] {
			w.rows[dof][j] += momentum.Dot(other.linear) + spin.Dot(other.angular)
		}
	}
}

func (w *massMatrix) diagonal(dof int) float64 { return w.rows[dof][len(w.rows[dof])-1] }

// factor works from the leaves to the root. It returns a dof that has no inertia of its own, or -1.
func (w *massMatrix) factor() int {
	const lostInRounding = 1e-14
	for dof := len(w.rows) - 1; dof >= 0; dof-- {
		row, pivot := w.rows[dof], w.diagonal(dof)
		if !(pivot > lostInRounding*w.Dofs[dof].Inertia) {
			return dof
		}
		for i := len(row) - 2; i >= 0; i-- {
			ratio := row[i] / pivot
			for j, entry := range row[:i+1] {
				w.rows[w.above[dof][i]][j] -= ratio * entry
			}
			row[i] = ratio
		}
	}
	return -1
}

// inverseWeight returns f' M^-1 f for a generalised force, which it uses up.
func (w *massMatrix) inverseWeight(force []float64) (weight float64) {
	for dof := len(force) - 1; dof >= 0; dof-- {
		if f := force[dof]; f != 0 {
			weight += f * f / w.diagonal(dof)
			for i, ancestor := range w.above[dof][:len(w.above[dof])-1] {
				force[ancestor] -= f * w.rows[dof][i]
			}
		}
	}
	return weight
}

// push adds the generalised force of a force and a torque at a point of a body.
func (w *massMatrix) push(into []float64, body int, point, force, torque mgl64.Vec3) {
	for _, dof := range w.chains[body] {
		moves := w.motion(dof, point)
		into[dof] += moves.linear.Dot(force) + moves.angular.Dot(torque)
	}
}

func (w *massMatrix) noForce() []float64 { return make([]float64, len(w.Dofs)) }

// tendonMoment is the derivative of a tendon's length by each dof.
func (w *massMatrix) tendonMoment(t *Tendon) []float64 {
	moment := w.noForce()
	for _, term := range t.Joints {
		moment[w.Joints[term.Joint].FirstDof] += term.Coefficient
	}
	for _, span := range t.Spans {
		from, to := w.sitePose(span.Sites[0], w.poses).Pos, w.sitePose(span.Sites[1], w.poses).Pos
		along := mgl64.Vec3{1, 0, 0} // MuJoCo's direction for a span without length
		if to.Sub(from).Len() >= MinValue {
			along = to.Sub(from).Normalize()
		}
		w.push(moment, w.Sites[span.Sites[0]].Body, from, along.Mul(-span.Scale), mgl64.Vec3{})
		w.push(moment, w.Sites[span.Sites[1]].Body, to, along.Mul(span.Scale), mgl64.Vec3{})
	}
	return moment
}

// actuatorMoment is the generalised force of an actuator's unit force.
func (w *massMatrix) actuatorMoment(a *Actuator) []float64 {
	moment, force, torque := w.noForce(), mgl64.Vec3(a.Gear[:3]), mgl64.Vec3(a.Gear[3:])
	switch a.Transmission {
	case OnTendon:
		for dof, arm := range w.tendonMoment(&w.Tendons[a.Target]) {
			moment[dof] = arm * a.Gear[0]
		}
	case OnSite:
		body, site := w.Sites[a.Target].Body, w.sitePose(a.Target, w.poses)
		if a.RefSite < 0 {
			w.push(moment, body, site.Pos, site.Quat.Rotate(force), site.Quat.Rotate(torque))
			break
		}
		refBody, ref := w.Sites[a.RefSite].Body, w.sitePose(a.RefSite, w.poses)
		force, torque = ref.Quat.Rotate(force), ref.Quat.Rotate(torque)
		w.push(moment, body, site.Pos, force, torque)
		w.push(moment, refBody, ref.Pos, force.Mul(-1), torque.Mul(-1))
		for i, dof := range w.chains[body] {
			if shared := i < len(w.chains[refBody]) && w.chains[refBody][i] == dof; shared {
				moment[dof] = 0
			}
		}
	default:
		joint := &w.Joints[a.Target]
		if joint.Type == Free && a.Transmission == OnJointInParent {
			torque = w.poses[joint.Body].Quat.Conjugate().Rotate(torque)
		}
		copy(moment[joint.FirstDof:][:joint.Type.Dofs()], append(force[:], torque[:]...))
	}
	return moment
}
