package bench

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/sensors"
)

// RoughSeed seeds the rough terrain's heights.
const RoughSeed = 0

// The rough terrain, in metres.
const (
	roughHeight, roughLevels = 0.2, 10 // above the lowest
	roughCell, roughBorder   = 0.1, 0.25
	maxRoughSide             = 800
)

func raysDesign(config Config, rough bool) (design, error) {
	if !(config.GridSize > 0) {
		return design{}, fmt.Errorf("the grid's size must be above 0, not %g", config.GridSize)
	}
	model, err := compile("carrier")
	if err != nil {
		return design{}, err
	}
	d := design{model: model, spacing: 2}
	d.sensors.RayCaster = sensors.RayCasterConfig{
		Frame: sensors.Frame{Body: "carrier"}, Size: [2]float64{config.GridSize, config.GridSize}, Resolution: config.GridResolution,
	}
	side := max(3, d.spacing*float64(perSide(config.Envs)-1)+config.GridSize)
	switch {
	case !rough:
		d.centre[0] = 2 * side
	case side > maxRoughSide:
		return design{}, fmt.Errorf("so many environments, with this grid, need a rough terrain %g m wide, and the limit is %d m", side, maxRoughSide)
	default:
		d.roughSide = side
	}
	return d, nil
}

// roughen replaces the plane with a square of random heights, inside a flat border.
func roughen(model *mjcf.Model, side float64) {
	half := side/2 + roughBorder
	points := int(math.Round(2*half/roughCell)) + 1
	field := mjcf.HeightField{Rows: points, Columns: points, Size: [4]float64{half, half, roughHeight, roughCell}, Heights: make([]float32, points*points)}
	random, border := rand.New(rand.NewPCG(RoughSeed, 0)), int(math.Ceil(roughBorder/roughCell))
	for row := border; row < points-border; row++ {
		for column := border; column < points-border; column++ {
			field.Heights[row*points+column] = float32(random.IntN(roughLevels+1)) / roughLevels
		}
	}
	model.Fields, model.Geoms[0].Type, model.Geoms[0].Asset = []mjcf.HeightField{field}, mjcf.HField, 0
}
