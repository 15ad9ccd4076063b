package presets

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Renderer is the built-in renderer.
const Renderer = "cudasim_raycast"

// RenderFunction is the function of testspeed that draws the worlds.
const RenderFunction = "render"

// MaxVideoLength bounds a video, which is held in memory until it is written.
const MaxVideoLength = 5000

var peerRenderers = []string{"isaacsim_rtx", "ovrtx", "newton_renderer"}

// IsRenderer reports whether the name is any renderer's.
func IsRenderer(name string) bool { return name == Renderer || slices.Contains(peerRenderers, name) }

// checkRenderer leaves Isaac Lab to judge the names that may be its own.
func (c Selection) checkRenderer() error {
	var fault string
	switch {
	case c.Renderer == "" || (c.Renderer == Renderer) != IsPeer(c.Backend):
		return nil
	case IsRenderer(c.Renderer):
		fault = fmt.Sprintf("the renderer %s does not work with the backend %s", c.Renderer, c.Backend)
	default:
		fault = fmt.Sprintf("unknown renderer %q", c.Renderer)
	}
	return fmt.Errorf("%s; %s goes with %s, and Isaac Lab's %s go with its %s", fault,
		Renderer, strings.Join(builtinBackends, ", "), strings.Join(peerRenderers, ", "), strings.Join(peerBackends, ", "))
}

func mayHaveCamera(s *Spec) bool {
	return onPeer(s) || s.HasTaskFolder() || strings.Contains(s.Task, "Camera")
}
func films(s *Spec) bool       { return s.Video }
func renders(s *Spec) bool     { return s.Function == RenderFunction }
func rendersOurs(s *Spec) bool { return renders(s) && onBuiltin(s) }

func cameraOptions() []Option {
	return []Option{
		{
			Name: "enable_cameras", Spelling: Switch, Label: "Cameras", workflows: onTasks, when: mayHaveCamera, passedOn: true,
			Help:   "render the task's camera; a task that has one needs this",
			Caveat: "A rendered rate depends on the resolution and the preset as much as on the task.",
			Value:  boolean(func(s *Spec) *bool { return &s.EnableCameras }),
		},
		{
			Name: "renderer", Spelling: Override, Type: "renderer=NAME", Label: "Renderer", Empty: "the backend's", workflows: onTasks, when: mayHaveCamera,
			Choices: slices.Concat([]string{"", Renderer}, peerRenderers),
			Help:    "for a task with a camera: " + Renderer + ", or one of Isaac Lab's renderers with one of its backends",
			Caveat:  "Renderers shade differently, so a faster one need not be drawing the same image.",
			Value:   override("renderer", func(s *Spec) string { selection, _ := s.Select(); return selection.Renderer }),
		},
	}
}

func videoOptions() []Option {
	onFilmed := []Workflow{Runtime, Training, Play}
	return []Option{
		{
			Name: "video", Spelling: Switch, Label: "Video", Rare: true, workflows: onFilmed, passedOn: true,
			Help:   "after the measurement, save an animated GIF of a few worlds",
			Caveat: "It shows fresh episodes of the same task and policy, not the measured ones.",
			Value:  boolean(func(s *Spec) *bool { return &s.Video }),
		},
		{
			Name: "video_length", Type: "N", Default: "200", Label: "Video steps", workflows: onFilmed, when: films, needs: "--video", passedOn: true,
			Help:   "steps in each video",
			Caveat: "A video plays in simulated time, at 50 frames a second or fewer.",
			Value:  whole(1, MaxVideoLength, func(s *Spec) *int { return &s.VideoLength }),
		},
		{
			Name: "video_interval", Type: "N", Default: "2000", Label: "Video interval", workflows: onTraining, when: films, needs: "--video", passedOn: true,
			Help:   "steps of training between the policies that are filmed; the last one always is",
			Caveat: "They are all filmed once training has ended.",
			Value:  whole(1, MaxSteps, func(s *Spec) *int { return &s.VideoInterval }),
		},
	}
}

func renderOptions() []Option {
	const needs = "--function " + RenderFunction
	side := func(name, label string, field func(*Spec) *int) Option {
		return Option{
			Name: "render_" + name, Type: "N", Default: "64", Label: label, workflows: onTestspeed, when: renders, needs: needs, passedOn: true,
			Help: "the image's " + name + " in pixels, for " + needs, Caveat: "The rate counts images, so it falls as they grow.", Value: whole(1, 1<<16, field),
		}
	}
	image := func(name, label, initial, what string, field func(*Spec) *bool) Option {
		return Option{
			Name: "render_" + name, Spelling: Switch, Default: initial, Label: label, workflows: onTestspeed, when: renders, needs: needs, passedOn: true,
			Help: "render " + what, Caveat: "All images come from the same rays, so their costs do not add up.", Value: boolean(field),
		}
	}
	return []Option{
		side("width", "Image width", func(s *Spec) *int { return &s.RenderWidth }),
		side("height", "Image height", func(s *Spec) *int { return &s.RenderHeight }),
		image("rgb", "Colour", "true", "lit colour", func(s *Spec) *bool { return &s.RenderRGB }),
		image("depth", "Depth", "true", "depth", func(s *Spec) *bool { return &s.RenderDepth }),
		image("seg", "Segmentation", "", "each pixel's geom", func(s *Spec) *bool { return &s.RenderSeg }),
		{
			Name: "render_camera", Type: "NAME", Label: "Camera", Empty: "the model's first", workflows: onTestspeed, when: rendersOurs, needs: needs,
			Help:   "a camera's name or number (default: the model's first, or else a view that follows the robot)",
			Caveat: "The rate depends on how much of the model is in view.",
			Value:  text(func(s *Spec) *string { return &s.RenderCamera }),
		},
		{
			Name: "render_shadows", Spelling: Switch, Label: "Shadows", workflows: onTestspeed, when: rendersOurs, needs: needs,
			Help:   "cast shadows",
			Caveat: "They cost a further ray for each light and pixel.",
			Value:  boolean(func(s *Spec) *bool { return &s.RenderShadows }),
		},
	}
}

// checkRendering leaves another simulator to judge the flags that it is passed.
func (s *Spec) checkRendering() error {
	if onPeer(s) {
		return nil
	}
	defaults := New(s.Workflow)
	for _, option := range Options(s.Workflow) {
		if option.needs != "" && !option.Applies(s) && option.changed(s, &defaults) != nil {
			return fmt.Errorf("--%s goes with %s", option.Name, option.needs)
		}
	}
	switch {
	case s.Video && manyRuns(s):
		return errors.New("--video goes with one run, not with a series or a sweep")
	case renders(s) && !s.RenderRGB && !s.RenderDepth && !s.RenderSeg:
		return errors.New("--function render needs one of --render_rgb, --render_depth and --render_seg")
	case renders(s) && s.RenderShadows && !s.RenderRGB:
		return errors.New("--render_shadows goes with --render_rgb")
	case renders(s) && s.EventTrace:
		return errors.New("--event_trace times the stages of physics, and --function render has none")
	}
	return nil
}
