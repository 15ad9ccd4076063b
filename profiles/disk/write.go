package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// File is a file to write.
type File struct {
	Path string
	Data []byte
}

// Write replaces files of one folder, each atomically. None appears until all are on the disk.
func Write(mode fs.FileMode, files ...File) error {
	if len(files) == 0 {
		return nil
	}
	err := InScratch(filepath.Dir(files[0].Path), func(scratch string) error {
		staged := make([]*renameio.PendingFile, len(files))
		for i, file := range files {
			pending, err := renameio.NewPendingFile(file.Path, renameio.WithTempDir(scratch), renameio.WithPermissions(mode))
			if err != nil {
				return err
			}
			defer func() { _ = pending.Cleanup() }() // the scratch folder goes anyway
			_, err = pending.Write(file.Data)
			if err = cmp.Or(err, pending.Sync()); err != nil {
				return err
			}
			staged[i] = pending
		}
		for _, pending := range staged {
			if err := pending.CloseAtomicallyReplace(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", files[0].Path, cause(err))
	}
	return nil
}

// Prepare creates the folder if it is missing, and proves that files can be made in it.
func Prepare(dir string, mode fs.FileMode) error {
	err := os.MkdirAll(dir, mode)
	if err == nil {
		err = InScratch(dir, func(string) error { return nil })
	}
	if err != nil {
		return fmt.Errorf("cannot write to the folder %s: %w", dir, cause(err))
	}
	return nil
}

// cause leaves out the names of scratch files, which would only puzzle.
func cause(err error) error {
	if errno, is := errors.AsType[syscall.Errno](err); is {
		return errno
	}
	return err
}
