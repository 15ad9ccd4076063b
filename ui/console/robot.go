package console

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/ui/console/widget"
)

// robot plays the engine's frames, with a camera that follows the first moving limb.
type robot struct {
	waiting []engine.Frame
	frame   *engine.Frame
	anchor  mgl64.Vec2
	// reach is the farthest that a limb has been from the anchor, and height from the ground.
	reach, height float64
	camera        float64 // its x
}

func (r *robot) queue(frames []engine.Frame) {
	r.waiting = append(r.waiting, frames...)
	r.waiting = r.waiting[max(0, len(r.waiting)-engine.ClipFrames):]
}

// advance reports whether there was another frame.
func (r *robot) advance() bool {
	if len(r.waiting) == 0 {
		return false
	}
	r.frame, r.waiting = &r.waiting[0], r.waiting[1:]
	moving := slices.DeleteFunc(slices.Clone(r.frame.Limbs), func(limb engine.Limb) bool { return limb.Fixed })
	// The view widens at once and narrows slowly, so that one leap does not shrink the robot for good.
	const decay = 0.995
	r.reach, r.height = r.reach*decay, r.height*decay
	for i, limb := range moving {
		if i == 0 {
			r.anchor = limb.From.Add(limb.To).Mul(0.5)
		}
		for _, end := range []mgl64.Vec2{limb.From, limb.To} {
			r.reach, r.height = max(r.reach, end.Sub(r.anchor).Len()+limb.Radius), max(r.height, end.Y()+limb.Radius)
		}
	}
	return true
}

func (r *robot) showsPicture() bool { return r.frame != nil && r.frame.Picture != nil }

func (r *robot) note() string { return widget.Faint(fmt.Sprintf("world 0 at %.1f s", r.frame.Time)) }

func (r *robot) pane(ascii bool) pane {
	if r.showsPicture() {
		return pane{name: "Camera", weight: 2, draw: func(frame *widget.Box, inside widget.Area) []string {
			frame.Note = r.note()
			return widget.NewPicture(r.frame.Picture, ascii).View(inside)
		}}
	}
	return pane{name: "Robot", weight: 2, draw: func(frame *widget.Box, inside widget.Area) []string {
		if r.frame == nil || r.reach == 0 {
			return inside.Centre("nothing to show yet")
		}
		frame.Note = r.note()
		return r.view(inside)
	}}
}

func (r *robot) view(area widget.Area) []string {
	front, behind := widget.NewDots(area.W, area.H), widget.NewDots(area.W, area.H)
	bottom, top := r.anchor.Y()-r.reach, r.anchor.Y()+r.reach
	if r.frame.Ground && r.height < 6*r.reach {
		bottom, top = -0.1*r.height, r.height
	}
	scale := min(float64(front.H-1)/(top-bottom), float64(front.W-1)/(1.6*r.reach))
	slack := max(0, float64(front.W)/2/scale-r.reach) / 2
	r.camera = max(r.anchor.X()-slack, min(r.camera, r.anchor.X()+slack))
	x := func(metres float64) float64 { return float64(front.W)/2 + (metres-r.camera)*scale }
	y := func(metres float64) float64 { return float64(front.H-1) - (metres-bottom)*scale }
	if r.frame.Ground {
		// Its gaps are fixed to the world, and show the travel.
		const stripe = 16
		for dot := range behind.W {
			if math.Abs(math.Mod(float64(dot)+r.camera*scale+stripe*1e6, stripe)) >= 4 {
				behind.Set(dot, int(math.Round(y(0))))
			}
		}
	}
	for _, limb := range r.frame.Limbs {
		dots := front
		if limb.Fixed {
			dots = behind
		}
		stroke := func(from, to mgl64.Vec2, radius float64) {
			dots.Stroke(x(from.X()), y(from.Y()), x(to.X()), y(to.Y()), radius)
		}
		for i, corner := range limb.Outline {
			stroke(limb.Outline[max(0, i-1)], corner, 0)
		}
		if limb.Outline == nil {
			const slimmer = 0.4 // dots, or neighbours would merge
			stroke(limb.From, limb.To, limb.Radius*scale-slimmer)
		}
	}
	return front.Over(behind, widget.Cyan)
}
