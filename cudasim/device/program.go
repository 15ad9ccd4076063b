package device

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/simbench/simbench/profiles/span"
)

//go:embed *.cuh
var prelude embed.FS

// Program is one translation unit: a main file and the files that it may include.
type Program struct {
	Name  string            // shown while it compiles
	Main  string            // the file that is compiled
	Files map[string]string // text by file name
}

// NewProgram gathers this package's .cuh files and the .cu and .cuh files of the given trees, by base name.
func NewProgram(name, main string, trees ...fs.FS) (Program, error) {
	defer span.Begin("cudasim.device", "NewProgram").End()
	p := Program{Name: name, Main: main, Files: map[string]string{}}
	for _, tree := range append(trees, prelude) {
		err := fs.WalkDir(tree, ".", func(file string, _ fs.DirEntry, err error) error {
			if ext := path.Ext(file); err != nil || ext != ".cu" && ext != ".cuh" {
				return err
			}
			text, err := fs.ReadFile(tree, file)
			p.Files[path.Base(file)] = string(text)
			return err
		})
		if err != nil {
			return Program{}, err
		}
	}
	return p, nil
}

// compiler turns a program into a loadable file.
type compiler interface {
	name() string
	// identity covers the compiler, its options and its target, and is known without running it.
	identity() string
	compile(ctx context.Context, program Program) ([]byte, error)
}

// binary returns the compiled program, from the cache if it is there. A cache that cannot be
// used costs only time.
func (d *Device) binary(ctx context.Context, program Program) ([]byte, error) {
	entry, cacheErr := findEntry(d.options.CacheDir, d.backend.compiler(), program)
	if cacheErr == nil {
		if binary := entry.read(); binary != nil {
			return binary, nil
		}
	}
	if d.compiled = true; d.options.OnCompile != nil {
		d.options.OnCompile(program.Name)
	}
	binary, err := d.backend.compiler().compile(ctx, program)
	if err != nil {
		return nil, fmt.Errorf("compiling %s: %w", program.Name, err)
	}
	if cacheErr == nil {
		if err := entry.write(binary); err != nil {
			cacheErr = fmt.Errorf("cannot write to the folder %s: %w", filepath.Dir(string(entry)), errors.Unwrap(err))
		}
	}
	if cacheErr != nil && d.options.OnCacheFault != nil {
		d.options.OnCacheFault(cacheErr)
	}
	return binary, nil
}

// fileIdentity changes whenever the file behind path is replaced.
func fileIdentity(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(resolved, " ", info.Size(), " ", info.ModTime().UnixNano()), nil
}
