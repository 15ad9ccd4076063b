package learn

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

// smallImage is ppo_reference.py's, whose encoders have the recipes' kernels and strides.
var smallImage = ImageShape{2, 37, 44}

func smallCameraRecipe(t *testing.T, library string) Recipe {
	r := smallRecipe(t, library)
	r.ObsNormalization, r.Convolutions = false, [][3]int{{8, 8, 4}, {16, 4, 2}, {8, 3, 1}}
	if library == "rsl_rl" {
		r.Convolutions, r.CriticHidden = recipeWith(t, library, cameraTask, "").Convolutions, []int{6, 7}
	}
	return r
}

func withImages(t *testing.T, d *device.Device, env Environment, shape ImageShape) Environment {
	scope := d.NewScope()
	simtest.Close(t, scope)
	env.Images, env.ImageShape = device.Alloc[device.Half](scope, env.count()*shape.size()), shape
	simtest.Must(t, scope.Err())
	return env
}

// showNoise writes a step's part of ppo_reference.py's noise_images.
func showNoise(env Environment, step int) error {
	pixels := make([]device.Half, env.Images.Len())
	for i := range pixels {
		x := uint32(step*len(pixels)+i) * 2654435761
		x = (x ^ x>>15) * 2246822519
		pixels[i] = device.HalfOf(float32(x>>24)/128 - 1)
	}
	return env.Images.Write(0, pixels)
}

// Half precision keeps three digits, and each ReLU that its rounding turns over changes a whole term.
func TestAnUpdateFromImagesMatchesPyTorch(t *testing.T) {
	for _, library := range []string{"rsl_rl", "rl_games"} {
		t.Run(library, func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				d = withExactProducts(t, d)
				env := withImages(t, d, newEnvironment(t, d, 130, 5, 3), smallImage)
				checkUpdate(t, newTrainer(t, d, env, smallCameraRecipe(t, library), 0), env, library+"_camera", 3e-2, 0)
			})
		})
	}
}

// trainOnNoise returns the checkpoint after one more iteration.
func trainOnNoise(t *testing.T, trainer *Trainer, env Environment) []byte {
	step := 0
	simtest.Must(t, errors.Join(showNoise(env, 0), env.Rewards.Write(0, []float32{1, -2})))
	simtest.Must(t, errors.Join(trainer.Collect(func() error { step++; return showNoise(env, step) }), trainer.Update()))
	checkpoint, err := trainer.Checkpoint()
	simtest.Must(t, err)
	checkpoint.Task = cameraTask
	data, err := checkpoint.Encode()
	simtest.Must(t, err)
	return data
}

func TestACameraCheckpointResumesAndPlays(t *testing.T) {
	for _, library := range []string{"rsl_rl", "rl_games"} {
		t.Run(library, func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				d = withExactProducts(t, d)
				env, recipe := withImages(t, d, newEnvironment(t, d, 6, 5, 3), smallImage), smallCameraRecipe(t, library)
				trainer := newTrainer(t, d, env, recipe, 1)
				data := trainOnNoise(t, trainer, env)
				if !bytes.Equal(data, trainOnNoise(t, newTrainer(t, d, env, recipe, 1), env)) {
					t.Error("one seed gave two checkpoints")
				}
				loaded, err := decodeCheckpoint(data)
				simtest.Must(t, err)
				simtest.Must(t, errors.Join(loaded.Fits(*loaded.Recipe, env.shape()), loaded.Continues(*loaded.Recipe)))
				resumed := newTrainer(t, d, env, *loaded.Recipe, 1)
				simtest.Must(t, resumed.Restore(loaded))
				trainOnNoise(t, trainer, env)
				trainOnNoise(t, resumed, env)
				// Only the value normaliser is rounded on its way through the file.
				nearly(t, "resumed weights", widen(read(t, resumed.weights)), widen(read(t, trainer.weights)), 1e-3)

				player, err := NewPlayer(t.Context(), d, env, *loaded.Recipe, loaded)
				simtest.Must(t, err)
				simtest.Close(t, player)
				simtest.Must(t, errors.Join(showNoise(env, 0), player.Act()))
				played, means := widen(read(t, env.Actions)), widen(read(t, trainer.rollout["means"]))
				if library == "rsl_rl" { // rl_games' update overwrites the means
					nearly(t, "actions", played, means[:len(played)], 1e-5)
				}
				checkPyTorchsActions(t, data, env, played)
			})
		})
	}
}

