package console

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/ui/console/widget"
)

// field is one row of the form. It takes one of its Choices, or text, or with open set either.
type field struct {
	presets.Option
	input *widget.Input
	open  bool
	// kept marks a value from a preset that the other choices give no meaning. It stays in the form
	// to be refused, and is not silently dropped.
	kept  bool
	fault error
}

func newField(option presets.Option) *field {
	if option.Spelling == presets.Switch {
		option.Choices, option.Default = []string{"false", "true"}, cmp.Or(option.Default, "false")
	}
	f := &field{Option: option}
	f.input = widget.NewInput(f.initial())
	return f
}

func (f *field) initial() string { return cmp.Or(f.FormDefault, f.Default) }
func (f *field) text() string    { return strings.TrimSpace(f.input.Text()) }
func (f *field) takesText() bool { return len(f.Choices) == 0 || f.open }

// isSet reports whether the field says anything that the command line would not assume.
func (f *field) isSet() bool { return f.text() != "" && f.text() != f.Default }

func (f *field) enter(spec *presets.Spec) error {
	if !f.isSet() {
		return nil
	}
	if f.Browse != nil {
		return f.Enter(spec, presets.ExpandHome(f.text()))
	}
	return f.Enter(spec, f.text())
}

func (f *field) turn(by int) {
	f.input.Set(f.Choices[(max(slices.Index(f.Choices, f.text()), -max(0, by))+by+len(f.Choices))%len(f.Choices)])
}

// update reports whether the key changed the value. In an open field, the arrows choose until
// something else has been typed.
func (f *field) update(press tea.KeyMsg) bool {
	by := map[string]int{"right": 1, "left": -1}[keyName(press)]
	if !f.takesText() {
		by += map[string]int{"l": 1, "space": 1, "h": -1}[keyName(press)]
	}
	if by != 0 && len(f.Choices) > 0 && (!f.open || slices.Contains(f.Choices, f.text())) {
		f.turn(by)
		return true
	}
	return f.takesText() && f.input.Update(press)
}

func (f *field) shown(text string) string {
	if f.Spelling == presets.Switch {
		return map[string]string{"false": "no", "true": "yes"}[text]
	}
	return cmp.Or(text, f.Empty, f.Default, "none")
}

const labelWidth = 18

func (f *field) view(focused bool, width int) string {
	label, room := "  "+f.Label, width-labelWidth
	switch {
	case f.fault != nil && focused:
		label = widget.Red("> " + f.Label)
	case f.fault != nil:
		label = widget.Red("✗ " + f.Label)
	case focused:
		label = widget.Accent("> " + f.Label)
	}
	var hints []string
	if focused && len(f.Choices) > 1 {
		hints = append(hints, "←→")
	}
	if focused && f.Browse != nil {
		hints = append(hints, "ctrl+f")
	}
	hint := widget.Faint(strings.Join(hints, " "))
	room -= widget.Width(hint) + 1
	value := widget.Tail(widget.Safe(f.shown(f.text())), room)
	switch {
	case focused && f.takesText():
		value = f.input.View(f.shown(""), room)
	case focused:
		value = widget.Bold(value)
	case f.text() == "":
		value = widget.Faint(value)
	}
	return widget.Left(widget.Left(label, labelWidth)+value+" "+hint, width)
}
