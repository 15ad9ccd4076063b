package learn

import (
	"bytes"
	"errors"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/tasks"
)

const cartpoleTask = "Isaac-Cartpole-Direct"

func environmentOf(env *tasks.Env) Environment {
	return Environment{
		Observations: env.Observations, Actions: env.Actions, Rewards: env.Rewards, Terminated: env.Terminated, TimedOut: env.TimedOut, Succeeded: env.Succeeded,
		Images: env.Images, ImageShape: ImageShape(env.Task.ImageShape()),
	}
}

// trainCartpole returns the last rollout's episodes, and the checkpoint.
func trainCartpole(t *testing.T, d *device.Device, id string, seed uint64, iterations int) (Episodes, []byte) {
	task, err := tasks.Find(id)
	simtest.Must(t, err)
	env, err := tasks.New(t.Context(), d, task, tasks.Config{Envs: 512, Seed: seed})
	simtest.Must(t, err)
	simtest.Close(t, env)
	simtest.Must(t, errors.Join(env.Reset(), env.ScatterEpisodes(seed)))
	trainer := newTrainer(t, d, environmentOf(env), recipeWith(t, "rsl_rl", task.ID, ""), seed)
	for range iterations {
		simtest.Must(t, errors.Join(trainer.Collect(env.Step), trainer.Update()))
	}
	episodes, err := trainer.Episodes()
	simtest.Must(t, err)
	checkpoint, err := trainer.Checkpoint()
	simtest.Must(t, err)
	data, err := checkpoint.Encode()
	simtest.Must(t, err)
	return episodes, data
}

// Random actions earn about -16, and a perfect episode 5.
func TestTheCartpoleLearns(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		episodes, _ := trainCartpole(t, d, cartpoleTask, 1, 100)
		if t.Logf("%+v", episodes); !(episodes.Reward.Mean > 4) || episodes.Count == 0 {
			t.Error("it did not")
		}
	})
}

func TestTheCartpoleLearnsFromPixels(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		if d.Info.GPU == nil {
			t.Skip("it would take hours")
		}
		episodes, _ := trainCartpole(t, d, cameraTask, 42, 80)
		if t.Logf("%+v", episodes); !(episodes.Reward.Mean > 4) || episodes.Count == 0 {
			t.Error("it did not")
		}
	})
}

func TestOneSeedGivesOneCheckpoint(t *testing.T) {
	eachPass(t, func(t *testing.T, d *device.Device) {
		_, first := trainCartpole(t, d, cartpoleTask, 5, 3)
		_, again := trainCartpole(t, d, cartpoleTask, 5, 3)
		_, other := trainCartpole(t, d, cartpoleTask, 6, 3)
		if !bytes.Equal(first, again) || bytes.Equal(first, other) {
			t.Error("the checkpoint does not follow the seed")
		}
	})
}
