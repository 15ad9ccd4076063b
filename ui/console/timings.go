package console

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/ui/console/widget"
)

// timingTable shows a microbenchmark's timings, sorted and filtered.
type timingTable struct {
	app *app
	all output.Timings
	// sortedBy is a column, counted from 1. At 0 the timings keep their order.
	sortedBy int
	reversed bool
	filter   string
}

const timingsPane = "Timings"

// shown puts the slowest first when it is sorted by a time.
func (t *timingTable) shown() output.Timings {
	shown := slices.DeleteFunc(slices.Clone(t.all), func(timing output.Timing) bool { return !hasWords(timing.Metric(), t.filter) })
	slices.SortStableFunc(shown, func(a, b output.Timing) int {
		switch figure := t.sortedBy - 2; {
		case t.sortedBy == 0:
			return 0
		case figure < 0:
			return cmp.Compare(a.Metric(), b.Metric())
		case figure < len(a.Figures()):
			return cmp.Compare(b.Figures()[figure], a.Figures()[figure])
		default:
			return cmp.Compare(b.Completion.N, a.Completion.N)
		}
	})
	if t.reversed {
		slices.Reverse(shown)
	}
	return shown
}

// sortBy reverses the order of the column that it is already sorted by.
func (t *timingTable) sortBy(column int) {
	t.sortedBy, t.reversed = column, column == t.sortedBy && !t.reversed
}

// actions bring the table into view, at its top. An export is offered in the folder.
func (t *timingTable) actions(g *grid, folder string) []action {
	if len(t.all) == 0 {
		return nil
	}
	shows := func(do func()) func() { return func() { do(); g.rewind(timingsPane) } }
	setFilter := func(filter string) { shows(func() { t.filter = filter })() }
	return available(
		on("s", "sort", shows(func() { t.sortBy((t.sortedBy + 1) % (len(output.TimingHeadings()) + 1)) })),
		on("S", "reverse the order", shows(func() { t.sortBy(t.sortedBy) })).quietly(),
		on("/", "filter", func() { t.app.askFilter(t.filter, setFilter) }),
		on("e", "export", func() { t.app.export(filepath.Join(folder, "timings.md"), t.format) }),
		on("esc", "clear the filter", func() { setFilter("") }).when(t.filter != ""),
	)
}

func (t *timingTable) format(format string) (string, error) {
	if format == "csv" {
		return output.CSV(t.shown().Table(func(seconds float64) string { return strconv.FormatFloat(seconds, 'g', -1, 64) }))
	}
	return output.MarkdownTable(t.shown().Table(output.Seconds)), nil
}

// widths gives the operations' names their room first, and then as many figures as fit, the sorted
// one among them. A column that is left out has 0.
func (t *timingTable) widths(shown output.Timings, room int) []int {
	const leastForNames = 24
	figures := []int{0, 9, 9, 9, 9, 12, 8}
	widths, longest := make([]int, len(figures)), leastForNames
	for _, timing := range shown {
		longest = max(longest, len(timing.Metric()))
	}
	const mean, std, p50, p95, submission, n = 1, 2, 3, 4, 5, 6
	for i, column := range []int{max(mean, t.sortedBy-1), mean, p95, submission, p50, std, n} {
		if widths[column] == 0 && (i < 3 || room-figures[column] >= longest) {
			widths[column], room = figures[column], room-figures[column]
		}
	}
	widths[0] = min(longest, room)
	return widths
}

func (t *timingTable) pane(inProgress string) pane {
	return pane{name: timingsPane, weight: 1, pinned: 1, follows: true, draw: func(frame *widget.Box, inside widget.Area) []string {
		frame.Note = widget.Faint(widget.Safe(inProgress))
		if len(t.all) == 0 {
			return inside.Centre("nothing timed yet")
		}
		shown := t.shown()
		widths := t.widths(shown, inside.W)
		cell := func(column int, text string) string {
			if column == 0 {
				return widget.Left(widget.Tail(text, widths[0]), widths[0])
			}
			return widget.Right(text, widths[column])
		}
		if t.filter != "" {
			frame.Note = widget.Faint(fmt.Sprintf("/%s: %d of %d", widget.Safe(t.filter), len(shown), len(t.all)))
		}
		heading := widget.Left("", inside.X)
		for i, name := range output.TimingHeadings() {
			if widths[i] > 0 {
				t.app.addButton(&heading, inside.Y, cell(i, sortLabel(name, i+1 == t.sortedBy, t.reversed)), func() { t.sortBy(i + 1) })
			}
		}
		lines, slowest := []string{heading[inside.X:]}, 0.0
		for _, timing := range shown {
			slowest = max(slowest, timing.Completion.Mean)
		}
		for _, timing := range shown {
			var line strings.Builder
			for i, text := range timing.Row(output.Seconds) {
				if widths[i] > 0 {
					line.WriteString(cell(i, widget.Safe(text)))
				}
			}
			const leastForBar = 8
			if spare := inside.W - widget.Width(lines[0]) - 2; spare >= leastForBar {
				line.WriteString("  " + widget.Cyan(widget.Bar(timing.Completion.Mean/slowest, spare)))
			}
			lines = append(lines, line.String())
		}
		return lines
	}}
}

// row names the operation in progress, if there is one.
func (t *timingTable) row(area widget.Area, inProgress string) row {
	return row{min(len(t.all)+4, area.H/2), 5, []pane{t.pane(inProgress)}}
}
