package device

import (
	"fmt"
	"time"
	"unsafe"

	"github.com/dustin/go-humanize"
)

// allowance is the part of the free memory that buffers may take. The rest is for what no scope
// holds: the kernels' code and stacks, cuBLAS, and on the CPU the program itself.
func allowance(free int) int {
	const reserve = 3 << 29
	return free - min(reserve, free/4)
}

// Room returns the bytes that buffers may still take.
func (d *Device) Room() int { return d.room }

func (d *Device) alloc(bytes int) (address, error) {
	if bytes > d.room {
		return 0, fmt.Errorf("%w: %s asked, %s left", ErrOutOfMemory, humanize.IBytes(uint64(bytes)), humanize.IBytes(uint64(d.room)))
	}
	at, err := d.backend.alloc(bytes)
	if err == nil {
		d.room -= bytes
	}
	return at, err
}

func (d *Device) free(at address, bytes int) error {
	d.room += bytes
	return d.backend.free(at, bytes)
}

// Rehearse returns the most bytes that build would hold on the device. What it is given in the
// device's place allocates, compiles and runs nothing, and its reads change nothing.
func (d *Device) Rehearse(build func(*Device) error) (bytes int, err error) {
	const boundless = 1 << 62
	counter := &rehearsal{}
	err = build(&Device{Info: d.Info, backend: counter, room: boundless})
	return counter.most, err
}

// rehearsal is a backend that only counts bytes. It has no compiler.
type rehearsal struct{ held, most int }

func (r *rehearsal) alloc(bytes int) (address, error) {
	r.held += bytes
	r.most = max(r.most, r.held)
	return address(r.held), nil
}

func (r *rehearsal) free(_ address, bytes int) error {
	r.held -= bytes
	return nil
}

func (r *rehearsal) available() (int, error)          { return 0, nil }
func (r *rehearsal) write(address, []byte) error      { return nil }
func (r *rehearsal) read([]byte, address) error       { return nil }
func (r *rehearsal) compiler() compiler               { return nil }
func (r *rehearsal) load([]byte) (module, error)      { return idle{}, nil }
func (r *rehearsal) multiply(Product) (launch, error) { return idle{}.launch, nil }
func (r *rehearsal) capture([]launch) (graph, error)  { return idle{}, nil }
func (r *rehearsal) laps(of []launch) ([]time.Duration, error) {
	return make([]time.Duration, len(of)), nil
}
func (r *rehearsal) wait() error  { return nil }
func (r *rehearsal) close() error { return nil }

// idle is a rehearsal's module and graph.
type idle struct{}

func (i idle) bind(string, unsafe.Pointer, int, func(int) address) (launch, error) {
	return i.launch, nil
}

func (idle) unload() error  { return nil }
func (idle) launch() error  { return nil }
func (idle) destroy() error { return nil }
