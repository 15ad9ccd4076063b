package device

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/simbench/simbench/profiles/span"
)

// Values from cuda.h.
const (
	cudaStreamNonBlocking         = 1
	cudaCaptureThreadLocal        = 1
	cudaAttributeMultiprocessors  = 16
	cudaAttributeCapabilityMajor  = 75
	cudaAttributeCapabilityMinor  = 76
	cudaFunctionMaxDynamicShared  = 8
	cudaAttributeMaxSharedInBlock = 97
)

// libcuda is the driver, loaded at run time so that building needs no toolkit.
type libcuda struct {
	library uintptr
	symbols sync.Map // address by name
}

var loadDriver = sync.OnceValues(func() (driver, error) {
	opening := span.Begin("libcuda", "dlopen")
	library, err := dlopen("libcuda.so.1", purego.RTLD_NOW|purego.RTLD_GLOBAL)
	opening.End()
	if err != nil {
		if !strings.HasPrefix(err.Error(), "libcuda.so.1: cannot open") {
			return nil, fmt.Errorf("the NVIDIA driver cannot be loaded (%w); reinstall it", err)
		}
		return nil, errors.New("no NVIDIA driver was found (libcuda.so.1); to use a GPU, install one, or start the container with --gpus all")
	}
	l := &libcuda{library: library}
	return binding(l), l.call("cuInit", 0)
})

// call keeps any pointer converted in its argument list alive and in place.
//
//go:uintptrescapes
func (l *libcuda) call(name string, args ...uintptr) error {
	defer span.Begin("libcuda", name).End()
	symbol, known := l.symbols.Load(name)
	if !known {
		found, err := purego.Dlsym(l.library, name)
		if err != nil {
			return fmt.Errorf("the NVIDIA driver is too old to have %s; update it", name)
		}
		symbol = found
		l.symbols.Store(name, found)
	}
	if result, _, _ := purego.SyscallN(symbol.(uintptr), args...); uint32(result) != 0 {
		return l.failure(name, uint32(result))
	}
	return nil
}

func (l *libcuda) errorText(code uint32) string {
	var text *byte
	if symbol, err := purego.Dlsym(l.library, "cuGetErrorString"); err == nil {
		purego.SyscallN(symbol, uintptr(code), uintptr(unsafe.Pointer(&text)))
	}
	return cmp.Or(unix.BytePtrToString(text), "unknown error")
}

// result calls a function whose first parameter receives its result.
func result[T any](l *libcuda, name string, args ...uintptr) (T, error) {
	value := new(T)
	var pin runtime.Pinner
	pin.Pin(value)
	defer pin.Unpin()
	err := l.call(name, append([]uintptr{uintptr(unsafe.Pointer(value))}, args...)...)
	return *value, err
}

func cString(s string) *byte { return &append([]byte(s), 0)[0] }

func (l *libcuda) version() (int, error) {
	version, err := result[int32](l, "cuDriverGetVersion")
	return int(version), err
}

func (l *libcuda) gpus() ([]GPU, error) {
	count, err := result[int32](l, "cuDeviceGetCount")
	gpus := make([]GPU, count)
	for ordinal := 0; ordinal < len(gpus) && err == nil; ordinal++ {
		gpus[ordinal], err = l.describe(ordinal)
	}
	return gpus, err
}

