// Package console is simbench's terminal interface: a form, a live dashboard, a history of results
// and the machine's monitors.
package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/output"
)

// Options suits the console to a terminal.
type Options struct {
	ASCII, NoMouse bool
}

// Run shows the console until the user quits or ctx ends. A run that is going is cancelled, and
// saves what it measured.
func Run(ctx context.Context, terminal io.Writer, options Options) error {
	work, stopWork := context.WithCancel(ctx)
	defer stopWork()
	const framesPerSecond = 30
	a := newApp(work, terminal, options)
	program := tea.NewProgram(a, tea.WithAltScreen(), tea.WithOutput(terminal), tea.WithoutSignalHandler(), tea.WithFPS(framesPerSecond))
	a.post = func(apply func()) { program.Send(applyMsg(apply)) }
	defer context.AfterFunc(ctx, program.Quit)()
	defer a.catchSuspend()()
	release := guardTerminal(terminal)
	_, err := program.Run()
	release()

	stopWork()
	err = errors.Join(err, a.form.remember())
	if a.run != nil {
		a.keepFiles(a.run.abandon())
	}
	// The console's screen is gone now, and the paths should outlast it.
	for _, file := range a.files {
		_, printErr := fmt.Fprintln(terminal, output.OneLine(file))
		err = errors.Join(err, printErr)
	}
	return errors.Join(err, ctx.Err())
}

// catchSuspend treats SIGTSTP as ctrl+z, since stopping at once would leave the terminal raw.
func (a *app) catchSuspend() (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTSTP)
	go func() {
		for range signals {
			a.post(a.suspend)
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

func (a *app) suspend() {
	if a.run != nil {
		a.warn("Suspending would spoil the run; stop it first.")
		return
	}
	a.later(tea.Exec(suspension{}, func(error) tea.Msg { return applyMsg(a.enableMouse) }))
}

func (a *app) enableMouse() {
	if !a.options.NoMouse {
		a.later(tea.EnableMouseCellMotion)
	}
}

// suspension stops the process group while Bubble Tea has given the terminal back.
type suspension struct{}

func (suspension) SetStdin(io.Reader)  {}
func (suspension) SetStdout(io.Writer) {}
func (suspension) SetStderr(io.Writer) {}

func (suspension) Run() error {
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	err := syscall.Kill(0, syscall.SIGSTOP)
	if err == nil {
		<-resumed
	}
	return err
}
