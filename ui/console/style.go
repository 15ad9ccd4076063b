package console

import (
	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/simbench/simbench/output"
)

// The terminal's own palette suits both light and dark backgrounds.
const (
	red     = lipgloss.Color("1")
	green   = lipgloss.Color("2")
	yellow  = lipgloss.Color("3")
	blue    = lipgloss.Color("4")
	magenta = lipgloss.Color("5")
	cyan    = lipgloss.Color("6")
)

var (
	boldStyle    = lipgloss.NewStyle().Bold(true)
	faintStyle   = lipgloss.NewStyle().Faint(true)
	brandStyle   = boldStyle.Foreground(cyan)
	goodStyle    = lipgloss.NewStyle().Foreground(green)
	warningStyle = lipgloss.NewStyle().Foreground(yellow)
	errorStyle   = lipgloss.NewStyle().Foreground(red)
)

func newHelp() help.Model {
	h := help.New()
	h.Styles.ShortKey, h.Styles.ShortDesc, h.Styles.ShortSeparator = boldStyle, faintStyle, faintStyle
	return h
}

func clip(line string, width int) string { return ansi.Truncate(line, width, "…") }

// paragraph wraps text that may come from a user or a file.
func paragraph(style lipgloss.Style, text string, width int) string {
	return style.Render(ansi.Wrap(output.Printable(text), width, ""))
}

// pathLines breaks a path at the window's edge, and not at its hyphens.
func pathLines(path string, width int) string {
	return ansi.Hardwrap(output.Printable(path), width, true)
}
