package device

import (
	"time"
	"unsafe"
)

// handle is a context, stream, module, function, event or graph of the CUDA driver.
type handle uintptr

// launchShape is how a kernel wants to be launched. KERNEL in entry.cuh exports one for each.
// A party is a warp, or a team of several, and a block is a convoy of up to longestConvoy parties.
type launchShape struct {
	threadsPerParty, itemsPerParty, longestConvoy, residentBlocks int32
	// A party's workspaces are in shared memory, or else in a pool of device memory.
	sharedBytes, pooledBytes int32
}

// kernelCall is a launch. The kernel's parameters are the struct at args, items and pool.
type kernelCall struct {
	function                     handle
	blocks, threads, sharedBytes int32
	args                         unsafe.Pointer
	items                        int32
	pool                         address
}

// driver is the part of the CUDA driver API that the GPU device uses.
type driver interface {
	version() (int, error)
	gpus() ([]GPU, error)
	// bindContext makes the GPU's primary context current on this thread.
	bindContext(ordinal int) error

	createStream() (handle, error)
	destroyStream(stream handle) error
	synchronize(stream handle) error

	freeMemory() (bytes int, err error)
	alloc(bytes int) (address, error)
	free(at address) error
	// The copies and zero are ordered within the stream.
	zero(at address, bytes int, stream handle) error
	copyToDevice(to address, from []byte, stream handle) error
	copyToHost(to []byte, from address, stream handle) error

	loadModule(image []byte) (handle, error)
	unloadModule(module handle) error
	global(module handle, name string) (address, error)
	function(module handle, name string, sharedBytes int) (handle, error)
	launch(call *kernelCall, stream handle) error

	beginCapture(stream handle) error
	// endCapture returns a graph that is ready to launch.
	endCapture(stream handle) (handle, error)
	launchGraph(graph, stream handle) error
	destroyGraph(graph handle) error

	createEvent() (handle, error)
	recordEvent(event, stream handle) error
	elapsed(start, end handle) (time.Duration, error)
	destroyEvent(event handle) error
}
