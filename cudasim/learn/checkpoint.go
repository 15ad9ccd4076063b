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

// Fits names the way in which the actor does not suit a task, if there is one.
func (c *Checkpoint) Fits(observations, actions int) error {
	if got := c.Actor[0].Inputs; got != observations {
		return fmt.Errorf("its actor takes %d observations, and the task has %d", got, observations)
	}
	if got := len(c.Actor[len(c.Actor)-1].Bias); got != actions {
		return fmt.Errorf("its actor gives %d actions, and the task takes %d", got, actions)
	}
	return nil
}

// Continues names the way in which training under the recipe cannot go on from the checkpoint.
func (c *Checkpoint) Continues(r Recipe) error {
	switch {
	case len(c.Critic) == 0 || c.Critic[0].Inputs != c.Actor[0].Inputs || len(c.Critic[len(c.Critic)-1].Bias) != 1:
		return errors.New("it has no critic on the actor's observations")
	case !slices.Equal(hidden(c.Actor), r.Hidden) || !slices.Equal(hidden(c.Critic), r.Hidden):
		return fmt.Errorf("its hidden layers are %v and %v, and the recipe's hidden_dims are %v", hidden(c.Actor), hidden(c.Critic), r.Hidden)
	case c.LogStd == (r.StdParameter == "std"):
		return fmt.Errorf("it keeps its deviation in another form than the recipe's std_parameter, %s", r.StdParameter)
	case (c.Observations != nil) != r.ObsNormalization:
		return fmt.Errorf("it does not go with obs_normalization=%v", r.ObsNormalization)
	case (c.Values != nil) != r.ValueNormalization:
		return fmt.Errorf("it does not go with value_normalization=%v", r.ValueNormalization)
	case r.SharedTrunk && !slices.Equal(c.Actor[0].Weight, c.Critic[0].Weight):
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
