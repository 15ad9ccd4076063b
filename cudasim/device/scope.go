package device

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/simbench/simbench/profiles/span"
)

// Scope owns buffers, modules and graphs, and frees them together. After one step of set-up
// fails the later ones do nothing, so callers check Err once, at the end.
type Scope struct {
	device   *Device
	releases []func() error
	bytes    int
	err      error
}

// NewScope returns an empty scope.
func (d *Device) NewScope() *Scope { return &Scope{device: d} }

// Err returns the first failure of set-up.
func (s *Scope) Err() error { return s.err }

// Bytes returns the device memory that the scope's buffers hold.
func (s *Scope) Bytes() int { return s.bytes }

// Close frees all that the scope owns.
func (s *Scope) Close() error {
	var err error
	for _, release := range slices.Backward(s.releases) {
		err = errors.Join(err, release())
	}
	s.releases = nil
	return s.device.released(err)
}

// Pointer is a device address in a kernel's arguments. The zero value is null.
type Pointer[T any] struct{ at address }

// Add returns the address n elements on.
func (p Pointer[T]) Add(n int) Pointer[T] {
	return Pointer[T]{p.at + address(n)*address(unsafe.Sizeof(*new(T)))}
}

// Buffer is an array in device memory. T must hold no Go pointers.
type Buffer[T any] struct {
	backend backend
	at      address
	length  int
}

// Alloc returns a zeroed buffer of n elements.
func Alloc[T any](s *Scope, n int) Buffer[T] {
	defer span.Begin("cudasim.device", "Alloc").End()
	b := Buffer[T]{backend: s.device.backend, length: n}
	bytes := n * int(unsafe.Sizeof(*new(T)))
	if s.err != nil || bytes == 0 {
		return b
	}
	if b.at, s.err = s.device.alloc(bytes); s.err == nil {
		s.bytes += bytes
		s.releases = append(s.releases, func() error { return s.device.free(b.at, bytes) })
	}
	return b
}

// Upload returns a buffer that holds a copy of the values.
func Upload[T any](s *Scope, values []T) Buffer[T] {
	b := Alloc[T](s, len(values))
	if s.err == nil {
		s.err = b.Write(0, values)
	}
	return b
}

// Len returns the number of elements.
func (b Buffer[T]) Len() int { return b.length }

// Pointer returns the buffer's address for a kernel.
func (b Buffer[T]) Pointer() Pointer[T] { return Pointer[T]{b.at} }

// Write copies values into the buffer, from element first on.
func (b Buffer[T]) Write(first int, values []T) error {
	at, bytes, err := b.span(first, values)
	if len(bytes) == 0 {
		return err
	}
	return b.backend.write(at, bytes)
}

// Read fills values from the buffer, from element first on.
func (b Buffer[T]) Read(first int, values []T) error {
	at, bytes, err := b.span(first, values)
	if len(bytes) == 0 {
		return err
	}
	return b.backend.read(bytes, at)
}

// ReadAll returns a copy of the buffer.
func (b Buffer[T]) ReadAll() ([]T, error) {
	values := make([]T, b.length)
	return values, b.Read(0, values)
}

func (b Buffer[T]) span(first int, values []T) (address, []byte, error) {
	if first < 0 || first > b.length-len(values) {
		return 0, nil, fmt.Errorf("%d elements from %d do not fit a buffer of %d", len(values), first, b.length)
	}
	size := int(unsafe.Sizeof(*new(T)))
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*size)
	return b.at + address(first*size), bytes, nil
}

// Module is a loaded program.
type Module struct {
	scope  *Scope
	loaded module
}

// Load compiles the program, or finds it in the cache, and loads it.
func (s *Scope) Load(ctx context.Context, program Program) Module {
	m := Module{scope: s}
	if s.err != nil {
		return m
	}
	if m.loaded, s.err = s.device.load(ctx, program); s.err == nil {
		s.releases = append(s.releases, m.loaded.unload)
	}
	return m
}

// Call is a kernel with its arguments.
type Call struct {
	backend backend
	launch  launch
}

// Bind prepares a kernel to run once for each of items worlds. The arguments are read at each
// Run, and once for all when the call is captured in a graph.
func Bind[Args any](m Module, kernel string, args *Args, items int) Call {
	s := m.scope
	c := Call{backend: s.device.backend}
	if s.err == nil {
		launch, err := m.loaded.bind(kernel, unsafe.Pointer(args), items, func(bytes int) address { return Alloc[byte](s, bytes).at })
		c.launch, s.err = launch, errors.Join(s.err, err)
	}
	return c
}

// Launch submits the kernel without waiting for it. The CPU device has finished it on return.
func (c Call) Launch() error { return c.launch() }

// Run launches the kernel and waits for it.
func (c Call) Run() error {
	if err := c.launch(); err != nil {
		return err
	}
	return c.backend.wait()
}

// Graph is a sequence of calls that replays as one launch.
type Graph struct{ Call }

// Capture records the calls, in order, without running them.
func (s *Scope) Capture(calls ...Call) Graph {
	defer span.Begin("cudasim.device", "Capture").End()
	if s.err != nil {
		return Graph{}
	}
	var captured graph
	if captured, s.err = s.device.backend.capture(launchesOf(calls)); s.err != nil {
		return Graph{}
	}
	s.releases = append(s.releases, captured.destroy)
	return Graph{Call{s.device.backend, captured.launch}}
}

func launchesOf(calls []Call) []launch {
	launches := make([]launch, len(calls))
	for i, c := range calls {
		launches[i] = c.launch
	}
	return launches
}

func launchAll(launches []launch) error {
	for _, launch := range launches {
		if err := launch(); err != nil {
			return err
		}
	}
	return nil
}
