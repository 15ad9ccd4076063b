package console

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/ui/console/widget"
)

// trace is a reading's latest values.
type trace []float64

// traceLength is more values than any chart shows.
const traceLength = 600

func (t *trace) add(reading profiles.Reading) {
	if reading.Taken {
		*t = append((*t)[max(0, len(*t)-traceLength+1):], reading.Value)
	}
}

// span lets a chart fill up before it scrolls.
func (t trace) span(area widget.Area, least int) int { return max(least, min(len(t), 2*area.W)) }

var monitorPauses = []time.Duration{250 * time.Millisecond, 500 * time.Millisecond, time.Second, 2 * time.Second, 5 * time.Second}

// monitor follows the machine for as long as the console is open.
type monitor struct {
	app      *app
	machine  *engine.Machine // nil until the driver is loaded
	state    engine.MachineState
	gpuLoads []trace
	cpuLoad  trace
	pause    time.Duration
}

func newMonitor(a *app) *monitor { return &monitor{app: a, pause: time.Second} }

func (m *monitor) start() {
	m.app.background(func() func() {
		machine := engine.FindMachine()
		state := machine.Look()
		return func() {
			m.machine, m.gpuLoads = machine, make([]trace, len(machine.GPUs))
			m.take(state)
			m.app.form.refresh()
		}
	})
}

func (m *monitor) take(state engine.MachineState) {
	m.state = state
	m.cpuLoad.add(state.Host.Percent)
	for i, gpu := range state.GPUs {
		m.gpuLoads[i].add(gpu.Percent)
	}
	pause := m.pause
	m.app.background(func() func() {
		time.Sleep(pause)
		next := m.machine.Look()
		return func() { m.take(next) }
	})
}

func (m *monitor) changePause(by int) {
	m.pause = monitorPauses[max(0, min(slices.Index(monitorPauses, m.pause)+by, len(monitorPauses)-1))]
}

func (m *monitor) gpus() []engine.MachineGPU {
	if m.machine == nil {
		return nil
	}
	return m.machine.GPUs
}

// gpuOf finds a device's card, or -1. The default device is the first GPU.
func (m *monitor) gpuOf(device string) int {
	return slices.IndexFunc(m.gpus(), func(gpu engine.MachineGPU) bool { return gpu.Device == device || device == "" || device == "cuda" })
}

// others counts a card's other users. During a run the engine does that, since it knows its children.
func (m *monitor) others(gpu int) int {
	if gpu < 0 || m.app.run != nil {
		return 0
	}
	return m.state.GPUs[gpu].Others
}

func shown(format string, r profiles.Reading) string {
	if !r.Taken {
		return "n/a"
	}
	return fmt.Sprintf(format, r.Value)
}

