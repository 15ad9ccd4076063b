package assets

import (
	"fmt"

	"github.com/simbench/simbench/cudasim/device"
)

type selectorForm int

const (
	everything selectorForm = iota
	hostList
	deviceIndices
	deviceMask
)

// Selector picks worlds, bodies or joints. The zero value picks all.
//
// With indices, an input has an entry for each index. An index given twice gets numbers from
// either entry.
type Selector struct {
	form selectorForm
	list []int
	selection
}

// selection is a selector as the kernels see it: at most one of the arrays is set.
type selection struct {
	Narrow device.Pointer[int32]
	Wide   device.Pointer[int64]
	Mask   device.Pointer[bool]
	Count  int64 // of the input's entries
	Limit  int64
}

// List picks by indices on the host, which each write checks and copies to the device.
func List(indices []int) Selector {
	return Selector{hostList, indices, selection{Count: int64(len(indices))}}
}

// UploadIndices copies indices to the device, in either width.
func UploadIndices[T int32 | int64](scope *device.Scope, indices []int) device.Buffer[T] {
	return device.Upload(scope, converted[T](indices))
}

func converted[T int32 | int64](indices []int) []T {
	return mapped(indices, func(i int) T { return T(i) })
}

// Int32s picks by indices on the device, which each write checks there.
func Int32s(indices device.Buffer[int32]) Selector {
	return Selector{deviceIndices, nil, selection{Narrow: indices.Pointer(), Count: int64(indices.Len())}}
}

// Int64s is Int32s for wider indices.
func Int64s(indices device.Buffer[int64]) Selector {
	return Selector{deviceIndices, nil, selection{Wide: indices.Pointer(), Count: int64(indices.Len())}}
}

// Mask picks where its flags are set. An input has entries for the rest too, which are not used.
func Mask(flags device.Buffer[bool]) Selector {
	return Selector{deviceMask, nil, selection{Mask: flags.Pointer(), Count: int64(flags.Len())}}
}

func outOfRange(what string, index, limit int64) error {
	return fmt.Errorf("the %s index %d is out of range: there are %d", what, index, limit)
}

// among checks all that the host can know of a selector.
func (s Selector) among(what string, limit int) (selection, error) {
	s.Limit = int64(limit)
	switch {
	case s.form == everything:
		s.Count = s.Limit
	case s.form == deviceMask && s.Count != s.Limit:
		return s.selection, fmt.Errorf("the %s mask has %d flags, not %d", what, s.Count, limit)
	case s.Count > s.Limit:
		return s.selection, fmt.Errorf("%d %s indices are too many: there are %d", s.Count, what, limit)
	}
	for _, index := range s.list {
		if index < 0 || index >= limit {
			return s.selection, outOfRange(what, int64(index), s.Limit)
		}
	}
	return s.selection, nil
}
