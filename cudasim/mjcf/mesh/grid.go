package mesh

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl64"
)

// gridPoint is a point on a grid that is finer than float32 at the mesh's size. Whole numbers make
// every test of a side exact, so that coplanar and nearly coplanar points cannot tear a hull.
type gridPoint [3]int64

// Bounds returns the corners of the box around some points.
func Bounds(points []mgl64.Vec3) (low, high mgl64.Vec3) {
	low, high = points[0], points[0]
	for _, p := range points {
		for i, x := range p {
			low[i], high[i] = min(low[i], x), max(high[i], x)
		}
	}
	return low, high
}

// snap keeps differences within 2^30, so that their cross products fit in 64 bits.
func snap(points []mgl64.Vec3) []gridPoint {
	low, high := Bounds(points)
	extent := high.Sub(low)
	_, exponent := math.Frexp(max(extent[0], extent[1], extent[2]))
	grid := make([]gridPoint, len(points))
	for i, p := range points {
		for k, x := range p.Sub(low) {
			grid[i][k] = int64(math.Round(math.Ldexp(x, 30-exponent)))
		}
	}
	return grid
}

func (a gridPoint) sub(b gridPoint) gridPoint {
	return gridPoint{a[0] - b[0], a[1] - b[1], a[2] - b[2]}
}

func (a gridPoint) cross(b gridPoint) gridPoint {
	return gridPoint{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// dot sums in 128 bits, so its result is rounded but has the true sign.
func (a gridPoint) dot(b gridPoint) float64 {
	var high, low uint64
	for i := range a {
		upper, lower := bits.Mul64(uint64(a[i]), uint64(b[i]))
		upper -= uint64(a[i]>>63&b[i]) + uint64(b[i]>>63&a[i]) // makes the product a signed one
		var carry uint64
		low, carry = bits.Add64(low, lower, 0)
		high += upper + carry
	}
	return float64(int64(high+low>>63))*(1<<64) + float64(int64(low))
}
