package learn

import (
	"reflect"
	"strings"

	"github.com/simbench/simbench/cudasim/device"
)

// How the kernels divide their work.
const (
	group      = 32   // samples in an item
	block      = 128  // parameters in an item
	layerQuads = 128  // fours of activations in an item
	momentRows = 1024 // rows in a partial sum
	adamItems  = 2048 // at most, because each repeats the sum of the gradient's norm
)

type floats = device.Pointer[float32]

type envArgs struct {
	Observations, Actions, Rewards  floats
	Terminated, TimedOut, Succeeded device.Pointer[bool]
}

// moments is a running mean and variance, with the two numbers that apply them.
type moments struct {
	Count, Mean, Variance device.Double
	Centre, InverseScale  float32
}

type tally struct{ Sum, Squares, Peak device.Double }

// episodeLog is one environment's episode so far, and its finished ones.
type episodeLog struct {
	Reward              float32
	Length              int32
	Finished, Succeeded int32
	Rewards, Lengths    tally
}

type losses struct{ Surrogate, Value, Entropy, Divergence float32 }

// progress is the optimiser's state, which stays on the device.
type progress struct {
	Iteration, AdamSteps uint32
	LearningRate         float32
	Sums                 losses // over this update's minibatches
	EpochDivergence      float32
	// Of the current step:
	StepSize, SecondCorrection float32
}

type args struct {
	Env      envArgs
	Episodes device.Pointer[episodeLog]
	Progress device.Pointer[progress]

	Parameters, Gradients, FirstMoments, SecondMoments floats
	PartialGradients, Statistics, Squares              floats
	ObservationMoments, ValueMoments, AdvantageMoments device.Pointer[moments]

	// The rollout. Values has one step more, and Sigmas a row for each minibatch.
	Observations, Actions, Means, LogProbabilities floats
	Values, Rewards, Advantages, Returns, Sigmas   floats
	Endings                                        device.Pointer[uint8]
	Order                                          device.Pointer[int32]

	// The two ends of a layered pass through the networks, over Rows.
	Inputs, Heads, HeadGradients floats

	Seed                            uint64
	Envs, Rows, Minibatches, Splits int32
	Step, Epoch, Minibatch          int32
}

type layerArgs struct {
	Values, Activations floats
	Quads               int64
}

type columnArgs struct {
	First       floats
	Rows, Width int32
}

type momentsArgs struct {
	Data          floats
	Order         device.Pointer[int32] // of the rows; null for all
	Partials      device.Pointer[tally]
	Into          device.Pointer[moments]
	Rows, Columns int32
	Clip          float32
	OfAdvantages  bool
}

type constant struct {
	name  string
	value any
}

func declareConstants(h *device.Header, constants []constant) {
	for _, c := range constants {
		h.Constant(c.name, c.value)
	}
}

func targetOf(withLanes bool, residentWarps int) device.Target {
	if withLanes {
		return device.Target{Team: device.WarpSize, ResidentWarps: residentWarps}
	}
	return device.Target{Team: 1}
}

func newProgram(m model, n network, r Recipe, training, onGPU bool) (device.Program, error) {
	main, residentWarps := "layered.cu", 16
	if !n.layered {
		main, residentWarps = "fused.cu", 8
	}
	program, err := device.NewProgram("PPO", main, files)
	if err != nil {
		return program, err
	}
	var h device.Header
	declareConstants(&h, []constant{
		{"TRAINING", training}, {"OBSERVATIONS", n.sizes[0]}, {"ACTIONS", n.actions},
		{"NETS", n.nets()}, {"ACTOR", n.actor}, {"CRITIC", n.critic}, {"NET_SIZE", n.netSize()},
		{"START", n.start}, {"CRITIC_START", m.criticsOwn().start}, {"DEVIATIONS", m.end.start},
		{"FIRST_SLICE", n.firstSlice}, {"CRITIC_SLICE", m.criticsOwn().firstSlice}, {"WEIGHT_SLICES", m.end.firstSlice},
		{"LAYERS", n.layers()}, {"UNITS", n.eachLevel(n.units)}, {"WIDTHS", n.eachLevel(n.width)}, {"OFFSETS", n.eachLevel(n.offset)},
		{"GROUP", group}, {"BLOCK", block}, {"SLICE", n.slice()}, {"LAYER_QUADS", layerQuads}, {"MOMENT_ROWS", momentRows}, {"ADAM_ITEMS", adamItems},
		{"ROLLOUT", r.Rollout}, {"GAMMA", r.Gamma}, {"LAMBDA", r.Lambda}, {"REWARD_SCALE", r.RewardScale},
		{"CLIP_ACTIONS", r.ClipActions}, {"CLIP_OBSERVATIONS", r.ClipObservations}, {"NORMALIZED_CLIP", r.NormalizedClip},
		{"OBS_NORMALIZATION", r.ObsNormalization}, {"VALUE_NORMALIZATION", r.ValueNormalization},
		{"EPSILON_INSIDE", r.Epsilon[0]}, {"EPSILON_OUTSIDE", r.Epsilon[1]},
		{"CLIP", r.Clip}, {"VALUE_COEF", r.ValueCoef}, {"ENTROPY_COEF", r.EntropyCoef}, {"MEAN_ENTROPY", r.MeanEntropy}, {"BOUNDS_COEF", r.BoundsCoef},
		{"MIN_LEARNING_RATE", r.MinLearningRate}, {"DESIRED_KL", r.DesiredKL}, {"MAX_GRAD_NORM", r.MaxGradNorm}, {"CLIP_APART", r.ClipApart},
		{"ADAM_EPSILON", r.AdamEpsilon},
	})
	// A choice becomes a boolean for each of its values, such as KL_SAMPLED.
	for field, value := range reflect.ValueOf(r).Fields() {
		for choice := range strings.FieldsSeq(field.Tag.Get("of")) {
			h.Constant(strings.ToUpper(field.Tag.Get("toml")+"_"+choice), value.String() == choice)
		}
	}
	for _, declare := range []func(*device.Header){
		device.Declare[envArgs], device.Declare[moments], device.Declare[tally], device.Declare[episodeLog], device.Declare[losses],
		device.Declare[progress], device.Declare[args], device.Declare[layerArgs], device.Declare[columnArgs], device.Declare[momentsArgs],
	} {
		declare(&h)
	}
	program.Files["learn.h"] = h.String()
	return program, program.SetTarget(targetOf(onGPU, residentWarps))
}
