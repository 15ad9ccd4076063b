package console

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/simbench/simbench/engine/history"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/ui/console/widget"
)

// column is one of the history's. It is shown if the table is at least from cells wide, or is
// sorted by it.
type column struct {
	name string
	// width is the least; those that grow share what is left.
	width, grows, from int
	right              bool
	text               func(*history.Entry) string
	// order replaces that of the texts.
	order func(a, b *history.Entry) int
}

func (c column) compare(a, b *history.Entry) int {
	if c.order != nil {
		return c.order(a, b)
	}
	return cmp.Compare(c.text(a), c.text(b))
}

var columns = []column{
	{
		name: "when", width: 12, text: func(e *history.Entry) string { return e.When.Local().Format("Jan 02 15:04") },
		order: func(a, b *history.Entry) int { return b.When.Compare(a.When) },
	},
	{name: "workflow", width: 9, text: func(e *history.Entry) string { return strings.TrimSuffix(e.Workflow, "benchmark") }},
	{name: "task or model", width: 8, grows: 2, text: func(e *history.Entry) string { return e.Subject }},
	{
		name: "size", width: 6, from: 66, right: true, text: func(e *history.Entry) string { return e.Size },
		order: func(a, b *history.Entry) int { return cmp.Or(len(b.Size)-len(a.Size), cmp.Compare(b.Size, a.Size)) },
	},
	{
		name: "result", width: 8, right: true, text: headlineValue,
		order: func(a, b *history.Entry) int { return cmp.Compare(b.Value, a.Value) },
	},
	{name: "status", width: 12, text: func(e *history.Entry) string { return e.Status }},
	{name: "backend", width: 15, from: 94, text: func(e *history.Entry) string { return e.Backend }},
	{name: "device", width: 7, from: 104, text: func(e *history.Entry) string { return e.Device }},
	{name: "settings", width: 8, grows: 5, from: 150, text: func(e *history.Entry) string { return e.Settings }},
}

func headlineValue(e *history.Entry) string {
	if math.IsNaN(e.Value) {
		return ""
	}
	return shortMetric(e.Metric, e.Value)
}

func statusPaint(status string) widget.Paint {
	switch status {
	case history.Damaged, string(output.Crashed), "invalid", "slower", "worse":
		return widget.Red
	case string(output.Interrupted), "unfinished":
		return widget.Yellow
	case "faster", "better":
		return widget.Green
	case string(output.Completed):
		return widget.Faint
	}
	return widget.Blue
}

// widths has 0 for the columns that are not shown.
func (h *historyView) widths(room int) []int {
	widths, weights, spare := make([]int, len(columns)), make([]int, len(columns)), room
	for i, c := range columns {
		if room >= c.from || i == h.sortedBy {
			widths[i], weights[i], spare = c.width, c.grows, spare-c.width-1
		}
	}
	for i, share := range widget.Share(max(0, spare+1), weights) {
		widths[i] += share
	}
	return widths
}

func (c column) cell(text string, width int) string {
	if c.right {
		return widget.Right(text, width) + " "
	}
	return widget.Left(text, width) + " "
}

// sortLabel is a column's heading.
func sortLabel(name string, sorted, reversed bool) string {
	if !sorted {
		return widget.Faint(name)
	}
	return widget.Bold(name + map[bool]string{false: "↓", true: "↑"}[reversed])
}

func (h *historyView) table(inside widget.Area) []string {
	const gutter = 4
	widths, heading := h.widths(inside.W-gutter), widget.Left("", inside.X+gutter)
	for i, c := range columns {
		if widths[i] > 0 {
			h.app.addButton(&heading, inside.Y, c.cell(sortLabel(c.name, i == h.sortedBy, h.reversed), widths[i]), func() { h.sortBy(i) })
		}
	}
	_, rest := inside.Top(1)
	return append([]string{strings.TrimRight(heading[inside.X:], " ")}, h.list.View(rest, len(h.shown), true, func(row int) string {
		entry := h.shown[row]
		line := widget.Accent(widget.Left(h.marks[entry.Path].side, 2))
		for i, c := range columns {
			text := widget.Safe(c.text(entry))
			if c.name == "status" {
				text = statusPaint(entry.Status)(text)
			}
			if widths[i] > 0 {
				line += c.cell(text, widths[i])
			}
		}
		return strings.TrimSuffix(line, " ")
	})...)
}

func (h *historyView) counts() string {
	counts := humanize.Comma(int64(len(h.all))) + " listed"
	if h.filter != "" {
		counts = fmt.Sprintf("/%s: %d of %s", widget.Safe(h.filter), len(h.shown), counts)
	}
	if h.reading && h.unread > 0 {
		counts += fmt.Sprintf(", %d to read", h.unread)
	}
	if len(h.marks) > 0 {
		baseline := len(h.marked(baselineMark))
		counts += fmt.Sprintf(", marked %d A and %d B (u unmarks)", baseline, len(h.marks)-baseline)
	}
	return counts
}

// preview says of the cursor's entry what the table has no room for.
func (h *historyView) preview(width int) []string {
	switch entry := h.current(); {
	case entry == nil:
		return nil
	case entry.Damaged != nil:
		return widget.Wrap(widget.Red, entry.Damaged.Error(), width)
	default:
		what := strings.Join(strings.Fields(strings.Join([]string{entry.Metric, entry.Backend, entry.Device, entry.Settings}, " ")), " · ")
		return []string{widget.Safe(what), widget.Faint(widget.Tail(widget.Safe(filepath.Base(entry.Path)), width))}
	}
}

func (h *historyView) view(area widget.Area) []string {
	box, below := area.Bottom(2)
	inside := box.Inside()
	var lines []string
	switch {
	case h.fault != nil:
		lines = widget.Wrap(widget.Red, h.fault.Error(), inside.W)
	case len(h.shown) > 0:
		lines = h.table(inside)
	case h.reading:
		lines = inside.Centre("reading…")
	case len(h.all) > 0:
		lines = inside.Centre("No result has all the words of the filter.")
	default:
		lines = inside.Centre("There are no results in " + absolute(h.dir) + ". Press o to look in another folder.")
	}
	frame := widget.Box{Title: "History", Note: widget.Faint(h.counts()), Foot: h.list.Position(), Focused: true}
	return append(frame.Around(box, lines), widget.Labelled("", 2, h.preview(below.W-4))...)
}
