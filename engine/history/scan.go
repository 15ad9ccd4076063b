package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/output"
)

// Scanner reads folders, and remembers the latest so that only changed files are read again.
type Scanner struct {
	mutex sync.Mutex
	known map[string][]*Entry // by stamp
}

// item is the files of one result, or a folder.
type item struct {
	files    []string
	isFolder bool
	modified time.Time
	stamp    string
}

// Scan reads a folder, newest files first. It gives show all entries so far after each batch, and
// how many results are still unread. A folder that does not exist is empty.
func (s *Scanner) Scan(ctx context.Context, dir string, show func(entries []*Entry, unread int)) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	items, err := list(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	known, entries := make(map[string][]*Entry, len(items)), []*Entry{}
	for size := 256; ctx.Err() == nil; size *= 4 {
		batch := items[:min(size, len(items))]
		found := make([][]*Entry, len(batch))
		var readers errgroup.Group
		readers.SetLimit(min(8, runtime.GOMAXPROCS(0)))
		for i, it := range batch {
			if found[i] = s.known[it.stamp]; found[i] == nil && ctx.Err() == nil {
				readers.Go(func() error { found[i] = it.read(); return nil })
			}
		}
		_ = readers.Wait() // faults become entries
		for i, it := range batch {
			known[it.stamp], entries = found[i], append(entries, found[i]...)
		}
		if items = items[len(batch):]; ctx.Err() == nil {
			show(slices.Clip(entries), len(items))
		}
		if len(items) == 0 {
			s.known = known
			break
		}
	}
	return ctx.Err()
}

func list(dir string) ([]item, error) {
	entries, err := os.ReadDir(dir)
	var items []item
	for _, files := range output.GroupByRun(dir, entries) {
		items = append(items, newItem(files, false))
	}
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			items = append(items, newItem([]string{filepath.Join(dir, entry.Name())}, true))
		}
	}
	slices.SortFunc(items, func(a, b item) int { return b.modified.Compare(a.modified) })
	return items, err
}

func newItem(files []string, isFolder bool) item {
	it := item{files: files, isFolder: isFolder}
	if isFolder {
		files = []string{filepath.Join(files[0], engine.ReportFile), files[0]}
	}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			it.modified, it.stamp = info.ModTime(), fmt.Sprint(it.stamp, info.Size(), " ", info.ModTime().UnixNano())
		}
		it.stamp += file
	}
	return it
}

// Read returns the entry of a run that has just written these files.
func Read(files []string) (*Entry, error) {
	for _, entry := range newItem(files, false).read() {
		return entry, entry.Damaged
	}
	return nil, errors.New("the run wrote no result")
}

func (it item) read() []*Entry {
	path := it.files[0]
	switch name := filepath.Base(path); {
	case it.isFolder:
		return it.readFolder()
	case strings.HasPrefix(name, "sweep_"):
		var sweep engine.Sweep
		if err := output.ReadJSON(path, &sweep); err != nil {
			return []*Entry{damaged(path, err, it.modified)}
		} else if len(sweep.Points) > 0 {
			return []*Entry{ofSweep(path, &sweep, it.modified)}
		}
	}
	record, faults := output.Salvage(it.files)
	entries := []*Entry{}
	if record != nil {
		entries = append(entries, ofRun(record, it.files, it.modified))
	}
	for _, file := range it.files {
		if err := faults[file]; err != nil {
			entries = append(entries, damaged(file, err, it.modified))
		}
	}
	return entries
}

func (it item) readFolder() []*Entry {
	path := it.files[0]
	folder := bare(path, Folder, it.modified)
	folder.IsFolder = true
	if !strings.HasPrefix(filepath.Base(path), "series_") {
		if !holdsResults(path, 2) {
			return nil
		}
		return []*Entry{folder}
	}
	var report evidence.Report
	file := filepath.Join(path, engine.ReportFile)
	switch err := output.ReadJSON(file, &report); {
	case errors.Is(err, fs.ErrNotExist):
		folder.Status = "unfinished"
	case err != nil:
		return []*Entry{folder, damaged(file, err, it.modified)}
	case !report.IsWhole():
		return []*Entry{folder, damaged(file, fmt.Errorf("%s: it lacks part of a series' report", file), it.modified)}
	default:
		folder = ofSeries(path, &report, it.modified)
	}
	return []*Entry{folder}
}

// holdsResults looks at some names only, since an output folder may be beside anything.
func holdsResults(dir string, depth int) bool {
	const mostNames = 64
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	entries, _ := folder.ReadDir(mostNames)
	_ = folder.Close()
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := entry.Name()
		if entry.IsDir() {
			return strings.HasPrefix(name, "series_") || depth > 1 && name[0] != '.' && holdsResults(filepath.Join(dir, name), depth-1)
		}
		return output.NamedLikeResult(name) && strings.HasSuffix(name, ".json")
	})
}
