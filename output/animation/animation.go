// Package animation makes a looping GIF of several views side by side.
package animation

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"math"
)

// shortestFrame is in seconds. Browsers slow down a GIF whose frames are much shorter.
const shortestFrame = 0.02

// Stride is how many steps of a period, in seconds, lie between two frames.
func Stride(period float64) int { return int(math.Ceil(shortestFrame / period * (1 - 1e-9))) }

// Animation grows by a frame at a time. The zero value is empty.
type Animation struct {
	gif     gif.GIF
	seconds float64
	palette palette
}

// Add appends a frame that lasts so long. The views, which have one size, are laid out in a grid.
func (a *Animation) Add(views []*image.RGBA, seconds float64) {
	// A GIF counts in hundredths, so the running time is rounded, and not each frame's.
	before := math.Round(100 * a.seconds)
	a.seconds += seconds
	a.gif.Delay = append(a.gif.Delay, int(min(math.Round(100*a.seconds)-before, math.MaxUint16)))
	a.gif.Image = append(a.gif.Image, a.palette.reduce(tiled(views)))
}

// Encode returns the file.
func (a *Animation) Encode() ([]byte, error) {
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &a.gif)
	return file.Bytes(), err
}

func tiled(views []*image.RGBA) *image.RGBA {
	const gap = 2
	columns := int(math.Ceil(math.Sqrt(float64(len(views)))))
	rows, cell := (len(views)+columns-1)/columns, views[0].Rect.Size().Add(image.Pt(gap, gap))
	sheet := image.NewRGBA(image.Rect(0, 0, columns*cell.X-gap, rows*cell.Y-gap))
	for i, view := range views {
		draw.Draw(sheet, view.Rect.Add(image.Pt(i%columns*cell.X, i/columns*cell.Y)), view, image.Point{}, draw.Src)
	}
	return sheet
}
