// Package console is simbench's terminal interface: a form, a live dashboard and a result.
package console

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// The smallest window in which every screen fits.
const minWidth, minHeight = 60, 20

// screen is one view of the console.
type screen interface {
	title() string
	update(msg tea.Msg) tea.Cmd
	view(width, height int) string
	keys() []key.Binding
}

// Messages with which screens ask the root for a change.
type (
	startMsg struct{ spec presets.Spec }
	backMsg  struct{}
	quitMsg  struct{}
)

func send(msg tea.Msg) tea.Cmd { return func() tea.Msg { return msg } }

// root routes messages to the current screen, and owns the run.
type root struct {
	ctx           context.Context
	width, height int
	help          help.Model
	form          *form
	screen        screen
	run           *run // nil unless one is going
	quitting      bool
	files         []string // of all runs
}

// Run shows the console until the user quits or ctx ends. A run that is going is cancelled, and
// saves what it measured first.
func Run(ctx context.Context, terminal io.Writer) error {
	f := newForm()
	r := &root{ctx: ctx, help: newHelp(), form: f, screen: f}
	program := tea.NewProgram(r, tea.WithAltScreen(), tea.WithOutput(terminal), tea.WithoutSignalHandler())
	defer context.AfterFunc(ctx, func() { program.Send(quitMsg{}) })()
	_, err := program.Run()
	if r.run != nil { // the terminal went away
		r.keepFiles(r.run.abandon())
	}
	// The console's screen is gone now, and the paths should outlast it.
	for _, file := range r.files {
		_, printErr := fmt.Fprintln(terminal, output.Printable(file))
		err = errors.Join(err, printErr)
	}
	return errors.Join(err, ctx.Err())
}

func (r *root) keepFiles(ended finishedMsg) {
	if ended.result != nil {
		r.files = append(r.files, ended.result.Files...)
	}
}

func (r *root) Init() tea.Cmd { return nil }

func (r *root) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		r.width, r.height, r.help.Width = msg.Width, msg.Height, msg.Width-2
		return r, nil
	case tea.KeyMsg:
		switch {
		case key.Matches(msg, keyInterrupt):
			return r.Update(quitMsg{})
		case key.Matches(msg, keySuspend):
			return r, tea.Suspend
		}
	case quitMsg:
		if r.run == nil {
			return r, tea.Quit
		}
		r.quitting = true
		r.run.stop()
		return r, nil
	case startMsg:
		if r.run != nil {
			return r, nil
		}
		r.run = startRun(r.ctx, msg.spec)
		r.screen = newDashboard(r.run)
		return r, r.run.next
	case eventMsg:
		return r, tea.Batch(r.screen.update(msg), r.run.next)
	case finishedMsg:
		r.keepFiles(msg)
		r.screen, r.run = newResultView(r.run.spec, msg), nil
		if r.quitting {
			return r, tea.Quit
		}
		return r, nil
	case backMsg:
		if r.run == nil {
			r.screen = r.form
		}
		return r, nil
	}
	return r, r.screen.update(msg)
}

func (r *root) View() string {
	if r.width < minWidth || r.height < minHeight {
		return lipgloss.NewStyle().Width(r.width).Render(
			fmt.Sprintf("The window is %dx%d; simbench needs %dx%d.", r.width, r.height, minWidth, minHeight))
	}
	width, height := r.width-2, r.height-3
	page := lipgloss.JoinVertical(lipgloss.Left,
		clip(brandStyle.Render("simbench")+"  "+r.screen.title(), width), "",
		lipgloss.NewStyle().Height(height).MaxHeight(height).MaxWidth(width).Render(r.screen.view(width, height)),
		r.help.ShortHelpView(r.screen.keys()))
	return lipgloss.NewStyle().PaddingLeft(1).Render(page)
}
