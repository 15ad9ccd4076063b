package tasks

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/profiles/span"
)

// actuatedJoint is the joint that one action drives.
type actuatedJoint struct {
	Qpos, Dof    int
	Lower, Upper float64
	RelativeGear float64 // to the strongest actuator's
}

type (
	startCoordinate struct{ Qpos float64 }
	sensedBody      struct{ Link int }
)

// Program returns the task's kernels, fused into one launch or split at each dt.
func (t Task) Program(plan *physics.Plan, split bool) (device.Program, error) {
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
	if err := t.writeRobot(&h, plan); err != nil {
		return program, err
	}
	device.Declare[clock](&h)
	device.Declare[envArgs](&h)
	device.Declare[splitArgs](&h)
	program.Files["task.h"] = h.String()
	program.Files["task_kernel.cuh"] = program.Files[t.Kernel]
	return program, nil
}

func (t Task) writeSettings(h *device.Header) {
	for _, key := range slices.Sorted(maps.Keys(t.Settings)) {
		// The number of environments stays out, so that all sizes share one compiled kernel.
		if key != "scene.num_envs" {
			h.Constant(strings.ToUpper(strings.ReplaceAll(key, ".", "_")), t.Settings[key])
		}
	}
	h.Constant("CONTROL_PERIOD", t.controlPeriod())
	h.Constant("EPISODE_STEPS", t.EpisodeSteps())
	h.Constant("OBSERVATIONS", t.Observations)
	h.Constant("MEMORY", t.Memory)
}

func (t Task) writeRobot(h *device.Header, plan *physics.Plan) error {
	model := plan.Model()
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
	var sensed []sensedBody
	for _, name := range t.SensedBodies {
		body := slices.IndexFunc(model.Bodies, func(b mjcf.Body) bool { return b.Name == name && b.JointCount > 0 })
		if body < 0 {
			return fmt.Errorf("%s has no jointed body named %q", t.Robot, name)
		}
		sensed = append(sensed, sensedBody{plan.Mount(body).Link})
	}
	device.Table(h, "actuated", actuated)
	device.Table(h, "start", start)
	device.Table(h, "sensed", sensed)
	h.Constant("SENSED_BODIES", len(sensed))
	return nil
}
