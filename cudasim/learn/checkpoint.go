package learn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
)

// Checkpoint is a policy with all that training needs to go on from it.
type Checkpoint struct {
	Iteration int // the last one done, from 0
	Weights
	LogStd bool
	// The normalisers are nil where they are unused.
	Observations, Values *Normalizer

	// Adam's moments are empty if the file had none.
	FirstMoments, SecondMoments Weights
	AdamSteps                   int
	LearningRate, AdamEpsilon   float64

	// Recipe is nil, and Task empty, in rsl_rl's own files.
	Recipe *Recipe
	Task   string
}

// Fits names the way in which the actor does not suit a task, if there is one. The recipe supplies
// the strides.
func (c *Checkpoint) Fits(r Recipe, s Shape) error {
	if sees := s.Image != (ImageShape{}); sees != (len(c.Encoder) > 0) {
		return fmt.Errorf("its actor has %d convolutions, and the task shows %s", len(c.Encoder), map[bool]string{true: "images", false: "no images"}[sees])
	}
	if len(c.Encoder) > 0 && c.Observations != nil {
		return errors.New("its actor has both convolutions and a normaliser, so it sees more than the images")
	}
	m, err := newModel(r, s, false)
	if err != nil {
		return err
	}
	if err := c.fitsEncoder(m); err != nil {
		return err
	}
	if got, want := c.Actor[0].Inputs, m.networks[0].sizes[0]; got != want && len(c.Encoder) > 0 {
		return fmt.Errorf("it was trained on images of another size: its actor takes %d features, and %dx%d gives %d", got, s.Image.Width, s.Image.Height, want)
	} else if got != want {
		return fmt.Errorf("its actor takes %d observations, and the task has %d", got, want)
	}
	if len(c.Encoder) > 0 && len(c.Critic) > 0 && !c.sharesTrunk() && c.Critic[0].Inputs != s.Observations {
		return fmt.Errorf("its critic takes %d observations, and the task has %d", c.Critic[0].Inputs, s.Observations)
	}
	if got := len(c.Actor[len(c.Actor)-1].Bias); got != s.Actions {
		return fmt.Errorf("its actor gives %d actions, and the task takes %d", got, s.Actions)
	}
	return nil
}

func (c *Checkpoint) fitsEncoder(m model) error {
	var got, want [][2]int
	for _, layer := range c.Encoder {
		got = append(got, [2]int{len(layer.Bias), layer.Kernel})
	}
	for _, layer := range m.convolutions {
		want = append(want, [2]int{layer.outputs, layer.kernel})
	}
	switch {
	case !slices.Equal(got, want):
		return fmt.Errorf("its convolutions have the channels and kernels %v, and the recipe's have %v", got, want)
	case len(got) > 0 && c.Encoder[0].shape()[1] != m.convolutions[0].input.Channels:
		return fmt.Errorf("its actor takes images of %d channels, and the task's have %d; use the preset and frame_stack that it was trained with",
			c.Encoder[0].shape()[1], m.convolutions[0].input.Channels)
	}
	return nil
}

func (c *Checkpoint) sharesTrunk() bool {
	return len(c.Critic) > 0 && slices.Equal(c.Actor[0].Weight, c.Critic[0].Weight)
}

// Continues names the way in which training under the recipe cannot go on from the checkpoint.
func (c *Checkpoint) Continues(r Recipe) error {
	switch {
	case len(c.Critic) == 0 || len(c.Encoder) == 0 && c.Critic[0].Inputs != c.Actor[0].Inputs || len(c.Critic[len(c.Critic)-1].Bias) != 1:
		return errors.New("it has no critic on the actor's observations")
	case len(c.Encoder) > 0 && c.sharesTrunk() && !r.SharedTrunk:
		return errors.New("its critic sees the images, and the recipe has no shared_trunk")
	case !slices.Equal(hidden(c.Actor), r.Hidden) || !slices.Equal(hidden(c.Critic), r.criticHidden()):
		return fmt.Errorf("its hidden layers are %v and %v, and the recipe's hidden_dims are %v and %v", hidden(c.Actor), hidden(c.Critic), r.Hidden, r.criticHidden())
	case c.LogStd == (r.StdParameter == "std"):
		return fmt.Errorf("it keeps its deviation in another form than the recipe's std_parameter, %s", r.StdParameter)
	case (c.Observations != nil) != r.ObsNormalization:
		return fmt.Errorf("it does not go with obs_normalization=%v", r.ObsNormalization)
	case (c.Values != nil) != r.ValueNormalization:
		return fmt.Errorf("it does not go with value_normalization=%v", r.ValueNormalization)
	case r.SharedTrunk && !c.sharesTrunk():
		return errors.New("its actor and critic are separate, and the recipe has shared_trunk")
	}
	return nil
}

// Restore continues from a checkpoint that Fits and Continues accept. A fixed learning rate stays
// the recipe's.
func (t *Trainer) Restore(c *Checkpoint) error {
	state := progress{Iteration: uint32(c.Iteration + 1), AdamSteps: uint32(c.AdamSteps), LearningRate: float32(c.LearningRate)}
	if t.recipe.Schedule == "fixed" || c.LearningRate == 0 {
		state.LearningRate = float32(t.recipe.LearningRate)
	}
	return errors.Join(
		t.weights.Write(0, t.pack(c.Weights)), t.firstMoments.Write(0, t.pack(c.FirstMoments)), t.secondMoments.Write(0, t.pack(c.SecondMoments)),
		c.Observations.write(t.observed), c.Values.write(t.valued), t.progress.Write(0, []progress{state}))
}

// Checkpoint copies the trainer's state from the device.
func (t *Trainer) Checkpoint() (*Checkpoint, error) {
	var state [1]progress
	err := t.progress.Read(0, state[:])
	weights := func(buffer device.Buffer[float32]) Weights {
		parameters, failure := buffer.ReadAll()
		err = errors.Join(err, failure)
		return t.unpack(parameters)
	}
	r := t.recipe
	observations, observationsErr := readNormalizer(t.observed, r.ObsNormalization)
	values, valuesErr := readNormalizer(t.valued, r.ValueNormalization)
	c := &Checkpoint{
		Iteration: int(state[0].Iteration) - 1, Weights: weights(t.weights), LogStd: r.StdParameter != "std", Observations: observations, Values: values,
		FirstMoments: weights(t.firstMoments), SecondMoments: weights(t.secondMoments), AdamSteps: int(state[0].AdamSteps),
		LearningRate: float64(state[0].LearningRate), AdamEpsilon: r.AdamEpsilon, Recipe: &r,
	}
	return c, errors.Join(err, observationsErr, valuesErr)
}
