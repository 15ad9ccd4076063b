package engine

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// Sweep is one spec at several sizes.
type Sweep struct {
	Workflow string        `json:"workflow"`
	Subject  string        `json:"subject"`
	Metric   string        `json:"metric"`
	Evidence presets.Level `json:"evidence"`
	Command  string        `json:"command"`
	Points   []Point       `json:"points"`
}

// Point is one size of a sweep.
type Point struct {
	Size int `json:"size"`
	// Value is the metric, or for a series its baseline's mean. It is nil if the point failed.
	Value       *float64         `json:"value"`
	Peak        bool             `json:"peak"`
	Series      *evidence.Report `json:"series,omitempty"`
	Error       string           `json:"error,omitempty"`
	OutOfMemory bool             `json:"out_of_memory,omitempty"`
	Warnings    []string         `json:"warnings,omitempty"`
	Files       []string         `json:"files"`
}

// sweepJob gives each size fresh processes, so that one that fails spoils no other.
type sweepJob struct {
	spec   presets.Spec
	metric string
}

func planSweep(spec presets.Spec, metric string) (job, error) {
	j := sweepJob{spec, metric}
	return j, Check(j.at(spec.Sizes[0]))
}

func (j sweepJob) at(size int) presets.Spec {
	spec := j.spec
	if spec.Sizes = []int{size}; !spec.IsSeries() {
		return spec.Single()
	}
	return spec
}

func (j sweepJob) folders() []string { return outputFolder(j.spec) }

func (j sweepJob) run(ctx context.Context, events *mailbox) (*Result, error) {
	start := time.Now()
	sweep := &Sweep{Workflow: string(j.spec.Workflow), Subject: j.spec.Subject(), Metric: j.metric, Evidence: j.spec.Evidence, Command: j.spec.RecordedCommand()}
	result := &Result{Sweep: sweep}
	var failures error
	for i, size := range j.spec.Sizes {
		part := Part{Label: fmt.Sprint("size ", size), Number: i + 1, Of: len(j.spec.Sizes)}
		events.post(part)
		point, err := j.measure(ctx, size, events)
		if err != nil {
			// The message is all that comes back from a process, whichever simulator it was.
			message := strings.ToLower(err.Error())
			point.Error, point.OutOfMemory = err.Error(), strings.Contains(message, device.ErrOutOfMemory.Error()) || strings.Contains(message, "out of memory")
		}
		if _, isInput := errors.AsType[InputError](err); isInput && len(sweep.Points) == 0 && !point.OutOfMemory {
			return nil, err
		}
		if err != nil && !point.OutOfMemory {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", part.Label, err))
		}
		sweep.Points, result.Files = append(sweep.Points, point), append(result.Files, point.Files...)
		events.post(part.ended(sweep.Outcome(point), point.Value))
		if ctx.Err() != nil {
			break
		}
	}
	if !sweep.markPeak() && failures == nil {
		failures = errors.New("every size ran out of memory")
	}
	if j.spec.OutputPath != "" {
		file := output.NewStem(j.spec.OutputPath, "sweep_"+sweep.Workflow, sweep.Subject, start) + ".json"
		if err := output.WriteJSON(file, sweep); err != nil {
			return result, errors.Join(failures, err)
		}
		result.Files = append(result.Files, file)
	}
	return result, failures
}

func (j sweepJob) measure(ctx context.Context, size int, events *mailbox) (point Point, err error) {
	point.Size = size
	spec := j.at(size)
	if !spec.IsSeries() {
		point.Files, err = inScratchFolder(spec.OutputPath, func(folder string) error {
			record, err := runFresh(ctx, ownBinary, spec, spec.Evidence, folder, events)
			if err != nil {
				return err
			}
			alone, err := evidence.Compare([]*output.Record{record}, nil, evidence.Options{Metric: j.metric})
			if err == nil {
				point.Value, point.Warnings = &alone.Baseline.Mean, record.Warnings
			}
			return err
		})
		return point, err
	}
	series, err := planSeries(spec, j.metric)
	if err != nil {
		return point, err
	}
	result, err := series.run(ctx, events)
	if result != nil {
		point.Value, point.Series, point.Warnings, point.Files = &result.Series.Baseline.Mean, result.Series, result.Series.Warnings, result.Files
	}
	return point, err
}

// markPeak marks the best point, and reports whether any has a value.
func (s *Sweep) markPeak() bool {
	var best *Point
	for i := range s.Points {
		if p := &s.Points[i]; p.Value != nil && (best == nil || *p.Value > *best.Value == evidence.MoreIsBetter(s.Metric)) {
			best = p
		}
	}
	if best != nil {
		best.Peak = true
	}
	return best != nil
}

// Outcome is a point's value, or why it has none.
func (s *Sweep) Outcome(p Point) string {
	switch {
	case p.OutOfMemory:
		return "out of memory"
	case p.Value == nil:
		return "failed"
	default:
		return output.FormatMetric(s.Metric, *p.Value)
	}
}

// Details describes the sweep to a person.
func (s *Sweep) Details() string {
	rows := [][]string{{"size", s.Metric, "", ""}}
	var warnings string
	for _, p := range s.Points {
		row := []string{strconv.Itoa(p.Size), s.Outcome(p), "", ""}
		if p.Peak {
			row[2] = "peak"
		}
		if p.Series != nil && p.Series.Candidate != nil {
			row[3] = fmt.Sprintf("candidate %+.1f%%, verdict: %s", *p.Series.Delta, p.Series.Verdict)
		}
		rows = append(rows, row)
		if strings.HasPrefix(p.Error, device.ErrOutOfMemory.Error()) { // ours, which names the size that fits
			warnings += fmt.Sprintf("At size %d: %s\n", p.Size, p.Error)
		}
		for _, warning := range p.Warnings {
			warnings += fmt.Sprintf("Warning at size %d: %s\n", p.Size, warning)
		}
	}
	return output.Printable(fmt.Sprintf("%s %s, %s\n\n%s%s", s.Workflow, s.Subject, s.Evidence.Describe(), output.Columns(rows), warnings))
}
