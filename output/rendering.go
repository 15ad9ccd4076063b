package output

import (
	"fmt"
	"slices"
	"strings"
)

// Rendering is what a run drew. Runs that differ in any of it are different work.
type Rendering struct {
	Renderer      string
	Images        []string // a task's preset, or testspeed's outputs
	Width, Height int
	Camera        string // empty where there is no choice
	Shadows       bool
}

// renderingFields are the keys of a rendered run's identity. Other runs have none of them.
var renderingFields = []string{"renderer", "image", "resolution", "camera", "shadows", "observation_precision"}

// RenderingFields lists the fields of a Record's Work that say what was drawn.
func RenderingFields() []string { return slices.Clone(renderingFields) }

// Describe adds the keys.
func (r Rendering) Describe(extra Extra) {
	extra.SetAll(map[string]any{
		"renderer": r.Renderer, "image": strings.Join(r.Images, ","), "resolution": fmt.Sprintf("%dx%d", r.Width, r.Height),
		"shadows": map[bool]string{true: "on", false: "off"}[r.Shadows],
	})
	if r.Camera != "" {
		extra.Set("camera", r.Camera)
	}
}

func (l *lines) rendering(e Extra) {
	if e.Text("renderer") == "" {
		return
	}
	l.row("rendering", "%s at %s by %s, shadows %s", e.Text("image"), e.Text("resolution"), e.Text("renderer"), e.Text("shadows"))
	for _, row := range [][2]string{{"camera", "camera"}, {"image observations", "observation_precision"}, {"convolutions", "convolution_precision"}} {
		if text := e.Text(row[1]); text != "" {
			l.row(row[0], "%s", text)
		}
	}
}
