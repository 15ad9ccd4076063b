package stopwatch

import (
	"errors"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/simbench/simbench/output"
)

func agree(t *testing.T, got, want output.Series) {
	t.Helper()
	distance := math.Abs(got.Mean-want.Mean) + math.Abs(got.Std-want.Std) + math.Abs(got.P50-want.P50) + math.Abs(got.P95-want.P95)
	if !(distance < 1e-12) || got.N != want.N {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// The clock here is synctest's, which moves only by sleeping.
func TestTheClockCoversTheCallAndItsOwnWorkAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var queued time.Duration
		submit := func(host, device time.Duration) func() error {
			return func() error {
				time.Sleep(host)
				queued += device
				return nil
			}
		}
		const waitCost = time.Second
		watch := Stopwatch{Wait: func() error {
			time.Sleep(waitCost + queued)
			queued = 0
			return nil
		}}
		update := Operation{Prepare: submit(time.Hour, time.Hour), Call: submit(2*time.Second, 30*time.Second)}
		cadence := []Operation{update, update, {Call: submit(3*time.Second, 0)}}
		if err := errors.Join(watch.Sample(cadence), watch.Sample(cadence)); err != nil {
			t.Fatal(err)
		}
		completion, submission := watch.Take()
		agree(t, submission, output.Series{Mean: 7, P50: 7, P95: 7, N: 2})
		agree(t, completion, output.Series{Mean: 70, P50: 70, P95: 70, N: 2})
		if err := watch.Sample(Floor(len(cadence))); err != nil {
			t.Fatal(err)
		}
		floor, _ := watch.Take()
		agree(t, floor, output.Series{Mean: 3, P50: 3, P95: 3, N: 1})
	})
}

func TestAFailedCallLeavesNoSample(t *testing.T) {
	failure := errors.New("no launch")
	watch := Stopwatch{Wait: func() error { return nil }}
	if err := watch.Sample([]Operation{{Call: func() error { return failure }}}); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	completion, _ := watch.Take()
	agree(t, completion, output.Series{})
}

func TestPercentilesInterpolateAndTheDeviationDividesByOneLess(t *testing.T) {
	agree(t, Summarise([]float64{10, 1, 3, 2}), output.Series{Mean: 4, Std: math.Sqrt(50.0 / 3), P50: 2.5, P95: 3 + 0.85*7, N: 4})
}
