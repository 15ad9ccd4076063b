package console

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/engine/history"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/profiles/span"
	"github.com/simbench/simbench/ui/console/widget"
)

// picker builds a whitelist from a start-up profile.
type picker struct {
	app   *app
	entry *history.Entry
	spec  *presets.Spec // of the profile, if this console made it
	trees []*span.Node

	patterns patternSet
	path     string // of the whitelist; empty until it has one
	unsaved  bool

	order      treeOrder
	folded     map[*span.Node]bool
	filter     string
	trial      matches // of the pattern being typed
	rows       []treeRow
	onPatterns bool

	tree, list          widget.List
	treeArea, listsArea widget.Area
}

func (a *app) pickPatterns(entry *history.Entry, spec *presets.Spec) {
	saved := output.Inspect(entry.Files)
	if len(saved.Spans) == 0 {
		a.warn("The result holds no start-up phases.")
		return
	}
	p := &picker{app: a, entry: entry, spec: spec, trees: saved.Spans, folded: map[*span.Node]bool{}, patterns: newPatternSet(saved.Spans)}
	if spec != nil {
		saved.Whitelist = spec.Whitelist
	}
	if info, err := os.Stat(saved.Whitelist); err == nil && info.Mode().IsRegular() {
		p.open(saved.Whitelist)
	}
	p.refresh()
	a.push(p)
}

// unlessUnsaved goes on, after asking if one of the screens would lose patterns.
func (a *app) unlessUnsaved(screens []screen, goOn func()) {
	if slices.ContainsFunc(screens, func(s screen) bool { p, is := s.(*picker); return is && p.unsaved }) {
		a.confirm("The whitelist has changes that are not saved. Drop them?", goOn)
	} else {
		goOn()
	}
}

func (p *picker) refresh() {
	filter := strings.ToLower(p.filter)
	p.rows = treeRows(p.trees, p.order, p.folded, func(n *span.Node) bool {
		if p.trial != nil {
			return p.trial.anywhere(n.Label)
		}
		return strings.Contains(strings.ToLower(n.Label), filter)
	})
	p.tree.Cursor = min(p.tree.Cursor, len(p.rows)-1)
}

func (p *picker) setFilter(filter string) {
	p.filter = filter
	p.refresh()
	p.tree.Cursor = max(0, slices.IndexFunc(p.rows, func(r treeRow) bool { return strings.Contains(strings.ToLower(r.Label), strings.ToLower(filter)) }))
}

// fold on a span without children, or one already folded, goes to its parent.
func (p *picker) fold() {
	r := p.rows[p.tree.Cursor]
	if len(r.Children) > 0 && !p.folded[r.Node] {
		p.setFolded(true)
		return
	}
	for r.depth > 0 && p.rows[p.tree.Cursor].depth >= r.depth {
		p.tree.Cursor--
	}
}

func (p *picker) setFolded(folded bool) {
	if r := p.rows[p.tree.Cursor]; len(r.Children) > 0 {
		p.folded[r.Node] = folded
		p.refresh()
	}
}

func (p *picker) toggleFold() { p.setFolded(!p.folded[p.rows[p.tree.Cursor].Node]) }

// mark toggles a function's own pattern, or on a phase the one that matches all.
func (p *picker) mark() {
	r := p.rows[p.tree.Cursor]
	pattern := profiles.ExactPattern(r.Label)
	if r.depth == 0 {
		pattern = "*"
	}
	switch keeper := p.patterns.keeper(r.phase, r.Label); {
	case slices.Contains(p.patterns.whitelist[r.phase], pattern):
		p.patterns.remove(r.phase, pattern)
	case keeper != "" && r.depth > 0:
		p.app.warn(fmt.Sprintf("The pattern %s keeps it. Press tab, and d to delete that.", keeper))
		return
	default:
		p.patterns.add(r.phase, pattern)
	}
	p.unsaved, p.tree.Cursor = true, min(p.tree.Cursor+1, len(p.rows)-1)
}

// askPattern adds a pattern to each phase in which it matches, or else to the cursor's.
func (p *picker) askPattern() {
	current := p.rows[p.tree.Cursor].phase
	try := func(pattern string) string {
		p.trial = nil
		defer p.refresh()
		if pattern = strings.TrimSpace(pattern); pattern == "" {
			return "* is any text, ? one character and [abc] one of a set, as in libcuda:*"
		}
		p.trial = p.patterns.match(pattern)
		return p.trial.describe(current)
	}
	prompt := p.app.ask("Add a pattern", "", func(pattern string) error {
		if pattern == "" {
			return errors.New("type a pattern, or press esc")
		}
		if len(p.trial) == 0 {
			p.patterns.add(current, pattern)
		}
		for phase := range p.trial {
			p.patterns.add(phase, pattern)
		}
		p.unsaved = true
		try("")
		return nil
	})
	prompt.changed, prompt.note = try, try("")
}

