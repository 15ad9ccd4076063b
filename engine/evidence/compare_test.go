package evidence

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simbench/simbench/output"
)

func runs(firstSeed int, metric string, values ...float64) []*output.Record {
	var records []*output.Record
	for i, value := range values {
		records = append(records, &output.Record{
			Workflow: "training", Seed: new(firstSeed + i), Work: map[string]string{}, Metrics: map[string]float64{metric: value},
		})
	}
	return records
}

func compare(t *testing.T, baseline, candidate []*output.Record, metric string) *Report {
	t.Helper()
	report, err := Compare(baseline, candidate, Options{Metric: metric})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// verdicts counts the outcomes of 10,000 simulated comparisons with 1% noise. The candidate's
// seeds start at candidateSeed, so anything but 0 leaves the runs unpaired.
func verdicts(t *testing.T, n, candidateSeed int, ratio float64) map[Verdict]int {
	random, counts := rand.New(rand.NewPCG(1, 2)), map[Verdict]int{}
	draw := func(seed int, mean float64) []*output.Record {
		values := make([]float64, n)
		for i := range values {
			values[i] = mean * (1 + 0.01*random.NormFloat64())
		}
		return runs(seed, output.TotalFPS, values...)
	}
	for range 10000 {
		counts[compare(t, draw(0, 1e6), draw(candidateSeed, 1e6*ratio), "").Verdict]++
	}
	t.Logf("%d runs a side, candidate's seeds from %d, ratio %g: %v", n, candidateSeed, ratio, counts)
	return counts
}

func TestNoiseAloneRarelyReachesAVerdict(t *testing.T) {
	for _, n := range []int{3, 10} {
		for _, candidateSeed := range []int{0, 100} {
			if counts := verdicts(t, n, candidateSeed, 1); counts[Inconclusive] < 9400 {
				t.Error("more than 6% reached a verdict")
			}
		}
	}
}

func TestScreeningFindsATenPercentSlowdown(t *testing.T) {
	if counts := verdicts(t, 3, 0, 0.9); counts[Slower] < 9500 {
		t.Error("fewer than 95% found it")
	}
}

func exps(logs ...float64) []float64 {
	for i := range logs {
		logs[i] = math.Exp(logs[i])
	}
	return logs
}

// The quantiles are from tables of Student's t: 4.302653 for 2 degrees of freedom, 2.776445 for 4.
func TestIntervalsMatchTheTextbook(t *testing.T) {
	baseline := runs(0, output.TotalFPS, exps(1, 1.1, 1.2)...)
	for name, c := range map[string]struct {
		candidate     []*output.Record
		centre, reach float64
	}{
		"paired": {runs(0, output.TotalFPS, exps(1.1, 1.3, 1.5)...), 0.2, 4.302653 * 0.1 / math.Sqrt(3)},
		"Welch":  {runs(7, output.TotalFPS, exps(1.5, 1.6, 1.7)...), 0.5, 2.776445 * math.Sqrt(2*0.01/3)},
	} {
		r := compare(t, baseline, c.candidate, "")
		for got, want := range map[float64]float64{*r.Delta: c.centre, r.Interval.Low: c.centre - c.reach, r.Interval.High: c.centre + c.reach} {
			if want = 100 * math.Expm1(want); !(math.Abs(got-want) < 1e-4) {
				t.Errorf("%s: got %g%%, want %g%%", name, got, want)
			}
		}
	}
}

func TestEachMetricKnowsWhichWayIsGood(t *testing.T) {
	for metric, want := range map[string]Verdict{output.TotalFPS: Faster, output.FirstStep: Slower, output.Reward: Better, output.TimeToPass: Worse} {
		r := compare(t, runs(0, metric, 1, 2, 3), runs(0, metric, 2, 3.9, 6.1), metric)
		if metric == output.Reward {
			r = compare(t, runs(0, metric, -3, -2, -1), runs(0, metric, -1, 0.1, 0.9), metric)
		}
		if r.Verdict != want || r.Regressed(50) != (want == Slower || want == Worse) {
			t.Errorf("a rise in %s: %s, regressed %v", metric, r.Verdict, r.Regressed(50))
		}
	}
}
