package console

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/presets"
)

// form sets up a run. Its rows come from the table of options.
type form struct {
	workflow *field
	fields   map[presets.Workflow][]*field // each workflow keeps its own values
	tasks    []engine.TaskInfo
	focus    int
	refusal  error
}

func newForm() *form {
	f := &form{workflow: newField(presets.Option{Label: "Workflow"}), fields: map[presets.Workflow][]*field{}, tasks: engine.Tasks()}
	var names []string
	for _, workflow := range presets.Workflows() {
		names = append(names, string(workflow))
		for _, option := range presets.Options(workflow) {
			if option.Label != "" {
				f.fields[workflow] = append(f.fields[workflow], newField(option))
			}
		}
	}
	f.workflow.offer(names)
	f.refresh()
	return f
}

func (f *form) chosen() presets.Workflow { return presets.Workflow(f.workflow.value()) }

func (f *form) rows() []*field { return append([]*field{f.workflow}, f.fields[f.chosen()]...) }

// refresh updates the rows that depend on the ones above them.
func (f *form) refresh() {
	f.workflow.Help = f.chosen().Summary()
	var task engine.TaskInfo
	for _, row := range f.rows() {
		switch row.Name {
		case "task":
			var ids []string
			for _, t := range f.tasks {
				ids = append(ids, t.ID)
			}
			row.offer(ids)
			task = f.tasks[slices.Index(ids, row.value())]
			row.Help = task.Summary
		case "presets":
			row.offer(combinations(task.Presets))
		case "num_envs":
			row.input.Placeholder = strconv.Itoa(task.DefaultEnvs)
		case "device":
			row.input.Placeholder = "first GPU, or else cpu"
		}
	}
}

// combinations lists every subset of the names, from none to all.
func combinations(names []string) []string {
	subsets := []string{""}
	for _, name := range names {
		for _, subset := range subsets {
			subsets = append(subsets, strings.TrimPrefix(subset+","+name, ","))
		}
	}
	return subsets
}

// clearRival empties the one of Duration and Steps that the user is not filling in.
func (f *form) clearRival(edited *field) {
	rival, has := map[string]string{"duration": "num_steps", "num_steps": "duration"}[edited.Name]
	for _, row := range f.rows() {
		if has && row.Name == rival && edited.value() != "" {
			row.input.SetValue("")
		}
	}
}

// spec reads the form. An empty field leaves the option's default.
func (f *form) spec() (presets.Spec, error) {
	spec := presets.New(f.chosen())
	for i, row := range f.fields[f.chosen()] {
		if row.value() == "" {
			continue
		}
		if err := row.Set(&spec, row.value()); err != nil {
			f.focus = i + 1
			return spec, fmt.Errorf("%s: %w", row.Label, err)
		}
	}
	return spec, engine.Check(spec)
}

func (f *form) title() string { return "Set up a run" }

func (f *form) update(msg tea.Msg) tea.Cmd {
	press, isKey := msg.(tea.KeyMsg)
	if !isKey {
		return nil
	}
	rows := f.rows()
	row := rows[f.focus]
	typing := !row.isChoice() && press.Type == tea.KeyRunes
	switch {
	case !typing && key.Matches(press, keyQuit):
		return send(quitMsg{})
	case !typing && key.Matches(press, keyNext):
		f.focus = (f.focus + 1) % len(rows)
	case !typing && key.Matches(press, keyPrevious):
		f.focus = (f.focus + len(rows) - 1) % len(rows)
	case !typing && key.Matches(press, keyRun):
		var spec presets.Spec
		if spec, f.refusal = f.spec(); f.refusal == nil {
			return send(startMsg{spec})
		}
	default:
		row.update(press)
		f.refusal = nil
		f.clearRival(row)
		f.refresh()
	}
	return nil
}

func (f *form) view(width, height int) string {
	rows := f.rows()
	note := paragraph(faintStyle, rows[f.focus].Help, width)
	if f.refusal != nil {
		note = paragraph(errorStyle, f.refusal.Error(), width)
	}
	// A short window shows the rows around the focus.
	room := max(1, height-lipgloss.Height(note)-1)
	first := max(0, min(f.focus-room/2, len(rows)-room))
	var lines []string
	for i := first; i < min(len(rows), first+room); i++ {
		lines = append(lines, rows[i].view(i == f.focus, width))
	}
	return strings.Join(append(lines, "", note), "\n")
}

func (f *form) keys() []key.Binding {
	if f.rows()[f.focus].isChoice() {
		return []key.Binding{keyRun, keyNext, keyRight, keyQuit}
	}
	return []key.Binding{keyRun, keyNext, keyClear, keyInterrupt}
}
