package device

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// oldestCUDA is the oldest major version that the kernels are written for.
const oldestCUDA = 12

// findLibrary returns the newest of a toolkit's library that a driver for CUDA major version
// cuda can run, and its identity.
func findLibrary(name string, cuda int) (path, identity string, found bool) {
	folders := libraryFolders(name)
	for major := cuda; major >= oldestCUDA; major-- {
		for _, folder := range folders {
			path := filepath.Join(folder, fmt.Sprintf("lib%s.so.%d", name, major))
			if identity, err := fileIdentity(path); err == nil {
				return path, identity, true
			}
		}
	}
	return "", "", false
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
