package console

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/ui/console/widget"
)

// helpView explains the screen below it.
type helpView struct {
	subject screen
	global  []action
	pager   widget.Pager
}

func (a *app) toggleHelp() {
	if !a.closeHelp() {
		a.push(&helpView{subject: a.top(), global: a.globalActions()})
	}
}

func (a *app) closeHelp() (wasOpen bool) {
	if _, wasOpen = a.top().(*helpView); wasOpen {
		a.pop()
	}
	return wasOpen
}

func (h *helpView) title() string      { return "Help" }
func (h *helpView) about() string      { return "" }
func (h *helpView) actions() []action  { return nil }
func (h *helpView) update(msg tea.Msg) { h.pager.Update(msg) }

func keyList(heading string, actions []action) []string {
	lines := []string{widget.Bold(heading)}
	width := 0
	for _, act := range actions {
		width = max(width, widget.Width(strings.Join(act.keys, " "))+2)
	}
	for _, act := range actions {
		lines = append(lines, widget.Accent(widget.Left(strings.Join(act.keys, " "), width))+act.help)
	}
	return lines
}

func (h *helpView) view(area widget.Area) []string {
	const widest = 110
	inside := area.Inside()
	inside.W = min(inside.W, widest)
	moving := []action{on("↑↓ j k", "move, or scroll", nil), on("pgup pgdn", "by a page", nil), on("g G", "to the start, or the end", nil)}
	own, global := keyList("Here", slices.Concat(h.subject.actions(), moving)), keyList("Everywhere", h.global)
	keys := widget.Area{W: inside.W, H: max(len(own), len(global))}.Columns(2, 1)
	table := widget.Beside(keys[0].Fill(own), keys[1].Fill(global))
	if inside.W < 74 {
		table = slices.Concat(own, []string{""}, global)
	}
	lines := slices.Concat(
		widget.Wrap(widget.Plain, h.subject.about(), inside.W), []string{""}, table, []string{""},
		widget.Wrap(widget.Faint, "In a text field, letters and digits are text. A click selects, a second one opens, and the wheel scrolls. Hold shift to select text.", inside.W))
	lines = h.pager.View(inside, lines)
	return widget.Box{Title: "Help", Foot: h.pager.Position(), Focused: true}.Around(area, lines)
}
