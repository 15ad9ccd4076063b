package device

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/klauspost/cpuid/v2"

	"github.com/simbench/simbench/profiles/disk"
	"github.com/simbench/simbench/profiles/span"
)

// No -ffast-math: it would let the compiler delete the checks for NaN.
var hostFlags = []string{
	"-std=c++17", "-O3", "-march=native", "-fno-math-errno", "-fno-trapping-math", "-fno-strict-aliasing",
	"-fopenmp-simd", "-fno-exceptions", "-fPIC", "-shared", "-x", "c++",
}

// hostCompiler is the C++ compiler that builds kernels for the CPU device.
type hostCompiler struct{ path, file string }

func findHostCompiler() (hostCompiler, error) {
	defer span.Begin("cudasim.device", "findHostCompiler").End()
	names := []string{"c++", "g++", "clang++"}
	missing := errors.New("no C++ compiler was found; install g++ or clang, or name one in CXX")
	if named := os.Getenv("CXX"); named != "" {
		names = []string{named}
		missing = fmt.Errorf("CXX=%q is not a program; install g++ or clang, and unset CXX or name that program alone", named)
	}
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if path, err = filepath.Abs(path); err != nil {
			return hostCompiler{}, err
		}
		file, err := fileIdentity(path)
		return hostCompiler{path, file}, err
	}
	return hostCompiler{}, missing
}

func (c hostCompiler) name() string {
	resolved, err := filepath.EvalSymlinks(c.path)
	if err != nil {
		resolved = c.path
	}
	return filepath.Base(resolved)
}

// identity includes the processor, because -march=native is the target.
func (c hostCompiler) identity() string {
	return fmt.Sprint(c.file, hostFlags, cpuid.CPU.BrandName, cpuid.CPU.FeatureSet())
}

func (c hostCompiler) compile(ctx context.Context, program Program) (binary []byte, err error) {
	defer span.Begin("c++", "compile").End()
	err = disk.InScratch("", func(dir string) (err error) {
		binary, err = c.compileIn(ctx, dir, program)
		return err
	})
	return binary, err
}

func (c hostCompiler) compileIn(ctx context.Context, dir string, program Program) ([]byte, error) {
	for name, text := range program.Files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	command := exec.CommandContext(ctx, c.path, append(hostFlags, program.Main, "-o", "kernel.so")...)
	command.Dir = dir
	command.Env = append(os.Environ(), "TMPDIR="+dir)
	// The compiler driver has children, and cancelling must end them too.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	if log, err := command.CombinedOutput(); err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s: %w\n%s", c.path, err, strings.TrimSpace(string(log))))
	}
	return os.ReadFile(filepath.Join(dir, "kernel.so"))
}
