package widget

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/muesli/termenv"
)

func TestAPictureSuitsItsTerminal(t *testing.T) {
	// Red above blue, beside two black columns.
	shown := image.NewRGBA(image.Rect(0, 0, 3, 2))
	for i := range 6 {
		shown.SetRGBA(i%3, i/3, color.RGBA{A: 255})
	}
	shown.SetRGBA(0, 0, color.RGBA{255, 0, 0, 255})
	shown.SetRGBA(0, 1, color.RGBA{0, 0, 255, 255})
	blue := image.NewRGBA(image.Rect(0, 0, 1, 1))
	blue.SetRGBA(0, 0, color.RGBA{0, 0, 255, 255})
	for name, c := range map[string]struct {
		Picture
		want string
	}{
		"true colour": {Picture{shown, termenv.TrueColor, false}, " \x1b[38;2;255;0;0;48;2;0;0;255m▀\x1b[38;2;0;0;0;48;2;0;0;0m▀▀\x1b[m"},
		"256 colours": {Picture{shown, termenv.ANSI256, false}, " \x1b[38;5;196;48;5;21m▀\x1b[38;5;16;48;5;16m▀▀\x1b[m"},
		"ASCII":       {Picture{blue, termenv.ANSI256, true}, " \x1b[38;5;21;48;5;21m  \x1b[m"},
		"no colour":   {Picture{shown, termenv.Ascii, false}, " @  "},
	} {
		if got := c.View(Area{W: 5, H: 1}); !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAThinLineSurvivesShrinking(t *testing.T) {
	shown := image.NewRGBA(image.Rect(0, 0, 96, 96))
	for i := range 96 * 96 {
		shown.Set(i%96, i/96, map[bool]color.Color{true: color.Black, false: color.White}[i%96 == 44])
	}
	if middle := (Picture{Image: shown}).resized(12, 12).RGBAAt(5, 6); middle.R > 1 {
		t.Errorf("the black line has become %v", middle)
	}
}
