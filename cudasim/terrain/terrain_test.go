package terrain

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/internal/simtest"
)

var standard = Config{Rows: 10, Columns: 20, Seed: 1, Graded: true, Difficulty: [2]float64{0, 1}}

// at returns the height of the sample at an offset from a point.
func (t *Terrain) at(from mgl64.Vec3, x, y float64) float64 {
	index := func(axis int, offset float64) int {
		return int(math.Round((from[axis] + offset + t.Field.Size[axis]) / Spacing))
	}
	return t.Floor + t.Field.Size[2]*float64(t.Field.Heights[index(1, y)*t.Field.Columns+index(0, x)])
}

// levels returns the heights, to a tenth of a millimetre, that occur between two squares round a point.
func (t *Terrain) levels(centre mgl64.Vec3, inner, outer int) []float64 {
	seen := map[float64]bool{}
	for x := -outer; x <= outer; x++ {
		for y := -outer; y <= outer; y++ {
			if ring(x, y) >= inner {
				seen[math.Round(1e4*t.at(centre, Spacing*float64(x), Spacing*float64(y)))/1e4] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func TestTilesHaveTheirShapes(t *testing.T) {
	ground := Generate(standard)
	simtest.Near(t, "half widths", ground.Field.Size[:2], []float64{60, 100}, 1e-12)
	simtest.Near(t, "first and last centres", slices.Concat(ground.Spawns[0][:2], ground.Spawns[199][:2]), []float64{-36, -76, 36, 76}, 0)
	simtest.Near(t, "border", ground.levels(mgl64.Vec3{-50, -90}, 0, 100), []float64{0}, 0)
	for i, spawn := range ground.Spawns {
		row, column, top := i/20, i%20, spawn.Z()
		simtest.Near(t, "rim", ground.levels(spawn, 39, 40), []float64{0}, 0)
		simtest.Near(t, "spawn height", []float64{top}, []float64{slices.Max(ground.levels(spawn, 0, 10))}, 1e-4)
		if (top < 0) != (column/4 == 1 || column >= 18) && top != 0 {
			t.Errorf("column %d has its centre at %g", column, top)
		}
		difficulty, slack := (float64(row)+0.5)/10, 1e-9
		switch column / 4 {
		case 0, 1:
			difficulty = (math.Abs(top)/7 - 0.05) / 0.18
			for step, distance := range []float64{3.5, 2.85, 2.55, 2.25, 1.95, 1.65, 1.35, 1.15} {
				want := top * float64(step) / 7
				simtest.Near(t, "stair", []float64{ground.at(spawn, distance, 0.5), ground.at(spawn, -1, -distance)}, []float64{want, want}, 1e-6)
			}
		case 2:
			difficulty = (top - 0.05) / 0.15
			tops := ground.levels(spawn, 11, 38)
			simtest.Near(t, "range of the boxes", []float64{tops[0] / top, tops[len(tops)-1] / top}, []float64{-1, 1}, 0.05)
			simtest.Near(t, "one box", []float64{ground.at(spawn, 1.6, -0.2)}, []float64{ground.at(spawn, 2, 0.2)}, 0)
		case 3:
			simtest.Near(t, "noise", ground.levels(spawn, 0, 37), []float64{0.02, 0.04, 0.06, 0.08, 0.1}, 0)
		default:
			const corner = (1 - 1/3.75) * (1 - 1/3.75)
			difficulty, slack = math.Abs(top)/(0.4*3.75*corner), 0.004
			simtest.Near(t, "slope", []float64{ground.at(spawn, 1.5, -2.5)}, []float64{top / corner * 0.6 / 3}, 0.004)
		}
		if !(math.Abs(difficulty-(float64(row)+0.5)/10) <= 0.05+slack) {
			t.Errorf("row %d, column %d has difficulty %g", row, column, difficulty)
		}
	}
}

func TestOneSeedGivesOneTerrain(t *testing.T) {
	config := Config{Rows: 5, Columns: 5, Seed: 1, Difficulty: standard.Difficulty}
	first, again := Generate(config), Generate(config)
	config.Seed++
	if !slices.Equal(first.Field.Heights, again.Field.Heights) || slices.Equal(first.Field.Heights, Generate(config).Field.Heights) {
		t.Error("the heights do not follow the seed")
	}
}

func TestAnUngradedColumnMixesKinds(t *testing.T) {
	sunken := 0
	for _, spawn := range Generate(Config{Rows: 40, Columns: 1, Seed: 1, Difficulty: standard.Difficulty}).Spawns {
		if spawn.Z() < 0 {
			sunken++
		}
	}
	if sunken < 4 || sunken > 20 {
		t.Errorf("%d of 40 tiles are sunken, where 12 are expected", sunken)
	}
}