func (p *picker) deletePattern() {
	if rows := p.patterns.rows(); len(rows) > 0 {
		chosen := rows[min(p.list.Cursor, len(rows)-1)]
		p.patterns.remove(chosen.phase, chosen.pattern)
		p.unsaved = true
	}
}

func (p *picker) open(path string) {
	whitelist, err := profiles.LoadWhitelist(path)
	if err != nil {
		p.app.warn(err.Error())
		return
	}
	p.patterns.whitelist, p.path, p.unsaved = whitelist, path, false
}

func (p *picker) save(path string) error {
	text, err := p.patterns.whitelist.Encode(path, output.PhaseNames())
	if err == nil {
		err = writeInto(path, text)
	}
	if err == nil {
		p.path, p.unsaved = path, false
		p.app.say("Saved " + path)
	}
	return err
}

// destination is the whitelist's file, or else a new name beside the result.
func (p *picker) destination() string {
	path := p.path
	for n := 1; path == ""; n++ {
		name := filepath.Join(filepath.Dir(p.entry.Path), strings.Replace(fmt.Sprintf("whitelist-%d.yaml", n), "-1.", ".", 1))
		if _, err := os.Lstat(name); err != nil {
			path = name
		}
	}
	return path
}

func (p *picker) askToSave() {
	p.app.ask("Save the whitelist as", p.destination(), func(path string) error {
		path = presets.ExpandHome(path)
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case path == p.path && path != "":
			return p.save(path)
		case extension != ".yaml" && extension != ".yml":
			return errors.New("the name must end in .yaml")
		}
		return p.app.unlessItExists(path, func() error { return p.save(path) })
	})
}

func (p *picker) rerun() {
	spec, err := p.entry.Spec()
	launch := p.app.rerun
	if spec.OutputPath = filepath.Dir(p.entry.Path); p.spec != nil {
		spec, err, launch = *p.spec, nil, p.app.start
	}
	if p.unsaved || p.path == "" {
		err = errors.Join(p.save(p.destination()), err)
	}
	if err != nil {
		p.app.warn("Cannot run again: " + err.Error())
		return
	}
	spec.Whitelist = p.path
	launch(spec)
}

func (p *picker) title() string { return "Pick whitelist patterns" }

func (p *picker) about() string {
	return "A whitelist gives a start-up result the same rows each time. A phase that it lists keeps just the functions that match; " +
		"any other keeps its top few. A typed pattern goes to every phase in which it matches. " +
		"An Isaac Lab bundle holds no tree, so its functions are listed flat."
}

func (p *picker) actions() []action {
	a, onTree := p.app, !p.onPatterns
	guarded := func(do func()) func() { return func() { a.unlessUnsaved([]screen{p}, do) } }
	return available(
		on("space", "mark", p.mark).when(onTree), on("d", "delete", p.deletePattern, "delete").when(p.onPatterns),
		on("a", "add a glob", p.askPattern), on("r", "save and rerun", p.rerun), on("ctrl+s", "save", p.askToSave, "w"),
		on("o", "open", guarded(func() { a.pickFile("Whitelist", p.path, []string{".yaml", ".yml"}, p.open) })),
		on("s", "sort", func() { p.order = (p.order + 1) % (byOwn + 1); p.refresh() }),
		on("/", "filter", func() { a.askFilter(p.filter, p.setFilter) }),
		on("enter", "fold", p.toggleFold).when(onTree), on("left", "fold, or go to the parent", p.fold, "h").quietly().when(onTree),
		on("right", "unfold", func() { p.setFolded(false) }, "l").quietly().when(onTree),
		on("tab", "pane", func() { p.onPatterns = !p.onPatterns }),
		on("esc", "clear the filter", func() { p.setFilter("") }).when(p.filter != ""), on("esc", "back", guarded(a.pop)).when(p.filter == ""),
	)
}

func (p *picker) update(msg tea.Msg) {
	if mouse, isMouse := msg.(tea.MouseMsg); isMouse && (p.treeArea.Holds(mouse) || p.listsArea.Holds(mouse)) {
		p.onPatterns = p.listsArea.Holds(mouse)
	}
	if p.onPatterns {
		p.list.Update(msg, len(p.patterns.rows()))
	} else if p.tree.Update(msg, len(p.rows)) {
		p.mark()
	}
}
