package assets

import (
	"fmt"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/physics"
)

type gatherArgs struct {
	First, Second   transfer
	Worlds, Entries int32
	// Blend is the share that each end of a range takes of the other.
	Blend float32
}

type computeArgs struct {
	State                physics.State
	Axes                 store
	Output               device.Pointer[float32]
	FirstMember, Entries int32
	First, Second        int32 // quantities
	FirstWidth, Width    int32
}

// cached is a property with its tensor, which is allocated at the first read.
type cached struct {
	*Property
	tensor   Tensor
	filled   bool
	revision uint64 // of the worlds, when it was filled
}

type reader struct {
	cache                    map[string]*cached
	gatherArgs               gatherArgs
	computeArgs              computeArgs
	gather, bodies, dynamics device.Call
}

func (a *Asset) bindReader(module device.Module) {
	a.gather = device.Bind(module, "gather", &a.gatherArgs, a.worlds.Count)
	a.bodies = device.Bind(module, "computeBodies", &a.computeArgs, a.worlds.Count)
	a.dynamics = device.Bind(module, "computeDynamics", &a.computeArgs, a.worlds.Count)
	a.cache = map[string]*cached{}
	for i := range properties[a.config.Kind] {
		p := &properties[a.config.Kind][i]
		a.cache[p.Name] = &cached{Property: p, tensor: Tensor{Shape: a.shapeOf(p)}}
	}
}

func (a *Asset) shapeOf(p *Property) []int {
	n, columns := a.worlds.Count, a.columns()
	switch q := p.quantities[0]; {
	case p.scalar:
		return nil
	case q == linkJacobian || q == comJacobian:
		return []int{n, a.Count(Bodies), 6, columns}
	case q == massMatrix:
		return []int{n, columns, columns}
	case q == gravityForces:
		return []int{n, columns}
	default:
		return appendShape(nil, n, p.per, a.Count(p.per), p.width)
	}
}

// Invalidate makes stale the properties of every asset in these worlds. Steps and writers do so
// themselves; call it after writing the worlds' buffers directly.
func (a *Asset) Invalidate() { a.worlds.Revision++ }

// Get returns a property, and launches its kernel if it is stale, without waiting. The tensor is
// the asset's own: it keeps its numbers until a later Get refreshes it.
func (a *Asset) Get(property string) (Tensor, error) {
	c, known := a.cache[property]
	if !known {
		return Tensor{}, fmt.Errorf("the %s has no property %q", a.config.Kind, property)
	}
	if !c.filled || c.revision != a.worlds.Revision {
		if err := a.refresh(c); err != nil {
			return Tensor{}, fmt.Errorf("%s: %w", property, err)
		}
		c.filled, c.revision = true, a.worlds.Revision
	}
	t := c.tensor
	t.Shape = slices.Clone(t.Shape)
	return t, nil
}

func (a *Asset) refresh(c *cached) (err error) {
	if len(c.Parents) > 0 {
		parent, err := a.Get(c.Parents[0])
		c.tensor = Tensor{parent.Data, c.tensor.Shape, c.column, c.width, a.cache[c.Parents[0]].width}
		return err
	}
	for _, move := range c.moves {
		if _, stored := a.stores[move.field]; !stored {
			return fixedError(move.field)
		}
	}
	if !c.filled {
		if c.tensor.Data, err = allocLate[float32](a, c.tensor.Len()); err != nil {
			return err
		}
	}
	if c.moves != nil {
		return a.gatherInto(c)
	}
	first, second := c.quantities[0], c.quantities[1]
	a.computeArgs = computeArgs{
		a.worlds.State, a.stores[centreAxes], c.tensor.Data.Pointer(), a.firstMember(c.per), int32(a.Count(c.per)),
		int32(first), int32(second), int32(first.width()), int32(c.width),
	}
	if first >= linkJacobian {
		return a.dynamics.Launch()
	}
	return a.bodies.Launch()
}

func (a *Asset) gatherInto(c *cached) error {
	var transfers [2]transfer
	for i, move := range c.moves {
		transfers[i] = a.transfer(move, c.tensor, c.width)
	}
	a.gatherArgs = gatherArgs{transfers[0], transfers[1], int32(a.worlds.Count), int32(a.Count(c.per)), 0}
	if c.scalar {
		a.gatherArgs.Worlds = 1
	}
	if c.soft {
		a.gatherArgs.Blend = float32(1-a.config.SoftLimitFactor) / 2
	}
	return a.gather.Launch()
}
