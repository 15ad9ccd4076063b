package console

import (
	"slices"
	"strings"
	"unicode"

	"github.com/simbench/simbench/ui/console/widget"
)

// sentence starts a flag's help with a capital, unless it starts with a value.
func sentence(row *field) string {
	first, _, _ := strings.Cut(row.Help, " ")
	if strings.ContainsAny(first, ":_") {
		return row.Help + "."
	}
	return string(unicode.ToUpper(rune(row.Help[0]))) + row.Help[1:] + "."
}

// verdict says whether the set-up can run, and why not.
func (f *form) verdict(width, most int) (lines []string) {
	problem := func(text string) {
		lines = widget.Labelled(widget.Red("✗"), 2, widget.Wrap(widget.Red, text, width-2))
	}
	gpu := f.app.monitor.gpuOf(f.spec.Device)
	switch row := f.firstFault(); {
	case row != nil:
		problem(row.Label + ": " + row.fault.Error())
	case f.failure != nil:
		problem("The run failed: " + f.failure.Error())
	case f.refusal != nil:
		problem(f.refusal.Error())
	case f.app.monitor.others(gpu) > 0:
		lines = widget.Wrap(widget.Yellow, "! The GPU has "+counted(f.app.monitor.others(gpu), "other user")+", which would spoil the run.", width)
	case f.checked == f.edits:
		lines = []string{widget.Green("✓ Ready")}
	default:
		lines = []string{""}
	}
	return lines[:min(most, len(lines))]
}

func (f *form) choices(width int) []string {
	row := f.focused()
	if len(row.Choices) < 2 {
		return nil
	}
	var names []string
	for _, choice := range row.Choices {
		names = append(names, row.shown(choice))
	}
	return widget.Wrap(widget.Faint, "Choices: "+strings.Join(names, " · "), width)
}

func (f *form) view(area widget.Area) []string {
	if !roomy(area) {
		return f.viewFields(area)
	}
	m, columns := f.app.monitor, area.Columns(3, 1)
	rows := []row{{7, 0, []pane{m.gpuPane("GPU", m.gpuOf(f.spec.Device))}}, {6, 2, []pane{m.hostPane(nil)}}}
	if len(m.gpus()) > 0 {
		rows[0].weight = 3
		rows = slices.Insert(rows, 1, row{4, 1, []pane{m.usersPane()}})
	}
	return widget.Beside(columns[0].Fill(f.viewFields(columns[0])), f.monitors.view(columns[1], rows))
}

// viewFields explains every row in a large window, and the focused one in a small.
func (f *form) viewFields(area widget.Area) []string {
	const valueWidth, leastNote = 48, 3
	width, row := area.Inside().W, f.focused()
	explained := width >= valueWidth+80 && area.H >= 40
	note := slices.Concat(widget.Wrap(widget.Plain, sentence(row), width), widget.Wrap(widget.Faint, row.Caveat, width))
	if f.list.RowHeight = 1; explained {
		f.list.RowHeight, note = max(2, min(3, (area.H-8)/len(f.rows))), append(note, f.choices(width)...)
	}
	note = append(note, make([]string, max(0, leastNote-len(note)))...)
	command := commandLines(f.spec.Command(), width)
	below := widget.Labelled("", 2, slices.Concat(note, f.verdict(width, area.H/4), command[:min(len(command), area.H/4)]))
	box, _ := area.Bottom(len(below))

	var lines []string
	first, end := f.list.Shown(box.Inside(), len(f.rows))
	for _, r := range f.rows[first:end] {
		if !explained {
			lines = append(lines, r.view(r == row, width))
			continue
		}
		help := widget.Faint
		if r == row {
			help = widget.Plain
		}
		lines = append(lines, r.view(r == row, valueWidth)+help(sentence(r)), widget.Left("", valueWidth)+widget.Faint(r.Caveat))
		lines = append(lines, make([]string, f.list.RowHeight-2)...)
	}
	return append(widget.Box{Title: "Set up a run", Foot: f.list.Position(), Focused: true}.Around(box, lines), below...)
}

func commandLines(command string, width int) []string {
	return widget.Labelled(widget.Faint("$"), 2, widget.Wrap(widget.Cyan, command, width-2))
}
