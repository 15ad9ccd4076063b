// Package learn trains and plays Gaussian policies by PPO, wholly on a device. One trainer serves
// four libraries' recipes, whose differences are its options.
package learn

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/simbench/simbench/cudasim/internal/divide"
	"github.com/simbench/simbench/profiles/spelling"
)

//go:embed kernels recipes
var files embed.FS

// Libraries lists the libraries that there are recipes of.
func Libraries() []string { return []string{"rsl_rl", "rl_games", "skrl", "sb3"} }

// Recipe is all the settings of PPO. A field's `of` tag lists its choices, and its `in` tag its
// range. A clip of 0 is none.
type Recipe struct {
	Library    string `toml:"-"`
	Experiment string `toml:"experiment_name"`
	// The budget is MaxIterations or, if that is 0, TotalSamples.
	MaxIterations int `toml:"max_iterations" in:"0 1e9"`
	TotalSamples  int `toml:"total_samples" in:"0 1e15"`
	SaveInterval  int `toml:"save_interval" in:"1 1e9"`

	Hidden     []int  `toml:"hidden_dims"`
	Activation string `toml:"activation" of:"elu relu"`
	// Convolutions take a task's images to the actor's hidden layers. Each is [channels, kernel, stride], with ReLU.
	Convolutions [][3]int `toml:"convolutions"`
	// With images, a separate critic sees the task's other observations, through these layers or else Hidden.
	CriticHidden []int `toml:"critic_hidden_dims"`
	// SharedTrunk gives the actor and the critic the same hidden layers.
	SharedTrunk  bool    `toml:"shared_trunk"`
	Init         string  `toml:"init" of:"default zero_biases orthogonal"`
	InitStd      float64 `toml:"init_noise_std" in:"1e-6 1e3"`
	StdParameter string  `toml:"std_parameter" of:"std log_std clamped_log_std"`

	Rollout int `toml:"num_steps_per_env" in:"1 1024"`
	// ScatterEpisodes starts each episode's counter at random.
	ScatterEpisodes  bool    `toml:"scatter_episodes"`
	ClipActions      float64 `toml:"clip_actions" in:"0 1e30"`
	ClipObservations float64 `toml:"clip_observations" in:"0 1e30"`
	RewardScale      float64 `toml:"reward_scale" in:"0 1e6"`
	Gamma            float64 `toml:"gamma" in:"0 1"`
	Lambda           float64 `toml:"lam" in:"0 1"`
	// TimeOuts end the trace with the value before the step, with the next observation's, or with
	// nothing; or they let it continue into the next episode.
	TimeOuts string `toml:"time_outs" of:"bootstrap next_value terminal continue"`

	ObsNormalization bool   `toml:"obs_normalization"`
	ObsStatistics    string `toml:"obs_statistics" of:"each_step first_epoch"`
	// Observations and values are divided by sqrt(variance + Epsilon[0]) + Epsilon[1].
	Epsilon            [2]float64 `toml:"obs_epsilon"`
	NormalizedClip     float64    `toml:"normalized_clip" in:"0 1e30"`
	ValueNormalization bool       `toml:"value_normalization"`
	// MinibatchAdvantages normalises advantages in each minibatch, not over the rollout.
	MinibatchAdvantages bool `toml:"minibatch_advantages"`

	Epochs int `toml:"num_learning_epochs" in:"1 256"`
	// A rollout has Minibatches parts or, if that is 0, parts of MinibatchSize.
	Minibatches    int    `toml:"num_mini_batches" in:"0 4096"`
	MinibatchSize  int    `toml:"minibatch_size" in:"0 1e9"`
	MinibatchOrder string `toml:"minibatch_order" of:"shuffle_once shuffle_each_epoch by_environment by_time"`

	Clip        float64 `toml:"clip_param" in:"0 1e3"`
	ValueLoss   string  `toml:"value_loss" of:"max_clipped clipped plain"`
	ValueCoef   float64 `toml:"value_loss_coef" in:"0 1e6"`
	EntropyCoef float64 `toml:"entropy_coef" in:"0 1e6"`
	// MeanEntropy averages the entropy over the actions, in place of summing it.
	MeanEntropy bool    `toml:"mean_entropy"`
	BoundsCoef  float64 `toml:"bounds_loss_coef" in:"0 1e6"`

	LearningRate    float64 `toml:"learning_rate" in:"0 10"`
	MinLearningRate float64 `toml:"min_learning_rate" in:"0 1e-2"`
	// Schedule says when the rate adapts to the KL divergence, and KL how that is measured: exactly,
	// against the rollout's policy or the previous pass's, or from the sampled ratios.
	Schedule    string  `toml:"schedule" of:"fixed before_step after_step each_epoch"`
	KL          string  `toml:"kl" of:"rollout previous_pass sampled"`
	DesiredKL   float64 `toml:"desired_kl" in:"0 1e3"`
	MaxGradNorm float64 `toml:"max_grad_norm" in:"1e-9 1e30"`
	// ClipApart limits the norms of the actor's and the critic's gradients separately.
	ClipApart   bool    `toml:"clip_apart"`
	AdamEpsilon float64 `toml:"adam_epsilon" in:"1e-30 1"`
}

