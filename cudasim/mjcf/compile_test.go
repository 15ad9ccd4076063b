package mjcf_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

func compileText(text string) (*mjcf.Model, error) { return compileWith(text, nil) }

// compileWith compiles a text that has other files beside it.
func compileWith(text string, others map[string]string) (*mjcf.Model, error) {
	files := fstest.MapFS{"m.xml": {Data: []byte(text)}}
	for name, contents := range others {
		files[name] = &fstest.MapFile{Data: []byte(contents)}
	}
	return mjcf.CompileFS(files, "m.xml")
}

// document has a sound body on line 1, more of its contents on line 2 and more sections on line 3.
func document(inBody, sections string) string {
	return fmt.Sprintf("<mujoco><worldbody><body name='b'><joint name='j'/><geom size='1'/>\n%s\n</body></worldbody>%s</mujoco>", inBody, sections)
}

func asset(t testing.TB, name string) string {
	raw, err := os.ReadFile("testdata/models/assets/" + name)
	simtest.Must(t, err)
	return string(raw)
}

func TestContentWithoutPhysicsIsAccepted(t *testing.T) {
	model, err := compileWith(document(`<site/><camera/><light/><geom size='1' material='none'/>
		<geom type='mesh' mesh='gone' contype='0' conaffinity='0' density='0'/>
		<body><inertial pos='0 0 0' mass='1' diaginertia='1 1 1'/><geom type='mesh' mesh='torn' contype='0' conaffinity='0'/></body>`,
		`<asset><texture file='gone.png'/><mesh file='gone.obj'/><mesh file='torn.stl'/><mesh file='unused.dae'/></asset>
		<deformable><skin file='gone.skn'/></deformable><size njmax='1'/><custom><numeric name='n' data='1'/></custom><visual/><tendon/>`),
		map[string]string{"torn.stl": "torn"})
	simtest.Must(t, err)
	if len(model.Geoms) != 4 || len(model.Meshes[0].Vertices) != 0 {
		t.Errorf("got %d geoms and the meshes %v", len(model.Geoms), model.Meshes)
	}
}

func TestOtherSensorsKeepTheirPlace(t *testing.T) {
	model, err := compileText(document("", "<sensor><user name='u' dim='3'/><jointpos joint='j'/><jointvel joint='j' delay='1' nsample='2'/></sensor>"))
	simtest.Must(t, err)
	at := mjcf.Source{File: "m.xml", Line: 3}
	want := []mjcf.UncomputedSensor{{Name: "u", Source: at, Type: "user", Size: 3}, {Source: at, Type: "jointvel", Address: 4, Size: 1}}
	if !slices.Equal(model.Uncomputed, want) || len(model.Sensors) != 1 || model.Sensors[0].Address != 3 {
		t.Errorf("got %+v and %+v", model.Sensors, model.Uncomputed)
	}
}

func TestTheHashCoversTheAssetsThatPhysicsUses(t *testing.T) {
	text := document("<geom type='mesh' mesh='solid'/><geom type='mesh' mesh='visual' contype='0' conaffinity='0' mass='0'/><geom type='hfield' hfield='h'/>",
		"<asset><mesh file='solid.obj'/><mesh file='visual.obj'/><hfield file='h.png' size='1 1 1 1'/></asset>")
	notch := asset(t, "notch.obj")
	hash := func(name, contents string) string {
		files := map[string]string{"solid.obj": notch, "visual.obj": notch, "h.png": asset(t, "deep.png")}
		files[name] = contents
		model, err := compileWith(text, files)
		simtest.Must(t, err)
		return model.Hash
	}
	plain, moved := hash("solid.obj", notch), strings.Replace(notch, "v 3 0 0", "v 4 0 0", 1)
	if hash("solid.obj", moved) == plain || hash("h.png", asset(t, "colour.png")) == plain {
		t.Error("another shape keeps the hash")
	}
	if hash("visual.obj", moved) != plain || hash("solid.obj", "\ufeff"+strings.ReplaceAll(notch, "\n", "\r\n")) != plain {
		t.Error("the same physics has another hash")
	}
}

