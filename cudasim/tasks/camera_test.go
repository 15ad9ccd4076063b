package tasks

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/render"
)

const cameraTask = "Isaac-Cartpole-Camera-Direct"

// planesOf returns each environment's images, a plane at a time.
func planesOf(t *testing.T, env *Env) (envs [][][]float64) {
	var values []float64
	for _, half := range read(t, env.Images) {
		values = append(values, float64(half.Float32()))
	}
	for _, row := range simtest.Rows(values, env.Count) {
		envs = append(envs, simtest.Rows(row, env.Task.ImageShape().Channels))
	}
	return envs
}

// normalisedPicture applies Isaac Lab's rule to an environment's latest frame.
func normalisedPicture(t *testing.T, env *Env, index int) (planes []float64) {
	picture, err := env.Picture(index)
	simtest.Must(t, err)
	for channel := range 3 {
		var plane []float64
		for pixel := range slices.Chunk(picture.Pix, 4) {
			plane = append(plane, float64(pixel[channel])/255)
		}
		mean := stat.Mean(plane, nil)
		for _, level := range plane {
			planes = append(planes, level-mean)
		}
	}
	return planes
}

func TestImagesAreTheEpisodesLatestFramesNormalised(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		for _, size := range []struct{ width, height, frames int }{{96, 96, 2}, {75, 61, 3}} {
			task := find(t, cameraTask)
			for key, value := range map[string]int{"camera.width": size.width, "camera.height": size.height, "frame_stack": size.frames} {
				var err error
				task, err = task.With(key, strconv.Itoa(value))
				simtest.Must(t, err)
			}
			env := newEnv(t, d, task, Config{Envs: 3})
			stacks := make([][][]float64, env.Count)
			check := func(restarted ...bool) {
				t.Helper()
				for i, planes := range planesOf(t, env) {
					if frame := normalisedPicture(t, env, i); restarted[i] {
						stacks[i] = slices.Repeat([][]float64{frame}, size.frames)
					} else {
						stacks[i] = append(stacks[i][1:], frame)
					}
					simtest.Near(t, "the stack", slices.Concat(planes...), slices.Concat(stacks[i]...), 5e-4)
				}
			}
			check(true, true, true)
			// The carts are fast enough for every frame to differ. The second runs out of rail, and the third out of time.
			simtest.Must(t, errors.Join(env.Qvel.Write(0, []float32{6, 0}), env.Qpos.Write(2, []float32{2.85, 0}), env.Qvel.Write(2, []float32{6, 0}),
				env.clocks.Write(2, []clock{{EpisodeSteps: int32(task.EpisodeSteps()) - 3, Ticks: 1}})))
			for step := 1; step <= 5; step++ {
				if step%2 == 0 {
					simtest.Must(t, env.Step())
				} else if frame, err := env.StepFrame(); err != nil || min(frame.Physics, frame.Rendering) <= 0 {
					t.Fatal(frame, err)
				}
				check(false, step == 2, step == 3)
			}
			if slices.Equal(stacks[0][0], stacks[0][1]) {
				t.Error("nothing moved")
			}
			simtest.Must(t, env.Reset())
			check(true, true, true)
		}
	})
}

func TestEveryPresetShowsTheCartWhereTheLensPutsIt(t *testing.T) {
	const focal, side, cartY, cartDepth = 109.95, 96, 1.0, 4.9
	cart := side*(side/2) + int(math.Floor(side/2-focal*cartY/cartDepth))
	cartColour, sky := []float64{0.3, 0.5, 0.7}, 0.8
	// The cart's front faces the camera, and the light meets it at 60 degrees.
	simple := 0.2 + 0.8*math.Cos(math.Atan(cartY/cartDepth))
	tinted := func(light float64) []float64 {
		return []float64{light*cartColour[0] - sky, light*cartColour[1] - sky, light*cartColour[2] - sky}
	}
	// How the cart differs from the background, in the last channels.
	contrasts := map[render.Output][]float64{
		render.RGB: tinted(0.3 + 0.5), render.Albedo: tinted(1), render.ConstantDiffuse: slices.Repeat([]float64{0.5*simple - sky}, 3),
		render.DiffuseMaterial: tinted(simple), render.Depth: {cartDepth}, render.Classes: {1},
		render.FullMaterial: tinted(simple),
	}
	highlight := 0.25 * math.Pow(math.Cos(math.Atan(22.5/focal)), 64)
	for i := range 3 {
		contrasts[render.FullMaterial][i] += highlight
	}
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		for _, preset := range find(t, cameraTask).PresetNames() {
			task, err := find(t, cameraTask).WithPreset(preset)
			simtest.Must(t, err)
			env := newEnv(t, d, task, Config{Envs: 1})
			simtest.Must(t, errors.Join(env.Qpos.Write(0, []float32{cartY, 0}), env.Qvel.Write(0, []float32{0, 0}), env.Step()))
			planes, want := planesOf(t, env)[0], contrasts[render.Output(preset)]
			var got []float64
			for _, plane := range planes[len(planes)-len(want):] {
				got = append(got, plane[cart]-plane[0])
			}
			if simtest.Near(t, preset, got, want, 0.006); len(want) == 0 || len(planes) != 2*task.Image.Channels() {
				t.Errorf("%s has %d planes", preset, len(planes))
			}
		}
	})
}

func TestTheCameraChangesOnlyHowFarThePoleLeansAtFirst(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		seen, plain := newEnv(t, d, find(t, cameraTask), Config{Envs: 200}), newEnv(t, d, find(t, "Isaac-Cartpole-Direct"), Config{Envs: 200})
		start := read(t, plain.Qpos)
		for i := 1; i < len(start); i += 2 {
			start[i] /= 2
		}
		simtest.Near(t, "the start", read(t, seen.Qpos), start, 1e-6)
		simtest.Must(t, plain.Qpos.Write(0, start))
		for range 3 {
			simtest.Must(t, errors.Join(seen.DrawActions(), plain.DrawActions(), seen.Step(), plain.Step()))
		}
		simtest.Near(t, "observations", read(t, seen.Observations), read(t, plain.Observations), 1e-6)
		simtest.Near(t, "rewards", read(t, seen.Rewards), read(t, plain.Rewards), 1e-6)
	})
}
