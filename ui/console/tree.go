package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/profiles/span"
	"github.com/simbench/simbench/ui/console/widget"
)

// treeRow is a span as a line of a table.
type treeRow struct {
	*span.Node
	phase string
	depth int
}

// treeOrder is how a phase's spans are sorted. By own time they are flat, each function once.
type treeOrder int

const (
	byCall treeOrder = iota
	byCumulative
	byOwn
)

func (o treeOrder) String() string {
	return [...]string{"order of call", "cumulative time", "own time"}[o]
}

// treeRows lists the phases, and the spans that keep accepts with those above them.
func treeRows(trees []*span.Node, order treeOrder, folded map[*span.Node]bool, keep func(*span.Node) bool) (rows []treeRow) {
	var visit func(n *span.Node, phase string, depth int)
	visit = func(n *span.Node, phase string, depth int) {
		start, children := len(rows), slices.Clone(n.Children)
		rows = append(rows, treeRow{n, phase, depth})
		if order == byOwn && depth == 0 {
			children = n.Functions()
		} else if order == byCumulative {
			slices.SortStableFunc(children, func(a, b *span.Node) int { return cmp.Compare(b.Cumulative, a.Cumulative) })
		}
		for _, child := range children {
			visit(child, phase, depth+1)
		}
		if depth > 0 && len(rows) == start+1 && !keep(n) {
			rows = rows[:start]
		} else if folded[n] {
			rows = rows[:start+1]
		}
	}
	for _, tree := range trees {
		visit(tree, tree.Label, 0)
	}
	return rows
}

func totalTime(trees []*span.Node) (total time.Duration) {
	for _, tree := range trees {
		total += tree.Cumulative
	}
	return total
}

// treeTable draws rows in a width. Its bars are shares of the total.
type treeTable struct {
	width int
	total time.Duration
	byOwn bool
}

func (t treeTable) line(label, bar, cumulative, own, calls string) string {
	const timeWidth, callsWidth = 9, 7
	figures := widget.Right(cumulative, timeWidth) + widget.Right(own, timeWidth) + widget.Right(calls, callsWidth)
	return widget.Left(label, t.width-t.barWidth()-2*timeWidth-callsWidth-1) + " " + widget.Left(bar, t.barWidth()) + figures
}

func (t treeTable) barWidth() int { return max(6, (t.width-50)*2/5, t.width-90) }

func (t treeTable) heading() string {
	return widget.Faint(t.line("span", "share", "in all", "own", "calls"))
}

func (t treeTable) row(r treeRow, marker string, paint widget.Paint) string {
	share := r.Cumulative
	if r.depth == 0 {
		paint = widget.Bold
	} else if t.byOwn {
		share = r.Own
	}
	label := strings.Repeat(" ", min(r.depth, t.width/4)) + marker + paint(widget.Safe(r.Label))
	bar := widget.Cyan(widget.Bar(float64(share)/float64(t.total), t.barWidth()))
	return t.line(label, bar, output.Seconds(r.Cumulative.Seconds()), widget.Faint(output.Seconds(r.Own.Seconds())), widget.Faint(fmt.Sprint(r.Calls)))
}

// treePane shows the longest spans, as many as there is room for.
func treePane(trees []*span.Node) pane {
	return pane{name: "Startup", weight: 1, draw: func(frame *widget.Box, inside widget.Area) []string {
		table := treeTable{width: inside.W, total: totalTime(trees)}
		var times []time.Duration
		for _, r := range treeRows(trees, byCall, nil, func(*span.Node) bool { return true }) {
			if r.depth > 0 {
				times = append(times, r.Cumulative)
			}
		}
		slices.Sort(times)
		least := time.Duration(-1)
		if over := len(times) + len(trees) + 1 - inside.H; over > 0 && len(times) > 0 {
			least = times[min(over, len(times))-1]
			frame.Note = widget.Faint("spans over " + output.Seconds(least.Seconds()))
		}
		frame.Title += " " + output.Seconds(table.total.Seconds())
		lines := []string{table.heading()}
		for _, r := range treeRows(trees, byCall, nil, func(n *span.Node) bool { return n.Cumulative > least }) {
			lines = append(lines, table.row(r, "", widget.Plain))
		}
		return lines
	}}
}
