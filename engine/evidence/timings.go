package evidence

import (
	"fmt"
	"slices"

	"github.com/simbench/simbench/output"
)

// Change is one of a microbenchmark's timings on both sides. It has no verdict, since among many
// intervals some leave out zero by chance.
type Change struct {
	Metric    string    `json:"metric"`
	Baseline  float64   `json:"baseline"`
	Candidate float64   `json:"candidate"`
	Delta     float64   `json:"delta_pct"`
	Interval  *Interval `json:"interval_pct"`
}

// sameOperations refuses latencies that are means of different operations.
func sameOperations(records []*output.Record) error {
	first := records[0]
	for _, other := range records[1:] {
		for _, pair := range [][2]*output.Record{{first, other}, {other, first}} {
			has, lacks := pair[0], pair[1]
			for _, name := range has.Timings.Operations() {
				if _, shared := lacks.Metrics[name]; !shared {
					return fmt.Errorf("the runs timed different operations: %s has %s, and %s does not; %s", has.File, name, lacks.File, offerShared(records))
				}
			}
		}
	}
	return nil
}

func offerShared(records []*output.Record) string {
	for _, name := range records[0].Timings.Operations() {
		if !slices.ContainsFunc(records, func(r *output.Record) bool { _, has := r.Metrics[name]; return !has }) {
			return "--metric can name one that all have, such as " + name
		}
	}
	return "they have none in common"
}

// changes sets side by side the timings that every run has under one name.
func changes(baseline, candidate []*output.Record, notComparable string) (found []Change) {
	for _, timing := range baseline[0].Timings {
		one := Report{Metric: timing.Metric()}
		var lacks, candidateLacks error
		one.Baseline, lacks = newSide(baseline, one.Metric)
		one.Candidate, candidateLacks = newSide(candidate, one.Metric)
		if lacks == nil && candidateLacks == nil {
			one.judge(notComparable)
			found = append(found, Change{one.Metric, one.Baseline.Mean, one.Candidate.Mean, *one.Delta, one.Interval})
		}
	}
	return found
}

// ChangeTable has a heading, and a row for each of the Changes.
func (r *Report) ChangeTable() [][]string {
	rows := [][]string{{"operation", "baseline", "candidate", "delta", "95% interval"}}
	for _, c := range r.Changes {
		rows = append(rows, []string{
			c.Metric, output.Seconds(c.Baseline), output.Seconds(c.Candidate), fmt.Sprintf("%+.1f%%", c.Delta),
			optional(c.Interval, func(in Interval) string { return fmt.Sprintf("%+.1f%% to %+.1f%%", in.Low, in.High) }),
		})
	}
	return rows
}

// Recorded lists the metrics that a run has, the main one first.
func Recorded(r *output.Record) []string {
	names := slices.DeleteFunc(Metrics(r.Workflow), func(name string) bool { _, has := r.Metrics[name]; return !has })
	for _, timing := range r.Timings {
		names = append(names, timing.Metric())
	}
	return names
}