// summary is as much of the main readings as fits, for the header.
func (m *monitor) summary(width int) string {
	if m.machine == nil {
		return ""
	}
	parts := []string{"CPU " + shown("%.0f%%", m.state.Host.Percent), "RAM " + shown("%.1f GB", m.state.Host.MemoryGB)}
	if gpu := max(0, m.gpuOf(m.app.form.text("device"))); gpu < len(m.state.GPUs) {
		s := m.state.GPUs[gpu]
		load := "GPU " + shown("%.0f%%", s.Percent)
		if others := m.others(gpu); others > 0 {
			load = widget.Yellow(fmt.Sprintf("%s, %s", load, counted(others, "other user")))
		}
		parts = []string{load, parts[0], "GPU memory " + shown("%.1f GB", s.MemoryGB), parts[1], shown("%.0f W", s.Watts), shown("%.0f°C", s.Celsius)}
	}
	for len(parts) > 0 && widget.Width(strings.Join(parts, "  ")) > width {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, "  ")
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// gauge is a labelled reading, with a meter if there is room.
func gauge(label, text string, value profiles.Reading, full float64, width int) string {
	const labelWidth, textWidth, leastMeter = 7, 16, 6
	if !value.Taken {
		text = "n/a"
	}
	room := width - labelWidth - textWidth
	if room < leastMeter || !value.Taken || !(full > 0) {
		return widget.Spread(widget.Faint(label), text, width)
	}
	return widget.Faint(widget.Left(label, labelWidth)) + widget.Meter(value.Value/full, room, widget.Green) + widget.Right(text, textWidth)
}

func memoryGauge(label string, used profiles.Reading, total float64, width int) string {
	return gauge(label, fmt.Sprintf("%.1f / %.0f GB", used.Value, total), used, total, width)
}

func loadChart(loads trace, paint widget.Paint, above []string, inside widget.Area) []string {
	const minute = 60
	_, rest := inside.Top(len(above))
	chart := widget.Chart{Values: loads, Span: loads.span(rest, minute), Top: 100, Filled: true, Paint: paint, Format: func(x float64) string { return fmt.Sprintf("%.0f%%", x) }}
	return append(above, chart.View(rest)...)
}

// gpuPane shows a card, or says why the index is none.
func (m *monitor) gpuPane(name string, index int) pane {
	return pane{name: name, weight: 3, draw: func(frame *widget.Box, inside widget.Area) []string {
		switch {
		case m.machine == nil:
			return inside.Centre("loading the driver")
		case len(m.machine.GPUs) == 0:
			return inside.Centre("n/a: " + m.machine.NoGPU)
		}
		index := max(0, index)
		gpu, s := m.machine.GPUs[index], m.state.GPUs[index]
		frame.Title, frame.Note = name+" "+shown("%.0f%%", s.Percent), widget.Faint(widget.Safe(gpu.Name))
		if throttled := s.Throttled.String(); throttled != "" {
			frame.Note = widget.Yellow(throttled)
		}
		const hot = 90
		clocks := fmt.Sprintf("%.0f MHz", s.ClockMHz.Value)
		lines := []string{
			memoryGauge("memory", s.MemoryGB, gpu.MemoryGB, inside.W),
			gauge("power", fmt.Sprintf("%.0f / %s W", s.Watts.Value, shown("%.0f", gpu.LimitWatts)), s.Watts, gpu.LimitWatts.Value, inside.W),
			gauge("heat", fmt.Sprintf("%.0f°C", s.Celsius.Value), s.Celsius, hot, inside.W),
			gauge("clock", clocks, s.ClockMHz, gpu.MaxClockMHz.Value, inside.W),
		}
		if inside.H > 8 {
			lines = append(lines, gauge("memory clock", fmt.Sprintf("%.0f MHz", s.MemoryClockMHz.Value), s.MemoryClockMHz, 0, inside.W))
		}
		return loadChart(m.gpuLoads[index], widget.Magenta, lines, inside)
	}}
}

// hostPane shows the whole host, and beside it a run's own share if there is one.
func (m *monitor) hostPane(live *engine.Live) pane {
	return pane{name: "CPU", weight: 3, draw: func(frame *widget.Box, inside widget.Area) []string {
		if m.machine == nil {
			return nil
		}
		host := m.machine.Host
		frame.Title, frame.Note = "CPU "+shown("%.0f%%", m.state.Host.Percent), widget.Faint(counted(host.LogicalCPUs, "core"))
		lines := []string{memoryGauge("RAM", m.state.Host.MemoryGB, host.RAMGB, inside.W)}
		if live != nil && live.CPUPercent.Taken {
			lines = append(lines, gauge("run", fmt.Sprintf("%.1f cores, %.1f GB", live.CPUPercent.Value/100, live.ResidentGB.Value), live.CPUPercent, 0, inside.W))
		}
		return loadChart(m.cpuLoad, widget.Blue, lines, inside)
	}}
}

func (m *monitor) usersPane() pane {
	return textPane("GPU users", 2, func(width int) (lines []string) {
		for i, gpu := range m.state.GPUs {
			device := m.machine.GPUs[i].Device
			switch {
			case gpu.Processes == nil:
				lines = append(lines, device+": n/a")
			case m.others(i) > 0:
				lines = append(lines, widget.Yellow(device+": "+counted(gpu.Others, "other user")))
			case len(gpu.Processes) == 0:
				lines = append(lines, widget.Green(device+": free"))
			default:
				lines = append(lines, device+":")
			}
			for _, p := range gpu.Processes {
				lines = append(lines, widget.Spread(fmt.Sprintf("%7d %s", p.PID, widget.Safe(p.Name)), shown("%.1f GB", p.MemoryGB), width))
			}
		}
		return lines
	})
}
