package engine

import (
	"bytes"
	"context"
	"errors"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

const cameraTask = "Isaac-Cartpole-Camera-Direct"

func readVideo(t *testing.T, path string) *gif.GIF {
	t.Helper()
	file, err := os.ReadFile(path)
	must(t, err)
	video, err := gif.DecodeAll(bytes.NewReader(file))
	must(t, err)
	return video
}

func TestFrameTimesVideoAndTheLiveViewChangeNothingInARun(t *testing.T) {
	for _, task := range []string{"Isaac-Cartpole-Direct", cameraTask} {
		options := []string{"task=" + task, "num_envs=2", "num_steps=20", "enable_cameras=true"}
		plain := runBundle(t, cartpole(t, options...))
		pictures := 0
		result, err := Run(t.Context(), cartpole(t, append(options, "benchmark_formatter=schema,summary", "video=true", "video_length=12")...), func(event Event) {
			if live, is := event.(Live); is && slices.ContainsFunc(live.Frames, func(f Frame) bool { return f.Picture != nil }) {
				pictures++
			}
		})
		must(t, err)
		b, times := readBundle(t, result.Files[0]), result.Benchmark.Frametimes
		if b.Extra.Text("state_hash") != plain.Extra.Text("state_hash") || b.Runtime.Step.Calls != 20 {
			t.Errorf("%s ends in %s after %d steps, and plainly in %s", task, b.Extra.Text("state_hash"), b.Runtime.Step.Calls, plain.Extra.Text("state_hash"))
		}
		if renders := task == cameraTask; renders != (pictures > 0) || renders != (len(times.Rendering) > 0) || len(times.Whole) < 2 {
			t.Errorf("%s showed %d pictures, and has frame times %+v", task, pictures, times)
		}
		for i, whole := range times.Whole {
			if !(0 < times.Physics[i] && times.Physics[i] <= times.Device[i] && times.Device[i] < whole) {
				t.Errorf("%s: physics %g s, the device %g s, the whole frame %g s", task, times.Physics[i], times.Device[i], whole)
			}
		}
		// At 60 steps a second, every other one is a frame.
		if frames := readVideo(t, b.Extra.Text("video")).Image; len(frames) != 6 || slices.Equal(frames[0].Pix, frames[5].Pix) {
			t.Errorf("%s: the video has %d frames, or nothing moves", task, len(frames))
		}
	}
}

func TestTrainingFilmsTheFirstPolicyOneForEachIntervalAndTheLast(t *testing.T) {
	// Iteration i has the steps from 16 i to 16 i + 15.
	b := runBundle(t, policySpec(t, presets.Training, t.TempDir(), "max_iterations=7", "video=true", "video_length=1", "video_interval=40"))
	files, err := os.ReadDir(*b.Video.Value)
	must(t, err)
	var names []string
	for _, file := range files {
		names = append(names, file.Name())
		readVideo(t, filepath.Join(*b.Video.Value, file.Name()))
	}
	if want := []string{"model_0.gif", "model_2.gif", "model_5.gif", "model_6.gif"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestPhysicsAdvancesBetweenRenderedFrames(t *testing.T) {
	model := writeModel(t, `<mujoco><worldbody><body><freejoint/><geom size="1"/></body></worldbody></mujoco>`)
	hash := func(function string) string {
		result, err := Run(t.Context(), specFor(t, presets.Testspeed, "model="+model, "nworld=2", "nstep=5", "function="+function), nil)
		must(t, err)
		return result.Testspeed.Extra.Text("state_hash")
	}
	if rendered, stepped := hash("render"), hash("step"); rendered != stepped {
		t.Errorf("rendering ends in %s, and stepping in %s", rendered, stepped)
	}
}

func TestAnInterruptWhileFilmingKeepsTheResultAndLeavesNoVideo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	spec := cartpole(t, "num_steps=5", "video=true", "video_length=5000")
	result, err := Run(ctx, spec, func(event Event) {
		if event == Filming {
			cancel()
		}
	})
	videos, _ := os.ReadDir(filepath.Join(spec.OutputPath, "videos"))
	if !errors.Is(err, context.Canceled) || len(videos) > 0 || readBundle(t, result.Files[0]).Run.Status != output.Completed {
		t.Errorf("error %v, videos %v, files %q", err, videos, result.Files)
	}
}
