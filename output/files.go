package output

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/simbench/simbench/profiles/disk"
)

// PrepareFolder creates the folder if it is missing, and proves that files can be written in it.
func PrepareFolder(dir string) error { return disk.Prepare(dir, 0o777) }

// WriteFile replaces a file atomically.
func WriteFile(path string, data []byte) error {
	return disk.Write(0o666, disk.File{Path: path, Data: data})
}

var unsafeInFileName = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

// FileWord turns a task's id or a model's path into a part of a file name.
func FileWord(subject string) string {
	return fmt.Sprintf("%.80s", unsafeInFileName.ReplaceAllString(strings.TrimSuffix(filepath.Base(subject), ".xml"), "_"))
}

// NewStem returns the start of a result's file names, as Isaac Lab forms it.
func NewStem(dir, kind, subject string, at time.Time) string {
	return filepath.Join(dir, kind+"_"+FileWord(subject)+newStamp(at))
}

// newStamp is the end of a stem, which no other run has.
func newStamp(at time.Time) string {
	var unique [4]byte
	_, _ = rand.Read(unique[:]) // never fails
	at = at.Local()
	return fmt.Sprintf("_%s-%06d_%x", at.Format("2006-01-02_15-04-05"), at.Nanosecond()/1000, unique)
}

// saver gathers a run's files, which then appear together, and its failures.
type saver struct {
	files []disk.File
	err   error
}

func (s *saver) write(name string, document any, indent, ending string) {
	data, err := json.MarshalIndent(document, "", indent)
	s.add(name+".json", append(data, ending...), err)
}

func (s *saver) add(path string, data []byte, err error) {
	if s.err = errors.Join(s.err, err); err == nil {
		s.files = append(s.files, disk.File{Path: path, Data: data})
	}
}

// flush returns the files that were written.
func (s *saver) flush() (paths []string, err error) {
	if err := disk.Write(0o666, s.files...); err != nil {
		return nil, errors.Join(s.err, err)
	}
	for _, file := range s.files {
		paths = append(paths, file.Path)
	}
	return paths, s.err
}

func (s *saver) writeFlat(name string, f *flat, formatter string) {
	const indent = "    "
	switch formatter {
	case "json", "summary":
		s.write(name, f.jsonPhases(), indent, "")
	case "omniperf":
		s.write(name, f.omniperf(), indent, "")
	case "osmo":
		for _, p := range f.phases {
			s.write(name+"_"+p.name, p.values(), indent, "")
		}
	default:
		s.err = errors.Join(s.err, fmt.Errorf("unknown formatter %q", formatter))
	}
}

// Save writes the result with each formatter, and returns the files that were written.
func (b *Benchmark) Save(dir string, formatters []string) (paths []string, err error) {
	stem, f := NewStem(dir, "benchmark_"+b.Workflow, b.Run.Task, b.Run.Start.Time), b.flatten()
	var s saver
	for _, formatter := range formatters {
		name := stem
		if len(formatters) > 1 {
			name += "_" + formatter
		}
		switch format := customFormatters[formatter]; {
		case format != nil:
			data, err := format(b)
			s.add(stem+"."+formatter, data, err)
		case formatter == "schema":
			s.write(name, b.Bundle, "  ", "\n")
		default:
			s.writeFlat(name, f, formatter)
		}
	}
	return s.flush()
}

// IndentedJSON returns a document as indented lines.
func IndentedJSON(document any) (string, error) {
	data, err := json.MarshalIndent(document, "", "  ")
	return string(data) + "\n", err
}

// WriteJSON replaces a file with a document, atomically.
func WriteJSON(path string, document any) error {
	text, err := IndentedJSON(document)
	if err != nil {
		return err
	}
	return WriteFile(path, []byte(text))
}
