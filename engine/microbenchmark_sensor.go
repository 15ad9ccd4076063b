package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/simbench/simbench/cudasim/sensors/bench"
	"github.com/simbench/simbench/engine/stopwatch"
	"github.com/simbench/simbench/presets"
)

// sensorScene is a scene to time, with what stands before the names of its phases.
type sensorScene struct {
	kind   bench.Kind
	prefix string
}

func (j microJob) scenes() (scenes []sensorScene) {
	kinds := map[string]bench.Kind{
		presets.ContactSensor: bench.Contact, presets.FrameTransformer: bench.FrameTransformer, presets.IMU: bench.IMU,
		presets.PVA: bench.PVA, presets.JointWrench: bench.JointWrench, "plane": bench.RaysOnPlane, "rough": bench.RaysOnRough,
	}
	if j.spec.Component != presets.RayCaster {
		return []sensorScene{{kinds[j.spec.Component], ""}}
	}
	for _, terrain := range j.spec.Terrains() {
		scenes = append(scenes, sensorScene{kinds[terrain], terrain + "_"})
	}
	return scenes
}

func (j microJob) sensorConfig() bench.Config {
	s := j.spec
	return bench.Config{
		Envs: s.Size(), Solver: solverOf(j.backend), PlainLaunch: s.DisableGraph, HistoryLength: s.HistoryLength,
		TargetFrames: s.TargetFrames, GridSize: s.GridSize, GridResolution: s.GridResolution,
	}
}

func (j microJob) checkSensor() error {
	for _, scene := range j.scenes() {
		if err := bench.Check(scene.kind, j.sensorConfig()); err != nil {
			return err
		}
	}
	return nil
}

func (r *microRun) timeSensor(ctx context.Context) error {
	const timingsEach = 2 // the sensor's, and the observer's
	r.planned = timingsEach * len(r.scenes())
	for _, s := range r.scenes() {
		scene, err := bench.New(ctx, r.device, s.kind, r.sensorConfig())
		if err != nil {
			return err
		}
		if err := errors.Join(r.timeScene(ctx, scene, s.prefix), scene.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (r *microRun) timeScene(ctx context.Context, scene *bench.Scene, prefix string) error {
	defer r.measuring(scene.Worlds)()
	r.describeSensor(scene)

	phase, operations := "sensor_update", []stopwatch.Operation{{Prepare: scene.Step, Call: scene.Update.Launch}}
	if r.spec.Component == presets.ContactSensor {
		update, read := stopwatch.Operation{Prepare: scene.Step, Call: scene.Contact.Advance}, stopwatch.Operation{Call: scene.Contact.Refresh}
		phase, operations = "sensor_cadence", append(slices.Repeat([]stopwatch.Operation{update}, r.spec.Decimation), read)
	}
	if err := r.time(ctx, prefix+phase, "", r.Warmup, operations...); err != nil {
		return err
	}
	if err := r.timeObserver(ctx, prefix, len(operations)); err != nil {
		return err
	}
	measures, err := scene.Validate()
	for _, m := range measures {
		r.noteValidation(prefix, m.Name, m.Value, m.Unit)
	}
	return invalid(errors.Join(err, undiverged(scene.Worlds)))
}

// describeSensor notes Isaac Lab's entries, in its order.
func (r *microRun) describeSensor(scene *bench.Scene) {
	note, s := r.result.Note, r.spec
	note("physics_variant", r.backend)
	note("label", s.RunLabel)
	note("device", r.device.Info.Name)
	note("num_envs", s.Size())
	note("num_steps", r.Samples)
	note("warmup_steps", r.Warmup)
	switch s.Component {
	case presets.ContactSensor:
		note("decimation", s.Decimation)
		note("history_length", s.HistoryLength)
	case presets.FrameTransformer:
		note("target_frames_per_env", scene.Rows)
	case presets.JointWrench:
		note("bodies_per_env", scene.Rows)
	case presets.RayCaster:
		note("grid_size", s.GridSize)
		note("grid_resolution", s.GridResolution)
		note("terrain", s.Terrain)
		note("rays_per_env", scene.Rows)
		note("rough_terrain_seed", int(bench.RoughSeed))
	default:
		note("sensor", s.Component)
	}
	note("mode", map[bool]string{false: "graph", true: "eager"}[s.DisableGraph])
}
