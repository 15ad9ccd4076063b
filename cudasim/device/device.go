// Package device runs one kernel source on a CUDA GPU or on the host's cores.
//
// A Device, and everything made from it, belongs to the goroutine that opened it.
package device

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/simbench/simbench/profiles/span"
)

var (
	// ErrUnavailable marks a device that does not exist here, or lacks its compiler or a library.
	ErrUnavailable = errors.New("device unavailable")
	// ErrOutOfMemory marks an allocation that the device cannot hold.
	ErrOutOfMemory = errors.New("out of device memory")
)

// unavailable is ErrUnavailable in words that need no prefix.
type unavailable struct{ error }

func (u unavailable) Unwrap() []error { return []error{ErrUnavailable, u.error} }

// Info describes an open device.
type Info struct {
	Name    string // "cpu" or "cuda:N"
	GPU     *GPU   // nil on the CPU
	Threads int    // host threads that share a launch; 0 on a GPU
	// Lanes reports that a team can have more than one lane.
	Lanes bool
	// Notice says why the CPU was chosen when no device was named.
	Notice string
	// Warm reports that this process had already opened the device.
	Warm bool
}

// Options adjusts how a device compiles and runs kernels. The zero value is the default.
type Options struct {
	// CacheDir holds compiled kernels. Empty means DefaultCacheDir.
	CacheDir string
	// Threads limits the CPU device. Zero means every usable core.
	Threads int
	// Memory limits the bytes of all buffers. Zero means most of what is free.
	Memory int
	// EmulateLanes makes the CPU device run a GPU's teams, slowly, to test their logic.
	EmulateLanes bool
	// ExactProducts keeps a GPU from rounding the factors of matrix products to TF32.
	ExactProducts bool
	// OnCompile is told the name of each program that misses the cache, before it is compiled.
	OnCompile func(program string)
	// OnCacheFault is told why a program that was compiled could not be cached. The work goes on.
	OnCacheFault func(error)
	// Abandon, once closed, makes the CPU device give up a graph between its kernels, with
	// context.Canceled. A graph can take many seconds there.
	Abandon <-chan struct{}
}

// Device is a GPU or the CPU.
type Device struct {
	Info Info

	backend  backend
	options  Options
	compiled bool
	room     int
}

// backend is what differs between the two kinds of device.
type backend interface {
	available() (bytes int, err error)
	alloc(bytes int) (address, error)
	free(at address, bytes int) error
	write(to address, from []byte) error
	read(to []byte, from address) error
	compiler() compiler
	load(binary []byte) (module, error)
	multiply(product Product) (launch, error)
	capture(launches []launch) (graph, error)
	laps(launches []launch) ([]time.Duration, error)
	wait() error
	close() error
}

type (
	address uint64
	launch  func() error
)

type module interface {
	// bind calls reserve for any device memory that the kernel's workspaces need.
	bind(kernel string, args unsafe.Pointer, items int, reserve func(bytes int) address) (launch, error)
	unload() error
}

type graph interface {
	launch() error
	destroy() error
}

// CheckName reports whether name is "", "cpu", "cuda" or "cuda:N".
func CheckName(name string) error {
	if name == "cpu" {
		return nil
	}
	_, err := GPUOrdinal(name)
	return err
}

// GPUOrdinal returns the N of "cuda:N". The default device and "cuda" are 0.
func GPUOrdinal(name string) (int, error) {
	if name == "" || name == "cuda" {
		return 0, nil
	}
	digits, found := strings.CutPrefix(name, "cuda:")
	ordinal, err := strconv.ParseUint(digits, 10, 16)
	if !found || err != nil {
		return 0, fmt.Errorf("device %q is neither cpu nor cuda:N", name)
	}
	return int(ordinal), nil
}

// Open opens "cpu" or "cuda:N". An empty name means the first GPU or, with none, the CPU.
func Open(name string, options Options) (*Device, error) {
	defer span.Begin("cudasim.device", "Open").End()
	var notice, whyNoGPU string
	if name == "" {
		name = "cuda:0"
		if _, err := GPUs(); err != nil {
			name, notice, whyNoGPU = "cpu", fmt.Sprintf("running on the CPU: %v", err), fmt.Sprintf(". There is no GPU either: %v", err)
		}
	}
	d := &Device{options: options}
	var err error
	if name == "cpu" {
		d.backend, d.Info, err = openCPU(options.Threads, options.Abandon)
	} else {
		d.backend, d.Info, err = openGPU(name, options.ExactProducts)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w%s", ErrUnavailable, name, err, whyNoGPU)
	}
	free, err := d.backend.available()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w: %s: %w", ErrUnavailable, name, err), d.Close())
	}
	d.room = min(allowance(free), cmp.Or(options.Memory, free))
	d.Info.Notice, d.Info.Lanes = notice, d.Info.GPU != nil || options.EmulateLanes
	return d, nil
}

// Close releases the device. Close its scopes first.
func (d *Device) Close() error { return d.released(d.backend.close()) }

// released drops the errors of freeing after a fault, which would repeat it for each buffer.
func (d *Device) released(err error) error {
	if d.Info.GPU != nil && Faulted() {
		return nil
	}
	return err
}

// Compiler names the compiler that builds this device's kernels.
func (d *Device) Compiler() string { return d.backend.compiler().name() }

// Compiled reports whether any program has missed the kernel cache.
func (d *Device) Compiled() bool { return d.compiled }

// Wait returns when the device has finished all that was launched.
func (d *Device) Wait() error { return d.backend.wait() }

// Time runs the calls once and returns how long they took by the device's own clock.
func (d *Device) Time(calls ...Call) (time.Duration, error) {
	launches := launchesOf(calls)
	laps, err := d.backend.laps([]launch{func() error { return launchAll(launches) }})
	return laps[0], err
}

// Laps is Time for each call apart. Nothing waits between them.
func (d *Device) Laps(calls ...Call) ([]time.Duration, error) {
	return d.backend.laps(launchesOf(calls))
}

func (d *Device) load(ctx context.Context, program Program) (module, error) {
	defer span.Begin("cudasim.device", "Load").End()
	if _, rehearsing := d.backend.(*rehearsal); rehearsing {
		return d.backend.load(nil)
	}
	binary, err := d.binary(ctx, program)
	if err != nil {
		return nil, err
	}
	loaded, err := d.backend.load(binary)
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", program.Name, err)
	}
	return loaded, nil
}
