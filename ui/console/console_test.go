package console_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
)

const braille = `[\x{2801}-\x{28FF}]`

func TestTheHumanoidRunsFromFormToFilesAndIsRemembered(t *testing.T) {
	term := newTerminal(t, 80, 24).open("simbench")
	term.focus("Task")
	term.press("Right", "Right", "Right")
	term.fill("Environments", "32")
	term.fill("Duration", "3")
	term.await(`Ready.*\$ simbench benchmark runtime --task=Isaac-Humanoid-Direct --num_envs=32\s+--duration=3s`)
	term.press("Enter")
	term.await(`measuring.* left.*Rate \d.*world 0 at.*step p50 \d.*p99 \d.*` + braille + `.*GPU.*CPU \d+%.*contacts +\d.*solver iterations +\d`)
	term.await(`Completed.*state hash.*Files`)
	term.holds(term.file("benchmark_runtime_Isaac-Humanoid-Direct_*_schema.json"), `"num_envs": 32`)
	term.press("q")
	term.awaitRestored()
	term.await(`benchmark_runtime_.*\.json`)
	term.open("simbench").await(`Task +Isaac-Humanoid-Direct.*Environments +32`)
}

func TestASetUpSavedAsAPresetRunsHeadlessAndLoadsAgain(t *testing.T) {
	term := newTerminal(t, 100, 30).open("simbench")
	term.fill("Environments", "7")
	term.fill("Steps", "9")
	term.press("C-s")
	term.answer("my run")
	term.await(`Saved.*my\s+run.toml`)
	term.press("C-s", "Enter")
	term.await(`Replace\s+\S+\s+run.toml\?`)
	term.press("n", "C-r")
	term.await(`Environments +4096`)
	term.press("C-o", "Enter")
	term.await(`Environments +7 .*Steps +9`)
	term.tmux("set", "-g", "set-clipboard", "on")
	term.press("C-y")
	term.await("clipboard")
	term.holds(term.tmux("show-buffer"), "simbench benchmark runtime --task=Isaac-Cartpole-Direct --num_envs=7 --num_steps=9")
	term.press("C-c")
	term.awaitRestored()
	term.shell("simbench --preset 'my run' | grep envs,")
	term.await(`\(7 envs`)
}

func TestACustomTaskIsBrowsedToAndSavedByItsFullPath(t *testing.T) {
	term := newTerminal(t, 100, 30)
	term.must(os.CopyFS(term.path("mine"), os.DirFS("../../docs/pendulum")))
	term.open("simbench").focus("Task")
	term.press("C-f", "C-u")
	term.answer("mine/")
	term.await(`Environments +1024.*too weak`)
	term.fill("Duration", "0.1")
	term.press("C-s")
	term.answer("mine")
	term.await("Saved")
	term.press("Enter")
	term.await(`Completed`)
	term.press("q")
	term.awaitRestored()
	term.shell("mkdir other; cd other; simbench --preset mine | grep envs,")
	term.await(`Pendulum-Swingup \(1024 envs`)
}

func TestPatternsPickedFromAStartUpAreInTheNextBundle(t *testing.T) {
	term := newTerminal(t, 120, 40).open("simbench")
	term.press("Left", "Left", "Left")
	term.fill("Environments", "4")
	term.press("Enter")
	term.await(`Completed.*python_imports.*first_step`)
	first, _ := filepath.Glob(term.path("*_schema.json"))
	term.press("w", "/")
	term.answer("tasks:reset")
	term.press("Space", "Escape")
	term.await(`python_imports.*os:execve.*env_creation +cudasim.tasks:Reset +1 function`)
	term.press("a")
	term.write("cudasim.mjcf:*")
	term.await(`Matches \d in env_creation`)
	term.press("Enter", "a")
	term.write("nowhere:*")
	term.await("Matches nothing")
	term.press("Enter")
	term.await(`nowhere:\* +matches nothing`)
	term.press("C-s")
	term.answer("picked.yaml")
	term.await("Saved picked.yaml")
	term.holds(term.file("picked.yaml"), "env_creation:\n  - \"cudasim.tasks:Reset\"\n  - \"cudasim.mjcf:*\"\n")
	term.must(os.Remove(first[0]))
	term.press("r")
	term.await(`Completed`)
	bundle := term.file("*_schema.json")
	creation := regexp.MustCompile(`(?s)"env_creation": \{.*"first_step": \{`).FindString(bundle)
	term.holds(bundle, `"whitelist": "picked.yaml"`, `"name": "nowhere:*"`)
	if term.holds(creation, `"cudasim.tasks:Reset"`, `"cudasim.mjcf:Compile"`); strings.Contains(creation, "cudasim.tasks:New") {
		t.Errorf("a function that no pattern keeps is in %s", creation)
	}
	term.press("w")
	term.await(`picked.yaml.*cudasim.tasks:Reset`)
}

