package device

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
)

// Values of CUresult, from cuda.h.
const (
	cudaErrorOutOfMemory          = 2
	cudaErrorStubLibrary          = 34
	cudaErrorNoDevice             = 100
	cudaErrorInvalidDevice        = 101
	cudaErrorInvalidContext       = 201
	cudaErrorSystemDriverMismatch = 803
)

// stickyErrors are those after which, by cuda.h, the process must end before it can use CUDA again,
// and 999, the unknown error, which a GPU that has dropped off the bus gives.
var stickyErrors = []uint32{214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 999}

var faulted atomic.Bool

// Faulted reports whether a GPU has had a fault that CUDA keeps until the process ends.
func Faulted() bool { return faulted.Load() }

// remedies replace the driver's own words where those do not say what to do.
var remedies = map[uint32]string{
	cudaErrorStubLibrary:          "libcuda.so.1 is a toolkit's stub; take its folder out of LD_LIBRARY_PATH, so that the NVIDIA driver is found",
	cudaErrorInvalidDevice:        "invalid device; check that CUDA_VISIBLE_DEVICES names no GPU twice",
	cudaErrorInvalidContext:       "a Device, and all that is made from it, must be used on the goroutine that opened it",
	cudaErrorSystemDriverMismatch: "the NVIDIA driver's library and kernel module differ in version; reboot, or reinstall the driver",
}

// failure is the error for the code that the driver's function name returned.
func (l *libcuda) failure(name string, code uint32) error {
	switch code {
	case cudaErrorOutOfMemory:
		return fmt.Errorf("%s: %w", name, ErrOutOfMemory)
	case cudaErrorNoDevice:
		return noGPU()
	}
	if slices.Contains(stickyErrors, code) {
		faulted.Store(true)
	}
	text, known := remedies[code]
	if !known {
		text = l.errorText(code)
	}
	return fmt.Errorf("%s: %s (CUDA error %d)", name, text, code)
}

// noGPU explains a driver that works but shows no device.
func noGPU() error {
	switch visible, set := os.LookupEnv("CUDA_VISIBLE_DEVICES"); {
	case !set:
		return errors.New("the NVIDIA driver sees no GPU; check that nvidia-smi lists one")
	case visible == "":
		return errors.New("CUDA_VISIBLE_DEVICES is empty, which hides every GPU; unset it to use one")
	default:
		return fmt.Errorf("CUDA_VISIBLE_DEVICES=%q names no GPU; unset it, or name one that nvidia-smi -L lists", visible)
	}
}
