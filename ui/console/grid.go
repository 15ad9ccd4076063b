package console

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/ui/console/widget"
)

// pane is a framed part of a grid.
type pane struct {
	name   string
	weight int // of its width in the row
	// draw is given the room inside the frame. It may add to the frame's title.
	draw func(frame *widget.Box, inside widget.Area) []string
	// A pane's lines scroll if they are too many. follows keeps their end in view.
	follows bool
	// pinned lines, at the top, do not scroll.
	pinned int
}

// row is panes side by side. It gets at least so many lines, and by its weight a share of those left.
type row struct {
	least, weight int
	panes         []pane
}

// textRow is as tall as its lines, while that leaves room for the others.
func textRow(lines, most int, panes ...pane) row { return row{min(lines+2, most), 0, panes} }

// grid lays out rows of panes. Rows that do not fit come into view with the focus.
type grid struct {
	focus  string
	zoomed bool
	// passive grids are only looked at, and show no focus.
	passive bool
	top     int
	names   []string
	areas   map[string]widget.Area
	pagers  map[string]*widget.Pager
}

func (g *grid) actions() []action {
	turn := func(by int) func() {
		return func() {
			if len(g.names) > 0 {
				g.focus = g.names[(slices.Index(g.names, g.focus)+by+len(g.names))%len(g.names)]
			}
		}
	}
	zoom := func() { g.zoomed = !g.zoomed }
	return available(
		on("esc", "unzoom", zoom).when(g.zoomed), on("tab", "pane", turn(1), "right", "l"),
		on("shift+tab", "previous pane", turn(-1), "left", "h").quietly(), on("z", "zoom", zoom),
	)
}

func (g *grid) update(msg tea.Msg) {
	_, isMouse := msg.(tea.MouseMsg)
	for name, area := range g.areas {
		if widget.Clicked(msg, area) {
			g.zoomed, g.focus = name == g.focus && !g.zoomed, name
		} else if isMouse || name == g.focus {
			g.pagers[name].Update(msg)
		}
	}
}

// rewind moves the focus to the top of a pane.
func (g *grid) rewind(name string) {
	if g.pagers == nil {
		g.pagers = map[string]*widget.Pager{}
	}
	g.focus, g.pagers[name] = name, &widget.Pager{}
}

func namesOf(rows []row) (names []string) {
	for _, r := range rows {
		for _, p := range r.panes {
			names = append(names, p.name)
		}
	}
	return names
}

// shown returns the rows that fit, among them the focused one.
func (g *grid) shown(rows []row, height int) (visible []row, hidden []string) {
	isFocused := func(p pane) bool { return p.name == g.focus }
	focused := slices.IndexFunc(rows, func(r row) bool { return slices.ContainsFunc(r.panes, isFocused) })
	if g.zoomed {
		return []row{{0, 1, slices.DeleteFunc(rows[focused].panes, func(p pane) bool { return !isFocused(p) })}}, nil
	}
	fits := func(rows []row) bool {
		total := 0
		for _, r := range rows {
			total += r.least
		}
		return total <= height || len(rows) == 1
	}
	for g.top = min(g.top, focused); !fits(rows[g.top : focused+1]); {
		g.top++
	}
	end := focused + 1
	for end < len(rows) && fits(rows[g.top:end+1]) {
		end++
	}
	for g.top > 0 && fits(rows[g.top-1:end]) {
		g.top--
	}
	return rows[g.top:end], namesOf(slices.Concat(rows[end:], rows[:g.top]))
}

func (g *grid) view(area widget.Area, rows []row) (lines []string) {
	if g.names = namesOf(rows); !slices.Contains(g.names, g.focus) {
		g.focus = g.names[0]
	}
	rows, hidden := g.shown(rows, area.H)
	spare, weights := area.H, make([]int, len(rows))
	for i, r := range rows {
		spare, weights[i] = spare-r.least, r.weight
	}
	if slices.Max(weights) == 0 {
		weights[0] = 1
	}
	g.areas = map[string]widget.Area{}
	for i, share := range widget.Share(spare, weights) {
		var strip widget.Area
		strip, area = area.Top(rows[i].least + share)
		var widths []int
		for _, p := range rows[i].panes {
			widths = append(widths, p.weight)
		}
		var blocks [][]string
		for j, part := range strip.Columns(widths...) {
			foot := ""
			if i == len(rows)-1 && j == len(widths)-1 && len(hidden) > 0 && !g.passive {
				foot = "tab: " + strings.Join(hidden, ", ")
				foot = widget.Left(foot, min(part.W-6, len(foot)))
			}
			blocks = append(blocks, g.drawPane(rows[i].panes[j], part, foot))
		}
		lines = append(lines, widget.Beside(blocks...)...)
	}
	return lines
}

func (g *grid) drawPane(p pane, area widget.Area, foot string) []string {
	if g.pagers == nil {
		g.pagers = map[string]*widget.Pager{}
	}
	pager := cmp.Or(g.pagers[p.name], &widget.Pager{Follow: p.follows})
	g.pagers[p.name], g.areas[p.name] = pager, area
	frame := widget.Box{Title: p.name, Focused: p.name == g.focus && !g.passive}
	lines := p.draw(&frame, area.Inside())
	pinned := min(p.pinned, len(lines))
	_, scrolled := area.Inside().Top(pinned)
	lines = slices.Concat(lines[:pinned], pager.View(scrolled, lines[pinned:]))
	frame.Foot = cmp.Or(pager.Position(), foot)
	return frame.Around(area, lines)
}

// textPane wraps lines for the room that it gets.
func textPane(name string, weight int, lines func(width int) []string) pane {
	return pane{name: name, weight: weight, draw: func(_ *widget.Box, inside widget.Area) []string { return lines(inside.W) }}
}
