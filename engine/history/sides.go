package history

import (
	"fmt"

	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/output"
)

// Runs returns the entries' runs. A folder stands for those in it.
func Runs(entries []*Entry) (runs []*output.Record, err error) {
	for _, e := range entries {
		switch {
		case e.Run != nil:
			runs = append(runs, e.Run)
		case e.IsFolder && e.Series == nil:
			inside, _, err := output.Load(e.Path)
			if err != nil {
				return nil, err
			}
			runs = append(runs, inside...)
		default:
			return nil, fmt.Errorf("%s is a series or a sweep; mark its runs instead", e.Path)
		}
	}
	return runs, nil
}

// Sides takes the runs that are repeats of the first as the baseline, and the others as the
// candidate. Of just two runs, the second is always the candidate.
func Sides(runs []*output.Record) (baseline, candidate []*output.Record) {
	if len(runs) == 2 {
		return runs[:1], runs[1:]
	}
	for _, run := range runs {
		if evidence.Kind(run) == evidence.Kind(runs[0]) {
			baseline = append(baseline, run)
		} else {
			candidate = append(candidate, run)
		}
	}
	return baseline, candidate
}
