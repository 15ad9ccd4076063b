package mjcf

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Rest returns the state that a model has without a keyframe: Qpos0, still and uncontrolled.
func (m *Model) Rest() Keyframe {
	return Keyframe{Qpos: slices.Clone(m.Qpos0), Qvel: make([]float64, len(m.Dofs)), Ctrl: make([]float64, len(m.Actuators))}
}

func (c *compiler) readKeyframes(section *element) error {
	for _, e := range section.children {
		if e.tag != "key" {
			return unsupported(e, section)
		}
		a := e.read()
		a.within(len(c.Keyframes)+1, MaxKeyframes, "keyframes")
		key := c.Rest()
		key.Name = c.register(a, "key", len(c.Keyframes))
		a.number("time", &key.Time)
		a.vector("qpos", key.Qpos)
		a.vector("qvel", key.Qvel)
		a.vector("ctrl", key.Ctrl)
		for _, stateless := range []string{"act", "mpos", "mquat"} {
			a.vector(stateless, nil)
		}
		if err := a.finishLeaf(); err != nil {
			return err
		}
		c.normalizeQuaternions(key.Qpos)
		c.Keyframes = append(c.Keyframes, key)
	}
	return section.read().finish()
}

func (m *Model) normalizeQuaternions(qpos []float64) {
	for _, joint := range m.Joints {
		if joint.Type.Dofs() == 1 {
			continue
		}
		quat := qpos[joint.FirstQpos+joint.Type.Dofs()-3:][:4]
		if length := floats.Norm(quat, 2); length < MinValue {
			copy(quat, []float64{1, 0, 0, 0})
		} else {
			floats.Scale(1/length, quat)
		}
	}
}
