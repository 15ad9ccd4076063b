package render

import (
	"errors"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

func TestBadConfigsAreRefused(t *testing.T) {
	model := planOf(t, "testdata/gallery.xml", false).Model()
	for message, change := range map[string]func(*Config){
		`no camera "side"; it has "fixed, targetbody, lens`: func(c *Config) { c.Camera = "side" },
		`no camera "8"`:           func(c *Config) { c.Camera = "8" },
		`no camera "-1"`:          func(c *Config) { c.Camera = "-1" },
		"from 1 to 4096, not 0 x": func(c *Config) { c.Width = 0 },
		"not 70 x 4097":           func(c *Config) { c.Height = MaxSide + 1 },
		"at most 16":              func(c *Config) { c.Frames = MaxFrames + 1 },
		"no output":               func(c *Config) { c.Outputs = nil },
		"not [rgb albedo]":        func(c *Config) { c.Outputs = []Output{RGB, Albedo} },
		"not [normals]":           func(c *Config) { c.Outputs = []Output{"normals"} },
	} {
		config := galleryConfig("7")
		simtest.Must(t, Check(model, config))
		if change(&config); !errors.Is(Check(model, config), ErrConfig) || !strings.Contains(Check(model, config).Error(), message) {
			t.Errorf("got %v, and not %s", Check(model, config), message)
		}
	}
}

func TestOnlyWhatIsShownMustBeReadable(t *testing.T) {
	model, err := mjcf.Compile(writeModel(t, `<asset><mesh file="gone.stl"/></asset>`, `<geom type="mesh" mesh="gone" group="4"/>`))
	simtest.Must(t, err)
	config := galleryConfig("")
	simtest.Must(t, Check(model, config))
	config.Groups = []int{4}
	if err := Check(model, config); err == nil || !strings.Contains(err.Error(), "gone.stl does not exist") {
		t.Errorf("got %v", err)
	}
}

func TestTheOverviewKeepsARobotInView(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		const side = 64
		worlds := newWorlds(t, d, simtest.Own("humanoid").Path, 4)
		// The second has walked far, and the third has diverged.
		size := len(worlds.Model.Qpos0)
		simtest.Must(t, errors.Join(worlds.Qpos.Write(size, []float32{50, -20}), worlds.Qpos.Write(2*size, []float32{float32(math.NaN())})))
		r := draw(t, d, worlds, Config{Width: side, Height: side, Outputs: []Output{RGB, Segmentation}, Worlds: 3, Shadows: true})
		images := simtest.Rows(read(t, r.Geoms), 3)
		for _, geoms := range images[:2] {
			var robot image.Rectangle
			for pixel, geom := range geoms {
				if geom >= 0 && worlds.Model.Geoms[geom].Body > 0 {
					robot = robot.Union(image.Rect(pixel%side, pixel/side, pixel%side+1, pixel/side+1))
				}
			}
			if !robot.In(image.Rect(1, 1, side-1, side-1)) || robot.Dy() < side/2 || r.Camera != Overview {
				t.Errorf("%s shows the robot in %v", r.Camera, robot)
			}
		}
		picture, err := r.Picture(1, Segmentation)
		simtest.Must(t, err)
		for pixel, geom := range images[1] {
			if black := slices.Max(picture.Pix[4*pixel:][:3]) == 0; black != (geom < 0) {
				t.Fatalf("pixel %d of the picture does not show geom %d", pixel, geom)
			}
		}
		if _, err := r.Picture(3, RGB); slices.Max(images[2]) != -1 || err == nil {
			t.Error("a world that has diverged, or was left out, has a picture")
		}
	})
}
