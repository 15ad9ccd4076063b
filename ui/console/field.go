package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/simbench/simbench/presets"
)

const labelWidth = 18

// field is one row of the form: a choice if it has Choices, and otherwise text.
type field struct {
	presets.Option
	input textinput.Model
}

func newField(option presets.Option) *field {
	f := &field{Option: option, input: textinput.New()}
	f.input.Prompt, f.input.PlaceholderStyle = "", faintStyle
	f.input.Cursor.SetMode(cursor.CursorStatic)
	f.input.SetValue(cmp.Or(option.FormDefault, option.Default))
	return f
}

func (f *field) value() string { return strings.TrimSpace(f.input.Value()) }

func (f *field) isChoice() bool { return len(f.Choices) > 0 }

// offer replaces the choices, and keeps the value if it is still among them.
func (f *field) offer(choices []string) {
	if f.Choices = choices; !slices.Contains(choices, f.value()) {
		f.input.SetValue(choices[0])
	}
}

func (f *field) update(msg tea.KeyMsg) {
	turn := func(by int) {
		f.input.SetValue(f.Choices[(slices.Index(f.Choices, f.value())+by+len(f.Choices))%len(f.Choices)])
	}
	switch {
	case !f.isChoice():
		f.input.Focus()
		f.input, _ = f.input.Update(msg)
		f.input.Blur()
	case key.Matches(msg, keyRight):
		turn(1)
	case key.Matches(msg, keyLeft):
		turn(-1)
	}
}

func (f *field) view(focused bool, width int) string {
	label := "  " + f.Label
	if focused {
		label = brandStyle.Render("> " + f.Label)
	}
	input := f.input
	input.Width = width - labelWidth - 1
	input.SetCursor(input.Position()) // scrolls for the new width
	if focused {
		input.Focus()
	}
	value := input.View()
	if f.isChoice() {
		if value = cmp.Or(f.value(), "none"); focused && len(f.Choices) > 1 {
			value = boldStyle.Render(value) + faintStyle.Render("  ←→")
		}
	}
	return lipgloss.NewStyle().Width(labelWidth).Render(label) + value
}
