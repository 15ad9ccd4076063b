package presets

import (
	"slices"
)

// Workflow is a kind of run.
type Workflow string

// The workflows.
const (
	Runtime   Workflow = "runtime"
	Training  Workflow = "training"
	Play      Workflow = "play"
	Startup   Workflow = "startup"
	Testspeed Workflow = "testspeed"

	Microbenchmark Workflow = "microbenchmark"
)

// Workflows lists them in the order in which they are offered.
func Workflows() []Workflow {
	return []Workflow{Runtime, Training, Play, Startup, Microbenchmark, Testspeed}
}

// Summary says what the workflow measures.
func (w Workflow) Summary() string {
	return map[Workflow]string{
		Runtime:   "Step a task's environments with random actions",
		Training:  "Train a policy on a task by PPO",
		Play:      "Step a task with a trained policy",
		Startup:   "Profile a fresh process from its start to a task's first step",
		Testspeed: "Step bare physics on any MJCF model",

		Microbenchmark: "Time a sensor's update, or an asset's writers and properties",
	}[w]
}

// Caveat says what the workflow's figure must not be taken for.
func (w Workflow) Caveat() string {
	return map[Workflow]string{
		Runtime:   "It is no training speed: there is no policy and no learning.",
		Training:  "A higher rate is not faster learning; the time to the pass mark is.",
		Play:      "It is no training speed: nothing is learned.",
		Startup:   "It says nothing of the rate once stepping has begun.",
		Testspeed: "It is no task's rate: there are no observations, rewards or resets.",

		Microbenchmark: "It is no share of a task's step, where the same work needs no launch or wait of its own.",
	}[w]
}

// HasTask reports whether the workflow runs a task.
func (w Workflow) HasTask() bool { return slices.Contains(onTasks, w) }

// Learns reports whether the workflow has a policy.
func (w Workflow) Learns() bool { return w == Training || w == Play }

// Command returns the words that select the workflow on the command line.
func (w Workflow) Command() []string {
	if !w.HasTask() {
		return []string{string(w)}
	}
	return []string{"benchmark", string(w)}
}
