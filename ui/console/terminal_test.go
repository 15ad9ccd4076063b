package console_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/ebitengine/purego"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/ui/cli"
	"github.com/simbench/simbench/ui/console"
)

// TestMain lets tmux start this binary as simbench. SIMBENCH_TEST_BREAK then breaks its first run.
func TestMain(m *testing.M) {
	if os.Getenv("SIMBENCH_TEST_CONSOLE") == "" {
		os.Exit(m.Run())
	}
	breakage := map[string]func(){"panic": func() { panic("a test's own panic") }, "gpu": faultTheGPU, "crash": crash}[os.Getenv("SIMBENCH_TEST_BREAK")]
	*console.RunEngine = func(ctx context.Context, spec presets.Spec, onEvent func(engine.Event)) (*engine.Result, error) {
		broken := &brokenContext{Context: ctx, breakage: breakage}
		breakage = nil
		return engine.Run(broken, spec, func(event engine.Event) {
			if live, is := event.(engine.Live); is && live.Steps > 0 {
				broken.armed.Store(true)
			}
			onEvent(event)
		})
	}
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}

// brokenContext does its damage inside the engine's stepping loop, which asks it before each step.
type brokenContext struct {
	context.Context
	breakage func()
	armed    atomic.Bool
}

func (c *brokenContext) Err() error {
	if breakage := c.breakage; breakage != nil && c.armed.Load() {
		c.breakage = nil
		breakage()
	}
	return c.Context.Err()
}

// crash calls an address with no code, as a broken kernel or library might.
func crash() { purego.SyscallN(8) }

// faultTheGPU runs a kernel that traps, which CUDA keeps for the rest of the process.
func faultTheGPU() {
	type trapArgs struct{ Unused int32 }
	const source = `#include "team.cuh"
struct TrapArgs { int unused; };
KERNEL(trap, TrapArgs, NoWorkspace) { __trap(); }`
	d, err := device.Open("cuda:0", device.Options{})
	if err != nil {
		panic(err)
	}
	program, _ := device.NewProgram("trap", "trap.cu", fstest.MapFS{"trap.cu": {Data: []byte(source)}})
	_ = program.SetTarget(device.Target{Team: 1})
	scope := d.NewScope()
	call := device.Bind(scope.Load(context.Background(), program), "trap", &trapArgs{}, 1)
	if scope.Err() != nil || call.Run() == nil {
		panic(fmt.Sprint("the kernel did not trap: ", scope.Err()))
	}
}

// terminal is simbench under a shell, in a tmux server of its own.
type terminal struct {
	t           *testing.T
	socket, dir string
}

func newTerminal(t *testing.T, width, height int) *terminal {
	t.Parallel()
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip(err)
	}
	term := &terminal{t, fmt.Sprintf("simbench-test-%d-%s", os.Getpid(), t.Name()), t.TempDir()}
	self, err := os.Executable()
	term.must(err)
	term.must(os.Mkdir(term.path(".bin"), 0o700))
	term.must(os.Symlink(self, term.path(".bin/simbench")))
	term.tmux("new-session", "-d", "-x", fmt.Sprint(width), "-y", fmt.Sprint(height), "-c", term.dir, "env", "-u", "CI", "-u", "NO_COLOR", "SIMBENCH_TEST_CONSOLE=1",
		"XDG_CONFIG_HOME="+term.path(".config"), "PATH="+term.path(".bin")+":"+os.Getenv("PATH"), "PS1=shell> ", "HISTFILE=", "bash", "--norc")
	t.Cleanup(term.close)
	term.await("shell>")
	return term
}

// close kills the console first: on a hang-up it would save its set-up in the folder that is being removed.
func (term *terminal) close() {
	shell, err := strconv.ParseInt(strings.TrimSpace(term.tmux("display", "-p", "#{pane_pid}")), 10, 32)
	term.must(err)
	consoles, _ := (&process.Process{Pid: int32(shell)}).Children() // there may be none
	for _, console := range consoles {
		_ = console.Kill() // it may have just ended
	}
	term.tmux("kill-server")
}

// open types a command that starts the console.
func (term *terminal) open(command string) *terminal {
	term.t.Helper()
	term.shell(command)
	term.await(`Set up a run`)
	return term
}

func (term *terminal) shell(command string) {
	term.write("clear; " + command)
	term.press("Enter")
}

func (term *terminal) must(err error) {
	term.t.Helper()
	if err != nil {
		term.t.Fatal(err)
	}
}

func (term *terminal) path(name string) string { return filepath.Join(term.dir, name) }

func (term *terminal) tmux(args ...string) string {
	term.t.Helper()
	text, err := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-L", term.socket}, args...)...).CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %v: %v: %s", args, err, text)
	}
	return string(text)
}

func (term *terminal) press(keys ...string) { term.tmux(append([]string{"send-keys"}, keys...)...) }
func (term *terminal) write(text string)    { term.press("-l", "--", text) }
func (term *terminal) screen() string       { return term.tmux("capture-pane", "-p") }

// answer replaces a prompt's text, and accepts it.
func (term *terminal) answer(text string) {
	term.press("C-u")
	term.write(text)
	term.press("Enter")
}

func (term *terminal) awaitIn(look func() string, pattern string) string {
	term.t.Helper()
	var text string
	matcher := regexp.MustCompile("(?s)" + pattern)
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if text = look(); matcher.MatchString(text) {
			return text
		}
	}
	term.t.Fatalf("it never showed %q:\n%s", pattern, text)
	return ""
}

func (term *terminal) await(pattern string) string {
	term.t.Helper()
	return term.awaitIn(term.screen, pattern)
}

// focus moves down to a row of the form.
func (term *terminal) focus(label string) {
	term.t.Helper()
	focused := func() string { return regexp.MustCompile(`> \S+( \S+)*`).FindString(term.screen()) }
	for range 30 {
		current := focused()
		if current == "> "+label {
			return
		}
		term.press("Down")
		term.awaitIn(func() string { return fmt.Sprint(focused() != current) }, "true")
	}
	term.t.Fatalf("the form has no row %q", label)
}

func (term *terminal) fill(label, text string) {
	term.t.Helper()
	term.focus(label)
	term.press("C-u")
	term.write(text)
}

// click presses the mouse on the first place that shows the text.
func (term *terminal) click(text string) {
	term.t.Helper()
	before, _, _ := strings.Cut(term.await(regexp.QuoteMeta(text)), text)
	lines := strings.Split(before, "\n")
	x, y := len([]rune(lines[len(lines)-1]))+1, len(lines)
	term.write(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%d;%dm", x, y, x, y))
}

// file returns the one file that matches.
func (term *terminal) file(pattern string) string {
	term.t.Helper()
	files, _ := filepath.Glob(term.path(pattern))
	if len(files) != 1 {
		term.t.Fatalf("%s matches %q", pattern, files)
	}
	text, err := os.ReadFile(files[0])
	term.must(err)
	return string(text)
}

func (term *terminal) holds(text string, parts ...string) {
	term.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			term.t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// awaitRestored waits for the shell, on the main screen, with a cursor and without the mouse.
func (term *terminal) awaitRestored() {
	term.t.Helper()
	term.awaitIn(func() string { return term.tmux("display", "-p", "#{alternate_on}#{mouse_any_flag}#{cursor_flag}") }, "001")
	term.await(`shell> ?\n*$`)
}