// Each of many free spheres weighs what one does alone.
func TestTheLargestModelIsWeighed(t *testing.T) {
	model, err := compileText("<mujoco><worldbody><replicate count='170' offset='1 0 0'><body><freejoint/><geom size='.1' mass='2'/></body></replicate></worldbody></mujoco>")
	simtest.Must(t, err)
	simtest.Near(t, "inverse weights", model.Bodies[170].InvWeight[:], []float64{1.0 / 2, 1 / (0.4 * 2 * 0.01)}, 1e-12)
}

func TestTheWayAFileIsSavedDoesNotMatter(t *testing.T) {
	raw, err := os.ReadFile(simtest.Own("ant").Path)
	simtest.Must(t, err)
	clean := string(raw)
	want, err := compileText(clean)
	simtest.Must(t, err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + clean)
	simtest.Must(t, err)
	for name, text := range map[string]string{
		"BOM": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": utf16,
		"XML 1.1": "<!-- a -- b --->\n<?xml version='1.1' encoding='windows-1252'?>" + clean,
		"tabs":    strings.ReplaceAll(clean, " ", " \t"), "Latin-1": "<?xml version='1.0' encoding='ISO-8859-1'?><!-- \xe9 -->" + clean,
	} {
		if got, err := compileText(text); err != nil || got.Hash != want.Hash {
			t.Errorf("%s: another model, or %v", name, err)
		}
	}
	if heavier, err := compileText(strings.Replace(clean, `density="5"`, `density="6"`, 1)); err != nil || heavier.Hash == want.Hash {
		t.Errorf("a changed density keeps the hash, or %v", err)
	}
}

// A box cut in two, anywhere and in any orientation, weighs what the whole does.
func TestPartsCombineIntoTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string, low, high float64) float64 { return rapid.Float64Range(low, high).Draw(t, name) }
		x, y, z, cut := draw("x", 0.1, 2), draw("y", 0.1, 2), draw("z", 0.1, 2), draw("cut", 0.1, 0.9)
		axis, angle := mgl64.Vec3{draw("ax", 0.1, 1), draw("ay", -1, 1), draw("az", -1, 1)}, draw("angle", -180, 180)
		box := func(halfLength, offset float64) string {
			at := mgl64.QuatRotate(angle*math.Pi/180, axis.Normalize()).Rotate(mgl64.Vec3{offset, 0, 0})
			return fmt.Sprintf("<geom type='box' size='%g %g %g' pos='%g %g %g' axisangle='%g %g %g %g'/>",
				halfLength, y, z, at[0], at[1], at[2], axis[0], axis[1], axis[2], angle)
		}
		model, err := compileText(document("<body>"+box(x, 0)+"</body><body>"+box(x*cut, x*(cut-1))+box(x*(1-cut), x*cut)+"</body>", ""))
		if err != nil {
			t.Fatal(err)
		}
		whole, parts := model.Bodies[2].Tensor(), model.Bodies[3].Tensor()
		if off := simtest.Relative(parts[:], whole[:]); !(off < 1e-9) {
			t.Fatalf("the inertia is off by %g", off)
		}
	})
}

func TestSettingTheArmatureEqualsWritingIt(t *testing.T) {
	raw, err := os.ReadFile(simtest.Own("ant").Path)
	simtest.Must(t, err)
	written, err := compileText(strings.Replace(string(raw), `armature="0.05"`, `armature="0.01"`, 1))
	simtest.Must(t, err)
	set, err := compileText(string(raw))
	simtest.Must(t, err)
	simtest.Must(t, set.SetArmature(0.01))
	for name, want := range written.Arrays() {
		simtest.Near(t, name, flat(set.Arrays()[name]), flat(want), 0)
	}
}
