package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simbench/simbench/cudasim/render"
	"github.com/simbench/simbench/cudasim/tasks"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// checkCamera refuses a mix of task, flags and presets that cannot be rendered as it was asked for.
func checkCamera(spec presets.Spec, selection presets.Selection, task tasks.Task) error {
	var kinds, withCamera []string
	for _, kind := range render.Presets() {
		kinds = append(kinds, string(kind))
	}
	for _, other := range tasks.All() {
		if other.HasCamera() {
			withCamera = append(withCamera, other.ID)
		}
	}
	// A later presets= replaces an earlier one's image, as a candidate's must.
	var chosen []string
	for _, argument := range spec.Overrides {
		alone, _ := (&presets.Spec{Overrides: []string{argument}}).Select() // all of them have been checked
		if named := slices.DeleteFunc(alone.Presets, func(name string) bool { return !slices.Contains(kinds, name) }); len(named) > 0 {
			chosen = named
		}
	}
	switch {
	case !task.HasCamera() && (selection.Renderer != "" || len(chosen) > 0):
		return fmt.Errorf("%s has no camera, so it takes no renderer and no kind of image; those go with %s, and --video films any task",
			task.ID, strings.Join(withCamera, ", "))
	case task.HasCamera() && !spec.EnableCameras && !spec.Video: // as in Isaac Lab, --video enables them
		return fmt.Errorf("%s needs --enable_cameras; it then takes renderer=%s, and in presets= one of %s", task.ID, presets.Renderer, strings.Join(kinds, ", "))
	case len(chosen) > 1:
		return fmt.Errorf("the camera makes one kind of image, not %s; choose one of %s", strings.Join(chosen, " and "), strings.Join(kinds, ", "))
	}
	return nil
}

func renderingOf(renderer string, config render.Config) output.Rendering {
	r := output.Rendering{Renderer: renderer, Width: config.Width, Height: config.Height, Camera: config.Camera, Shadows: config.Shadows}
	for _, kind := range config.Outputs {
		r.Images = append(r.Images, string(kind))
	}
	return r
}

// renderConfig is what testspeed's flags ask for.
func renderConfig(spec presets.Spec) render.Config {
	config := render.Config{Camera: spec.RenderCamera, Width: spec.RenderWidth, Height: spec.RenderHeight, Shadows: spec.RenderShadows}
	for i, wanted := range []bool{spec.RenderRGB, spec.RenderDepth, spec.RenderSeg} {
		if wanted {
			config.Outputs = append(config.Outputs, []render.Output{render.RGB, render.Depth, render.Segmentation}[i])
		}
	}
	return config
}
