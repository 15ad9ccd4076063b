package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/profiles"
)

const livePause = 200 * time.Millisecond

// session is what all workflows share: a device, the monitors on it, and the events.
type session struct {
	device   *device.Device
	gpu      *profiles.GPU
	events   *mailbox
	progress progress
	start    time.Time
	openTime time.Duration
	stopLive func()
}

func openSession(name string, events *mailbox) (*session, error) {
	s := &session{events: events, start: time.Now(), stopLive: func() {}}
	events.post(Opening)
	var err error
	if s.device, err = device.Open(name, device.Options{OnCompile: func(string) { events.post(Compiling) }}); err != nil {
		return nil, err
	}
	s.openTime = time.Since(s.start)
	info := s.device.Info
	if info.Notice != "" {
		events.post(Notice(info.Notice))
	}
	opened := Opened{Device: info.Name, Threads: info.Threads}
	if info.GPU != nil {
		s.gpu, opened.Hardware = profiles.FindGPU(info.GPU.UUID), info.GPU.Name
	}
	events.post(opened)
	if events != nil {
		s.stopLive = profiles.NewMonitor(s.gpu).Every(livePause, func(sample profiles.Sample) { events.post(s.progress.look(sample)) })
	}
	events.post(Building)
	return s, nil
}

func (s *session) close() error {
	s.stopLive()
	return s.device.Close()
}

// repeat calls step until the window is full or the run is cancelled. step returns the time
// that it measured.
func (s *session) repeat(ctx context.Context, stage Stage, worlds int, w window, step func() (time.Duration, error)) error {
	s.progress.begin(worlds, w)
	s.events.post(stage)
	start := time.Now()
	for done := 0; done < w.steps || w.duration > 0 && (done == 0 || time.Since(start) < w.duration); done++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		elapsed, err := step()
		if err != nil {
			return err
		}
		s.progress.add(elapsed)
	}
	return nil
}

func (s *session) machine() output.Machine {
	m := output.Machine{Provenance: profiles.Describe(s.gpu), Current: -1}
	gpus, _ := device.GPUs() // a machine without a driver has none
	for _, gpu := range gpus {
		m.CUDAVersion = fmt.Sprintf("%d.%d", gpu.CUDAVersion/1000, gpu.CUDAVersion%1000/10)
		m.GPUs = append(m.GPUs, output.GPUDevice{
			Name: gpu.Name, MemoryGB: float64(gpu.MemoryBytes) / (1 << 30),
			Capability: fmt.Sprintf("%d.%d", gpu.Major, gpu.Minor), Multiprocessors: gpu.Multiprocessors,
		})
	}
	if gpu := s.device.Info.GPU; gpu != nil {
		m.Current = gpu.Ordinal
	}
	return m
}

// identify records what ran, and where.
func (s *session) identify(worlds *physics.Worlds) output.Extra {
	info, extra := s.device.Info, output.Extra{}
	precision, cache := "float32", "hit"
	if worlds.Plan.Float64() {
		precision = "float64"
	}
	if s.device.Compiled() {
		cache = "miss"
	}
	extra.SetAll(map[string]any{
		"model_hash": worlds.Model.Hash, "device": info.Name, "precision": precision, "team": worlds.Plan.Tuning().Team,
		"compiler": s.device.Compiler(), "kernel_cache": cache, "startup_warm": info.Warm,
	})
	if info.GPU == nil {
		extra.Set("threads", info.Threads)
	} else {
		extra.Set("gpu_uuid", info.GPU.UUID)
	}
	return extra
}

// verdict is how a stepping loop ended.
type verdict struct {
	status   output.Status
	diverged int
	err      error
}

// judge records what was simulated since the totals before, over so many steps of physics, and
// decides whether the run is valid. stopped is the error that ended the loop, if any.
func judge(extra output.Extra, worlds *physics.Worlds, before physics.Totals, physicsSteps int, stopped error) verdict {
	v := verdict{status: output.Completed, err: stopped}
	interrupted := errors.Is(stopped, context.Canceled) || errors.Is(stopped, context.DeadlineExceeded)
	totals, totalsErr := worlds.Totals()
	hash, hashErr := worlds.Hash()
	if unreadable := errors.Join(totalsErr, hashErr); unreadable != nil {
		v.diverged, interrupted = worlds.Count, false
		v.err = errors.Join(stopped, unreadable)
	} else {
		v.diverged = totals.Diverged
		mean := func(total uint64) float64 { return float64(total) / (float64(worlds.Count) * float64(physicsSteps)) }
		extra.SetAll(map[string]any{
			"mean_contacts": mean(totals.Contacts - before.Contacts), "mean_constraint_rows": mean(totals.Rows - before.Rows),
			"mean_solver_iterations": mean(totals.Iterations - before.Iterations), "state_hash": hash, "diverged_worlds": v.diverged,
		})
		if v.diverged > 0 {
			interrupted = false
			v.err = fmt.Errorf("%d of %d worlds diverged (NaN, or beyond 1e10), so the run is invalid", v.diverged, worlds.Count)
		}
	}
	switch {
	case interrupted:
		v.status = output.Interrupted
	case v.err != nil:
		v.status = output.Crashed
		extra.Set("reason", v.err.Error())
	}
	return v
}