// FindRecipe returns a library's settings for a task.
func FindRecipe(library, task string) (Recipe, error) {
	r := Recipe{
		Library: library, SaveInterval: 50, Activation: "elu", InitStd: 1, RewardScale: 1, Gamma: 0.99, Lambda: 0.95,
		Clip: 0.2, ValueCoef: 1, MinLearningRate: 1e-6, MaxGradNorm: 1, AdamEpsilon: 1e-8,
	}
	if !slices.Contains(Libraries(), library) {
		return r, fmt.Errorf("unknown RL library %q; there are recipes of %s", library, strings.Join(Libraries(), ", "))
	}
	var file struct {
		Algorithm toml.Primitive
		Tasks     map[string]toml.Primitive
	}
	meta, err := toml.DecodeFS(files, "recipes/"+library+".toml", &file)
	if err != nil {
		return r, err
	}
	settings, found := file.Tasks[task]
	if !found {
		return r, fmt.Errorf("there is no %s recipe for %s, because Isaac Lab has none; rsl_rl has one for every task", library, task)
	}
	return r, errors.Join(meta.PrimitiveDecode(file.Algorithm, &r), meta.PrimitiveDecode(settings, &r), r.Check())
}

// DefaultRecipe returns where a task without a recipe starts from: the cart-pole's, or for one that
// sees, that of the cart-pole with a camera.
func DefaultRecipe(library string, sees bool) (Recipe, error) {
	if sees {
		return FindRecipe(library, "Isaac-Cartpole-Camera-Direct")
	}
	return FindRecipe(library, "Isaac-Cartpole-Direct")
}

// Settings lists every key with its value as With takes it, in the order of the fields. It leaves
// out the empty lists of a recipe without images.
func (r Recipe) Settings() (settings [][2]string) {
	for field, value := range reflect.ValueOf(r).Fields() {
		if key := field.Tag.Get("toml"); key != "-" && (len(r.Convolutions) > 0 || fmt.Sprint(value) != "[]") {
			settings = append(settings, [2]string{key, strings.ReplaceAll(fmt.Sprint(value), " ", ",")})
		}
	}
	return settings
}

// With changes one setting. The key may have Isaac Lab's prefix algorithm. or policy.
func (r Recipe) With(key, text string) (Recipe, error) {
	key = strings.TrimPrefix(strings.TrimPrefix(key, "algorithm."), "policy.")
	if err := r.set(key, text); err != nil {
		return r, err
	}
	// Each of these counts only while its rival is 0.
	switch key {
	case "minibatch_size":
		r.Minibatches = 0
	case "total_samples":
		r.MaxIterations = 0
	}
	return r, r.Check()
}

func (r *Recipe) set(key, text string) error {
	var keys []string
	for field := range reflect.TypeFor[Recipe]().Fields() {
		if keys = append(keys, field.Tag.Get("toml")); key != field.Tag.Get("toml") || key == "-" {
			continue
		}
		value := strings.ToLower(text) // Hydra's True and False
		if field.Type.Kind() == reflect.String {
			value = strconv.Quote(text)
		}
		r.Hidden, r.CriticHidden, r.Convolutions = slices.Clone(r.Hidden), slices.Clone(r.CriticHidden), slices.Clone(r.Convolutions)
		if _, err := toml.Decode(key+" = "+value, r); err != nil || strings.ContainsAny(text, "\r\n") {
			return fmt.Errorf("the agent's %s must be of the type %s, not %q", key, field.Type, text)
		}
		return nil
	}
	return fmt.Errorf("the agent has no setting %q%s", key, cmp.Or(spelling.Suggest(key, keys[1:]), "; it has "+strings.Join(keys[1:], ", ")))
}

// Limits on a network.
const maxLayers, maxWidth = 8, 4096

