package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/ui/console/widget"
)

// estimate is a labelled value, with its interval if it has one.
type estimate struct {
	label    string
	value    float64
	interval *evidence.Interval
	paint    widget.Paint
}

// intervalLines draws estimates on one axis, which includes zero if that is the value to judge by.
func intervalLines(estimates []estimate, withZero bool, format func(float64) string, width int) (lines []string) {
	const labelWidth, valueWidth, widest = 10, 9, 100
	var values []float64
	for _, e := range estimates {
		if values = append(values, e.value); e.interval != nil {
			values = append(values, e.interval.Low, e.interval.High)
		}
	}
	if withZero {
		values = append(values, 0)
	}
	axis := widget.NewAxis(min(widest, width-labelWidth-valueWidth-2), values...)
	for _, e := range estimates {
		ruler := axis.Ruler()
		if e.interval != nil {
			ruler.Interval(e.interval.Low, e.interval.High)
		}
		if withZero {
			ruler.Mark(0, '0')
		}
		ruler.Mark(e.value, '●')
		lines = append(lines, widget.Left(e.label, labelWidth)+widget.Right(format(e.value), valueWidth)+"  "+e.paint(ruler.String()))
	}
	return append(lines, widget.Left("", labelWidth+valueWidth+2)+widget.Faint(widget.Spread(format(axis.Low), format(axis.High), axis.Width)))
}

func tableLines(rows [][]string) []string {
	lines := strings.Split(strings.TrimRight(output.Columns(rows), "\n"), "\n")
	lines[0] = widget.Faint(lines[0])
	return append([]string{""}, lines...)
}

func reportLines(r *evidence.Report, width int) []string {
	paint := widget.Bold
	if r.Interval != nil && r.Verdict != evidence.Inconclusive {
		paint = statusPaint(string(r.Verdict))
	}
	lines := slices.Concat(widget.Wrap(widget.Faint, r.Heading(), width), widget.Wrap(paint, r.Conclusion(), width))
	for _, warning := range r.Warnings {
		lines = append(lines, widget.Wrap(widget.Yellow, "! "+warning, width)...)
	}
	sides := []estimate{{"baseline", r.Baseline.Mean, r.Baseline.Interval, widget.Cyan}}
	if r.Candidate != nil {
		sides = append(sides, estimate{"candidate", r.Candidate.Mean, r.Candidate.Interval, widget.Magenta})
	}
	lines = slices.Concat(lines, []string{""}, intervalLines(sides, false, func(x float64) string { return shortMetric(r.Metric, x) }, width))
	if r.Candidate != nil {
		percent := func(x float64) string { return fmt.Sprintf("%+.1f%%", x) }
		lines = append(lines, intervalLines([]estimate{{"change", *r.Delta, r.Interval, paint}}, true, percent, width)...)
	}
	sideTable := r.SideTable()
	if table := tableLines(sideTable); widget.Width(table[1]) > width-6 || widget.Width(table[len(table)-1]) > width {
		// What each side is goes on a line of its own.
		lines = append(lines, "")
		for i, cells := range sideTable {
			if i > 0 {
				lines = append(lines, widget.Labelled(widget.Faint(cells[0]), 11, widget.Wrap(widget.Plain, cells[1], width-11))...)
			}
			sideTable[i] = slices.Delete(cells, 1, 2)
		}
	}
	lines = slices.Concat(lines, tableLines(sideTable), tableLines(r.RunTable()))
	if len(r.Changes) > 0 {
		lines = append(lines, tableLines(r.ChangeTable())...)
	}
	return lines
}

func shortMetric(metric string, value float64) string {
	return strings.Replace(output.FormatMetric(metric, value), " steps", "", 1)
}

func sweepLines(s *engine.Sweep, width int) []string {
	var parts []engine.Part
	var notes []string
	note := func(p engine.Point, paint widget.Paint, text string) {
		notes = append(notes, widget.Wrap(paint, fmt.Sprintf("At size %d: %s", p.Size, text), width)...)
	}
	for _, p := range s.Points {
		part := engine.Part{Label: fmt.Sprint("size ", p.Size), Outcome: s.Outcome(p)}
		if p.Value != nil {
			part.Value = profiles.Reading{Value: *p.Value, Taken: true}
		}
		if p.Peak {
			part.Label += ", peak"
		}
		if parts = append(parts, part); p.Series != nil && p.Series.IsWhole() && p.Series.Candidate != nil {
			note(p, widget.Plain, p.Series.Conclusion())
		}
		for _, warning := range p.Warnings {
			note(p, widget.Yellow, warning)
		}
	}
	heading := fmt.Sprintf("%s %s: %s, %s", s.Workflow, s.Subject, s.Metric, s.Evidence.Describe())
	return slices.Concat(widget.Wrap(widget.Faint, heading, width), partLines(parts, width), notes)
}
