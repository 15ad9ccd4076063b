package tasks

import (
	"context"
	"errors"
	"image"
	"strings"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/render"
)

// ImageShape is that of one environment's row of Env.Images.
type ImageShape struct {
	Channels      int // of all its frames
	Height, Width int
}

// Size returns the numbers in the row.
func (s ImageShape) Size() int { return s.Channels * s.Height * s.Width }

// HasCamera reports whether the task is observed through images.
func (t Task) HasCamera() bool { return t.Image != "" }

func (t *Task) addImagePresets() {
	if t.Presets == nil {
		t.Presets = map[string]map[string]any{}
	}
	for _, output := range render.Presets() {
		t.Presets[string(output)] = nil
	}
}

// isCameraSetting tells the settings that only the renderer reads.
func isCameraSetting(key string) bool {
	return strings.HasPrefix(key, "camera.") || key == "frame_stack"
}

// CameraConfig returns what the task's camera draws, which is nothing if it has none.
func (t Task) CameraConfig() render.Config {
	if !t.HasCamera() {
		return render.Config{}
	}
	return render.Config{
		Width: t.count("camera.width"), Height: t.count("camera.height"), Outputs: []render.Output{t.Image},
		Shadows: t.Settings["camera.shadows"].(bool), Frames: t.count("frame_stack"),
	}
}

// ImageShape is all zeros for a task without a camera.
func (t Task) ImageShape() ImageShape {
	c := t.CameraConfig()
	return ImageShape{c.Frames * t.Image.Channels(), c.Height, c.Width}
}

func (e *Env) addCamera(ctx context.Context, d *device.Device) (err error) {
	config := e.Task.CameraConfig()
	config.Terminated, config.TimedOut = e.Terminated.Pointer(), e.TimedOut.Pointer()
	if e.camera, err = render.New(ctx, d, e.Worlds, config); err == nil {
		e.Images = e.camera.Stack
	}
	return err
}

// Picture returns the latest frame of an environment's camera, for the eye.
func (e *Env) Picture(env int) (*image.RGBA, error) {
	if e.camera == nil {
		return nil, errors.New(e.Task.ID + " has no camera")
	}
	return e.camera.Picture(env, e.Task.Image)
}
