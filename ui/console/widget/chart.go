package widget

import (
	"math"
	"slices"
	"strings"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"
)

// Chart draws values from left to right, on an automatic scale that includes zero.
type Chart struct {
	Values []float64
	// Span is how many values the full width stands for. Older ones scroll out.
	Span int
	// Top is the least that the scale reaches, and Mark, if not zero, a level to draw behind.
	Top, Mark float64
	Filled    bool
	Paint     Paint
	// Format labels the scale. Without it there are no labels.
	Format func(float64) string
}

// View draws the chart.
func (c Chart) View(area Area) []string {
	values := slices.DeleteFunc(slices.Clone(c.Values[max(0, len(c.Values)-c.Span):]), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	if len(values) == 0 || area.H == 0 {
		return nil
	}
	bottom, top := min(0, slices.Min(values)), max(c.Top, c.Mark, slices.Max(values))
	if top <= bottom {
		top = bottom + 1
	}
	labels, labelWidth := make([]string, area.H), 0
	if c.Format != nil && area.H > 1 {
		labels[0], labels[area.H-1] = c.Format(top), "0"
		if bottom < 0 {
			labels[area.H-1] = c.Format(bottom)
		}
		labelWidth = max(Width(labels[0]), Width(labels[area.H-1])) + 1
	}
	dots, behind := NewDots(area.W-labelWidth, area.H), NewDots(area.W-labelWidth, area.H)
	level := func(value float64) int { return int(math.Round((top - value) / (top - bottom) * float64(dots.H-1))) }
	for x, previous := 0, level(values[0]); x < dots.W; x++ {
		if x%4 == 0 && (c.Mark != 0 || bottom < 0) {
			behind.Set(x, level(c.Mark))
		}
		place := float64(x*(c.Span-1)) / float64(max(1, dots.W-1))
		if place > float64(len(values)-1) {
			continue
		}
		index, part := math.Modf(place)
		y := level(values[int(index)]*(1-part) + values[min(int(index)+1, len(values)-1)]*part)
		for joined := min(y, previous); joined <= max(y, previous); joined++ {
			dots.Set(x, joined)
		}
		for below := dots.H - 1; c.Filled && x%2 == 0 && below > y; below -= 2 {
			behind.Set(x, below)
		}
		previous = y
	}
	lines := dots.Over(behind, c.Paint)
	for i := 0; i < len(lines) && labelWidth > 0; i++ {
		lines[i] = Faint(Right(labels[i], labelWidth-1)) + " " + lines[i]
	}
	return lines
}

func clampShare(share float64) float64 {
	if !(share > 0) {
		return 0
	}
	return min(1, share)
}

// Bar is as long as a share of the width, to an eighth of a cell.
func Bar(share float64, width int) string {
	cells, part := math.Modf(clampShare(share) * float64(max(0, width)))
	bar := strings.Repeat("█", int(cells))
	if part >= 0.125 {
		bar += string(runes.LeftBlockElementFromFloat64(part))
	}
	return Left(bar, width)
}

// Meter is a bar on a track.
func Meter(share float64, width int, style Paint) string {
	width = max(0, width)
	full := int(math.Round(clampShare(share) * float64(width)))
	return style(strings.Repeat("■", full)) + Faint(strings.Repeat("·", width-full))
}

// Axis places values along a line of cells.
type Axis struct {
	Low, High float64
	Width     int
}

// NewAxis spans the values, with a margin.
func NewAxis(width int, values ...float64) Axis {
	low, high := slices.Min(values), slices.Max(values)
	margin := max((high-low)/20, math.Abs(high)*1e-6, 1e-12)
	return Axis{low - margin, high + margin, max(1, width)}
}

// Cell is where a value lies.
func (a Axis) Cell(value float64) int {
	return int(math.Round(clampShare((value-a.Low)/(a.High-a.Low)) * float64(a.Width-1)))
}

// Ruler is a line of marks at values.
type Ruler struct {
	axis  Axis
	cells []rune
}

// Ruler returns a blank line along the axis.
func (a Axis) Ruler() Ruler { return Ruler{a, []rune(strings.Repeat(" ", a.Width))} }

// Mark puts a character at a value.
func (r Ruler) Mark(value float64, mark rune) { r.cells[r.axis.Cell(value)] = mark }

// Interval draws a range with its ends.
func (r Ruler) Interval(low, high float64) {
	for cell := r.axis.Cell(low); cell < r.axis.Cell(high); cell++ {
		r.cells[cell] = '─'
	}
	r.Mark(low, '├')
	r.Mark(high, '┤')
}

func (r Ruler) String() string { return string(r.cells) }