func (l *libcuda) describe(ordinal int) (GPU, error) {
	device, err := result[int32](l, "cuDeviceGet", uintptr(ordinal))
	attribute := func(which uintptr) int {
		value, failure := result[int32](l, "cuDeviceGetAttribute", which, uintptr(device))
		err = errors.Join(err, failure)
		return int(value)
	}
	name, nameErr := result[[256]byte](l, "cuDeviceGetName", 255, uintptr(device))
	id, idErr := result[[16]byte](l, "cuDeviceGetUuid_v2", uintptr(device))
	memory, memoryErr := result[uint64](l, "cuDeviceTotalMem_v2", uintptr(device))
	gpu := GPU{
		Ordinal:         ordinal,
		Name:            unix.ByteSliceToString(name[:]),
		UUID:            fmt.Sprintf("GPU-%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]),
		MemoryBytes:     memory,
		Major:           attribute(cudaAttributeCapabilityMajor),
		Minor:           attribute(cudaAttributeCapabilityMinor),
		Multiprocessors: attribute(cudaAttributeMultiprocessors),
		SharedBytes:     attribute(cudaAttributeMaxSharedInBlock),
	}
	return gpu, errors.Join(err, nameErr, idErr, memoryErr)
}

// bindContext never releases the context: making one takes 0.1 s, which later runs are spared.
func (l *libcuda) bindContext(ordinal int) error {
	device, err := result[int32](l, "cuDeviceGet", uintptr(ordinal))
	if err != nil {
		return err
	}
	context, err := result[handle](l, "cuDevicePrimaryCtxRetain", uintptr(device))
	if err != nil {
		return err
	}
	return l.call("cuCtxSetCurrent", uintptr(context))
}

func (l *libcuda) createStream() (handle, error) {
	return result[handle](l, "cuStreamCreate", cudaStreamNonBlocking)
}

func (l *libcuda) destroyStream(stream handle) error {
	return l.call("cuStreamDestroy_v2", uintptr(stream))
}

func (l *libcuda) synchronize(stream handle) error {
	return l.call("cuStreamSynchronize", uintptr(stream))
}

func (l *libcuda) freeMemory() (int, error) {
	var free, total uint64
	err := l.call("cuMemGetInfo_v2", uintptr(unsafe.Pointer(&free)), uintptr(unsafe.Pointer(&total)))
	return int(free), err
}

func (l *libcuda) alloc(bytes int) (address, error) {
	return result[address](l, "cuMemAlloc_v2", uintptr(bytes))
}

func (l *libcuda) free(at address) error { return l.call("cuMemFree_v2", uintptr(at)) }

func (l *libcuda) zero(at address, bytes int, stream handle) error {
	return l.call("cuMemsetD8Async", uintptr(at), 0, uintptr(bytes), uintptr(stream))
}

func (l *libcuda) copyToDevice(to address, from []byte, stream handle) error {
	return l.call("cuMemcpyHtoDAsync_v2", uintptr(to), uintptr(unsafe.Pointer(&from[0])), uintptr(len(from)), uintptr(stream))
}

func (l *libcuda) copyToHost(to []byte, from address, stream handle) error {
	return l.call("cuMemcpyDtoHAsync_v2", uintptr(unsafe.Pointer(&to[0])), uintptr(from), uintptr(len(to)), uintptr(stream))
}

func (l *libcuda) loadModule(image []byte) (module handle, err error) {
	err = l.call("cuModuleLoadData", uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(&image[0])))
	return module, err
}

func (l *libcuda) unloadModule(module handle) error { return l.call("cuModuleUnload", uintptr(module)) }

func (l *libcuda) global(module handle, name string) (at address, err error) {
	err = l.call("cuModuleGetGlobal_v2", uintptr(unsafe.Pointer(&at)), 0, uintptr(module), uintptr(unsafe.Pointer(cString(name))))
	return at, err
}

func (l *libcuda) function(module handle, name string, sharedBytes int) (handle, error) {
	var function handle
	err := l.call("cuModuleGetFunction", uintptr(unsafe.Pointer(&function)), uintptr(module), uintptr(unsafe.Pointer(cString(name))))
	if err != nil {
		return 0, err
	}
	return function, l.call("cuFuncSetAttribute", uintptr(function), cudaFunctionMaxDynamicShared, uintptr(sharedBytes))
}

func (l *libcuda) launch(c *kernelCall, stream handle) error {
	parameters := &[3]unsafe.Pointer{c.args, unsafe.Pointer(&c.items), unsafe.Pointer(&c.pool)}
	return l.call("cuLaunchKernel", uintptr(c.function), uintptr(c.blocks), 1, 1, uintptr(c.threads), 1, 1,
		uintptr(c.sharedBytes), uintptr(stream), uintptr(unsafe.Pointer(parameters)), 0)
}

func (l *libcuda) beginCapture(stream handle) error {
	return l.call("cuStreamBeginCapture_v2", uintptr(stream), cudaCaptureThreadLocal)
}

func (l *libcuda) endCapture(stream handle) (handle, error) {
	var captured handle
	if err := l.call("cuStreamEndCapture", uintptr(stream), uintptr(unsafe.Pointer(&captured))); err != nil {
		return 0, err
	}
	executable, err := result[handle](l, "cuGraphInstantiateWithFlags", uintptr(captured), 0)
	return executable, errors.Join(err, l.call("cuGraphDestroy", uintptr(captured)))
}

func (l *libcuda) launchGraph(graph, stream handle) error {
	return l.call("cuGraphLaunch", uintptr(graph), uintptr(stream))
}

func (l *libcuda) destroyGraph(graph handle) error {
	return l.call("cuGraphExecDestroy", uintptr(graph))
}

func (l *libcuda) createEvent() (handle, error) { return result[handle](l, "cuEventCreate", 0) }

func (l *libcuda) recordEvent(event, stream handle) error {
	return l.call("cuEventRecord", uintptr(event), uintptr(stream))
}

func (l *libcuda) elapsed(start, end handle) (time.Duration, error) {
	milliseconds, err := result[float32](l, "cuEventElapsedTime", uintptr(start), uintptr(end))
	return time.Duration(float64(milliseconds) * float64(time.Millisecond)), err
}

func (l *libcuda) destroyEvent(event handle) error {
	return l.call("cuEventDestroy_v2", uintptr(event))
}
