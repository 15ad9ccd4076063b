package console

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/engine/history"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/profiles/span"
	"github.com/simbench/simbench/ui/console/widget"
)

// dashboard follows a run, and then shows its result.
type dashboard struct {
	app  *app
	spec presets.Spec
	grid grid

	opened            engine.Opened
	notices, warnings []string
	log               []string
	parts             []engine.Part
	marks             []span.Mark
	stage             engine.Stage
	start, stageStart time.Time
	live              engine.Live
	rates, contacts   trace
	robot             robot
	timings           timingTable

	stopping, paused bool
	frozen           []string // the screen while paused
	frozenArea       widget.Area
	ended            *outcome
}

func newDashboard(a *app, spec presets.Spec) *dashboard {
	d := &dashboard{app: a, spec: spec, stage: engine.Opening, start: time.Now(), stageStart: time.Now(), timings: timingTable{app: a}}
	d.animate()
	return d
}

// animate moves the robot and the clocks, until the run and its film have both ended.
func (d *dashboard) animate() {
	d.app.after(engine.FramePause, func() {
		if d.robot.advance() || d.ended == nil {
			d.animate()
		}
	})
}

const maxLogLines = 2000

func (d *dashboard) take(event engine.Event) {
	switch event := event.(type) {
	case engine.Notice:
		d.notices = append(d.notices, string(event))
	case engine.Log:
		d.log = append(d.log[max(0, len(d.log)-maxLogLines+1):], output.LogLine(fmt.Sprintf("%.2000s", event)))
	case engine.Part:
		d.takePart(event)
	case engine.Span:
		if event.Label == output.PythonImports { // a new process
			d.marks = nil
		}
		d.marks = append(d.marks, span.Mark(event))
	case engine.Timed:
		if event.Number == 1 { // a new process
			d.timings.all = nil
		}
		d.timings.all = append(d.timings.all, event.Timing)
	case engine.Opened:
		d.opened = event
	case engine.Stage:
		if event != engine.Saving && event != engine.Sampling && event != engine.Filming {
			d.live.Steps, d.live.Done = 0, 0
		}
		d.stage, d.stageStart = event, time.Now()
	case engine.Live:
		if d.stage == engine.Measuring {
			d.rates.add(event.FPS)
		}
		d.robot.queue(event.Frames)
		if event.Glimpse != nil && event.FPS.Taken && event.Trace == nil {
			d.contacts.add(profiles.Reading{Value: event.Glimpse.Contacts, Taken: true})
		}
		event.Glimpse = cmp.Or(event.Glimpse, d.live.Glimpse)
		if event.Trace == nil { // the last run's, in a series
			event.Trace = d.live.Trace
		}
		d.live = event
		for _, warning := range event.Warnings {
			if !slices.Contains(d.warnings, warning) {
				d.warnings = append(d.warnings, warning)
			}
		}
	}
}

// takePart adds a part that begins, or completes the latest of its name.
func (d *dashboard) takePart(part engine.Part) {
	for i, begun := range slices.Backward(d.parts) {
		if part.Outcome != "" && begun.Label == part.Label {
			d.parts[i] = part
			return
		}
	}
	d.parts, d.stage, d.live.Done = append(d.parts, part), engine.Opening, 0
}

func (d *dashboard) finish(ended outcome) {
	d.ended, d.paused, d.grid.focus, d.grid.zoomed = &ended, false, "", false
	// The table is the result's: there is none after a failed validation, or for a series.
	d.timings.all = d.result().Timings()
	if len(d.timings.all) > 0 {
		d.grid.rewind(timingsPane)
	}
}

func (d *dashboard) title() string {
	parts := []string{string(d.spec.Workflow), filepath.Base(d.spec.Subject()), strings.TrimSpace(d.opened.Device + " " + d.opened.Hardware)}
	return strings.TrimSuffix(strings.Join(parts, " · "), " · ")
}

