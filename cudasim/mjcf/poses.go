package mjcf

import "github.com/go-gl/mathgl/mgl64"

// Poses places every body in the world, for one configuration.
func (m *Model) Poses(qpos []float64) []Pose {
	poses := make([]Pose, len(m.Bodies))
	poses[0] = Identity()
	for id := 1; id < len(poses); id++ {
		pose := poses[m.Bodies[id].Parent].Then(m.Bodies[id].Pose)
		for _, joint := range m.JointsOf(id) {
			pose = joint.move(pose, qpos[joint.FirstQpos:], m.Qpos0[joint.FirstQpos])
		}
		poses[id] = pose
	}
	return poses
}

func (j *Joint) move(pose Pose, q []float64, reference float64) Pose {
	var turn mgl64.Quat
	switch j.Type {
	case Free:
		return Pose{mgl64.Vec3(q[:3]), unitQuat(q[3:])}
	case Slide:
		return Pose{pose.Point(j.Axis.Mul(q[0] - reference)), pose.Quat}
	case Ball:
		turn = unitQuat(q)
	case Hinge:
		turn = mgl64.QuatRotate(q[0]-reference, j.Axis)
	}
	return pose.Then(Pose{j.Pos.Sub(turn.Rotate(j.Pos)), turn})
}
