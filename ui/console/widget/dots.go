package widget

import (
	"math"
	"strings"
)

// Dots is a picture in braille, of two by four dots to a cell, with y down.
type Dots struct {
	W, H  int
	cells []uint8
}

const (
	brailleBlank = '\u2800'
	dotsAcross   = 2
	dotsDown     = 4
)

// brailleBits is Unicode's bit for each dot of a cell, by row and column.
var brailleBits = [dotsDown][dotsAcross]uint8{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

// NewDots returns a blank picture of so many cells.
func NewDots(columns, rows int) *Dots {
	columns, rows = max(0, columns), max(0, rows)
	return &Dots{columns * dotsAcross, rows * dotsDown, make([]uint8, columns*rows)}
}

// Set marks a dot, if it is in the picture.
func (d *Dots) Set(x, y int) {
	if x >= 0 && x < d.W && y >= 0 && y < d.H {
		d.cells[y/dotsDown*d.W/dotsAcross+x/dotsAcross] |= brailleBits[y%dotsDown][x%dotsAcross]
	}
}

// Stroke marks the dots within a radius of a line, however far that lies outside the picture.
func (d *Dots) Stroke(x0, y0, x1, y1, radius float64) {
	radius = max(radius, 0.55) // any less leaves gaps
	within := func(a, b float64, size int) (first, last int) {
		return int(max(0, min(float64(size), math.Ceil(min(a, b)-radius)))), int(max(-1, min(float64(size-1), max(a, b)+radius)))
	}
	left, right := within(x0, x1, d.W)
	top, bottom := within(y0, y1, d.H)
	dx, dy := x1-x0, y1-y0
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			px, py := float64(x)-x0, float64(y)-y0
			along := max(0, min(1, (px*dx+py*dy)/max(dx*dx+dy*dy, 1e-12)))
			if px, py = px-along*dx, py-along*dy; px*px+py*py <= radius*radius {
				d.Set(x, y)
			}
		}
	}
}

// Over draws the picture in front of a fainter one of its size, which may be nil.
func (d *Dots) Over(behind *Dots, style Paint) []string {
	columns := d.W / dotsAcross
	lines := make([]string, d.H/dotsDown)
	for row := range lines {
		var line strings.Builder
		var run []rune
		inFront := true
		flush := func() {
			if inFront {
				line.WriteString(style(string(run)))
			} else {
				line.WriteString(Faint(string(run)))
			}
			run = run[:0]
		}
		for i := row * columns; i < (row+1)*columns; i++ {
			bits := d.cells[i]
			if bits == 0 && behind != nil {
				bits = behind.cells[i]
			}
			if bits == 0 {
				run = append(run, ' ')
				continue
			}
			if front := d.cells[i] != 0; front != inFront {
				flush()
				inFront = front
			}
			run = append(run, brailleBlank+rune(bits))
		}
		flush()
		lines[row] = line.String()
	}
	return lines
}
