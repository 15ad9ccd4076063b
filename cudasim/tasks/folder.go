package tasks

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// definitionFile is the file that makes a folder a task.
const definitionFile = "task.toml"

// maxFolderBytes bounds a task's definition and kernel files together.
const maxFolderBytes = 1 << 20

// plainName is safe as a file's name and in an #include.
var plainName = regexp.MustCompile(`^\w[\w.-]{0,63}$`)

// folder holds the files of a custom task, as they were when it was loaded.
type folder struct {
	path    string
	kernels map[string]string // text by name
	hash    string
}

// Load reads a custom task: a folder with a task.toml, and the robot and the kernel that it names.
func Load(dir string) (Task, error) {
	f := &folder{path: dir}
	texts, err := f.read()
	if err != nil {
		return Task{}, err
	}
	f.hash = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", texts)))[:16]
	definition := texts[definitionFile]
	delete(texts, definitionFile)
	f.kernels = texts
	return f.define(definition)
}

// IsCustom reports whether the task came from Load.
func (t Task) IsCustom() bool { return t.folder != nil }

// Hash covers a custom task's definition and kernel files; its model has a hash of its own.
// It is empty for a built-in task.
func (t Task) Hash() string {
	if !t.IsCustom() {
		return ""
	}
	return t.folder.hash
}

func (f *folder) file(name string) string { return filepath.Join(f.path, name) }

func isKernelFile(name string) bool {
	return slices.Contains([]string{".cuh", ".cu", ".h"}, filepath.Ext(name)) && !strings.HasPrefix(name, ".")
}

// read returns the definition and the kernel files in UTF-8 with plain line ends, however they were saved.
func (f *folder) read() (map[string]string, error) {
	if _, err := os.Stat(f.file(definitionFile)); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is no task's folder: it has no %s", f.path, definitionFile)
	}
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return nil, err
	}
	texts, size := map[string]string{}, int64(0)
	for _, entry := range entries {
		name := entry.Name()
		if name != definitionFile && !isKernelFile(name) {
			continue
		}
		info, err := os.Stat(f.file(name))
		if err != nil {
			return nil, err
		}
		if size += info.Size(); size > maxFolderBytes || !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s: a task's %s and kernel files must be ordinary files of at most %d MiB in all", f.file(name), definitionFile, maxFolderBytes>>20)
		}
		raw, err := os.ReadFile(f.file(name))
		if err == nil {
			raw, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
		}
		if err != nil {
			return nil, err
		}
		if slices.Contains(raw, 0) {
			return nil, fmt.Errorf("%s is no text; save it as UTF-8", f.file(name))
		}
		texts[name] = strings.ReplaceAll(string(raw), "\r\n", "\n")
	}
	return texts, nil
}

func (f *folder) compileRobot(name string) (*mjcf.Model, error) {
	if !filepath.IsAbs(name) {
		name = f.file(name)
	}
	model, err := mjcf.Compile(name)
	if err != nil {
		return nil, err
	}
	if len(model.Actuators) == 0 {
		return nil, mjcf.Source{File: name}.Errorf("a task's robot needs an actuator, as it has one action for each")
	}
	return model, refuseMocap(model)
}

// addKernels gives the program the folder's files. Leaving a function without its result is only
// a warning to both compilers, and would crash.
func (f *folder) addKernels(program device.Program, kernel string) error {
	program.Files[taskKernel] = `#include "environment.cuh"
#ifdef __CUDACC_RTC__
#pragma nv_diag_error implicit_return_from_non_void_function
#else
#pragma GCC diagnostic error "-Wreturn-type"
#endif
#include "` + kernel + "\"\n"
	for _, name := range slices.Sorted(maps.Keys(f.kernels)) {
		if _, taken := program.Files[name]; taken {
			return f.fault(name, 0, "the engine has a file of this name; rename yours")
		}
		program.Files[name] = f.kernels[name]
	}
	return nil
}
