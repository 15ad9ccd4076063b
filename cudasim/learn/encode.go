package learn

import (
	"fmt"
	"slices"

	"github.com/simbench/simbench/cudasim/learn/torch"
)

// rslEpsilon is what rsl_rl adds to a normaliser's _std. Ours are stored less this, so that
// rsl_rl divides by the right number under any recipe.
const rslEpsilon = 0.01

func tensor(values []float32, shape ...int) torch.Tensor {
	t := torch.Tensor{Shape: shape, Data: make([]float64, len(values))}
	for i, value := range values {
		t.Data[i] = float64(value)
	}
	return t
}

// dict pairs up its arguments.
func dict(keysAndValues ...any) (d torch.Dict) {
	for pair := range slices.Chunk(keysAndValues, 2) {
		d = append(d, torch.Item{Key: pair[0], Value: pair[1]})
	}
	return d
}

// layerTensors names the layers as a Sequential does, whose activations take the odd indices.
func layerTensors(prefix string, layers []Layer) (d torch.Dict) {
	for i, layer := range layers {
		name := fmt.Sprintf("%s%d.", prefix, 2*i)
		d = append(d, dict(name+"weight", tensor(layer.Weight, layer.shape()...), name+"bias", tensor(layer.Bias, len(layer.Bias)))...)
	}
	return d
}

// The encoder is named after the group of observations that has the images.
const networkPrefix, encoderPrefix = "mlp.", "cnns.policy."

func (w Weights) actorTensors() torch.Dict {
	return append(layerTensors(networkPrefix, w.Actor), layerTensors(encoderPrefix, w.Encoder)...)
}

// tensors lists the parameters in the order of rsl_rl's optimiser.
func (w Weights) tensors() torch.Dict {
	return slices.Concat(dict("std", tensor(w.Std, len(w.Std))), w.actorTensors(), layerTensors(networkPrefix, w.Critic))
}

func (n *Normalizer) tensors(prefix string) torch.Dict {
	if n == nil {
		return nil
	}
	row := func(values []float64) torch.Tensor { return torch.Tensor{Shape: []int{1, len(values)}, Data: values} }
	std := slices.Clone(n.Scale)
	for i := range std {
		std[i] -= rslEpsilon
	}
	return dict(prefix+"_mean", row(n.Mean), prefix+"_var", row(n.Variance), prefix+"_std", row(std),
		prefix+"count", torch.Tensor{Data: []float64{n.Count}, Long: true})
}

// Encode returns the checkpoint in rsl_rl 5's layout. What that has no place for is in infos.
func (c *Checkpoint) Encode() ([]byte, error) {
	stdKey := "distribution.std_param"
	if c.LogStd {
		stdKey = "distribution.log_std_param"
	}
	state, indices := torch.Dict{}, torch.List{}
	first, second := c.FirstMoments.tensors(), c.SecondMoments.tensors()
	for i := range first {
		state = append(state, dict(i, dict("step", tensor([]float32{float32(c.AdamSteps)}), "exp_avg", first[i].Value, "exp_avg_sq", second[i].Value))...)
		indices = append(indices, i)
	}
	settings := torch.Dict{}
	for _, setting := range c.Recipe.Settings() {
		settings = append(settings, dict(setting[0], setting[1])...)
	}
	normalizer := c.Observations.tensors("obs_normalizer.")
	critic := slices.Concat(normalizer, layerTensors(networkPrefix, c.Critic))
	if c.Recipe.SharedTrunk {
		critic = append(critic, layerTensors(encoderPrefix, c.Encoder)...)
	}
	return torch.Encode(dict(
		"actor_state_dict", slices.Concat(normalizer, dict(stdKey, tensor(c.Std, len(c.Std))), c.actorTensors()),
		"critic_state_dict", critic,
		"optimizer_state_dict", dict("state", state, "param_groups", torch.List{dict(
			"lr", c.LearningRate, "betas", torch.Tuple{0.9, 0.999}, "eps", c.AdamEpsilon, "weight_decay", 0, "amsgrad", false, "maximize", false,
			"foreach", nil, "capturable", false, "differentiable", false, "fused", nil, "decoupled_weight_decay", false, "params", indices,
		)}),
		"iter", c.Iteration,
		"infos", dict("simbench", slices.Concat(dict("task", c.Task, "rl_library", c.Recipe.Library, "agent", settings), c.Values.tensors("value_normalizer."))),
	))
}
