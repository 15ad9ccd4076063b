package mesh_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/simbench/simbench/cudasim/mjcf/mesh"
)

func normal(points []mgl64.Vec3, face [3]int) mgl64.Vec3 {
	return points[face[1]].Sub(points[face[0]]).Cross(points[face[2]].Sub(points[face[0]]))
}

// Points of a small lattice are full of repeats, lines and planes, and their arithmetic is exact.
func TestAHullIsClosedAndHoldsEveryPoint(t *testing.T) {
	coordinate := rapid.Map(rapid.IntRange(-3, 3), func(i int) float64 { return float64(i) })
	point := rapid.Map(rapid.SliceOfN(coordinate, 3, 3), func(xyz []float64) mgl64.Vec3 { return mgl64.Vec3(xyz) })
	rapid.Check(t, func(t *rapid.T) {
		points := rapid.SliceOfN(point, 8, 200).Draw(t, "points")
		faces, err := mesh.Hull(points, 0)
		if errors.Is(err, mesh.ErrFlat) {
			t.Skip()
		}
		edges := map[[2]int]int{}
		for _, face := range faces {
			for i := range face {
				edges[[2]int{face[i], face[(i+1)%3]}]++
			}
			for _, p := range points {
				if n := normal(points, face); n.Len() == 0 || n.Dot(p.Sub(points[face[0]])) > 0 {
					t.Fatalf("face %v has no area, or %v lies before it", face, p)
				}
			}
		}
		for edge, count := range edges {
			if count != 1 || edges[[2]int{edge[1], edge[0]}] != 1 {
				t.Fatalf("the hull is open at %v", edge)
			}
		}
	})
}

func TestAHullKeepsOnlyCorners(t *testing.T) {
	var cube, sphere []mgl64.Vec3
	random := rand.New(rand.NewPCG(1, 2))
	for _, i := range random.Perm(1000) {
		cube = append(cube, mgl64.Vec3{float64(i % 10), float64(i / 10 % 10), float64(i / 100)}.Mul(0.1))
		sphere = append(sphere, mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Normalize())
	}
	for _, c := range []struct {
		points         []mgl64.Vec3
		limit, corners int
	}{{cube, 0, 8}, {sphere, 0, 1000}, {sphere, 20, 20}} {
		if faces, err := mesh.Hull(c.points, c.limit); err != nil || len(faces) != 2*c.corners-4 {
			t.Errorf("%d corners got %d faces, or %v", c.corners, len(faces), err)
		}
	}
}

func TestAConcavePolygonIsCoveredOnce(t *testing.T) {
	s, err := mesh.ReadOBJ([]byte("v 3 0 0\rv 3 1 0\rv 1 1 0\rv 1 3 0\rv 0 3 0\rv 0 0 0\rf 1/1 2/2 3/3 4/4 5/5 6/6 # an L"))
	var area float64
	for _, face := range s.Faces {
		area += normal(s.Vertices, face).Len() / 2
	}
	if err != nil || !(math.Abs(area-5) < 1e-12) {
		t.Errorf("the area is %g, not 5, or %v", area, err)
	}
}
