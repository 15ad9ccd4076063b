package widget

import (
	"image"
	"image/color"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/simbench/simbench/output/animation"
)

// Picture draws an image as large as fits, in its own proportions.
type Picture struct {
	Image *image.RGBA
	// Colours is what the terminal shows. With fewer than 256 the image is drawn as shades of ink.
	Colours termenv.Profile
	// ASCII forgoes the half block, and with it half of the rows.
	ASCII bool
}

// NewPicture suits a picture to the terminal.
func NewPicture(shown *image.RGBA, ascii bool) Picture {
	return Picture{shown, lipgloss.ColorProfile(), ascii}
}

// View takes a cell to be twice as tall as it is wide.
func (p Picture) View(area Area) []string {
	size := p.Image.Rect.Size()
	scale := min(float64(area.W)/float64(size.X), float64(2*area.H)/float64(size.Y))
	columns, rows := max(1, int(scale*float64(size.X)+0.5)), max(1, int(scale*float64(size.Y)/2+0.5))
	if scale <= 0 {
		return nil
	}
	var lines []string
	switch {
	case p.Colours != termenv.TrueColor && p.Colours != termenv.ANSI256:
		lines = inked(p.resized(columns, rows))
	case p.ASCII:
		lines = p.cells(p.resized(columns, rows), 1, " ")
	default:
		lines = p.cells(p.resized(columns, 2*rows), 2, "▀")
	}
	for i := range lines {
		lines[i] = strings.Repeat(" ", (area.W-columns)/2) + lines[i]
	}
	return append(make([]string, (area.H-rows)/2), lines...)
}

// resized restores the contrast that shrinking takes, without which a thin pole would vanish.
func (p Picture) resized(width, height int) *image.RGBA {
	pixels, mean := animation.Resized(p.Image, width, height), animation.Resized(p.Image, 1, 1).Pix
	contrast := func(of *image.RGBA) (most int) {
		for i, level := range of.Pix {
			most = max(most, int(level)-int(mean[i%4]), int(mean[i%4])-int(level))
		}
		return max(1, most)
	}
	before, after := contrast(p.Image), contrast(pixels)
	for i, level := range pixels.Pix {
		pixels.Pix[i] = uint8(max(0, min(255, int(mean[i%4])+(int(level)-int(mean[i%4]))*before/after)))
	}
	return pixels
}

// cells paints the glyph with a cell's top pixel, on its bottom one.
func (p Picture) cells(pixels *image.RGBA, pixelsEach int, glyph string) (lines []string) {
	for y := 0; y < pixels.Rect.Dy(); y += pixelsEach {
		var line strings.Builder
		var current [2]color.RGBA
		for x := range pixels.Rect.Dx() {
			if pair := [2]color.RGBA{pixels.RGBAAt(x, y), pixels.RGBAAt(x, y+pixelsEach-1)}; pair != current {
				current = pair
				line.WriteString(ansi.Style{}.ForegroundColor(p.shown(pair[0])).BackgroundColor(p.shown(pair[1])).String())
			}
			line.WriteString(glyph)
		}
		lines = append(lines, line.String()+ansi.ResetStyle)
	}
	return lines
}

func (p Picture) shown(c color.RGBA) ansi.Color {
	if p.Colours == termenv.ANSI256 {
		return ansi.Convert256(c)
	}
	return c
}

// inked leaves the commonest brightness blank, and inks the others by how far they are from it.
// That reads the same on a light terminal as on a dark one.
func inked(pixels *image.RGBA) (lines []string) {
	const inks = " .:-=+*#%@"
	brightness := func(x, y int) int { return int(color.GrayModel.Convert(pixels.RGBAAt(x, y)).(color.Gray).Y) }
	var counts [256]int
	common, darkest, brightest := 0, 255, 0
	for i := range pixels.Rect.Dx() * pixels.Rect.Dy() {
		value := brightness(i%pixels.Rect.Dx(), i/pixels.Rect.Dx())
		if counts[value]++; counts[value] > counts[common] {
			common = value
		}
		darkest, brightest = min(darkest, value), max(brightest, value)
	}
	farthest := max(1, common-darkest, brightest-common)
	for y := range pixels.Rect.Dy() {
		line := make([]byte, pixels.Rect.Dx())
		for x := range line {
			off := brightness(x, y) - common
			line[x] = inks[(max(off, -off)*(len(inks)-1)+farthest/2)/farthest]
		}
		lines = append(lines, string(line))
	}
	return lines
}
