package tasks

import (
	"cmp"
	"io/fs"
	"math"
	"strings"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/cudasim/sensors"
	"github.com/simbench/simbench/profiles/span"
)

// The files of a program that differ from task to task.
const settingsHeader, taskKernel = "task.h", "task_kernel.cuh"

// actuatedJoint is the joint that one action drives. It is all zeros for a tendon or a site.
type actuatedJoint struct {
	Qpos, Dof    int
	Lower, Upper float64
	RelativeGear float64 // to the strongest actuator's
}

type startCoordinate struct{ Qpos float64 }

// sensorConfig has Isaac Lab's history of three contact forces, and its scan of 17 x 11 heights.
func (t Task) sensorConfig() sensors.Config {
	threshold, _ := t.Settings["sensors.contact_threshold"].(float64)
	return sensors.Config{
		JointWrench: t.WrenchBodies,
		Contact:     sensors.ContactConfig{Bodies: t.ContactBodies, History: 3, Threshold: threshold},
		RayCaster: sensors.RayCasterConfig{
			Frame: sensors.Frame{Body: t.ScanningBody}, Size: [2]float64{1.6, 1}, Resolution: 0.1, Lift: 20, YawAligned: true,
			Geoms: []string{groundName},
		},
	}
}

// program returns the task's kernels, fused into one launch or split at each dt.
func (t Task) program(plan *physics.Plan, layout *sensors.Layout, split bool) (device.Program, error) {
	defer span.Begin("cudasim.tasks", "Program").End()
	main := "fused.cu"
	if split {
		main = "split.cu"
	}
	trees := []fs.FS{kernels}
	if !t.IsCustom() {
		trees = append(trees, builtinFiles)
	}
	program, err := plan.Program(t.ID, main, trees...)
	if err != nil {
		return program, err
	}
	var h device.Header
	t.writeSettings(&h)
	writeRobot(&h, plan.Model())
	if t.followsCommands() {
		t.writeGait(&h, plan.Model())
	}
	device.Declare[clock](&h)
	device.Declare[gait](&h)
	device.Declare[gaitArgs](&h)
	device.Declare[envArgs](&h)
	device.Declare[splitArgs](&h)
	program.Files[settingsHeader], program.Files[taskKernel] = h.String(), program.Files[t.Kernel]
	if err := layout.AddTo(program); err != nil || !t.IsCustom() {
		return program, err
	}
	return program, t.folder.addKernels(program, t.Kernel)
}

func constantName(key string) string { return strings.ToUpper(strings.ReplaceAll(key, ".", "_")) }

func (t Task) writeSettings(h *device.Header) {
	for _, key := range sortedKeys(t.Settings) {
		// The number of environments and the camera stay out, so that all sizes share one compiled kernel.
		if key != "scene.num_envs" && !isCameraSetting(key) {
			h.Constant(constantName(key), t.Settings[key])
		}
	}
	for _, key := range sortedKeys(t.Constants) {
		h.Constant(constantName(key), t.Constants[key])
	}
	h.Constant("CONTROL_PERIOD", t.controlPeriod())
	h.Constant("EPISODE_STEPS", t.EpisodeSteps())
	h.Constant("OBSERVATIONS", t.Observations)
	h.Constant("MEMORY", t.Memory)
	h.Constant("IS_CUSTOM", t.IsCustom())
}

func writeRobot(h *device.Header, model *mjcf.Model) {
	var strongest float64
	for _, a := range model.Actuators {
		strongest = max(strongest, math.Abs(a.Gear[0]))
	}
	actuated := make([]actuatedJoint, len(model.Actuators))
	for i, a := range model.Actuators {
		if a.Transmission == mjcf.OnJoint {
			j := model.Joints[a.Target]
			actuated[i] = actuatedJoint{j.FirstQpos, j.FirstDof, j.Limit.Range[0], j.Limit.Range[1], a.Gear[0] / cmp.Or(strongest, 1)}
		}
	}
	var start []startCoordinate
	for _, q := range model.Start().Qpos {
		start = append(start, startCoordinate{q})
	}
	device.Table(h, "actuated", actuated)
	device.Table(h, "start", start)
}
