package assets

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/divide"
	"github.com/simbench/simbench/cudasim/physics"
)

// fault is the latest index that a write found out of range along one of its two axes.
type fault struct {
	Ticket uint64 // of that write
	Index  int64
	Limit  int64
}

// choice is what a write picks. Ticket numbers the writes whose indices the device checks, and is
// 0 for the others.
type choice struct {
	Worlds, Entries selection
	Faults          device.Pointer[fault]
	Ticket          uint64
}

type scatterArgs struct {
	Choice               choice
	First, Second, Third transfer
}

type placeArgs struct {
	Choice                      choice
	State                       physics.State
	Axes                        store
	Input                       view
	FirstMember, Pose, Velocity int32
	Width                       int32
}

type writer struct {
	checkArgs             choice
	scatterArgs           scatterArgs
	placeArgs             placeArgs
	check, scatter, place device.Call

	lists  device.Buffer[int32] // host lists, once copied
	staged []int32

	faults          device.Buffer[fault]
	tickets, waited uint64
}

func (a *Asset) bindWriter(scope *device.Scope, module device.Module) {
	n, most, team := a.worlds.Count, max(a.Count(Bodies), a.Count(Joints)), a.worlds.Plan.Tuning().Team
	a.lists, a.faults = device.Alloc[int32](scope, n+most), device.Alloc[fault](scope, 2)
	a.check = device.Bind(module, "checkIndices", &a.checkArgs, divide.Up(max(n, most), team))
	a.scatter = device.Bind(module, "scatter", &a.scatterArgs, n)
	a.place = device.Bind(module, "placeBodies", &a.placeArgs, n)
}

// InputShape returns the shape of an input for some worlds, and all bodies or joints.
func (a *Asset) InputShape(in Input, worlds int) []int {
	return appendShape(nil, worlds, in.Per, a.Count(in.Per), in.Width)
}

// Write runs a method on the selected worlds and, along its inputs' axis, the selected entries.
// It returns when that is done. A write with a wrong shape or index changes nothing.
func (a *Asset) Write(method string, worlds, entries Selector, inputs ...Tensor) error {
	if err := a.Submit(method, worlds, entries, inputs...); err != nil {
		return err
	}
	return a.Wait()
}

// Submit is Write without the wait, so a bad index in a device array is reported by the next Wait.
func (a *Asset) Submit(method string, worlds, entries Selector, inputs ...Tensor) error {
	table := methods[a.config.Kind]
	row := slices.IndexFunc(table, func(m Method) bool { return m.Name == method })
	if row < 0 {
		return fmt.Errorf("the %s has no method %q", a.config.Kind, method)
	}
	if err := a.submit(&table[row], worlds, entries, inputs); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}

// Wait returns when the device is idle. It reports the writes since the last Wait that were dropped
// for an index in a device array.
func (a *Asset) Wait() error {
	since := a.waited
	if a.waited = a.tickets; since == a.tickets {
		return a.device.Wait()
	}
	var faults [2]fault
	err := a.faults.Read(0, faults[:])
	for i, what := range [...]string{"world", "body or joint"} {
		if faults[i].Ticket > since {
			err = errors.Join(err, outOfRange(what, faults[i].Index, faults[i].Limit))
		}
	}
	return err
}

func (a *Asset) submit(m *Method, worlds, entries Selector, inputs []Tensor) error {
	axis := m.Inputs[0].Per
	if err := a.canRun(m, entries, inputs); err != nil {
		return err
	}
	c := choice{Faults: a.faults.Pointer()}
	var worldsErr, entriesErr error
	c.Worlds, worldsErr = worlds.among("world", a.worlds.Count)
	c.Entries, entriesErr = entries.among(axis.String(), a.Count(axis))
	if err := errors.Join(worldsErr, entriesErr); err != nil {
		return err
	}
	width := m.Inputs[0].Width
	if shape := inputs[0].Shape; m.shortWidth > 0 && len(shape) == 3 && shape[2] == m.shortWidth {
		width = m.shortWidth
	}
	for i, t := range inputs {
		if err := a.checkInput(t, int(c.Worlds.Count), axis, int(c.Entries.Count), width); err != nil {
			return fmt.Errorf("%s: %w", m.Inputs[i].Name, err)
		}
	}
	if err := a.prepareIndices(&c, worlds, entries); err != nil {
		return err
	}
	a.Invalidate()
	if m.moves == nil {
		a.placeArgs = placeArgs{
			c, a.worlds.State, a.stores[centreAxes], inputs[0].view(), a.firstMember(axis), int32(m.pose), int32(m.velocity), int32(width),
		}
		return a.place.Launch()
	}
	var transfers [3]transfer
	for i, move := range m.moves {
		if move.column < width {
			transfers[i] = a.transfer(move, inputs[move.input], width)
		}
	}
	a.scatterArgs = scatterArgs{c, transfers[0], transfers[1], transfers[2]}
	return a.scatter.Launch()
}

func (l *layout) firstMember(axis Axis) int32 {
	if axis == None {
		return int32(l.root)
	}
	return 0
}

func (a *Asset) canRun(m *Method, entries Selector, inputs []Tensor) error {
	switch {
	case len(inputs) != len(m.Inputs):
		return fmt.Errorf("it takes %d inputs, not %d", len(m.Inputs), len(inputs))
	case m.Inputs[0].Per == None && entries.form != everything:
		return errors.New("it selects worlds alone")
	case m.moves == nil && !a.floating:
		return fmt.Errorf("the root %q has no free joint", a.names[None][0])
	}
	for _, move := range m.moves {
		if a.stores[move.field].RowLength == 0 {
			return fixedError(move.field)
		}
	}
	return nil
}

func (a *Asset) checkInput(t Tensor, worlds int, axis Axis, entries, width int) error {
	if !a.config.SkipShapeChecks {
		if want := appendShape(make([]int, 0, 3), worlds, axis, entries, width); !slices.Equal(t.Shape, want) {
			return fmt.Errorf("the shape is %v, not %v", t.Shape, slices.Clone(want))
		}
	}
	return t.holds(worlds * entries * width)
}

// prepareIndices copies host lists to the device, both at once, and has it check its own arrays.
// That takes a launch before the write's, as no world may change until all indices are known to be good.
func (a *Asset) prepareIndices(c *choice, worlds, entries Selector) error {
	a.staged = a.staged[:0]
	stage := func(s *selection, list []int) {
		if len(list) > 0 {
			s.Narrow = a.lists.Pointer().Add(len(a.staged))
		}
		for _, index := range list {
			a.staged = append(a.staged, int32(index))
		}
	}
	stage(&c.Worlds, worlds.list)
	stage(&c.Entries, entries.list)
	if err := a.lists.Write(0, a.staged); err != nil || worlds.form != deviceIndices && entries.form != deviceIndices {
		return err
	}
	a.tickets++
	c.Ticket = a.tickets
	a.checkArgs = *c
	return a.check.Launch()
}
