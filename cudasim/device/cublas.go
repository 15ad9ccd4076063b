package device

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/simbench/simbench/profiles/span"
)

const (
	cublasDefaultMath = 0
	cublasTF32Math    = 3 // CUBLAS_TF32_TENSOR_OP_MATH
	// cublasWorkspace is what NVIDIA advises for Hopper. With a workspace of our own, cuBLAS
	// allocates nothing inside a graph, and gives the same bits each time.
	cublasWorkspace = 32 << 20
)

// cublas is a handle on the GPU's stream.
type cublas struct {
	library   uintptr
	handle    handle
	workspace address
}

//go:uintptrescapes
func (b *cublas) call(name string, args ...uintptr) error {
	defer span.Begin("libcublas", name).End()
	symbol, err := purego.Dlsym(b.library, name)
	if err != nil {
		return err
	}
	const allocationFailed = 3
	switch status, _, _ := purego.SyscallN(symbol, args...); uint32(status) {
	case 0:
		return nil
	case allocationFailed:
		return fmt.Errorf("%s: %w", name, ErrOutOfMemory)
	default:
		return fmt.Errorf("%s: cuBLAS status %d", name, uint32(status))
	}
}

// CheckBLAS loads the cuBLAS for a driver for CUDA major version cuda, and returns its path.
func CheckBLAS(cuda int) (string, error) {
	path, _, err := loadBLAS(cuda)
	return path, err
}

func loadBLAS(cuda int) (path string, library uintptr, err error) {
	if path, err = cublasToolkit.find(cuda); err != nil {
		return "", 0, err
	}
	folder, name := filepath.Split(path)
	library, err = cublasToolkit.open(folder+strings.Replace(name, "cublas", "cublasLt", 1), path)
	return path, library, err
}

func (g *gpu) openBLAS() (err error) {
	b := &cublas{}
	if _, b.library, err = loadBLAS(g.cuda); err != nil {
		return unavailable{err}
	}
	if err := b.call("cublasCreate_v2", uintptr(unsafe.Pointer(&b.handle))); err != nil {
		return err
	}
	g.blas = b
	if b.workspace, err = g.alloc(cublasWorkspace); err != nil {
		return err
	}
	var mode uintptr = cublasTF32Math
	if g.exactProducts {
		mode = cublasDefaultMath
	}
	return errors.Join(
		b.call("cublasSetStream_v2", uintptr(b.handle), uintptr(g.stream)),
		b.call("cublasSetWorkspace_v2", uintptr(b.handle), uintptr(b.workspace), cublasWorkspace),
		b.call("cublasSetMathMode", uintptr(b.handle), mode))
}

func (g *gpu) closeBLAS() error {
	if g.blas == nil {
		return nil
	}
	return errors.Join(g.blas.call("cublasDestroy_v2", uintptr(g.blas.handle)), g.driver.free(g.blas.workspace))
}

// multiply swaps the factors: cuBLAS is column-major, so it sees C' = B' A'.
func (g *gpu) multiply(p Product) (launch, error) {
	if g.blas == nil {
		if err := g.openBLAS(); err != nil {
			return nil, err
		}
	}
	operation := map[bool]uintptr{false: 0, true: 1}
	one, zero := new(float32(1)), new(float32(0))
	return func() error {
		return g.blas.call("cublasSgemmStridedBatched", uintptr(g.blas.handle), operation[p.B.Transposed], operation[p.A.Transposed],
			uintptr(p.Columns), uintptr(p.Rows), uintptr(p.Inner), uintptr(unsafe.Pointer(one)),
			uintptr(p.B.At.at), uintptr(p.B.Stride), uintptr(p.B.Step), uintptr(p.A.At.at), uintptr(p.A.Stride), uintptr(p.A.Step),
			uintptr(unsafe.Pointer(zero)), uintptr(p.C.At.at), uintptr(p.C.Stride), uintptr(p.C.Step), uintptr(p.Batch))
	}, nil
}
