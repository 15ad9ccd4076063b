// Package cli is simbench's command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/ui/console"
)

// The exit codes.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// failure marks an error of the work itself. Any other error is one of usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func failed(err error) error {
	if _, isInput := errors.AsType[engine.InputError](err); err == nil || isInput {
		return err
	}
	return failure{err}
}

// ServeChild lets another program's engine.Run start that program again, as start-up profiles, series
// and sweeps do. Call it early in main. In such a child it does the run, and exits.
func ServeChild() {
	if engine.Restartable() {
		os.Exit(Main(os.Args[1:], os.Stdout, os.Stderr))
	}
}

// Main runs a command line and returns its exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	engine.Restartable()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	// The first signal lets the run save what it measured, and a later one ends the process at
	// once. Signals in the same second are one: timeout(1) and a closing terminal both send two.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })

	// A reader that has gone, as head does, must not end a run before it has saved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	err := execute(ctx, args, stdout, stderr)
	_, isFailure := errors.AsType[failure](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, context.Canceled):
		say(stderr, "interrupted")
		return exitInterrupted
	case isFailure:
		if bug, is := errors.AsType[engine.PanicError](err); is {
			say(stderr, strings.ReplaceAll(bug.Stack, "\t", "    "))
		}
		say(stderr, err.Error())
		return exitFailed
	default:
		say(stderr, err.Error())
		return exitUsage
	}
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	args, err := withPresetsWorkflow(args)
	if err != nil {
		return err
	}
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	return root.ExecuteContext(ctx)
}

// show prints what a command was run for.
func show(command *cobra.Command, text string) error {
	_, err := io.WriteString(command.OutOrStdout(), text)
	return unlessUnread(err)
}

// unlessUnread drops the error of writing to a closed pipe.
func unlessUnread(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}

// say writes a message to the user. There is nowhere left to report that it failed.
func say(stderr io.Writer, message string) {
	_, _ = fmt.Fprintln(stderr, "simbench:", output.Printable(message))
}

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func newRoot() *cobra.Command {
	var options console.Options
	root := &cobra.Command{
		Use:           "simbench",
		Short:         "Benchmark GPU robot simulation",
		Long:          "Benchmark GPU robot simulation. Without a command, simbench opens its console.",
		Version:       profiles.ThisBuild().Label(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          explainCommand,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("preset") {
				return errors.New("--preset comes first, or after a workflow")
			}
			if !isTerminal(command.InOrStdin()) || !isTerminal(command.OutOrStdout()) {
				return command.Help()
			}
			return failed(console.Run(command.Context(), command.OutOrStdout(), options))
		},
	}
	addPresetFlag(root, "")
	root.Flags().BoolVar(&options.ASCII, "ascii", false, "draw the console in ASCII alone")
	root.Flags().BoolVar(&options.NoMouse, "no_mouse", false, "leave the mouse to the terminal")
	root.SetFlagErrorFunc(explainFlag)
	benchmark := &cobra.Command{
		Use:   "benchmark WORKFLOW",
		Short: "Measure a task, as Isaac Lab's benchmark does",
		// Flags are left to the workflow, so that a misspelt workflow is what gets reported.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(_ *cobra.Command, args []string) error {
			return fmt.Errorf("benchmark needs a workflow (runtime, training, play or startup), not %q", append(args, "")[0])
		},
	}
	for _, workflow := range []presets.Workflow{presets.Runtime, presets.Training, presets.Play, presets.Startup} {
		benchmark.AddCommand(newWorkflowCommand(workflow))
	}
	root.AddCommand(benchmark, newWorkflowCommand(presets.Microbenchmark), newWorkflowCommand(presets.Testspeed), newInspectCommand(), newCompareCommand(), newDoctorCommand())
	return root
}
