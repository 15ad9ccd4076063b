package learn

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/learn/torch"
)

func checkActions(t *testing.T, d *device.Device, path string, observations, want []float32, rows int) {
	t.Helper()
	checkpoint, err := LoadCheckpoint(path)
	simtest.Must(t, err)
	env := newEnvironment(t, d, rows, len(observations)/rows, len(want)/rows)
	player, err := NewPlayer(t.Context(), d, env, recipeWith(t, "rsl_rl", "Isaac-Cartpole-Direct", ""), checkpoint)
	simtest.Must(t, err)
	simtest.Close(t, player)
	simtest.Must(t, errors.Join(env.Observations.Write(0, observations), player.Act()))
	tolerance := 1e-6
	if d.Info.GPU != nil {
		tolerance = 3e-3 // TF32
	}
	nearly(t, path, widen(read(t, env.Actions)), widen(want), tolerance)
}

func TestEveryVersionOfRslRlGivesPyTorchsActions(t *testing.T) {
	eachPass(t, func(t *testing.T, d *device.Device) {
		for version := 2; version <= 4; version++ {
			checkActions(t, d, fmt.Sprintf("testdata/rsl_rl_%d.pt", version),
				simtest.Array[float32](t, "testdata/actions.npz", "observations"), simtest.Array[float32](t, "testdata/actions.npz", "actions"), 4)
		}
	})
}

func TestTheRealLibrarysCheckpointGivesItsStatedActions(t *testing.T) {
	path := simtest.Shared(t, "samples/rsl_rl_cartpole.pt")
	eachPass(t, func(t *testing.T, d *device.Device) {
		checkActions(t, d, path, []float32{0, 0.1, 0, 0, 1, -0.3, 0.5, 0.2, -2, 0.6, -1, -1}, []float32{-0.797100, 2.266024, -1.773967}, 3)
	})
	if c, err := LoadCheckpoint(path); err != nil || c.Iteration != 149 || c.AdamSteps != 150*5*4 || c.LearningRate != 0.01 {
		t.Errorf("its training state is not read: %v", err)
	}
}

func TestACheckpointOpensWhole(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		for _, library := range Libraries() {
			env, recipe := newEnvironment(t, d, 130, 5, 3), smallRecipe(t, library)
			trainer := newTrainer(t, d, env, recipe, 1)
			simtest.Must(t, errors.Join(env.Observations.Write(0, []float32{1, 2, 3, 4, 5}), env.Rewards.Write(0, []float32{1})))
			simtest.Must(t, errors.Join(trainer.Collect(func() error { return nil }), trainer.Update()))
			saved, err := trainer.Checkpoint()
			simtest.Must(t, err)
			saved.Task = "Isaac-Cartpole-Direct"
			data, err := saved.Encode()
			simtest.Must(t, err)
			loaded, err := decodeCheckpoint(data)
			simtest.Must(t, errors.Join(err, loaded.Fits(recipe, env.shape()), loaded.Continues(recipe)))
			numbers := func(c *Checkpoint) []float64 {
				all := slices.Concat(flatten(c.Weights), flatten(c.FirstMoments), flatten(c.SecondMoments), []float64{float64(c.AdamSteps), c.LearningRate})
				for _, n := range []*Normalizer{c.Observations, c.Values} {
					if n != nil {
						all = slices.Concat(all, n.Mean, n.Variance, n.Scale, []float64{math.Log(n.Count)})
					}
				}
				return all
			}
			nearly(t, library, numbers(loaded), numbers(saved), 1e-7)
			if !slices.Equal(loaded.Recipe.Settings(), recipe.Settings()) || loaded.Iteration != 0 {
				t.Errorf("iteration %d, with the settings %v", loaded.Iteration, loaded.Recipe.Settings())
			}
		}
	})
}

// SIMBENCH_PYTHON names a Python with PyTorch.
func TestPyTorchOpensOurCheckpointAndActsTheSame(t *testing.T) {
	python := os.Getenv("SIMBENCH_PYTHON")
	if python == "" {
		t.Skip("SIMBENCH_PYTHON is not set")
	}
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		for _, library := range []string{"rsl_rl", "skrl"} {
			env := newEnvironment(t, d, 130, 5, 3)
			observations := simtest.Array[float32](t, "testdata/rsl_rl.npz", "observations")[:130*5]
			trainer := newTrainer(t, d, env, smallRecipe(t, library), 1)
			simtest.Must(t, errors.Join(env.Observations.Write(0, observations), trainer.Collect(func() error { return nil }), trainer.Update()))
			checkpoint, err := trainer.Checkpoint()
			simtest.Must(t, err)
			checkpoint.Task = "Isaac-Cartpole-Direct"
			data, err := checkpoint.Encode()
			path := t.TempDir() + "/model_0.pt"
			simtest.Must(t, errors.Join(err, os.WriteFile(path, data, 0o600)))

			input, err := json.Marshal(observations[:4*5])
			simtest.Must(t, err)
			command := exec.Command(python, "testdata/act.py", path, string(input))
			command.Stderr = os.Stderr
			printed, err := command.Output()
			var want []float32
			simtest.Must(t, errors.Join(err, json.Unmarshal(printed, &want)))
			checkActions(t, d, path, observations[:4*5], want, 4)
		}
	})
}

func zipOf(t *testing.T, name, content string) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	file, err := w.CreateHeader(&zip.FileHeader{Name: name})
	simtest.Must(t, err)
	_, err = file.Write([]byte(content))
	simtest.Must(t, errors.Join(err, w.Close()))
	return archive.Bytes()
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	encode := func(keysAndValues ...any) []byte {
		data, err := torch.Encode(dict(keysAndValues...))
		simtest.Must(t, err)
		return data
	}
	whole, err := os.ReadFile("testdata/rsl_rl_4.pt")
	simtest.Must(t, err)
	marker := t.TempDir() + "/executed"
	weight := tensor(make([]float32, 6), 2, 3)
	for want, data := range map[string][]byte{
		"truncated":                  whole[:len(whole)/2],
		"no archive of torch.save":   []byte("hello"),
		"sb3's own format":           zipOf(t, "policy.pth", ""),
		"rl_games's own format":      encode("model", dict("a2c_network.sigma", weight)),
		"skrl's own format":          encode("policy", dict("log_std_parameter", weight)),
		"only plain MLPs":            encode("actor_state_dict", dict("rnn.weight", weight)),
		"lacks actor layer 0.bias":   encode("actor_state_dict", dict("mlp.0.weight", weight)),
		"0.bias has the shape [2 3]": encode("actor_state_dict", dict("mlp.0.weight", weight, "mlp.0.bias", weight)),
		"holds NaN":                  encode("actor_state_dict", dict("mlp.0.weight", tensor([]float32{float32(math.NaN())}, 1, 1))),
		"is no checkpoint of rsl_rl": zipOf(t, "a/data.pkl", "cos\nsystem\n(Vtouch "+marker+"\ntR."),
	} {
		if _, err := decodeCheckpoint(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("the pickle was executed")
	}
}

func TestADamagedPickleIsAnErrorAndNoCrash(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("(}])tRQuesabK0NQ."))).Draw(rt, "opcodes")
		if _, err := decodeCheckpoint(zipOf(t, "a/data.pkl", "ctorch._utils\n_rebuild_tensor_v2\n"+text+".")); err == nil {
			rt.Fatal("it was accepted")
		}
	})
}
