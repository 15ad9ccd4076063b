// Package stopwatch holds the timing boundary of every microbenchmark.
package stopwatch

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/simbench/simbench/output"
)

// Operation is a call to be timed. It submits its work to the device, and need not wait for it.
type Operation struct {
	// Prepare is not timed: a step of physics, or fresh inputs. It may be nil.
	Prepare, Call func() error
}

// Floor returns as many operations that do nothing. Their time is the observer's own.
func Floor(operations int) []Operation {
	return slices.Repeat([]Operation{{Call: func() error { return nil }}}, operations)
}

// Stopwatch gathers samples on a device.
type Stopwatch struct {
	// Wait returns when the device is idle.
	Wait func() error

	completions, submissions []float64
}

// Sample times each operation apart, and keeps their sum as one sample.
func (s *Stopwatch) Sample(operations []Operation) error {
	var completion, submission time.Duration
	for _, operation := range operations {
		if operation.Prepare != nil {
			if err := operation.Prepare(); err != nil {
				return err
			}
		}
		if err := s.Wait(); err != nil {
			return err
		}
		start := time.Now()
		if err := operation.Call(); err != nil {
			return err
		}
		submission += time.Since(start)
		if err := s.Wait(); err != nil {
			return err
		}
		completion += time.Since(start)
	}
	s.completions, s.submissions = append(s.completions, completion.Seconds()), append(s.submissions, submission.Seconds())
	return nil
}

// Take summarises the samples so far, and forgets them.
func (s *Stopwatch) Take() (completion, submission output.Series) {
	completion, submission = Summarise(s.completions), Summarise(s.submissions)
	s.completions, s.submissions = s.completions[:0], s.submissions[:0]
	return completion, submission
}

// Summarise sorts the samples. Percentiles interpolate at rank p(n - 1), as Isaac Lab's do and
// gonum's do not.
func Summarise(seconds []float64) output.Series {
	if len(seconds) == 0 {
		return output.Series{}
	}
	slices.Sort(seconds)
	percentile := func(p float64) float64 {
		rank := p * float64(len(seconds)-1)
		below, above := seconds[int(rank)], seconds[int(math.Ceil(rank))]
		return below + (above-below)*(rank-math.Floor(rank))
	}
	series := output.Series{Mean: stat.Mean(seconds, nil), P50: percentile(0.5), P95: percentile(0.95), N: len(seconds)}
	if series.N > 1 {
		series.Std = stat.StdDev(seconds, nil)
	}
	return series
}
