package console

import (
	"context"
	"io"
	"slices"
	"strconv"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/ui/console/widget"
)

// screen is one view of the console.
type screen interface {
	// title is the screen's breadcrumb, and about its paragraph of help.
	title() string
	about() string
	actions() []action
	// update is given the mouse, and the keys that no action takes.
	update(msg tea.Msg)
	view(area widget.Area) []string
}

// typist is a screen on which letters may be text.
type typist interface{ typing() bool }

// action holds a key with its help and its effect, so that they cannot drift apart.
type action struct {
	keys []string // the first is shown
	help string
	do   func()
	// quiet ones are in the help, but not in the footer.
	quiet bool
}

func on(key, help string, do func(), otherKeys ...string) action {
	return action{keys: append([]string{key}, otherKeys...), help: help, do: do}
}

func (a action) quietly() action {
	a.quiet = true
	return a
}

// when drops an action that does not apply now.
func (a action) when(applies bool) action {
	if !applies {
		return action{}
	}
	return a
}

func available(actions ...action) []action {
	return slices.DeleteFunc(actions, func(a action) bool { return a.do == nil })
}

// The tabs.
const (
	setupTab = iota
	runTab
	historyTab
	machineTab
)

var tabNames = []string{"Set up", "Run", "History", "Machine"}

// app routes messages to the top screen of the current tab, and holds what the screens share.
type app struct {
	ctx      context.Context
	terminal io.Writer
	options  Options
	// post applies a change from another goroutine.
	post func(apply func())

	width, height int
	stacks        [][]screen // by tab
	tab           int
	prompt        *prompt
	flash         *flash
	buttons       []button
	pending       []tea.Cmd

	form    *form
	history *historyView
	monitor *monitor
	doctor  *machineView
	run     *run     // nil unless one is going
	files   []string // of all runs
}

// applyMsg is a change to make on the interface's goroutine.
type applyMsg func()

func newApp(ctx context.Context, terminal io.Writer, options Options) *app {
	a := &app{ctx: ctx, terminal: terminal, options: options}
	a.monitor, a.doctor = newMonitor(a), &machineView{app: a}
	a.form, a.history = newForm(a), newHistoryView(a, "")
	a.stacks = [][]screen{{a.form}, {noRun{a}}, {a.history}, {a.doctor}}
	return a
}

func (a *app) later(cmd tea.Cmd) { a.pending = append(a.pending, cmd) }

// background does slow work on another goroutine, and then applies what that returns.
func (a *app) background(work func() (apply func())) {
	a.later(func() tea.Msg { return applyMsg(work()) })
}

func (a *app) after(pause time.Duration, apply func()) {
	a.later(tea.Tick(pause, func(time.Time) tea.Msg { return applyMsg(apply) }))
}

func (a *app) top() screen { return a.stacks[a.tab][len(a.stacks[a.tab])-1] }

func (a *app) push(s screen) { a.stacks[a.tab] = append(a.stacks[a.tab], s) }

func (a *app) pop() {
	stack := a.stacks[a.tab]
	a.stacks[a.tab] = slices.Delete(stack, len(stack)-1, len(stack))
}

func (a *app) show(tab int) {
	a.closeHelp()
	a.tab = (tab + len(tabNames)) % len(tabNames)
	if h, is := a.top().(*historyView); is {
		h.refresh()
	}
}

func (a *app) typing() bool {
	t, is := a.top().(typist)
	return a.prompt != nil || is && t.typing()
}

func (a *app) quit() {
	a.unlessUnsaved(slices.Concat(a.stacks...), func() { a.later(tea.Quit) })
}

// actions lists what the keys do now: the screen's own first.
func (a *app) actions() []action {
	if a.prompt != nil {
		return a.prompt.actions()
	}
	return slices.Concat(a.top().actions(), a.globalActions())
}

func (a *app) globalActions() []action {
	actions := available(
		on("esc", "back", a.pop).when(len(a.stacks[a.tab]) > 1),
		on("ctrl+n", "next tab", func() { a.show(a.tab + 1) }).quietly(),
		on("ctrl+p", "previous tab", func() { a.show(a.tab - 1) }).quietly(),
	)
	for tab, name := range tabNames {
		digit := strconv.Itoa(tab + 1)
		actions = append(actions, on(digit, name, func() { a.show(tab) }, "alt+"+digit).quietly())
	}
	return append(actions,
		on("?", "help", a.toggleHelp, "f1").quietly(), on("ctrl+z", "suspend", a.suspend).quietly(), on("q", "quit", a.quit, "ctrl+c").quietly())
}

func (a *app) Init() tea.Cmd {
	_, cmd := a.Update(applyMsg(func() {
		a.enableMouse()
		a.monitor.start()
		a.form.recall()
	}))
	return cmd
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case applyMsg:
		msg()
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
	case tea.KeyMsg:
		if msg.Type != tea.KeyRunes || msg.Paste {
			a.press(msg)
			break
		}
		for _, r := range msg.Runes { // keys typed quickly come as one message
			a.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: msg.Alt})
		}
	case tea.MouseMsg:
		if msg.Action == tea.MouseActionPress {
			a.click(msg)
		}
	}
	cmd := tea.Batch(a.pending...)
	a.pending = nil
	return a, cmd
}

func keyName(press tea.KeyMsg) string {
	if press.Type == tea.KeySpace {
		return "space"
	}
	return press.String()
}

func isText(press tea.KeyMsg) bool {
	return press.Type == tea.KeySpace || press.Type == tea.KeyRunes && !press.Alt
}

func (a *app) press(press tea.KeyMsg) {
	if press.Type == tea.KeyCtrlC {
		a.later(tea.Quit)
		return
	}
	if !isText(press) || !a.typing() || a.prompt != nil && a.prompt.input == nil {
		for _, act := range a.actions() {
			if slices.Contains(act.keys, keyName(press)) {
				act.do()
				return
			}
		}
	}
	if a.prompt != nil {
		a.prompt.update(press)
	} else {
		a.top().update(press)
	}
}

func (a *app) click(mouse tea.MouseMsg) {
	for _, b := range a.buttons {
		if widget.Clicked(mouse, b.area) {
			b.do()
			return
		}
	}
	if a.prompt == nil {
		a.top().update(mouse)
	}
}
