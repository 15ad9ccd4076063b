package tasks

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

const pendulum = "../../docs/pendulum"

// edit replaces a text in one file of a task's folder. With no old text it is the whole file.
type edit struct{ file, old, new string }

func editedPendulum(t *testing.T, edits ...edit) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my tâsk (2)")
	simtest.Must(t, os.CopyFS(dir, os.DirFS(pendulum)))
	for _, e := range edits {
		text, _ := os.ReadFile(filepath.Join(dir, e.file))
		if !strings.Contains(string(text), e.old) {
			t.Fatalf("%s has no %q", e.file, e.old)
		}
		if e.old != "" {
			e.new = strings.ReplaceAll(string(text), e.old, e.new)
		}
		simtest.Must(t, os.WriteFile(filepath.Join(dir, e.file), []byte(e.new), 0o600))
	}
	return dir
}

func mustMatch(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) || strings.Contains(err.Error(), "\n") {
		t.Errorf("the error is %v, want one line that matches %s", err, pattern)
	}
}

func TestACustomTaskFollowsItsKernel(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		env := newEnv(t, d, find(t, pendulum), Config{Envs: 5})
		simtest.Near(t, "speeds after a reset", read(t, env.Qvel), make([]float32, 5), 0)
		stepRandomly(t, env, 3)
		var observations, rewards []float32
		for i, angle := range read(t, env.Qpos) {
			speed := read(t, env.Qvel)[i]
			sin, cos := math.Sincos(float64(angle))
			observations = append(observations, float32(cos), float32(sin), speed/4)
			rewards = append(rewards, 0.04*(-float32(cos)-0.005*speed*speed))
		}
		simtest.Near(t, "observations", read(t, env.Observations), observations, 1e-5)
		simtest.Near(t, "rewards", read(t, env.Rewards), rewards, 1e-5)
	})
}

func TestACopyOfABuiltInTaskDoesTheSame(t *testing.T) {
	dir := t.TempDir()
	for from, to := range map[string]string{"ant.toml": definitionFile, "ant.xml": "ant.xml", "locomotion.cuh": "locomotion.cuh"} {
		text, err := builtinFiles.ReadFile("builtin/" + from)
		simtest.Must(t, errors.Join(err, os.WriteFile(filepath.Join(dir, to), []byte(strings.ReplaceAll(string(text), "Isaac-", "My-")), 0o600)))
	}
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		original, copied := newEnv(t, d, find(t, "Isaac-Ant-Direct"), Config{Envs: 3}), newEnv(t, d, find(t, dir), Config{Envs: 3})
		stepRandomly(t, original, 3)
		stepRandomly(t, copied, 3)
		simtest.Near(t, "observations", read(t, copied.Observations), read(t, original.Observations), 1e-4)
	})
}

func TestTheHashFollowsTheFilesAndNotHowTheyWereSaved(t *testing.T) {
	original := find(t, pendulum)
	saved := find(t, editedPendulum(t,
		edit{"task.toml", "\n", "\r\n"}, edit{"task.toml", "id =", "\ufeffid ="}, edit{"pendulum.cuh", "\n", "\r\n"}, edit{"pendulum.cuh", "// Swing", "\ufeff// Swing"}))
	if saved.Hash() != original.Hash() {
		t.Error("a byte order mark or CRLF changes the hash")
	}
	for _, e := range []edit{{"pendulum.cuh", "/ 4", "/ 5"}, {"task.toml", "3.5", "3.6"}, {"more.cuh", "", "// more"}} {
		if find(t, editedPendulum(t, e)).Hash() == original.Hash() {
			t.Errorf("%v leaves the hash as it was", e)
		}
	}
}

func TestWholeNumbersServeWhereAnyNumberDoes(t *testing.T) {
	task := find(t, editedPendulum(t, edit{"task.toml", "= 6.0", "= 6\ngoal = -1"}, edit{"task.toml", "= 0.02", "= 1"}))
	task, err := task.WithPreset("calm")
	if simtest.Must(t, err); task.EpisodeSteps() != 150 || task.Settings["speed_cost"] != 1.0 || task.Settings["goal"] != int64(-1) {
		t.Errorf("%d steps, with %v", task.EpisodeSteps(), task.Settings)
	}
}

