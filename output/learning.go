package output

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Nullable is a key that only some kinds of bundle have, and that is null there without a value.
type Nullable[T any] struct {
	Applies bool
	Value   *T
}

// Present returns a key that applies. The value may be nil.
func Present[T any](value *T) Nullable[T] { return Nullable[T]{true, value} }

// MarshalJSON implements json.Marshaler.
func (n Nullable[T]) MarshalJSON() ([]byte, error) { return json.Marshal(n.Value) }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	n.Applies = true
	return json.Unmarshal(data, &n.Value)
}

// Curve is a value for each iteration in which an episode ended.
type Curve struct {
	Final    float64   `json:"final_raw"`
	Smoothed float64   `json:"final_ema"`
	Series   []float64 `json:"series_per_iter"`
}

// NewCurve smooths from the first value on.
func NewCurve(series []float64, alpha float64, keepSeries bool) (c Curve) {
	for i, value := range series {
		if c.Final, c.Smoothed = value, alpha*value+(1-alpha)*c.Smoothed; i == 0 {
			c.Smoothed = value
		}
	}
	if keepSeries {
		c.Series = append([]float64{}, series...)
	}
	return c
}

// Learning holds training's curves.
type Learning struct {
	Alpha         float64 `json:"ema_alpha"`
	Reward        Curve   `json:"reward"`
	EpisodeLength Curve   `json:"ep_length"`
	Success       *Curve  `json:"success_rate"`
}

// Convergence judges the end of the success curve.
type Convergence struct {
	TailMean float64
	Passed   bool
	Length   int // of the curve
}

// Converge looks at the last window values, and passes if there are that many and each reaches the
// threshold. It returns nil for no values.
func Converge(success []float64, window int, threshold float64) *Convergence {
	tail := success[max(0, len(success)-window):]
	if len(tail) == 0 {
		return nil
	}
	return &Convergence{FourDecimals(stat.Mean(tail, nil)), len(tail) == window && slices.Min(tail) >= threshold, len(success)}
}

// FourDecimals rounds a success rate as Isaac Lab does.
func FourDecimals(x float64) float64 { return math.Round(x*1e4) / 1e4 }

func (b *Benchmark) flattenLearning(f *flat) {
	if b.Learning != nil {
		b.flattenTraining(f.phase("train"))
	} else if b.Reward.Value != nil {
		p := f.phase("play")
		p.measureStat("Reward", *b.Reward.Value, "float")
		p.measureStat("Episode Length", *b.EpisodeLength.Value, "steps")
		p.measure("success_rate", *b.SuccessRate.Value, "float")
	}
}

func (b *Benchmark) flattenTraining(p *flatPhase) {
	curve := func(name string, c Curve) {
		p.measure("Last "+name, c.Final, "float")
		p.measure(fmt.Sprintf("EMA %g %s", b.Learning.Alpha, name), c.Smoothed, "float")
		if len(c.Series) > 0 {
			p.measure(name+"s", c.Series, "")
			p.measure("Max "+name+"s", slices.Max(c.Series), "float")
		}
	}
	curve("Reward", b.Learning.Reward)
	curve("Episode Length", b.Learning.EpisodeLength)
	if c := b.Convergence; c != nil {
		at, passed := -1, 0
		if c.Passed {
			at, passed = c.Length, 1
		}
		p.measure("success_rate", c.TailMean, "float")
		p.measure("Success Rate (tail mean)", c.TailMean, "float")
		p.measure("Success Converged At Iter", at, "int")
		p.measure("Success Passed", passed, "bool")
	}
}

func (l *Learning) report(out *lines) {
	if l == nil {
		return
	}
	out.rule("-")
	row := func(label string, c Curve) { out.row(label, "%.3f  ema %.3f", c.Final, c.Smoothed) }
	row("reward", l.Reward)
	row("episode_length", l.EpisodeLength)
	if l.Success != nil {
		row("success_rate", *l.Success)
	}
}

// policyDetails prints the rows of training and play.
func (b *Benchmark) policyDetails(out *lines) {
	r := b.Runtime
	out.row("trainer", "simbench's own PPO, with the %s recipe", *b.Run.Framework)
	if b.Learning == nil {
		out.row("steps/s", "%s with inference, %s environment step", Scaled(r.TotalFPS.Mean), Scaled(r.Step.FPS.Mean))
		out.row("checkpoint", "%s", *b.Checkpoint.Value)
	} else {
		out.row("steps/s", "%s total, %s collection, %s environment step", Scaled(r.TotalFPS.Mean), Scaled(r.CollectionFPS.Mean), Scaled(r.Step.FPS.Mean))
	}
	switch {
	case b.SuccessRate.Value == nil:
		out.row("episodes", "none ended; run for longer to get a reward")
	case b.Learning == nil:
		out.row("episodes", "%.0f, with reward %.3f, length %.1f and success %.1f%%",
			b.Extra.Number("episodes"), b.Reward.Value.Mean, b.EpisodeLength.Value.Mean, 100**b.SuccessRate.Value)
	default:
		out.row("last episodes", "reward %.3f, length %.1f, after %d iterations", b.Learning.Reward.Final, b.Learning.EpisodeLength.Final, r.Iterations)
		passed := "not reached"
		if seconds := b.Extra.Number("time_to_pass_s"); seconds > 0 {
			passed = fmt.Sprintf("reached in %s, at iteration %g", Seconds(seconds), b.Extra.Number("pass_iteration"))
		}
		if mark := b.Extra.Number("pass_mark"); mark != 0 {
			out.row(fmt.Sprintf("pass mark (reward %g)", mark), "%s", passed)
		}
		if b.Convergence.Passed {
			out.row("success", "converged, with a mean of %.4f at the end", b.Convergence.TailMean)
		}
	}
}
