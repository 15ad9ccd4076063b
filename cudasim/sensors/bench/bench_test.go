package bench

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

var small = Config{Envs: 10, HistoryLength: 2, TargetFrames: 4, GridSize: 1, GridResolution: 0.25}

func TestScenesValidateOnlyOnceUpdated(t *testing.T) {
	counts := map[Kind][]float64{
		Contact: {10, 10}, FrameTransformer: {40, 40}, IMU: {10, 10}, PVA: {10, 10}, JointWrench: {20, 20, 20},
		RaysOnPlane: {250, 250}, RaysOnRough: {250, 250},
	}
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		for kind, want := range counts {
			for _, plain := range []bool{false, true} {
				config := small
				config.PlainLaunch = plain
				scene, err := New(t.Context(), d, kind, config)
				simtest.Must(t, err)
				simtest.Close(t, scene)
				if _, err := scene.Validate(); err == nil {
					t.Errorf("scene %d is valid before its sensor has run", kind)
				}
				simtest.Must(t, scene.Update.Run())
				measures, err := scene.Validate()
				simtest.Must(t, err)
				if !slices.EqualFunc(measures[:len(want)], want, func(m Measure, count float64) bool { return m.Value == count }) {
					t.Errorf("scene %d measures %v, and should count %v", kind, measures, want)
				}
				if kind == RaysOnRough && !(measures[3].Value-measures[2].Value > 0.15) {
					t.Errorf("the terrain is not rough: %v", measures)
				}
			}
		}
	})
}

func TestEnvironmentsHaveTheirOwnOrigins(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		scene, err := New(t.Context(), d, PVA, Config{Envs: 3})
		simtest.Must(t, err)
		simtest.Close(t, scene)
		simtest.Must(t, scene.Update.Run())
		positions, err := scene.PVA.Pos.ReadAll()
		simtest.Must(t, err)
		simtest.Near(t, "positions", positions, []float32{-0.5, -0.5, 0.5, -0.5, 0.5, 0.5, 0.5, -0.5, 0.5}, 1e-6)
	})
}

func TestBadSizesAreRefused(t *testing.T) {
	for _, c := range []struct {
		kind   Kind
		config Config
		want   string
	}{
		{IMU, Config{}, "number of environments"},
		{Contact, Config{Envs: 1, HistoryLength: -1}, "history"},
		{FrameTransformer, Config{Envs: 1}, "target frames"},
		{RaysOnPlane, Config{Envs: 1, GridSize: math.NaN(), GridResolution: 1}, "size must be above 0"},
		{RaysOnPlane, Config{Envs: 1, GridSize: 1}, "resolution above 0"},
		{RaysOnPlane, Config{Envs: 1, GridSize: 1, GridResolution: 1e-9}, "rays are more than the limit"},
		{RaysOnPlane, Config{Envs: 1 << 20, GridSize: 1, GridResolution: 0.01}, "a sensor's limit"},
		{RaysOnRough, Config{Envs: 1 << 20, GridSize: 1, GridResolution: 1}, "the limit is 800 m"},
	} {
		if err := Check(c.kind, c.config); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gives %v, and should name %q", c.config, err, c.want)
		}
	}
}
