package evidence

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/profiles/spelling"
)

// Metrics lists what can be judged in a workflow's results, the main metric first.
func Metrics(workflow string) []string {
	startup := append([]string{output.StartupTotal}, output.PhaseNames()...)
	rates := []string{output.TotalFPS, output.CollectionFPS, output.StepFPS}
	switch workflow {
	case "testspeed":
		return []string{output.StepsPerSecond}
	case "microbenchmark":
		return []string{output.Latency}
	case "startup":
		return startup
	case "play":
		return slices.Concat(rates, []string{output.Reward}, startup)
	case "training":
		return slices.Concat(rates, []string{output.Reward, output.TimeToPass}, startup)
	default:
		return append(rates, startup...)
	}
}

// ChooseMetric checks a metric's name. An empty one means the workflow's main metric.
func ChooseMetric(workflow, name string) (string, error) {
	metrics := Metrics(workflow)
	if name == "" {
		return metrics[0], nil
	}
	// A microbenchmark's other metrics are its operations, which only its results list.
	if !slices.Contains(metrics, name) && workflow != "microbenchmark" {
		return "", fmt.Errorf("metric: %s results have no %q; they have %s", workflow, name, strings.Join(metrics, ", "))
	}
	return name, nil
}

// MoreIsBetter is false for the metrics that are times.
func MoreIsBetter(metric string) bool { return output.IsRate(metric) || metric == output.Reward }

// Verdict is what a comparison found.
type Verdict string

// The verdicts. Better and Worse are for learning, and Faster and Slower for speed.
const (
	Faster       Verdict = "faster"
	Slower       Verdict = "slower"
	Better       Verdict = "better"
	Worse        Verdict = "worse"
	Inconclusive Verdict = "inconclusive"
	NoVerdict    Verdict = "none"
)

func verdictOf(metric string, change estimate) Verdict {
	if !(change.low > 0 || change.high < 0) {
		return Inconclusive
	}
	good, bad := Faster, Slower
	if metric == output.Reward || metric == output.TimeToPass {
		good, bad = Better, Worse
	}
	if change.centre > 0 == MoreIsBetter(metric) {
		return good
	}
	return bad
}

// scale is where differences are taken. For rates and times that is the logarithm, so that they
// are ratios. A reward may be negative, so it is measured against the baseline's size.
type scale struct{ from, toPercent func(float64) float64 }

func scaleOf(metric string, baseline []float64) scale {
	if metric != output.Reward {
		return scale{math.Log, func(change float64) float64 { return 100 * math.Expm1(change) }}
	}
	size := max(math.Abs(stat.Mean(baseline, nil)), 1e-12)
	return scale{func(x float64) float64 { return x / size }, func(change float64) float64 { return 100 * change }}
}

func (s scale) all(values []float64) []float64 {
	scaled := make([]float64, len(values))
	for i, value := range values {
		scaled[i] = s.from(value)
	}
	return scaled
}

func valueOf(r *output.Record, metric string) (float64, error) {
	value, recorded := r.Metrics[metric]
	switch {
	case r.Fault != "":
		return 0, fmt.Errorf("%s is no valid run: %s", r.File, r.Fault)
	case !recorded && len(r.Timings) > 0:
		return 0, fmt.Errorf("metric: %s does not record %s%s", r.File, metric, cmp.Or(spelling.Suggest(metric, Recorded(r)), "; one of its metrics is "+r.Timings[0].Metric()))
	case !recorded:
		return 0, fmt.Errorf("metric: %s does not record %s", r.File, metric)
	case math.IsNaN(value) || math.IsInf(value, 0) || value <= 0 && metric != output.Reward:
		return 0, fmt.Errorf("%s is no valid run: its %s is %g", r.File, metric, value)
	}
	if reward, has := r.Metrics[output.Reward]; has && math.IsNaN(reward) {
		return 0, fmt.Errorf("%s is no valid run: its reward is NaN, so it diverged", r.File)
	}
	return value, nil
}
