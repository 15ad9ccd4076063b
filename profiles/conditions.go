package profiles

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
)

// Conditions are what can spoil a measurement.
type Conditions struct {
	OtherGPUProcesses Reading // the most at any look
	Throttled         Throttle
	OtherCPUCores     Reading // kept busy by other processes, on average
	logicalCPUs       int
}

// Throttle is NVML's mask of the reasons for which a GPU's clocks were held down.
type Throttle uint64

// slowdowns are the reasons that cost speed. Idleness and clocks set on purpose do not count.
var slowdowns = []struct {
	bit  Throttle
	name string
}{{0x4, "power cap"}, {0x8, "hardware slowdown"}, {0x20, "heat"}, {0x40, "hardware heat limit"}, {0x80, "power brake"}}

func (t Throttle) String() string {
	var names []string
	for _, reason := range slowdowns {
		if t&reason.bit != 0 {
			names = append(names, reason.name)
		}
	}
	return strings.Join(names, ", ")
}

// Warnings says what spoiled the measurement, if anything did.
func (c Conditions) Warnings() []string {
	var warnings []string
	if others := c.OtherGPUProcesses.Value; others > 0 {
		warnings = append(warnings, fmt.Sprintf("other compute processes on the GPU: %g; nvidia-smi lists them", others))
	}
	if reasons := c.Throttled.String(); reasons != "" {
		warnings = append(warnings, fmt.Sprintf("the GPU was throttled (%s)", reasons))
	}
	if busy := c.OtherCPUCores.Value; busy >= max(0.5, float64(c.logicalCPUs)/4) {
		warnings = append(warnings, fmt.Sprintf("the CPU was busy: other processes used %.1f of %d cores", busy, c.logicalCPUs))
	}
	return warnings
}

// Watch follows the conditions on one GPU, which may be nil, and on the host.
type Watch struct {
	gpu        *GPU
	ours       int
	start      time.Time
	allBusy    float64 // seconds of CPU at the start
	ownBusy    time.Duration
	mutex      sync.Mutex
	conditions Conditions
}

// NewWatch starts watching. ours is how many of the GPU's processes are simbench's own: in a
// container NVML gives the host's process ids, so they can only be told apart by count.
func NewWatch(gpu *GPU, ours int) *Watch {
	return &Watch{gpu: gpu, ours: ours, start: time.Now(), allBusy: hostBusySeconds(), ownBusy: ownCPUTime()}
}

func hostBusySeconds() float64 {
	times, err := cpu.Times(false)
	if err != nil || len(times) == 0 {
		return 0
	}
	t := times[0]
	return t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal
}

func (w *Watch) look() {
	processes, taken := w.gpu.computeProcesses()
	throttled := w.gpu.throttle()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	c := &w.conditions
	if c.Throttled |= throttled; taken {
		c.OtherGPUProcesses = Reading{max(c.OtherGPUProcesses.Value, float64(len(processes)-w.ours)), true}
	}
}

// Seen returns what the looks so far have found on the GPU.
func (w *Watch) Seen() Conditions {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.conditions
}

// Conditions takes a last look, and sums up the time since the watch began.
func (w *Watch) Conditions() Conditions {
	w.look()
	c := w.Seen()
	c.logicalCPUs, _ = cpu.Counts(true)
	// The host's counters move in ticks of 10 ms.
	const shortest = 200 * time.Millisecond
	if elapsed := time.Since(w.start); elapsed >= shortest && w.allBusy > 0 {
		others := hostBusySeconds() - w.allBusy - (ownCPUTime() - w.ownBusy).Seconds()
		c.OtherCPUCores = Reading{max(0, others/elapsed.Seconds()), true}
	}
	return c
}
