package device

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/ebitengine/purego"

	"github.com/simbench/simbench/profiles/span"
)

// oldestCUDA is the oldest major version that the kernels are written for.
const oldestCUDA = 12

// toolkitLibrary is a library of the CUDA toolkit, which is found and loaded at run time.
type toolkitLibrary struct{ name, title, purpose, condaPackage string }

var (
	nvrtcToolkit  = toolkitLibrary{"nvrtc", "NVRTC", "compiles the kernels", "cuda-nvrtc"}
	cublasToolkit = toolkitLibrary{"cublas", "cuBLAS", "all but small networks need", "libcublas"}
)

// find returns the newest copy that a driver for CUDA major version cuda can run. Minor versions do
// not matter, since kernels are compiled to machine code, which any driver of its major version runs.
func (l toolkitLibrary) find(cuda int) (path string, err error) {
	if cuda < oldestCUDA {
		return "", fmt.Errorf("the NVIDIA driver is for CUDA %d; update it to one for CUDA %d or later", cuda, oldestCUDA)
	}
	folders := libraryFolders(l.name)
	for major := cuda; major >= oldestCUDA; major-- {
		if path := l.copyIn(folders, major); path != "" {
			return path, nil
		}
	}
	const lookAhead = 3
	for major := cuda + 1; major <= cuda+lookAhead; major++ {
		if path := l.copyIn(folders, major); path != "" {
			return "", l.newerThanDriver(path, major, cuda)
		}
	}
	return "", fmt.Errorf("%s (lib%s.so.%d), which %s, was not found; run %s and activate that environment, or set CUDA_HOME to a CUDA toolkit",
		l.title, l.name, cuda, l.purpose, l.installCommand(cuda))
}

func (l toolkitLibrary) copyIn(folders []string, major int) string {
	for _, folder := range folders {
		path := filepath.Join(folder, fmt.Sprintf("lib%s.so.%d", l.name, major))
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

func (l toolkitLibrary) installCommand(cuda int) string {
	return fmt.Sprintf("`conda install -c conda-forge %s cuda-version=%d`", l.condaPackage, cuda)
}

func (l toolkitLibrary) newerThanDriver(path string, major, cuda int) error {
	return fmt.Errorf("the NVIDIA driver is for CUDA %d, and %s is for CUDA %d; update the driver, or use the %s of %s",
		cuda, path, major, l.title, l.installCommand(cuda))
}

// open loads the files in turn and returns the last. Those before it are what it needs, which the
// loader would look for only in its own folders.
func (l toolkitLibrary) open(paths ...string) (library uintptr, err error) {
	defer span.Begin("lib"+l.name, "dlopen").End()
	for _, path := range paths {
		if library, err = dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL); err != nil {
			return 0, unavailable{fmt.Errorf("%s cannot be loaded (%w); reinstall it", l.title, err)}
		}
	}
	return library, nil
}

// dlopen stays on one thread, since the loader keeps the reason for a failure there.
func dlopen(path string, mode int) (uintptr, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return purego.Dlopen(path, mode)
}

// majorVersion reads a library's version from its real name, such as libnvrtc.so.13.0.88. It is 0 if that has none.
func majorVersion(path string) (major int) {
	resolved, _ := filepath.EvalSymlinks(path)
	_, version, _ := strings.Cut(filepath.Base(resolved), ".so.")
	_, _ = fmt.Sscanf(version, "%d", &major)
	return major
}

// libraryFolders lists where a library may be. Asking the loader itself would load it, which for
// NVRTC costs 0.2 s even when every kernel is in the cache.
func libraryFolders(name string) []string {
	var folders []string
	for _, folder := range filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")) {
		if filepath.IsAbs(folder) {
			folders = append(folders, folder)
		}
	}
	known, _ := exec.Command("/sbin/ldconfig", "-p").Output() // some systems have no loader cache
	for _, match := range regexp.MustCompile(`=> (.*)/lib`+name+`\.so`).FindAllSubmatch(known, -1) {
		folders = append(folders, string(match[1]))
	}
	for _, prefix := range []string{os.Getenv("CUDA_HOME"), os.Getenv("CONDA_PREFIX"), "/usr/local/cuda"} {
		if prefix != "" {
			folders = append(folders, filepath.Join(prefix, "lib64"), filepath.Join(prefix, "lib"))
		}
	}
	if nvrtc := os.Getenv("SIMBENCH_NVRTC"); nvrtc != "" {
		folders = append(folders, filepath.Dir(nvrtc))
	}
	return folders
}
