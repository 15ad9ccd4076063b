package console

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/simbench/simbench/ui/console/widget"
)

// The smallest window in which every screen fits.
const minWidth, minHeight = 60, 20

// roomy reports whether an area has the width for panes that a small window does without.
func roomy(area widget.Area) bool { return area.W >= 140 }

// button is a part of the screen that a click acts on.
type button struct {
	area widget.Area
	do   func()
}

// flash is a notice that clears itself.
type flash struct {
	text  string
	paint widget.Paint
}

func (a *app) showFlash(text string, paint widget.Paint, lasts time.Duration) {
	f := &flash{text, paint}
	a.flash = f
	a.after(lasts, func() {
		if a.flash == f {
			a.flash = nil
		}
	})
}

func (a *app) say(text string)  { a.showFlash("✓ "+text, widget.Green, 4*time.Second) }
func (a *app) warn(text string) { a.showFlash("! "+text, widget.Yellow, 8*time.Second) }

func (a *app) View() string {
	a.buttons = a.buttons[:0]
	var lines []string
	if a.width < minWidth || a.height < minHeight {
		lines = widget.Wrap(widget.Plain, fmt.Sprintf("The window is %dx%d; simbench needs %dx%d.", a.width, a.height, minWidth, minHeight), a.width)
	} else {
		below := append(a.statusLines(), a.footer()...)
		body := widget.Area{Y: 1, W: a.width, H: a.height - 1 - len(below)}
		padded := append(a.top().view(body), make([]string, body.H)...)
		lines = slices.Concat([]string{a.header()}, padded[:body.H], below)
	}
	screen := strings.Join(lines, "\n")
	if a.options.ASCII {
		return widget.ASCII(screen)
	}
	return screen
}

// addButton appends a label to a line of the screen.
func (a *app) addButton(line *string, y int, label string, do func()) {
	a.buttons = append(a.buttons, button{widget.Area{X: widget.Width(*line), Y: y, W: widget.Width(label), H: 1}, do})
	*line += label
}

func (a *app) header() string {
	line := widget.Accent(" simbench") + " "
	for tab, name := range tabNames {
		if tab == runTab && a.run != nil {
			name += "●"
		}
		label := fmt.Sprintf(" %s %s ", widget.Faint(fmt.Sprint(tab+1)), name)
		if tab == a.tab {
			label = widget.Selected(fmt.Sprintf("[%d %s]", tab+1, name))
		}
		a.addButton(&line, 0, label, func() {
			a.dismissPrompt()
			a.show(tab)
		})
	}
	return widget.Spread(line, a.monitor.summary(a.width-widget.Width(line)-2)+" ", a.width)
}

// statusLines are the prompt, or else a flash, or else the breadcrumbs.
func (a *app) statusLines() []string {
	const most = 3
	switch {
	case a.prompt != nil:
		return a.prompt.view(a.width)
	case a.flash != nil:
		lines := widget.Wrap(a.flash.paint, a.flash.text, a.width-2)
		return widget.Labelled("", 1, lines[:min(most, len(lines))])
	}
	var crumbs []string
	for _, s := range a.stacks[a.tab] {
		crumbs = append(crumbs, widget.Safe(s.title()))
	}
	return []string{" " + widget.Faint(widget.Tail(strings.Join(crumbs, " › "), a.width-2))}
}

func (a action) hint() string { return " " + widget.Bold(a.keys[0]) + " " + widget.Faint(a.help) + " " }

// footer shows the keys that fit in two lines, and always the way to the rest.
func (a *app) footer() []string {
	last := []action{on("?", "help", a.toggleHelp), on("q", "quit", a.quit)}
	if a.prompt != nil {
		last = nil
	} else if a.typing() {
		last = []action{on("f1", "help", a.toggleHelp)}
	}
	room := a.width
	for _, act := range last {
		room -= widget.Width(act.hint())
	}
	shown := slices.DeleteFunc(a.actions(), func(act action) bool { return act.quiet })
	for i := len(shown) - 1; i > 0; i-- { // the first action with a key has it
		if slices.ContainsFunc(shown[:i], func(act action) bool { return act.keys[0] == shown[i].keys[0] }) {
			shown = slices.Delete(shown, i, i+1)
		}
	}
	fill := func(y, width int) (line string) {
		for ; len(shown) > 0 && widget.Width(line+shown[0].hint()) <= width; shown = shown[1:] {
			a.addButton(&line, y, shown[0].hint(), shown[0].do)
		}
		return line
	}
	var lines []string
	total := 0
	for _, act := range shown {
		total += widget.Width(act.hint())
	}
	if total > room {
		lines = []string{fill(a.height-2, a.width)}
	}
	line := widget.Left(fill(a.height-1, room), room)
	for _, act := range last {
		a.addButton(&line, a.height-1, act.hint(), act.do)
	}
	return append(lines, line)
}
