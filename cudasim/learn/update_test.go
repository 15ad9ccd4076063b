package learn

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/learn/torch"
)

func newEnvironment(t *testing.T, d *device.Device, envs, observations, actions int) Environment {
	scope := d.NewScope()
	simtest.Close(t, scope)
	env := Environment{
		Observations: device.Alloc[float32](scope, envs*observations), Actions: device.Alloc[float32](scope, envs*actions), Rewards: device.Alloc[float32](scope, envs),
		Terminated: device.Alloc[bool](scope, envs), TimedOut: device.Alloc[bool](scope, envs), Succeeded: device.Alloc[bool](scope, envs),
	}
	simtest.Must(t, scope.Err())
	return env
}

// eachPass runs a test on each device, with small networks fused and with them layered as large ones are.
func eachPass(t *testing.T, test func(t *testing.T, d *device.Device)) {
	eachLimit(t, func(t *testing.T) { simtest.EachDevice(t, test) })
}

func eachLimit(t *testing.T, test func(t *testing.T)) {
	t.Run("fused", test)
	defer func(usual int) { fusedBytes = usual }(fusedBytes)
	fusedBytes = 0
	t.Run("layered", test)
}

func recipeWith(t *testing.T, library, task, settings string) Recipe {
	t.Helper()
	recipe, err := FindRecipe(library, task)
	simtest.Must(t, err)
	for setting := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(setting, "=")
		recipe, err = recipe.With(key, value)
		simtest.Must(t, err)
	}
	return recipe
}

func newTrainer(t *testing.T, d *device.Device, env Environment, recipe Recipe, seed uint64) *Trainer {
	t.Helper()
	trainer, err := NewTrainer(t.Context(), d, env, recipe, seed)
	simtest.Must(t, err)
	simtest.Close(t, trainer)
	return trainer
}

func read[T any](t *testing.T, buffer device.Buffer[T]) []T {
	t.Helper()
	values, err := buffer.ReadAll()
	simtest.Must(t, err)
	return values
}

func widen(values []float32) (wide []float64) { return tensor(values).Data }

func flatten(w Weights) (flat []float64) {
	for _, item := range w.tensors() {
		flat = append(flat, item.Value.(torch.Tensor).Data...)
	}
	return flat
}

func (m model) unflatten(flat []float32) Weights {
	w := m.zeroWeights()
	flat = flat[copy(w.Std, flat):]
	for _, layer := range slices.Concat(w.Actor, w.Encoder, w.Critic) {
		flat = flat[copy(layer.Weight, flat):]
		flat = flat[copy(layer.Bias, flat):]
	}
	return w
}

// nearly is Near relative to the expected norm, however small that is.
func nearly(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	off := simtest.Distance(got, want) / simtest.Distance(want, make([]float64, len(want)))
	if t.Logf("%s: off by %.2g", what, off); !(off <= tolerance) {
		t.Errorf("%s is off by more than %g:\n got %.5g\nwant %.5g", what, tolerance, got[:min(8, len(got))], want[:min(8, len(want))])
	}
}

// smallRecipe has the sizes of ppo_reference.py, and each library's own algorithm.
func smallRecipe(t *testing.T, library string) Recipe {
	task, own := "Isaac-Humanoid-Direct", map[string]string{"rl_games": " bounds_loss_coef=0.1"}[library]
	if library == "sb3" {
		task = "Isaac-Cartpole-Direct"
	}
	return recipeWith(t, library, task, "hidden_dims=[13,8] num_steps_per_env=8 num_learning_epochs=3 num_mini_batches=2 "+
		"learning_rate=8e-3 desired_kl=0.004 entropy_coef=0.01 value_loss_coef=2 max_grad_norm=0.3"+own)
}

func withExactProducts(t *testing.T, d *device.Device) *device.Device {
	exact, err := device.Open(d.Info.Name, device.Options{ExactProducts: true})
	simtest.Must(t, err)
	simtest.Close(t, exact)
	return exact
}

func TestAnUpdateMatchesPyTorch(t *testing.T) {
	for _, library := range Libraries() {
		t.Run(library, func(t *testing.T) {
			eachPass(t, func(t *testing.T, d *device.Device) {
				check := func(d *device.Device, tolerance, surrogateRounding float64) {
					env := newEnvironment(t, d, 130, 5, 3)
					checkUpdate(t, newTrainer(t, d, env, smallRecipe(t, library), 0), env, library, tolerance, surrogateRounding)
				}
				check(withExactProducts(t, d), 1e-4, 0)
				// TF32 keeps three digits, which can put one of the 520 samples on the other side of a clip.
				// The surrogate's terms are about 1 and nearly cancel, so its rounding does not shrink with it.
				if d.Info.GPU != nil {
					check(d, 5e-2, 1e-4)
				}
			})
		})
	}
}

