package physics

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

func compileScene(t *testing.T, elements string) *mjcf.Model {
	t.Helper()
	path := filepath.Join(t.TempDir(), "scene.xml")
	simtest.Must(t, os.WriteFile(path, []byte("<mujoco>"+elements+"</mujoco>"), 0o600))
	model, err := mjcf.Compile(path)
	simtest.Must(t, err)
	return model
}

// The expected pairs are those between which MuJoCo makes contacts.
func TestPairsPassMuJoCosFilters(t *testing.T) {
	const bodies = `<worldbody>
		<geom name="a" size="1"/>
		<body mocap="true" pos=".1 0 0"><geom name="b" size="1"/>
			<body name="child" pos=".1 0 0"><joint/><geom name="c" size="1"/>
				<body name="grandchild" pos=".1 0 0"><joint/><geom name="d" size="1"/></body>
			</body>
		</body>
	</worldbody>`
	for _, c := range []struct{ settings, want string }{
		{"", "ac ad bd"},
		{`<option><flag filterparent="disable"/></option>`, "ac ad bc bd cd"},
		{`<option><flag contact="disable"/></option><contact><pair geom1="c" geom2="d"/></contact>`, ""},
		{`<option><flag constraint="disable"/></option>`, ""},
		{`<contact><exclude body1="grandchild" body2="world"/></contact>`, "ac bd"},
		{`<contact><pair geom1="c" geom2="a"/><pair geom1="d" geom2="c"/><exclude body1="child" body2="grandchild"/></contact>`, "ac ad bd cd"},
	} {
		model := compileScene(t, bodies+c.settings)
		listed, err := listPairs(model)
		simtest.Must(t, err)
		var names []string
		for _, touching := range listed {
			ids := unordered(touching.Geoms)
			names = append(names, model.Geoms[ids[0]].Name+model.Geoms[ids[1]].Name)
		}
		slices.Sort(names)
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("with %q the pairs are %q, not %q", c.settings, got, c.want)
		}
	}
}

func TestTooManyPairsAreRefused(t *testing.T) {
	body := `<body><freejoint/>` + strings.Repeat(`<geom size="1"/>`, 400) + `</body>`
	_, err := NewPlan(compileScene(t, "<worldbody>"+body+body+"</worldbody>"), false, Tuning{})
	if want := fmt.Sprint("scene.xml:1: more than the limit of ", MaxPairs); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v", err)
	}
}

// Each case has more near pairs, or more prisms, than the list of candidates holds.
func TestCrowdsHaveAllTheirContacts(t *testing.T) {
	cubes := strings.Repeat(`<geom type="box" size=".1 .1 .1"/>`, 20)
	balls := strings.Repeat(`<geom size=".1"/>`, 20)
	slab := `<body pos="0 0 .099"><freejoint/><geom type="box" size=".8 .8 .1" contype="0"/></body>`
	for name, c := range map[string]struct {
		elements string
		want     int32
	}{
		"two sets of cubes, face to face at eight points": {`<worldbody>` + cubes + `<body pos="0 0 .19" euler="0 0 45"><freejoint/>` + cubes + `</body></worldbody>`, 400 * 8},
		"two sets of balls": {`<worldbody>` + balls + `<body pos="0 0 .19"><freejoint/>` + balls + `</body></worldbody>`, 400},
		"slabs on a field, up to MuJoCo's limit for each": {
			`<asset><hfield name="flat" nrow="20" ncol="20" size="1 1 .1 .3"/></asset>
			<worldbody><geom type="hfield" hfield="flat"/>` + strings.Repeat(slab, 3) + `</worldbody>`, 3 * 50,
		},
	} {
		t.Run(name, func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				plan, err := NewPlan(compileScene(t, c.elements), d.Info.GPU != nil, Tuning{})
				simtest.Must(t, err)
				if counts, _ := findContacts(t, d, plan, Float32s(plan.model.Qpos0)); counts[0] != c.want || int(c.want) > plan.maxContacts {
					t.Errorf("there are %d contacts, with room for %d, and should be %d", counts[0], plan.maxContacts, c.want)
				}
			})
		})
	}
}
