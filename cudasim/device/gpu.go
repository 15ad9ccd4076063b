package device

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"github.com/simbench/simbench/cudasim/internal/divide"
)

// GPU describes a CUDA device.
type GPU struct {
	Ordinal         int // CUDA's number for it, which NVML's need not match
	Name            string
	UUID            string // as NVML spells it
	MemoryBytes     uint64
	Major, Minor    int // compute capability
	Multiprocessors int
	SharedBytes     int // the most shared memory that a block can have
	// CUDAVersion is the newest CUDA that the driver supports, as 1000 x major + 10 x minor.
	CUDAVersion int
}

// GPUs lists the visible CUDA devices, or says why there are none.
func GPUs() ([]GPU, error) {
	d, err := loadDriver()
	if err != nil {
		return nil, err
	}
	version, err := d.version()
	if err != nil {
		return nil, err
	}
	gpus, err := d.gpus()
	if err != nil {
		return nil, err
	}
	if len(gpus) == 0 {
		return nil, noGPU()
	}
	for i := range gpus {
		gpus[i].CUDAVersion = version
	}
	return gpus, nil
}

var gpusOpened sync.Map // by UUID

// HeldGPUs lists the UUIDs of the GPUs on which this process has a context. One lasts from the
// first Open to the end of the process.
func HeldGPUs() (uuids []string) {
	for uuid := range gpusOpened.Range {
		uuids = append(uuids, uuid.(string))
	}
	return uuids
}

// gpu does all its work in order, on one stream.
type gpu struct {
	driver                       driver
	stream                       handle
	nvrtc                        NVRTC
	sharedBytes, multiprocessors int
	cuda                         int     // the driver's major version
	blas                         *cublas // loaded on first use
	exactProducts                bool
}

func openGPU(name string, exactProducts bool) (backend, Info, error) {
	ordinal, err := GPUOrdinal(name)
	if err != nil {
		return nil, Info{}, err
	}
	gpus, err := GPUs()
	if err != nil {
		return nil, Info{}, err
	}
	if ordinal >= len(gpus) {
		return nil, Info{}, fmt.Errorf("the last visible GPU is cuda:%d", len(gpus)-1)
	}
	found := gpus[ordinal]
	g := &gpu{exactProducts: exactProducts, sharedBytes: found.SharedBytes, multiprocessors: found.Multiprocessors, cuda: found.CUDAVersion / 1000}
	if g.nvrtc, err = FindNVRTC(g.cuda, found.Major*10+found.Minor); err != nil {
		return nil, Info{}, err
	}
	g.nvrtc.exactProducts = exactProducts
	if g.driver, err = loadDriver(); err != nil {
		return nil, Info{}, err
	}
	// A CUDA context is current on a thread, not on a goroutine.
	runtime.LockOSThread()
	if err = g.driver.bindContext(ordinal); err == nil {
		g.stream, err = g.driver.createStream()
	}
	if err != nil {
		runtime.UnlockOSThread()
		return nil, Info{}, err
	}
	_, warm := gpusOpened.LoadOrStore(found.UUID, true)
	return g, Info{Name: fmt.Sprintf("cuda:%d", ordinal), GPU: &found, Warm: warm}, nil
}

func (g *gpu) close() error {
	defer runtime.UnlockOSThread()
	return errors.Join(g.closeBLAS(), g.driver.destroyStream(g.stream))
}

func (g *gpu) compiler() compiler { return g.nvrtc }
func (g *gpu) wait() error        { return g.driver.synchronize(g.stream) }

func (g *gpu) available() (int, error) { return g.driver.freeMemory() }

func (g *gpu) alloc(bytes int) (address, error) {
	at, err := g.driver.alloc(bytes)
	if err != nil {
		return 0, fmt.Errorf("allocating %d bytes: %w", bytes, err)
	}
	return at, g.driver.zero(at, bytes, g.stream)
}

