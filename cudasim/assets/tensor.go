package assets

import (
	"fmt"
	"math"

	"github.com/simbench/simbench/cudasim/device"
)

// Tensor is an array in device memory, with its last axis changing fastest. A property that is a
// slice of another shares that one's Data, and skips part of it; Read and the writers allow for that.
type Tensor struct {
	Data  device.Buffer[float32]
	Shape []int
	// A slice has runs of this many numbers, a pitch apart. Any other tensor has zeros here.
	first, run, pitch int
}

// view is a tensor as the kernels see it.
type view struct {
	Data       device.Pointer[float32]
	Run, Pitch int32
}

// Len returns the numbers that the shape asks for, or -1 if it is negative or beyond any memory.
func (t Tensor) Len() int {
	n := 1
	for _, size := range t.Shape {
		if size < 0 || size > 0 && n > math.MaxInt>>16/size {
			return -1
		}
		n *= size
	}
	return n
}

// place returns where a number is in Data.
func (t Tensor) place(i int) int {
	if t.run == 0 {
		return i
	}
	return t.first + i/t.run*t.pitch + i%t.run
}

func (t Tensor) holds(n int) error {
	if n < 0 || n > 0 && t.place(n-1) >= t.Data.Len() {
		return fmt.Errorf("a buffer of %d numbers is too small", t.Data.Len())
	}
	return nil
}

func (t Tensor) view() view { return view{t.Data.Pointer().Add(t.first), int32(t.run), int32(t.pitch)} }

// Read waits for the device and returns the tensor's numbers.
func (t Tensor) Read() ([]float32, error) {
	n := t.Len()
	if err := t.holds(n); err != nil {
		return nil, fmt.Errorf("shape %v: %w", t.Shape, err)
	}
	values, err := t.Data.ReadAll()
	for i := range n {
		values[i] = values[t.place(i)]
	}
	return values[:n], err
}

// appendShape leaves out the axis None, and a width of 1.
func appendShape(shape []int, worlds int, axis Axis, entries, width int) []int {
	shape = append(shape, worlds)
	if axis != None {
		shape = append(shape, entries)
	}
	if width > 1 {
		shape = append(shape, width)
	}
	return shape
}
