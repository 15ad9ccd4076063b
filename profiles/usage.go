package profiles

import (
	"os"
	"time"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/shirou/gopsutil/v4/process"
)

// shortestForEnergy keeps the energy counter's coarse steps, about 0.1 s, a small share.
const shortestForEnergy = 2 * time.Second

// Usage summarises the samples of a measurement. A reading never taken has N = 0.
type Usage struct {
	GPUPercent, GPUMemoryGB, GPUClockMHz        Stat
	CPUPercent, ResidentGB, VirtualGB, UniqueGB Stat
	// Joules is what the whole GPU used, if the measurement was long enough to tell.
	Joules Reading
}

func (u *Usage) add(s Sample, gpu *GPU) {
	u.GPUPercent.addReading(s.GPUPercent)
	u.GPUMemoryGB.addReading(s.GPUMemoryGB)
	u.GPUClockMHz.addReading(gpu.clockMHz(nvml.CLOCK_SM))
	u.CPUPercent.addReading(s.CPUPercent)
	u.ResidentGB.addReading(s.ResidentGB)
	u.VirtualGB.addReading(s.VirtualGB)
	self := process.Process{Pid: int32(os.Getpid())}
	if maps, err := self.MemoryMaps(true); err == nil && len(*maps) == 1 {
		const bytesPerUnit = 1024
		u.UniqueGB.Add(float64((*maps)[0].PrivateClean+(*maps)[0].PrivateDirty) * bytesPerUnit / bytesPerGB)
	}
}

// Snapshot is the usage of a single sample.
func (w *Watch) Snapshot() (usage Usage) {
	usage.add(NewMonitor(w.gpu).Sample(), w.gpu)
	return usage
}

// Record samples as Isaac Lab does: now, then each second, and once more on finish.
func (w *Watch) Record() (finish func() Usage) {
	var usage Usage
	m := NewMonitor(w.gpu)
	take := func(s Sample) {
		usage.add(s, w.gpu)
		w.look()
	}
	take(m.Sample())
	before, start := w.gpu.joules(), time.Now()
	stop := m.Every(time.Second, take)
	return func() Usage {
		long, after := time.Since(start) >= shortestForEnergy, w.gpu.joules()
		stop()
		take(m.Sample())
		if long && before.Taken && after.Taken {
			usage.Joules = Reading{after.Value - before.Value, true}
		}
		return usage
	}
}
