package external

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync/atomic"
	"time"
)

const patienceVariable = "SIMBENCH_PATIENCE"

// Patience is how long a child may show no progress before it counts as hung.
func Patience() (time.Duration, error) {
	text := cmp.Or(os.Getenv(patienceVariable), "30m")
	patience, err := time.ParseDuration(text)
	if err != nil || patience < time.Second {
		return 0, fmt.Errorf("%s=%s: must be a duration of a second or more, such as 90s or 2h", patienceVariable, text)
	}
	return patience, nil
}

type hangError struct{ error }

// watchdog ends a child that has hung.
type watchdog struct{ idleTicks atomic.Int32 }

func (w *watchdog) feed() { w.idleTicks.Store(0) }

// watch counts ticks and not the time, which also passes while this process is suspended.
func (w *watchdog) watch(ctx context.Context, program string, patience time.Duration, cancel context.CancelCauseFunc) {
	const ticks = 10
	ticker := time.NewTicker(patience / ticks)
	defer ticker.Stop()
	for w.idleTicks.Add(1) <= ticks {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
	cancel(hangError{fmt.Errorf("%s showed no progress for %v, and was ended; if it is only slow, set %s to a longer time", program, patience, patienceVariable)})
}