func TestOneKeyPlaysThePolicyJustTrained(t *testing.T) {
	term := newTerminal(t, 100, 30).open("simbench")
	term.press("Right")
	term.await("RL recipe +rsl_rl")
	term.fill("Environments", "128")
	term.fill("Iterations", "1000000")
	term.press("Enter")
	term.await(`Rate \S+ steps/s total.*collection \d\S+ +environment step \d.*Reward -?\d.*Episode length \d`)
	term.press("Escape")
	term.await(`Stopped early.*model_\d+\.pt.*p play the policy`)
	term.press("p")
	term.await(`Completed.*with reward.*play · `)
	term.file("benchmark_play_*_schema.json")
}

func TestAScreeningShowsEachRunAndItsRunsCompareInTheHistory(t *testing.T) {
	term := newTerminal(t, 100, 40).open("simbench")
	term.fill("Environments", "64")
	term.fill("Duration", "0.3")
	term.focus("Evidence")
	term.press("Right")
	term.fill("Candidate", "env.decimation=512")
	term.press("Enter")
	term.await(`run 1 of 6, baseline +\d\S+ steps/s.*run 2 of 6, candidate`)
	verdict := `Verdict: the candidate is slower.*baseline +\d\S+/s .*●.*candidate +\d.*●.*change +-\d+\.\d% .*●.*0`
	term.await(`Completed.*` + verdict)

	term.press("3")
	term.await(`runtime +Isaac-Cartpole-Direct +64 .* slower`)
	term.press("Enter", "o")
	term.await(`baseline.*folder`)
	term.press("s", "s", "Space", "b", "c")
	term.await(`env.decimation differs.*press v`)
	term.press("v")
	term.await(verdict)
	term.press("x")
	term.await("the candidate is faster")
	term.press("e")
	term.answer("verdict.csv")
	term.await("Wrote verdict.csv")
	if rows := term.file("verdict.csv"); strings.Count(rows, ",faster,") != 6 {
		t.Error(rows)
	}
}

func TestStoppingAndQuittingSaveWhatWasMeasured(t *testing.T) {
	term := newTerminal(t, 80, 24).open("simbench")
	term.fill("Duration", "1h")
	term.fill("Output folder", "quick")
	term.press("Enter")
	term.await(`measuring.* [1-9][\d,]* steps`)
	term.press("C-z")
	term.await("Suspending would spoil the run")
	term.press("Escape")
	term.await("Stopped early; what was measured is saved")
	term.holds(term.file("quick/*_schema.json"), `"interrupted"`)
	term.press("Escape")
	term.await("Set up a run")
	term.fill("Output folder", "second")
	term.press("Enter")
	term.await(`measuring.* [1-9][\d,]* steps`)
	term.press("C-c")
	term.awaitRestored()
	term.holds(term.file("second/*_schema.json"), `"interrupted"`, `"simbench.startup_warm": true`)
}

func TestTheScreenFollowsTheWindowAndZoomsAPane(t *testing.T) {
	term := newTerminal(t, 80, 24).open("simbench")
	term.fill("Duration", "1h")
	term.press("Enter")
	term.await(`(?m)^┏━ Rate \d[^\n]*Robot.*╯$`)
	term.tmux("resize-window", "-x", "200", "-y", "60")
	term.await(`^([^\n]*\n){57}╰[^\n]{198}╯\n[^\n]*\n[^\n]{180,}q quit`)
	term.press("Tab", "z")
	term.await(`┏━ Robot ━{160,}`)
	term.tmux("resize-window", "-x", "50", "-y", "10")
	term.await("needs 60x20")
	term.tmux("resize-window", "-x", "60", "-y", "20")
	term.press("Escape")
	term.await(`measuring.*Rate.*Robot.*Physics`)
}

func failThenRun(term *terminal, message string) {
	term.t.Helper()
	term.fill("Environments", "64")
	term.fill("Duration", "1h")
	term.press("Enter")
	term.await(`Set up a run.*The run failed: .*` + message)
	term.fill("Steps", "20")
	term.press("Enter")
	term.await(`Completed.*over 20 steps`)
}

func TestAPanicInTheEngineReturnsToTheFormAndTheNextRunWorks(t *testing.T) {
	failThenRun(newTerminal(t, 80, 24).open("SIMBENCH_TEST_BREAK=panic simbench"), "a bug in simbench: a test's own panic")
}

func TestANativeCrashLeavesTheTerminalUsable(t *testing.T) {
	term := newTerminal(t, 80, 40).open(`ulimit -c 0; was=$(stty -g); SIMBENCH_TEST_BREAK=crash simbench`)
	term.fill("Environments", "64")
	term.fill("Duration", "1h")
	term.press("Enter")
	term.await(`simbench crashed.*SIGSEGV`)
	term.shell(`[ $was = $(stty -g) ] && echo same modes | tr a-z A-Z`)
	term.await("SAME MODES")
	term.awaitRestored()
}

func TestAPresetThatCannotBeSavedSaysWhy(t *testing.T) {
	term := newTerminal(t, 100, 30)
	term.must(os.WriteFile(term.path(".config"), nil, 0o600))
	term.open("simbench").press("C-s")
	term.answer("mine")
	term.await(`cannot write to the folder.*not\s+a\s+directory`)
}

