package animation

import (
	"image"
	"image/color"
	"slices"
)

// Colours are counted in cells of 5 bits a channel.
const cellBits, paletteSize = 5, 256

// palette chooses each frame's colours. Its arrays are kept only to spare the allocations.
type palette struct {
	cells [1 << (3 * cellBits)]cell
}

type cell struct {
	pixels int
	sum    [3]int
	// index is the nearest colour chosen so far, and distance the square of how far that is.
	index    uint8
	distance int
}

func (c *cell) mean(channel int) int { return c.sum[channel] / c.pixels }

func (p *palette) cellOf(pixel []uint8) *cell {
	const dropped = 8 - cellBits
	return &p.cells[int(pixel[0]>>dropped)<<(2*cellBits)|int(pixel[1]>>dropped)<<cellBits|int(pixel[2]>>dropped)]
}

// reduce keeps adding the colour that is worst served, which a thin limb needs as much as the sky.
func (p *palette) reduce(frame *image.RGBA) *image.Paletted {
	var used []*cell
	for pixel := range slices.Chunk(frame.Pix, 4) {
		c := p.cellOf(pixel)
		if c.pixels++; c.pixels == 1 {
			used, c.distance = append(used, c), 1<<20
		}
		c.sum[0], c.sum[1], c.sum[2] = c.sum[0]+int(pixel[0]), c.sum[1]+int(pixel[1]), c.sum[2]+int(pixel[2])
	}
	reduced := image.NewPaletted(frame.Rect, nil)
	for index := range min(paletteSize, len(used)) {
		worst := slices.MaxFunc(used, func(a, b *cell) int { return a.distance - b.distance })
		reduced.Palette = append(reduced.Palette, color.RGBA{uint8(worst.mean(0)), uint8(worst.mean(1)), uint8(worst.mean(2)), 255})
		for _, c := range used {
			r, g, b := c.mean(0)-worst.mean(0), c.mean(1)-worst.mean(1), c.mean(2)-worst.mean(2)
			if distance := r*r + g*g + b*b; distance < c.distance {
				c.index, c.distance = uint8(index), distance
			}
		}
	}
	for i := range reduced.Pix {
		reduced.Pix[i] = p.cellOf(frame.Pix[4*i:]).index
	}
	for _, c := range used {
		*c = cell{}
	}
	return reduced
}
