package render

import (
	"errors"
	"math"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

// As in testdata/gallery.py. No tile or run divides the image.
const galleryWorlds, galleryWidth, galleryHeight = 3, 70, 50

func reference(t *testing.T, name string) []float32 {
	return simtest.Array[float32](t, "testdata/gallery.npz", name)
}

func read[T any](t *testing.T, buffer device.Buffer[T]) []T {
	t.Helper()
	values, err := buffer.ReadAll()
	simtest.Must(t, err)
	return values
}

func planOf(t *testing.T, path string, lanes bool) *physics.Plan {
	t.Helper()
	model, err := mjcf.Compile(path)
	simtest.Must(t, err)
	plan, err := physics.NewPlan(model, lanes, physics.Tuning{})
	simtest.Must(t, err)
	return plan
}

// newWorlds needs none of the physics' kernels.
func newWorlds(t *testing.T, d *device.Device, path string, count int) *physics.Worlds {
	t.Helper()
	scope := d.NewScope()
	simtest.Close(t, scope)
	worlds, err := physics.NewWorlds(scope, planOf(t, path, d.Info.Lanes), count)
	simtest.Must(t, err)
	simtest.Must(t, worlds.SetAll(worlds.Model.Rest()))
	return worlds
}

func draw(t *testing.T, d *device.Device, worlds *physics.Worlds, config Config) *Renderer {
	t.Helper()
	r, err := New(t.Context(), d, worlds, config)
	simtest.Must(t, err)
	simtest.Close(t, r)
	simtest.Must(t, r.Draw.Run())
	return r
}

func galleryConfig(camera string, colour ...Output) Config {
	return Config{Camera: camera, Width: galleryWidth, Height: galleryHeight, Outputs: append(colour, Depth, Segmentation), Shadows: true}
}

func drawGallery(t *testing.T, d *device.Device, config Config) (*Renderer, *mjcf.Model) {
	worlds := newWorlds(t, d, "testdata/gallery.xml", galleryWorlds)
	simtest.Must(t, errors.Join(worlds.Qpos.Write(0, reference(t, "qpos")), worlds.Mocap.Write(0, reference(t, "mocap"))))
	return draw(t, d, worlds, config), worlds.Model
}

// census counts the pixels that agree, by the type of the geom that MuJoCo finds there.
type census map[string]struct{ agreed, all int }

func (c census) note(model *mjcf.Model, geom float32, agrees bool) {
	kind := "background"
	if geom >= 0 {
		kind = model.Geoms[int(geom)].Type.String()
	}
	count := c[kind]
	if count.all++; agrees {
		count.agreed++
	}
	c[kind] = count
}

func (c census) check(t *testing.T, kinds int) {
	t.Helper()
	t.Log(c)
	for kind, count := range c {
		if count.agreed*1000 < count.all*995 || count.all < 50 {
			t.Errorf("%s: %d of %d pixels agree", kind, count.agreed, count.all)
		}
	}
	if len(c) != kinds {
		t.Errorf("only these were seen: %v", c)
	}
}

func TestDepthAndSegmentationAgreeWithMuJoCosRays(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		pixels := census{}
		for _, camera := range []string{"fixed", "riding", "track", "trackcom", "targetbody", "targetbodycom", "lens", "orthographic"} {
			r, model := drawGallery(t, d, galleryConfig(camera))
			depths, geoms, wantGeoms := read(t, r.Depths), read(t, r.Geoms), reference(t, camera+".geom")
			for i, want := range reference(t, camera+".depth") {
				pixels.note(model, wantGeoms[i], float32(geoms[i]) == wantGeoms[i] && math.Abs(float64(depths[i]-want)) < 1e-4)
			}
		}
		pixels.check(t, 9)
	})
}

// The constant shading shows the cosine between a ray and the surface's normal.
func TestNormalsAgreeWithMuJoCosRays(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		r, model := drawGallery(t, d, galleryConfig("fixed", ConstantDiffuse))
		colours, geoms, pixels, n := read(t, r.Colours), reference(t, "fixed.geom"), census{}, galleryWidth*galleryHeight
		for i, facing := range reference(t, "fixed.facing") {
			if geoms[i] >= 0 {
				pixels.note(model, geoms[i], math.Abs(float64(colours[i/n*3*n+i%n])-255*0.5*(0.2+0.8*float64(facing))) < 0.6)
			}
		}
		pixels.check(t, 8)
	})
}

// Without a GPU, its teams are emulated.
func TestTheDevicesDrawTheSame(t *testing.T) {
	var images [2][]uint8
	for i, name := range []string{"cpu", ""} {
		d, err := device.Open(name, device.Options{EmulateLanes: name == ""})
		simtest.Must(t, err)
		simtest.Close(t, d)
		r, _ := drawGallery(t, d, galleryConfig("fixed", RGB))
		images[i] = read(t, r.Colours)
	}
	agreed, levels := 0, map[uint8]bool{}
	for i, level := range images[0] {
		if levels[level] = true; math.Abs(float64(level)-float64(images[1][i])) <= 1 {
			agreed++
		}
	}
	t.Logf("%d of %d levels agree", agreed, len(images[0]))
	if agreed*1000 < len(images[0])*995 || len(levels) < 200 {
		t.Errorf("%d of %d levels agree, and %d different ones occur", agreed, len(images[0]), len(levels))
	}
}

func TestKernelsCompileForEveryGPU(t *testing.T) {
	plan, stacked := planOf(t, "testdata/gallery.xml", true), galleryConfig("fixed", RGB)
	stacked.Frames = 2
	for _, config := range []Config{stacked, {Width: 7, Height: 5, Outputs: []Output{Depth}, Frames: 1, Groups: []int{5}}} {
		s, err := newScene(plan.Model(), config)
		simtest.Must(t, err)
		b, err := s.blueprint(plan, true)
		simtest.Must(t, err)
		simtest.CompileForGPUs(t, b.place)
		simtest.CompileForGPUs(t, b.cast)
	}
}
