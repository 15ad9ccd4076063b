package engine

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/sensors/bench"
	"github.com/simbench/simbench/presets"
)

func TestAFailedValidationIsAFailureAndLeavesNoResult(t *testing.T) {
	spec := specFor(t, presets.Microbenchmark, "component=contact_sensor", "num_envs=3", "num_steps=2", "warmup_steps=0")
	j, err := planMicrobenchmark(spec, presets.Selection{Backend: presets.DefaultBackend})
	must(t, err)
	result, err := j.measure(t.Context(), nil, func(r *microRun, ctx context.Context) error {
		scene, err := bench.New(ctx, r.device, bench.Contact, r.sensorConfig())
		if err != nil {
			return err
		}
		const height = 2 // of the first cube, in its position
		return errors.Join(scene.Qpos.Write(height, []float32{100}), r.timeScene(ctx, scene, ""), scene.Close())
	})
	_, isInput := errors.AsType[InputError](err)
	if err == nil || isInput || !strings.Contains(err.Error(), "validation failed, so no result is written: Sensors in Contact is 2, and should be 3") {
		t.Errorf("with a cube in the air, got %v", err)
	}
	if files, _ := os.ReadDir(spec.OutputPath); result != nil || len(files) > 0 {
		t.Errorf("got the result %v and the files %v", result, files)
	}
}
