package profiles

import (
	"math"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"
)

// GPUState is how a whole card is doing.
type GPUState struct {
	Percent, MemoryGB, Watts, Celsius Reading
	ClockMHz, MemoryClockMHz          Reading
	Throttled                         Throttle
	// Processes are those that compute on the card. It is nil if the driver does not say.
	Processes []GPUProcess
}

// GPUProcess is a user of a GPU. In a container its PID is the host's, and its name may be unknown.
type GPUProcess struct {
	PID      int
	Name     string
	MemoryGB Reading
}

// State takes the readings, which takes milliseconds.
func (g *GPU) State() GPUState {
	s := GPUState{
		Percent: g.utilization(), MemoryGB: g.memoryGB(), Watts: g.watts(), Celsius: g.celsius(),
		ClockMHz: g.clockMHz(nvml.CLOCK_SM), MemoryClockMHz: g.clockMHz(nvml.CLOCK_MEM), Throttled: g.throttle(),
	}
	processes, taken := g.computeProcesses()
	if taken {
		s.Processes = []GPUProcess{}
	}
	for _, p := range processes {
		name, _ := (&process.Process{Pid: int32(p.Pid)}).Name()
		memory := Reading{float64(p.UsedGpuMemory) / bytesPerGB, p.UsedGpuMemory != math.MaxUint64} // NVML's "not available"
		s.Processes = append(s.Processes, GPUProcess{int(p.Pid), name, memory})
	}
	return s
}

// HostState is how the whole host is doing.
type HostState struct {
	// Percent is of all cores, since the previous look.
	Percent, MemoryGB Reading
}

// LookAtHost takes the readings.
func LookAtHost() (s HostState) {
	if loads, err := cpu.Percent(0, false); err == nil && len(loads) == 1 {
		s.Percent = Reading{loads[0], true}
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		s.MemoryGB = Reading{float64(memory.Total-memory.Available) / bytesPerGB, true}
	}
	return s
}
