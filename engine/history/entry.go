// Package history lists the results in a folder: runs of simbench and of other programs, series
// and sweeps. The files are its only store.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// Entry is one result, a folder of results, or a file that cannot be read.
type Entry struct {
	// Path is the main file, or the folder of a series or of other results.
	Path     string
	IsFolder bool
	// One of these is set, unless it is a plain folder.
	Run     *output.Record
	Series  *evidence.Report
	Sweep   *engine.Sweep
	Damaged error
	// Files are all those of a run.
	Files []string

	When                                     time.Time
	Workflow, Subject, Backend, Device, Size string
	Metric                                   string
	Value                                    float64 // NaN if there is none
	Status                                   string
	// Settings holds the overrides that were typed.
	Settings string
}

// The statuses that are no run's.
const (
	Damaged = "damaged"
	Folder  = "folder"
)

func bare(path, status string, when time.Time) *Entry {
	return &Entry{Path: path, Subject: filepath.Base(path), Status: status, When: when, Value: math.NaN()}
}

func damaged(path string, err error, when time.Time) *Entry {
	e := bare(path, Damaged, when)
	e.Damaged = err
	return e
}

func settings(typed []string) string {
	var kept []string
	for _, text := range typed {
		if !presets.IsBackend(text) {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, " ")
}

func ofRun(r *output.Record, files []string, modified time.Time) *Entry {
	e := bare(r.File, string(r.Status), modified)
	e.Run, e.Files, e.Workflow, e.Metric = r, files, r.Workflow, evidence.Metrics(r.Workflow)[0]
	e.Subject, e.Backend, e.Device, e.Size = cmp.Or(r.Subject(), filepath.Base(cmp.Or(r.Model, r.File))), evidence.Backend(r), r.Work["device"], r.Work["num_envs"]
	e.Settings = settings(evidence.Settings(r))
	if value, has := r.Metrics[e.Metric]; has {
		e.Value = value
	}
	if !r.Start.IsZero() {
		e.When = r.Start
	}
	if r.Fault != "" && r.Status == output.Completed {
		e.Status = "invalid"
	}
	return e
}

func ofSeries(folder string, r *evidence.Report, modified time.Time) *Entry {
	e := bare(folder, cmp.Or(string(r.Level), "series"), modified)
	e.IsFolder, e.Series, e.Workflow, e.Metric, e.Value = true, r, r.Workflow, r.Metric, r.Baseline.Mean
	e.Subject, e.Backend, e.Settings = cmp.Or(r.Task, e.Subject), r.Baseline.Backend, settings(r.Baseline.Presets)
	if r.Candidate != nil && r.Interval != nil {
		e.Status = string(r.Verdict)
	}
	if spec, err := presets.ParseCommand(r.Command); err == nil {
		if e.Subject = filepath.Base(spec.Subject()); spec.Size() > 0 {
			e.Size = strconv.Itoa(spec.Size())
		}
	}
	return e
}

func ofSweep(file string, s *engine.Sweep, modified time.Time) *Entry {
	e := bare(file, "sweep", modified)
	e.Sweep, e.Workflow, e.Subject, e.Metric = s, s.Workflow, filepath.Base(s.Subject), s.Metric
	for _, point := range s.Points {
		if point.Peak && point.Value != nil {
			e.Value, e.Size = *point.Value, strconv.Itoa(point.Size)
		}
	}
	return e
}

// Spec returns what would make the result again. For another program's run that is as much as its
// files say. The output folder is left to the caller.
func (e *Entry) Spec() (presets.Spec, error) {
	switch {
	case e.Series != nil && e.Series.Command != "":
		return presets.ParseCommand(e.Series.Command)
	case e.Sweep != nil && e.Sweep.Command != "":
		return presets.ParseCommand(e.Sweep.Command)
	case e.Run != nil && e.Run.Command != "":
		return presets.ParseCommand(e.Run.Command)
	case e.Run == nil:
		return presets.Spec{}, errors.New("it does not say what was run")
	}
	return guessSpec(e.Run)
}

func guessSpec(r *output.Record) (presets.Spec, error) {
	spec := presets.New(presets.Workflow(r.Workflow))
	if spec.Task, spec.Model = r.Work["task"], r.Model; len(presets.Options(spec.Workflow)) == 0 {
		return spec, fmt.Errorf("simbench has no workflow %q", r.Workflow)
	}
	steps := strings.TrimSuffix(r.Work["window"], " steps")
	known := map[string]string{
		"num_envs": r.Work["num_envs"], "nworld": r.Work["num_envs"], "num_steps": steps, "nstep": steps, "max_iterations": steps,
		"rl_library": r.Work["rl_library"], "warmup_steps": r.Work["warmup_steps"], "cache": r.Work["cache"],
		"measure_sync_step": strconv.FormatBool(r.Work["measurement_mode"] == output.Synchronized),
	}
	if spec.Component = r.Work["component"]; spec.Component != "" {
		known["num_target_frames"], known["disable_graph"] = r.Work["target_frames_per_env"], strconv.FormatBool(r.Work["launch"] == "eager")
		for _, field := range output.ComponentFields() {
			known[field] = r.Work[field]
		}
	}
	if r.Seed != nil {
		known["seed"] = strconv.Itoa(*r.Seed)
	}
	for name, text := range known {
		_ = spec.Set(name, text) // the workflow lacks the option, or the file lacks the value
	}
	backend := cmp.Or(r.Backend, evidence.Backend(r))
	if backend == "" {
		return spec, errors.New("it does not say which backend ran")
	}
	spec.Overrides = []string{"physics=" + backend}
	for _, typed := range r.Presets {
		if strings.Contains(typed, "=") {
			spec.Overrides = append(spec.Overrides, typed)
		} else if !presets.IsBackend(typed) {
			spec.Overrides = append(spec.Overrides, "presets="+typed)
		}
	}
	return spec, nil
}

// Table has a heading, and a row for each entry with its value in full.
func Table(entries []*Entry) [][]string {
	rows := [][]string{{"time", "workflow", "subject", "backend", "device", "size", "settings", "metric", "value", "status", "file"}}
	for _, e := range entries {
		value := ""
		if !math.IsNaN(e.Value) {
			value = strconv.FormatFloat(e.Value, 'f', -1, 64)
		}
		rows = append(rows, []string{e.When.Local().Format(time.DateTime), e.Workflow, e.Subject, e.Backend, e.Device, e.Size, e.Settings, e.Metric, value, e.Status, e.Path})
	}
	return rows
}
