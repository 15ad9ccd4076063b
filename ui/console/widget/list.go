package widget

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

const wheelLines = 3

// move returns a place after a key or a turn of the wheel, among so many places.
func move(msg tea.Msg, area Area, at, places int) int {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		page := max(1, area.H-1)
		at += map[string]int{
			"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -page, "pgdown": page, "home": -places, "g": -places, "end": places, "G": places,
		}[msg.String()]
	case tea.MouseMsg:
		if area.Holds(msg) {
			at += map[tea.MouseButton]int{tea.MouseButtonWheelUp: -wheelLines, tea.MouseButtonWheelDown: wheelLines}[msg.Button]
		}
	}
	return max(0, min(at, places-1))
}

// Clicked reports whether the message is a left click in the area.
func Clicked(msg tea.Msg, area Area) bool {
	mouse, is := msg.(tea.MouseMsg)
	return is && mouse.Button == tea.MouseButtonLeft && area.Holds(mouse)
}

// List is a cursor over rows, which scroll to keep it in view.
type List struct {
	Cursor int
	// RowHeight is the lines of each row, if more than one.
	RowHeight int

	top, rows int
	area      Area
}

// Update follows the keys and the mouse over so many rows. It reports a click on the row that was
// already selected, which stands for enter.
func (l *List) Update(msg tea.Msg, rows int) (opened bool) {
	if Clicked(msg, l.area) {
		row := l.top + (msg.(tea.MouseMsg).Y-l.area.Y)/max(1, l.RowHeight)
		if opened = row == l.Cursor && row < rows; row < rows {
			l.Cursor = row
		}
	}
	l.Cursor = move(msg, l.area, l.Cursor, rows)
	return opened
}

// Shown returns the range of rows that the area has room for.
func (l *List) Shown(area Area, rows int) (first, end int) {
	room := max(1, area.H/max(1, l.RowHeight))
	l.area, l.rows, l.Cursor = area, rows, max(0, min(l.Cursor, rows-1))
	l.top = max(0, min(l.top, l.Cursor, rows-room), l.Cursor-room+1)
	return l.top, min(rows, l.top+room)
}

// View draws rows of one line, after a gutter of two cells for the cursor.
func (l *List) View(area Area, rows int, focused bool, row func(index int) string) (lines []string) {
	first, end := l.Shown(area, rows)
	for i := first; i < end; i++ {
		line := "  " + row(i)
		if i == l.Cursor && focused {
			line = Selected(Left("> "+ansi.Strip(line[2:]), area.W))
		}
		lines = append(lines, line)
	}
	return lines
}

// Position says where the cursor is, if some rows are out of view.
func (l *List) Position() string {
	if l.rows*max(1, l.RowHeight) <= l.area.H {
		return ""
	}
	return fmt.Sprintf("↑↓ %d of %d", l.Cursor+1, l.rows)
}

// Pager scrolls lines.
type Pager struct {
	// Follow keeps the end in view while the user has not scrolled away from it.
	Follow bool

	top, last int
	area      Area
}

// Update follows the keys and the wheel.
func (p *Pager) Update(msg tea.Msg) { p.top = move(msg, p.area, p.top, p.last+1) }

// View returns the lines in view.
func (p *Pager) View(area Area, lines []string) []string {
	atEnd := p.top >= p.last
	if p.area, p.last = area, max(0, len(lines)-area.H); p.Follow && atEnd || p.top > p.last {
		p.top = p.last
	}
	return lines[p.top:min(len(lines), p.top+area.H)]
}

// Position says whether there is more.
func (p *Pager) Position() string {
	switch {
	case p.top < p.last:
		return fmt.Sprintf("↓ %d more", p.last-p.top)
	case p.top > 0:
		return fmt.Sprintf("↑ %d more", p.top)
	}
	return ""
}
