package console

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/engine/history"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/ui/console/widget"
)

// entryView shows one saved result.
type entryView struct {
	app     *app
	entry   *history.Entry
	saved   output.Inspection
	timings timingTable
	grid    grid
}

func newEntryView(a *app, entry *history.Entry) *entryView {
	v := &entryView{app: a, entry: entry, saved: output.Inspect(entry.Files), timings: timingTable{app: a}}
	if entry.Run != nil && len(entry.Run.Timings) > 0 {
		v.timings.all = entry.Run.Timings
		v.grid.rewind(timingsPane)
	}
	return v
}

// entryActions are what can be done with a result, in the list and when it is open.
func (a *app) entryActions(entry *history.Entry) []action {
	if entry == nil || entry.Run == nil && entry.Series == nil && entry.Sweep == nil {
		return nil
	}
	withSpec := func(use func(presets.Spec)) func() {
		return func() {
			spec, err := entry.Spec()
			if err != nil {
				a.warn("Cannot set it up again: " + err.Error())
				return
			}
			spec.OutputPath = a.form.outputFolder()
			use(spec)
		}
	}
	return available(
		on("w", "whitelist", func() { a.pickPatterns(entry, nil) }).when(entry.Run != nil && entry.Workflow == string(presets.Startup)),
		on("r", "rerun", withSpec(a.rerun)), on("f", "to the form", withSpec(a.edit)),
		on("y", "copy the command", withSpec(func(spec presets.Spec) { a.copyText(spec.Command()) })).quietly(),
	)
}

func (v *entryView) title() string {
	return strings.TrimSpace(v.entry.Workflow + " " + v.entry.Subject)
}

func (v *entryView) about() string {
	return "A saved result. Rates are total work over total time, also where Isaac Lab's own file averages them."
}

func (v *entryView) actions() []action {
	a, e := v.app, v.entry
	return available(slices.Concat(v.timings.actions(&v.grid, filepath.Dir(e.Path)), a.entryActions(e), []action{
		on("e", "export", func() { a.export(filepath.Join(e.Path, "report.md"), e.Series.Format) }).when(e.Series != nil),
		on("o", "its runs", func() { a.openFolder(e.Path) }).when(e.Series != nil),
	}, v.grid.actions())...)
}

func (v *entryView) update(msg tea.Msg) { v.grid.update(msg) }

// facts lays out names and values, and leaves out those without one.
type facts struct {
	width int
	lines []string
}

func (f *facts) add(name, value string, paint widget.Paint) {
	const indent = 26
	if value != "" {
		f.lines = append(f.lines, widget.Labelled(widget.Faint(widget.Safe(name)), indent, widget.Wrap(paint, value, f.width-indent))...)
	}
}

func (f *facts) addAll(heading string, values map[string]string) {
	if len(values) > 0 && heading != "" {
		f.lines = append(f.lines, "", widget.Bold(heading))
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		f.add(name, values[name], widget.Plain)
	}
}

func (v *entryView) resultLines(width int) []string {
	switch e := v.entry; {
	case e.Damaged != nil:
		return widget.Wrap(widget.Red, e.Damaged.Error(), width)
	case e.Series != nil:
		return reportLines(e.Series, width)
	case e.Sweep != nil:
		return sweepLines(e.Sweep, width)
	}
	r, f := v.entry.Run, facts{width: width}
	f.add("status", v.entry.Status, widget.Plain)
	f.add("invalid, since", r.Fault, widget.Red)
	for i, metric := range evidence.Metrics(r.Workflow) {
		if value, has := r.Metrics[metric]; has {
			f.add(metric, output.FormatMetric(metric, value), map[bool]widget.Paint{true: widget.Bold, false: widget.Plain}[i == 0])
		}
	}
	for _, warning := range r.Warnings {
		f.add("warning", warning, widget.Yellow)
	}
	f.add("started", v.entry.When.Local().Format(time.DateTime), widget.Plain)
	f.add("backend", v.entry.Backend, widget.Plain)
	f.add("hardware", r.Hardware, widget.Plain)
	f.add("revision", r.Revision, widget.Plain)
	if r.Seed != nil {
		f.add("seed", strconv.Itoa(*r.Seed), widget.Plain)
	}
	if r.Command != "" {
		f.lines = append(f.lines, commandLines(r.Command, width)...)
	}
	for _, file := range v.entry.Files {
		f.lines = append(f.lines, widget.Break(widget.Faint, absolute(file), width)...)
	}
	return f.lines
}

func (v *entryView) workLines(width int) []string {
	f := facts{width: width}
	f.addAll("", v.entry.Run.Work)
	keys := maps.Clone(v.saved.Keys)
	for _, shownElsewhere := range []string{"command", "settings", "agent", "warnings"} {
		delete(keys, shownElsewhere)
	}
	f.addAll("simbench's own keys", keys)
	return f.lines
}

func (v *entryView) view(area widget.Area) []string {
	result, work := textPane("Result", 1, v.resultLines), textPane("Details", 1, v.workLines)
	if v.entry.Run == nil {
		return v.grid.view(area, []row{{0, 1, []pane{result}}})
	}
	drawn := diagnosticRows(area, v.saved.Trace, v.entry.Run.IsOurs(), v.saved.Diagnostics)
	if len(v.saved.Rewards) > 0 {
		passMark, _ := strconv.ParseFloat(v.saved.Keys["pass_mark"], 64) // Isaac Lab's files have none
		drawn = append(drawn, curvesRow(v.saved.Rewards, v.saved.EpisodeLengths, passMark))
	}
	if len(v.timings.all) > 0 {
		drawn = append(drawn, v.timings.row(area, ""))
	}
	if len(v.saved.Spans) > 0 {
		drawn = append(drawn, row{10, 3, []pane{treePane(v.saved.Spans)}})
	}
	if roomy(area) {
		return v.grid.view(area, append([]row{{area.H / 2, 0, []pane{result, work}}}, drawn...))
	}
	first := textRow(len(v.resultLines(area.Inside().W)), max(area.H/2-1, area.H-10*len(drawn)), result)
	return v.grid.view(area, slices.Concat([]row{first}, drawn, []row{{6, 1, []pane{work}}}))
}
