package console

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/ui/console/widget"
)

// prompt asks for a line of text or, without an input, for yes or no.
type prompt struct {
	app      *app
	question string
	input    *widget.Input
	// done may refuse the text, which keeps the prompt open.
	done func(text string) error
	// changed, which may be nil, follows the typing and returns a note on it. Cancelling gives it "".
	changed func(text string) (note string)
	note    string
}

func (a *app) ask(question, text string, done func(string) error) *prompt {
	a.prompt = &prompt{app: a, question: question, input: widget.NewInput(text), done: done}
	return a.prompt
}

func (a *app) confirm(question string, yes func()) {
	a.prompt = &prompt{app: a, question: question, done: func(string) error { yes(); return nil }}
}

// askFilter edits a filter as it is typed.
func (a *app) askFilter(filter string, set func(string)) {
	a.ask("Filter", filter, func(string) error { return nil }).changed = func(text string) string {
		set(text)
		return ""
	}
}

func (a *app) dismissPrompt() {
	if a.prompt != nil && a.prompt.changed != nil {
		a.prompt.changed("")
	}
	a.prompt = nil
}

func (p *prompt) actions() []action {
	if p.input == nil {
		return []action{on("y", "yes", p.accept), on("n", "no", p.app.dismissPrompt, "esc")}
	}
	return []action{on("enter", "accept", p.accept), on("esc", "cancel", p.app.dismissPrompt), on("ctrl+u", "clear", func() { p.update(tea.KeyMsg{Type: tea.KeyCtrlU}) })}
}

func (p *prompt) accept() {
	var text string
	if p.input != nil {
		text = strings.TrimSpace(p.input.Text())
	}
	p.app.prompt = nil // done may ask another question
	if err := p.done(text); err != nil {
		p.app.prompt, p.note = p, "✗ "+err.Error()
	}
}

func (p *prompt) update(press tea.KeyMsg) {
	if p.input != nil && p.input.Update(press) {
		if p.note = ""; p.changed != nil {
			p.note = p.changed(p.input.Text())
		}
	}
}

func (p *prompt) view(width int) (lines []string) {
	const most = 3
	if p.input == nil {
		lines = widget.Wrap(widget.Yellow, p.question, width-2)
		return widget.Labelled("", 1, lines[:min(most, len(lines))])
	}
	if p.note != "" {
		lines = widget.Wrap(widget.Yellow, p.note, width-2)
	}
	label := widget.Accent(p.question+":") + " "
	return widget.Labelled("", 1, append(lines[:min(most, len(lines))], label+p.input.View("", width-2-widget.Width(label))))
}

// unlessItExists runs write, after asking if there is a file to replace.
func (a *app) unlessItExists(path string, write func() error) error {
	if _, err := os.Lstat(path); err != nil {
		return write()
	}
	a.confirm("Replace "+path+"?", func() {
		if err := write(); err != nil {
			a.warn(err.Error())
		}
	})
	return nil
}

func writeInto(path string, data []byte) error {
	if err := output.PrepareFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return output.WriteFile(path, data)
}

// copyText reaches both the terminal's clipboard, which works over SSH, and the desktop's. Neither
// says whether it took the text.
func (a *app) copyText(text string) {
	a.background(func() func() {
		_, _ = io.WriteString(a.terminal, ansi.SetSystemClipboard(text))
		_ = clipboard.WriteAll(text)
		return func() { a.say("Sent the command to the clipboard") }
	})
}
