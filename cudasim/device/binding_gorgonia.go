//go:build gorgonia

package device

import (
	"reflect"
	"time"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/simbench/simbench/profiles/span"
)

// gorgonia is the driver through gorgonia.org/cu. What that lacks stays with libcuda: graphs,
// launches (it cuts each parameter to 8 bytes), a kernel's shared memory, and the list of GPUs
// (it has no UUID for a MIG instance).
type gorgonia struct{ *libcuda }

func binding(l *libcuda) driver { return gorgonia{l} }

// wrapper is a type of cu's that holds a handle and nothing else, but does not export it.
type wrapper interface {
	cu.Stream | cu.Event | cu.Module
}

func wrap[T wrapper](h handle) T   { return *(*T)(unsafe.Pointer(&h)) }
func unwrap[T wrapper](w T) handle { return *(*handle)(unsafe.Pointer(&w)) }

// do gives a call the span and the errors that it has with libcuda. Each error of cu's is a CUresult.
func (g gorgonia) do(name string, call func() error) error {
	defer span.Begin("libcuda", name).End()
	if err := call(); err != nil {
		return g.failure(name, uint32(reflect.ValueOf(err).Int()))
	}
	return nil
}

// get is do for a call with a result.
func get[T any](g gorgonia, name string, call func() (T, error)) (value T, err error) {
	err = g.do(name, func() (err error) {
		value, err = call()
		return err
	})
	return value, err
}

func (g gorgonia) version() (int, error) { return cu.Version(), nil }

func (g gorgonia) bindContext(ordinal int) error {
	device, err := get(g, "cuDeviceGet", func() (cu.Device, error) { return cu.GetDevice(ordinal) })
	if err != nil {
		return err
	}
	context, err := get(g, "cuDevicePrimaryCtxRetain", device.RetainPrimaryCtx)
	if err != nil {
		return err
	}
	return g.do("cuCtxSetCurrent", func() error { return cu.SetCurrentContext(context) })
}

func (g gorgonia) createStream() (handle, error) {
	stream, err := get(g, "cuStreamCreate", func() (cu.Stream, error) { return cu.MakeStream(cu.NonBlocking) })
	return unwrap(stream), err
}

func (g gorgonia) destroyStream(stream handle) error {
	return g.do("cuStreamDestroy_v2", new(wrap[cu.Stream](stream)).Destroy)
}

func (g gorgonia) synchronize(stream handle) error {
	return g.do("cuStreamSynchronize", wrap[cu.Stream](stream).Synchronize)
}

func (g gorgonia) freeMemory() (int, error) {
	return get(g, "cuMemGetInfo_v2", func() (int, error) {
		free, _, err := cu.MemInfo()
		return int(free), err
	})
}

func (g gorgonia) alloc(bytes int) (address, error) {
	at, err := get(g, "cuMemAlloc_v2", func() (cu.DevicePtr, error) { return cu.MemAlloc(int64(bytes)) })
	return address(at), err
}

func (g gorgonia) free(at address) error {
	return g.do("cuMemFree_v2", func() error { return cu.MemFree(cu.DevicePtr(at)) })
}

func (g gorgonia) zero(at address, bytes int, stream handle) error {
	return g.do("cuMemsetD8Async", func() error {
		return cu.MemsetD8Async(cu.DevicePtr(at), 0, int64(bytes), wrap[cu.Stream](stream))
	})
}

func (g gorgonia) copyToDevice(to address, from []byte, stream handle) error {
	return g.do("cuMemcpyHtoDAsync_v2", func() error {
		return cu.MemcpyHtoDAsync(cu.DevicePtr(to), unsafe.Pointer(&from[0]), int64(len(from)), wrap[cu.Stream](stream))
	})
}

func (g gorgonia) copyToHost(to []byte, from address, stream handle) error {
	return g.do("cuMemcpyDtoHAsync_v2", func() error {
		return cu.MemcpyDtoHAsync(unsafe.Pointer(&to[0]), cu.DevicePtr(from), int64(len(to)), wrap[cu.Stream](stream))
	})
}

func (g gorgonia) loadModule(image []byte) (handle, error) {
	module, err := get(g, "cuModuleLoadData", func() (cu.Module, error) { return cu.LoadData(string(image)) })
	return unwrap(module), err
}

func (g gorgonia) unloadModule(module handle) error {
	return g.do("cuModuleUnload", wrap[cu.Module](module).Unload)
}

func (g gorgonia) global(module handle, name string) (address, error) {
	return get(g, "cuModuleGetGlobal_v2", func() (address, error) {
		at, _, err := wrap[cu.Module](module).Global(name)
		return address(at), err
	})
}

func (g gorgonia) createEvent() (handle, error) {
	event, err := get(g, "cuEventCreate", func() (cu.Event, error) { return cu.MakeEvent(cu.DefaultEvent) })
	return unwrap(event), err
}

func (g gorgonia) recordEvent(event, stream handle) error {
	return g.do("cuEventRecord", func() error { return wrap[cu.Event](event).Record(wrap[cu.Stream](stream)) })
}

func (g gorgonia) elapsed(start, end handle) (time.Duration, error) {
	milliseconds, err := get(g, "cuEventElapsedTime", func() (float64, error) { return wrap[cu.Event](start).Elapsed(wrap[cu.Event](end)) })
	return time.Duration(milliseconds * float64(time.Millisecond)), err
}

func (g gorgonia) destroyEvent(event handle) error {
	return g.do("cuEventDestroy_v2", func() error { return cu.DestroyEvent(new(wrap[cu.Event](event))) })
}
