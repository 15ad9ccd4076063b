package output

import (
	"cmp"
	"fmt"
	"math"

	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/profiles/span"
)

// Machine is where a run took place.
type Machine struct {
	profiles.Provenance
	GPUs        []MachineGPU // every visible one, by CUDA's number
	Current     int          // the one in use, or -1 on the CPU
	CUDAVersion string       // the newest that the driver supports
}

// MachineGPU is a GPU with what only flat files say of it.
type MachineGPU struct {
	GPUDevice
	Multiprocessors int
}

// Describe adds to extra what Isaac Lab's fields have no room for.
func (m Machine) Describe(extra Extra) {
	gpu := ""
	if m.Current >= 0 {
		gpu = m.GPUs[m.Current].Name
	}
	extra.SetAll(map[string]any{
		"version": m.Version, "revision": m.Revision, "go_version": m.GoVersion, "os": m.OS, "kernel": m.Kernel,
		"cpu_name": m.CPU, "physical_cores": m.PhysicalCores, "cpu_quota_cores": m.CPUQuota, "cpu_governor": m.Governor,
		"gpu_name": gpu, "driver_version": m.Driver, "cuda_version": m.CUDAVersion, "gpu_max_clock_mhz": m.MaxClockMHz,
		"gpu_memory_clock_mhz": m.MemoryClockMHz, "gpu_power_limit_w": m.PowerLimitWatts,
	})
}

// Benchmark is the result of a `benchmark` workflow: a bundle, and what only flat files hold.
type Benchmark struct {
	Bundle
	Workflow string
	Machine  Machine
	Usage    profiles.Usage
	// Convergence is set for training.
	Convergence *Convergence
	// Frametimes is set if a formatter shows them, and Videos names the files of --video.
	Frametimes *Frametimes
	Videos     []string
	// Spans is the tree of each start-up phase.
	Spans []*span.Node
}

// NewBenchmark starts a result from what all workflows share. It sets the run's id and duration.
func NewBenchmark(workflow string, run Run, machine Machine, usage profiles.Usage, extra Extra) *Benchmark {
	run.ID = fmt.Sprintf("%s_%s_%s_%s_seed%d", *cmp.Or(run.Framework, new("runtime")), run.Config.Physics, run.Task, run.End.UTC().Format("20060102T150405"), run.Seed)
	run.Duration = run.End.Sub(run.Start.Time).Seconds()
	b := &Benchmark{Workflow: workflow, Machine: machine, Usage: usage, Bundle: Bundle{
		Run: run, Extra: extra, SchemaVersion: SchemaVersion,
		Versions: Versions{IsaacLab: "unknown", Torch: "unknown", GitDirty: machine.Dirty},
		Hardware: Hardware{machine.Hostname, []GPUDevice{}, machine.CPU, machine.LogicalCPUs, hundredths(machine.RAMGB)},
	}}
	if machine.Revision != "" {
		b.Versions.GitCommit = &machine.Revision
	}
	for _, gpu := range machine.GPUs {
		gpu.MemoryGB = hundredths(gpu.MemoryGB)
		b.Hardware.GPUs = append(b.Hardware.GPUs, gpu.GPUDevice)
	}
	machine.Describe(extra)
	extra.Set("gpu_clock_mhz", profiles.Reading{Value: usage.GPUClockMHz.Mean, Taken: usage.GPUClockMHz.N > 0})
	return b
}

// SetRuntime adds the timings of a stepping loop, and the load during it.
func (b *Benchmark) SetRuntime(runtime Runtime) {
	u := b.Usage
	b.Runtime = &runtime
	b.Resources = &Resources{
		GPUPercent: StatOf(u.GPUPercent).apply(hundredths), GPUMemoryGB: StatOf(u.GPUMemoryGB).apply(hundredths),
		CPUPercent: StatOf(u.CPUPercent), RAMGB: StatOf(u.ResidentGB).apply(hundredths),
	}
	b.Resources.GPUPercent.Peak, b.Resources.CPUPercent.Peak = nil, nil
	b.Extra.SetAll(map[string]any{
		"gpu_util_samples": u.GPUPercent.N, "gpu_mem_samples": u.GPUMemoryGB.N,
		"cpu_util_samples": u.CPUPercent.N, "ram_samples": u.ResidentGB.N,
	})
}

func hundredths(x float64) float64 { return math.Round(x*100) / 100 }
