package animation

import (
	"image"

	"golang.org/x/image/draw"
)

// Resized blends pixels when it shrinks an image, so that a thin pole fades and does not flicker,
// and keeps them sharp when it enlarges one.
func Resized(from *image.RGBA, width, height int) *image.RGBA {
	to, scaler := image.NewRGBA(image.Rect(0, 0, width, height)), draw.NearestNeighbor
	if width < from.Rect.Dx() || height < from.Rect.Dy() {
		scaler = draw.BiLinear
	}
	scaler.Scale(to, to.Rect, from, from.Rect, draw.Src, nil)
	return to
}

// Fitted is Resized to a longer side of so many pixels, in the image's own proportions.
func Fitted(from *image.RGBA, side int) *image.RGBA {
	width, height := from.Rect.Dx(), from.Rect.Dy()
	longer := max(width, height)
	return Resized(from, max(1, width*side/longer), max(1, height*side/longer))
}
