package tasks

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/simbench/simbench/profiles/span"
)

// Reset starts a new episode in every environment.
func (e *Env) Reset() error {
	defer span.Begin("cudasim.tasks", "Reset").End()
	if e.trial != nil {
		if err := e.trial.run(); err != nil {
			return err
		}
		e.trial = nil
	}
	e.Revision++
	if err := e.reset.Run(); err != nil || e.camera == nil {
		return err
	}
	return e.camera.Restart.Run()
}

// ScatterEpisodes pretends that each episode has run for a random time, which spreads out the
// time-outs.
func (e *Env) ScatterEpisodes(seed uint64) error {
	clocks, err := e.clocks.ReadAll()
	random := rand.New(rand.NewPCG(seed, episodeStream))
	for i := range clocks {
		clocks[i].EpisodeSteps = random.Int32N(int32(e.Task.EpisodeSteps()))
	}
	return errors.Join(err, e.clocks.Write(0, clocks))
}

// DrawActions fills Actions with values uniform in ±1, which are new after each Step or Reset.
func (e *Env) DrawActions() error { return e.draw.Run() }

// Step applies Actions for one control period, and returns when the device is done.
func (e *Env) Step() error {
	_, err := e.StepTimed()
	return err
}

// StepTimed is Step. With Config.Split it also returns the time that physics took.
func (e *Env) StepTimed() (inPhysics time.Duration, err error) {
	e.Revision++
	for _, s := range e.stages {
		if s.isPhysics {
			start := time.Now()
			err = s.Run()
			inPhysics += time.Since(start)
		} else {
			err = s.Run()
		}
		if err != nil {
			break
		}
	}
	return inPhysics, err
}

// FrameTime divides a step's time on the device.
type FrameTime struct {
	Physics   time.Duration // with actions, rewards and resets
	Rendering time.Duration // with the stacking of frames
}

// StepFrame is Step, timed by the device's own clock.
func (e *Env) StepFrame() (frame FrameTime, err error) {
	e.Revision++
	calls := slices.Clip(e.simulation)
	if e.camera != nil {
		calls = append(calls, e.camera.Draw.Call)
	}
	laps, err := e.device.Laps(calls...)
	for i, lap := range laps {
		if i < len(e.simulation) {
			frame.Physics += lap
		} else {
			frame.Rendering = lap
		}
	}
	return frame, err
}
