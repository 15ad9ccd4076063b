package learn

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/divide"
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
	t := &Trainer{agent: agent{scope: d.NewScope(), recipe: recipe}}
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
	if err := t.build(ctx, d, env, true); err != nil {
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
		Observations: freshNormalizer(r, t.observed.Len()), Values: freshNormalizer(r, 1),
	})
}

func (t *Trainer) allocate() {
	a, samples := &t.args, int(t.args.Envs)*t.recipe.Rollout
	t.rollout = map[string]device.Buffer[float32]{}
	keep := func(name string, length int) floats {
		t.rollout[name] = device.Alloc[float32](t.scope, length)
		return t.rollout[name].Pointer()
	}
	a.Observations, a.Actions, a.Means = keep("observations", samples*t.observed.Len()), keep("actions", samples*t.actions), keep("means", samples*t.actions)
	a.LogProbabilities, a.Values, a.Rewards = keep("log_probabilities", samples), keep("values", samples+int(a.Envs)), keep("rewards", samples)
	a.Advantages, a.Returns, a.Sigmas = keep("advantages", samples), keep("returns", samples), keep("sigmas", t.minibatches*t.actions)
	t.endings, t.progress, t.valued = device.Alloc[uint8](t.scope, samples), device.Alloc[progress](t.scope, 1), device.Alloc[moments](t.scope, 1)
	a.Endings, a.Progress, a.ValueMoments = t.endings.Pointer(), t.progress.Pointer(), t.valued.Pointer()
	a.Order, a.AdvantageMoments = device.Alloc[int32](t.scope, samples).Pointer(), device.Alloc[moments](t.scope, 1).Pointer()
	t.partials = device.Alloc[tally](t.scope, divide.Up(samples, momentRows)*t.observed.Len())
	for _, buffer := range []*device.Buffer[float32]{&t.gradients, &t.firstMoments, &t.secondMoments} {
		*buffer = device.Alloc[float32](t.scope, t.size())
	}
	a.Gradients, a.FirstMoments, a.SecondMoments = t.gradients.Pointer(), t.firstMoments.Pointer(), t.secondMoments.Pointer()
}

// measure returns the calls that take some rows into running moments.
func (t *Trainer) measure(of momentsArgs) []device.Call {
	of.Partials = t.partials.Pointer()
	return []device.Call{
		device.Bind(t.passes[0].module, "sumColumns", &of, divide.Up(int(of.Rows), momentRows)*int(of.Columns)),
		device.Bind(t.passes[0].module, "mergeMoments", &of, int(of.Columns)),
	}
}

func (t *Trainer) captureActs() {
	r, a := t.recipe, t.args
	for a.Step = range int32(r.Rollout + 1) {
		var calls []device.Call
		if a.Step == 0 {
			calls = t.encoder.packing()
		}
		if a.Step > 0 && r.ObsNormalization && r.ObsStatistics == "each_step" {
			calls = t.measure(momentsArgs{
				Data: a.Env.Observations, Into: a.ObservationMoments, Rows: a.Envs, Columns: int32(t.observed.Len()), Clip: float32(r.ClipObservations),
			})
		}
		t.acts = append(t.acts, t.scope.Capture(append(calls, t.acting(a)...)...))
	}
}

// targets returns the calls that turn a rollout into advantages and returns.
func (t *Trainer) targets() []device.Call {
	r, a := t.recipe, t.args
	samples := a.Envs * int32(r.Rollout)
	calls := []device.Call{t.passes[0].bind("beginUpdate", a, 1), t.passes[0].overGroups("estimateAdvantages", a, 1)}
	for _, data := range []floats{a.Values, a.Returns} {
		if of := (momentsArgs{Data: data, Into: a.ValueMoments, Rows: samples, Columns: 1}); r.ValueNormalization {
			calls = append(append(calls, t.measure(of)...), device.Bind(t.passes[0].module, "normalizeInPlace", &of, divide.Up(int(samples), group)))
		}
	}
	if !r.MinibatchAdvantages {
		calls = append(calls, t.measure(momentsArgs{Data: a.Advantages, Into: a.AdvantageMoments, Rows: samples, Columns: 1, OfAdvantages: true})...)
	}
	return calls
}

// captureUpdate makes the whole update one graph.
func (t *Trainer) captureUpdate(rows int) error {
	r, a := t.recipe, t.args
	const lossStatistics = 3
	a.Rows, a.Statistics = int32(rows), device.Alloc[float32](t.scope, (t.actions+lossStatistics)*divide.Up(rows, group)).Pointer()
	a.Squares = device.Alloc[float32](t.scope, t.end.firstSlice+t.actions).Pointer()
	passes := slices.Clone(t.passes)
	for i := range passes {
		if err := passes[i].prepare(rows); err != nil {
			return err
		}
		passes[i].prepareGradients()
	}
	encoder := t.encoder.feeding(passes[0])
	encoder.prepareGradients(passes[0], a.Gradients, a.Squares)

	calls := t.targets()
	add := func(kernel string, items int) { calls = append(calls, passes[0].bind(kernel, a, items)) }
	for a.Epoch = range int32(r.Epochs) {
		if a.Epoch == 0 || r.MinibatchOrder == "shuffle_each_epoch" {
			add("chooseSamples", divide.Up(int(a.Envs)*r.Rollout, group))
		}
		for a.Minibatch = range a.Minibatches {
			order := a.Order.Add(int(a.Minibatch) * rows)
			if r.ObsNormalization && r.ObsStatistics == "first_epoch" && a.Epoch == 0 {
				calls = append(calls, t.measure(momentsArgs{Data: a.Observations, Order: order, Into: a.ObservationMoments, Rows: a.Rows, Columns: int32(t.observed.Len())})...)
			}
			if r.MinibatchAdvantages {
				calls = append(calls, t.measure(momentsArgs{Data: a.Advantages, Order: order, Into: a.AdvantageMoments, Rows: a.Rows, Columns: 1, OfAdvantages: true})...)
			}
			calls = append(calls, differentiating(encoder.on(t.stored, 0, order), passes, a)...)
			add("adam", min(adamItems, t.size()/block))
		}
	}
	t.update = t.scope.Capture(calls...)
	return t.scope.Err()
}

// differentiating returns the calls that find a minibatch's gradient. The books, which the first
// reduction keeps, need the losses of all the networks.
func differentiating(e encoder, passes []pass, a args) []device.Call {
	calls := append(e.packing(), e.encoding()...)
	for _, p := range passes {
		calls = append(calls, p.differentiating(a)...)
	}
	for _, p := range passes {
		calls = append(calls, p.reducing(a))
	}
	return append(calls, e.differentiating()...)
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
	err := errors.Join(t.progress.Read(0, p[:]), t.weights.Read(t.end.start, parameters))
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
