package console

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/ui/console/widget"
)

// filePicker lists the folder in a typed path, narrowed by the rest of that path.
type filePicker struct {
	app     *app
	subject string
	endings []string
	done    func(path string)

	input   *widget.Input
	dir     string
	entries []string // of dir; a folder's name ends in a slash
	fault   error
	rows    []string
	list    widget.List
}

const thisFolder = "./"

func (a *app) pickFile(subject, current string, endings []string, done func(path string)) {
	p := &filePicker{app: a, subject: subject, endings: endings, done: done}
	if info, err := os.Stat(current); err != nil || !info.IsDir() {
		current = filepath.Dir(current)
	}
	p.input = widget.NewInput(asFolder(current))
	p.refresh()
	a.push(p)
}

func asFolder(path string) string {
	return strings.TrimPrefix(strings.TrimSuffix(filepath.Clean(path), "/")+"/", thisFolder)
}

func (p *filePicker) wantsFolder() bool { return p.endings[0] == presets.Folder }

func (p *filePicker) read(dir string) {
	entries, err := os.ReadDir(dir)
	var folders, files []string
	for _, entry := range entries {
		isFolder := entry.IsDir()
		if entry.Type()&os.ModeSymlink != 0 {
			info, err := os.Stat(filepath.Join(dir, entry.Name()))
			isFolder = err == nil && info.IsDir()
		}
		if isFolder {
			folders = append(folders, entry.Name()+"/")
		} else if slices.Contains(p.endings, strings.ToLower(filepath.Ext(entry.Name()))) {
			files = append(files, entry.Name())
		}
	}
	p.dir, p.entries, p.fault = dir, slices.Concat(files, folders), err
}

func (p *filePicker) refresh() {
	dir, part := filepath.Split(presets.ExpandHome(p.input.Text()))
	if dir = cmp.Or(dir, "."); dir != p.dir {
		p.read(dir)
	}
	p.rows, p.list.Cursor = nil, 0
	if part == "" && p.wantsFolder() {
		p.rows = []string{thisFolder}
	}
	for _, name := range append(slices.Clip(p.entries), "../") {
		hidden := name[0] == '.' && name != "../" && !strings.HasPrefix(part, ".")
		if strings.TrimSuffix(name, "/") == part {
			p.rows = slices.Insert(p.rows, 0, name)
		} else if !hidden && strings.Contains(strings.ToLower(name), strings.ToLower(part)) {
			p.rows = append(p.rows, name)
		}
	}
}

func (p *filePicker) open() {
	if len(p.rows) == 0 {
		return
	}
	name := p.rows[p.list.Cursor]
	path := filepath.Join(p.dir, name)
	if name != thisFolder && strings.HasSuffix(name, "/") {
		p.input.Set(asFolder(path))
		p.refresh()
		return
	}
	p.app.pop()
	p.done(path)
}

func (p *filePicker) title() string { return "Browse: " + p.subject }
func (p *filePicker) typing() bool  { return true }

func (p *filePicker) about() string {
	return "Type to narrow the list, or type a whole path. Enter goes into a folder or takes a file, and ctrl+u clears the path."
}

func (p *filePicker) actions() []action { return []action{on("enter", "open", p.open, "tab")} }

func (p *filePicker) update(msg tea.Msg) {
	if press, isKey := msg.(tea.KeyMsg); isKey && p.input.Update(press) {
		p.refresh()
	} else if p.list.Update(msg, len(p.rows)) {
		p.open()
	}
}

func (p *filePicker) view(area widget.Area) []string {
	path, rest := area.Inside().Top(2)
	lines := []string{widget.Faint("Path: ") + p.input.View("type to narrow the list", path.W-6), ""}
	if p.fault != nil {
		lines[1] = widget.Red(widget.Safe(p.fault.Error()))
	}
	lines = append(lines, p.list.View(rest, len(p.rows), true, func(i int) string {
		switch name := widget.Safe(p.rows[i]); {
		case name == thisFolder:
			return name + widget.Faint("  choose this folder")
		case strings.HasSuffix(name, "/"):
			return widget.Blue(name)
		default:
			return name
		}
	})...)
	kinds := strings.Join(p.endings, " ")
	if p.wantsFolder() {
		kinds = "a folder"
	}
	return widget.Box{Title: p.subject, Note: widget.Faint(kinds), Foot: p.list.Position(), Focused: true}.Around(area, lines)
}
