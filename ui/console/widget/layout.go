package widget

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// Area is a rectangle of the screen, in cells.
type Area struct{ X, Y, W, H int }

// Holds reports whether the mouse is in the area.
func (a Area) Holds(mouse tea.MouseMsg) bool {
	return mouse.X >= a.X && mouse.X < a.X+a.W && mouse.Y >= a.Y && mouse.Y < a.Y+a.H
}

// Top splits off the first lines, and Bottom the last.
func (a Area) Top(lines int) (top, rest Area) {
	lines = max(0, min(lines, a.H))
	return Area{a.X, a.Y, a.W, lines}, Area{a.X, a.Y + lines, a.W, a.H - lines}
}

// Bottom is described at Top.
func (a Area) Bottom(lines int) (rest, bottom Area) { return a.Top(a.H - lines) }

// Columns divides the width by weights.
func (a Area) Columns(weights ...int) []Area {
	var areas []Area
	x := a.X
	for _, width := range Share(a.W, weights) {
		areas = append(areas, Area{x, a.Y, width, a.H})
		x += width
	}
	return areas
}

// Share divides a length by weights, and leaves nothing over.
func Share(length int, weights []int) []int {
	total := 0
	for _, weight := range weights {
		total += weight
	}
	shares := make([]int, len(weights))
	for i, weight := range weights {
		shares[i] = length * weight / max(1, total)
		length, total = length-shares[i], total-weight
	}
	return shares
}

// Inside is the room in a Box.
func (a Area) Inside() Area { return Area{a.X + 2, a.Y + 1, max(0, a.W-4), max(0, a.H-2)} }

// Fill cuts or pads lines to the area.
func (a Area) Fill(lines []string) []string {
	filled := make([]string, a.H)
	for i := range filled {
		line := ""
		if i < len(lines) {
			line = lines[i]
		}
		filled[i] = Left(line, a.W)
	}
	return filled
}

// Centre fills the area with a short message.
func (a Area) Centre(text string) []string {
	wrapped := Wrap(Faint, text, min(a.W, 70))
	lines := make([]string, max(0, a.H-len(wrapped))/2)
	for _, line := range wrapped {
		lines = append(lines, strings.Repeat(" ", max(0, a.W-Width(line))/2)+line)
	}
	return lines
}

// Beside joins filled areas of one height.
func Beside(blocks ...[]string) []string {
	lines := make([]string, len(blocks[0]))
	for _, block := range blocks {
		for i := range lines {
			lines[i] += block[i]
		}
	}
	return lines
}

// Box is a frame, with a Title and a Note in its top edge and a Foot in its bottom one.
type Box struct {
	Title, Note, Foot string
	Focused           bool
}

// Around frames lines that were drawn for the area's Inside.
func (b Box) Around(area Area, lines []string) []string {
	if area.H < 2 || area.W < 8 {
		return area.Fill(nil)
	}
	style, title, strokes := Faint, Bold(b.Title), []string{"─", "│", "╭", "╮", "╰", "╯"}
	if b.Focused {
		style, title, strokes = Cyan, Accent(b.Title), []string{"━", "┃", "┏", "┓", "┗", "┛"}
	}
	edge := func(left, right string, corners []string) string {
		room := area.W - 4
		if left != "" {
			left = " " + Left(left, min(Width(left), room-2)) + " "
		}
		if right = " " + right + " "; Width(right) == 2 || Width(left)+Width(right) > room {
			right = ""
		}
		return style(corners[0]+strokes[0]) + left + style(strings.Repeat(strokes[0], room-Width(left)-Width(right))) + right + style(strokes[0]+corners[1])
	}
	framed, side := []string{edge(title, b.Note, strokes[2:])}, style(strokes[1])
	for _, line := range area.Inside().Fill(lines) {
		framed = append(framed, side+" "+line+" "+side)
	}
	return append(framed, edge("", Faint(b.Foot), strokes[4:]))
}
