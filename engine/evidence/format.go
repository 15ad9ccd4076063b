package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/simbench/simbench/output"
)

// Formats lists what Format takes.
func Formats() []string { return []string{"text", "json", "markdown", "csv"} }

// Format writes the report.
func (r *Report) Format(format string) (string, error) {
	switch format {
	case "text":
		return r.Details(), nil
	case "markdown":
		return r.markdown(), nil
	case "csv":
		return r.csv()
	case "json":
		return output.IndentedJSON(r)
	default:
		return "", fmt.Errorf("the format %q is not one of %s", format, strings.Join(Formats(), ", "))
	}
}

var sideNames = []string{"baseline", "candidate"}

// Heading says what was judged.
func (r *Report) Heading() string {
	heading := strings.TrimSpace(r.Workflow+" "+r.Task) + ": " + r.Metric
	if r.Level != "" {
		heading += ", " + r.Level.Describe()
	}
	return heading
}

// Conclusion is the verdict in words.
func (r *Report) Conclusion() string {
	switch {
	case r.Candidate == nil:
		return fmt.Sprintf("Mean of %d runs: %s", len(r.Baseline.Runs), output.FormatMetric(r.Metric, r.Baseline.Mean))
	case r.Interval == nil:
		return fmt.Sprintf("No verdict: %s. The candidate's %s is %+.1f%%.", r.Reason, r.Metric, *r.Delta)
	}
	words := "the candidate is " + string(r.Verdict)
	if r.Verdict == Inconclusive {
		words = "inconclusive, since the interval crosses zero"
	}
	return fmt.Sprintf("Verdict: %s. Its %s is %+.1f%% (95%%: %+.1f%% to %+.1f%%; %s).", words, r.Metric, *r.Delta, r.Interval.Low, r.Interval.High, r.Method)
}

func optional[T any](value *T, format func(T) string) string {
	if value == nil {
		return "n/a"
	}
	return format(*value)
}

func (r *Report) value(x float64) string {
	return strings.TrimSuffix(output.FormatMetric(r.Metric, x), " steps/s")
}

func reward(x float64) string { return output.FormatMetric(output.Reward, x) }

// withReward keeps a table's last column, the reward, only for training.
func (r *Report) withReward(rows [][]string) [][]string {
	for i := 0; r.Baseline.Reward == nil && i < len(rows); i++ {
		rows[i] = rows[i][:len(rows[i])-1]
	}
	return rows
}

// SideTable has a heading, and a row for each side.
func (r *Report) SideTable() [][]string {
	rows := [][]string{{"side", "what", "runs", "mean", "deviation", "95% interval", "reward"}}
	for i, side := range r.sides() {
		what := slices.Concat([]string{cmp.Or(side.Backend, "unknown")}, slices.DeleteFunc(slices.Clone(side.Presets), func(name string) bool {
			return strings.HasSuffix(name, side.Backend) && side.Backend != ""
		}), []string{fmt.Sprintf("%.8s", side.Revision)})
		rows = append(rows, []string{
			sideNames[i], strings.TrimSpace(strings.Join(what, " ")), strconv.Itoa(len(side.Runs)), r.value(side.Mean), optional(side.Std, r.value),
			optional(side.Interval, func(in Interval) string { return r.value(in.Low) + " to " + r.value(in.High) }), optional(side.Reward, reward),
		})
	}
	return r.withReward(rows)
}

// listed is a run with its side, and with its pair's delta if it is a paired candidate.
type listed struct {
	Run
	side  string
	delta *float64
}

func (r *Report) inOrder() []listed {
	var runs []listed
	for i, side := range r.sides() {
		for place, run := range side.Runs {
			runs = append(runs, listed{Run: run, side: sideNames[i]})
			if side == r.Candidate && r.PairedDeltas != nil {
				runs[len(runs)-1].delta = &r.PairedDeltas[place]
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b listed) int { return a.Order - b.Order })
	return runs
}

// RunTable has a heading, and a row for each run in the order in which they ran.
func (r *Report) RunTable() [][]string {
	rows := [][]string{{"order", "side", "seed", r.Metric, "paired delta", "reward"}}
	for _, run := range r.inOrder() {
		order, delta := "n/a", ""
		if run.Order > 0 {
			order = strconv.Itoa(run.Order)
		}
		if run.delta != nil {
			delta = fmt.Sprintf("%+.1f%%", *run.delta)
		}
		rows = append(rows, []string{order, run.side, optional(run.Seed, strconv.Itoa), r.value(run.Value), delta, optional(run.Reward, reward)})
	}
	return r.withReward(rows)
}

// Details is the text format.
func (r *Report) Details() string {
	parts := []string{output.OneLine(r.Heading()) + "\n"}
	if len(r.Changes) > 0 {
		parts = append(parts, output.Columns(r.ChangeTable()))
	}
	text := strings.Join(append(parts, output.Columns(r.RunTable()), output.Columns(r.SideTable()), output.OneLine(r.Conclusion())+"\n"), "\n")
	for _, warning := range r.Warnings {
		text += "Warning: " + output.OneLine(warning) + "\n"
	}
	return text
}

func (r *Report) markdown() string {
	escape := output.MarkdownText
	text := fmt.Sprintf("### %s\n\n**%s**\n\n%s\n%s", escape(r.Heading()), escape(r.Conclusion()), output.MarkdownTable(r.SideTable()), output.MarkdownTable(r.RunTable()))
	if len(r.Changes) > 0 {
		text += "\n" + output.MarkdownTable(r.ChangeTable())
	}
	for _, warning := range r.Warnings {
		text += "\nWarning: " + escape(warning) + "\n"
	}
	return text
}

// csv has a row for each run, each with the comparison's outcome.
func (r *Report) csv() (string, error) {
	number := func(x *float64) string {
		if x == nil {
			return ""
		}
		return strconv.FormatFloat(*x, 'g', -1, 64)
	}
	var low, high *float64
	if r.Interval != nil {
		low, high = &r.Interval.Low, &r.Interval.High
	}
	rows := [][]string{{"side", "order", "seed", "metric", "value", "reward", "paired_delta_pct", "verdict", "delta_pct", "low_pct", "high_pct", "file"}}
	for _, run := range r.inOrder() {
		rows = append(rows, []string{
			run.side, strconv.Itoa(run.Order), strings.TrimPrefix(optional(run.Seed, strconv.Itoa), "n/a"), r.Metric, number(&run.Value),
			number(run.Reward), number(run.delta), string(r.Verdict), number(r.Delta), number(low), number(high), run.File,
		})
	}
	return output.CSV(rows)
}
