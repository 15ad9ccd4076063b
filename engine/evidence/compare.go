package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/simbench/simbench/output"
)

// Options adjusts a comparison.
type Options struct {
	// Metric is what is judged. Empty means the workflow's main metric.
	Metric string
	// Vary names the fields, beside backend and revision, in which the sides may differ.
	Vary []string
}

// Compare judges the candidate, which may be empty, against the baseline. It refuses invalid
// runs, and sides that did different work.
func Compare(baseline, candidate []*output.Record, options Options) (*Report, error) {
	if len(baseline) == 0 {
		return nil, errors.New("the baseline has no runs")
	}
	first := baseline[0]
	metric, err := ChooseMetric(first.Workflow, options.Metric)
	if err = errors.Join(err, checkVary(options.Vary)); err != nil {
		return nil, err
	}
	r := &Report{Workflow: first.Workflow, Task: first.Subject(), Metric: metric, Verdict: NoVerdict, Warnings: []string{}}
	if len(candidate) > 0 && candidate[0].Workflow != first.Workflow {
		return nil, differs("workflow", first, first.Workflow, candidate[0], candidate[0].Workflow)
	}
	if r.Baseline, err = newSide(baseline, metric); err != nil {
		return nil, err
	}
	if len(candidate) == 0 {
		r.Reason = "there is no candidate"
	} else {
		if r.Candidate, err = newSide(candidate, metric); err != nil {
			return nil, err
		}
		if err := r.checkSides(first, candidate[0], options.Vary); err != nil {
			return nil, err
		}
		r.judge(namesake(first, candidate[0]))
		r.Changes = changes(baseline, candidate, namesake(first, candidate[0]))
	}
	if metric == output.Latency {
		if err := sameOperations(slices.Concat(baseline, candidate)); err != nil {
			return nil, err
		}
	}
	r.numberRuns()
	r.warnOfRuns(slices.Concat(baseline, candidate))
	return r, nil
}

func newSide(records []*output.Record, metric string) (*Side, error) {
	first := records[0]
	s := &Side{Backend: Backend(first), Revision: first.Revision, Presets: Settings(first), Hardware: first.Hardware}
	var rewards []float64
	for _, record := range records {
		value, err := valueOf(record, metric)
		if err != nil {
			return nil, err
		}
		run := Run{Seed: record.Seed, Value: value, File: record.File, record: record}
		if reward, has := record.Metrics[output.Reward]; has && record.Workflow == "training" {
			run.Reward, rewards = &reward, append(rewards, reward)
		}
		s.Runs = append(s.Runs, run)
	}
	s.Mean = stat.Mean(s.values(), nil)
	if len(s.Runs) > 1 {
		s.Std = new(stat.StdDev(s.values(), nil))
	}
	if len(s.Runs) >= leastForVerdict {
		mean := meanInterval(s.values())
		s.Interval = &Interval{mean.low, mean.high}
	}
	if len(rewards) > 0 {
		s.Reward = new(stat.Mean(rewards, nil))
	}
	slices.SortStableFunc(s.Runs, func(a, b Run) int { return a.record.Start.Compare(b.record.Start) })
	return s, oneSide(records)
}

func (s *Side) values() []float64 {
	values := make([]float64, len(s.Runs))
	for i, run := range s.Runs {
		values[i] = run.Value
	}
	return values
}

func (r *Report) checkSides(baseline, candidate *output.Record, vary []string) error {
	unchecked, err := sameWork(baseline, candidate, vary)
	if len(unchecked) > 0 {
		r.Warnings = append(r.Warnings, "only one side records these, so they were not checked: "+strings.Join(unchecked, ", "))
	}
	return err
}

// pair orders both sides so that their runs match, by seed and then by time. It returns how, or
// "" if they cannot be matched.
func pair(baseline, candidate []Run) string {
	all := slices.Concat(baseline, candidate)
	switch {
	case len(baseline) != len(candidate):
		return ""
	case !slices.ContainsFunc(all, func(run Run) bool { return run.Seed == nil }):
		bySeed := func(a, b Run) int { return cmp.Compare(*a.Seed, *b.Seed) }
		slices.SortStableFunc(baseline, bySeed)
		slices.SortStableFunc(candidate, bySeed)
		if slices.CompareFunc(baseline, candidate, bySeed) == 0 {
			return "seed"
		}
	case !slices.ContainsFunc(all, func(run Run) bool { return run.record.Start.IsZero() }):
		return "time"
	}
	return ""
}

func (r *Report) judge(notComparable string) {
	pairedBy := pair(r.Baseline.Runs, r.Candidate.Runs)
	s := scaleOf(r.Metric, r.Baseline.values())
	baseline, candidate := s.all(r.Baseline.values()), s.all(r.Candidate.values())
	r.Delta = new(s.toPercent(stat.Mean(candidate, nil) - stat.Mean(baseline, nil)))
	interval, method := welchInterval, "Welch's interval, since the runs cannot be paired"
	if pairedBy != "" {
		interval, method = pairedInterval, "paired t interval, by "+pairedBy
		for i := range baseline {
			r.PairedDeltas = append(r.PairedDeltas, s.toPercent(candidate[i]-baseline[i]))
		}
	}
	switch {
	case notComparable != "":
		r.Reason = notComparable
	case min(len(baseline), len(candidate)) < leastForVerdict:
		r.Reason = fmt.Sprintf("a verdict takes at least %d runs on each side", leastForVerdict)
	default:
		change := interval(baseline, candidate)
		r.Method, r.Verdict, r.Interval = method, verdictOf(r.Metric, change), &Interval{s.toPercent(change.low), s.toPercent(change.high)}
	}
}

func (r *Report) numberRuns() {
	var runs []*Run
	for _, side := range r.sides() {
		for i := range side.Runs {
			if side.Runs[i].record.Start.IsZero() {
				return
			}
			runs = append(runs, &side.Runs[i])
		}
	}
	slices.SortStableFunc(runs, func(a, b *Run) int { return a.record.Start.Compare(b.record.Start) })
	for i, run := range runs {
		run.Order = i + 1
	}
}

func withDistinct(known []string, text string) []string {
	if text == "" || slices.Contains(known, text) {
		return known
	}
	return append(known, text)
}

func (r *Report) warnOfRuns(records []*output.Record) {
	var hardware, starts, spoiled []string
	for _, record := range records {
		hardware, starts = withDistinct(hardware, record.Hardware), withDistinct(starts, record.Started)
		if len(record.Warnings) > 0 {
			spoiled = append(spoiled, strings.Join(record.Warnings, "; "))
		}
	}
	if len(hardware) > 1 {
		r.Warnings = append(r.Warnings, "the runs come from different hardware: "+strings.Join(hardware, " / "))
	}
	if len(starts) > 1 && slices.Contains(Metrics("startup"), r.Metric) {
		r.Warnings = append(r.Warnings, "the runs did not start alike, which benchmark startup would ensure: "+strings.Join(starts, " / "))
	}
	if len(spoiled) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%d of %d runs carry warnings, such as: %s", len(spoiled), len(records), spoiled[0]))
	}
	theirs := slices.ContainsFunc(records, func(record *output.Record) bool { return !record.IsOurs() })
	if r.Workflow == "training" && r.Metric == output.CollectionFPS && theirs {
		r.Warnings = append(r.Warnings, "Isaac Lab's training results hold no collection time, so its own mean is used, which is not pooled")
	}
}
