package console

import (
	"io"
	"os"
	"os/exec"
	"runtime/debug"

	"github.com/charmbracelet/x/ansi"
)

// afterCrash waits for the console to end. Unless that said "ended", it restores the screen, and
// repeats the start of the crash report, which was lost with it.
const afterCrash = `report=$(cat); [ "$report" = ended ] || { stty sane <&1; printf '%s\r\n' "$0"; printf '%s\n' "$report" | head -n 20; }`

// guardTerminal leaves the terminal usable after what no deferred call survives: a crash in a
// kernel or a library, or SIGKILL. Without a shell to start, the console goes unguarded.
func guardTerminal(terminal io.Writer) (release func()) {
	const restore = ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr + ansi.ResetModeBracketedPaste +
		ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor + ansi.ResetStyle
	reading, writing, err := os.Pipe()
	if err != nil {
		return func() {}
	}
	guard := exec.Command("/bin/sh", "-c", `trap '' INT QUIT TERM; `+afterCrash, restore+"simbench crashed or was killed; press enter.")
	guard.Stdin, guard.Stdout = reading, terminal
	_, _ = guard.Start(), reading.Close()
	_ = debug.SetCrashOutput(writing, debug.CrashOptions{})
	// An interactive shell takes the terminal back first, and restores its modes only after a signal.
	debug.SetTraceback("crash")
	return func() {
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
		debug.SetTraceback("single")
		_, _ = writing.WriteString("ended")
		_, _ = writing.Close(), guard.Wait()
	}
}