var plainName = regexp.MustCompile(`^\w[\w.-]*$`)

// Check finds settings that are out of range.
func (r Recipe) Check() error {
	for field, value := range reflect.ValueOf(r).Fields() {
		key := field.Tag.Get("toml")
		if choices := strings.Fields(field.Tag.Get("of")); len(choices) > 0 && !slices.Contains(choices, value.String()) {
			return fmt.Errorf("the agent's %s must be one of %s, not %q", key, strings.Join(choices, ", "), value)
		}
		var low, high float64
		if _, err := fmt.Sscan(field.Tag.Get("in"), &low, &high); err == nil {
			if number := value.Convert(reflect.TypeFor[float64]()).Float(); !(number >= low && number <= high) {
				return fmt.Errorf("the agent's %s must be from %g to %g, not %g", key, low, high, number)
			}
		}
	}
	switch epsilon := r.Epsilon[0] + r.Epsilon[1]; {
	case !plainName.MatchString(r.Experiment):
		return fmt.Errorf("the agent's experiment_name names a folder, so %q must be letters, digits, '_', '.' and '-'", r.Experiment)
	case min(r.Epsilon[0], r.Epsilon[1]) < 0 || !(epsilon > 0) || math.IsInf(epsilon, 0):
		return errors.New("the agent's obs_epsilon must be two numbers, neither negative and not both 0")
	case r.Minibatches+r.MinibatchSize == 0:
		return errors.New("the agent needs num_mini_batches or minibatch_size")
	case r.MaxIterations+r.TotalSamples == 0:
		return errors.New("the agent needs max_iterations or total_samples")
	}
	return r.checkLayers()
}

func (r Recipe) criticHidden() []int {
	if len(r.CriticHidden) == 0 {
		return r.Hidden
	}
	return r.CriticHidden
}

func (r Recipe) checkLayers() error {
	for i, sizes := range [][]int{r.Hidden, r.criticHidden()} {
		if len(sizes) == 0 || len(sizes) > maxLayers || slices.Min(sizes) < 1 || slices.Max(sizes) > maxWidth {
			return fmt.Errorf("the agent's %shidden_dims must be 1 to %d layers of 1 to %d units, not %v", []string{"", "critic_"}[i], maxLayers, maxWidth, sizes)
		}
	}
	unsupported := func(c [3]int) bool {
		channels, kernel, stride := c[0], c[1], c[2]
		return channels < 8 || channels > maxChannels || channels%8 != 0 || stride < 1 || stride > kernel || kernel > maxKernel
	}
	switch sees := len(r.Convolutions) > 0; {
	case len(r.Convolutions) > maxConvolutions || slices.ContainsFunc(r.Convolutions, unsupported):
		return fmt.Errorf("the agent's convolutions must be at most %d of [channels,kernel,stride], with a multiple of 8 up to %d channels "+
			"and 1 <= stride <= kernel <= %d, not %v", maxConvolutions, maxChannels, maxKernel, r.Convolutions)
	case len(r.CriticHidden) > 0 && (!sees || r.SharedTrunk):
		return errors.New("the agent's critic_hidden_dims must be [] unless it has convolutions and no shared_trunk")
	case sees && r.ObsNormalization:
		return errors.New("the agent's obs_normalization does not go with convolutions; the task normalises its images")
	}
	return nil
}

// Iterations is the budget for so many environments.
func (r Recipe) Iterations(envs int) int {
	if r.MaxIterations > 0 {
		return r.MaxIterations
	}
	return divide.Up(r.TotalSamples, envs*r.Rollout)
}

// Limits on an update, which is one graph with 32-bit indices.
const maxOptimizerSteps, maxSamples = 8192, 1 << 30

// Split divides a rollout of so many environments. Samples that do not fill a minibatch are left out.
func (r Recipe) Split(envs int) (minibatches, rows int, err error) {
	samples := envs * r.Rollout
	if minibatches = r.Minibatches; minibatches == 0 {
		minibatches = max(1, samples/r.MinibatchSize)
	}
	switch rows = samples / minibatches; {
	case rows < 2:
		err = fmt.Errorf("%d samples are too few for %d minibatches; use more environments", samples, minibatches)
	case samples > maxSamples || minibatches*r.Epochs > maxOptimizerSteps:
		err = fmt.Errorf("an update has at most %d samples and %d minibatch steps, not %d and %d", maxSamples, maxOptimizerSteps, samples, minibatches*r.Epochs)
	}
	return minibatches, rows, err
}
