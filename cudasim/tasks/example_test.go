package tasks_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/tasks"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Step environments with your own policy: here, linear feedback that balances the pole.
func ExampleEnv_Step() {
	d, err := device.Open("cpu", device.Options{}) // "" is the first GPU, if there is one
	check(err)
	task, err := tasks.Find("Isaac-Cartpole-Direct")
	check(err)
	env, err := tasks.New(context.Background(), d, task, tasks.Config{Envs: 16, Seed: 1})
	check(err)
	check(env.Reset())

	observations, actions := make([]float32, env.Observations.Len()), make([]float32, env.Actions.Len())
	for range task.EpisodeSteps() - 1 {
		check(env.Observations.Read(0, observations))
		for i := range actions {
			row := observations[i*task.Observations:]
			cart, pole, cartSpeed, poleSpeed := row[0], row[1], row[2], row[3]
			actions[i] = 0.05*cart - 1.2*pole + 0.2*cartSpeed - 0.25*poleSpeed
		}
		check(env.Actions.Write(0, actions))
		check(env.Step())
	}

	upright := 0
	for i := range env.Count {
		if math.Abs(float64(observations[i*task.Observations+1])) < 0.05 {
			upright++
		}
	}
	fmt.Println(upright, "of", env.Count, "poles stand")
	check(errors.Join(env.Close(), d.Close()))
	// Output: 16 of 16 poles stand
}

// Add a task from its folder. Spec.Task and --task take the folder too.
func ExampleLoad() {
	task, err := tasks.Load("../../docs/pendulum")
	check(err)
	d, err := device.Open("cpu", device.Options{})
	check(err)
	env, err := tasks.New(context.Background(), d, task, tasks.Config{Envs: 2})
	check(err)
	check(env.Reset())

	steps := 0
	for timedOut := []bool{false}; !timedOut[0]; steps++ {
		check(errors.Join(env.DrawActions(), env.Step(), env.TimedOut.Read(0, timedOut)))
	}
	fmt.Println(task.ID, "times out after", steps, "steps")
	check(errors.Join(env.Close(), d.Close()))
	// Output: Pendulum-Swingup times out after 150 steps
}
