package learn

import (
	"context"
	"math"

	"github.com/simbench/simbench/cudasim/device"
)

// Environment is the arrays through which an agent meets a task, with a row for each environment.
type Environment struct {
	Observations, Actions, Rewards device.Buffer[float32]
	// Succeeded is read only where an episode has ended. Without it, a time-out is a success.
	Terminated, TimedOut, Succeeded device.Buffer[bool]
}

func (e Environment) count() int        { return e.Rewards.Len() }
func (e Environment) observations() int { return e.Observations.Len() / e.count() }
func (e Environment) actions() int      { return e.Actions.Len() / e.count() }

// agent is what training and play share: the parameters, and a pass over all environments.
type agent struct {
	pass
	recipe   Recipe
	args     args
	weights  device.Buffer[float32]
	observed device.Buffer[moments]
	episodes device.Buffer[episodeLog]
}

func (a *agent) build(ctx context.Context, d *device.Device, env Environment, n network, training bool) error {
	program, err := newProgram(n, a.recipe, training, d.Info.GPU != nil)
	if err != nil {
		return err
	}
	a.network, a.rows, a.module = n, env.count(), a.scope.Load(ctx, program)
	a.weights = device.Alloc[float32](a.scope, n.size())
	a.observed = device.Alloc[moments](a.scope, env.observations())
	a.episodes = device.Alloc[episodeLog](a.scope, a.rows)
	a.parameters = a.weights.Pointer()
	if env.Succeeded.Len() == 0 {
		env.Succeeded = env.TimedOut
	}
	a.args = args{
		Env: envArgs{
			env.Observations.Pointer(), env.Actions.Pointer(), env.Rewards.Pointer(), env.Terminated.Pointer(), env.TimedOut.Pointer(), env.Succeeded.Pointer(),
		},
		Episodes: a.episodes.Pointer(), Parameters: a.parameters, ObservationMoments: a.observed.Pointer(), Envs: int32(a.rows),
	}
	return a.prepare(&a.args)
}

// Close frees the agent.
func (a *agent) Close() error { return a.scope.Close() }

// Spread describes some finished episodes. Std divides by n - 1.
type Spread struct{ Mean, Std, Peak float64 }

// Episodes sums up finished episodes. With a Count of 0 the rest means nothing.
type Episodes struct {
	Count          int
	Reward, Length Spread
	// Success is the share that the task calls successes.
	Success float64
}

// Episodes returns those that ended in the latest rollout, or in play since the start.
func (a *agent) Episodes() (Episodes, error) {
	logs, err := a.episodes.ReadAll()
	var count, succeeded int
	var rewards, lengths tally
	merge := func(into *tally, from tally) {
		if into.Sum, into.Squares = into.Sum+from.Sum, into.Squares+from.Squares; count == 0 || from.Peak > into.Peak {
			into.Peak = from.Peak
		}
	}
	for _, log := range logs {
		if log.Finished > 0 {
			merge(&rewards, log.Rewards)
			merge(&lengths, log.Lengths)
			count, succeeded = count+int(log.Finished), succeeded+int(log.Succeeded)
		}
	}
	n := float64(max(1, count))
	spread := func(t tally) Spread {
		mean := float64(t.Sum) / n
		return Spread{mean, math.Sqrt(max(0, float64(t.Squares)-n*mean*mean) / max(1, n-1)), float64(t.Peak)}
	}
	return Episodes{count, spread(rewards), spread(lengths), float64(succeeded) / n}, err
}

// Normalizer is running statistics. A value x becomes (x - Mean) / Scale.
type Normalizer struct {
	Count                 float64
	Mean, Variance, Scale []float64
}

// freshNormalizer has seen nothing. All but rsl_rl's count its starting values as one sample.
func freshNormalizer(r Recipe, columns int) *Normalizer {
	n := &Normalizer{Mean: make([]float64, columns)}
	if r.ObsStatistics == "first_epoch" {
		n.Count = 1
	}
	for range columns {
		n.Variance, n.Scale = append(n.Variance, 1), append(n.Scale, math.Sqrt(1+r.Epsilon[0])+r.Epsilon[1])
	}
	return n
}

func (n *Normalizer) write(to device.Buffer[moments]) error {
	if n == nil {
		return nil
	}
	columns := make([]moments, len(n.Mean))
	for i := range columns {
		columns[i] = moments{device.Double(n.Count), device.Double(n.Mean[i]), device.Double(n.Variance[i]), float32(n.Mean[i]), float32(1 / n.Scale[i])}
	}
	return to.Write(0, columns)
}

func readNormalizer(from device.Buffer[moments], used bool) (*Normalizer, error) {
	if !used {
		return nil, nil
	}
	columns, err := from.ReadAll()
	n := &Normalizer{}
	for _, c := range columns {
		n.Count, n.Mean, n.Variance = float64(c.Count), append(n.Mean, float64(c.Mean)), append(n.Variance, float64(c.Variance))
		n.Scale = append(n.Scale, 1/float64(c.InverseScale))
	}
	return n, err
}
