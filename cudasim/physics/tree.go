package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// fixedJoint is the type of link 0, the world.
const fixedJoint = mjcf.Hinge + 1

// link is a joint with all that it moves last; see world.cuh. Joint j is link j + 1.
type link struct {
	Parent, Tree       int
	SubtreeSize        int // links, itself included; they follow it
	Type               mjcf.JointType
	FirstQpos          int
	FirstDof, DofCount int
	Position           mgl64.Vec3 // in the parent, at the reference
	Orientation        mgl64.Quat
	Axis               mgl64.Vec3
	Reference          float64
	Mass               float64
	Centre, Moments    mgl64.Vec3
	PrincipalAxes      mgl64.Quat
	Spins              bool // implicitfast integrates its gyroscopic force implicitly
}

// Mount is where a body sits on the link that carries it.
type Mount struct {
	Link int
	Pose mjcf.Pose
}

type tree struct {
	links  []link
	mounts []Mount // by body
	trees  int     // the world counts as one
}

func newTree(m *mjcf.Model) tree {
	t := tree{
		links:  []link{{Type: fixedJoint, Orientation: mgl64.QuatIdent(), PrincipalAxes: mgl64.QuatIdent()}},
		mounts: []Mount{{Pose: mjcf.Identity()}},
		trees:  1,
	}
	masses := make([][]mjcf.Inertial, len(m.Joints)+1)
	for id := 1; id < len(m.Bodies); id++ {
		body := &m.Bodies[id]
		mount := t.mounts[body.Parent]
		mount.Pose = mount.Pose.Then(body.Pose)
		childless := id+1 == len(m.Bodies) || m.Bodies[id+1].Parent != id
		for _, joint := range m.JointsOf(id) {
			mount = t.addLink(m, joint, mount)
			t.links[mount.Link].Spins = joint.Type == mjcf.Free && childless && m.Option.Integrator == mjcf.ImplicitFast
		}
		t.mounts = append(t.mounts, mount)
		inertial := body.Inertial
		inertial.Frame = mount.Pose.Then(body.Frame)
		masses[mount.Link] = append(masses[mount.Link], inertial)
	}
	for id := len(t.links) - 1; id > 0; id-- {
		l, whole := &t.links[id], mjcf.Combine(masses[id])
		l.Mass, l.Centre, l.Moments, l.PrincipalAxes = whole.Mass, whole.Frame.Pos, whole.Moments, whole.Frame.Quat
		l.SubtreeSize++
		t.links[l.Parent].SubtreeSize += l.SubtreeSize
	}
	return t
}

// addLink puts a joint under a body's mount, and returns the body's mount on the new link.
func (t *tree) addLink(m *mjcf.Model, joint mjcf.Joint, on Mount) Mount {
	l := link{
		Parent: on.Link, Tree: t.links[on.Link].Tree, Type: joint.Type,
		FirstQpos: joint.FirstQpos, FirstDof: joint.FirstDof, DofCount: joint.Type.Dofs(),
		Position: on.Pose.Point(joint.Pos), Orientation: on.Pose.Quat, Axis: joint.Axis,
	}
	if l.DofCount == 1 {
		l.Reference = m.Qpos0[joint.FirstQpos]
	}
	if on.Link == 0 {
		l.Tree = t.trees
		t.trees++
	}
	t.links = append(t.links, l)
	return Mount{len(t.links) - 1, mjcf.Pose{Pos: joint.Pos.Mul(-1), Quat: mgl64.QuatIdent()}}
}

type jump struct{ Ancestor uint16 }

// jumps lists each link's 1st ancestor, then each one's 2nd, 4th and so on, while any has one.
func (t *tree) jumps() []jump {
	round := make([]jump, len(t.links))
	for id, l := range t.links {
		round[id].Ancestor = uint16(l.Parent)
	}
	var all []jump
	for {
		next, deeper := make([]jump, len(round)), false
		for id, j := range round {
			next[id], deeper = round[j.Ancestor], deeper || j.Ancestor != 0
		}
		if !deeper {
			return all
		}
		all, round = append(all, round...), next
	}
}

// Every link must fit a jump.
const _ uint = math.MaxUint16 - mjcf.MaxDofs