func TestFaultsInAFolderAreNamed(t *testing.T) {
	inTOML := func(from, to string) edit { return edit{definitionFile, from, to} }
	for want, e := range map[string]edit{
		`task.toml:5: unknown key "observation"; did you mean observations\?`: inTOML("observations", "observation"),
		`task.toml:5: expected value`:                                         inTOML("= 3\n", "= three\n"),
		`task.toml: line 5 .*observations.*string`:                            inTOML("= 3\n", "= '3'\n"),
		`needs the key robot`:                                                 inTOML("robot =", "# robot ="),
		`observations must be from 1 to 4096, not 0`:                          inTOML("= 3\n", "= 0\n"),
		`"../up" must be at most 64 letters`:                                  inTOML("Pendulum-Swingup", "../up"),
		`built-in task's id`:                                                  inTOML("Pendulum-Swingup", "Isaac-Ant-Direct"),
		`did you mean pendulum.cuh`:                                           inTOML("pendulum.cuh", "pendulum.cu"),
		`open .*absent.xml`:                                                   inTOML("pendulum.xml", "absent.xml"),
		`"decimaton"; did you mean decimation\?`:                              inTOML("decimation", "decimaton"),
		`needs sim.dt`:                                                        inTOML("sim.dt = 0.01", ""),
		`decimation must be a whole number`:                                   inTOML("decimation = 4", "decimation = 0"),
		`speed_cost must be a finite number`:                                  inTOML("0.005", "nan"),
		`speed_cost must be a number, true or false`:                          inTOML("0.005", "'high'"),
		`"a;b" names a constant`:                                              inTOML("speed_cost = 0.005", "'a;b' = 1"),
		`preset calm: .*no setting "speed"`:                                   inTOML("speed_cost = 0.02", "speed = 1"),
		`needs camera.height`:                                                 inTOML("pass_mark = 3.5", "image = 'rgb'"),
		`pendulum.xml: a task's robot needs an actuator`:                      {"pendulum.xml", `<motor joint="pivot" gear="2" ctrlrange="-1 1"/>`, ""},
		`pendulum.xml:3: .*mocap`:                                             {"pendulum.xml", "<worldbody>", "<worldbody><body mocap='true'/>"},
		`random.cuh: the engine has a file of this name`:                      {"random.cuh", "", "// mine"},
		`model.h: the engine has a file of this name`:                         {"model.h", "", "// mine"},
		`at most 1 MiB in all`:                                                {"big.cuh", "", strings.Repeat(" ", maxFolderBytes)},
	} {
		task, err := Find(editedPendulum(t, e))
		if err == nil {
			_, err = task.blueprint(false, Config{})
		}
		mustMatch(t, err, want)
	}
}

var compileErrors = map[string][]edit{
	`pendulum.cuh:8: .*qpoz`:                            {{"pendulum.cuh", "-cos(w.qpos", "-cos(w.qpoz"}},
	`pendulum.cuh:3: .*\(in the engine's world.cuh\)$`:  {{"pendulum.cuh", "env.actions", "&env"}},
	`pendulum.cuh: .*sense.*episode.cuh`:                {{"pendulum.cuh", "sense", "feel"}},
	`pendulum.cuh:10: .*return`:                         {{"pendulum.cuh", "return {", "Outcome{"}},
	`more.cuh:2: .*absent.cuh`:                          {{"pendulum.cuh", "// Swing", `#include "more.cuh" //`}, {"more.cuh", "", "\n#include \"absent.cuh\"\n"}},
	`task.toml: a setting has a name that is taken.*PI`: {{definitionFile, "decimation", "pi = 3.0\ndecimation"}},
}

func TestCompileErrorsAreAtTheUsersLines(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		for want, edits := range compileErrors {
			_, err := New(t.Context(), d, find(t, editedPendulum(t, edits...)), Config{Envs: 1})
			mustMatch(t, err, `/my tâsk \(2\)/`+want)
		}
	})
}

func TestCompileErrorsAreAtTheUsersLinesForEveryGPU(t *testing.T) {
	b, err := find(t, pendulum).blueprint(true, Config{})
	simtest.Must(t, err)
	simtest.CompileFor(t, 90, b.program)
	nvrtc, err := device.FindNVRTC(13, 90)
	simtest.Must(t, err)
	for want, edits := range compileErrors {
		task := find(t, editedPendulum(t, edits...))
		b, err := task.blueprint(true, Config{})
		simtest.Must(t, err)
		if _, _, err = nvrtc.Compile(b.program); err != nil {
			err = task.folder.explain(err, task.Kernel)
		}
		mustMatch(t, err, want)
	}
}

func TestSizesThatTheKernelDisagreesWithAreRefused(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		for want, e := range map[string]edit{
			`writes env.observations\[2\], but task.toml has observations = 2`: {definitionFile, "= 3\n", "= 2\n"},
			`env.observations\[3\] is not written`:                             {definitionFile, "= 3\n", "= 4\n"},
			`writes env.memory\[1\], but task.toml has memory = 0`:             {"pendulum.cuh", "env.actions);", "env.actions); env.memory[1] = 1;"},
		} {
			env, err := New(t.Context(), d, find(t, editedPendulum(t, e)), Config{Envs: 2})
			simtest.Must(t, err)
			simtest.Close(t, env)
			if mustMatch(t, env.Reset(), want); slices.Max(read(t, env.Observations)) != 0 {
				t.Error("the kernel ran on the real environments")
			}
		}
	})
}
