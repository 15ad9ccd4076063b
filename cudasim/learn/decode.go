package learn

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simbench/simbench/cudasim/learn/torch"
	"github.com/simbench/simbench/profiles/disk"
)

const maxCheckpointBytes = 256 << 20

// LoadCheckpoint reads one of ours or of rsl_rl 2 to 5, without executing anything in it.
func LoadCheckpoint(path string) (*Checkpoint, error) {
	data, err := disk.Read(path, "a checkpoint", maxCheckpointBytes)
	if err != nil {
		return nil, err
	}
	c, err := decodeCheckpoint(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func foreignFormat(library string) error {
	return fmt.Errorf("it is in %s's own format, which is not read; only rsl_rl's model_N.pt layout is", library)
}

func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// under returns the entries of a state dict that have the prefix, without it.
func under(state any, prefix string) (inner torch.Dict) {
	for _, item := range as[torch.Dict](state) {
		if key, has := strings.CutPrefix(as[string](item.Key), prefix); has {
			inner = append(inner, torch.Item{Key: key, Value: item.Value})
		}
	}
	return inner
}

func decodeCheckpoint(data []byte) (*Checkpoint, error) {
	decoded, err := torch.Decode(data)
	if errors.Is(err, torch.ErrNoPickle) && strings.Contains(string(data), "policy.pth") {
		err = foreignFormat("sb3")
	}
	if err != nil {
		return nil, err
	}
	root := as[torch.Dict](decoded)
	// Versions 2 and 3 have one state dict for both networks, and 4 and 5 one for each.
	joint, actor := root.Get("model_state_dict"), root.Get("actor_state_dict")
	switch {
	case root.Get("model") != nil:
		return nil, foreignFormat("rl_games")
	case root.Get("policy") != nil:
		return nil, foreignFormat("skrl")
	case joint == nil && actor == nil:
		return nil, errors.New("it has neither actor_state_dict nor model_state_dict, so it is no checkpoint of rsl_rl")
	}
	for _, part := range []string{"memory_a.", "rnn.", "actor_cnns."} {
		if len(under(joint, part))+len(under(actor, part)) > 0 {
			return nil, fmt.Errorf("its actor has a %s part, and only plain MLPs, or the convolutions of rsl_rl 4 and 5, are supported", strings.TrimSuffix(part, "."))
		}
	}
	c := &Checkpoint{Iteration: as[int](root.Get("iter"))}
	if c.Actor, err = decodeLayers("actor", slices.Concat(under(joint, "actor."), under(actor, networkPrefix))); err != nil {
		return nil, err
	}
	if c.Encoder, err = decodeEncoder(actor); err != nil {
		return nil, err
	}
	// Play needs no critic, so one that is not understood is only missed by Continues.
	c.Critic, _ = decodeLayers("critic", slices.Concat(under(joint, "critic."), under(root.Get("critic_state_dict"), networkPrefix)))
	ours := as[torch.Dict](as[torch.Dict](root.Get("infos")).Get("simbench"))
	observations := slices.Concat(under(root.Get("obs_norm_state_dict"), ""), under(joint, "actor_obs_normalizer."), under(actor, "obs_normalizer."))
	var observationsErr, valuesErr error
	c.Observations, observationsErr = decodeNormalizer(observations, c.Actor[0].Inputs)
	c.Values, valuesErr = decodeNormalizer(under(ours, "value_normalizer."), 1)
	err = errors.Join(observationsErr, valuesErr, c.decodeStd(slices.Concat(as[torch.Dict](joint), as[torch.Dict](actor))), c.decodeRecipe(ours))
	c.decodeOptimizer(as[torch.Dict](root.Get("optimizer_state_dict")))
	return c, err
}

// values returns a tensor's numbers, if they are finite and it has the shape.
func values(name string, value any, shape ...int) ([]float32, error) {
	t, isTensor := value.(torch.Tensor)
	switch {
	case !isTensor:
		return nil, fmt.Errorf("it lacks %s", name)
	case !slices.Equal(t.Shape, shape):
		return nil, fmt.Errorf("its %s has the shape %v, where %v is needed", name, t.Shape, shape)
	}
	narrow := make([]float32, len(t.Data))
	for i, x := range t.Data {
		if narrow[i] = float32(x); !(math.Abs(x) <= math.MaxFloat32) {
			return nil, fmt.Errorf("its %s holds NaN or infinity", name)
		}
	}
	return narrow, nil
}

func decodeLayers(network string, state torch.Dict) (layers []Layer, err error) {
	for index := 0; index == 0 || index < len(state); index += 2 {
		name := fmt.Sprint(index, ".")
		weight := state.Get(name + "weight")
		shape := append(slices.Clone(as[torch.Tensor](weight).Shape), 0, 0)
		layer := Layer{Inputs: shape[1]}
		if index > 0 {
			layer.Inputs = len(layers[len(layers)-1].Bias)
		}
		var biasErr error
		layer.Weight, err = values(network+" layer "+name+"weight", weight, shape[0], layer.Inputs)
		layer.Bias, biasErr = values(network+" layer "+name+"bias", state.Get(name+"bias"), shape[0])
		if err = errors.Join(err, biasErr); err != nil {
			return nil, err
		}
		if layers = append(layers, layer); len(layers) > maxLayers+1 || shape[0] < 1 || shape[0] > maxWidth {
			return nil, fmt.Errorf("its %s is beyond %d hidden layers of 1 to %d units", network, maxLayers, maxWidth)
		}
	}
	return layers, nil
}

func decodeEncoder(actor any) (layers []Layer, err error) {
	state := under(actor, encoderPrefix)
	if len(state) != len(under(actor, "cnns.")) {
		return nil, errors.New("its actor has convolutions for another group of observations than policy")
	}
	for index := 0; index < len(state); index += 2 {
		name := fmt.Sprint(index, ".")
		weight := state.Get(name + "weight")
		shape := append(slices.Clone(as[torch.Tensor](weight).Shape), 0, 0, 0)
		outputs, channels, kernel := shape[0], shape[1], max(1, shape[2])
		if index > 0 {
			channels = len(layers[len(layers)-1].Bias)
		}
		filters, err := values(encoderPrefix+name+"weight", weight, outputs, channels, kernel, kernel)
		biases, biasErr := values(encoderPrefix+name+"bias", state.Get(name+"bias"), outputs)
		if err = errors.Join(err, biasErr); err != nil {
			return nil, err
		}
		layers = append(layers, Layer{channels * kernel * kernel, filters, biases, kernel})
	}
	return layers, nil
}

func (c *Checkpoint) decodeStd(state torch.Dict) (err error) {
	for _, key := range []string{"distribution.std_param", "distribution.log_std_param", "std", "log_std"} {
		if value := state.Get(key); value != nil {
			c.LogStd = strings.Contains(key, "log")
			c.Std, err = values(key, value, len(c.Actor[len(c.Actor)-1].Bias))
			return err
		}
	}
	return errors.New("it has no deviation apart from the actor's layers, and one that depends on the state is not supported")
}

func decodeNormalizer(state torch.Dict, columns int) (*Normalizer, error) {
	if len(state) == 0 {
		return nil, nil
	}
	n := &Normalizer{}
	for key, into := range map[string]*[]float64{"_mean": &n.Mean, "_var": &n.Variance, "_std": &n.Scale} {
		if _, err := values("normaliser's "+key, state.Get(key), 1, columns); err != nil {
			return nil, err
		}
		*into = slices.Clone(as[torch.Tensor](state.Get(key)).Data)
	}
	for i := range n.Scale {
		// Float32 rounds away an epsilon far below rsl_rl's.
		n.Scale[i] = max(n.Scale[i]+rslEpsilon, 1e-8)
	}
	if count := as[torch.Tensor](state.Get("count")).Data; len(count) == 1 {
		n.Count = count[0]
	}
	return n, nil
}

func (c *Checkpoint) decodeRecipe(ours torch.Dict) error {
	if ours == nil {
		return nil
	}
	c.Task = as[string](ours.Get("task"))
	recipe, err := DefaultRecipe(as[string](ours.Get("rl_library")), false) // the file has every setting
	for _, item := range as[torch.Dict](ours.Get("agent")) {
		if err == nil {
			err = recipe.set(as[string](item.Key), as[string](item.Value))
		}
	}
	c.Recipe = &recipe
	return errors.Join(err, recipe.Check())
}

// decodeOptimizer takes Adam's state if it has a tensor of the right shape for every parameter.
// Otherwise training goes on with a fresh one.
func (c *Checkpoint) decodeOptimizer(optimizer torch.Dict) {
	if groups := as[torch.List](optimizer.Get("param_groups")); len(groups) > 0 {
		c.LearningRate = as[float64](as[torch.Dict](groups[0]).Get("lr"))
	}
	state := as[torch.Dict](optimizer.Get("state"))
	var err error
	moments := func(key string) Weights {
		index := -1
		next := func(shape ...int) []float32 {
			index++
			data, failure := values(key, as[torch.Dict](state.Get(index)).Get(key), shape...)
			err = errors.Join(err, failure)
			return data
		}
		like := func(layers []Layer) (out []Layer) {
			for _, layer := range layers {
				out = append(out, Layer{layer.Inputs, next(layer.shape()...), next(len(layer.Bias)), layer.Kernel})
			}
			return out
		}
		return Weights{Std: next(len(c.Std)), Actor: like(c.Actor), Encoder: like(c.Encoder), Critic: like(c.Critic)}
	}
	first, second := moments("exp_avg"), moments("exp_avg_sq")
	if steps := as[torch.Tensor](as[torch.Dict](state.Get(0)).Get("step")).Data; err == nil && len(steps) == 1 {
		c.FirstMoments, c.SecondMoments, c.AdamSteps = first, second, int(steps[0])
	}
}
