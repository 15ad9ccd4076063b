package tasks

import (
	"errors"
	"math"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/physics"
)

// trial resets and steps one spare environment of a custom task, with room after its rows. A kernel
// that disagrees with its definition on their sizes would otherwise write over its neighbours.
type trial struct {
	task                          Task
	calls                         []device.Call
	observations, memory, rewards device.Buffer[float32]
}

const trialRoom = 4096

func (e *Env) newTrial(b blueprint, module device.Module, config Config) (*trial, error) {
	worlds, err := physics.NewWorlds(e.scope, b.plan, 1)
	if err != nil {
		return nil, err
	}
	spare := &Env{Worlds: worlds, Task: e.Task, scope: e.scope}
	args := spare.allocate(b.layout, config.Seed)
	unwritten := func(n int) []float32 { return slices.Repeat([]float32{float32(math.NaN())}, n) }
	t := &trial{
		task: e.Task, rewards: spare.Rewards,
		observations: device.Upload(e.scope, unwritten(e.Task.Observations+trialRoom)),
		memory:       device.Upload(e.scope, append(make([]float32, e.Task.Memory), unwritten(trialRoom)...)),
	}
	args.Observations, args.Memory = t.observations.Pointer(), t.memory.Pointer()
	spare.bind(module, args, config.Split)
	t.calls = append([]device.Call{spare.reset.Call}, spare.simulation...)
	return t, nil
}

func isNaN(x float32) bool { return math.IsNaN(float64(x)) }

// written returns how far into the row a kernel has written.
func written(row []float32) int {
	for len(row) > 0 && isNaN(row[len(row)-1]) {
		row = row[:len(row)-1]
	}
	return len(row)
}

func (t *trial) run() error {
	for _, call := range t.calls {
		if err := call.Run(); err != nil {
			return err
		}
	}
	observations, err1 := t.observations.ReadAll()
	memory, err2 := t.memory.ReadAll()
	rewards, err3 := t.rewards.ReadAll()
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	fault := func(format string, args ...any) error { return t.task.folder.fault(t.task.Kernel, 0, format, args...) }
	switch gap := slices.IndexFunc(observations, isNaN); {
	case written(memory) > t.task.Memory:
		return fault("it writes env.memory[%d], but %s has memory = %d", written(memory)-1, definitionFile, t.task.Memory)
	case written(observations) > t.task.Observations:
		return fault("it writes env.observations[%d], but %s has observations = %d", written(observations)-1, definitionFile, t.task.Observations)
	case gap < t.task.Observations:
		return fault("env.observations[%d] is not written or is NaN, and %s has observations = %d", gap, definitionFile, t.task.Observations)
	case isNaN(rewards[0]):
		return fault("the reward of the first step is NaN")
	}
	return nil
}
