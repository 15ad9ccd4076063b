package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output"
)

// A whole run of a slow model in many worlds takes minutes. So a survey samples the states of one
// short run, and times a few steps from those at each size.
const (
	surveySteps, surveySamples, sampledWorlds = 1000, 16, 4
	surveyNoise, noiseSeconds                 = 0.3, 0.1
	timedSteps, timeLimit                     = 8, 200 * time.Millisecond
)

var surveyWorlds = []int{64, 4096, 65536}

func survey(paths []string) (err error) {
	d, err := device.Open("cuda:0", device.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.Close()) }()
	fmt.Printf("%-20s %-5s %-7s steps/s at %v worlds\n", "Model", "Dofs", "Solver", surveyWorlds)
	for _, path := range paths {
		model, err := mjcf.Compile(path)
		if err == nil {
			err = surveyModel(d, model, filepath.Base(path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func surveyModel(d *device.Device, model *mjcf.Model, name string) error {
	model.Option.Solver = mjcf.Newton
	states, err := withWorlds(d, model, sampledWorlds, sampleStates)
	if err != nil {
		return err
	}
	for i, solver := range []mjcf.Solver{mjcf.Newton, mjcf.CG, mjcf.PGS} {
		model.Option.Solver = solver
		fmt.Printf("%-20s %-5d %-7s", output.Printable(name), len(model.Dofs), []string{"Newton", "CG", "PGS"}[i])
		for _, worlds := range surveyWorlds {
			rate, err := withWorlds(d, model, worlds, func(sim *physics.Sim, noise *physics.Noise) (float64, error) { return rateFrom(sim, noise, states) })
			if err != nil {
				return err
			}
			fmt.Printf(" %-9s", output.Scaled(rate))
		}
		fmt.Println()
	}
	return nil
}

func withWorlds[T any](d *device.Device, model *mjcf.Model, worlds int, use func(*physics.Sim, *physics.Noise) (T, error)) (result T, err error) {
	sim, err := physics.New(context.Background(), d, model, physics.Config{Worlds: worlds})
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, sim.Close()) }()
	start := model.Start()
	noise, err := sim.NewNoise(start.Ctrl, surveyNoise, noiseSeconds)
	if err = errors.Join(err, sim.SetAll(start)); err != nil {
		return result, err
	}
	result, err = use(sim, noise)
	totals, totalsErr := sim.Totals()
	if totals.Diverged > 0 {
		totalsErr = fmt.Errorf("%d worlds diverged", totals.Diverged)
	}
	return result, errors.Join(err, totalsErr)
}

func stateOf(sim *physics.Sim) []device.Buffer[float32] {
	return []device.Buffer[float32]{sim.Qpos, sim.Qvel, sim.Act, sim.Ctrl, sim.WarmStart}
}

func sampleStates(sim *physics.Sim, noise *physics.Noise) ([][]float32, error) {
	states := make([][]float32, len(stateOf(sim)))
	for range surveySamples {
		for range surveySteps / surveySamples {
			if err := errors.Join(noise.Apply(), sim.Step()); err != nil {
				return nil, err
			}
		}
		for i, buffer := range stateOf(sim) {
			values, err := buffer.ReadAll()
			if err != nil {
				return nil, err
			}
			states[i] = append(states[i], values...)
		}
	}
	return states, nil
}

// rateFrom is the median of the first steps from the states.
func rateFrom(sim *physics.Sim, noise *physics.Noise, states [][]float32) (float64, error) {
	for i, buffer := range stateOf(sim) {
		if err := buffer.Write(0, slices.Repeat(states[i], sim.Count/(surveySamples*sampledWorlds))); err != nil {
			return 0, err
		}
	}
	var times []time.Duration
	for began := time.Now(); len(times) < timedSteps && time.Since(began) < timeLimit; {
		err := noise.Apply()
		start := time.Now()
		if err = errors.Join(err, sim.Step()); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return float64(sim.Count) / times[(len(times)-1)/2].Seconds(), nil
}
