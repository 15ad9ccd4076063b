package learn

import (
	"context"
	"errors"
	"math"

	"github.com/simbench/simbench/cudasim/device"
)

// Trainer runs PPO. An iteration is Collect and then Update.
type Trainer struct {
	agent
	minibatches int

	gradients, firstMoments, secondMoments device.Buffer[float32]
	valued                                 device.Buffer[moments]
	progress                               device.Buffer[progress]
	rollout                                map[string]device.Buffer[float32]
	endings                                device.Buffer[uint8]
	partials                               device.Buffer[tally]

	// acts[t] records step t - 1 and chooses step t's actions. The last only finds the final values.
	acts   []device.Graph
	update device.Graph
}

// NewTrainer starts from random weights.
func NewTrainer(ctx context.Context, d *device.Device, env Environment, recipe Recipe, seed uint64) (*Trainer, error) {
	t := &Trainer{agent: agent{pass: pass{scope: d.NewScope()}, recipe: recipe}}
	if err := t.assemble(ctx, d, env, seed); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Trainer) assemble(ctx context.Context, d *device.Device, env Environment, seed uint64) error {
	r := t.recipe
	if err := r.Check(); err != nil {
		return err
	}
	minibatches, rows, err := r.Split(env.count())
	if err != nil {
		return err
	}
	nets := 2
	if r.SharedTrunk {
		nets = 1
	}
	if err := t.build(ctx, d, env, newNetwork(env.observations(), r.Hidden, env.actions(), nets), true); err != nil {
		return err
	}
	t.minibatches, t.args.Minibatches, t.args.Seed = minibatches, int32(minibatches), seed
	t.allocate()
	t.captureActs()
	if err := t.captureUpdate(rows); err != nil {
		return err
	}
	return t.Restore(&Checkpoint{
		Iteration: -1, Weights: t.initialWeights(r, seed), LearningRate: r.LearningRate,
		Observations: freshNormalizer(r, env.observations()), Values: freshNormalizer(r, 1),
	})
}

func (t *Trainer) allocate() {
	a, samples := &t.args, t.rows*t.recipe.Rollout
	t.rollout = map[string]device.Buffer[float32]{}
	keep := func(name string, length int) floats {
		t.rollout[name] = device.Alloc[float32](t.scope, length)
		return t.rollout[name].Pointer()
	}
	a.Observations, a.Actions, a.Means = keep("observations", samples*t.sizes[0]), keep("actions", samples*t.actions), keep("means", samples*t.actions)
	a.LogProbabilities, a.Values, a.Rewards = keep("log_probabilities", samples), keep("values", samples+t.rows), keep("rewards", samples)
	a.Advantages, a.Returns, a.Sigmas = keep("advantages", samples), keep("returns", samples), keep("sigmas", t.minibatches*t.actions)
	t.endings, t.progress, t.valued = device.Alloc[uint8](t.scope, samples), device.Alloc[progress](t.scope, 1), device.Alloc[moments](t.scope, 1)
	a.Endings, a.Progress, a.ValueMoments = t.endings.Pointer(), t.progress.Pointer(), t.valued.Pointer()
	a.Order, a.AdvantageMoments = device.Alloc[int32](t.scope, samples).Pointer(), device.Alloc[moments](t.scope, 1).Pointer()
	t.partials = device.Alloc[tally](t.scope, itemsFor(samples, momentRows)*t.sizes[0])
	for _, buffer := range []*device.Buffer[float32]{&t.gradients, &t.firstMoments, &t.secondMoments} {
		*buffer = device.Alloc[float32](t.scope, t.size())
	}
	a.Gradients, a.FirstMoments, a.SecondMoments = t.gradients.Pointer(), t.firstMoments.Pointer(), t.secondMoments.Pointer()
}

// measure returns the calls that take some rows into running moments.
func (t *Trainer) measure(of momentsArgs) []device.Call {
	of.Partials = t.partials.Pointer()
	return []device.Call{
		device.Bind(t.module, "sumColumns", &of, itemsFor(int(of.Rows), momentRows)*int(of.Columns)),
		device.Bind(t.module, "mergeMoments", &of, int(of.Columns)),
	}
}

func (t *Trainer) captureActs() {
	r, a := t.recipe, t.args
	for a.Step = range int32(r.Rollout + 1) {
		var calls []device.Call
		if a.Step > 0 && r.ObsNormalization && r.ObsStatistics == "each_step" {
			calls = t.measure(momentsArgs{
				Data: a.Env.Observations, Into: a.ObservationMoments, Rows: a.Envs, Columns: int32(t.sizes[0]), Clip: float32(r.ClipObservations),
			})
		}
		t.acts = append(t.acts, t.scope.Capture(append(calls, t.acting(a)...)...))
	}
}

