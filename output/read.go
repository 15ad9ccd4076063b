package output

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const maxResultBytes = 64 << 20

var errForeign = errors.New("it is JSON, but no result of simbench, Isaac Lab or mjwarp-testspeed")

// Load reads the runs in a result file or in a folder. A folder without result files of its own
// stands for its subfolders. Files that share a stem are one run.
//
// In a folder, other programs' JSON files are passed over and listed in skipped. One that is
// named like a result, or is not JSON at all, is an error.
func Load(path string) (records []*Record, skipped []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.IsDir() {
		record, err := loadFile(path)
		return []*Record{record}, nil, err
	}
	if records, skipped, err = loadFolder(path); err != nil || len(records) > 0 {
		return records, skipped, err
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			inner, passed, err := loadFolder(filepath.Join(path, entry.Name()))
			if err != nil {
				return nil, nil, err
			}
			records, skipped = append(records, inner...), append(skipped, passed...)
		}
	}
	if len(records) == 0 {
		return nil, nil, fmt.Errorf("%s holds no result files", path)
	}
	return records, skipped, nil
}

var stemPattern = regexp.MustCompile(`^.*_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d(-\d{6})?(_[0-9a-f]{8})?`)

func stemOf(file string) string {
	if stem := stemPattern.FindString(filepath.Base(file)); stem != "" {
		return strings.Replace(stem, dataEnding, methodsEnding, 1) // an asset's two files are one run
	}
	return filepath.Base(file)
}

func filesByStem(dir string) (map[string][]string, error) {
	entries, err := os.ReadDir(dir)
	return GroupByRun(dir, entries), err
}

// GroupByRun returns the paths of a folder's JSON files, by the stem that those of one run share.
func GroupByRun(dir string, entries []os.DirEntry) map[string][]string {
	groups := map[string][]string{}
	for _, entry := range entries {
		if name := entry.Name(); entry.Type()&^os.ModeSymlink == 0 && name[0] != '.' && strings.EqualFold(filepath.Ext(name), ".json") {
			stem := stemOf(name)
			groups[stem] = append(groups[stem], filepath.Join(dir, name))
		}
	}
	return groups
}

// loadFile also reads the rest of a run that osmo spread over several files.
func loadFile(path string) (*Record, error) {
	doc, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	files := []string{path}
	if doc.at("phase").present() {
		if groups, err := filesByStem(filepath.Dir(path)); err == nil && len(groups[stemOf(path)]) > 0 {
			files = groups[stemOf(path)]
		}
		return loadRun(files)
	}
	return recordOf(files, []node{doc})
}

func loadFolder(dir string) (records []*Record, skipped []string, err error) {
	groups, err := filesByStem(dir)
	if err != nil {
		return nil, nil, err
	}
	for _, stem := range slices.Sorted(maps.Keys(groups)) {
		record, err := loadRun(groups[stem])
		switch {
		case isOthers(stem, err):
			skipped = append(skipped, groups[stem]...)
		case err != nil:
			return nil, nil, err
		default:
			records = append(records, record)
		}
	}
	return joinDataFiles(records), skipped, nil
}

func isOthers(file string, err error) bool {
	return errors.Is(err, errForeign) && !NamedLikeResult(file)
}

// NamedLikeResult reports whether a file's name begins as a workflow's results do.
func NamedLikeResult(file string) bool {
	name := filepath.Base(file)
	workflowName, _, _ := strings.Cut(name, "_20") // the year
	return strings.HasPrefix(name, "benchmark_") || microbenchmarkName.MatchString(workflowName)
}

// Salvage reads the run in files that share a stem, without those that are damaged. The record is
// nil if none is left, or if they are another program's.
func Salvage(files []string) (record *Record, damaged map[string]error) {
	damaged = map[string]error{}
	var sound []string
	var docs []node
	for _, file := range files {
		text, err := readText(file)
		// Beside a bundle, a flat file needs only to be whole.
		if err == nil && slices.ContainsFunc(docs, isBundle) && json.Valid(text) {
			continue
		}
		var doc node
		if err == nil {
			doc, err = parseJSON(file, text)
		}
		if err != nil {
			damaged[file] = err
		} else {
			sound, docs = append(sound, file), append(docs, doc)
		}
	}
	if len(sound) == 0 {
		return nil, damaged
	}
	record, err := recordOf(sound, docs)
	if err != nil && !isOthers(sound[0], err) {
		damaged[sound[0]] = err
	}
	return record, damaged
}

func isBundle(doc node) bool { return doc.at("schema_version").present() && doc.at("run").present() }

func loadRun(files []string) (*Record, error) {
	docs := make([]node, len(files))
	for i, file := range files {
		var err error
		if docs[i], err = readDocument(file); err != nil {
			return nil, err
		}
	}
	return recordOf(files, docs)
}

// recordOf prefers a run's bundle to its flat files.
func recordOf(files []string, docs []node) (record *Record, err error) {
	file := files[0]
	merged := flatDocument{}
	bundle := slices.IndexFunc(docs, isBundle)
	switch {
	case bundle >= 0:
		file = files[bundle]
		record, err = readBundle(docs[bundle])
	case docs[0].at(StepsPerSecond).present() && docs[0].at("run_time").present():
		record = readTestspeed(docs[0])
	case len(slices.DeleteFunc(slices.Clone(docs), merged.add)) == len(docs):
		err = errForeign
	default:
		record, err = merged.record()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	record.File = file
	return record, nil
}

// stringOrNonFinite matches strings too, so that a NaN inside one is left alone.
var stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?Infinity|NaN`)

// SavePeerTestspeed keeps a line of mjwarp-testspeed's JSON in a folder, with our keys added,
// since that program does not say what it ran.
func SavePeerTestspeed(stem, line string, ours Extra) error {
	doc, err := parseJSON("mjwarp-testspeed's output", []byte(line))
	if err != nil {
		return err
	}
	keys, isObject := doc.value.(map[string]any)
	if !isObject {
		return errors.New("mjwarp-testspeed printed no JSON object")
	}
	maps.Copy(keys, ours)
	data, err := json.Marshal(keys)
	if err != nil {
		return err
	}
	return WriteFile(stem+".json", append(data, '\n'))
}
