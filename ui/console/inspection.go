package console

import (
	"regexp"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/ui/console/widget"
)

// inspection shows what simbench inspect says of the form's model.
type inspection struct {
	report string
	fault  error
	pager  widget.Pager
}

func (a *app) inspect(model string) {
	view := &inspection{}
	a.push(view)
	a.background(func() func() {
		var report string
		found, err := engine.Inspect(model)
		if err == nil {
			report, err = found.Text(), found.Err()
		}
		return func() { view.report, view.fault = report, err }
	})
}

func (i *inspection) title() string      { return "Inspect" }
func (i *inspection) actions() []action  { return nil }
func (i *inspection) update(msg tea.Msg) { i.pager.Update(msg) }

func (i *inspection) about() string {
	return "The model as it is written, without the form's overrides: its sizes, the features that it uses, and all that is not supported."
}

// firstColumn matches a line's label and the gap after it.
var firstColumn = regexp.MustCompile(`^.*?  +`)

func (i *inspection) view(area widget.Area) []string {
	inside := area.Inside()
	var lines []string
	if i.fault != nil {
		lines = append(widget.Wrap(widget.Red, i.fault.Error(), inside.W), "")
	} else if i.report == "" {
		lines = inside.Centre("compiling…")
	}
	indent := len(firstColumn.FindString(i.report))
	for line := range strings.Lines(i.report) {
		cut := min(indent, len(line)-1)
		lines = append(lines, widget.Labelled(widget.Faint(line[:cut]), indent, widget.Wrap(widget.Plain, strings.TrimSpace(line[cut:]), inside.W-indent))...)
	}
	lines = i.pager.View(inside, lines)
	return widget.Box{Title: "Inspect", Foot: i.pager.Position(), Focused: true}.Around(area, lines)
}
