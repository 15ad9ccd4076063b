package engine

import (
	"sync"
	"time"

	"github.com/simbench/simbench/profiles"
)

// window is how long a stage steps: for a count, or else for a duration.
type window struct {
	steps    int
	duration time.Duration
}

func (w window) share(steps int, since time.Time) float64 {
	if w.duration > 0 {
		return min(1, float64(time.Since(since))/float64(w.duration))
	}
	return float64(steps) / float64(max(1, w.steps))
}

// progress is what the stepping loop shares with the live monitor.
type progress struct {
	mutex    sync.Mutex
	worlds   int
	window   window
	start    time.Time
	steps    int
	learning *Learning
	// Since the previous look:
	recentSteps int
	recentTime  time.Duration
}

func (p *progress) begin(worlds int, w window) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.worlds, p.window, p.start, p.steps = worlds, w, time.Now(), 0
}

func (p *progress) add(stepTime time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.steps++
	p.recentSteps++
	p.recentTime += stepTime
}

func (p *progress) learned(latest Learning) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.learning = &latest
}

func (p *progress) look(sample profiles.Sample) Live {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	live := Live{Sample: sample, Steps: int64(p.steps), Learning: p.learning, Done: p.window.share(p.steps, p.start)}
	if p.recentTime > 0 {
		live.StepTime = p.recentTime / time.Duration(p.recentSteps)
		live.FPS = profiles.Reading{Value: float64(p.worlds*p.recentSteps) / p.recentTime.Seconds(), Taken: true}
	}
	p.recentSteps, p.recentTime = 0, 0
	return live
}
