package assets

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

// field names numbers that are stored and need no computing: a physics.Parameter, or one of these.
type field = physics.Parameter

const (
	jointPos field = -1 - iota
	jointVel
	jointAcc
	centreAxes // the orientation of a body's com frame, which physics has no use for
	defaultState
	defaultJointPos
	defaultJointVel
	viscousFriction
	hasBodyOrder
	hasJointOrder
)

// store is where a field is: entry k of a world starts at Rows + world*RowLength + Places[k].
type store struct {
	Rows      device.Pointer[float32]
	Places    device.Pointer[int32]
	RowLength int64 // 0 for what all worlds share
}

// move pairs some numbers of a field's entries with some of a tensor's.
type move struct {
	field         field
	offset, count int
	input, column int
	scale         float32 // of a write; 0 clears the field
}

// transfer is a move as the kernels see it.
type transfer struct {
	Store                        store
	Tensor                       view
	Offset, Count, Column, Width int32
	Scale                        float32
}

func (a *Asset) transfer(m move, t Tensor, width int) transfer {
	return transfer{a.stores[m.field], t.view(), int32(m.offset), int32(m.count), int32(m.column), int32(width), m.scale}
}

func fixedError(f field) error { return fmt.Errorf("the plan does not vary %s by world", f) }

func mapped[From, To any](values []From, convert func(From) To) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}

func xyzw(q mgl64.Quat) []float64 { return append(q.V[:], q.W) }

func newStore(scope *device.Scope, rows device.Pointer[float32], rowLength int, indices []int, width int) store {
	return store{rows, device.Upload(scope, mapped(indices, func(i int) int32 { return int32(i * width) })).Pointer(), int64(rowLength)}
}

func sharedStore(scope *device.Scope, values []float32, indices []int, width int) store {
	return newStore(scope, device.Upload(scope, values).Pointer(), 0, indices, width)
}

// Ascending returns the indices from 0 to n - 1.
func Ascending(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

func (a *Asset) addStores(scope *device.Scope) error {
	w, m := a.worlds, a.worlds.Model
	coordinates := mapped(a.ids[Joints], func(j int) int { return m.Joints[j].FirstQpos })
	dofs := mapped(a.ids[Joints], func(j int) int { return m.Joints[j].FirstDof })
	members, key := Ascending(a.Count(Bodies)), m.Start()
	axes := physics.Float32s(slices.Concat(mapped(a.ids[Bodies], func(b int) []float64 { return xyzw(m.Bodies[b].Frame.Quat) })...))
	roots := a.ids[a.config.Kind.subject()]
	reordered := func(axis Axis) store {
		if slices.IsSorted(a.ids[axis]) {
			return sharedStore(scope, []float32{0}, members[:1], 1)
		}
		return sharedStore(scope, []float32{1}, members[:1], 1)
	}
	a.stores = map[field]store{
		jointPos:        newStore(scope, w.Qpos.Pointer(), len(m.Qpos0), coordinates, 1),
		jointVel:        newStore(scope, w.Qvel.Pointer(), len(m.Dofs), dofs, 1),
		jointAcc:        newStore(scope, w.WarmStart.Pointer(), len(m.Dofs), dofs, 1),
		centreAxes:      newStore(scope, device.Upload(scope, slices.Repeat(axes, w.Count)).Pointer(), len(axes), members, 4),
		defaultState:    sharedStore(scope, statesIn(m, key, roots), members[:len(roots)], 13),
		defaultJointPos: sharedStore(scope, physics.Float32s(key.Qpos), coordinates, 1),
		defaultJointVel: sharedStore(scope, physics.Float32s(key.Qvel), dofs, 1),
		viscousFriction: sharedStore(scope, mapped(m.Joints, func(j mjcf.Joint) float32 { return float32(j.Damping) }), a.ids[Joints], 1),
		hasBodyOrder:    reordered(Bodies),
		hasJointOrder:   reordered(Joints),
	}
	for _, kind := range physics.AllParameters() {
		indices := dofs
		if kind.OfBodies() {
			indices = a.ids[Bodies]
		}
		if w.Plan.Varies(kind) {
			a.stores[kind] = newStore(scope, w.Parameters.Pointer().Add(w.Plan.ParameterStart(kind)), w.Parameters.Len()/w.Count, indices, kind.Width())
		} else if kind != physics.PositionTarget { // which then follows the controls
			a.stores[kind] = sharedStore(scope, w.Plan.Compiled(kind), indices, kind.Width())
		}
	}
	return scope.Err()
}

// statesIn returns the roots' link poses and com velocities in a keyframe. Only free ones move.
func statesIn(m *mjcf.Model, key mjcf.Keyframe, roots []int) []float32 {
	var states []float64
	poses := m.Poses(key.Qpos)
	for _, root := range roots {
		var linear, angular mgl64.Vec3
		pose := poses[root]
		if joints := m.JointsOf(root); len(joints) > 0 && joints[0].Type == mjcf.Free {
			rates := key.Qvel[joints[0].FirstDof:]
			angular = pose.Quat.Rotate(mgl64.Vec3(rates[3:6]))
			linear = mgl64.Vec3(rates[:3]).Add(angular.Cross(pose.Quat.Rotate(m.Bodies[root].Frame.Pos)))
		}
		states = slices.Concat(states, pose.Pos[:], xyzw(pose.Quat), linear[:], angular[:])
	}
	return physics.Float32s(states)
}
