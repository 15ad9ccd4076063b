package sensors

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

type triangle [3]mgl64.Vec3

// surfaceOf returns what can be seen from above of the yard's hills and step, in the world.
func surfaceOf(model *mjcf.Model) (triangles []triangle) {
	quad := func(pose mjcf.Pose, a, b, c, d mgl64.Vec3) {
		triangles = append(triangles, triangle{pose.Point(a), pose.Point(b), pose.Point(c)}, triangle{pose.Point(a), pose.Point(c), pose.Point(d)})
	}
	hills, step, f := model.Geoms[1], model.Geoms[2], model.Fields[0]
	corner := func(row, column int) mgl64.Vec3 {
		x, y := 2*float64(column)/float64(f.Columns-1)-1, 2*float64(row)/float64(f.Rows-1)-1
		return mgl64.Vec3{x * f.Size[0], y * f.Size[1], float64(f.Heights[row*f.Columns+column]) * f.Size[2]}
	}
	for row := range f.Rows - 1 {
		for column := range f.Columns - 1 {
			top := []mgl64.Vec3{corner(row, column), corner(row, column+1), corner(row+1, column+1), corner(row+1, column)}
			quad(hills.Pose, top[0], top[1], top[2], top[3])
			// The field is tilted, so its walls show.
			for i, a := range top {
				b := top[(i+1)%4]
				quad(hills.Pose, a, b, b.Vec2().Vec3(-f.Size[3]), a.Vec2().Vec3(-f.Size[3]))
			}
		}
	}
	x, y, z := step.Size.Elem()
	quad(step.Pose, mgl64.Vec3{-x, -y, z}, mgl64.Vec3{x, -y, z}, mgl64.Vec3{x, y, z}, mgl64.Vec3{-x, y, z})
	return triangles
}

// highest tries every triangle over a point, and returns -Inf if there is none.
func highest(triangles []triangle, point mgl64.Vec2) float64 {
	height := math.Inf(-1)
	for _, corners := range triangles {
		b, c := corners[1].Sub(corners[0]), corners[2].Sub(corners[0])
		edges := mgl64.Mat2FromCols(b.Vec2(), c.Vec2())
		if share := edges.Inv().Mul2x1(point.Sub(corners[0].Vec2())); edges.Det() != 0 && min(share[0], share[1], 1-share[0]-share[1]) >= 0 {
			height = max(height, corners[0].Z()+share[0]*b.Z()+share[1]*c.Z())
		}
	}
	return height
}

// scatterCarriers puts each world's carrier somewhere over the hills, tumbled.
func scatterCarriers(t *testing.T, w *physics.Worlds, seed uint64) (poses []mjcf.Pose) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	draw := func() mgl64.Vec3 { return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	for world := range w.Count {
		p, q := draw().Mul(0.7).Add(mgl64.Vec3{20.5, 0.3, 1}), mgl64.Quat{W: random.NormFloat64(), V: draw()}.Normalize()
		simtest.Must(t, w.Mocap.Write(7*world, physics.Float32s([]float64{p[0], p[1], p[2], q.W, q.V[0], q.V[1], q.V[2]})))
		poses = append(poses, mjcf.Pose{Pos: p, Quat: q})
	}
	return poses
}

func TestRaysAgreeWithBruteForce(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		model, config := yard(t)
		simtest.Part(t, "yaw-aligned", func() { checkRays(t, newScene(t, d, model, config, 8), config.RayCaster) })
		config.RayCaster.YawAligned, config.RayCaster.Geoms = false, nil
		simtest.Part(t, "world-aligned, with the floor", func() { checkRays(t, newScene(t, d, model, config, 8), config.RayCaster) })
	})
}

func checkRays(t *testing.T, s *Scene, caster RayCasterConfig) {
	const columns, rows = 17, 11
	triangles, withFloor := surfaceOf(s.Model), caster.Geoms == nil
	var onSurface, beside int
	for seed := range uint64(3) {
		carriers := scatterCarriers(t, s.Worlds, seed)
		advance(t, s)
		for i, hit := range simtest.Rows(read(t, s.RayCaster.Hits), s.Count*columns*rows) {
			centre, ray := carriers[i/(columns*rows)].Then(caster.Frame.Offset), i%(columns*rows)
			offset := mgl64.Vec2{0.1*float64(ray%columns) - 0.8, 0.1*float64(ray/columns) - 0.5}
			if forward := centre.Quat.Rotate(mgl64.Vec3{1, 0, 0}); caster.YawAligned {
				offset = mgl64.Rotate2D(math.Atan2(forward.Y(), forward.X())).Mul2x1(offset)
			}
			point := centre.Pos.Vec2().Add(offset)
			height := highest(triangles, point)
			if height > 0 {
				onSurface++
			} else if beside++; withFloor {
				height = 0
			}
			want := physics.Float32s([]float64{point[0], point[1], height})
			if missed := math.IsInf(float64(min(hit[0], hit[1], hit[2])), 1); missed != math.IsInf(height, -1) || !missed && !(simtest.Distance(hit, want) < 1e-4) {
				t.Fatalf("ray %d hits %v, and should hit %v", i, hit, want)
			}
		}
	}
	if min(onSurface, beside) < 500 {
		t.Errorf("%d rays met the surface and %d passed beside it", onSurface, beside)
	}
}
