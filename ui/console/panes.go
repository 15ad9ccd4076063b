package console

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/profiles/span"
	"github.com/simbench/simbench/ui/console/widget"
)

// tenSeconds is that long, in looks at a run.
const tenSeconds = 50

func threeDigits(x float64) string { return fmt.Sprintf("%.3g", x) }

// rows lays out the panes that the run has something for.
func (d *dashboard) rows(area widget.Area) (rows []row) {
	m := d.app.monitor
	selection, _ := d.spec.Select()
	micro := d.spec.Workflow == presets.Microbenchmark
	steps := d.spec.Workflow != presets.Startup && !micro && (!presets.IsPeer(selection.Backend) || len(d.rates) > 0)
	if d.ended != nil {
		rows = append(rows, d.resultRow(area))
	}
	var lists []pane
	if len(d.marks) > 0 || d.spec.Workflow == presets.Startup && !presets.IsPeer(selection.Backend) {
		lists = append(lists, treePane(d.trees()))
	}
	if len(d.log) > 0 || presets.IsPeer(selection.Backend) {
		lists = append(lists, d.logPane())
	}
	if len(d.parts) > 0 && (d.ended == nil || d.ended.result == nil) {
		rows = append(rows, textRow(len(d.parts), area.H/3, d.partsPane()))
	}
	if len(d.timings.all) > 0 || micro && d.ended == nil && !presets.IsPeer(selection.Backend) {
		rows = append(rows, d.timingsRow(area))
	}
	var reports output.Diagnostics
	trace := d.live.Trace
	if speed := d.result().Testspeed; speed != nil {
		trace, reports = speed.Trace, speed.Diagnostics
	}
	rows = append(rows, diagnosticRows(area, trace, true, reports)...)
	if steps {
		watched := row{7, 4, []pane{d.ratePane(), d.robot.pane(d.app.options.ASCII)}}
		if d.robot.showsPicture() {
			watched.weight *= 3
		}
		if d.robot.showsPicture() && area.W >= 100 { // the rate's figures still fit
			watched.panes[1].weight = watched.panes[0].weight
		}
		rows = append(rows, watched)
	}
	if steps && d.spec.Workflow == presets.Training {
		learning := d.learning()
		rows = append(rows, curvesRow(learning.Rewards, learning.EpisodeLengths, learning.PassMark))
	}
	for _, list := range lists {
		rows = append(rows, row{9, 5, []pane{list}})
	}
	load := row{6, 1, []pane{m.gpuPane("GPU", m.gpuOf(d.opened.Device)), m.hostPane(&d.live)}}
	if steps {
		load.panes = append(load.panes, d.physicsPane())
	}
	if area.H > 40 {
		load.least = 12
	}
	return append(rows, load)
}

// timingsRow follows the run, and names the operation in progress.
func (d *dashboard) timingsRow(area widget.Area) row {
	if d.ended != nil {
		return d.timings.row(area, "")
	}
	return d.timings.row(area, d.live.Operation)
}

func (d *dashboard) learning() engine.Learning {
	if d.live.Learning == nil {
		return engine.Learning{}
	}
	return *d.live.Learning
}

// trees lets the spans that are still open grow.
func (d *dashboard) trees() []*span.Node {
	marks, depth := slices.Clip(d.marks), 0
	for _, mark := range marks {
		depth += map[bool]int{true: -1, false: 1}[mark.Label == ""]
	}
	for now := span.Now(); depth > 0 && d.ended == nil; depth-- {
		marks = append(marks, span.Mark{At: now})
	}
	return span.Tree(marks)
}

func (d *dashboard) ratePane() pane {
	return pane{name: "Rate", weight: 3, draw: func(frame *widget.Box, inside widget.Area) (lines []string) {
		if len(d.rates) == 0 {
			return inside.Centre("no step measured yet")
		}
		frame.Title = "Rate " + output.Scaled(d.rates[len(d.rates)-1]) + " steps/s"
		if l := d.live.Learning; l != nil {
			frame.Title += " total"
			lines = append(lines, figures("collection", output.Scaled(l.CollectionFPS), "environment step", output.Scaled(l.StepFPS)))
		}
		if g := d.live.Glimpse; g != nil && g.P50 > 0 {
			shown := func(t time.Duration) string { return output.Seconds(t.Seconds()) }
			lines = append(lines, figures("step p50", shown(g.P50), "p95", shown(g.P95), "p99", shown(g.P99)))
		}
		const headroom = 1.15
		_, rest := inside.Top(len(lines))
		span := d.rates.span(rest, tenSeconds)
		if d.ended != nil {
			span = d.rates.span(rest, 1)
		}
		return append(lines, widget.Chart{Values: d.rates, Span: span, Top: headroom * slices.Max(d.rates[max(0, len(d.rates)-span):]), Filled: true, Paint: widget.Green, Format: output.Scaled}.View(rest)...)
	}}
}