// targets returns the calls that turn a rollout into advantages and returns.
func (t *Trainer) targets() []device.Call {
	r, a := t.recipe, t.args
	samples := a.Envs * int32(r.Rollout)
	calls := []device.Call{device.Bind(t.module, "beginUpdate", &a, 1), t.overGroups("estimateAdvantages", a, 1)}
	for _, data := range []floats{a.Values, a.Returns} {
		if of := (momentsArgs{Data: data, Into: a.ValueMoments, Rows: samples, Columns: 1}); r.ValueNormalization {
			calls = append(append(calls, t.measure(of)...), device.Bind(t.module, "normalizeInPlace", &of, itemsFor(int(samples), group)))
		}
	}
	if !r.MinibatchAdvantages {
		calls = append(calls, t.measure(momentsArgs{Data: a.Advantages, Into: a.AdvantageMoments, Rows: samples, Columns: 1, OfAdvantages: true})...)
	}
	return calls
}

// captureUpdate makes the whole update one graph.
func (t *Trainer) captureUpdate(rows int) error {
	r, a, batch := t.recipe, t.args, t.pass
	batch.rows = rows
	if err := batch.prepare(&a); err != nil {
		return err
	}
	batch.prepareGradients(&a)
	const lossStatistics, bookkeepers = 3, 2
	parts := t.nets*t.netSize()/t.slice() + t.actions
	a.Statistics = device.Alloc[float32](t.scope, (t.actions+lossStatistics)*itemsFor(rows, group)).Pointer()
	a.Squares = device.Alloc[float32](t.scope, parts).Pointer()

	calls := t.targets()
	add := func(kernel string, items int) { calls = append(calls, device.Bind(t.module, kernel, new(a), items)) }
	for a.Epoch = range int32(r.Epochs) {
		if a.Epoch == 0 || r.MinibatchOrder == "shuffle_each_epoch" {
			add("chooseSamples", itemsFor(t.rows*r.Rollout, group))
		}
		for a.Minibatch = range a.Minibatches {
			order := a.Order.Add(int(a.Minibatch) * rows)
			if r.ObsNormalization && r.ObsStatistics == "first_epoch" && a.Epoch == 0 {
				calls = append(calls, t.measure(momentsArgs{Data: a.Observations, Order: order, Into: a.ObservationMoments, Rows: a.Rows, Columns: int32(t.sizes[0])})...)
			}
			if r.MinibatchAdvantages {
				calls = append(calls, t.measure(momentsArgs{Data: a.Advantages, Order: order, Into: a.AdvantageMoments, Rows: a.Rows, Columns: 1, OfAdvantages: true})...)
			}
			calls = append(calls, batch.differentiating(a)...)
			add("reduceGradients", bookkeepers+parts)
			add("adam", min(adamItems, t.size()/block))
		}
	}
	t.update = t.scope.Capture(calls...)
	return t.scope.Err()
}

// Collect gathers a rollout. step must advance the environments under their actions.
func (t *Trainer) Collect(step func() error) error {
	for _, act := range t.acts[:t.recipe.Rollout] {
		if err := act.Run(); err != nil {
			return err
		}
		if err := step(); err != nil {
			return err
		}
	}
	return t.acts[t.recipe.Rollout].Run()
}

// Update learns from the rollout, and returns when that is done.
func (t *Trainer) Update() error { return t.update.Run() }

// Report describes the latest update. The losses are means over its minibatches, without their
// coefficients.
type Report struct {
	Surrogate, ValueLoss, Entropy, KL float64
	LearningRate, MeanStd             float64
}

// Report reads the device.
func (t *Trainer) Report() (Report, error) {
	var p [1]progress
	parameters := make([]float32, t.actions)
	err := errors.Join(t.progress.Read(0, p[:]), t.weights.Read(t.nets*t.netSize(), parameters))
	var std float64
	for _, parameter := range parameters {
		if t.recipe.StdParameter == "std" {
			std += float64(parameter)
		} else {
			std += math.Exp(float64(parameter))
		}
	}
	mean := func(sum float32) float64 { return float64(sum) / float64(t.minibatches*t.recipe.Epochs) }
	sums := p[0].Sums
	return Report{mean(sums.Surrogate), mean(sums.Value), mean(sums.Entropy), mean(sums.Divergence), float64(p[0].LearningRate), std / float64(t.actions)}, err
}
