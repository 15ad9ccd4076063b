package device

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/simbench/simbench/profiles/disk"
	"github.com/simbench/simbench/profiles/span"
)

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

// OpenCache creates a cache's folder, by default DefaultCacheDir, and returns it if it can be trusted.
func OpenCache(dir string) (_ string, err error) {
	if dir == "" {
		if dir, err = DefaultCacheDir(); err != nil {
			return "", err
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("cannot write to the folder %s: %w", dir, errors.Unwrap(err))
	}
	info, err := os.Stat(dir)
	if err != nil {
		return "", err
	}
	return dir, checkPrivate(dir, info)
}

// checkPrivate matters because entries are code that gets executed.
func checkPrivate(path string, info fs.FileInfo) error {
	if int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user, so its code is not trusted", path)
	}
	if info.Mode()&0o022 != 0 {
		return fmt.Errorf("other users can write to %s, so its code is not trusted", path)
	}
	return nil
}

// cacheEntry is the path of a file that holds a binary, followed by its seal.
type cacheEntry string

func findEntry(dir string, c compiler, program Program) (cacheEntry, error) {
	dir, err := OpenCache(dir)
	if err != nil {
		return "", err
	}
	return cacheEntry(filepath.Join(dir, cacheKey(c, program))), nil
}

func cacheKey(c compiler, program Program) string {
	defer span.Begin("cudasim.device", "cacheKey").End()
	text := fmt.Appendf(nil, "%q %q", c.identity(), program.Main)
	for _, name := range slices.Sorted(maps.Keys(program.Files)) {
		text = fmt.Appendf(text, " %q %d %s", name, len(program.Files[name]), program.Files[name])
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// seal covers the key too, so that no entry can stand in for another.
func (e cacheEntry) seal(binary []byte) []byte {
	hash := sha256.New()
	hash.Write([]byte(filepath.Base(string(e))))
	hash.Write(binary)
	return hash.Sum(nil)
}

// read returns nil for an entry that is missing, damaged or not private.
func (e cacheEntry) read() []byte {
	defer span.Begin("cudasim.device", "readCache").End()
	const maxEntryBytes = 1 << 30
	file, err := os.Open(string(e))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || checkPrivate(string(e), info) != nil {
		return nil
	}
	data, _ := disk.ReadOpen(file, maxEntryBytes) // the seal tells of a failure
	if end := len(data) - sha256.Size; end > 0 && bytes.Equal(data[end:], e.seal(data[:end])) {
		return data[:end]
	}
	return nil
}

func (e cacheEntry) write(binary []byte) error {
	defer span.Begin("cudasim.device", "writeCache").End()
	return disk.Write(0o600, disk.File{Path: string(e), Data: slices.Concat(binary, e.seal(binary))})
}
