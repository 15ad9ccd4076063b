package evidence

import (
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Run is one run in a report.
type Run struct {
	Order  int      `json:"order"` // of execution over both sides, from 1; 0 if unknown
	Seed   *int     `json:"seed"`
	Value  float64  `json:"value"`
	Reward *float64 `json:"reward,omitempty"` // of a training run
	File   string   `json:"file"`

	record *output.Record
}

// Side is the baseline or the candidate. Paired runs have the same place in Runs on both sides.
type Side struct {
	Backend  string    `json:"backend"`
	Revision string    `json:"revision"`
	Presets  []string  `json:"presets"`
	Hardware string    `json:"hardware"`
	Mean     float64   `json:"mean"`
	Std      *float64  `json:"std"` // between runs
	Interval *Interval `json:"interval"`
	Reward   *float64  `json:"reward,omitempty"`
	Runs     []Run     `json:"runs"`
}

// Report is a comparison or, without a candidate, a summary of repeats.
type Report struct {
	Workflow string `json:"workflow"`
	Task     string `json:"task,omitempty"`
	Metric   string `json:"metric"`
	// Level is the evidence level that a series met.
	Level   presets.Level `json:"evidence,omitempty"`
	Command string        `json:"command,omitempty"` // of a series
	Verdict Verdict       `json:"verdict"`
	Reason  string        `json:"reason,omitempty"` // for NoVerdict
	// Delta is the metric's change from baseline to candidate, in percent.
	Delta        *float64  `json:"delta_pct"`
	Interval     *Interval `json:"interval_pct"`
	Method       string    `json:"method,omitempty"`
	PairedDeltas []float64 `json:"paired_deltas_pct,omitempty"`
	Baseline     *Side     `json:"baseline"`
	Candidate    *Side     `json:"candidate"`
	Changes      []Change  `json:"changes,omitempty"`
	Warnings     []string  `json:"warnings"`
}

// IsWhole reports whether a report that was read from a file has all that Compare gives one.
func (r *Report) IsWhole() bool {
	return r.Baseline != nil && (r.Candidate == nil || r.Delta != nil && (r.PairedDeltas == nil || len(r.PairedDeltas) == len(r.Candidate.Runs)))
}

func (r *Report) sides() []*Side {
	if r.Candidate == nil {
		return []*Side{r.Baseline}
	}
	return []*Side{r.Baseline, r.Candidate}
}

// Regressed reports whether the candidate is worse by more than the percentage. A difference that
// the interval shows to be noise is no regression; one with no interval is taken as it stands.
func (r *Report) Regressed(percent float64) bool {
	if r.Delta == nil || r.Verdict == Inconclusive {
		return false
	}
	if MoreIsBetter(r.Metric) {
		return *r.Delta < -percent
	}
	return *r.Delta > percent
}
