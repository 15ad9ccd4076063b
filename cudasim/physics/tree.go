package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// The types of the links without dofs: the world, and mocap bodies.
const (
	fixedJoint = mjcf.Hinge + 1 + iota
	mocapJoint
)

// link is a joint with all that it moves last; see world.cuh.
type link struct {
	Parent, Tree       int
	Block              int // of its dofs, or noBlock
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
}

// Mount is where a body sits on the link that carries it.
type Mount struct {
	Link int
	Pose mjcf.Pose
}

type treeRoot struct{ Root int }

type tree struct {
	links      []link
	mounts     []Mount    // by body
	jointLinks []int      // by joint
	trees      []treeRoot // the world counts as one
}

func newTree(m *mjcf.Model) tree {
	t := tree{
		links:  []link{{Type: fixedJoint, Block: noBlock, Orientation: mgl64.QuatIdent(), PrincipalAxes: mgl64.QuatIdent()}},
		mounts: []Mount{{Pose: mjcf.Identity()}},
		trees:  []treeRoot{{}},
	}
	masses := make([][]mjcf.Inertial, len(m.Joints)+m.Mocaps+1)
	for id := 1; id < len(m.Bodies); id++ {
		body := &m.Bodies[id]
		mount := t.mounts[body.Parent]
		mount.Pose = mount.Pose.Then(body.Pose)
		if body.Mocap >= 0 {
			mount = t.addMocap(m, body.Mocap)
		}
		for _, joint := range m.JointsOf(id) {
			mount = t.addLink(m, joint, mount)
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
	t.jointLinks = append(t.jointLinks, len(t.links))
	return Mount{t.add(l), mjcf.Pose{Pos: joint.Pos.Mul(-1), Quat: mgl64.QuatIdent()}}
}

// addMocap adds a link whose pose the kernels find after the joints' positions.
func (t *tree) addMocap(m *mjcf.Model, mocap int) Mount {
	last := t.links[len(t.links)-1]
	l := link{Type: mocapJoint, Block: noBlock, FirstQpos: len(m.Qpos0) + mocapSize*mocap, FirstDof: last.FirstDof + last.DofCount, Orientation: mgl64.QuatIdent()}
	return Mount{t.add(l), mjcf.Identity()}
}

func (t *tree) add(l link) int {
	if l.Parent == 0 {
		l.Tree = len(t.trees)
		t.trees = append(t.trees, treeRoot{len(t.links)})
	}
	t.links = append(t.links, l)
	return len(t.links) - 1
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
const _ uint = math.MaxUint16 - mjcf.MaxDofs - mjcf.MaxBodies
