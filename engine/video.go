package engine

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/learn"
	"github.com/simbench/simbench/cudasim/render"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/output/animation"
)

const (
	filmedWorlds            = 4
	videoWidth, videoHeight = 288, 216 // of one world's view
)

// clip is a video to make: its file, and who acts in it.
type clip struct {
	path string
	fit  fitting
}

// videoFolder is where runtime and play keep theirs.
func (t taskSetup) videoFolder() string { return filepath.Join(t.spec.OutputPath, "videos") }

func (t taskSetup) oneClip(s *session, fit fitting) []clip {
	return []clip{{output.NewStem(t.videoFolder(), string(t.spec.Workflow), t.task.ID, s.start) + ".gif", fit}}
}

func (t taskSetup) film(ctx context.Context, s *session, b *output.Benchmark, clips []clip) error {
	s.events.post(Filming)
	for _, c := range clips {
		folder := filepath.Dir(c.path)
		file, err := t.shoot(ctx, s.device, c.fit)
		if err == nil {
			err = errors.Join(output.PrepareFolder(folder), output.WriteFile(c.path, file))
		}
		if err != nil {
			return fmt.Errorf("--video: %w", err)
		}
		b.Videos = append(b.Videos, c.path)
		if b.Extra.Set("video", c.path); t.spec.Workflow.Learns() { // a runtime bundle has no such key
			b.Video.Value = &folder
		}
	}
	return nil
}

// shoot runs a few fresh environments, which costs the same whatever the size of the run was.
func (t taskSetup) shoot(ctx context.Context, d *device.Device, fit fitting) (file []byte, err error) {
	r, err := t.openRig(ctx, d, min(filmedWorlds, t.envs), fit)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.close()) }()
	draw, view := func() error { return nil }, func(world int) (*image.RGBA, error) {
		picture, err := r.env.Picture(world)
		if err != nil {
			return nil, err
		}
		return animation.Fitted(picture, videoWidth), nil
	}
	if !t.task.HasCamera() {
		config := render.Config{Camera: render.Overview, Width: videoWidth, Height: videoHeight, Outputs: []render.Output{render.RGB}, Shadows: true}
		renderer, failure := render.New(ctx, d, r.env.Worlds, config)
		if failure != nil {
			return nil, failure
		}
		defer func() { err = errors.Join(err, renderer.Close()) }()
		draw, view = renderer.Draw.Run, func(world int) (*image.RGBA, error) { return renderer.Picture(world, render.RGB) }
	}
	var movie animation.Animation
	period := float64(t.task.PhysicsSteps()) * r.env.Model.Option.Timestep
	stride, steps := min(animation.Stride(period), t.spec.VideoLength), 0
	if err := r.drive(func() (err error) {
		if steps%stride == 0 {
			views := make([]*image.RGBA, r.env.Count)
			err = draw()
			for world := 0; world < len(views) && err == nil; world++ {
				views[world], err = view(world)
			}
			if err != nil {
				return err
			}
			movie.Add(views, float64(stride)*period)
		}
		if steps++; steps == t.spec.VideoLength {
			return errEnough
		}
		return errors.Join(r.env.Step(), ctx.Err())
	}); err != nil {
		return nil, err
	}
	return movie.Encode()
}

// videoIsDue reports whether the latest iteration had a step that is a multiple of the interval, 0 included.
func (t *training) videoIsDue() bool {
	return t.spec.Video && (t.clock.taken-1)%t.spec.VideoInterval < t.stepsEach
}

// addClip has the latest checkpoint filmed once training has ended.
func (t *training) addClip(checkpointPath string) {
	path := filepath.Join(t.directory.path, "videos", fmt.Sprintf("model_%d.gif", t.iteration))
	if len(t.clips) > 0 && t.clips[len(t.clips)-1].path == path {
		return
	}
	t.clips = append(t.clips, clip{path, func(ctx context.Context, d *device.Device, r *rig) error {
		checkpoint, err := learn.LoadCheckpoint(checkpointPath)
		if err != nil {
			return err
		}
		return t.playing(checkpoint)(ctx, d, r)
	}})
}
