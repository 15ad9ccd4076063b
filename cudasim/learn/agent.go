package learn

import (
	"context"
	"fmt"
	"math"

	"github.com/simbench/simbench/cudasim/device"
)

// Environment is the arrays through which an agent meets a task, with a row for each environment.
type Environment struct {
	Observations, Actions, Rewards device.Buffer[float32]
	// Succeeded is read only where an episode has ended. Without it, a time-out is a success.
	Terminated, TimedOut, Succeeded device.Buffer[bool]
	// Images are [environment][channel][row][column], for a task with a camera. Only a separate critic
	// then sees the Observations.
	Images     device.Buffer[device.Half]
	ImageShape ImageShape
}

func (e Environment) count() int { return e.Rewards.Len() }

func (e Environment) shape() Shape {
	return Shape{e.Observations.Len() / e.count(), e.Actions.Len() / e.count(), e.ImageShape}
}

// agent is what training and play share: the parameters, and the passes over all environments.
type agent struct {
	model
	scope   *device.Scope
	recipe  Recipe
	args    args
	passes  []pass // of each network
	encoder encoder
	// stored holds the images that the agent has seen, cut into cells: a rollout's, or in play a step's.
	images   device.Pointer[device.Half]
	stored   device.Pointer[octet]
	weights  device.Buffer[float32]
	observed device.Buffer[moments]
	episodes device.Buffer[episodeLog]
}

func (a *agent) build(ctx context.Context, d *device.Device, env Environment, training bool) (err error) {
	if a.model, err = newModel(a.recipe, env.shape(), training); err != nil {
		return err
	}
	envs := env.count()
	if env.Images.Len() != envs*env.ImageShape.size() {
		return fmt.Errorf("%d numbers are not %d images of %v", env.Images.Len(), envs, env.ImageShape)
	}
	a.weights = device.Alloc[float32](a.scope, a.size())
	a.observed = device.Alloc[moments](a.scope, env.shape().Observations)
	a.episodes = device.Alloc[episodeLog](a.scope, envs)
	if env.Succeeded.Len() == 0 {
		env.Succeeded = env.TimedOut
	}
	a.args = args{
		Env: envArgs{
			env.Observations.Pointer(), env.Actions.Pointer(), env.Rewards.Pointer(), env.Terminated.Pointer(), env.TimedOut.Pointer(), env.Succeeded.Pointer(),
		},
		Episodes: a.episodes.Pointer(), Parameters: a.weights.Pointer(), ObservationMoments: a.observed.Pointer(), Envs: int32(envs),
	}
	for _, n := range a.networks {
		program, err := newProgram(a.model, n, a.recipe, training, d.Info.GPU != nil)
		if err != nil {
			return err
		}
		p := pass{network: n, scope: a.scope, module: a.scope.Load(ctx, program), parameters: a.args.Parameters.Add(n.start)}
		if err := p.prepare(envs); err != nil {
			return err
		}
		a.passes = append(a.passes, p)
	}
	return a.buildEncoder(ctx, d, env, training)
}

func (a *agent) buildEncoder(ctx context.Context, d *device.Device, env Environment, training bool) error {
	if len(a.convolutions) == 0 {
		return nil
	}
	steps := 1
	if training {
		steps += a.recipe.Rollout
	}
	a.images, a.stored = env.Images.Pointer(), device.Alloc[octet](a.scope, steps*env.count()*a.convolutions[0].mapSize()).Pointer()
	for layer, c := range a.convolutions {
		program, err := newConvolutionProgram(a.model, layer, a.recipe, training, d.Info.Lanes)
		if err != nil {
			return err
		}
		a.encoder = append(a.encoder, encoderLayer{convolution: c, module: a.scope.Load(ctx, program)})
	}
	a.encoder.allocateFilters(a.scope, a.args.Parameters)
	a.encoder = a.encoder.feeding(a.passes[0])
	return a.scope.Err()
}

// acting returns the calls that act at a step of a rollout.
func (a *agent) acting(at args) (calls []device.Call) {
	calls = a.encoder.on(a.stored, int(at.Step)*int(at.Envs), device.Pointer[int32]{}).looking(a.images)
	for _, p := range a.passes {
		calls = append(calls, p.acting(at)...)
	}
	return calls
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