// figures joins names and values, in turn.
func figures(texts ...string) string {
	var pairs []string
	for pair := range slices.Chunk(texts, 2) {
		pairs = append(pairs, widget.Faint(pair[0])+" "+pair[1])
	}
	return strings.Join(pairs, "  ")
}

func curvesRow(rewards, lengths []float64, passMark float64) row {
	curve := func(name string, values []float64, mark float64, paint widget.Paint) pane {
		return pane{name: name, weight: 1, draw: func(frame *widget.Box, inside widget.Area) []string {
			if len(values) == 0 {
				return inside.Centre("no episode has ended yet")
			}
			if frame.Title = name + " " + threeDigits(values[len(values)-1]); mark != 0 {
				frame.Note = widget.Faint("pass mark " + threeDigits(mark))
			}
			return widget.Chart{Values: values, Span: len(values), Mark: mark, Paint: paint, Format: threeDigits}.View(inside)
		}}
	}
	return row{6, 3, []pane{curve("Reward", rewards, passMark, widget.Yellow), curve("Episode length", lengths, 0, widget.Blue)}}
}

func (d *dashboard) physicsPane() pane {
	return pane{name: "Physics", weight: 3, draw: func(frame *widget.Box, inside widget.Area) []string {
		g := d.live.Glimpse
		if g == nil {
			return inside.Centre("no step yet")
		}
		frame.Note = widget.Faint("per world and step")
		mean := func(label string, value float64) string {
			return gauge(label, fmt.Sprintf("%.2f", value), profiles.Reading{Value: value, Taken: true}, 0, inside.W)
		}
		diverged := widget.Spread(widget.Faint("diverged"), fmt.Sprintf("%d of %d", g.Diverged, g.Worlds), inside.W)
		if g.Diverged > 0 {
			diverged = widget.Red(fmt.Sprintf("✗ %d of %d diverged", g.Diverged, g.Worlds))
		}
		lines := []string{mean("contacts", g.Contacts), mean("constraint rows", g.Rows), mean("solver iterations", g.Iterations), diverged}
		if _, rest := inside.Top(len(lines) + 1); rest.H > 1 {
			chart := widget.Chart{Values: d.contacts, Span: d.contacts.span(rest, tenSeconds), Top: 1, Filled: true, Paint: widget.Yellow, Format: threeDigits}
			lines = slices.Concat(lines, []string{widget.Faint("contacts over time")}, chart.View(rest))
		}
		return lines
	}}
}

func (d *dashboard) logPane() pane {
	p := textPane("Log", 1, func(width int) (lines []string) {
		for _, line := range d.log {
			if len(line) <= width { // spares most lines the measuring
				lines = append(lines, line)
			} else {
				lines = append(lines, widget.Break(widget.Plain, line, width)...)
			}
		}
		return lines
	})
	p.follows = true
	return p
}

func (d *dashboard) partsPane() pane {
	p := textPane("Runs", 1, func(width int) []string { return partLines(d.parts, width) })
	p.follows = true
	return p
}

func partLines(parts []engine.Part, width int) (lines []string) {
	const outcomeWidth = 16
	labelWidth, most := 0, 0.0
	for _, part := range parts {
		labelWidth, most = max(labelWidth, len(part.Label)), max(most, part.Value.Value)
	}
	for _, part := range parts {
		paint := widget.Cyan
		if strings.HasSuffix(part.Label, "candidate") {
			paint = widget.Magenta
		}
		lines = append(lines, widget.Left(part.Label, labelWidth)+widget.Right(widget.Safe(part.Outcome), outcomeWidth)+" "+
			widget.Meter(part.Value.Value/most, min(100, width-labelWidth-outcomeWidth-1), paint))
	}
	return lines
}
