package output

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// Series summarises samples, in seconds. A figure that a file does not hold is 0.
type Series struct {
	Mean, Std, P50, P95 float64
	N                   int
}

// Timing is what a microbenchmark found of one operation.
type Timing struct {
	// Name is empty for a sensor's update and for the observer, which are alone in their phases.
	Phase, Name string
	// Completion runs to the end of the wait for the device, and Submission to the call's return.
	Completion, Submission Series
}

// The phases that have a meaning of their own. A ray caster puts its terrain before the first two.
const (
	ObserverPhase    = "observer"
	ValidationPhase  = "validation"
	PropertyPhase    = "property"
	IndexKernelPhase = "index_kernel_" // and a share
	submissionPhase  = "host_submission"
)

// Metric is the name under which the mean time to completion is compared.
func (t Timing) Metric() string { return strings.TrimSuffix(t.Phase+"."+t.Name, ".") }

// isOperation is false of what only explains the operations: the floor, and parts that are timed alone.
func (t Timing) isOperation() bool {
	return !strings.HasSuffix(t.Phase, ObserverPhase) && !strings.HasSuffix(t.Phase, "native_read") && !strings.HasPrefix(t.Phase, IndexKernelPhase)
}

// Figures returns the times that TimingHeadings names, in seconds.
func (t Timing) Figures() []float64 {
	return []float64{t.Completion.Mean, t.Completion.Std, t.Completion.P50, t.Completion.P95, t.Submission.Mean}
}

// TimingHeadings names the columns of a table of timings.
func TimingHeadings() []string {
	return []string{"operation", "mean", "std", "p50", "p95", "submission", "n"}
}

// Row has a cell for each of TimingHeadings.
func (t Timing) Row(format func(seconds float64) string) []string {
	cells := []string{t.Metric()}
	for _, seconds := range t.Figures() {
		if seconds == 0 {
			cells = append(cells, "n/a")
		} else {
			cells = append(cells, format(seconds))
		}
	}
	return append(cells, strconv.Itoa(t.Completion.N))
}

// Timings are those of one run.
type Timings []Timing

func (ts Timings) operations() Timings {
	return slices.DeleteFunc(slices.Clone(ts), func(t Timing) bool { return !t.isOperation() })
}

// Operations names those that Latency covers, in alphabetical order.
func (ts Timings) Operations() (names []string) {
	for _, t := range ts.operations() {
		names = append(names, t.Metric())
	}
	slices.Sort(names)
	return names
}

// Latency is the geometric mean of the operations' mean times to completion, or NaN if there are none.
func (ts Timings) Latency() float64 {
	var means []float64
	for _, t := range ts.operations() {
		means = append(means, t.Completion.Mean)
	}
	if len(means) == 0 {
		return math.NaN()
	}
	return stat.GeometricMean(means, nil)
}

// Table has a heading, and a row for each timing.
func (ts Timings) Table(format func(seconds float64) string) [][]string {
	rows := [][]string{TimingHeadings()}
	for _, t := range ts {
		rows = append(rows, t.Row(format))
	}
	return rows
}

// text follows a report, after a blank line.
func (ts Timings) text() string {
	if len(ts) == 0 {
		return ""
	}
	return "\n" + Columns(ts.Table(Seconds))
}
