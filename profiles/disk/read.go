// Package disk reads files of a bounded size, and writes files so that a process may be killed at
// any moment.
package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/dustin/go-humanize"
)

// ErrTooLarge marks a file beyond its reader's limit.
var ErrTooLarge = errors.New("too large")

// Read returns a file of at most limit bytes. kind is for the refusal, as in "a preset".
func Read(path, kind string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := ReadOpen(file, limit)
	if errors.Is(err, ErrTooLarge) {
		err = fmt.Errorf("%s is %w: %s is at most %s", path, err, kind, humanize.IBytesN(uint64(limit), 1))
	}
	return data, err
}

// ReadOpen is Read for a file that is open. One that states too large a size is not read at all.
func ReadOpen(file fs.File, limit int64) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, ErrTooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	read, err := data.ReadFrom(io.LimitReader(file, limit+1))
	if read > limit {
		return nil, ErrTooLarge
	}
	return data.Bytes(), err
}
