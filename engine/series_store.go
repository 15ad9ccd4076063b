package engine

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/engine/replay"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/profiles/disk"
)

// seriesStore is a series' folder: baseline/001, candidate/001 and so on, each with one run's
// files. Until the series ends, the folder is named after the command, so that the same command
// finds it again.
type seriesStore struct {
	dir           string
	kind, subject string
	lock          *os.File
}

const unfinishedFolder = "unfinished"

func openSeriesStore(j seriesJob) (*seriesStore, error) {
	// A rebuilt binary or an edited task, model, robot or replay makes it another series.
	identity := fmt.Sprintf("%q", j.spec.Args())
	for _, s := range j.sides {
		info, err := os.Stat(s.binary)
		if err != nil {
			return nil, err
		}
		identity += fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		if selection, _ := s.spec.Select(); selection.Robot != "" || s.spec.HasTaskFolder() {
			if setup, err := resolveTask(s.spec, selection); err == nil { // the run reports a fault
				identity += setup.scene.Model.Hash + setup.task.Hash()
			}
		}
	}
	if model, err := mjcf.Compile(j.spec.Model); err == nil {
		identity += model.Hash
		if controls, err := replay.Load(j.spec.Replay, model); err == nil {
			identity += controls.Hash
		}
	}
	s := &seriesStore{kind: "series_" + string(j.spec.Workflow), subject: j.spec.Subject()}
	hash := sha256.Sum256([]byte(identity))
	s.dir = filepath.Join(j.spec.OutputPath, fmt.Sprintf("%s_%s_%x.partial", s.kind, output.FileWord(s.subject), hash[:4]))
	err := os.MkdirAll(s.dir, 0o777)
	if err == nil {
		s.lock, err = disk.Lock(s.dir)
	}
	if errors.Is(err, disk.ErrLocked) {
		return nil, InputError{fmt.Errorf("another simbench is running this series, in %s", s.dir)}
	} else if err != nil {
		return nil, err
	}
	disk.Sweep(s.dir)
	s.pruneUnfinished()
	return s, nil
}

// pruneUnfinished removes the folders of the runs that ended before they wrote anything.
func (s *seriesStore) pruneUnfinished() {
	unfinished := filepath.Join(s.dir, unfinishedFolder)
	runs, _ := os.ReadDir(unfinished)
	// Each of these goes only if it is empty.
	for _, run := range runs {
		_ = os.Remove(filepath.Join(unfinished, run.Name()))
	}
	_ = os.Remove(unfinished)
}

func (s *seriesStore) close() { _ = s.lock.Close() }

// steps returns the series' step count, which is chosen once and kept for a resumed series.
func (s *seriesStore) steps(choose func() (int, error)) (int, error) {
	file := filepath.Join(s.dir, ".steps")
	if text, err := os.ReadFile(file); !errors.Is(err, fs.ErrNotExist) {
		steps, parseErr := strconv.Atoi(string(text))
		return steps, cmp.Or(err, parseErr)
	}
	steps, err := choose()
	if err != nil {
		return 0, err
	}
	return steps, output.WriteFile(file, []byte(strconv.Itoa(steps)))
}

func (s *seriesStore) runFolder(side string, pair int) string {
	return filepath.Join(s.dir, side, fmt.Sprintf("%03d", pair+1))
}

func (s *seriesStore) has(side string, pair int) bool {
	_, err := os.Stat(s.runFolder(side, pair))
	return err == nil
}

// add has run fill a folder, which joins the series only whole. What a failed run wrote stays
// under unfinished.
func (s *seriesStore) add(side string, pair int, run func(folder string) error) error {
	folder := filepath.Join(s.dir, unfinishedFolder, fmt.Sprintf("%s-%03d-%d", side, pair+1, time.Now().UnixNano()))
	if err := errors.Join(os.MkdirAll(folder, 0o777), os.MkdirAll(filepath.Join(s.dir, side), 0o777)); err != nil {
		return err
	}
	err := run(folder)
	if err == nil {
		err = os.Rename(folder, s.runFolder(side, pair))
	}
	s.pruneUnfinished()
	return err
}

func (s *seriesStore) finalName() string {
	return output.NewStem(filepath.Dir(s.dir), s.kind, s.subject, time.Now())
}

// finish renames the folder last, so that a series without its report can still be resumed.
func (s *seriesStore) finish(report *evidence.Report, final string) error {
	if err := output.WriteJSON(filepath.Join(s.dir, ReportFile), report); err != nil {
		return err
	}
	return os.Rename(s.dir, final)
}

// setAside keeps a refused series' runs where no command will resume them.
func (s *seriesStore) setAside() error { return os.Rename(s.dir, s.finalName()+".refused") }
