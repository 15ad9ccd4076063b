package engine

import (
	"fmt"
	"strings"

	"github.com/simbench/simbench/presets"
)

// capacity is a bound that the user expects every world to keep. The engine drops nothing, so a
// run that passes it goes on, and finds the value that would have been enough.
type capacity struct {
	presets.Count
	flag, unit string
	counted    *count
	passedAt   int // the first step beyond it, or 0
}

type capacities []*capacity

func newCapacities(spec presets.Spec, c *census) capacities {
	return capacities{
		{Count: spec.MaxContacts, flag: "--nconmax", unit: "contacts", counted: &c.contacts},
		{Count: spec.MaxRows, flag: "--njmax", unit: "constraint rows", counted: &c.rows},
	}
}

func (all capacities) check(step int, events *mailbox) {
	for _, c := range all {
		if c.Given && c.passedAt == 0 && c.counted.latest.most > c.Value {
			c.passedAt = step
			events.post(Notice(fmt.Sprintf("%s %d overflows at step %d; nothing is dropped, and the run goes on to find the value needed", c.flag, c.Value, step)))
		}
	}
}

// overflow is empty if every world kept every bound.
func (all capacities) overflow() string {
	var faults []string
	for _, c := range all {
		if c.passedAt > 0 {
			faults = append(faults, fmt.Sprintf("%s %d is too small from step %d: a world had %d %s, so the run needs %[1]s %[4]d",
				c.flag, c.Value, c.passedAt, c.counted.most(), c.unit))
		}
	}
	return strings.Join(faults, "; ")
}
