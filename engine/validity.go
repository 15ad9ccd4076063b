package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output"
)

// ending is how a stepping loop ended.
type ending struct {
	status   output.Status
	diverged int
	err      error
}

// judge records what was simulated since the totals before, over so many steps of physics, and
// decides whether the run is valid. stopped is the error that ended the loop, if any.
func judge(extra output.Extra, worlds *physics.Worlds, before physics.Totals, physicsSteps int, stopped error) ending {
	v := ending{status: output.Completed, err: stopped}
	interrupted := isInterruption(stopped)
	totals, totalsErr := worlds.Totals()
	hash, hashErr := worlds.Hash()
	if unreadable := cmp.Or(totalsErr, hashErr); unreadable != nil {
		// What ended the loop says best why.
		if stopped == nil || interrupted {
			v.err = unreadable
		}
		v.diverged, interrupted = worlds.Count, false
	} else {
		v.diverged = totals.Diverged
		mean := func(total uint64) float64 { return float64(total) / (float64(worlds.Count) * float64(physicsSteps)) }
		extra.SetAll(map[string]any{
			"mean_contacts": mean(totals.Contacts - before.Contacts), "mean_constraint_rows": mean(totals.Rows - before.Rows),
			"mean_solver_iterations": mean(totals.Iterations - before.Iterations), "state_hash": hash, "diverged_worlds": v.diverged,
		})
		if v.diverged > 0 {
			interrupted = false
			v.err = divergence(v.diverged, worlds.Count)
		}
	}
	switch {
	case interrupted:
		v.status = output.Interrupted
	case v.err != nil:
		v.status = output.Crashed
		extra.Set("reason", v.err.Error())
	}
	return v
}

func isInterruption(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

func divergence(diverged, worlds int) error {
	return fmt.Errorf("%d of %d worlds diverged (NaN, or beyond 1e10), so the run is invalid", diverged, worlds)
}
