package device

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/simbench/simbench/profiles/span"
)

// NVRTC compiles programs for one GPU architecture. It needs neither a GPU nor a driver.
type NVRTC struct {
	path, file    string
	architecture  int
	exactProducts bool
}

// FindNVRTC locates, without loading it, an NVRTC whose code runs on a driver for CUDA major
// version cuda. The architecture is a compute capability, such as 90.
func FindNVRTC(cuda, architecture int) (NVRTC, error) {
	defer span.Begin("cudasim.device", "FindNVRTC").End()
	path := os.Getenv("SIMBENCH_NVRTC")
	if path == "" || cuda < oldestCUDA {
		var err error
		if path, err = nvrtcToolkit.find(cuda); err != nil {
			return NVRTC{}, err
		}
	} else if major := majorVersion(path); major > cuda {
		return NVRTC{}, nvrtcToolkit.newerThanDriver("SIMBENCH_NVRTC="+path, major, cuda)
	}
	// A bare name would send the loader to its own folders.
	path, err := filepath.Abs(path)
	if err != nil {
		return NVRTC{}, err
	}
	file, err := fileIdentity(path)
	if err != nil {
		return NVRTC{}, fmt.Errorf("SIMBENCH_NVRTC names no file (%w); set it to a libnvrtc.so.%d, or unset it", err, cuda)
	}
	return NVRTC{path: path, file: file, architecture: architecture}, nil
}

func (n NVRTC) name() string {
	resolved, _, _ := strings.Cut(n.file[strings.LastIndex(n.file, "/")+1:], " ")
	return resolved
}

func (n NVRTC) flags() []string {
	flags := []string{
		fmt.Sprintf("--gpu-architecture=sm_%d", n.architecture), "--std=c++17", "--device-as-default-execution-space",
		"--use_fast_math", "--ptxas-options=-v",
	}
	if n.exactProducts {
		flags = append(flags, "--define-macro=EXACT_PRODUCTS")
	}
	return flags
}

func (n NVRTC) identity() string { return fmt.Sprint(n.file, n.flags()) }

func (n NVRTC) compile(ctx context.Context, program Program) ([]byte, error) {
	type outcome struct {
		cubin []byte
		err   error
	}
	// NVRTC cannot be interrupted, so a cancelled compilation is left to finish unheard.
	done := make(chan outcome, 1)
	go func() {
		cubin, _, err := n.Compile(program)
		done <- outcome{cubin, err}
	}()
	select {
	case o := <-done:
		return o.cubin, o.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

type nvrtcLibrary struct {
	create         func(program *handle, source, name string, count int32, headers, names []*byte) int32
	compile        func(program handle, count int32, flags []*byte) int32
	logSize, size  func(program handle, size *uint64) int32
	readLog, read  func(program handle, into []byte) int32
	destroy        func(program *handle) int32
	version        func(major, minor *int32) int32
	describeResult func(result int32) string
}

func (n NVRTC) open() (*nvrtcLibrary, error) {
	builtins, _ := filepath.Glob(filepath.Join(filepath.Dir(n.path), "libnvrtc-builtins.so.*.*"))
	library, err := nvrtcToolkit.open(append(builtins, n.path)...)
	if err != nil {
		return nil, err
	}
	l := &nvrtcLibrary{}
	for name, function := range map[string]any{
		"nvrtcCreateProgram": &l.create, "nvrtcCompileProgram": &l.compile, "nvrtcDestroyProgram": &l.destroy,
		"nvrtcGetProgramLogSize": &l.logSize, "nvrtcGetProgramLog": &l.readLog,
		"nvrtcVersion": &l.version, "nvrtcGetCUBINSize": &l.size, "nvrtcGetCUBIN": &l.read, "nvrtcGetErrorString": &l.describeResult,
	} {
		symbol, err := purego.Dlsym(library, name)
		if err != nil {
			return nil, unavailable{fmt.Errorf("%s is not NVRTC: %w", n.path, err)}
		}
		purego.RegisterFunc(function, symbol)
	}
	return l, nil
}

// versionFlags are those that only some versions take.
func (l *nvrtcLibrary) versionFlags() (flags []string) {
	var major, minor int32
	l.version(&major, &minor) // fails only for null pointers
	version := major*100 + minor
	// With line information 12.0 overflows its stack on these kernels.
	if version >= 1201 {
		flags = append(flags, "--generate-line-info")
	}
	// From 12.9 on NVRTC has a cache of its own, which would make a cold start look warm.
	if version >= 1209 {
		flags = append(flags, "--no-cache")
	}
	return flags
}

// Compile returns the program's machine code, and a log with each kernel's registers and spills.
func (n NVRTC) Compile(program Program) (cubin []byte, log string, err error) {
	l, err := n.open()
	if err != nil {
		return nil, "", err
	}
	var names, texts, flags []*byte
	for name, text := range program.Files {
		if name != program.Main {
			names, texts = append(names, cString(name)), append(texts, cString(text))
		}
	}
	for _, flag := range append(n.flags(), l.versionFlags()...) {
		flags = append(flags, cString(flag))
	}
	var unit handle
	if result := l.create(&unit, program.Files[program.Main], program.Main, int32(len(names)), texts, names); result != 0 {
		return nil, "", errors.New(l.describeResult(result))
	}
	defer l.destroy(&unit)
	fetch := func(size func(handle, *uint64) int32, read func(handle, []byte) int32) []byte {
		var length uint64
		if size(unit, &length) != 0 {
			return nil
		}
		if bytes := make([]byte, length); read(unit, bytes) == 0 {
			return bytes
		}
		return nil
	}
	compiling := span.Begin("libnvrtc", "nvrtcCompileProgram")
	result := l.compile(unit, int32(len(flags)), flags)
	compiling.End()
	log = unix.ByteSliceToString(fetch(l.logSize, l.readLog))
	const invalidOption = 5 // NVRTC_ERROR_INVALID_OPTION
	if result == invalidOption && strings.Contains(log, "gpu-architecture") {
		return nil, log, unavailable{fmt.Errorf("%s does not know this GPU (sm_%d); install a newer NVRTC for a new GPU, or CUDA 12's for an old one",
			n.name(), n.architecture)}
	}
	if cubin = fetch(l.size, l.read); result != 0 || len(cubin) == 0 {
		return nil, log, fmt.Errorf("%s for sm_%d: %s\n%s", n.name(), n.architecture, l.describeResult(result), log)
	}
	return cubin, log, nil
}
