package physics

import (
	"math"
	"slices"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// method is how the contacts of a pair are found, unless both geoms are round.
type method uint8

const (
	onPlane method = iota
	roundOnField
	solidOnField
	roundOnBox
	sphereOnCylinder
	boxOnBox
	onePoint // of any two convex geoms
	clipped  // that point, spread over the faces that it lies on
	tilted   // that point, and those that rocking the geoms brings up
)

// mostTouches bounds the contacts of a pair, or of a prism of a height field.
var mostTouches = [...]int{onPlane: 4, roundOnField: 1, solidOnField: 1, roundOnBox: 2, sphereOnCylinder: 1, boxOnBox: 8, onePoint: 1, clipped: 4, tilted: 5}

// fieldTouches is MuJoCo's mjMAXCONPAIR: it stops looking at a height field after so many contacts with one geom.
const fieldTouches = 50

func isRound(t mjcf.GeomType) bool { return t == mjcf.Sphere || t == mjcf.Capsule }

// chooseMethod follows MuJoCo. A round geom is the second.
func chooseMethod(a, b mjcf.GeomType, hasMargin bool, option mjcf.Option) method {
	switch {
	case a == mjcf.Plane || isRound(a):
		return onPlane
	case a == mjcf.HField && isRound(b):
		return roundOnField
	case a == mjcf.HField:
		return solidOnField
	case a == mjcf.Box && isRound(b):
		return roundOnBox
	case a == mjcf.Cylinder && b == mjcf.Sphere:
		return sphereOnCylinder
	case a == mjcf.Box && b == mjcf.Box:
		return boxOnBox
	case option.Disabled.MultiCCD || a == mjcf.Ellipsoid || b == mjcf.Sphere:
		return onePoint
	case min(a, b) >= mjcf.Box && !hasMargin:
		return clipped
	default:
		return tilted
	}
}

// touches returns the most contacts that a pair can have, and about how many it has at rest.
func (p *Plan) touches(touching plannedPair) (most, resting int) {
	a, b := &p.model.Geoms[touching.Geoms[0]], &p.model.Geoms[touching.Geoms[1]]
	switch {
	case a.Type == mjcf.HField:
		// The geom's bounding box, however it is turned, covers no more cells than this.
		row := p.geomRows[touching.Geoms[1]]
		cell, width := p.fields[p.solids[p.geomRows[touching.Geoms[0]]].Asset].Cell, 2*(p.solids[row].Size.Len()+p.geoms[row].Radius)
		most = int(min(fieldTouches, 2*(math.Floor(1.001*width/cell[0])+2)*(math.Floor(1.001*width/cell[1])+2)))
		if isRound(b.Type) {
			return most, most / 8
		}
		return most, most / 3
	case a.Type == mjcf.Sphere || b.Type == mjcf.Sphere || b.Type == mjcf.Ellipsoid:
		return 1, 1
	case b.Type == mjcf.Capsule && touching.method == onPlane:
		return 2, 1
	default:
		most = mostTouches[touching.method]
		return most, min(most, 5)
	}
}

// hasConvexPairs reports whether the kernels hold the general convex search, which needs many registers.
func (p *Plan) hasConvexPairs() bool {
	return slices.ContainsFunc(p.pairs, func(row pair) bool { return row.Method == solidOnField || row.Method >= onePoint })
}
