package engine

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"codeberg.org/sbinet/npyio/npz"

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
