package console

import (
	"io"
	"os"
	"os/exec"
	"runtime/debug"

	"github.com/charmbracelet/x/ansi"
)

// afterCrash waits for the console to end. Unless that said "ended", it restores the screen, and
// repeats the start of the crash report, which was lost with it. It kills a crashing console,
// which would otherwise wait seconds for each thread that does not answer.
const afterCrash = `trap '' INT QUIT TERM
report=$(head -n 16)
[ "$report" = ended ] && exit
[ "$report" ] && kill -KILL $PPID
cat >/dev/null
stty sane <&1
printf '%s\r\n' "$0"
printf '%s\n' "$report"`

// guardTerminal leaves the terminal usable after what no deferred call survives: a crash in a
// kernel or a library, or SIGKILL. Without a shell to start, the console goes unguarded.
func guardTerminal(terminal io.Writer) (release func()) {
	const restore = ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr + ansi.ResetModeBracketedPaste +
		ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor + ansi.ResetStyle
	reading, writing, err := os.Pipe()
	if err != nil {
		return func() {}
	}
	guard := exec.Command("/bin/sh", "-c", afterCrash, restore+"simbench crashed or was killed; press enter.")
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
