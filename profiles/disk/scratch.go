package disk

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// scratchPrefix names the host, since a network file system may not show another host's locks.
var scratchPrefix = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	return fmt.Sprintf(".simbench-scratch-%08x-", crc32.ChecksumIEEE([]byte(host)))
})

// InScratch gives work a private, hidden folder in dir, or with no dir among the temporary files,
// and then removes it. The folder is locked meanwhile. So one without a lock is a killed
// process's, and the next call removes it.
func InScratch(dir string, work func(scratch string) error) error {
	dir = cmp.Or(dir, os.TempDir())
	sweep(dir)
	for {
		path, err := os.MkdirTemp(dir, scratchPrefix())
		if err != nil {
			return err
		}
		folder, err := Lock(path)
		if errors.Is(err, ErrLocked) || errors.Is(err, fs.ErrNotExist) {
			continue // another process took it for a leftover
		} else if err != nil {
			return errors.Join(err, os.Remove(path))
		}
		defer func() { _, _ = os.RemoveAll(path), folder.Close() }() // what stays is swept later
		return work(path)
	}
}

// ErrLocked marks a folder that somebody else holds.
var ErrLocked = errors.New("the folder is in use")

// Lock holds a folder until the file is closed, or the process ends.
func Lock(dir string) (*os.File, error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		err = ErrLocked
	} else {
		_, err = os.Stat(dir) // its last holder may just have removed or renamed it
	}
	if err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}

// Sweep removes the scratch folders of killed processes, at any depth below dir.
func Sweep(dir string) {
	for _, folder := range sweep(dir) {
		Sweep(folder)
	}
}

// sweep clears one folder, and returns its ordinary subfolders. A failure only leaves a leftover.
func sweep(dir string) (others []string) {
	parent, err := os.Open(dir)
	if err != nil {
		return nil
	}
	entries, _ := parent.ReadDir(-1)
	_ = parent.Close()
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		if path := filepath.Join(dir, entry.Name()); !strings.HasPrefix(entry.Name(), scratchPrefix()) {
			others = append(others, path)
		} else if folder, err := os.Open(path); err == nil {
			// Unlike in Lock, a file system without locks must count as a holder.
			if syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
				_ = os.RemoveAll(path)
			}
			_ = folder.Close()
		}
	}
	return others
}
