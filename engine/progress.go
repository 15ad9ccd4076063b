package engine

import (
	"sync"
	"time"

	"github.com/simbench/simbench/output"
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
	glimpse  *Glimpse
	trace    output.EventTrace
	// A microbenchmark is at an operation, with so many finished of those planned.
	operation         string
	finished, planned int
	// Since the previous look:
	frames      []Frame
	recentSteps int
	recentTime  time.Duration
}

func (p *progress) begin(worlds int, w window) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.worlds, p.window, p.start, p.steps = worlds, w, time.Now(), 0
}

func (p *progress) operate(operation string, finished, planned, samples int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.operation, p.finished, p.planned, p.window, p.steps = operation, finished, planned, window{steps: samples}, 0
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

func (p *progress) glimpsed(latest Glimpse) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.glimpse = &latest
}

func (p *progress) traced(latest output.EventTrace) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.trace = latest
}

func (p *progress) filmed(frame Frame) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.frames = append(p.frames, frame)
}

func (p *progress) look(sample profiles.Sample) Live {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	live := liveOf(sample)
	live.Trace = p.trace
	live.Steps, live.Done, live.Glimpse, live.Frames = int64(p.steps), p.window.share(p.steps, p.start), p.glimpse, p.frames
	if live.Operation = p.operation; p.planned > 0 {
		live.Done = (float64(p.finished) + live.Done) / float64(p.planned)
	}
	if p.recentTime > 0 {
		live.FPS = profiles.Reading{Value: float64(p.worlds*p.recentSteps) / p.recentTime.Seconds(), Taken: true}
	}
	if p.learning != nil {
		live.Learning = new(*p.learning)
		live.Learning.Rewards, live.Learning.EpisodeLengths = thinned(p.learning.Rewards), thinned(p.learning.EpisodeLengths)
	}
	p.frames, p.recentSteps, p.recentTime = nil, 0, 0
	return live
}

func liveOf(sample profiles.Sample) Live {
	return Live{CPUPercent: sample.CPUPercent, ResidentGB: sample.ResidentGB}
}

const maxCurvePoints = 400

// thinned picks evenly spaced points, the first and the last among them.
func thinned(curve []float64) []float64 {
	points := make([]float64, min(len(curve), maxCurvePoints))
	for i := range points {
		points[i] = curve[i*(len(curve)-1)/max(1, len(points)-1)]
	}
	return points
}
