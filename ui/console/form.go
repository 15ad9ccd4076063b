package console

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/ui/console/widget"
)

// form sets up a run. Its rows come from the table of options.
type form struct {
	app            *app
	workflow, more *field
	fields         map[presets.Workflow][]*field // each workflow keeps its own values
	tasks          []engine.TaskInfo

	// These follow from the fields.
	rows []*field
	spec presets.Spec
	// refusal is the engine's, and is stale while checked is behind edits.
	refusal        error
	edits, checked int

	list     widget.List
	monitors grid
	failure  error // of the latest run
	preset   string
	touched  bool
}

func newForm(a *app) *form {
	f := &form{app: a, fields: map[presets.Workflow][]*field{}, tasks: engine.Tasks(), monitors: grid{passive: true}}
	var names []string
	for _, workflow := range presets.Workflows() {
		names = append(names, string(workflow))
		for _, option := range presets.Options(workflow) {
			if option.Name == "task" {
				option.FormDefault = f.tasks[0].ID
			}
			if option.Label != "" {
				f.fields[workflow] = append(f.fields[workflow], newField(option))
			}
		}
	}
	f.workflow = newField(presets.Option{Label: "Workflow", Choices: names, Default: names[0]})
	f.more = newField(presets.Option{
		Label: "More options", Spelling: presets.Switch, Help: "also show the options that are seldom changed", Caveat: "One that is set is always shown.",
	})
	return f
}

func (f *form) chosen() presets.Workflow { return presets.Workflow(f.workflow.text()) }
func (f *form) focused() *field          { return f.rows[f.list.Cursor] }

func (f *form) field(name string) *field {
	fields := f.fields[f.chosen()]
	if i := slices.IndexFunc(fields, func(row *field) bool { return row.Name == name }); i >= 0 {
		return fields[i]
	}
	return newField(presets.Option{})
}

func (f *form) text(name string) string { return f.field(name).text() }

func (f *form) outputFolder() string { return cmp.Or(presets.ExpandHome(f.text("output_path")), ".") }

// refresh reads the fields into the spec, and chooses the rows that apply.
func (f *form) refresh() {
	var focus *field
	if f.rows != nil {
		focus = f.focused()
	}
	all := presets.New(f.chosen())
	for _, row := range f.fields[f.chosen()] {
		_ = row.enter(&all) // a fault counts below, if the row applies
	}
	f.spec, f.rows = presets.New(f.chosen()), []*field{f.workflow}
	for _, row := range f.fields[f.chosen()] {
		if row.kept = row.kept && row.isSet(); !row.Applies(&all) && !row.kept {
			continue
		}
		if row.fault = row.enter(&f.spec); !row.Rare || f.more.isSet() || row.text() != row.initial() || row == focus {
			f.rows = append(f.rows, row)
		}
	}
	f.rows = append(f.rows, f.more)
	f.list.Cursor = max(0, slices.Index(f.rows, focus))
	f.offerChoices()
	f.check()
}

func (f *form) firstFault() *field {
	if i := slices.IndexFunc(f.rows, func(row *field) bool { return row.fault != nil }); i >= 0 {
		return f.rows[i]
	}
	return nil
}

// check asks the engine once the typing pauses, since that compiles the model and reads files.
func (f *form) check() {
	f.edits++
	edit, spec := f.edits, f.spec
	f.app.after(150*time.Millisecond, func() {
		if edit != f.edits {
			return
		}
		f.app.background(func() func() {
			refusal := engine.Check(spec)
			return func() {
				if edit == f.edits {
					f.refusal, f.checked = refusal, edit
				}
			}
		})
	})
}

func (f *form) edited(row *field, before presets.Workflow) {
	f.failure, f.touched = nil, true
	if row == f.workflow {
		f.carryOver(before)
	}
	if row.Name == "task" {
		if t, err := engine.FindTask(presets.ExpandHome(row.text())); err == nil {
			f.field("enable_cameras").input.Set(strconv.FormatBool(t.HasCamera))
		}
	}
	if rival, has := map[string]string{"duration": "num_steps", "num_steps": "duration"}[row.Name]; has && row.text() != "" {
		f.field(rival).input.Set("")
	}
	f.refresh()
}

