package sensors

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

// The tests share one model and one set of sensors, and so their compiled kernels.
const (
	gravity, timestep = 9.81, 0.002
	referenceStates   = 64
	history           = 3
)

// The rows of the contact sensor.
const (
	cube = iota
	ball
)

func yard(t *testing.T) (*mjcf.Model, Config) {
	t.Helper()
	model, err := mjcf.Compile("testdata/yard.xml")
	simtest.Must(t, err)
	at := func(name string) Frame {
		site := model.Sites[slices.IndexFunc(model.Sites, func(s mjcf.Site) bool { return s.Name == name })]
		return Frame{model.Bodies[site.Body].Name, site.Pose}
	}
	frames := []Frame{at("tip"), at("chest"), at("toe")}
	return model, Config{
		Contact:          ContactConfig{Bodies: []string{"cube", "ball", "trunk", "shin", "foot"}, History: history, Threshold: 1},
		FrameTransformer: FrameTransformerConfig{at("chest"), frames},
		IMU:              frames,
		PVA:              frames,
		JointWrench:      []string{"arm", "thigh", "shin"},
		RayCaster: RayCasterConfig{
			Frame: at("eye"), Size: [2]float64{1.6, 1}, Resolution: 0.1, Lift: 20, YawAligned: true, Geoms: []string{"hills", "step"},
		},
	}
}

func newScene(t *testing.T, d *device.Device, model *mjcf.Model, config Config, worlds int) *Scene {
	t.Helper()
	s, err := New(t.Context(), d, model, config, Options{Config: physics.Config{Worlds: worlds}})
	simtest.Must(t, err)
	simtest.Close(t, s)
	return s
}

func newYard(t *testing.T, d *device.Device, worlds int) *Scene {
	t.Helper()
	model, config := yard(t)
	return newScene(t, d, model, config, worlds)
}

// advance steps the yard, and updates all its sensors.
func advance(t *testing.T, s *Scene) {
	t.Helper()
	simtest.Must(t, s.Step())
	for _, sensor := range []Sensor{s.Contact.Sensor, s.FrameTransformer.Sensor, s.IMU.Sensor, s.PVA.Sensor, s.JointWrench.Sensor, s.RayCaster.Sensor} {
		simtest.Must(t, sensor.Update.Run())
	}
}

func read[T any](t *testing.T, buffer device.Buffer[T]) []T {
	t.Helper()
	values, err := buffer.ReadAll()
	simtest.Must(t, err)
	return values
}

// reference returns an array that sensor_reference.py wrote.
func reference(t *testing.T, name string) []float32 {
	t.Helper()
	return simtest.Array[float32](t, "testdata/yard.npz", name)
}

func loadReferenceStates(t *testing.T, w *physics.Worlds) {
	t.Helper()
	simtest.Must(t, errors.Join(w.Qpos.Write(0, reference(t, "qpos")[:w.Qpos.Len()]), w.Qvel.Write(0, reference(t, "qvel")[:w.Qvel.Len()])))
}

func TestBadSensorsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*mjcf.Model, *Config){
		`IMU: no body is named "nose"`:   func(_ *mjcf.Model, c *Config) { c.IMU = []Frame{{Body: "nose"}} },
		"it has no target":               func(_ *mjcf.Model, c *Config) { c.FrameTransformer.Targets = nil },
		`body "foot" has no joint`:       func(_ *mjcf.Model, c *Config) { c.JointWrench = []string{"foot"} },
		"threshold":                      func(_ *mjcf.Model, c *Config) { c.Contact.Threshold = -1 },
		`no geom is named "lake"`:        func(_ *mjcf.Model, c *Config) { c.RayCaster.Geoms = []string{"lake"} },
		"meshes or geoms that move":      func(m *mjcf.Model, _ *Config) { m.Geoms[len(m.Geoms)-1].Name = "step" },
		"a connect or a weld":            func(m *mjcf.Model, _ *Config) { m.Equalities = []mjcf.Equality{{Type: mjcf.Weld, Active: true}} },
		`offset on "load" is not finite`: func(_ *mjcf.Model, c *Config) { c.PVA[0].Offset.Pos[1] = 1e300 },
	} {
		model, config := yard(t)
		plan, err := physics.NewPlan(model, false, physics.Tuning{})
		simtest.Must(t, err)
		spoil(model, &config)
		if _, err := NewLayout(plan, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should say %q", err, want)
		}
	}
}

func TestKernelsCompileForEveryGPU(t *testing.T) {
	model, config := yard(t)
	plan, err := physics.NewPlan(model, true, physics.Tuning{})
	simtest.Must(t, err)
	layout, err := NewLayout(plan, config)
	simtest.Must(t, err)
	step, updates, err := layout.scenePrograms(plan)
	simtest.Must(t, err)
	simtest.CompileForGPUs(t, step)
	simtest.CompileForGPUs(t, updates)
}
