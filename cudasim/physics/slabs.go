package physics

import (
	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/divide"
)

// slabContacts is the size of a slab, which is enough for nearly every world that overflows; see contact_list.cuh.
func (p *Plan) slabContacts() int { return max(1, min(2*p.tuning.FastContacts, p.maxContacts)) }

// slabsForAll is how many slabs hold the most contacts that a world can have.
func (p *Plan) slabsForAll() int { return divide.Up(p.maxContacts, p.slabContacts()) }

// reserveSlabs allocates room for overflowing contacts. Worlds take turns when they need more
// slabs at once than there are.
func (w *Worlds) reserveSlabs(scope *device.Scope) {
	p := w.Plan
	if p.maxContacts <= p.tuning.FastContacts {
		return
	}
	const mostBytes = 256 << 20
	slabBytes := p.slabContacts() * p.contactBytes()
	// One for each world that a large GPU runs at once, and more where worlds are plenty.
	wanted := min(max(4096, w.Count/2), 32768)
	slabs := max(p.slabsForAll(), min(wanted, w.Count*p.slabsForAll(), mostBytes/slabBytes))
	w.State.Spill = device.Alloc[uint8](scope, slabs*slabBytes).Pointer()
	w.State.SlabLocks = device.Alloc[int32](scope, slabs).Pointer()
	w.State.Slabs = int32(slabs)
}
