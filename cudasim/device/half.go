package device

import "github.com/x448/float16"

// Half is an IEEE 754 number of 16 bits. Kernels get its type from half.cuh, which they include
// before any header that declares a use of it.
type Half uint16

// HalfOf rounds to the nearest Half.
func HalfOf(x float32) Half { return Half(float16.Fromfloat32(x)) }

// Float32 is exact.
func (h Half) Float32() float32 { return float16.Frombits(uint16(h)).Float32() }
