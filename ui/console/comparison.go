package console

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/engine/history"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/ui/console/widget"
)

// comparison judges marked runs.
type comparison struct {
	app                 *app
	baseline, candidate []*output.Record
	options             evidence.Options
	report              *evidence.Report
	refusal             error
	pager               widget.Pager
}

func (a *app) compare(baseline, candidate []*history.Entry) {
	c := &comparison{app: a}
	a.push(c)
	a.background(func() func() {
		first, err := history.Runs(baseline)
		second, secondErr := history.Runs(candidate)
		return func() {
			if c.refusal = errors.Join(err, secondErr); c.refusal != nil {
				return
			}
			if c.baseline, c.candidate = first, second; len(first) == 0 || len(second) == 0 {
				c.baseline, c.candidate = history.Sides(append(first, second...))
			}
			c.judge()
		}
	})
}

func (c *comparison) judge() {
	c.report, c.refusal = evidence.Compare(c.baseline, c.candidate, c.options)
}

// nextMetric passes over those that the runs do not record.
func (c *comparison) nextMetric() {
	if metrics := evidence.Recorded(c.baseline[0]); len(metrics) > 0 {
		c.options.Metric = metrics[(max(0, slices.Index(metrics, c.options.Metric))+1)%len(metrics)]
		c.judge()
	}
}

// variable is the field whose difference refused the comparison, if it may be let pass.
func (c *comparison) variable() string {
	if difference, is := errors.AsType[evidence.Difference](c.refusal); is && evidence.CanVary(difference.Field) {
		return difference.Field
	}
	return ""
}

func (c *comparison) title() string { return "Compare" }

func (c *comparison) about() string {
	return "Each line is a mean with its 95% confidence interval. The verdict comes from the change: it is inconclusive while " +
		"that interval crosses zero. Runs that did different work are refused, until you allow the difference."
}

func (c *comparison) actions() []action {
	return available(
		on("v", "allow the difference", func() { c.options.Vary = append(c.options.Vary, c.variable()); c.judge() }).when(c.variable() != ""),
		on("m", "metric", c.nextMetric).when(len(c.baseline) > 0),
		on("x", "swap sides", func() { c.baseline, c.candidate = c.candidate, c.baseline; c.judge() }).when(len(c.candidate) > 0),
		on("e", "export", func() { c.app.export(filepath.Join(c.app.history.dir, "comparison.md"), c.report.Format) }).when(c.report != nil),
	)
}

func (c *comparison) update(msg tea.Msg) { c.pager.Update(msg) }

func (c *comparison) view(area widget.Area) []string {
	inside := area.Inside()
	lines := inside.Centre("reading…")
	if c.refusal != nil {
		lines = widget.Wrap(widget.Red, "These runs cannot be compared: "+c.refusal.Error(), inside.W)
		if field := c.variable(); field != "" {
			lines = slices.Concat(lines, []string{""}, widget.Wrap(widget.Plain, "If "+field+" is what you mean to compare, press v.", inside.W))
		}
	} else if c.report != nil {
		lines = reportLines(c.report, inside.W)
	}
	lines = c.pager.View(inside, lines)
	frame := widget.Box{Title: "Compare", Foot: c.pager.Position(), Focused: true}
	if len(c.options.Vary) > 0 {
		frame.Note = widget.Faint("may differ: " + widget.Safe(strings.Join(c.options.Vary, ", ")))
	}
	return frame.Around(area, lines)
}
