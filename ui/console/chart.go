package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/NimbleMarkets/ntcharts/sparkline"
	"github.com/charmbracelet/lipgloss"

	"github.com/simbench/simbench/profiles"
)

// maxHistory is more samples than any window has columns.
const maxHistory = 1000

// chart is a scrolling history with its current value.
type chart struct {
	name    string
	colour  lipgloss.Color
	format  func(float64) string
	top     float64 // the least that the scale reaches
	detail  string  // beside the current value
	history []float64
}

func (c *chart) add(reading profiles.Reading) {
	if reading.Taken {
		c.history = append(c.history[max(0, len(c.history)-maxHistory):], reading.Value)
	}
}

func (c *chart) view(width, height int) string {
	frame := lipgloss.NewStyle().Border(lipgloss.RoundedBorder()).BorderForeground(c.colour)
	width, height = width-frame.GetHorizontalFrameSize(), height-frame.GetVerticalFrameSize()-1
	heading := boldStyle.Foreground(c.colour).Render(c.name) + " "
	if len(c.history) == 0 {
		return frame.Width(width).Height(height + 1).Render(heading + "n/a")
	}
	shown := c.history[max(0, len(c.history)-width):]
	bottom, top := min(0, slices.Min(shown)), max(c.top, slices.Max(shown))
	heading = clip(heading+boldStyle.Render(c.format(shown[len(shown)-1]))+"  "+c.detail, width)
	scale := faintStyle.Render(strings.TrimSuffix(c.format(bottom), ".00") + " to " + c.format(top))
	if gap := width - lipgloss.Width(heading) - lipgloss.Width(scale); gap > 0 {
		heading += strings.Repeat(" ", gap) + scale
	}
	plot := sparkline.New(width, height, sparkline.WithMaxValue(cmp.Or(top-bottom, 1)), sparkline.WithStyle(lipgloss.NewStyle().Foreground(c.colour)))
	for _, value := range shown {
		plot.Push(value - bottom)
	}
	plot.DrawColumnsOnly()
	return frame.Width(width).Render(heading + "\n" + plot.View())
}
