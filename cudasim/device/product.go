package device

import (
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// Matrix is a batch of row-major matrices in device memory.
type Matrix struct {
	At Pointer[float32]
	// Stride is the elements from one row to the next, and Step from one matrix to the next.
	Stride, Step int
	Transposed   bool
}

// Product is C = A B for each of a batch, where A is Rows x Inner and B is Inner x Columns, after
// any transposition. A GPU rounds the factors to TF32, unless it was opened with ExactProducts.
type Product struct {
	A, B, C              Matrix
	Rows, Inner, Columns int
	Batch                int
}

// Multiply prepares a product: by cuBLAS on a GPU, and by gonum on the CPU.
func (s *Scope) Multiply(product Product) Call {
	c := Call{backend: s.device.backend}
	if s.err == nil {
		c.launch, s.err = c.backend.multiply(product)
	}
	return c
}

func (c *cpu) multiply(p Product) (launch, error) {
	view := func(m Matrix, index, rows, columns int) (blas.Transpose, []float32) {
		transpose := blas.NoTrans
		if m.Transposed {
			transpose, rows, columns = blas.Trans, columns, rows
		}
		return transpose, unsafe.Slice((*float32)(m.At.Add(index*m.Step).at.host()), (rows-1)*m.Stride+columns)
	}
	return func() error {
		c.spread(p.Batch, func(first, last int) {
			for i := first; i < last; i++ {
				transposeA, a := view(p.A, i, p.Rows, p.Inner)
				transposeB, b := view(p.B, i, p.Inner, p.Columns)
				_, result := view(p.C, i, p.Rows, p.Columns)
				gonum.Implementation{}.Sgemm(transposeA, transposeB, p.Rows, p.Columns, p.Inner, 1, a, p.A.Stride, b, p.B.Stride, 0, result, p.C.Stride)
			}
		})
		return nil
	}, nil
}
