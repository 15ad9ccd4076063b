package output

import (
	"strconv"

	"github.com/simbench/simbench/profiles"
)

func (m Machine) flattenUsage(p *flatPhase, usage profiles.Usage) {
	// A reading that was never taken leaves only its count, 0.
	add := func(name string, s profiles.Stat, unit string, suffixes ...string) {
		if s.N > 0 {
			p.measure(name, s.Mean, unit)
		}
		for _, suffix := range suffixes {
			if suffix == "n" {
				p.measure(name+" n", s.N, "")
			} else if s.N > 0 {
				p.measure(name+" "+suffix, map[string]float64{"std": s.Std(), "peak": s.Peak}[suffix], unit)
			}
		}
	}
	gpu := "GPU "
	if len(m.GPUs) > 1 && m.Current >= 0 {
		gpu += strconv.Itoa(m.Current) + " "
	}
	add("CPU Utilization", usage.CPUPercent, "%", "std", "n")
	add(gpu+"Memory Used", usage.GPUMemoryGB, "GB", "std", "n", "peak")
	add(gpu+"Utilization", usage.GPUPercent, "%", "std", "n")
	add("System Memory RSS", usage.ResidentGB, "GB", "std", "peak", "n")
	add("System Memory VMS", usage.VirtualGB, "GB", "std", "peak", "n")
	add("System Memory USS", usage.UniqueGB, "GB", "std", "peak", "n")
}

func (m Machine) flattenHardware(p *flatPhase) {
	p.note("cpu_name", m.CPU)
	p.note("physical_cores", m.PhysicalCores)
	if len(m.GPUs) > 0 {
		var devices object
		for i, gpu := range m.GPUs {
			devices = append(devices, field{strconv.Itoa(i), object{
				{"name", gpu.Name}, {"total_memory_gb", hundredths(gpu.MemoryGB)}, {"compute_capability", gpu.Capability},
				{"multi_processor_count", gpu.Multiprocessors},
			}})
		}
		p.note("gpu_device_count", len(devices))
		if m.Current >= 0 {
			p.note("gpu_current_device", m.Current)
		}
		p.note("cuda_version", m.CUDAVersion)
		p.note("gpu_devices", devices)
	}
	p.note("total_ram_gb", hundredths(m.RAMGB))
}

func (m Machine) flattenVersions(p *flatPhase) {
	build := m.Build
	p.note("simbench_version", build.Version)
	if build.Revision != "" {
		p.note("dev", object{
			{"commit_hash", build.Revision}, {"commit_hash_short", shortRevision(build.Revision)}, {"branch", nil},
			{"commit_date", build.CommitTime}, {"dirty", build.Dirty},
		})
	}
}

func shortRevision(revision string) string { return revision[:min(8, len(revision))] }
