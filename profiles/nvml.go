package profiles

import (
	"sync"

	"github.com/NVIDIA/go-nvml/pkg/dl"
	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// management is NVML. go-nvml ends the process when it calls a function that the library lacks,
// so each call is looked up first.
type management struct {
	nvml.Interface
	symbols *dl.DynamicLibrary
}

// systemNVML is nil where there is no working NVML. It stays loaded for the life of the process.
var systemNVML = sync.OnceValue(func() *management { return openNVML("libnvidia-ml.so.1") })

func openNVML(path string) *management {
	m := &management{nvml.New(nvml.WithLibraryPath(path)), dl.New(path, dl.RTLD_LAZY|dl.RTLD_GLOBAL)}
	if m.symbols.Open() != nil || !m.has("nvmlInit_v2") || m.Init() != nvml.SUCCESS {
		return nil
	}
	return m
}

func (m *management) has(symbol string) bool { return m.symbols.Lookup(symbol) == nil }

// GPU gives the readings of one card. Those of a nil *GPU are all missing.
type GPU struct {
	library *management
	device  nvml.Device
}

// FindGPU finds a card by UUID, since NVML and CUDA number cards differently.
// It returns nil if NVML cannot.
func FindGPU(uuid string) *GPU {
	if uuid == "" {
		return nil
	}
	return systemNVML().find(uuid)
}

func (m *management) find(uuid string) *GPU {
	if m == nil || !m.has("nvmlDeviceGetHandleByUUID") {
		return nil
	}
	device, status := m.DeviceGetHandleByUUID(uuid)
	if status != nvml.SUCCESS {
		return nil
	}
	return &GPU{m, device}
}

// query calls read, which must use the named function of NVML and no other.
func query[T any](g *GPU, symbol string, read func(nvml.Device) (T, nvml.Return)) (value T, taken bool) {
	if g == nil || !g.library.has(symbol) {
		return value, false
	}
	value, status := read(g.device)
	if status != nvml.SUCCESS {
		return *new(T), false
	}
	return value, true
}

func (g *GPU) utilization() Reading {
	rates, taken := query(g, "nvmlDeviceGetUtilizationRates", nvml.Device.GetUtilizationRates)
	return Reading{float64(rates.Gpu), taken}
}

func (g *GPU) memoryGB() Reading {
	memory, taken := query(g, "nvmlDeviceGetMemoryInfo", nvml.Device.GetMemoryInfo)
	return Reading{float64(memory.Used) / bytesPerGB, taken}
}

func (g *GPU) clockMHz(clock nvml.ClockType) Reading {
	mhz, taken := query(g, "nvmlDeviceGetClockInfo", func(d nvml.Device) (uint32, nvml.Return) { return d.GetClockInfo(clock) })
	return Reading{float64(mhz), taken}
}

func (g *GPU) maxClockMHz(clock nvml.ClockType) Reading {
	mhz, taken := query(g, "nvmlDeviceGetMaxClockInfo", func(d nvml.Device) (uint32, nvml.Return) { return d.GetMaxClockInfo(clock) })
	return Reading{float64(mhz), taken}
}

func (g *GPU) powerLimitWatts() Reading {
	milliwatts, taken := query(g, "nvmlDeviceGetEnforcedPowerLimit", nvml.Device.GetEnforcedPowerLimit)
	return Reading{float64(milliwatts) / 1000, taken}
}

func (g *GPU) driverVersion() string {
	version, _ := query(g, "nvmlSystemGetDriverVersion", func(nvml.Device) (string, nvml.Return) { return g.library.SystemGetDriverVersion() })
	return version
}

func (g *GPU) joules() Reading {
	millijoules, taken := query(g, "nvmlDeviceGetTotalEnergyConsumption", nvml.Device.GetTotalEnergyConsumption)
	return Reading{float64(millijoules) / 1000, taken}
}

func (g *GPU) throttle() Throttle {
	reasons, _ := query(g, "nvmlDeviceGetCurrentClocksEventReasons", nvml.Device.GetCurrentClocksEventReasons)
	return Throttle(reasons)
}

func (g *GPU) computeProcesses() (processes []nvml.ProcessInfo, taken bool) {
	return query(g, "nvmlDeviceGetComputeRunningProcesses_v3", nvml.Device.GetComputeRunningProcesses)
}

func (g *GPU) watts() Reading {
	milliwatts, taken := query(g, "nvmlDeviceGetPowerUsage", nvml.Device.GetPowerUsage)
	return Reading{float64(milliwatts) / 1000, taken}
}

func (g *GPU) celsius() Reading {
	degrees, taken := query(g, "nvmlDeviceGetTemperature", func(d nvml.Device) (uint32, nvml.Return) { return d.GetTemperature(nvml.TEMPERATURE_GPU) })
	return Reading{float64(degrees), taken}
}
