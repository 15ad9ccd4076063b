package device

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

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

// DefaultCacheDir is $SIMBENCH_CACHE or else simbench/kernels in the user's cache folder.
func DefaultCacheDir() (string, error) {
	if dir := os.Getenv("SIMBENCH_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the kernel cache; set SIMBENCH_CACHE: %w", err)
	}
	return filepath.Join(dir, "simbench", "kernels"), nil
}

// cachedBinary returns the path of the compiled program, compiling it on a miss.
func cachedBinary(ctx context.Context, dir string, c compiler, program Program, onMiss func()) (string, error) {
	if dir == "" {
		var err error
		if dir, err = DefaultCacheDir(); err != nil {
			return "", err
		}
	}
	file := filepath.Join(dir, cacheKey(c, program))
	if _, err := os.Stat(file); err == nil {
		return file, nil
	}
	// Entries are code that gets executed, so they are private to the user.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("kernel cache (SIMBENCH_CACHE moves it): %w", err)
	}
	onMiss()
	binary, err := c.compile(ctx, program)
	if err != nil {
		return "", fmt.Errorf("compiling %s: %w", program.Name, err)
	}
	defer span.Begin("cudasim.device", "writeCache").End()
	if err := renameio.WriteFile(file, binary, 0o600); err != nil {
		return "", fmt.Errorf("kernel cache (SIMBENCH_CACHE moves it): %w", err)
	}
	return file, nil
}

func cacheKey(c compiler, program Program) string {
	defer span.Begin("cudasim.device", "cacheKey").End()
	text := fmt.Appendf(nil, "%q %q", c.identity(), program.Main)
	for _, name := range slices.Sorted(maps.Keys(program.Files)) {
		text = fmt.Appendf(text, " %q %d %s", name, len(program.Files[name]), program.Files[name])
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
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
