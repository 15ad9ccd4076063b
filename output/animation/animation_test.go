package animation

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"testing"
)

func TestAnAnimationKeepsItsTimeItsLayoutAndItsColours(t *testing.T) {
	// Each view has 1,024 colours, and one pixel that is like no other.
	views := make([]*image.RGBA, 3)
	for i := range views {
		views[i] = image.NewRGBA(image.Rect(0, 0, 32, 32))
		for at := range 32 * 32 {
			views[i].SetRGBA(at%32, at/32, color.RGBA{uint8(at % 32 * 8), uint8(at / 32 * 8), uint8(i * 30), 255})
		}
		views[i].SetRGBA(i, 5, color.RGBA{0, 0, 255, 255})
	}
	const period, frames = 1.0 / 60, 30
	var a Animation
	for range frames {
		a.Add(views, float64(Stride(period))*period)
	}
	file, err := a.Encode()
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	hundredths := 0
	for _, delay := range decoded.Delay {
		hundredths += delay
	}
	last := decoded.Image[frames-1]
	if hundredths != 100 || last.Rect.Size() != image.Pt(66, 66) || Stride(0.02) != 1 {
		t.Fatalf("it lasts %d hundredths of a second, in %v", hundredths, last.Rect)
	}
	for i, corner := range []image.Point{{0, 0}, {34, 0}, {0, 34}} {
		for at := range 32 * 32 {
			want, got := views[i].RGBAAt(at%32, at/32), last.At(corner.X+at%32, corner.Y+at/32).(color.RGBA)
			// 256 colours cover this slab of 256 x 256 x 60 to within about 20, and the choice is at worst twice as far.
			if r, g, b := int(want.R)-int(got.R), int(want.G)-int(got.G), int(want.B)-int(got.B); r*r+g*g+b*b > 40*40 {
				t.Fatalf("view %d, pixel %d is %v, want %v", i, at, got, want)
			}
		}
	}
}
