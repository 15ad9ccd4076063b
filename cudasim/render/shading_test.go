package render

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

// writeModel adds a joint out of sight, and ramp.png, whose red and green are its coordinates.
func writeModel(t *testing.T, sections, world string) string {
	ramp := image.NewRGBA(image.Rect(0, 0, 256, 256))
	for i := range 256 * 256 {
		ramp.Set(i%256, i/256, color.RGBA{uint8(i), uint8(i / 256), 0, 255})
	}
	var encoded bytes.Buffer
	path := filepath.Join(t.TempDir(), "model.xml")
	text := fmt.Sprintf(`<mujoco><statistic extent="1"/><default><geom contype="0" conaffinity="0"/></default>%s
		<worldbody>%s<body pos="0 9 0"><joint/><geom size=".1"/></body></worldbody></mujoco>`, sections, world)
	simtest.Must(t, errors.Join(png.Encode(&encoded, ramp), os.WriteFile(path, []byte(text), 0o600)))
	simtest.Must(t, os.WriteFile(filepath.Join(filepath.Dir(path), "ramp.png"), encoded.Bytes(), 0o600))
	return path
}

// stripAlongX draws one row of pixels from above, the middle one at the origin, and returns the colour at an x.
func stripAlongX(t *testing.T, d *device.Device, sections, world string, config Config) func(x float64) []float64 {
	const perMetre, reach = 64, 30
	config.Width, config.Height = 2*reach*perMetre+1, 1
	camera := fmt.Sprintf(`<camera pos="0 0 5" projection="orthographic" fovy="%g"/>`, 1.0/perMetre)
	picture, err := draw(t, d, newWorlds(t, d, writeModel(t, sections, camera+world), 1), config).Picture(0, config.Outputs[0])
	simtest.Must(t, err)
	return func(x float64) []float64 {
		c := picture.RGBAAt(int(math.Round((x+reach)*perMetre)), 0)
		return []float64{float64(c.R) / 255, float64(c.G) / 255, float64(c.B) / 255}
	}
}

