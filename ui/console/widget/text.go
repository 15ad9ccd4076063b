// Package widget draws the console's parts. Each takes an Area, and returns lines that fill it.
package widget

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/simbench/simbench/output"
)

// Paint styles a piece of one line.
type Paint func(text string) string

// paint asks lipgloss for a style's escape codes once, since rendering is most of a frame's cost.
func paint(style lipgloss.Style) Paint {
	const sample = "\uE000"
	before, after, _ := strings.Cut(style.Render(sample), sample)
	return func(text string) string {
		if text == "" {
			return ""
		}
		return before + text + after
	}
}

func colour(number string) lipgloss.Style {
	return lipgloss.NewStyle().Foreground(lipgloss.Color(number))
}

// The terminal's own palette suits both light and dark backgrounds, but for its yellow, which is
// often lost on white. Nothing is told by colour alone.
var (
	Plain    = Paint(func(text string) string { return text })
	Bold     = paint(lipgloss.NewStyle().Bold(true))
	Faint    = paint(lipgloss.NewStyle().Faint(true))
	Inverse  = paint(lipgloss.NewStyle().Reverse(true))
	Accent   = paint(colour("6").Bold(true))
	Selected = paint(colour("6").Bold(true).Reverse(true))
	Red      = paint(colour("1"))
	Green    = paint(colour("2"))
	Yellow   = paint(lipgloss.NewStyle().Foreground(lipgloss.CompleteColor{TrueColor: "172", ANSI256: "172", ANSI: "3"}))
	Blue     = paint(colour("4"))
	Magenta  = paint(colour("5"))
	Cyan     = paint(colour("6"))
)

// Safe makes one line of text that came from a user, a file or another program.
func Safe(text string) string { return output.OneLine(text) }

// Width is a line's length in cells.
func Width(line string) int { return ansi.StringWidth(line) }

// Left cuts or pads a line to a width.
func Left(line string, width int) string {
	length := Width(line)
	if length > width {
		line = ansi.Truncate(line, max(0, width), "…")
		length = Width(line)
	}
	return line + strings.Repeat(" ", max(0, width-length))
}

// Right is Left with the padding in front.
func Right(line string, width int) string {
	return Left(strings.Repeat(" ", max(0, width-Width(line)))+line, width)
}

// Tail keeps the end of a line that is too long, as suits a path.
func Tail(line string, width int) string {
	if over := Width(line) - width; over > 0 {
		return ansi.TruncateLeft(line, over+1, "…")
	}
	return line
}

// Spread puts one text at each end of a line. The right one goes if there is no room.
func Spread(left, right string, width int) string {
	if room := width - Width(right); room > Width(left) {
		return Left(left, room) + right
	}
	return Left(left, width)
}

// Wrap makes any text safe, and breaks it into lines at its spaces.
func Wrap(style Paint, text string, width int) []string {
	// ansi.Wrap would also break at hyphens, and so tear flags and task names.
	const hyphen = "\uE000"
	wrapped := ansi.Wrap(strings.ReplaceAll(output.Printable(text), "-", hyphen), max(1, width), "")
	return painted(style, strings.ReplaceAll(wrapped, hyphen, "-"))
}

// Break is Wrap for a path or a command, which breaks only at the edge.
func Break(style Paint, text string, width int) []string {
	return painted(style, ansi.Hardwrap(output.Printable(text), max(1, width), true))
}

func painted(style Paint, text string) []string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = style(line)
	}
	return lines
}

// Labelled puts a label before the first line, and indents the rest as far. A label that
// leaves no space gets a line of its own.
func Labelled(label string, width int, lines []string) []string {
	if label != "" && ansi.StringWidth(label) >= width && !strings.HasSuffix(ansi.Strip(label), " ") {
		return append([]string{label}, Labelled("", width, lines)...)
	}
	for i, line := range lines {
		lines[i], label = Left(label, width)+line, ""
	}
	return lines
}
