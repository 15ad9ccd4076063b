package console

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/progress"
	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/profiles/span"
)

// dashboard follows a run.
type dashboard struct {
	run            *run
	device         string
	notices        []string
	part           string   // of a series or a sweep
	feed           []string // finished parts, and the log of another simulator
	marks          []span.Mark
	stage          engine.Stage
	stageStart     time.Time
	live           engine.Live
	fps, gpu, cpu  chart
	reward, length chart
	spinner        spinner.Model
	spinning       bool
	bar            progress.Model
}

func newDashboard(r *run) *dashboard {
	percent := func(x float64) string { return fmt.Sprintf("%.0f%%", x) }
	return &dashboard{
		run: r, stage: engine.Opening, stageStart: time.Now(),
		fps:     chart{name: "FPS", colour: green, format: output.Scaled},
		gpu:     chart{name: "GPU", colour: magenta, format: percent, top: 100},
		cpu:     chart{name: "CPU", colour: blue, format: percent, top: 100},
		reward:  chart{name: "Reward", colour: yellow, format: func(x float64) string { return fmt.Sprintf("%.4g", x) }},
		length:  chart{name: "Episode length", colour: cyan, format: func(x float64) string { return fmt.Sprintf("%.0f", x) }},
		spinner: spinner.New(spinner.WithSpinner(spinner.Line)),
		bar:     progress.New(progress.WithSolidFill(string(cyan))),
	}
}

func describe(spec presets.Spec) string {
	return fmt.Sprintf("%s · %s", spec.Workflow, output.Printable(cmp.Or(spec.Task, filepath.Base(spec.Model))))
}

func (d *dashboard) title() string {
	return strings.TrimSuffix(describe(d.run.spec)+" · "+d.device, " · ")
}

func (d *dashboard) stepping() bool {
	return d.stage == engine.WarmingUp || d.stage == engine.Measuring
}

func (d *dashboard) update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		switch {
		case key.Matches(msg, keyCancel):
			d.run.stop()
		case key.Matches(msg, keyQuit):
			return send(quitMsg{})
		}
	case spinner.TickMsg:
		// While samples redraw the screen, the spinner would only take time from the run.
		if d.spinning = !d.stepping(); d.spinning {
			d.spinner, cmd = d.spinner.Update(msg)
		}
	case eventMsg:
		if d.take(msg.Event); !d.spinning && !d.stepping() {
			d.spinning, cmd = true, d.spinner.Tick
		}
	}
	return cmd
}

func (d *dashboard) take(event engine.Event) {
	switch event := event.(type) {
	case engine.Notice:
		d.notices = append(d.notices, string(event))
	case engine.Log:
		d.addToFeed(output.LogLine(string(event)))
	case engine.Part:
		if d.part = event.Label + ": "; event.Outcome != "" {
			d.addToFeed(d.part + event.Outcome)
		}
	case engine.Span:
		if event.Label == output.PythonImports { // a new process
			d.marks = nil
		}
		d.marks = append(d.marks, span.Mark(event))
	case engine.Opened:
		d.device = strings.TrimSpace(event.Device + " " + event.Hardware)
		d.cpu.top = 100 * float64(max(1, event.Threads))
	case engine.Stage:
		d.stage, d.stageStart, d.live = event, time.Now(), engine.Live{}
	case engine.Live:
		d.live = event
		d.fps.add(event.FPS)
		d.gpu.add(event.GPUPercent)
		d.cpu.add(event.CPUPercent)
		if event.FPS.Taken {
			d.fps.detail = "step " + output.Seconds(event.StepTime.Seconds())
		}
		if learning := event.Learning; learning != nil {
			d.reward.add(learning.Reward)
			d.length.add(learning.EpisodeLength)
			d.fps.detail = fmt.Sprintf("total, %s collection, %s environment step", output.Scaled(learning.CollectionFPS), output.Scaled(learning.StepFPS))
		}
		d.gpu.detail, d.cpu.detail = memory(event.GPUMemoryGB), memory(event.ResidentGB)
	}
}

func (d *dashboard) addToFeed(line string) {
	const feedLines = 4
	d.feed = append(d.feed[max(0, len(d.feed)-feedLines+1):], line)
}

func memory(gigabytes profiles.Reading) string {
	if !gigabytes.Taken {
		return "memory n/a"
	}
	return fmt.Sprintf("%.2f GB", gigabytes.Value)
}

func (d *dashboard) unit() string {
	if d.run.spec.Workflow == presets.Training {
		return "iterations"
	}
	return "steps"
}

func (d *dashboard) status(width int) string {
	elapsed := fmt.Sprintf("%.1f s", time.Since(d.stageStart).Seconds())
	switch {
	case d.run.stopping:
		return warningStyle.Render("stopping after this step")
	case d.stepping():
		before, after := d.part+string(d.stage)+" ", fmt.Sprintf("  %d %s  %s", d.live.Steps, d.unit(), elapsed)
		const roomForCounts = 26
		d.bar.Width = max(10, width-len(before)-max(roomForCounts, len(after)))
		return clip(before+d.bar.ViewAs(d.live.Done)+after, width)
	case d.stage == engine.Compiling:
		elapsed += faintStyle.Render("  (once for each model; later runs use the cache)")
	}
	return clip(fmt.Sprintf("%s %s%s  %s", d.spinner.View(), d.part, d.stage, elapsed), width)
}

func (d *dashboard) view(width, height int) string {
	header := d.status(width)
	for _, notice := range d.notices {
		header += "\n" + paragraph(warningStyle, notice, width)
	}
	for _, line := range d.feed {
		header += "\n" + faintStyle.Render(clip(line, width))
	}
	if len(d.marks) > 0 {
		return header + "\n\n" + output.SpanTable(span.Tree(d.marks))
	}
	rows := [][]*chart{{&d.fps}, {&d.gpu, &d.cpu}}
	if d.run.spec.Workflow == presets.Training {
		rows = slices.Insert(rows, 1, []*chart{&d.reward, &d.length})
	}
	const leastForChart = 4
	room := max(leastForChart*len(rows), height-lipgloss.Height(header))
	for i, row := range rows {
		var views []string
		for j, c := range row {
			views = append(views, c.view(portion(width, j, len(row)), portion(room, i, len(rows))))
		}
		header += "\n" + lipgloss.JoinHorizontal(lipgloss.Top, views...)
	}
	return header
}

// portion is the i-th of n near-equal parts of a length.
func portion(length, i, n int) int { return length*(i+1)/n - length*i/n }

func (d *dashboard) keys() []key.Binding { return []key.Binding{keyCancel, keyQuit} }