func TestTexturesLieAsInMuJoCosViewer(t *testing.T) {
	type v = mgl64.Vec3
	const box, tetrahedron = `type="box" size=".5 .8 .4"`, `vertex="0 0 0  3 0 0  0 2 0  0 0 -1"`
	up, oblique := v{0, 0, 1}, v{-0.2185, 0.6725, 0.7071}
	// The coordinates were read from images that MuJoCo 3.12 drew with OpenGL.
	samples := []struct {
		geom, material string
		point, normal  v
		want           []float64
	}{
		{`type="plane" size=".5 .8 1"`, "uniform", v{0.25, 0.4, 0}, up, []float64{0.19, 0.05}},
		{`type="hfield" hfield="flat"`, "stretched", v{0.25, 0.4, 0}, up, []float64{0.63, 0.44}},
		{box, "stretched", v{0.25, 0.2, -0.4}, v{0, 0, -1}, []float64{0.38, 0.09}},
		{box, "plain", v{-0.5, 0.2, 0.3}, v{-1, 0, 0}, []float64{0.63, 0.13}},
		{box, "cube", v{0.5, 0.2, 0.3}, v{1, 0, 0}, []float64{0.12, 0.38}},
		{box, "uniformCube", v{0.25, -0.8, 0.3}, v{0, -1, 0}, []float64{0.66, 0.31}},
		{`size=".5"`, "plain", oblique.Mul(0.5), oblique, []float64{0.3, 0.25}},
		{`type="ellipsoid" size=".5 .5 .25"`, "plain", v{-0.109, 0.336, 0.177}, oblique, []float64{0.3, 0.25}},
		{`type="cylinder" size=".5 .4"`, "plain", v{0.25, 0.1, 0.4}, up, []float64{0.75, 0.6}},
		{`type="cylinder" size=".5 .4"`, "plain", v{0.4045, 0.294, 0.2}, v{0.809, 0.588, 0}, []float64{0.1, 0.25}},
		{`type="capsule" size=".5 .4"`, "plain", v{0.25, 0.1, -0.4}, v{0, 0, -1}, []float64{0.06, 0.64}},
		{`type="mesh" mesh="mapped"`, "stretched", v{1, 0.5, 0}, up, []float64{0.22, 0.09}},
		{`type="mesh" mesh="bare"`, "plain", v{1.5, 0.5, 0}, up, []float64{0.6, 0.62}},
	}
	assets := `<asset><texture type="2d" file="ramp.png"/><texture name="cube" file="ramp.png"/>
		<material name="plain" texture="ramp"/><material name="stretched" texture="ramp" texrepeat=".5 .25"/>
		<material name="uniform" texture="ramp" texrepeat=".5 .25" texuniform="true"/>
		<material name="cube" texture="cube"/><material name="uniformCube" texture="cube" texuniform="true"/>
		<hfield name="flat" nrow="2" ncol="2" size=".5 .8 .1 .1"/><mesh name="bare" ` + tetrahedron + `/>
		<mesh name="mapped" ` + tetrahedron + ` face="0 1 2  0 3 1  1 3 2  2 3 0" texcoord=".1 .2  .9 .3  .4 .8  0 0"/></asset>`
	world, x := `<geom type="plane" size="0 0 1" pos="28 0 -3" material="stretched"/>`, func(i int) float64 { return 4*float64(i) - 26 }
	for i, s := range samples {
		turn := mgl64.QuatBetweenVectors(s.normal, up)
		at := v{x(i), 0, 0}.Sub(turn.Rotate(s.point))
		world += fmt.Sprintf(`<geom %s material=%q pos="%g %g %g" quat="%g %g %g %g"/>`, s.geom, s.material, at[0], at[1], at[2], turn.W, turn.V[0], turn.V[1], turn.V[2])
	}
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		colourAt := stripAlongX(t, d, assets, world, Config{Outputs: []Output{Albedo}})
		for i, s := range samples {
			simtest.Near(t, s.geom+" "+s.material, colourAt(x(i))[:2], s.want, 0.012)
		}
		simtest.Near(t, "an endless plane", colourAt(28.25)[:2], []float64{0.56, 0.5}, 0.012)
	})
}

func TestLightsFollowTheClassicModel(t *testing.T) {
	// Red comes from the sun, green from a spot 2 m above x = 10, and blue from the headlight and the floor's own glow.
	sections := `<visual><headlight ambient="0 0 .1" diffuse="0 0 .2" specular="0 0 .3"/></visual><asset>
		<texture type="skybox" builtin="gradient" rgb1="1 0 0" rgb2="0 .2 1" width="33"/><material name="floor" rgba=".5 1 .5 1" specular=".4" emission=".1"/></asset>`
	world := `<light type="directional" dir="3 0 -4" ambient=".2 0 0" diffuse="1 0 0" specular="0 0 0"/>
		<light pos="10 0 2" diffuse="0 .8 0" specular="0 0 0" cutoff="40" exponent="2" attenuation="1 0 .1"/>
		<geom type="plane" size="20 1 1" material="floor"/><geom size=".5" pos="-3 0 4"/>`
	sunlit, glow, blue := 0.5*(0.1+0.2+0.8), 0.1, 0.5*(0.1+0.1+0.2)+0.4*0.3
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		colourAt := stripAlongX(t, d, sections, world, Config{Outputs: []Output{RGB}, Shadows: true})
		for x, want := range map[float64][]float64{
			0:    {0.5 * (0.1 + 0.2), glow, blue}, // in the ball's shadow
			1:    {sunlit, glow, blue},
			10:   {sunlit, glow + 0.8/1.4, blue},
			11.5: {sunlit, glow + 0.8*(0.8*0.8)*0.8/1.625, blue},
			12:   {sunlit, glow, blue}, // outside the cone
			25:   {0, 0.2, 1},          // the sky below
		} {
			simtest.Near(t, fmt.Sprint("the colour at ", x), colourAt(x), want, 0.005)
		}
	})
}
