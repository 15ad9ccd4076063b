package mjcf_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

type failure struct{ inBody, sections, want string }

func checkFailures(t *testing.T, cases []failure) {
	t.Helper()
	others := map[string]string{
		"loop.xml": "<mujoco><include file='back.xml'/></mujoco>", "back.xml": "<mujoco>\n<include file='loop.xml'/></mujoco>",
		"torn.stl": asset(t, "pebble.STL")[:500], "torn.obj": "v 0 0 0\nv 1 0", "torn.png": asset(t, "colour.png")[:50],
		"text.stl": "solid a\nfacet normal 0 0 1\n", "part.xml": document("", ""),
	}
	for _, c := range cases {
		if _, err := compileWith(document(c.inBody, c.sections), others); err == nil || !strings.Contains(err.Error(), ".xml:"+c.want) {
			t.Errorf("%.60s%s: got %v, want %q", c.inBody, c.sections, err, c.want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	const meshGeom, fieldGeom = "<geom type='mesh' mesh='m'/>", "<geom type='hfield' hfield='h'/>"
	checkFailures(t, []failure{
		{"<geom size='1' frction='1'/>", "", "2: <geom>: unknown attribute frction; did you mean friction?"},
		{"<site sise='1'/>", "", "2: <site>: unknown attribute sise; did you mean size?"},
		{"<frame poss='0 0 1'/>", "", "2: <frame>: unknown attribute poss"},
		{"", "<asset><mesh file='m.stl' scal='1 1 1'/></asset>", "3: <mesh>: unknown attribute scal"},
		{"", "<default><tendon dampng='1'/></default>", "3: <tendon>: unknown attribute dampng"},
		{"", "<sensor><jointpos joint='j' cutof='1'/></sensor>", "3: <jointpos>: unknown attribute cutof"},
		{"", "<actuators/>", "3: unknown section <actuators>; did you mean actuator?"},
		{"<geom size='1,5'/>", "", `2: <geom>: size holds "1,5"`},
		{"<geom size='nan'/>", "", `2: <geom>: size holds "nan", which is not a finite number`},
		{"<geom size='1' pos='1 2'/>", "", "2: <geom>: pos takes 3 numbers, not 2"},
		{"<geom size='1' euler='0 0 0' quat='1 0 0 0'/>", "", "2: <geom>: the orientation is given in more than one form"},
		{"<geom type='box' size='1 1'/>", "", "2: <geom>: a box needs 3 positive sizes"},
		{"<geom size='1' class='c'/>", "", `2: <geom>: no default class is named "c"`},
		{"<joint name='j'/>", "", `2: <joint>: another joint is named "j"`},
		{"<joint/>", "", "1: the mass matrix is singular"},
		{"<body><joint/></body>", "", "2: a body with joints needs a positive mass"},
		{"<body><freejoint/></body>", "", "2: <freejoint>: a free joint must be on a child of the world"},
		{"<body mocap='true'/>", "", "2: <body>: a mocap body must be a child of the world"},
		{"<inertial pos='0 0 0' mass='1' diaginertia='1 1 3'/>", "", "2: <inertial>: the moments of inertia"},
		{"", "<actuator><motor joint='k'/></actuator>", `3: <motor>: no joint is named "k"`},
		{"", "<actuator><damper joint='j'/></actuator>", "3: <damper>: ctrlrange must run from a lower to a higher value"},
		{"<site name='s'/>", "<tendon><spatial><site site='s'/></spatial></tendon>", "3: <spatial>: each branch of a tendon needs two sites"},
		{"", "<equality><weld body1='b' body2='b'/></equality>", "3: <weld>: both ends are the same"},
		{"", "<sensor><ballquat joint='j'/></sensor>", "3: <ballquat>: the joint is of the wrong type"},
		{"", "<keyframe><key qpos='1 2'/></keyframe>", "3: <key>: qpos takes at most 1 numbers, not 2"},

		{"<geom>", "", "3: malformed XML"},
		{"<geom size=1/>", "", "2: malformed XML"},
		{"<!-- never closed", "", "3: malformed XML"},
		{"<include file='m.xml'/>", "", `2: "m.xml" is already included`},
		{"<include file='loop.xml'/>", "", `2: "loop.xml" is already included`},
		{"<include file='gone.xml'/>", "", `2: the included file "gone.xml" does not exist`},
		{"", "<asset><model file='m.xml'/></asset>", `3: the model "m.xml" contains itself`},
		{"", "<asset><model file='gone.xml'/></asset>", `3: the model file "gone.xml" does not exist`},
		{"<attach model='p' body='x' prefix='p'/>", "<asset><model name='p' file='part.xml'/></asset>", `2: <attach>: the model has no body named "x"`},
		{"<attach body='b' prefix='p'/>", "", "2: <attach>: a part of the same model must be complete"},

		{meshGeom, "", `2: <geom>: no mesh is named "m"`},
		{meshGeom, "<asset><mesh file='m.stl'/></asset>", `3: <mesh> "m.stl": the file m.stl does not exist`},
		{"<geom type='mesh' mesh='m' contype='0' conaffinity='0'/>", "<asset><mesh file='m.stl'/></asset>", `3: <mesh> "m.stl": the file`},
		{meshGeom, "<asset><mesh name='m' file='torn.stl'/></asset>", `3: <mesh> "torn.stl": the STL file is truncated`},
		{meshGeom, "<asset><mesh name='m' file='torn.obj'/></asset>", `3: <mesh> "torn.obj": line 2 of the OBJ file`},
		{meshGeom, "<asset><mesh name='m' file='text.stl'/></asset>", `3: <mesh> "text.stl": this is a text STL file`},
		{meshGeom, "<asset><mesh name='m' vertex='0 0 0 1 0 0 0 1 0 1 1 0'/></asset>", `3: <mesh> "m": the vertices lie in one plane`},
		{"<site name='s'/><geom type='hfield' hfield='h' contype='0' conaffinity='0' mass='0'/>",
			"<asset><hfield file='h.png' size='1 1 1 1'/></asset><sensor><rangefinder site='s'/></sensor>", `3: <hfield> "h.png": the file`},
		{fieldGeom, "<asset><hfield name='h' file='torn.png' size='1 1 1 1'/></asset>", `3: <hfield> "torn.png": the PNG file is truncated`},
		{fieldGeom, "<asset><hfield name='h' nrow='2' ncol='2' elevation='1' size='1 1 1 1'/></asset>", `3: <hfield> "h": elevation takes 4`},
	})
}

func TestLimitsAreNamed(t *testing.T) {
	checkFailures(t, []failure{
		{strings.Repeat("<body>", 300), "", "2: elements are nested deeper than the limit"},
		{strings.Repeat("<body/>", mjcf.MaxBodies), "", "2: <body>: the model has more than the limit of 1024 bodies"},
		{"<replicate count='2000'><geom size='1'/></replicate>", "", "2: <geom>: the model has more than the limit of 1024 geoms"},
		{"<replicate count='1000000000'><site/></replicate>", "", "2: <replicate>: count must be from 1 to the limit of 4096"},
		{strings.Repeat("<replicate count='4000'>", 4) + strings.Repeat("</replicate>", 4), "", "2: <replicate>: the model has more than the limit of 262144 copied elements"},
		{"<geom type='hfield' hfield='h'/>", "<asset><hfield name='h' nrow='99999' ncol='99999' size='1 1 1 1'/></asset>", `3: <hfield> "h": the model has more than the limit`},
	})
}

var refusals = []failure{
	{"<geom size='1' surfacevel='1 0 0 0 0 0'/>", "", "2: <geom>: surfacevel is not supported"},
	{"<geom size='1' fluidshape='ellipsoid'/>", "", `2: <geom>: fluidshape="ellipsoid" is not supported`},
	{"<geom type='sdf' mesh='sdf'/>", "<asset><mesh name='sdf'/></asset>", "2: <geom>: type sdf is not supported"},
	{"<joint axis='1 0 0' damping='1 2'/>", "", "2: <joint>: polynomial damping is not supported"},
	{"<geom type='mesh' mesh='ball'/>", "<asset><mesh name='ball' builtin='sphere' params='1'/></asset>", "3: <mesh>: builtin is not supported"},
	{"<flexcomp/>", "", "2: <flexcomp> in <body> is not supported"},
	{"<composite type='cable'/>", "", "2: <composite> in <body> is not supported"},
	{"", "<deformable><flex/></deformable>", "3: <flex> in <deformable> is not supported"},
	{"", "<extension><plugin plugin='mujoco.pid'/></extension>", "3: <plugin> in <extension> is not supported"},
	{"", "<option integrator='implicit'/>", `3: <option>: integrator="implicit" is not supported`},
	{"", "<option noslip_iterations='3'/>", "3: <option>: noslip_iterations is not supported"},
	{"", "<option><flag override='enable'/></option>", `3: <flag>: override="enable" is not supported`},
	{"", "<tendon><fixed armature='1'><joint joint='j' coef='1'/></fixed></tendon>", "3: <fixed>: armature is not supported"},
	{"<site name='s'/>", "<tendon><spatial><site site='s'/><geom geom='g'/><site site='s'/></spatial></tendon>", "3: <geom> in <spatial>: tendon wrapping is not supported"},
	{"", "<actuator><muscle name='m' joint='j'/></actuator><sensor><actuatorfrc actuator='m'/></sensor>", "3: <muscle> in <actuator> is not supported"},
	{"", "<actuator><general joint='j' gaintype='muscle'/></actuator>", `3: <general>: gaintype="muscle" is not supported`},
	{"", "<actuator><adhesion body='b'/></actuator>", "3: <adhesion> in <actuator> is not supported"},
	{"", "<actuator><motor cranksite='s' slidersite='s'/></actuator>", "3: <motor>: cranksite is not supported"},
	{"", "<actuator><motor joint='j' delay='1'/></actuator>", "3: <motor>: delay is not supported"},
}

func TestUnsupportedFeaturesAreNamed(t *testing.T) { checkFailures(t, refusals) }

func TestASurveyListsEveryRefusal(t *testing.T) {
	var all failure
	for _, c := range refusals {
		all.inBody, all.sections = all.inBody+c.inBody, all.sections+c.sections
	}
	path := filepath.Join(t.TempDir(), "m.xml")
	simtest.Must(t, os.WriteFile(path, []byte(document(all.inBody, all.sections)), 0o600))
	found := mjcf.Survey(path)
	if found.Model == nil {
		t.Errorf("no model: %v", found.Fault)
	}
	for _, c := range refusals {
		if !slices.ContainsFunc(found.Unsupported, func(e mjcf.Error) bool { return strings.HasPrefix(fmt.Sprint(e.Line, ": ", e.Message), c.want) }) {
			t.Errorf("%q is missing", c.want)
		}
	}
}
