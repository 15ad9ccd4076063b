package engine

import (
	"errors"
	"regexp"
	"strconv"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/presets"
)

func TestTheSizeThatARefusalNamesFitsAndALittleMoreDoesNot(t *testing.T) {
	// The first fills its memory with few environments, and the second with more than are rehearsed.
	for task, memory := range map[string]int{cameraTask: 300e6, "Isaac-Cartpole-Direct": 200e6} {
		d, err := device.Open("", device.Options{Memory: memory})
		must(t, err)
		planned, err := plan(policySpec(t, presets.Training, t.TempDir(), "task="+task, "enable_cameras=true"))
		must(t, err)
		j := planned.(trainingJob)
		open := func(envs int) error {
			r, err := j.openRig(t.Context(), d, envs, j.addTrainer)
			if err != nil {
				return err
			}
			return r.close()
		}
		refusal, isInput := errors.AsType[InputError](open(1 << 20))
		if !isInput || !errors.Is(refusal, device.ErrOutOfMemory) {
			t.Fatalf("%s: %v", task, refusal)
		}
		most, err := strconv.Atoi(regexp.MustCompile(`\d+$`).FindString(refusal.Error()))
		must(t, err)
		must(t, open(most))
		if more := most*103/100 + 2; !errors.Is(open(more), device.ErrOutOfMemory) {
			t.Errorf("%v, but %d fit too", refusal, more)
		}
		must(t, d.Close())
	}
}
