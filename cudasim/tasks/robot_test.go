package tasks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

func withRobot(t *testing.T, id, file string) Task {
	t.Helper()
	task, err := find(t, id).WithRobot(file)
	simtest.Must(t, err)
	return task
}

// editedRobot writes the built-in robot without its ground, and with pairs of old and new texts replaced.
func editedRobot(t *testing.T, edits ...string) string {
	text, err := builtinFiles.ReadFile("builtin/g1.xml")
	simtest.Must(t, err)
	bare, _, _ := strings.Cut(strings.Replace(string(text), `type="plane"`, `type="plane" contype="0" conaffinity="0"`, 1), "<actuator>")
	file := filepath.Join(t.TempDir(), "robot.xml")
	simtest.Must(t, os.WriteFile(file, []byte(strings.NewReplacer(edits...).Replace(bare+"</mujoco>")), 0o600))
	return file
}

func TestAFileGetsTheTasksGroundGainsAndPose(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		task := withRobot(t, flat, editedRobot(t, `integrator="implicitfast"`, `gravity="0 0 -1"`, `friction="0.8"`, `friction="0.3"`))
		own, given := newEnv(t, d, find(t, flat), Config{Envs: 4}), newEnv(t, d, task, Config{Envs: 4})
		stepRandomly(t, own, 20)
		stepRandomly(t, given, 20)
		simtest.Near(t, "observations", read(t, given.Observations), read(t, own.Observations), 1e-4)
		if task.RobotName() != "robot.xml" || own.Task.RobotName() != "built-in g1.xml" || given.Model.Hash == own.Model.Hash {
			t.Errorf("the robots are %q and %q", task.RobotName(), own.Task.RobotName())
		}
	})
}

func TestAnUnfitRobotIsRefused(t *testing.T) {
	for want, edits := range map[string][]string{
		`needs a joint named "left_knee_joint"`: {"left_knee_joint", "knee"},
		`needs a body named "torso_link"`:       {"torso_link", "chest"},
		"first joint is free":                   {"<freejoint/>", ""},
		`joint "thumb" is not one of the 29`:    {`<joint name="left_wrist_yaw_joint"`, `<joint name="thumb" axis="1 0 0"/><joint name="left_wrist_yaw_joint"`},
		"to be a hinge with a range":            {`range="-5 165"`, ""},
		"has no geom that collides":             {`class="solid" size="0.02"`, `size="0.02"`},
		"not a scene":                           {"<worldbody>", `<worldbody><geom size="1"/>`},
		"mocap":                                 {"</worldbody>", `<body mocap="true"/></worldbody>`},
	} {
		if _, err := withRobot(t, flat, editedRobot(t, edits...)).Model(); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "robot.xml") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if _, err := find(t, "Isaac-Ant-Direct").WithRobot("robot.xml"); err == nil {
		t.Error("the ant takes a file")
	}
}

// The two robots share their figures, so they move alike until their different feet land.
func TestUnitreesFileRuns(t *testing.T) {
	task := withRobot(t, rough, simtest.Shared(t, "models/mjwarp_g1/unitree_g1_mjlab.xml"))
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		own, given := newEnv(t, d, find(t, rough), Config{Envs: 5}), newEnv(t, d, task, Config{Envs: 5})
		simtest.Near(t, "first observations", read(t, given.Observations), read(t, own.Observations), 1e-4)
		stepRandomly(t, own, 1)
		stepRandomly(t, given, 1)
		simtest.Near(t, "positions", read(t, given.Qpos)[:36], read(t, own.Qpos)[:36], 1e-3)
		stepRandomly(t, given, 200)
		if metrics := soundMetrics(t, given); metrics["Episode_Termination/base_contact"] != 1 {
			t.Error(metrics)
		}
	})
}
