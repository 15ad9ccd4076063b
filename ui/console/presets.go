package console

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/ui/console/widget"
)

func (f *form) savePreset() {
	spec, err := f.valid()
	if err != nil {
		return
	}
	f.app.ask("Save as preset (a name, or FILE.toml)", f.preset, func(name string) error {
		name = presets.ExpandHome(name)
		path, err := presets.Path(name)
		if err != nil {
			return err
		}
		return f.app.unlessItExists(path, func() error {
			if err := spec.Save(name); err != nil {
				return err
			}
			f.preset = name
			f.app.say("Saved " + path)
			return nil
		})
	})
}

func (f *form) loadPreset(name string) {
	spec, err := presets.Load(name)
	if err != nil {
		f.app.warn(err.Error())
		return
	}
	f.load(spec)
	f.preset = name
}

// presetList offers the saved presets, and then the built-in ones.
type presetList struct {
	form  *form
	names []string
	saved int
	// summaries are the presets' command lines, or why they cannot be read.
	summaries []string
	list      widget.List
}

func (f *form) choosePreset() {
	saved, builtIn := presets.Names()
	l := &presetList{form: f, names: slices.Concat(saved, builtIn), saved: len(saved)}
	for _, name := range l.names {
		spec, err := presets.Load(name)
		if err != nil {
			l.summaries = append(l.summaries, "damaged: "+err.Error())
		} else {
			l.summaries = append(l.summaries, spec.Command())
		}
	}
	f.app.push(l)
}

func (l *presetList) title() string { return "Presets" }

func (l *presetList) about() string {
	return "A preset is a saved set-up. Yours are TOML files in simbench/presets under your configuration folder, and last is the console's latest."
}

func (l *presetList) open() {
	l.form.app.pop()
	l.form.loadPreset(l.names[l.list.Cursor])
}

func (l *presetList) actions() []action {
	return []action{on("enter", "load", l.open), on("f", "load a file", func() {
		l.form.app.pop()
		l.form.app.pickFile("Preset", "", []string{".toml"}, l.form.loadPreset)
	})}
}

func (l *presetList) update(msg tea.Msg) {
	if l.list.Update(msg, len(l.names)) {
		l.open()
	}
}

func (l *presetList) view(area widget.Area) []string {
	box, below := area.Bottom(4)
	lines := l.list.View(box.Inside(), len(l.names), true, func(i int) string {
		origin := "built in"
		if i < l.saved {
			origin = "saved"
		}
		line := widget.Left(widget.Safe(l.names[i]), 30) + widget.Faint(widget.Left(origin, 10))
		if roomy(area) {
			line += widget.Safe(l.summaries[i])
		}
		return line
	})
	return append(widget.Box{Title: "Presets", Foot: l.list.Position(), Focused: true}.Around(box, lines),
		widget.Labelled("", 2, commandLines(l.summaries[l.list.Cursor], below.W-4))...)
}
