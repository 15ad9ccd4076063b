package render

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
)

// Picture returns a world's latest frame for the eye. Depth is grey, brighter where it is nearer,
// and each geom of Segmentation has a hue.
func (r *Renderer) Picture(world int, output Output) (*image.RGBA, error) {
	if world < 0 || world >= r.Count || !r.config.wants(output) {
		return nil, fmt.Errorf("%s of world %d is not drawn", output, world)
	}
	colourAt, err := r.palette(world, output)
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, r.config.Width, r.config.Height))
	for pixel := range r.config.pixels() {
		c := colourAt(pixel)
		picture.SetRGBA(pixel%r.config.Width, pixel/r.config.Width, color.RGBA{c[0], c[1], c[2], 255})
	}
	return picture, nil
}

func (r *Renderer) palette(world int, output Output) (func(pixel int) [3]uint8, error) {
	levels := func(c mgl64.Vec3) [3]uint8 { return [3]uint8{uint8(255 * c[0]), uint8(255 * c[1]), uint8(255 * c[2])} }
	switch n := r.config.pixels(); output {
	case Depth:
		depths, err := latest(r, r.Depths, world)
		nearest := slices.Max(depths)
		for _, depth := range depths {
			if depth > 0 {
				nearest = min(nearest, depth)
			}
		}
		return func(pixel int) (grey [3]uint8) {
			if depths[pixel] > 0 {
				grey = levels(mgl64.Vec3{1, 1, 1}.Mul(float64(nearest / depths[pixel])))
			}
			return grey
		}, err
	case Segmentation:
		geoms, err := latest(r, r.Geoms, world)
		return func(pixel int) (hue [3]uint8) {
			if geoms[pixel] >= 0 {
				hue = levels(classColour(int(geoms[pixel])))
			}
			return hue
		}, err
	default:
		planes, err := latest(r, r.Colours, world)
		return func(pixel int) [3]uint8 { return [3]uint8{planes[pixel], planes[n+pixel], planes[2*n+pixel]} }, err
	}
}

// latest reads a world's newest frame from its ring.
func latest[T any](r *Renderer, images device.Buffer[T], world int) ([]T, error) {
	view, frame := make([]placedView, 1), make([]T, images.Len()/r.Count/r.config.slots())
	if err := r.views.Read(world, view); err != nil {
		return frame, err
	}
	return frame, images.Read((world*r.config.slots()+int(view[0].slot))*len(frame), frame)
}
