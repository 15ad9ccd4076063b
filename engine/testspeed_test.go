package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npz"

	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

func writeModel(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my model.xml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestRecordHoldsAFreeFall(t *testing.T) {
	model := writeModel(t, `<mujoco><option timestep="0.01"/>
		<worldbody><body><joint name="z" type="slide"/><geom size="1" mass="2"/></body></worldbody>
		<actuator><motor joint="z"/></actuator>
		<keyframe><key/><key time="5" qpos="3" qvel="1" ctrl="4"/></keyframe></mujoco>`)
	record := filepath.Join(t.TempDir(), "new folder", "fall.npz")
	_, err := Run(t.Context(), specFor(t, presets.Testspeed, "model="+model, "nworld=3", "nstep=10", "keyframe=1", "noise_std=0", "record="+record), nil)
	must(t, err)
	archive, err := npz.Open(record)
	must(t, err)
	for name, shape := range map[string][]int{"ctrl": {10, 1}, "times": {11}, "qpos": {11, 1}, "qvel": {11, 1}} {
		if got := archive.Header(name + ".npy").Descr.Shape; !slices.Equal(got, shape) {
			t.Errorf("%s has the shape %v, want %v", name, got, shape)
		}
	}
	var times, qpos []float64
	must(t, archive.Read("times.npy", &times))
	must(t, archive.Read("qpos.npy", &qpos))
	must(t, archive.Close())
	near(t, "last time", times[10], 5.1, 1e-12)
	near(t, "first position", qpos[0], 3, 0)
	near(t, "last position", qpos[10], 3+0.1+(4.0/2-9.81)*0.01*0.01*55, 1e-6)
}

func TestTestspeedCountsContactsAndRows(t *testing.T) {
	model := writeModel(t, `<mujoco><worldbody><geom type="plane" size="1 1 1"/>
		<body pos="0 0 0.0999"><freejoint/><geom type="capsule" size="0.1 0.3" zaxis="1 0 0"/></body></worldbody></mujoco>`)
	record := filepath.Join(t.TempDir(), "log.npz")
	result, err := Run(t.Context(), specFor(t, presets.Testspeed, "model="+model, "nworld=5", "nstep=20", "record="+record), nil)
	must(t, err)
	archive, err := npz.Open(record)
	must(t, err)
	if shape := archive.Header("ctrl.npy").Descr.Shape; !slices.Equal(shape, []int{20, 0}) {
		t.Errorf("without actuators, ctrl has the shape %v", shape)
	}
	must(t, archive.Close())
	speed := result.Testspeed
	near(t, "contacts", speed.Contacts.Mean, 2, 0)
	near(t, "rows", speed.Rows.P95, 8, 0)
	near(t, "rate", speed.Rate(), 100/speed.RunTime, 1e-12)
	if speed.ConvergedWorlds != 5 || speed.Iterations.Mean < 1 || speed.ModelBytes == 0 {
		t.Errorf("%+v", speed)
	}
}

func testspeed(t *testing.T, options ...string) (*output.Testspeed, error) {
	t.Helper()
	result, err := Run(t.Context(), specFor(t, presets.Testspeed, options...), nil)
	if result == nil {
		t.Fatal(err)
	}
	return result.Testspeed, err
}

func TestARecordingReplaysToTheSameBits(t *testing.T) {
	model := "model=" + writeModel(t, `<mujoco><worldbody><body><joint name="j" axis="0 1 0"/><geom size="0.1" pos="1 0 0"/></body></worldbody>
		<actuator><general joint="j" dyntype="filter" dynprm="0.1"/></actuator>
		<keyframe><key time="3" qpos="0.5" qvel="1" act="2" ctrl="4"/></keyframe></mujoco>`)
	file := filepath.Join(t.TempDir(), "swing.npz")
	recorded, err := testspeed(t, model, "nworld=1", "nstep=77", "noise_std=5", "record="+file)
	must(t, err)
	replayed, err := testspeed(t, model, "nworld=1", "keyframe=-1", "noise_std=0", "noise_rate=0", "replay="+file)
	must(t, err)
	if want := recorded.Extra.Text("state_hash"); replayed.Steps != 77 || replayed.Extra.Text("state_hash") != want || replayed.Extra.Text("replay") == "none" {
		t.Errorf("%d steps gave %v, and the recording ended in %s", replayed.Steps, replayed.Extra, want)
	}
	longer, err := testspeed(t, model, "nworld=1", "nstep=78", "replay="+file)
	if warnings := longer.Extra.Text("warnings"); err != nil || !strings.Contains(warnings, "the replay ends after 77 steps") {
		t.Errorf("%v, with the warnings %q", err, warnings)
	}
}

// latePile has a ball on the ground from the start, and five that take 0.45 s, or 226 steps, to
// land. Each ends with one contact.
const latePile = `<mujoco><worldbody><geom type="plane" size="9 9 1"/>
	<body pos="-1 0 0.0999"><freejoint/><geom size="0.1"/></body>
	<replicate count="5" offset="1 0 0"><body pos="0 0 1.1"><freejoint/><geom size="0.1"/></body></replicate></worldbody></mujoco>`

func TestAPileRunsInFullAndCapacitiesNameWhatItNeeds(t *testing.T) {
	run := func(options ...string) (*output.Testspeed, error) {
		return testspeed(t, append(options, "model="+writeModel(t, latePile), "nworld=2", "nstep=502")...)
	}
	free, err := run("measure_alloc=true", "num_buckets=5")
	must(t, err)
	early, landing, late := free.Diagnostics.Contacts[0], free.Diagnostics.Contacts[2], free.Diagnostics.Rows[4]
	if early != (output.Bucket{FirstStep: 1, LastStep: 101, Mean: 1, Min: 1, Max: 1}) || landing.Min != 1 || landing.Max != 6 ||
		late != (output.Bucket{FirstStep: 403, LastStep: 502, Mean: 24, Min: 24, Max: 24}) {
		t.Errorf("%+v", free.Diagnostics)
	}
	near(t, "variance of a count that is 1 or 6", landing.Std*landing.Std, (landing.Mean-1)*(6-landing.Mean), 1e-9)
	for _, c := range []struct {
		options []string
		status  output.Status
		message string
	}{
		{[]string{"nconmax=6", "njmax=24"}, output.Completed, ""},
		{[]string{"nconmax=5"}, output.Crashed, "--nconmax 5 is too small from step 227: a world had 6 contacts, so the run needs --nconmax 6"},
		{[]string{"nconmax=0"}, output.Crashed, "from step 1: a world had 6 contacts"},
		{[]string{"njmax=23", "overflow_behavior=continue"}, output.Completed, "needs --njmax 24"},
	} {
		speed, err := run(c.options...)
		said := speed.Extra.Text("reason") + speed.Extra.Text("warnings")
		if speed.Status != c.status || (err == nil) != (c.status == output.Completed) || !strings.Contains(said, c.message) ||
			speed.Extra.Text("state_hash") != free.Extra.Text("state_hash") {
			t.Errorf("%v: %v, %s, %q", c.options, err, speed.Status, said)
		}
	}
}

func TestTheTraceLeavesTheRunAlone(t *testing.T) {
	options := []string{"model=" + writeModel(t, latePile), "nworld=2", "nstep=300"}
	plain, err := testspeed(t, options...)
	must(t, err)
	traced, err := testspeed(t, append(options, "event_trace=true", "memory=true")...)
	must(t, err)
	if traced.Steps != 300 || traced.Extra.Text("state_hash") != plain.Extra.Text("state_hash") || !(traced.Trace["step.forward.solve"] > 0) {
		t.Errorf("%+v", traced)
	}
	total := 0
	for _, bytes := range traced.Diagnostics.Memory {
		total += bytes
	}
	if total != plain.ModelBytes+plain.DataBytes || traced.Diagnostics.Memory["data.qpos"] != 2*6*7*4 {
		t.Errorf("%v does not add up to %d + %d", traced.Diagnostics.Memory, plain.ModelBytes, plain.DataBytes)
	}
}

func TestEveryFunctionIsAStageOfTheKernels(t *testing.T) {
	for _, function := range presets.Functions() {
		if len(physics.Stages(stepsOf(presets.Spec{Function: function}))) == 0 {
			t.Errorf("the kernels have no stage %s", function)
		}
	}
}

func TestTheBackendTheOverrideOrTheModelChoosesTheSolver(t *testing.T) {
	model := "model=" + writeModel(t, strings.Replace(latePile, "<worldbody>", `<option solver="PGS"/><worldbody>`, 1))
	for options, want := range map[string]mjcf.Solver{
		"": mjcf.PGS, "physics=cudasim_newton": mjcf.Newton, "override=opt.solver=CG": mjcf.CG, "physics=cudasim_cg override=opt.solver=cg": mjcf.CG,
	} {
		j, err := plan(specFor(t, presets.Testspeed, append(strings.Fields(options), model)...))
		must(t, err)
		if got := j.(testspeedJob).model.Option.Solver; got != want {
			t.Errorf("%q chooses solver %d, want %d", options, got, want)
		}
	}
	for backend, want := range map[string]mjcf.Solver{"cudasim_newton": mjcf.Newton, "cudasim_cg": mjcf.CG, "cudasim_pgs": mjcf.PGS} {
		j, err := plan(specFor(t, presets.Runtime, "task=Isaac-Ant-Direct", "physics="+backend))
		must(t, err)
		if robot, err := j.(runtimeJob).task.Model(); err != nil || robot.Option.Solver != want {
			t.Errorf("%s: %v, or not solver %d", backend, err, want)
		}
	}
}
