package profiles

import (
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/klauspost/cpuid/v2"
	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"
)

// Provenance is the machine and the software behind a result. What could not be read is empty.
type Provenance struct {
	Build
	Hostname, OS, Kernel       string
	CPU, Governor              string
	PhysicalCores, LogicalCPUs int
	CPUQuota                   Reading // in cores; not taken if the container has none
	RAMGB                      float64

	Driver                                       string
	MaxClockMHz, MemoryClockMHz, PowerLimitWatts Reading
}

// Describe reads the machine and the GPU, which may be nil.
func Describe(gpu *GPU) Provenance {
	p := Provenance{
		Build: ThisBuild(), CPU: cpuid.CPU.BrandName, Governor: readTrimmed("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"),
		CPUQuota: cpuQuota("/sys/fs/cgroup", readTrimmed("/proc/self/cgroup")),
		Driver:   gpu.driverVersion(), PowerLimitWatts: gpu.powerLimitWatts(),
		MaxClockMHz: gpu.maxClockMHz(nvml.CLOCK_SM), MemoryClockMHz: gpu.clockMHz(nvml.CLOCK_MEM),
	}
	p.Hostname, _ = os.Hostname()
	p.Kernel, _ = host.KernelVersion()
	platform, _, version, _ := host.PlatformInformation()
	p.OS = strings.TrimSpace(platform + " " + version)
	p.PhysicalCores, _ = cpu.Counts(false)
	p.LogicalCPUs, _ = cpu.Counts(true)
	if memory, err := mem.VirtualMemory(); err == nil {
		p.RAMGB = float64(memory.Total) / bytesPerGB
	}
	return p
}

func readTrimmed(file string) string {
	text, _ := os.ReadFile(file)
	return strings.TrimSpace(string(text))
}

// cpuQuota returns the tightest limit on the process's cgroup or an ancestor, in either version.
func cpuQuota(mount, membership string) (tightest Reading) {
	consider := func(quota, period string) {
		allowed, _ := strconv.ParseFloat(quota, 64) // "max" and -1 mean none
		every, _ := strconv.ParseFloat(period, 64)
		if allowed > 0 && every > 0 && (!tightest.Taken || allowed/every < tightest.Value) {
			tightest = Reading{allowed / every, true}
		}
	}
	for line := range strings.Lines(membership) {
		_, entry, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(entry, ":")
		for group = path.Join("/", group); ; group = path.Dir(group) {
			dir := path.Join(mount, controllers, group)
			quota, period, _ := strings.Cut(readTrimmed(path.Join(dir, "cpu.max")), " ")
			consider(quota, period)
			consider(readTrimmed(path.Join(dir, "cpu.cfs_quota_us")), readTrimmed(path.Join(dir, "cpu.cfs_period_us")))
			if group == "/" {
				break
			}
		}
	}
	return tightest
}
