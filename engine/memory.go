package engine

import (
	"errors"
	"fmt"
	"sort"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/simbench/simbench/cudasim/device"
)

// builder makes all that a run of a size holds on a device, and frees it again.
type builder func(d *device.Device, size int) error

// explainShortage turns a build's lack of memory into a refusal that names the largest size that
// fits. The build must have been freed. Any other error is returned as it is.
func explainShortage(err error, d *device.Device, flag string, asked int, build builder) error {
	if !errors.Is(err, device.ErrOutOfMemory) {
		return err
	}
	bytesFor := demandOf(d, build)
	needed, failure := bytesFor(asked)
	if failure != nil || needed <= d.Room() { // another process took it meanwhile
		return err
	}
	advice := "not even one fits"
	if most := largestFit(asked, d.Room(), bytesFor); most > 0 {
		advice = fmt.Sprintf("the most that fits is %s %d", flag, most)
	}
	return InputError{fmt.Errorf("%w: %s %d needs %s, and %s has room for %s; %s",
		device.ErrOutOfMemory, flag, asked, humanize.IBytes(uint64(needed)), d.Info.Name, humanize.IBytes(uint64(d.Room())), advice)}
}

// demandOf rehearses a build. Beyond a size at which every pool has reached its limit, the bytes
// are a straight line, which spares the host the work of a huge rehearsal.
func demandOf(d *device.Device, build builder) func(size int) (int, error) {
	const straightFrom = 1 << 16
	rehearse := func(size int) (int, error) {
		return d.Rehearse(func(d *device.Device) error { return build(d, size) })
	}
	near := sync.OnceValues(func() (int, error) { return rehearse(straightFrom) })
	far := sync.OnceValues(func() (int, error) { return rehearse(2 * straightFrom) })
	return func(size int) (int, error) {
		if size <= 2*straightFrom {
			return rehearse(size)
		}
		start, nearErr := near()
		end, farErr := far()
		return start + int(float64(end-start)*float64(size-straightFrom)/straightFrom), errors.Join(nearErr, farErr)
	}
}

// largestFit leaves a hundredth of the room, since what is free changes from one run to the next.
// It tries sizes of three digits, or returns 0.
func largestFit(below, room int, bytesFor func(size int) (int, error)) int {
	var sizes []int
	for size, step := 1, 1; size < below; size += step {
		if sizes = append(sizes, size); size == 1000*step {
			step *= 10
		}
	}
	fitting := sort.Search(len(sizes), func(i int) bool {
		bytes, err := bytesFor(sizes[i])
		return err != nil || bytes > room-room/100
	})
	return append([]int{0}, sizes...)[fitting]
}
