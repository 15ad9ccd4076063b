package engine

import (
	"image"
	"time"

	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output/animation"
)

// Glimpse is how the simulation is doing.
type Glimpse struct {
	// P50, P95 and P99 are of the measured steps so far, and 0 before the first.
	P50, P95, P99 time.Duration
	// The means are for a step of physics, since the previous glimpse, in the first Worlds worlds.
	Contacts, Rows, Iterations float64
	Diverged, Worlds           int
}

// A simulation outruns the eye, so the robot is filmed in clips that take FramePause a frame to
// watch, and show it at half speed.
const (
	FramePause = 100 * time.Millisecond
	ClipFrames = 40

	frameSimulated = 0.05 // seconds
	glimpsedWorlds = 4096
	pictureSide    = 160 // pixels, at most
	// clipBudget ends a clip of large pictures early, at a hundredth of the time that it stands for.
	clipBudget = ClipFrames * FramePause / 100
)

// observer reads a little of the worlds between steps, outside the timers. A nil one reads nothing.
// It passes over a failed read, which the next step will meet too.
type observer struct {
	worlds       *physics.Worlds
	progress     *progress
	camera       *camera
	picture      func() (*image.RGBA, error) // nil unless the run renders
	physicsSteps int                         // in each step
	// spent is the time taken so far, for a timer that spans several steps to leave out.
	spent time.Duration

	steps     int
	totals    physics.Totals
	glimpse   moment
	frame     moment
	clipStart time.Time
	clipLeft  int
	clipCost  time.Duration
}

// moment is when something was last read.
type moment struct {
	at   time.Time
	step int
}

func (s *session) observe(worlds *physics.Worlds, physicsSteps int, picture func() (*image.RGBA, error)) *observer {
	if s.events == nil {
		return nil
	}
	return &observer{worlds: worlds, progress: &s.progress, camera: newCamera(worlds.Model), picture: picture, physicsSteps: physicsSteps}
}

func (o *observer) timeSpent() time.Duration {
	if o == nil {
		return 0
	}
	return o.spent
}

func (o *observer) simulated(steps int) float64 {
	return float64(steps*o.physicsSteps) * o.worlds.Model.Option.Timestep
}

// afterStep is given a time at which the step had ended.
func (o *observer) afterStep(now time.Time, times *stepTimes) {
	if o == nil {
		return
	}
	if o.steps++; now.Sub(o.clipStart) >= ClipFrames*FramePause {
		o.clipStart, o.clipLeft, o.clipCost = now, ClipFrames, 0
	}
	if o.clipLeft > 0 && o.clipCost < clipBudget && (o.simulated(o.steps-o.frame.step) > 0.99*frameSimulated || now.Sub(o.frame.at) >= FramePause) {
		o.frame, o.clipLeft = moment{now, o.steps}, o.clipLeft-1
		o.film()
		o.clipCost += time.Since(now)
	}
	if now.Sub(o.glimpse.at) >= livePause {
		o.takeGlimpse(times)
	}
	if o.frame.step == o.steps || o.glimpse.step == o.steps {
		o.spent += time.Since(now)
	}
}

func (o *observer) film() {
	if o.picture != nil {
		if picture, err := o.picture(); err == nil {
			if max(picture.Rect.Dx(), picture.Rect.Dy()) > pictureSide {
				picture = animation.Fitted(picture, pictureSide)
			}
			o.progress.filmed(Frame{Time: o.simulated(o.steps), Picture: picture})
		}
		return
	}
	narrow := make([]float32, len(o.worlds.Model.Qpos0))
	qpos, err := make([]float64, len(narrow)), o.worlds.Qpos.Read(0, narrow)
	for i, q := range narrow {
		qpos[i] = float64(q)
	}
	if err == nil && finite(qpos...) {
		o.progress.filmed(o.camera.draw(qpos, o.simulated(o.steps)))
	}
}

func (o *observer) takeGlimpse(times *stepTimes) {
	if o == nil || o.steps == o.glimpse.step {
		return
	}
	worlds := min(o.worlds.Count, glimpsedWorlds)
	totals, err := o.worlds.TotalsOf(worlds)
	if err != nil {
		return
	}
	worldSteps := float64(worlds) * float64((o.steps-o.glimpse.step)*o.physicsSteps)
	mean := func(now, before uint64) float64 { return float64(now-before) / worldSteps }
	o.progress.glimpsed(Glimpse{
		P50: times.percentile(50), P95: times.percentile(95), P99: times.percentile(99), Diverged: totals.Diverged, Worlds: worlds,
		Contacts: mean(totals.Contacts, o.totals.Contacts), Rows: mean(totals.Rows, o.totals.Rows), Iterations: mean(totals.Iterations, o.totals.Iterations),
	})
	o.totals, o.glimpse = totals, moment{time.Now(), o.steps}
}
