package mjcf

import (
	"slices"
	"strings"
)

// Rest returns the state that a model has without a keyframe: Qpos0, still and uncontrolled.
func (m *Model) Rest() Keyframe {
	key := Keyframe{
		Qpos: slices.Clone(m.Qpos0), Qvel: make([]float64, len(m.Dofs)),
		Act: make([]float64, m.Activations), Ctrl: make([]float64, len(m.Actuators)),
	}
	for _, body := range m.Bodies {
		if body.Mocap >= 0 {
			key.Mocap = append(key.Mocap, body.Pose)
		}
	}
	return key
}

func (k *Keyframe) mocapValues() (mpos, mquat []float64) {
	mpos, mquat = []float64{}, []float64{}
	for _, pose := range k.Mocap {
		mpos, mquat = append(mpos, pose.Pos[:]...), append(mquat, quatValues(pose.Quat)...)
	}
	return mpos, mquat
}

// layout says whom the numbers of a keyframe belong to, where copying has changed the model since.
type layout []slot

// slot is a stretch of one of a keyframe's attributes.
type slot struct {
	attribute string
	width     int
	owner     *element // a joint, actuator or mocap body
}

func (d *document) layout() *layout {
	var slots layout
	var visit func(body placed)
	visit = func(body placed) {
		if strings.TrimSpace(body.attrs["mocap"]) == "true" {
			slots = append(slots, slot{"mpos", 3, body.element}, slot{"mquat", 4, body.element})
		}
		// Faults show later, when the bodies are compiled.
		parts, _ := contents(body.element, Identity(), childClass(body.read(), body.class))
		for _, e := range withTags(parts, "joint", "freejoint") {
			kind := jointOf(e.read(), e.class).Type
			slots = append(slots, slot{"qpos", kind.positions(), e.element}, slot{"qvel", kind.Dofs(), e.element})
		}
		for _, e := range withTags(parts, "body") {
			visit(e)
		}
	}
	visit(placed{element: d.world, class: d.classes[mainClass]})
	for _, e := range d.lists["actuator"] {
		slots = append(slots, slot{"ctrl", 1, e})
		a := e.read()
		if s := a.ownClass().actuator; s.read(a) && s.Dynamics != Direct {
			slots = append(slots, slot{"act", 1, e})
		}
	}
	return &slots
}

func (t JointType) positions() int { return [...]int{7, 4, 1, 1}[t] }

// laidOutKeyframes returns the keyframes, tying those without a layout to the model as it stands.
func (d *document) laidOutKeyframes() []*element {
	keys := slices.Clone(d.lists["keyframe"])
	var current *layout
	for i, key := range keys {
		if key.layout == nil {
			if current == nil {
				current = d.layout()
			}
			keys[i] = new(*key)
			keys[i].layout = current
		}
	}
	return keys
}

// takeKeyframes removes the keyframes that no copying has touched, and returns them and the others.
func (d *document) takeKeyframes() (written, placed []*element) {
	for i, key := range d.laidOutKeyframes() {
		if d.lists["keyframe"][i].layout == nil {
			written = append(written, key)
		} else {
			placed = append(placed, key)
		}
	}
	d.lists["keyframe"] = placed
	return written, placed
}

func (c *compiler) readKeyframe(a *attributes) bool {
	if a.element.tag != "key" {
		return false
	}
	if a.within(len(c.Keyframes)+1, MaxKeyframes, "keyframes"); a.err != nil {
		return true
	}
	key := c.Rest()
	key.Name = c.register(a, "key", len(c.Keyframes))
	a.number("time", &key.Time)
	if given, _ := a.list("qpos"); a.element.layout == nil && len(given) > 0 {
		c.padLikeMuJoCo(key.Qpos)
	}
	mpos, mquat := key.mocapValues()
	for i, into := range [][]float64{key.Qpos, key.Qvel, key.Act, key.Ctrl, mpos, mquat} {
		c.readKeyValues(a, []string{"qpos", "qvel", "act", "ctrl", "mpos", "mquat"}[i], into)
	}
	for i := range key.Mocap {
		copy(key.Mocap[i].Pos[:], mpos[3*i:])
		key.Mocap[i].Quat = unitQuat(mquat[4*i:])
	}
	for _, joint := range c.Joints {
		if joint.Type.Dofs() > 1 {
			quat := key.Qpos[joint.FirstQpos+joint.Type.positions()-4:]
			copy(quat, quatValues(unitQuat(quat)))
		}
	}
	c.Keyframes = append(c.Keyframes, key)
	a.leaf()
	return true
}

// padLikeMuJoCo sets what a qpos that is too short leaves out: free bodies go to the origin, and ref
// is taken as radians whatever its unit.
func (m *Model) padLikeMuJoCo(qpos []float64) {
	for _, joint := range m.Joints {
		switch joint.Type {
		case Free:
			copy(qpos[joint.FirstQpos:], Identity().Values())
		case Hinge:
			qpos[joint.FirstQpos] = joint.ref
		}
	}
}

func (c *compiler) readKeyValues(a *attributes, attribute string, into []float64) {
	if a.element.layout == nil {
		a.prefix(attribute, into)
		return
	}
	values, _ := a.list(attribute)
	given, room := len(values), 0
	for _, s := range *a.element.layout {
		if s.attribute != attribute {
			continue
		}
		own := values[min(room, given):min(room+s.width, given)]
		if index, kept := c.indices[s.owner]; kept {
			copy(into[c.address(s, index):], own)
		}
		room += s.width
	}
	if given > room {
		a.fail("%s takes at most %d numbers, not %d: those of its model before anything is replicated or attached", attribute, room, given)
	}
}

func (m *Model) address(s slot, index int) int {
	switch s.attribute {
	case "qpos":
		return m.Joints[index].FirstQpos
	case "qvel":
		return m.Joints[index].FirstDof
	case "act":
		return m.Actuators[index].Activation
	}
	return index * s.width
}

// readSize keeps the one size that is not a capacity.
func (c *compiler) readSize(e *element) error {
	a := e.read()
	a.integer("nkey", &c.leastKeys)
	a.within(c.leastKeys, MaxKeyframes, "keyframes")
	return a.err
}

func (c *compiler) padKeyframes() {
	for len(c.Keyframes) < min(c.leastKeys, MaxKeyframes) {
		c.Keyframes = append(c.Keyframes, c.Rest())
	}
}

// Start returns the first keyframe, or Rest if there is none.
func (m *Model) Start() Keyframe {
	if len(m.Keyframes) > 0 {
		return m.Keyframes[0]
	}
	return m.Rest()
}