func checkPyTorchsActions(t *testing.T, checkpoint []byte, env Environment, played []float64) {
	python, path := os.Getenv("SIMBENCH_PYTHON"), t.TempDir()+"/model_0.pt"
	if python == "" {
		return
	}
	var pixels []float32
	for _, pixel := range read(t, env.Images) {
		pixels = append(pixels, pixel.Float32())
	}
	s := env.ImageShape
	input, err := json.Marshal(map[string]any{"pixels": pixels, "shape": []int{-1, s.Channels, s.Height, s.Width}})
	simtest.Must(t, errors.Join(err, os.WriteFile(path, checkpoint, 0o600)))
	command := exec.Command(python, "testdata/look.py", path)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	printed, err := command.Output()
	var want []float64
	simtest.Must(t, errors.Join(err, json.Unmarshal(printed, &want)))
	nearly(t, "PyTorch's actions", played, want, 1e-3)
}

func TestWhatDoesNotSuitTheImagesIsRefusedByName(t *testing.T) {
	small, large, blind := recipeWith(t, "rsl_rl", cameraTask, ""), recipeWith(t, "skrl", cameraTask, ""), recipeWith(t, "rsl_rl", "Isaac-Cartpole-Direct", "")
	shape := func(channels, height, width int) Shape { return Shape{4, 1, ImageShape{channels, height, width}} }
	with := func(r Recipe, key, value string) error { _, err := r.With(key, value); return err }
	m, err := newModel(small, shape(6, 96, 96), true)
	simtest.Must(t, err)
	saved := &Checkpoint{Weights: m.zeroWeights()}
	simtest.Must(t, errors.Join(saved.Fits(small, shape(6, 96, 96)), small.Fits(shape(2, 17, 17)), large.Fits(shape(8, 36, 36))))
	if !slices.Equal(saved.Encoder[0].shape(), []int{8, 6, 5, 5}) || saved.Actor[0].Inputs != 1600 || !slices.Equal(hidden(saved.Critic), []int{32, 32}) {
		t.Error("rsl_rl's networks are not Isaac Lab's")
	}
	for want, err := range map[string]error{
		"need 17x17":                  small.Fits(shape(6, 96, 16)),
		"need 36x36":                  large.Fits(shape(6, 35, 96)),
		"too wide":                    small.Fits(shape(6, 20, 4096)),
		"too large":                   small.Fits(shape(6, 1024, 1024)),
		"only 256 can be read":        large.Fits(shape(6, 256, 256)),
		"needs convolutions":          blind.Fits(shape(6, 96, 96)),
		"the task shows no images":    small.Fits(Shape{Observations: 4, Actions: 1}),
		"a multiple of 8":             with(small, "convolutions", "[[12,3,1]]"),
		"stride <= kernel":            with(small, "convolutions", "[[8,3,4]]"),
		"must be of the type":         with(small, "convolutions", "[[8,3]]"),
		"critic_hidden_dims":          with(small, "shared_trunk", "true"),
		"obs_normalization":           with(small, "obs_normalization", "true"),
		"has 3 convolutions":          saved.Fits(blind, Shape{Observations: 4, Actions: 1}),
		"images of 6 channels":        saved.Fits(small, shape(2, 96, 96)),
		"images of another size":      saved.Fits(small, shape(6, 64, 64)),
		"channels and kernels [[8 5]": saved.Fits(large, shape(6, 96, 96)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
