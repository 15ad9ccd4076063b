package mjcf_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

func bit(on bool) float64 { return map[bool]float64{true: 1}[on] }

func checkAppearance(t *testing.T, m *mjcf.Model, want fields) {
	look, err := m.Appearance()
	simtest.Must(t, err)
	got := fields{"headlight": slices.Concat(look.Headlight.Ambient[:], look.Headlight.Diffuse[:], look.Headlight.Specular[:])}
	got["ncam"], got["nlight"] = []float64{float64(len(look.Cameras))}, []float64{float64(len(look.Lights))}
	add := func(name string, values ...float64) { got[name] = append(got[name], values...) }
	addMounting := func(kind string, m mjcf.Mounting) {
		add(kind+"_mode", float64(m.Mode))
		add(kind+"_bodyid", float64(m.Body))
		add(kind+"_targetbodyid", float64(m.Target))
		add(kind+"_pos", m.Pose.Pos[:]...)
	}
	for i, c := range look.Cameras {
		addMounting("cam", c.Mounting)
		q := want["cam_quat"][4*i:]
		same(t, "cam_quat", math.Abs(c.Pose.Quat.Dot(mgl64.Quat{W: q[0], V: mgl64.Vec3(q[1:])})), []float64{1}, 1e-9)
		add("cam_projection", bit(c.Orthographic))
		if add("cam_sensorsize", c.SensorSize[:]...); c.SensorSize[1] > 0 {
			same(t, "cam_intrinsic", append(c.Focal[:], c.Principal[:]...), want["cam_intrinsic"][4*i:][:4], 1e-6)
		} else {
			same(t, "cam_fovy", c.FovY, want["cam_fovy"][i:][:1], 0)
		}
	}
	for _, l := range look.Lights {
		addMounting("light", l.Mounting)
		for name, vector := range map[string]mgl64.Vec3{
			"dir": l.Pose.Quat.Rotate(mgl64.Vec3{0, 0, -1}), "ambient": l.Ambient, "diffuse": l.Diffuse, "specular": l.Specular, "attenuation": l.Attenuation,
		} {
			add("light_"+name, vector[:]...)
		}
		for name, value := range map[string]float64{
			"type": float64(l.Type), "active": bit(l.Active), "castshadow": bit(l.CastsShadow), "cutoff": l.Cutoff, "exponent": l.Exponent,
		} {
			add("light_"+name, value)
		}
	}
	for name, values := range got {
		same(t, name, values, want[name], 1e-6)
	}
	// Unless the model states its extent, MuJoCo's also allows for the mean size of a body.
	if ratio := look.Near / want["clip"][0]; !(ratio > 0.5 && ratio < 1.001) || math.Abs(look.Far/want["clip"][1]/ratio-1) > 1e-6 {
		t.Errorf("cameras see from %g to %g, not %g", look.Near, look.Far, want["clip"])
	}
	checkTexture(t, "skybox", look.Skybox, want)
	for id := range m.Geoms {
		checkMaterial(t, m, id, want)
	}
}

func checkMaterial(t *testing.T, m *mjcf.Model, id int, want fields) {
	material, err := m.Material(&m.Geoms[id])
	simtest.Must(t, err)
	name := func(kind string) string { return fmt.Sprint(kind, id) }
	if material.RGBA[3] == 0 {
		return
	}
	same(t, name("material"), append(material.RGBA[:], material.Emission, material.Specular, material.Shininess), want[name("material")], 1e-6)
	if checkTexture(t, name("texture"), material.Texture, want); material.Texture != nil {
		same(t, name("mapping"), []float64{float64(material.Texture.Type), material.Repeat[0], material.Repeat[1], bit(material.Uniform)}, want[name("mapping")], 1e-6)
	}
	if m.Geoms[id].Type == mjcf.MeshGeom {
		coords, err := m.TexCoords(&m.Geoms[id])
		simtest.Must(t, err)
		var numbers []float64
		for _, corners := range coords {
			numbers = slices.Concat(numbers, corners[0][:], corners[1][:], corners[2][:])
		}
		same(t, name("texcoord"), numbers, want[name("texcoord")], 1e-6)
	}
}

// A gradient's levels may round the other way.
func checkTexture(t *testing.T, name string, texture *mjcf.Texture, want fields) {
	var got []float64
	if texture != nil {
		got = []float64{float64(texture.Width), float64(texture.Height)}
		for _, texel := range texture.Texels[:min(1000, len(texture.Texels))] {
			got = append(got, float64(texel[0]), float64(texel[1]), float64(texel[2]))
		}
	}
	if !slices.EqualFunc(got, want[name], func(a, b float64) bool { return math.Abs(a-b) <= 1 }) {
		t.Errorf("%s is\n%v, not\n%v", name, got, want[name])
	}
}

func TestVisualFaultsCountOnlyForDrawing(t *testing.T) {
	textured := func(texture string) [2]string {
		return [2]string{"<geom size='1' material='m'/>", "<asset><material name='m' texture='t'/><texture name='t' " + texture + "/></asset>"}
	}
	files := map[string]string{"torn.png": asset(t, "faces.png")[:60], "wide.png": asset(t, "faces.png")}
	for message, parts := range map[string][2]string{
		"gone.png does not exist":          textured("file='gone.png'"),
		"truncated or damaged":             textured("file='torn.png'"),
		"one square, or a grid":            textured("file='wide.png'"),
		"squares of one size":              textured("fileup='wide.png'"),
		"positive width":                   textured("builtin='flat'"),
		"limit of 67108864 texels":         textured("builtin='flat' width='2000000000'"),
		"did you mean rgb1":                textured("rbg1='1 1 1'"),
		`no texture is named "t"`:          {textured("")[0], "<asset><material name='m' texture='t'/></asset>"},
		`no material is named "m"`:         {textured("")[0]},
		"gone.stl does not exist":          {"<geom type='mesh' mesh='gone' contype='0' conaffinity='0' density='0'/>", "<asset><mesh file='gone.stl'/></asset>"},
		"rgba takes 4 numbers":             {"<geom size='1' rgba='1 0 0'/>"},
		"under 180":                        {"<camera fovy='180'/>"},
		"positive focal length":            {"<camera sensorsize='1 1'/>"},
		`no body is named "gone"`:          {"<light mode='targetbody' target='gone'/>"},
		"dir has no direction":             {"<light dir='0 0 0'/>"},
		"zfar must be beyond":              {"", "<visual><map zfar='0'/></visual>"},
		`<light>: cutoff holds "wide", wh`: {"", "<default><light cutoff='wide'/></default>"},
	} {
		model, err := compileWith(document(parts[0], parts[1]), files)
		simtest.Must(t, err)
		_, err = model.Appearance()
		for i := 0; i < len(model.Geoms) && err == nil; i++ {
			_, err = model.Material(&model.Geoms[i])
		}
		if fault, is := errors.AsType[*mjcf.Error](err); !is || fault.Line == 0 || !strings.Contains(fault.Message, message) {
			t.Errorf("got %v, and not %s", err, message)
		}
	}
}
