package console

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/engine/history"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/ui/console/widget"
)

// The sides of a comparison.
const (
	baselineMark  = "A"
	candidateMark = "B"
)

type mark struct {
	side  string
	entry *history.Entry
}

// historyView lists the results in a folder.
type historyView struct {
	app *app
	// chosen is the folder, or empty to follow the form's. dir is the one on show.
	chosen, dir string
	scanner     history.Scanner
	stopScan    context.CancelFunc
	reading     bool
	unread      int
	fault       error

	all, shown []*history.Entry
	filter     string
	sortedBy   int // a column
	reversed   bool
	marks      map[string]mark // by path; the folders of the tab share them
	list       widget.List
}

func newHistoryView(a *app, dir string) *historyView {
	h := &historyView{app: a, chosen: dir, stopScan: func() {}, marks: map[string]mark{}}
	if a.history != nil {
		h.marks = a.history.marks
	}
	return h
}

// refresh reads the folder again. The old list stays until the new one is as long.
func (h *historyView) refresh() {
	if dir := cmp.Or(h.chosen, h.app.form.outputFolder()); dir != h.dir {
		h.dir, h.all, h.shown = dir, nil, nil
	}
	h.stopScan()
	ctx, stop := context.WithCancel(h.app.ctx)
	dir := h.dir
	h.stopScan, h.reading = stop, true
	h.app.background(func() func() {
		err := h.scanner.Scan(ctx, dir, func(entries []*history.Entry, unread int) {
			h.app.post(func() {
				if ctx.Err() == nil && (unread == 0 || len(entries) > len(h.all)) {
					h.all, h.unread = entries, unread
					h.arrange()
				}
			})
		})
		return func() {
			if ctx.Err() == nil {
				h.reading, h.fault = false, err
			}
		}
	})
}

// arrange filters and sorts. The cursor stays on its entry, unless it is at the top.
func (h *historyView) arrange() {
	var under string
	if entry := h.current(); entry != nil && h.list.Cursor > 0 {
		under = entry.Path
	}
	h.shown = slices.Clone(h.all)
	if h.filter != "" {
		h.shown = slices.DeleteFunc(h.shown, func(e *history.Entry) bool {
			return !hasWords(strings.Join([]string{e.Workflow, e.Subject, e.Backend, e.Device, e.Size, e.Settings, e.Status, filepath.Base(e.Path)}, " "), h.filter)
		})
	}
	slices.SortFunc(h.shown, func(a, b *history.Entry) int {
		order := columns[h.sortedBy].compare(a, b)
		if h.reversed {
			order = -order
		}
		return cmp.Or(order, b.When.Compare(a.When), cmp.Compare(a.Path, b.Path))
	})
	h.list.Cursor = max(0, slices.IndexFunc(h.shown, func(e *history.Entry) bool { return e.Path == under }))
}

// hasWords reports whether the text has each of the filter's words, in any case.
func hasWords(text, filter string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(filter)), func(word string) bool { return !strings.Contains(text, word) })
}

func (h *historyView) current() *history.Entry {
	if h.list.Cursor >= len(h.shown) {
		return nil
	}
	return h.shown[h.list.Cursor]
}

func (h *historyView) setFilter(filter string) {
	h.filter, h.list.Cursor = filter, 0
	h.arrange()
}

// sortBy reverses the order of the column that it is already sorted by.
func (h *historyView) sortBy(column int) {
	h.sortedBy, h.reversed, h.list.Cursor = column, column == h.sortedBy && !h.reversed, 0
	h.arrange()
}

func (h *historyView) toggle(side string) {
	switch entry := h.current(); {
	case entry.Damaged != nil:
		h.app.warn("A damaged file cannot be marked.")
		return
	case h.marks[entry.Path].side == side:
		delete(h.marks, entry.Path)
	default:
		h.marks[entry.Path] = mark{side, entry}
	}
	h.list.Cursor = min(h.list.Cursor+1, len(h.shown)-1)
}

func (h *historyView) markShown(side string) {
	for _, entry := range h.shown {
		if entry.Run != nil && h.marks[entry.Path].side == "" {
			h.marks[entry.Path] = mark{side, entry}
		}
	}
}

// marked lists the entries of the sides, oldest first.
func (h *historyView) marked(sides ...string) (entries []*history.Entry) {
	for _, path := range slices.Sorted(maps.Keys(h.marks)) {
		if slices.Contains(sides, h.marks[path].side) {
			entries = append(entries, h.marks[path].entry)
		}
	}
	slices.SortStableFunc(entries, func(a, b *history.Entry) int { return a.When.Compare(b.When) })
	return entries
}

func (h *historyView) compare() {
	if len(h.marks) == 0 {
		h.app.warn("Mark the runs first: space for the baseline's, and b for the candidate's.")
		return
	}
	h.app.compare(h.marked(baselineMark), h.marked(candidateMark))
}

func (h *historyView) export() {
	entries := h.marked(baselineMark, candidateMark)
	if len(entries) == 0 {
		entries = h.shown
	}
	h.app.export(filepath.Join(h.dir, "history.md"), func(format string) (string, error) {
		if format == "csv" {
			return output.CSV(history.Table(entries))
		}
		return output.MarkdownTable(history.Table(entries)), nil
	})
}

func (a *app) openFolder(dir string) {
	inner := newHistoryView(a, dir)
	a.push(inner)
	inner.refresh()
}

func (h *historyView) open() {
	if entry := h.current(); entry.IsFolder && entry.Series == nil {
		h.app.openFolder(entry.Path)
	} else {
		h.app.push(newEntryView(h.app, entry))
	}
}

func (h *historyView) title() string {
	if h.chosen != "" {
		return filepath.Base(h.chosen)
	}
	return "History of " + absolute(h.dir)
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

func (h *historyView) about() string {
	return "These are the result files in the form's output folder, simbench's and Isaac Lab's. " +
		"To compare, mark the baseline's runs A and the candidate's B; a verdict takes three of each. " +
		"With only A marks, two kinds of run are told apart by themselves, and the older is the baseline. " +
		"Export writes the marked rows, or else all that the filter leaves."
}

func (h *historyView) actions() []action {
	a, entry := h.app, h.current()
	return available(slices.Concat([]action{
		on("enter", "open", h.open).when(entry != nil),
		on("space", "mark A", func() { h.toggle(baselineMark) }, "a").when(entry != nil),
		on("b", "mark B", func() { h.toggle(candidateMark) }).when(entry != nil),
		on("c", "compare", h.compare).when(entry != nil),
		on("/", "filter", func() { a.askFilter(h.filter, h.setFilter) }),
		on("s", "sort", func() { h.sortBy((h.sortedBy + 1) % len(columns)) }),
	}, a.entryActions(entry), []action{
		on("e", "export", h.export).when(entry != nil),
		on("o", "other folder", func() { a.pickFile("Folder of results", h.dir, []string{presets.Folder}, a.openFolder) }),
		on("S", "reverse the order", func() { h.sortBy(h.sortedBy) }).quietly(),
		on("A", "mark all shown A", func() { h.markShown(baselineMark) }).quietly(),
		on("B", "mark all shown B", func() { h.markShown(candidateMark) }).quietly(),
		on("u", "unmark all", func() { clear(h.marks) }).quietly(),
		on("ctrl+r", "read the folder again", h.refresh).quietly(),
		on("esc", "clear the filter", func() { h.setFilter("") }).when(h.filter != ""),
	})...)
}

func (h *historyView) update(msg tea.Msg) {
	if h.list.Update(msg, len(h.shown)) {
		h.open()
	}
}
