// Package assets reads and writes articulations and rigid objects in live worlds, under Isaac
// Lab's names. Quaternions are x, y, z, w, and a velocity is linear, then angular.
package assets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

// Kind is a kind of asset.
type Kind int

// An Articulation is a tree of bodies on hinges and slides, whose root may be free.
// A RigidObject is one free body, and a Collection is several.
const (
	Articulation Kind = iota
	RigidObject
	Collection
)

func (k Kind) String() string {
	return [...]string{"articulation", "rigid_object", "rigid_object_collection"}[k]
}

// Axis is what a tensor has an entry for in each world.
type Axis int

// With None, a world has a single entry.
const (
	None Axis = iota
	Bodies
	Joints
)

func (x Axis) String() string { return [...]string{"root", "body", "joint"}[x] }

// Config finds an asset in a model.
type Config struct {
	Kind Kind
	// Roots names the root body, or each body of a collection.
	Roots []string
	// BodyOrder and JointOrder, if given, name all bodies or joints in the order that tensors have them.
	BodyOrder, JointOrder []string
	// SoftLimitFactor scales the joints' ranges into their soft ones. Zero means 1.
	SoftLimitFactor float64
	// SkipShapeChecks accepts tensors of any shape that hold enough numbers.
	SkipShapeChecks bool
}

// Asset is a part of every world. Like its device, it belongs to one goroutine.
type Asset struct {
	config Config
	device *device.Device
	worlds *physics.Worlds
	scopes []*device.Scope
	layout
	stores map[field]store
	writer
	reader
	selectors map[string]*foundSelector
}

// layout is where an asset is in its model.
type layout struct {
	ids      [Joints + 1][]int // in the model, by axis
	names    [Joints + 1][]string
	root     int // its place among the bodies
	floating bool
}

// New compiles an asset's kernels. Its writers need the plan to vary the parameters that they set.
func New(ctx context.Context, d *device.Device, worlds *physics.Worlds, config Config) (*Asset, error) {
	config.SoftLimitFactor = cmp.Or(config.SoftLimitFactor, 1)
	if !(config.SoftLimitFactor > 0 && config.SoftLimitFactor <= 1) {
		return nil, fmt.Errorf("the soft limit factor must be from 0 to 1, not %g", config.SoftLimitFactor)
	}
	l, err := newLayout(worlds.Model, config)
	if err != nil {
		return nil, err
	}
	program, err := l.program(worlds.Plan)
	if err != nil {
		return nil, err
	}
	scope := d.NewScope()
	a := &Asset{config: config, device: d, worlds: worlds, scopes: []*device.Scope{scope}, layout: l, selectors: map[string]*foundSelector{}}
	module := scope.Load(ctx, program)
	a.bindWriter(scope, module)
	a.bindReader(module)
	if err := a.addStores(scope); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// Close frees the asset, with its properties' tensors and its finders' selectors.
func (a *Asset) Close() (err error) {
	for _, scope := range a.scopes {
		err = errors.Join(err, scope.Close())
	}
	return err
}

// Count returns the entries that a world has along an axis.
func (l *layout) Count(axis Axis) int { return len(l.ids[axis]) }

// allocLate has a scope of its own, so that a lack of memory fails only the call that needs it.
func allocLate[T any](a *Asset, n int) (device.Buffer[T], error) {
	scope := a.device.NewScope()
	a.scopes = append(a.scopes, scope)
	return device.Alloc[T](scope, n), scope.Err()
}

func newLayout(m *mjcf.Model, config Config) (l layout, err error) {
	if config.Kind < Articulation || config.Kind > Collection {
		return l, fmt.Errorf("there is no kind of asset %d", int(config.Kind))
	}
	if n := len(config.Roots); n == 0 || n > 1 && config.Kind != Collection {
		return l, fmt.Errorf("the %s cannot have %d roots", config.Kind, n)
	}
	for _, name := range config.Roots {
		if err := l.addTree(m, config.Kind, name); err != nil {
			return l, err
		}
	}
	l.ids[None], l.names[None] = []int{l.ids[Bodies][0]}, []string{l.names[Bodies][0]}
	err = errors.Join(l.reorder(Bodies, config.BodyOrder), l.reorder(Joints, config.JointOrder))
	l.root = slices.Index(l.ids[Bodies], l.ids[None][0])
	return l, err
}

func (l *layout) add(axis Axis, id int, name string) {
	l.ids[axis], l.names[axis] = append(l.ids[axis], id), append(l.names[axis], name)
}

func (l *layout) addTree(m *mjcf.Model, kind Kind, name string) error {
	root := m.BodyNamed(name)
	if root < 1 {
		return fmt.Errorf("the model has no body %q that could be a root", name)
	}
	top := &m.Bodies[root]
	l.floating = top.JointCount > 0 && m.Joints[top.FirstJoint].Type == mjcf.Free
	switch {
	case slices.Contains(l.ids[Bodies], root):
		return fmt.Errorf("the body %q is named twice", name)
	case m.Bodies[top.Parent].Weld != 0:
		return top.Source.Errorf("%q cannot be a root, since joints move its parent", name)
	case kind != Articulation && !l.floating:
		return top.Source.Errorf("%q needs a free joint to be a rigid object", name)
	}
	for id := root; id == root || id < len(m.Bodies) && m.Bodies[id].Parent >= root; id++ {
		if id == root || kind == Articulation {
			l.add(Bodies, id, m.Bodies[id].Name)
		}
		for k, joint := range m.JointsOf(id) {
			switch {
			case joint.Type == mjcf.Free:
			case kind != Articulation:
				return joint.Source.Errorf("the rigid object %q cannot have a joint inside", name)
			case joint.Type == mjcf.Ball:
				return joint.Source.Errorf("a ball joint is not supported in an articulation")
			default:
				l.add(Joints, m.Bodies[id].FirstJoint+k, joint.Name)
			}
		}
	}
	return nil
}

func (l *layout) reorder(axis Axis, order []string) error {
	if len(order) == 0 {
		return nil
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(order)))
	if len(sorted) != len(order) || !slices.Equal(sorted, slices.Sorted(slices.Values(l.names[axis]))) {
		return fmt.Errorf("the %s order %q must name each of %q once", axis, order, l.names[axis])
	}
	ids := make([]int, len(order))
	for i, name := range order {
		ids[i] = l.ids[axis][slices.Index(l.names[axis], name)]
	}
	l.ids[axis], l.names[axis] = ids, slices.Clone(order)
	return nil
}
