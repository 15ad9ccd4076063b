package mjcf_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

func compileText(text string) (*mjcf.Model, error) {
	return mjcf.CompileFS(fstest.MapFS{"m.xml": {Data: []byte(text)}}, "m.xml")
}

// document has a sound body on line 1, more of its contents on line 2 and more sections on line 3.
func document(inBody, sections string) string {
	return fmt.Sprintf("<mujoco><worldbody><body name='b'><joint name='j'/><geom size='1'/>\n%s\n</body></worldbody>%s</mujoco>", inBody, sections)
}

func TestFaultsAndUnsupportedFeaturesAreNamed(t *testing.T) {
	for _, c := range []struct{ inBody, sections, want string }{
		{"<geom size='1' frction='1'/>", "", "2: <geom>: unknown attribute frction (did you mean friction?)"},
		{"<geom size='1,5'/>", "", `2: <geom>: size holds "1,5"`},
		{"<geom size='nan'/>", "", "2: <geom>: size holds \"nan\", which is not a finite number"},
		{"<geom size='1' pos='1 2'/>", "", "2: <geom>: pos takes 3 numbers, not 2"},
		{"<geom size='1' euler='0 0 0' quat='1 0 0 0'/>", "", "2: <geom>: the orientation is given in more than one form"},
		{"<geom type='box' size='1 1'/>", "", "2: <geom>: a box needs 3 positive sizes"},
		{"<geom type='mesh' mesh='m'/>", "", "2: <geom>: type mesh is not supported"},
		{"<geom size='1' class='c'/>", "", `2: <geom>: no default class is named "c"`},
		{"<geom size='1' surfacevel='1 0 0 0 0 0'/>", "", "2: <geom>: surfacevel is not supported"},
		{"<joint name='j'/>", "", `2: <joint>: another joint is named "j"`},
		{"<joint frictionloss='0.1'/>", "", "2: <joint>: frictionloss is not supported"},
		{"<joint damping='1 2'/>", "", "2: <joint>: polynomial damping is not supported"},
		{"<joint/>", "", "1: the mass matrix is singular"},
		{"<body><joint/></body>", "", "2: a body with joints needs a positive mass"},
		{"<body gravcomp='1'/>", "", "2: <body>: gravcomp is not supported"},
		{"<body><freejoint/></body>", "", "2: <freejoint>: a free joint must be on a child of the world"},
		{"<inertial pos='0 0 0' mass='1' diaginertia='1 1 3'/>", "", "2: <inertial>: the moments of inertia"},
		{"<frame/>", "", "2: <frame> in <body> is not supported"},
		{"<geom>", "", "3: malformed XML"},
		{"<include file='m.xml'/>", "", `2: "m.xml" is already included`},
		{"<include file='gone.xml'/>", "", `2: the included file "gone.xml" does not exist`},
		{strings.Repeat("<body>", 300), "", "2: elements are nested deeper than the limit"},
		{strings.Repeat("<body/>", mjcf.MaxBodies), "", "2: <body>: the model has more than the limit of 1024 bodies"},
		{"", "<option integrator='RK4'/>", `3: <option>: integrator="RK4" is not supported`},
		{"", "<option cone='elliptic'/>", `3: <option>: cone="elliptic" is not supported`},
		{"", "<option viscosity='1'/>", "3: <option>: viscosity is not supported"},
		{"", "<option><flag gravity='disable'/></option>", `3: <flag>: gravity="disable" is not supported`},
		{"", "<compiler settotalmass='3'/>", `3: <compiler>: settotalmass="3" is not supported`},
		{"", "<equality><weld body1='b'/></equality>", "3: <weld> in <equality> is not supported"},
		{"", "<tendon><fixed/></tendon>", "3: <fixed> in <tendon> is not supported"},
		{"", "<contact><pair/></contact>", "3: <pair> in <contact> is not supported"},
		{"", "<actuator><velocity joint='j'/></actuator>", "3: <velocity> in <actuator> is not supported"},
		{"", "<actuator><motor joint='k'/></actuator>", `3: <motor>: no joint is named "k"`},
		{"", "<keyframe><key qpos='1 2'/></keyframe>", "3: <key>: qpos takes 1 numbers, not 2"},
		{"", "<actuators/>", "3: unknown section <actuators> (did you mean actuator?)"},
	} {
		if _, err := compileText(document(c.inBody, c.sections)); err == nil || !strings.Contains(err.Error(), "m.xml:"+c.want) {
			t.Errorf("%.40s%s: got %v, want %q", c.inBody, c.sections, err, c.want)
		}
	}
}

func TestContentWithoutPhysicsIsAccepted(t *testing.T) {
	_, err := compileText(document("<site/><camera/><light/><joint axis='1 0 0' frictionloss='0'/>",
		"<size njmax='1'/><custom><numeric name='n' data='1'/></custom><sensor><jointpos joint='j'/></sensor><visual/><tendon/>"))
	simtest.Must(t, err)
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
		"tabs": strings.ReplaceAll(clean, " ", " \t"), "Latin-1": "<?xml version='1.0' encoding='ISO-8859-1'?><!-- \xe9 -->" + clean,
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
	for name, want := range fieldsOf(written) {
		simtest.Near(t, name, fieldsOf(set)[name], want, 0)
	}
}
