package sensors

import (
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/physics"
)

// The sizes of the types in record.cuh, with their padding in float32.
const placementReals, motionReals, wrenchReals, pushReals = 12, 12, 6, 4

type progress struct {
	Steps    uint32
	Contacts int32
}

// records is what the step leaves for the updates; see record.cuh.
type records struct {
	Placements, Motions, Wrenches, Pushes device.Pointer[uint8]
	Progress                              device.Pointer[progress]
	Worlds                                int64
}

type stepArgs struct {
	Physics physics.State
	Records records
}

// recordedLinks lists the links that carry a frame.
func (l *Layout) recordedLinks() (links []int) {
	for _, m := range slices.Concat(l.sources, l.targets, l.imus, l.pvas, l.wrenches, l.casters) {
		links = append(links, m.Link)
	}
	slices.Sort(links)
	return slices.Compact(links)
}

func (l *Layout) allocateRecords(scope *device.Scope, worlds *physics.Worlds) records {
	bytesPerReal := 4
	if worlds.Plan.Float64() {
		bytesPerReal = 8
	}
	array := func(wanted bool, reals int) device.Pointer[uint8] {
		if !wanted {
			reals = 0
		}
		return device.Alloc[uint8](scope, worlds.Count*reals*bytesPerReal).Pointer()
	}
	links := len(l.recordedLinks())
	return records{
		Placements: array(true, links*placementReals),
		Motions:    array(len(l.imus)+len(l.pvas) > 0, links*motionReals),
		Wrenches:   array(true, len(l.wrenches)*wrenchReals),
		Pushes:     array(len(l.contacts) > 0, worlds.Plan.MaxContacts()*pushReals),
		Progress:   device.Alloc[progress](scope, worlds.Count).Pointer(),
		Worlds:     int64(worlds.Count),
	}
}

func (l *Layout) writeRecords(h *device.Header) {
	type (
		recordedLink struct{ Link int }
		linkRow      struct{ Row int }
	)
	var links []recordedLink
	var rows []linkRow
	for row, link := range l.recordedLinks() {
		links, rows = append(links, recordedLink{link}), append(rows, slices.Repeat([]linkRow{{row}}, link+1-len(rows))...)
	}
	h.Constant("RECORDED_LINKS", len(links))
	device.Table(h, "recorded", links)
	device.Table(h, "linkRows", rows)
	h.Constant("PLACEMENT_REALS", placementReals)
	h.Constant("MOTION_REALS", motionReals)
	h.Constant("WRENCH_REALS", wrenchReals)
	h.Constant("PUSH_REALS", pushReals)
	device.Declare[progress](h)
	device.Declare[records](h)
	device.Declare[stepArgs](h)
}
