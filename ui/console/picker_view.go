package console

import (
	"strings"

	"github.com/simbench/simbench/ui/console/widget"
)

func (p *picker) view(area widget.Area) []string {
	if roomy(area) {
		columns := area.Columns(2, 1)
		p.treeArea, p.listsArea = columns[0], columns[1]
		return widget.Beside(p.viewTree(), p.viewPatterns())
	}
	p.treeArea, p.listsArea = area.Bottom(min(area.H/3, 2+max(1, len(p.patterns.rows()))))
	return append(p.viewTree(), p.viewPatterns()...)
}

func (p *picker) viewTree() []string {
	const gutter = 4
	_, rest := p.treeArea.Inside().Top(1)
	table := treeTable{rest.W - gutter, totalTime(p.trees), p.order == byOwn}
	lines := p.tree.View(rest, len(p.rows), !p.onPatterns && p.trial == nil, func(i int) string {
		r, mark, fold, paint := p.rows[i], "  ", "  ", widget.Plain
		if p.folded[r.Node] {
			fold = "▸ "
		} else if len(r.Children) > 0 {
			fold = "▾ "
		}
		if r.depth > 0 && p.trial.has(r.phase, r.Label) {
			mark, paint = widget.Yellow("+ "), widget.Yellow
		} else if r.depth > 0 && p.patterns.keeper(r.phase, r.Label) != "" {
			mark, paint = widget.Green("● "), widget.Green
		}
		return mark + table.row(r, fold, paint)
	})
	note := "by " + p.order.String()
	if p.filter != "" {
		note = "/" + widget.Safe(p.filter) + ", " + note
	}
	box := widget.Box{Title: "Startup of " + widget.Safe(p.entry.Subject), Note: widget.Faint(note), Foot: p.tree.Position(), Focused: !p.onPatterns}
	return box.Around(p.treeArea, append([]string{widget.Left("", gutter) + table.heading()}, lines...))
}

func (p *picker) viewPatterns() []string {
	inside, rows := p.listsArea.Inside(), p.patterns.rows()
	lines := p.list.View(inside, len(rows), p.onPatterns, func(i int) string {
		const phaseWidth, countWidth = 15, 16
		count := widget.Red("matches nothing")
		if n := len(p.patterns.match(rows[i].pattern)[rows[i].phase]); n > 0 {
			count = widget.Faint(counted(n, "function"))
		} else if rows[i].pattern == "" {
			count = widget.Faint("keeps nothing")
		}
		return widget.Faint(widget.Left(widget.Safe(rows[i].phase), phaseWidth)) +
			widget.Left(widget.Safe(rows[i].pattern), inside.W-2-phaseWidth-countWidth) + widget.Right(count, countWidth)
	})
	if len(rows) == 0 {
		lines = inside.Centre("none yet: space marks a function, and a adds a glob")
	}
	note := widget.Faint(widget.Tail(widget.Safe(p.path), inside.W-24))
	if p.unsaved {
		note = strings.TrimSpace(note + " " + widget.Yellow("not saved"))
	}
	return widget.Box{Title: "Patterns", Note: note, Foot: p.list.Position(), Focused: p.onPatterns}.Around(p.listsArea, lines)
}
