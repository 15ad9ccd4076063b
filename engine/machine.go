package engine

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/profiles"
)

// Machine is the host and its GPUs, for a monitor that runs between runs too. It makes no context.
type Machine struct {
	Host profiles.Provenance
	GPUs []MachineGPU
	// NoGPU says why there is none.
	NoGPU string
}

// MachineGPU is a card that CUDA can see.
type MachineGPU struct {
	Device, Name            string
	MemoryGB                float64
	LimitWatts, MaxClockMHz profiles.Reading

	uuid string
	card *profiles.GPU
}

// MachineState is one look at a Machine.
type MachineState struct {
	Host profiles.HostState
	GPUs []GPUState
}

// GPUState counts as Others the processes beside this one. A run's children are among them.
type GPUState struct {
	profiles.GPUState
	Others int
}

// driverWatched is set once a monitor has loaded the driver, which a run then finds warm.
var driverWatched atomic.Bool

func driverIsWatched() bool { return driverWatched.Load() || parent().DriverWatched }

// FindMachine loads the driver, which takes a while.
func FindMachine() *Machine {
	driverWatched.Store(true)
	m := &Machine{Host: profiles.Describe(nil)}
	gpus, err := device.GPUs()
	if err != nil {
		m.NoGPU = err.Error()
	}
	for _, gpu := range gpus {
		card := profiles.FindGPU(gpu.UUID)
		limits := profiles.Describe(card)
		m.GPUs = append(m.GPUs, MachineGPU{
			fmt.Sprint("cuda:", gpu.Ordinal), gpu.Name, float64(gpu.MemoryBytes) / (1 << 30), limits.PowerLimitWatts, limits.MaxClockMHz, gpu.UUID, card,
		})
	}
	return m
}

// Look takes all readings, which takes milliseconds.
func (m *Machine) Look() MachineState {
	state := MachineState{Host: profiles.LookAtHost()}
	for _, gpu := range m.GPUs {
		card := gpu.card.State()
		state.GPUs = append(state.GPUs, GPUState{card, max(0, len(card.Processes)-ownContexts(gpu.uuid))})
	}
	return state
}

func ownContexts(uuid string) int {
	if slices.Contains(device.HeldGPUs(), uuid) {
		return 1
	}
	return 0
}
