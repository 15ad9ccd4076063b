package console

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/ui/console/widget"
)

// machineView shows every monitor, and the doctor's findings.
type machineView struct {
	app      *app
	grid     grid
	checking bool
	findings []engine.Finding
}

func (v *machineView) title() string {
	return fmt.Sprintf("Machine, read every %v", v.app.monitor.pause)
}

func (v *machineView) about() string {
	return "The monitors run all the time, so that you see another user of a GPU before it spoils a run. " +
		"Their readings are of the whole card and the whole host. The doctor compiles and steps a task on each device."
}

func (v *machineView) actions() []action {
	monitor := v.app.monitor
	return append(append([]action{on("d", "doctor", v.check)}, v.grid.actions()...),
		on("+", "read more often", func() { monitor.changePause(-1) }), on("-", "less often", func() { monitor.changePause(1) }))
}

func (v *machineView) update(msg tea.Msg) { v.grid.update(msg) }

func (v *machineView) check() {
	if v.app.run != nil {
		v.app.warn("The doctor would disturb the run; wait for it to end.")
	} else if !v.checking {
		v.checking, v.grid.focus = true, "Doctor"
		v.app.background(func() func() {
			findings := engine.Doctor(v.app.ctx)
			return func() { v.checking, v.findings = false, findings }
		})
	}
}

func (v *machineView) findingLines(width int) (lines []string) {
	switch {
	case v.checking:
		return []string{"Checking, which takes a few seconds…"}
	case v.findings == nil:
		return widget.Wrap(widget.Faint, "Press d to check the devices, the compilers, the cache and the other simulators.", width)
	}
	const indent = 23
	for _, f := range v.findings {
		paint := map[engine.Health]widget.Paint{engine.Good: widget.Green, engine.Absent: widget.Faint, engine.Warning: widget.Yellow, engine.Broken: widget.Red}[f.Health]
		lines = append(lines, widget.Labelled(widget.Left(f.Subject, 14)+paint(string(f.Health)), indent, widget.Wrap(widget.Plain, f.Text, width-indent))...)
	}
	return lines
}

func (v *machineView) view(area widget.Area) []string {
	m := v.app.monitor
	rows := []row{{6, 1, []pane{m.hostPane(nil), m.usersPane()}}}
	if len(m.gpus()) == 0 {
		rows[0].panes[1] = m.gpuPane("GPU", -1)
	}
	for i, gpu := range m.gpus() {
		rows = append(rows, row{7, 1, []pane{m.gpuPane(gpu.Device, i)}})
	}
	return v.grid.view(area, append(rows, textRow(len(v.findingLines(area.Inside().W)), area.H, textPane("Doctor", 1, v.findingLines))))
}
