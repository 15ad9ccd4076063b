package physics

import "github.com/simbench/simbench/cudasim/device"

// roomyContacts is the size of the slabs that nearly every overflowing world fits; see contact_list.cuh.
func (p *Plan) roomyContacts() int { return min(3*p.tuning.FastContacts, p.maxContacts) }

// reserveSlabs allocates room for overflowing contacts. Worlds take turns when more of them
// overflow at once than there are slabs.
func (w *Worlds) reserveSlabs(scope *device.Scope) {
	p := w.Plan
	if p.maxContacts <= p.tuning.FastContacts {
		return
	}
	slabs := func(contacts, wanted, mostBytes int) int {
		return min(w.Count, wanted, max(1, mostBytes/(contacts*p.contactBytes())))
	}
	// About as many as a large GPU runs at once, and more where worlds are plenty.
	roomy := slabs(p.roomyContacts(), min(max(2048, w.Count/4), 16384), 256<<20)
	full := max(slabs(p.maxContacts, 32, 128<<20), slabs(p.maxContacts, 2048, 4<<20))
	w.State.Spill = device.Alloc[uint8](scope, (roomy*p.roomyContacts()+full*p.maxContacts)*p.contactBytes()).Pointer()
	w.State.SlabLocks = device.Alloc[int32](scope, roomy+full).Pointer()
	w.State.RoomySlabs, w.State.FullSlabs = int32(roomy), int32(full)
}
