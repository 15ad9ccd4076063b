package terrain

import (
	"math"
	"math/rand/v2"
)

// tile gives the height of a sample, counted from the tile's centre. Its edge is at 0.
type tile func(x, y int) float64

type kind func(difficulty float64, random *rand.Rand) tile

// kinds has an entry for each tenth of a terrain.
var kinds = [...]kind{stairs, stairs, sunken(stairs), sunken(stairs), boxes, boxes, noise, noise, slope, sunken(slope)}

const (
	platformCells = 10   // from the centre to the edge of the square that robots start on
	innerReach    = 3.75 // metres from the centre to the rim of noise and slopes
)

// ring numbers the squares round the centre.
func ring(x, y int) int { return max(x, -x, y, -y) }

func sunken(raised kind) kind {
	return func(difficulty float64, random *rand.Rand) tile {
		shape := raised(difficulty, random)
		return func(x, y int) float64 { return -shape(x, y) }
	}
}

func stairs(difficulty float64, _ *rand.Rand) tile {
	const rimCells, treadCells, steps = 10, 3, 7
	rise := 0.05 + 0.18*difficulty
	return func(x, y int) float64 {
		inward := tileCells/2 - rimCells - ring(x, y)
		if inward < 0 {
			return 0
		}
		return rise * float64(min(steps, 1+inward/treadCells))
	}
}

func boxes(difficulty float64, random *rand.Rand) tile {
	const count, width = 17, 0.45
	highest := 0.05 + 0.15*difficulty
	var tops [count][count]float64
	for i := range count * count {
		tops[i/count][i%count] = highest * (2*random.Float64() - 1)
	}
	box := func(sample int) int { return int(float64(sample)*Spacing/width + count/2.0) }
	return func(x, y int) float64 {
		switch {
		case ring(x, y) <= platformCells:
			return highest
		case float64(ring(x, y))*Spacing > count*width/2:
			return 0
		default:
			return tops[box(x)][box(y)]
		}
	}
}

func noise(_ float64, random *rand.Rand) tile {
	const levels, rise = 5, 0.02
	return func(x, y int) float64 {
		if float64(ring(x, y))*Spacing > innerReach {
			return 0
		}
		return rise * float64(1+random.IntN(levels))
	}
}

func slope(difficulty float64, _ *rand.Rand) tile {
	const steepest, quantum = 0.4, 0.005
	rising := func(sample int) float64 { return max(0, 1-math.Abs(float64(sample))*Spacing/innerReach) }
	return func(x, y int) float64 {
		share := min(rising(x)*rising(y), rising(platformCells)*rising(platformCells))
		return quantum * math.Round(steepest*difficulty*innerReach*share/quantum)
	}
}
