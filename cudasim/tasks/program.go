package tasks

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/cudasim/sensors"
	"github.com/simbench/simbench/profiles/span"
)

// actuatedJoint is the joint that one action drives.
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
	program, err := plan.Program(t.ID, main, files)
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
	program.Files["task.h"] = h.String()
	program.Files["task_kernel.cuh"] = program.Files[t.Kernel]
	return program, layout.AddTo(program)
}

func constantName(key string) string { return strings.ToUpper(strings.ReplaceAll(key, ".", "_")) }

func (t Task) writeSettings(h *device.Header) {
	for _, key := range slices.Sorted(maps.Keys(t.Settings)) {
		// The number of environments and the camera stay out, so that all sizes share one compiled kernel.
		if key != "scene.num_envs" && !isCameraSetting(key) {
			h.Constant(constantName(key), t.Settings[key])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(t.Constants)) {
		h.Constant(constantName(key), t.Constants[key])
	}
	h.Constant("CONTROL_PERIOD", t.controlPeriod())
	h.Constant("EPISODE_STEPS", t.EpisodeSteps())
	h.Constant("OBSERVATIONS", t.Observations)
	h.Constant("MEMORY", t.Memory)
}

func writeRobot(h *device.Header, model *mjcf.Model) {
	var strongest float64
	for _, a := range model.Actuators {
		strongest = max(strongest, math.Abs(a.Gear[0]))
	}
	var actuated []actuatedJoint
	for _, a := range model.Actuators {
		j := model.Joints[a.Target]
		actuated = append(actuated, actuatedJoint{j.FirstQpos, j.FirstDof, j.Limit.Range[0], j.Limit.Range[1], a.Gear[0] / strongest})
	}
	var start []startCoordinate
	for _, q := range append(slices.Clip(model.Keyframes), model.Rest())[0].Qpos {
		start = append(start, startCoordinate{q})
	}
	device.Table(h, "actuated", actuated)
	device.Table(h, "start", start)
}
