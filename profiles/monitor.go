package profiles

import (
	"os"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// Sample is one look at the machine.
type Sample struct {
	GPUPercent  Reading // of the whole card
	GPUMemoryGB Reading // of the whole card, other processes included
	CPUPercent  Reading // of the watched processes since the previous sample; 100 for each busy core
	ResidentGB  Reading
	VirtualGB   Reading
}

// Monitor samples some processes and one GPU. A sample takes milliseconds, so it is never taken
// between the steps of a measurement.
type Monitor struct {
	gpu   *GPU
	group int // 0 for this process alone
	at    time.Time
	cpu   time.Duration
}

// NewMonitor watches this process and the GPU, which may be nil.
func NewMonitor(gpu *GPU) *Monitor { return &Monitor{gpu: gpu} }

// NewGroupMonitor watches a process group in place of this process.
func NewGroupMonitor(group int) *Monitor { return &Monitor{group: group} }

// Sample takes the readings. The first has no CPU load, which needs an interval.
func (m *Monitor) Sample() Sample {
	s := Sample{GPUPercent: m.gpu.utilization(), GPUMemoryGB: m.gpu.memoryGB()}
	var cpu time.Duration
	for _, pid := range m.processes() {
		p := process.Process{Pid: pid}
		if memory, err := p.MemoryInfo(); err == nil {
			s.ResidentGB = Reading{s.ResidentGB.Value + float64(memory.RSS)/bytesPerGB, true}
			s.VirtualGB = Reading{s.VirtualGB.Value + float64(memory.VMS)/bytesPerGB, true}
		}
		if m.group == 0 {
			cpu = ownCPUTime()
		} else if times, err := p.Times(); err == nil {
			cpu += time.Duration((times.User + times.System) * float64(time.Second))
		}
	}
	// The sum falls when a process of the group ends, and then says nothing.
	now := time.Now()
	if !m.at.IsZero() && now.After(m.at) && cpu >= m.cpu {
		s.CPUPercent = Reading{100 * float64(cpu-m.cpu) / float64(now.Sub(m.at)), true}
	}
	m.at, m.cpu = now, cpu
	return s
}

func (m *Monitor) processes() []int32 {
	if m.group == 0 {
		return []int32{int32(os.Getpid())}
	}
	pids, _ := process.Pids()
	return slices.DeleteFunc(pids, func(pid int32) bool {
		group, err := unix.Getpgid(int(pid))
		return err != nil || group != m.group
	})
}

// ownCPUTime includes the children that have ended, such as a compiler. It avoids /proc, whose
// ticks are as long as a whole short run.
func ownCPUTime() (total time.Duration) {
	for _, who := range []int{unix.RUSAGE_SELF, unix.RUSAGE_CHILDREN} {
		var usage unix.Rusage
		_ = unix.Getrusage(who, &usage) // cannot fail for these
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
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