func TestAfterAGPUFaultRunsGoToFreshProcesses(t *testing.T) {
	if _, err := device.GPUs(); err != nil {
		t.Skip(err)
	}
	term := newTerminal(t, 80, 24).open("SIMBENCH_TEST_BREAK=gpu simbench")
	failThenRun(term, `CUDA\s+error`)
	term.await(`cuda:0.*in a fresh process`)
}

func TestSignalsAndSuspensionLeaveTheTerminalAsItWas(t *testing.T) {
	term := newTerminal(t, 80, 24)
	for _, signal := range []string{"TERM", "INT", "HUP", "QUIT"} {
		term.open(`was=$(stty -g); sh -c 'echo $$ >pid; exec simbench'; [ $was = $(stty -g) ] && echo same` + signal)
		term.tmux("run-shell", "kill -"+signal+" "+strings.TrimSpace(term.file("pid")))
		term.awaitRestored()
		term.await("same" + signal)
	}
	term.open("simbench").press("C-z")
	term.awaitRestored()
	term.open("fg").click("3 History")
	term.await("There are no results")
}

func TestTheFormExplainsInPlaceAndBrowsesForAModel(t *testing.T) {
	term := newTerminal(t, 80, 24)
	term.must(os.Mkdir(term.path("my robots"), 0o700))
	model := `<mujoco><worldbody><body><freejoint/><geom size="0.1"/></body></worldbody></mujoco>`
	term.must(os.WriteFile(term.path("my robots/ball.xml"), []byte(model), 0o600))
	term.open("ISAACLAB_PATH= simbench").fill("Environments", "many")
	term.await("Environments: must be a whole number")
	term.press("C-u")
	term.focus("Backend")
	term.press("Right")
	term.await(`Isaac Lab +\$ISAACLAB_PATH.*Renderer.*Isaac Lab was not found`)
	term.focus("Workflow")
	term.press("Left")
	term.await("a model file is required")
	term.click("Model")
	term.await("> Model")
	term.click("Model")
	term.await("Browse: Model")
	term.write("rob")
	term.press("Enter", "Enter")
	term.await(`Ready.*testspeed .*'my robots/ball.xml'`)
}

func TestAnotherSimulatorsLogStreamsWithoutItsEscapeCodes(t *testing.T) {
	term := newTerminal(t, 80, 24)
	script := "#!/bin/sh\nprintf '\\033]2;taken\\007\\033[31mLoading the stage\\033[0m\\n'\nsleep 600\n"
	term.must(os.WriteFile(term.path("isaaclab.sh"), []byte(script), 0o700))
	term.open("ISAACLAB_PATH=. simbench").focus("Backend")
	term.press("Right", "Enter")
	term.await(`running the other simulator.*Log.*Loading the stage.*CPU \d+%`)
	term.press("Escape")
	term.await("Stopped")
	if title := term.tmux("display", "-p", "#{pane_title}"); strings.Contains(title, "taken") {
		t.Error("the child set the window's title")
	}
}

func TestTheHistoryListsOursTheirsAndTheDamagedInASCII(t *testing.T) {
	term := newTerminal(t, 120, 30)
	bundle, err := os.ReadFile("../../engine/history/testdata/isaac_startup.json")
	term.must(err)
	term.must(os.WriteFile(term.path("benchmark_theirs.json"), bundle, 0o600))
	term.must(os.WriteFile(term.path("benchmark_\x1b]2;taken\a.json"), bundle[:100], 0o600))
	term.open("simbench benchmark runtime --task Isaac-Cartpole-Direct --num_envs 5 --num_steps 3; NO_COLOR=1 ISAACLAB_PATH= simbench --ascii").press("3")
	screen := term.await(`3 listed.*Isaac-Cartpole-Direct +5 .*completed.*benchmark_\\x1b\]2;taken.*damaged.*startup +Isaac-Ant-Direct +1024 +9.50 s completed +newton_mjwarp`)
	if styled := term.tmux("capture-pane", "-p", "-e"); regexp.MustCompile(`[^ -~\n]`).MatchString(styled) {
		t.Errorf("there is colour, or more than ASCII, in %q", screen)
	}
	term.press("e")
	term.answer("all.md")
	term.await("Wrote all.md")
	term.holds(term.file("all.md"), "| startup | Isaac-Ant-Direct | newton\\_mjwarp | cuda | 1024 |")

	term.press("/")
	term.answer("ant mjwarp")
	term.await("1 of 3")
	term.press("w", "a")
	term.write("warp.*")
	term.await("Matches 1 in first_step")
	term.press("Enter", "r")
	term.await(`Isaac Lab was not found.*simbench benchmark startup --task=Isaac-Ant-Direct --num_envs=1024 --seed=7\s+--whitelist_config=whitelist.yaml\s+physics=newton_mjwarp`)
	term.holds(term.file("whitelist.yaml"), "first_step:\n  - \"warp.*\"\n")

	term.press("M-3", "Escape")
	term.await("1 of 3")
	term.press("Escape")
	term.await(`- 3 listed|= 3 listed`)
	term.press("g", "r")
	term.await(`Completed.*over 3 steps`)
}