func checkUpdate(t *testing.T, trainer *Trainer, env Environment, file string, tolerance, surrogateRounding float64) {
	reference := func(name string) []float32 { return simtest.Array[float32](t, "testdata/"+file+".npz", name) }
	normalizer := func(name string) *Normalizer {
		rows := simtest.Rows(widen(reference(name)), 3)
		return &Normalizer{50, rows[0], rows[1], rows[2]}
	}
	simtest.Must(t, trainer.Restore(&Checkpoint{
		Iteration: -1, Weights: trainer.unflatten(reference("weights")), AdamSteps: 10,
		FirstMoments: trainer.unflatten(reference("exp_avg")), SecondMoments: trainer.unflatten(reference("exp_avg_sq")),
		Observations: normalizer("observation_statistics"), Values: normalizer("value_statistics"),
	}))
	// Images reach the rollout only by being seen.
	if step := 0; env.Images.Len() > 0 {
		simtest.Must(t, errors.Join(showNoise(env, 0), trainer.Collect(func() error { step++; return showNoise(env, step) })))
		nearly(t, "means", widen(read(t, trainer.rollout["means"])), widen(reference("means")), 2e-3)
	}
	for _, name := range []string{"observations", "actions", "means", "log_probabilities", "values", "rewards"} {
		simtest.Must(t, trainer.rollout[name].Write(0, reference(name)))
	}
	var endings []uint8
	for _, ending := range reference("endings") {
		endings = append(endings, uint8(ending))
	}
	simtest.Must(t, trainer.endings.Write(0, endings))

	simtest.Must(t, trainer.Update())
	report, err := trainer.Report()
	simtest.Must(t, err)
	nearly(t, "advantages", widen(read(t, trainer.rollout["advantages"])), widen(reference("advantages")), 1e-6)
	losses := widen(reference("losses"))
	nearly(t, "surrogate", []float64{report.Surrogate}, losses[:1], tolerance+surrogateRounding/math.Abs(losses[0]))
	nearly(t, "value loss", []float64{report.ValueLoss}, losses[1:2], tolerance)
	nearly(t, "entropy", []float64{report.Entropy}, losses[2:3], tolerance)
	nearly(t, "KL", []float64{report.KL}, losses[3:4], tolerance)
	nearly(t, "learning rate", []float64{report.LearningRate}, widen(reference("rate")), 1e-6)
	nearly(t, "last gradients", flatten(trainer.unpack(read(t, trainer.gradients))), widen(reference("last_gradients")), tolerance)
	for i, want := range trainer.unflatten(reference("last_gradients")).Encoder {
		got := trainer.unpack(read(t, trainer.gradients)).Encoder[i]
		nearly(t, fmt.Sprint("last gradients of convolution ", i), widen(slices.Concat(got.Weight, got.Bias)), widen(slices.Concat(want.Weight, want.Bias)), tolerance)
	}
	got, want := flatten(trainer.unpack(read(t, trainer.weights))), widen(reference("new_weights"))
	for i, before := range reference("weights") {
		got[i], want[i] = got[i]-float64(before), want[i]-float64(before)
	}
	nearly(t, "change of the weights", got, want, tolerance)
}

func TestARolloutSamplesThePolicyAndKeepsItsEpisodes(t *testing.T) {
	eachPass(t, func(t *testing.T, d *device.Device) {
		const envs = 1300
		env := newEnvironment(t, d, envs, 5, 3)
		trainer := newTrainer(t, d, env, smallRecipe(t, "rsl_rl"), 3)
		// Step s, from 1, pays s and shows s. Environment 0 times out at step 3, and 1 ends in success at step 5.
		step := 0
		simtest.Must(t, trainer.Collect(func() error {
			step++
			simtest.Must(t, env.Rewards.Write(0, slices.Repeat([]float32{float32(step)}, envs)))
			simtest.Must(t, env.Observations.Write(0, slices.Repeat([]float32{float32(step)}, envs*5)))
			simtest.Must(t, env.TimedOut.Write(0, []bool{step == 3}))
			simtest.Must(t, env.Succeeded.Write(1, []bool{step == 5}))
			return env.Terminated.Write(1, []bool{step == 5})
		}))
		episodes, err := trainer.Episodes()
		simtest.Must(t, err)
		r := episodes.Reward
		nearly(t, "episodes", []float64{float64(episodes.Count), r.Mean, r.Std, r.Peak, episodes.Length.Mean, episodes.Success},
			[]float64{2, 10.5, 4.5 * math.Sqrt2, 15, 4, 0.5}, 1e-9)
		seen := read(t, trainer.observed)[4]
		nearly(t, "running statistics", []float64{float64(seen.Count) / envs, float64(seen.Mean), float64(seen.Variance)}, []float64{8, 4.5, 5.25}, 1e-9)

		noise, means := widen(read(t, trainer.rollout["actions"])), read(t, trainer.rollout["means"])
		logProbabilities := make([]float64, len(noise)/3)
		for i := range noise {
			noise[i] -= float64(means[i])
			logProbabilities[i/3] -= (noise[i]*noise[i] + math.Log(2*math.Pi)) / 2
		}
		nearly(t, "log probabilities", widen(read(t, trainer.rollout["log_probabilities"])), logProbabilities, 1e-5)
		mean, deviation := stat.MeanStdDev(noise, nil)
		lagged := stat.Correlation(noise[3*envs:], noise[:len(noise)-3*envs], nil)
		nearly(t, "noise", []float64{mean, deviation, stat.ExKurtosis(noise, nil) / 4, lagged}, []float64{0, 1, 0, 0}, 0.03)
	})
}

func TestOnlySmallNetworksAreFused(t *testing.T) {
	for units, want := range map[int]bool{13: true, 64: true, 128: false} {
		if got := (network{sizes: []int{5, units, units}, actions: 3}).fusible(); got != want {
			t.Errorf("two layers of %d units: fused is %v", units, got)
		}
	}
}

func TestKernelsCompileForEveryGPU(t *testing.T) {
	eachLimit(t, func(t *testing.T) {
		for _, library := range Libraries() {
			recipe := smallRecipe(t, library)
			m, err := newModel(recipe, Shape{Observations: 5, Actions: 3}, library != "sb3")
			simtest.Must(t, err)
			program, err := newProgram(m, m.networks[0], recipe, library != "sb3", true)
			simtest.Must(t, err)
			simtest.CompileForGPUs(t, program)
		}
	})
}