func (d *dashboard) about() string {
	if d.spec.Workflow == presets.Microbenchmark {
		return "Mean, std, p50 and p95 run from the call until the device has finished; submission is the mean until the call returns. " +
			"The observer is the same procedure around an empty call, and is never subtracted."
	}
	return "The panes show samples, which are taken outside the timers; nothing in a result comes from them. " +
		"The robot, or the camera's image, is world 0 of the run itself, filmed in short clips at half speed. " +
		"Stopping saves what was measured, marked as interrupted."
}

func (d *dashboard) result() *engine.Result {
	if d.ended == nil || d.ended.result == nil {
		return &engine.Result{}
	}
	return d.ended.result
}

// trained is the checkpoint that the run saved, if it was training.
func (d *dashboard) trained() string {
	if b := d.result().Benchmark; b != nil && b.Learning != nil && b.Checkpoint.Value != nil {
		return *b.Checkpoint.Value
	}
	return ""
}

func (d *dashboard) pickPatterns() {
	files := slices.DeleteFunc(slices.Clone(d.result().Files), func(file string) bool { return file == d.spec.Trace })
	entry, err := history.Read(files)
	if err != nil {
		d.app.warn(err.Error())
		return
	}
	d.app.pickPatterns(entry, &d.spec)
}

func (d *dashboard) actions() []action {
	// Long enough to watch, and for episodes to end.
	const playTime = 5 * time.Second
	a, running, result := d.app, d.ended == nil, d.result()
	profiled := d.spec.Workflow == presets.Startup && (result.Benchmark != nil || result.Peer != nil)
	actions := d.timings.actions(&d.grid, d.spec.OutputPath)
	filtered := len(actions) > 0 && d.timings.filter != ""
	actions = append(actions,
		on("esc", "stop and save", func() { d.stopping, d.paused = true, false; a.run.cancel() }).when(running && !d.grid.zoomed && !filtered),
		on("p", "play the policy", func() { a.start(d.spec.PlayOf(d.trained(), playTime)) }).when(d.trained() != ""),
		on("w", "whitelist", d.pickPatterns).when(profiled),
		on("r", "run again", func() { a.start(d.spec) }).when(!running),
		on("e", "export", func() { a.export(filepath.Join(filepath.Dir(result.Files[0]), "report.md"), result.Series.Format) }).when(result.Series != nil),
		on("esc", "to the form", func() { a.show(setupTab) }).when(!running && !d.grid.zoomed && !filtered),
	)
	actions = available(slices.Concat(actions, d.grid.actions(), []action{
		on("space", "pause the view", func() { d.paused = !d.paused }).when(running),
		on("y", "copy the command", func() { a.copyText(d.spec.Command()) }).quietly(),
	})...)
	for i, act := range actions { // any key redraws a paused view
		actions[i].do = func() { d.frozen = nil; act.do() }
	}
	return actions
}

func (d *dashboard) update(msg tea.Msg) {
	d.frozen = nil
	d.grid.update(msg)
}

func (d *dashboard) view(area widget.Area) []string {
	if d.paused && d.frozen != nil && area == d.frozenArea {
		return d.frozen
	}
	const mostNotes = 3
	head := []string{widget.Left(d.status(area.W-2), area.W-2)}
	if d.ended == nil {
		for _, note := range slices.Backward(slices.Concat(d.notices, d.warnings)) {
			head = append(head, widget.Yellow(widget.Left("! "+widget.Safe(note), area.W-2)))
		}
	}
	head = widget.Labelled("", 1, head[:min(len(head), 1+mostNotes)])
	_, rest := area.Top(len(head))
	d.frozen, d.frozenArea = slices.Concat(head, d.grid.view(rest, d.rows(rest))), area
	return d.frozen
}

// noRun is the Run tab before the first run.
type noRun struct{ app *app }

func (n noRun) title() string  { return "Run" }
func (n noRun) about() string  { return "A run shows here while it goes, and its result after it." }
func (n noRun) update(tea.Msg) {}

func (n noRun) actions() []action {
	return []action{on("esc", "to the form", func() { n.app.show(setupTab) })}
}

func (n noRun) view(area widget.Area) []string {
	return area.Centre("Nothing has run yet. Press 1 to set up a run, and enter there to start it.")
}