func (g *gpu) free(at address, _ int) error { return g.driver.free(at) }

func (g *gpu) write(to address, from []byte) error {
	return g.finish(g.driver.copyToDevice(to, from, g.stream))
}

func (g *gpu) read(to []byte, from address) error {
	return g.finish(g.driver.copyToHost(to, from, g.stream))
}

// finish waits for work that was submitted without error.
func (g *gpu) finish(submitted error) error {
	if submitted != nil {
		return submitted
	}
	return g.wait()
}

func (g *gpu) laps(launches []launch) (laps []time.Duration, err error) {
	laps = make([]time.Duration, len(launches))
	events := make([]handle, len(launches)+1)
	for i := range events {
		if events[i], err = g.driver.createEvent(); err != nil {
			return laps, err
		}
		defer func() { err = errors.Join(err, g.driver.destroyEvent(events[i])) }()
	}
	err = g.driver.recordEvent(events[0], g.stream)
	for i, launch := range launches {
		err = errors.Join(err, launch(), g.driver.recordEvent(events[i+1], g.stream))
	}
	err = g.finish(err)
	for i := 0; i < len(laps) && err == nil; i++ {
		laps[i], err = g.driver.elapsed(events[i], events[i+1])
	}
	return laps, err
}

type gpuGraph struct {
	gpu    *gpu
	handle handle
}

func (g *gpu) capture(launches []launch) (graph, error) {
	if err := g.driver.beginCapture(g.stream); err != nil {
		return nil, err
	}
	launchErr := launchAll(launches)
	captured, err := g.driver.endCapture(g.stream)
	return gpuGraph{g, captured}, errors.Join(launchErr, err)
}

func (g gpuGraph) launch() error  { return g.gpu.driver.launchGraph(g.handle, g.gpu.stream) }
func (g gpuGraph) destroy() error { return g.gpu.driver.destroyGraph(g.handle) }

type gpuModule struct {
	gpu    *gpu
	handle handle
}

func (g *gpu) load(binary []byte) (module, error) {
	loaded, err := g.driver.loadModule(append(binary, 0))
	return gpuModule{g, loaded}, err
}

func (m gpuModule) unload() error { return m.gpu.driver.unloadModule(m.handle) }

func (m gpuModule) bind(kernel string, args unsafe.Pointer, items int, reserve func(bytes int) address) (launch, error) {
	g := m.gpu
	at, err := g.driver.global(m.handle, kernel+"Shape")
	if err != nil {
		return nil, fmt.Errorf("kernel %s: %w", kernel, err)
	}
	var shape launchShape
	if err := g.read(unsafe.Slice((*byte)(unsafe.Pointer(&shape)), unsafe.Sizeof(shape)), at); err != nil {
		return nil, err
	}
	mostShared := int(shape.longestConvoy * shape.sharedBytes)
	if mostShared > g.sharedBytes {
		return nil, fmt.Errorf("kernel %s needs %d bytes of shared memory, and this GPU has %d", kernel, mostShared, g.sharedBytes)
	}
	function, err := g.driver.function(m.handle, kernel, mostShared)
	if err != nil {
		return nil, err
	}
	// Convoys are no longer than they must be for the items to take the fewest turns on the GPU.
	parties, resident := divide.Up(int32(items), shape.itemsPerParty), int32(g.multiprocessors)*shape.residentBlocks
	convoy := max(1, divide.Evenly(divide.Up(parties, resident), shape.longestConvoy))
	call := kernelCall{
		function: function, blocks: divide.Up(parties, convoy), threads: convoy * shape.threadsPerParty, sharedBytes: convoy * shape.sharedBytes,
		args: args, items: int32(items),
	}
	if shape.pooledBytes > 0 {
		call.blocks = min(call.blocks, resident)
		call.pool = reserve(int(call.blocks) * int(shape.pooledBytes))
	}
	return func() error { return g.driver.launch(&call, g.stream) }, nil
}
