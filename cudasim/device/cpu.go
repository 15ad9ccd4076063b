package device

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/ebitengine/purego"
	"github.com/shirou/gopsutil/v4/mem"
	"golang.org/x/sys/unix"

	"github.com/simbench/simbench/profiles/span"
)

var cpuOpened atomic.Bool

// cpu runs kernels as shared libraries, with the worlds of a launch spread over threads.
type cpu struct {
	threads int
	cxx     hostCompiler
	abandon <-chan struct{}
}

func openCPU(threads int, abandon <-chan struct{}) (backend, Info, error) {
	cxx, err := findHostCompiler()
	if err != nil {
		return nil, Info{}, err
	}
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	c := &cpu{threads: threads, cxx: cxx, abandon: abandon}
	return c, Info{Name: "cpu", Threads: threads, Warm: cpuOpened.Swap(true)}, nil
}

// available must be asked, since Linux would promise more than it has, and then kill us.
func (c *cpu) available() (int, error) {
	host, err := mem.VirtualMemory()
	if err != nil {
		return 0, err
	}
	if limit, err := memlimit.FromCgroup(); err == nil { // it fails where there is none
		return int(min(limit, host.Available)), nil
	}
	return int(host.Available), nil
}

func (c *cpu) alloc(bytes int) (address, error) {
	at, err := unix.MmapPtr(-1, 0, nil, uintptr(bytes), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrOutOfMemory, err)
	}
	return address(uintptr(at)), nil
}

func (c *cpu) free(at address, bytes int) error {
	return unix.MunmapPtr(at.host(), uintptr(bytes))
}

// host converts an address outside Go's heap.
func (a address) host() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&a)) }

func (c *cpu) write(to address, from []byte) error {
	copy(unsafe.Slice((*byte)(to.host()), len(from)), from)
	return nil
}

func (c *cpu) read(to []byte, from address) error {
	copy(to, unsafe.Slice((*byte)(from.host()), len(to)))
	return nil
}

func (c *cpu) compiler() compiler { return c.cxx }
func (c *cpu) wait() error        { return nil }
func (c *cpu) close() error       { return nil }

func (c *cpu) laps(launches []launch) (laps []time.Duration, err error) {
	laps = make([]time.Duration, len(launches))
	for i := 0; i < len(launches) && err == nil; i++ {
		start := time.Now()
		err = launches[i]()
		laps[i] = time.Since(start)
	}
	return laps, err
}

type cpuGraph struct {
	launches []launch
	abandon  <-chan struct{}
}

func (c *cpu) capture(launches []launch) (graph, error) { return cpuGraph{launches, c.abandon}, nil }
func (g cpuGraph) destroy() error                       { return nil }

func (g cpuGraph) launch() error {
	for _, launch := range g.launches {
		select {
		case <-g.abandon:
			return context.Canceled
		default:
		}
		if err := launch(); err != nil {
			return err
		}
	}
	return nil
}

type cpuModule struct {
	library uintptr
	cpu     *cpu
}

func (c *cpu) load(binary []byte) (module, error) {
	defer span.Begin("libdl", "dlopen").End()
	file, err := memoryFile(binary)
	if err != nil {
		return nil, err
	}
	library, err := dlopen(fmt.Sprint("/proc/self/fd/", file.Fd()), purego.RTLD_NOW|purego.RTLD_LOCAL)
	return cpuModule{library, c}, err
}

// memoryFiles, by the hash of what they hold, are never closed: the loader knows a library by its
// path, and may keep one after dlclose.
var memoryFiles sync.Map

// memoryFile lets the loader run the very bytes that were checked, with no need of a disk.
func memoryFile(binary []byte) (*os.File, error) {
	file, _ := memoryFiles.LoadOrStore(sha256.Sum256(binary), sync.OnceValues(func() (*os.File, error) {
		descriptor, err := unix.MemfdCreate("kernel.so", unix.MFD_CLOEXEC)
		if err != nil {
			return nil, os.NewSyscallError("memfd_create", err)
		}
		file := os.NewFile(uintptr(descriptor), "kernel.so")
		_, err = file.Write(binary)
		return file, err
	}))
	return file.(func() (*os.File, error))()
}

func (m cpuModule) unload() error { return purego.Dlclose(m.library) }

func (m cpuModule) bind(kernel string, args unsafe.Pointer, items int, _ func(int) address) (launch, error) {
	function, err := purego.Dlsym(m.library, kernel)
	if err != nil {
		return nil, err
	}
	return func() error {
		defer span.Begin("kernel", kernel).End()
		m.cpu.spread(items, func(first, last int) { purego.SyscallN(function, uintptr(args), uintptr(first), uintptr(last)) })
		return nil
	}, nil
}

// spread shares a range out among the threads. Items differ in cost, so each thread takes several
// small chunks.
func (c *cpu) spread(items int, work func(first, last int)) {
	helpers := min(c.threads, items) - 1
	if helpers <= 0 {
		work(0, items)
		return
	}
	const chunksPerThread = 8
	chunk := max(1, items/(c.threads*chunksPerThread))
	var next atomic.Int64
	take := func() {
		for first := int(next.Add(int64(chunk))) - chunk; first < items; first = int(next.Add(int64(chunk))) - chunk {
			work(first, min(first+chunk, items))
		}
	}
	var group sync.WaitGroup
	for range helpers {
		group.Go(take)
	}
	take()
	group.Wait()
}
