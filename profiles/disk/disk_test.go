package disk_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/simbench/simbench/profiles/disk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReadKeepsToItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, make([]byte, 1025), 0o600))
	if data, err := disk.Read(path, "a file", 1025); err != nil || len(data) != 1025 {
		t.Errorf("at the limit: %d bytes, %v", len(data), err)
	}
	for _, path := range []string{path, "/dev/zero"} {
		if _, err := disk.Read(path, "a file", 1024); !errors.Is(err, disk.ErrTooLarge) || !strings.HasSuffix(err.Error(), "a file is at most 1 KiB") {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestAScratchFolderIsSweptOnlyOnceItsHolderHasGone(t *testing.T) {
	dir := t.TempDir()
	var scratch string
	must(t, disk.InScratch(dir, func(held string) error {
		scratch = held
		disk.Sweep(dir)
		_, err := os.Stat(held)
		return err
	}))
	// This is what a kill leaves: the folder, with no lock on it.
	must(t, os.Mkdir(scratch, 0o700))
	must(t, os.WriteFile(filepath.Join(scratch, "half"), nil, 0o600))
	must(t, disk.Write(0o666, disk.File{Path: filepath.Join(dir, "next")}))
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestWritersShareAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	var writers errgroup.Group
	for _, letter := range "abcdefgh" {
		writers.Go(func() error {
			for range 25 {
				if err := disk.Write(0o666, disk.File{Path: path, Data: []byte(strings.Repeat(string(letter), 9999))}); err != nil {
					return err
				}
				if data, err := os.ReadFile(path); err != nil || len(data) != 9999 || strings.Trim(string(data), string(data[:1])) != "" {
					return errors.Join(errors.New("a reader saw a mixed or partial file"), err)
				}
			}
			return nil
		})
	}
	must(t, writers.Wait())
}
