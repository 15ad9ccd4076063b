package widget

import (
	"strings"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
)

// Input is a line of text with the usual editing keys. It draws itself, so that its text is made
// safe and its cursor shows without colour.
type Input struct{ editor textinput.Model }

// NewInput starts with the cursor after the text.
func NewInput(text string) *Input {
	const longest = 4096
	in := &Input{textinput.New()}
	in.editor.CharLimit = longest
	in.editor.Focus()
	in.Set(text)
	return in
}

// Text returns what was typed.
func (in *Input) Text() string { return in.editor.Value() }

// Set replaces the text.
func (in *Input) Set(text string) {
	in.editor.SetValue(text)
	in.editor.CursorEnd()
}

// Update reports whether a key changed the text.
func (in *Input) Update(press tea.KeyMsg) (changed bool) {
	before := in.Text()
	in.editor, _ = in.editor.Update(press)
	return in.Text() != before
}

// View scrolls to keep the cursor in view. The placeholder stands for no text.
func (in *Input) View(placeholder string, width int) string {
	text, at := []rune(in.Text()), in.editor.Position()
	before, after := Safe(string(text[:at])), Safe(string(text[at:]))
	if len(text) == 0 {
		after = Faint(Safe(placeholder))
	}
	return strings.TrimRight(Left(Tail(before, width-1-min(Width(after), width/3))+Accent("▏")+after, width), " ")
}
