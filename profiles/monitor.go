package profiles

import (
	"os"
	"time"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// Sample is one look at the machine.
type Sample struct {
	GPUPercent  Reading // of the whole card
	GPUMemoryGB Reading // of the whole card, other processes included
	GPUClockMHz Reading
	CPUPercent  Reading // of this process since the previous sample; 100 for each busy core
	ResidentGB  Reading
	VirtualGB   Reading
	UniqueGB    Reading // resident and shared with no other process
}

// Monitor samples this process and one GPU. A sample takes milliseconds, so it is never taken
// between the steps of a measurement.
type Monitor struct {
	gpu     *GPU
	process *process.Process
	at      time.Time
	cpu     time.Duration
}

// NewMonitor watches the GPU, which may be nil.
func NewMonitor(gpu *GPU) *Monitor {
	return &Monitor{gpu: gpu, process: &process.Process{Pid: int32(os.Getpid())}}
}

// Sample takes the readings. The first has no CPU load, which needs an interval.
func (m *Monitor) Sample() Sample {
	s := Sample{CPUPercent: m.cpuPercent(), GPUPercent: m.gpu.utilization(), GPUMemoryGB: m.gpu.memoryGB(), GPUClockMHz: m.gpu.clockMHz(nvml.CLOCK_SM)}
	if memory, err := m.process.MemoryInfo(); err == nil {
		s.ResidentGB, s.VirtualGB = Reading{float64(memory.RSS) / bytesPerGB, true}, Reading{float64(memory.VMS) / bytesPerGB, true}
	}
	if maps, err := m.process.MemoryMaps(true); err == nil && len(*maps) == 1 {
		const bytesPerUnit = 1024
		s.UniqueGB = Reading{float64((*maps)[0].PrivateClean+(*maps)[0].PrivateDirty) * bytesPerUnit / bytesPerGB, true}
	}
	return s
}

// cpuPercent uses the process's clock, since /proc counts in ticks as long as a whole short run.
func (m *Monitor) cpuPercent() (percent Reading) {
	var clock unix.Timespec
	if unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &clock) != nil {
		return Reading{}
	}
	now, cpu := time.Now(), time.Duration(clock.Nano())
	if !m.at.IsZero() && now.After(m.at) {
		percent = Reading{100 * float64(cpu-m.cpu) / float64(now.Sub(m.at)), true}
	}
	m.at, m.cpu = now, cpu
	return percent
}

// Every calls use with a sample a pause after each one ends, until stop is called.
func (m *Monitor) Every(pause time.Duration, use func(Sample)) (stop func()) {
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case <-quit:
				return
			case <-time.After(pause):
				use(m.Sample())
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
}

// Usage summarises the samples of a measurement. A reading never taken has N = 0.
type Usage struct {
	GPUPercent, GPUMemoryGB, GPUClockMHz        Stat
	CPUPercent, ResidentGB, VirtualGB, UniqueGB Stat
}

// Add takes one more sample.
func (u *Usage) Add(s Sample) {
	u.GPUPercent.addReading(s.GPUPercent)
	u.GPUMemoryGB.addReading(s.GPUMemoryGB)
	u.GPUClockMHz.addReading(s.GPUClockMHz)
	u.CPUPercent.addReading(s.CPUPercent)
	u.ResidentGB.addReading(s.ResidentGB)
	u.VirtualGB.addReading(s.VirtualGB)
	u.UniqueGB.addReading(s.UniqueGB)
}

// Record samples as Isaac Lab does: now, then each second, and once more on finish.
func Record(gpu *GPU) (finish func() Usage) {
	var usage Usage
	m := NewMonitor(gpu)
	usage.Add(m.Sample())
	stop := m.Every(time.Second, usage.Add)
	return func() Usage {
		stop()
		usage.Add(m.Sample())
		return usage
	}
}
