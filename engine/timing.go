package engine

import (
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/profiles"
)

// stepTimes summarises a loop's steps in constant memory, however long it runs.
type stepTimes struct {
	total          time.Duration
	seconds, rates profiles.Stat
	histogram      *hdrhistogram.Histogram
}

const longestStep = 24 * time.Hour

func newStepTimes() *stepTimes {
	const significantDigits = 3
	return &stepTimes{histogram: hdrhistogram.New(1, int64(longestStep), significantDigits)}
}

func (t *stepTimes) add(step time.Duration) {
	step = max(step, time.Nanosecond)
	t.total += step
	t.seconds.Add(step.Seconds())
	t.rates.Add(1 / step.Seconds())
	_ = t.histogram.RecordValue(int64(min(step, longestStep))) // within its range
}

func (t *stepTimes) count() int { return t.seconds.N }

func (t *stepTimes) percentile(percent float64) time.Duration {
	return time.Duration(t.histogram.ValueAtPercentile(percent))
}

// rate is total work over total time. Its deviation and peak are those of the single steps' rates.
func (t *stepTimes) rate(workPerStep int) output.Stat {
	work := float64(workPerStep)
	mean := work * float64(t.count()) / t.total.Seconds()
	return output.Stat{Mean: mean, Std: work * t.rates.Std(), Peak: new(max(mean, work*t.rates.Peak))}
}

// noteEnergy records the GPU's energy for iterations of so many frames each.
func noteEnergy(extra output.Extra, usage profiles.Usage, frames int, iterations *stepTimes) {
	usage.Joules.Value /= float64(frames) * float64(iterations.count()) / 1e6
	extra.Set("joules_per_million_steps", usage.Joules)
}

func (t *stepTimes) describe(extra output.Extra) {
	for key, percentile := range map[string]float64{"step_p50_s": 50, "step_p95_s": 95, "step_p99_s": 99} {
		extra.Set(key, t.percentile(percentile).Seconds())
	}
}
