package console

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// TestMain lets tmux start this binary as the console.
func TestMain(m *testing.M) {
	if os.Getenv("SIMBENCH_TEST_CONSOLE") == "" {
		os.Exit(m.Run())
	}
	fmt.Println("ended:", Run(context.Background(), os.Stdout))
	time.Sleep(time.Minute) // keeps the pane readable
}

// terminal is the console in a tmux server of its own.
type terminal struct {
	t           *testing.T
	socket, dir string
}

func openTerminal(t *testing.T, width, height int) *terminal {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip(err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{t, fmt.Sprintf("simbench-test-%d-%d", os.Getpid(), time.Now().UnixNano()), t.TempDir()}
	term.tmux("new-session", "-d", "-x", fmt.Sprint(width), "-y", fmt.Sprint(height), "-c", term.dir, "env", "SIMBENCH_TEST_CONSOLE=1", self)
	t.Cleanup(func() { term.tmux("kill-server") })
	term.await("Set up a run")
	return term
}

func (term *terminal) tmux(args ...string) string {
	term.t.Helper()
	text, err := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-L", term.socket}, args...)...).CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %v: %v: %s", args, err, text)
	}
	return string(text)
}

func (term *terminal) press(keys ...string) { term.tmux(append([]string{"send-keys"}, keys...)...) }

func (term *terminal) await(pattern string) {
	term.t.Helper()
	var screen string
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if screen = term.tmux("capture-pane", "-p"); regexp.MustCompile(pattern).MatchString(screen) {
			term.t.Log("\n" + screen)
			return
		}
	}
	term.t.Fatalf("the screen never showed %q:\n%s", pattern, screen)
}

// focus moves down to a row of the form.
func (term *terminal) focus(label string) {
	term.t.Helper()
	focused := regexp.MustCompile(`> (\S+( \S+)*)`)
	for range 30 {
		current := focused.FindString(term.tmux("capture-pane", "-p"))
		if current == "> "+label {
			return
		}
		term.press("Down")
		for focused.FindString(term.tmux("capture-pane", "-p")) == current {
			time.Sleep(5 * time.Millisecond)
		}
	}
	term.t.Fatalf("the form has no row %q", label)
}

func (term *terminal) fill(label, text string) {
	term.t.Helper()
	term.focus(label)
	term.press("C-u")
	term.press("-l", text)
}

func (term *terminal) file(pattern string) string {
	term.t.Helper()
	files, _ := filepath.Glob(filepath.Join(term.dir, pattern))
	if len(files) != 1 {
		term.t.Fatalf("%s matches %q", pattern, files)
	}
	text, err := os.ReadFile(files[0])
	if err != nil {
		term.t.Fatal(err)
	}
	return string(text)
}

func TestTheHumanoidRunsFromFormToFiles(t *testing.T) {
	term := openTerminal(t, 100, 30)
	term.focus("Task")
	term.press("Left")
	term.await("Task +Isaac-Humanoid-Direct")
	term.fill("Environments", "32")
	term.fill("Duration", "3")
	term.press("Enter")
	term.await(`(?s)measuring.*FPS \d.*GPU .*CPU \d+%`)
	term.await(`(?s)Completed.*state hash.*Files`)
	if bundle := term.file("benchmark_runtime_Isaac-Humanoid-Direct_*_schema.json"); !strings.Contains(bundle, `"num_envs": 32`) {
		t.Error(bundle)
	}
	term.file("*_summary.json")
	term.press("q")
	term.await("ended: <nil>")
}

func TestStoppingAndQuittingSaveWhatWasMeasured(t *testing.T) {
	term := openTerminal(t, 80, 24)
	term.fill("Duration", "1h")
	term.fill("Output folder", "quick")
	term.press("Enter")
	term.await(`measuring.* [1-9]\d* steps`)
	term.press("Escape")
	term.await("Stopped early")
	term.file("quick/*_schema.json")
	term.press("Escape")
	term.await("Set up a run")
	term.fill("Output folder", "second")
	term.press("Enter")
	term.await(`measuring.* [1-9]\d* steps`)
	term.press("C-c")
	term.await("ended: <nil>")
	if bundle := term.file("second/*_schema.json"); !strings.Contains(bundle, `"interrupted"`) || !strings.Contains(bundle, `"simbench.startup_warm": true`) {
		t.Error(bundle)
	}
}

func TestTheFormExplainsBadInputAndSmallWindows(t *testing.T) {
	term := openTerminal(t, 60, 20)
	term.fill("Environments", "many")
	term.press("Enter")
	term.await("Environments: must be a whole number")
	term.tmux("resize-window", "-x", "50", "-y", "10")
	term.await("needs 60x20")
}

func TestAnotherSimulatorsLogStreams(t *testing.T) {
	lab := t.TempDir()
	if err := os.WriteFile(filepath.Join(lab, "isaaclab.sh"), []byte("#!/bin/sh\necho Loading the stage\nsleep 600\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("ISAACLAB_PATH", lab)
	term := openTerminal(t, 80, 24)
	term.focus("Backend")
	term.press("Right")
	term.fill("Steps", "10")
	term.press("Enter")
	term.await(`(?s)running the other simulator.*Loading the stage.*CPU \d+%`)
	term.press("Escape")
	term.await("Stopped")
}

func TestOneKeyPlaysThePolicyJustTrained(t *testing.T) {
	term := openTerminal(t, 100, 30)
	term.press("Right")
	term.await("RL recipe +rsl_rl")
	term.fill("Environments", "128")
	term.fill("Iterations", "1000000")
	term.press("Enter")
	term.await(`(?s)FPS \S+ +total, \S+ collection, \S+ environment step.*Reward -?\d.*Episode length \d`)
	term.press("Escape")
	term.await(`(?s)Stopped early.*model_\d+\.pt.*p play the policy`)
	term.press("p")
	term.await(`(?s)Result · play.*Completed.*with reward`)
	term.file("benchmark_play_*_schema.json")
}
