package output

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/google/renameio/v2"
)

// PrepareFolder creates the folder if it is missing, and proves that files can be written in it.
func PrepareFolder(dir string) error {
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(dir, ".simbench-"); err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write to the folder %s: %w", dir, cause.Err)
	}
	return err
}

// WriteFile replaces a file atomically.
func WriteFile(path string, data []byte) error {
	return renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(filepath.Dir(path)))
}

var unsafeInFileName = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

// newStem returns the start of a result's file names, as Isaac Lab forms it.
func newStem(dir, workflow, subject string, at time.Time) string {
	var unique [4]byte
	_, _ = rand.Read(unique[:]) // never fails
	at = at.Local()
	return filepath.Join(dir, fmt.Sprintf("benchmark_%s_%.80s_%s-%06d_%x",
		workflow, unsafeInFileName.ReplaceAllString(subject, "_"), at.Format("2006-01-02_15-04-05"), at.Nanosecond()/1000, unique))
}

// Save writes the result with each formatter, and returns the files that were written.
func (b *Benchmark) Save(dir string, formatters []string) (paths []string, err error) {
	stem := newStem(dir, b.Workflow, b.Run.Task, b.Run.Start.Time)
	for _, formatter := range formatters {
		path := stem + ".json"
		if len(formatters) > 1 {
			path = stem + "_" + formatter + ".json"
		}
		data, failure := b.encode(formatter)
		if failure == nil {
			failure = WriteFile(path, data)
		}
		if failure == nil {
			paths = append(paths, path)
		}
		err = errors.Join(err, failure)
	}
	return paths, err
}

func (b *Benchmark) encode(formatter string) ([]byte, error) {
	switch formatter {
	case "schema":
		data, err := json.MarshalIndent(b.Bundle, "", "  ")
		return append(data, '\n'), err
	case "summary":
		return json.MarshalIndent(b.flatten().jsonPhases(), "", "    ")
	default:
		return nil, fmt.Errorf("unknown formatter %q", formatter)
	}
}
