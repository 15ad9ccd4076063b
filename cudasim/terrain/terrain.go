// Package terrain generates Isaac Lab's rough ground, a grid of square tiles, as one height field.
package terrain

import (
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/profiles/span"
)

// Widths, in metres.
const (
	TileWidth = 8.0
	Spacing   = 0.1 // between samples
	Border    = 20.0
)

const (
	tileCells   = int(TileWidth / Spacing)
	borderCells = int(Border / Spacing)
	thickness   = 1.0 // under the lowest point
)

// Config describes a terrain. Rows lie along x, and columns along y.
type Config struct {
	Rows, Columns int
	Seed          uint64
	// Graded gives each column one kind of tile, which gets harder row by row. Otherwise both are random.
	Graded bool
	// Difficulty is the range of the tiles', within 0 to 1.
	Difficulty [2]float64
}

// Terrain is centred on the origin, and its border is at height 0.
type Terrain struct {
	Field mjcf.HeightField
	// Floor is the height of the field's 0.
	Floor float64
	// Spawns holds a point of the surface over each tile's centre, row by row.
	Spawns []mgl64.Vec3
}

// Generate gives the same terrain for the same config.
func Generate(c Config) *Terrain {
	defer span.Begin("cudasim.terrain", "Generate").End()
	samples := func(tiles int) int { return tiles*tileCells + 2*borderCells + 1 }
	alongX, alongY := samples(c.Rows), samples(c.Columns)
	t := &Terrain{Field: mjcf.HeightField{Name: "terrain", Rows: alongY, Columns: alongX, Heights: make([]float32, alongX*alongY)}}
	random := rand.New(rand.NewPCG(c.Seed, 0))
	for row := range c.Rows {
		for column := range c.Columns {
			kind, grade := column*len(kinds)/c.Columns, (float64(row)+random.Float64())/float64(c.Rows)
			if !c.Graded {
				kind, grade = random.IntN(len(kinds)), random.Float64()
			}
			shape := kinds[kind](c.Difficulty[0]+grade*(c.Difficulty[1]-c.Difficulty[0]), random)
			height := t.lay(shape, borderCells+row*tileCells+tileCells/2, borderCells+column*tileCells+tileCells/2)
			t.Spawns = append(t.Spawns, mgl64.Vec3{TileWidth * float64(2*row+1-c.Rows) / 2, TileWidth * float64(2*column+1-c.Columns) / 2, height})
		}
	}
	t.normalize()
	return t
}

// lay puts a tile round a sample, and returns the greatest height of its platform.
func (t *Terrain) lay(shape tile, centreX, centreY int) (top float64) {
	var platform []float64
	for y := 1 - tileCells/2; y < tileCells/2; y++ {
		for x := 1 - tileCells/2; x < tileCells/2; x++ {
			height := shape(x, y)
			t.Field.Heights[(centreY+y)*t.Field.Columns+centreX+x] = float32(height)
			if ring(x, y) <= platformCells {
				platform = append(platform, height)
			}
		}
	}
	return slices.Max(platform)
}

func (t *Terrain) normalize() {
	f := &t.Field
	var low, high float32 = 0, Spacing // which keeps the range of a level terrain above 0
	for _, height := range f.Heights {
		if height < low {
			low = height
		} else if height > high {
			high = height
		}
	}
	for i, height := range f.Heights {
		f.Heights[i] = (height - low) / (high - low)
	}
	t.Floor = float64(low)
	f.Size = [4]float64{Spacing * float64(f.Columns-1) / 2, Spacing * float64(f.Rows-1) / 2, float64(high - low), thickness}
}

// Replace turns a geom of the world into the terrain. Its contacts keep their parameters.
func (t *Terrain) Replace(ground *mjcf.Geom, model *mjcf.Model) {
	ground.Type, ground.Asset, ground.Size = mjcf.HField, len(model.Fields), mgl64.Vec3(t.Field.Size[:3])
	ground.Pose = mjcf.Pose{Pos: mgl64.Vec3{0, 0, t.Floor}, Quat: mgl64.QuatIdent()}
	model.Fields = append(model.Fields, t.Field)
}
