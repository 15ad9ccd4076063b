package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles"
)

const livePause = 200 * time.Millisecond

// session is what all workflows share: a device, the monitors on it, and the events.
type session struct {
	device   *device.Device
	gpu      *profiles.GPU
	watch    *profiles.Watch
	events   *mailbox
	progress progress
	start    time.Time
	openTime time.Duration
	// stopLive and stopRecording end the monitors, and may be called again.
	stopLive, stopRecording func()
	// ancestorContexts counts the simbench processes above this one that hold the GPU open.
	ancestorContexts int
}

// openSession opens the device.
func openSession(name string, options device.Options, events *mailbox) (*session, error) {
	s := &session{events: events, start: time.Now(), stopLive: func() {}, stopRecording: func() {}}
	events.post(Opening)
	options.OnCompile = func(string) { events.post(Compiling) }
	options.OnCacheFault = func(err error) {
		events.post(Notice(fmt.Sprintf("the kernels are not cached, so each run compiles them: %v; SIMBENCH_CACHE moves the cache", err)))
	}
	var err error
	if s.device, err = device.Open(name, options); err != nil {
		return nil, InputError{err}
	}
	s.openTime = time.Since(s.start)
	info := s.device.Info
	if info.Notice != "" {
		events.post(Notice(info.Notice))
	}
	opened := Opened{Device: info.Name, Threads: info.Threads}
	if info.GPU != nil {
		opened.Hardware = info.GPU.Name
	}
	events.post(opened)
	events.post(Building)
	return s, nil
}

// patience is how long a cancelled run may take to finish its iteration.
const patience = 400 * time.Millisecond

// inSession runs work on a device with the monitors going.
func inSession(ctx context.Context, name string, events *mailbox, work func(*session) (*Result, error)) (result *Result, err error) {
	abandon := make(chan struct{})
	defer context.AfterFunc(ctx, func() { time.AfterFunc(patience, func() { close(abandon) }) })()
	s, err := openSession(name, device.Options{Abandon: abandon}, events)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	s.findGPU()
	if events != nil {
		s.stopLive = sync.OnceFunc(profiles.NewMonitor(nil).Every(livePause, s.postLive))
	}
	return work(s)
}

func (s *session) postLive(sample profiles.Sample) {
	live := s.progress.look(sample)
	live.Warnings = s.watch.Seen().Warnings()
	s.events.post(live)
}

// record samples the load until finish is called.
func (s *session) record() (finish func() profiles.Usage) {
	finish = sync.OnceValue(s.watch.Record())
	s.stopRecording = func() { finish() }
	return finish
}

// endMeasuring sends a last look, which for a short run is the only one.
func (s *session) endMeasuring(o *observer, times *stepTimes) {
	s.stopLive()
	s.lookAgain(o, times)
	s.events.post(Saving)
}

func (s *session) lookAgain(o *observer, times *stepTimes) {
	o.takeGlimpse(times)
	s.postLive(profiles.Sample{})
}

// findGPU loads NVML, and starts to watch for what spoils a run.
func (s *session) findGPU() {
	if gpu := s.device.Info.GPU; gpu != nil {
		s.gpu = profiles.FindGPU(gpu.UUID)
		for _, held := range parent().HeldGPUs {
			if held == gpu.UUID {
				s.ancestorContexts++
			}
		}
	}
	s.watch = profiles.NewWatch(s.gpu, 1+s.ancestorContexts)
}

func (s *session) lostDevice() bool { return s.device.Info.GPU != nil && device.Faulted() }

func (s *session) close() error {
	s.stopLive()
	s.stopRecording()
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
		m.CUDAVersion = cudaVersion(gpu)
		m.GPUs = append(m.GPUs, output.MachineGPU{Multiprocessors: gpu.Multiprocessors, GPUDevice: output.GPUDevice{
			Name: gpu.Name, MemoryGB: float64(gpu.MemoryBytes) / (1 << 30),
			Capability: fmt.Sprintf("%d.%d", gpu.Major, gpu.Minor),
		}})
	}
	if gpu := s.device.Info.GPU; gpu != nil {
		m.Current = gpu.Ordinal
	}
	return m
}

func cudaVersion(gpu device.GPU) string {
	return fmt.Sprintf("%d.%d", gpu.CUDAVersion/1000, gpu.CUDAVersion%1000/10)
}

// startedWarm reports whether simbench already had the device or its driver open.
func (s *session) startedWarm() bool {
	info := s.device.Info
	return info.Warm || s.ancestorContexts > 0 || info.GPU != nil && driverIsWatched()
}

// identify records what ran, where, and under what conditions.
func (s *session) identify(spec presets.Spec, worlds *physics.Worlds) output.Extra {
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
		"compiler": s.device.Compiler(), "kernel_cache": cache, "startup_warm": s.startedWarm(),
		"evidence": string(cmp.Or(parent().Level, presets.Explore)), "command": spec.RecordedCommand(),
	})
	conditions := s.watch.Conditions()
	extra.SetAll(map[string]any{
		"other_gpu_processes": conditions.OtherGPUProcesses, "other_cpu_cores": conditions.OtherCPUCores,
		"throttled_by": cmp.Or(conditions.Throttled.String(), "nothing"),
	})
	extra.Warn(conditions.Warnings()...)
	if info.GPU == nil {
		extra.Set("threads", info.Threads)
	} else {
		extra.Set("gpu_uuid", info.GPU.UUID)
	}
	return extra
}