// carryOver keeps the values that mean the same in the new workflow.
func (f *form) carryOver(before presets.Workflow) {
	for _, old := range f.fields[before] {
		row := f.field(old.Name)
		if row.Label == old.Label && row.initial() == old.initial() && (row.Name != "metric" && row.Name != "physics" || slices.Contains(row.Choices, old.text())) {
			row.input.Set(old.text())
		}
	}
}

// load replaces a workflow's values by a spec's.
func (f *form) load(spec presets.Spec) {
	f.workflow.input.Set(string(spec.Workflow))
	for _, row := range f.fields[spec.Workflow] {
		text := row.Text(&spec)
		if text == "" && row.Name == "task" {
			text = row.initial()
		}
		row.input.Set(text)
		row.kept = !row.Applies(&spec)
	}
	f.failure, f.touched = nil, true
	f.refresh()
}

// valid returns the spec, or moves to the row at fault.
func (f *form) valid() (presets.Spec, error) {
	if row := f.firstFault(); row != nil {
		f.list.Cursor = slices.Index(f.rows, row)
		return f.spec, fmt.Errorf("%s: %w", row.Label, row.fault)
	}
	return f.spec, nil
}

func (f *form) start() {
	spec, err := f.valid()
	if err != nil {
		return
	}
	if err := f.remember(); err != nil {
		f.app.warn(err.Error())
	}
	f.app.start(spec)
}

// recall loads the set-up that the console had last.
func (f *form) recall() {
	f.refresh()
	if saved, _ := presets.Names(); slices.Contains(saved, presets.Last) {
		if spec, err := presets.Load(presets.Last); err != nil {
			f.app.warn(err.Error())
		} else {
			f.load(spec)
		}
	}
	f.touched = false
}

func (f *form) remember() error {
	if !f.touched || f.firstFault() != nil {
		return nil
	}
	f.touched = false
	if err := f.spec.Save(presets.Last); err != nil {
		return errors.Join(errors.New("the set-up could not be remembered"), err)
	}
	return nil
}

func (f *form) browse() {
	row := f.focused()
	f.app.pickFile(row.Label, presets.ExpandHome(row.text()), row.Browse, func(path string) {
		row.input.Set(path)
		f.edited(row, f.chosen())
	})
}

func (f *form) title() string {
	if f.preset != "" {
		return "Set up a run, from " + f.preset
	}
	return "Set up a run"
}

func (f *form) about() string {
	return "Each row is a flag of the command line shown below the form, and only the rows that apply are there. " +
		"An empty row has its default, shown faint. Several sizes with commas are a sweep. " +
		"A saved preset also runs without the console: simbench --preset NAME."
}

func (f *form) typing() bool { return f.focused().takesText() }

func (f *form) actions() []action {
	move := func(by int) func() {
		return func() { f.list.Cursor = (f.list.Cursor + by + len(f.rows)) % len(f.rows) }
	}
	return available(
		on("enter", "run", f.start), on("ctrl+f", "browse", f.browse).when(f.focused().Browse != nil),
		on("ctrl+t", "inspect", func() { f.app.inspect(f.spec.Model) }).when(f.spec.Model != ""),
		on("ctrl+o", "presets", f.choosePreset), on("ctrl+s", "save", f.savePreset),
		on("ctrl+y", "copy", func() { f.app.copyText(f.spec.Command()) }, "y"),
		on("ctrl+r", "reset the form", f.reset).quietly(),
		on("tab", "next row", move(1), "down").quietly(), on("shift+tab", "previous row", move(-1), "up").quietly(),
	)
}

func (f *form) reset() {
	for _, row := range f.fields[f.chosen()] {
		row.input.Set(row.initial())
	}
	f.preset = ""
	f.edited(f.more, f.chosen())
}

func (f *form) update(msg tea.Msg) {
	row, before := f.focused(), f.chosen()
	press, isKey := msg.(tea.KeyMsg)
	switch {
	case isKey && row.update(press):
		f.edited(row, before)
	case isKey && row.takesText() && press.Type != tea.KeyPgUp && press.Type != tea.KeyPgDown:
	case !f.list.Update(msg, len(f.rows)):
	case len(row.Choices) > 0:
		row.turn(1)
		f.edited(row, before)
	case row.Browse != nil:
		f.browse()
	}
}
