package mjcf

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"
)

type (
	builtinPattern int
	builtinMark    int
)

const (
	noPattern builtinPattern = iota
	gradient
	checker
)

const (
	edgeMark builtinMark = iota + 1
	crossMark
	randomMark
)

func texelOf(colour mgl64.Vec3) (texel [3]uint8) {
	for i, level := range colour {
		texel[i] = uint8(255 * mgl64.Clamp(level, 0, 1))
	}
	return texel
}

// paintFlat's gradient runs from the first colour in the middle to the second at the rim.
func (s *textureSpec) paintFlat(row, column int) [3]uint8 {
	return s.paint(row, column, s.Height, false, func(x, y float64) float64 { return 1 - 2*math.Hypot(x, y) })
}

// paintCube's gradient runs from the first colour straight up to the second straight down.
func (s *textureSpec) paintCube(row, column int) [3]uint8 {
	face := row / s.Width
	swapped := s.builtin == checker && face >= frontFace || s.builtin > checker && face == downFace
	return s.paint(row%s.Width, column, s.Width, swapped, func(x, y float64) float64 {
		rise := [...]float64{-y, -y, 1, -1, -y, -y}[face]
		return math.Asin(rise/math.Sqrt(1+x*x+y*y)) / (math.Pi / 2)
	})
}

// paint colours one texel of a picture or a face. Shade maps a point within ±1 to a gradient's position within ±1.
func (s *textureSpec) paint(row, column, rows int, swapped bool, shade func(x, y float64) float64) [3]uint8 {
	switch {
	case s.mark == edgeMark && (min(row, column) == 0 || row == rows-1 || column == s.Width-1),
		s.mark == crossMark && (row == rows/2 || column == s.Width/2),
		s.mark == randomMark && float64(rand.NewPCG(uint64(row), uint64(column)).Uint64()) < s.random*math.MaxUint64:
		return texelOf(s.ink)
	case s.builtin == gradient && s.first != s.second:
		across := func(i, n int) float64 { return 2*float64(i)/float64(max(1, n-1)) - 1 }
		position := shade(across(column, s.Width), across(row, rows))
		share := mgl64.Clamp(0.5+position/math.Sqrt(2+2*position*position), 0, 1)
		return texelOf(s.first.Mul(share).Add(s.second.Mul(1 - share)))
	case swapped != (s.builtin == checker && (row < rows/2) != (column < s.Width/2)):
		return texelOf(s.second)
	}
	return texelOf(s.first)
}
