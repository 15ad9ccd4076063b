package assets

import (
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/physics"
)

func TestTheTablesHaveIsaacLabsSizes(t *testing.T) {
	for kind, want := range map[Kind][3]int{Articulation: {24, 20, 73}, RigidObject: {13, 7, 47}, Collection: {13, 7, 82}} {
		names, masked := map[string]bool{}, 0
		for _, p := range Properties(kind) {
			names[p.Name] = true
		}
		for _, m := range Methods(kind) {
			if m.Mask {
				masked++
			}
		}
		if got := [3]int{len(Methods(kind)), masked, len(names)}; got != want || len(names) != len(Properties(kind)) {
			t.Errorf("the %s has %v methods, mask methods and properties, not %v", kind, got, want)
		}
	}
}

func TestTheDefaultScenesAreValid(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		for kind, size := range map[Kind][2]int{Articulation: {12, 11}, RigidObject: {1, 0}, Collection: {4, 0}} {
			scene, err := NewScene(t.Context(), d, SceneConfig{Kind: kind, Worlds: 5, Bodies: size[0], Joints: size[1]})
			simtest.Must(t, err)
			simtest.Close(t, scene)
			simtest.Must(t, scene.Validate())
			// With the forces going astray, the check must fail.
			scene.stores[physics.Wrench] = scene.stores[physics.Inertia]
			if err := scene.Validate(); err == nil {
				t.Errorf("a broken %s is valid", kind)
			}
		}
	})
}

func TestScenesHaveTheirSizes(t *testing.T) {
	for _, c := range []SceneConfig{
		{Bodies: 1}, {Bodies: 9, Joints: 2}, {Bodies: 3, Joints: 12}, {Bodies: 4, Joints: 7}, {Bodies: MaxSceneBodies, Joints: MaxSceneJoints},
		{Kind: Collection, Bodies: MaxSceneObjects},
	} {
		model, roots, err := c.model()
		simtest.Must(t, err)
		l, err := newLayout(model, Config{Kind: c.Kind, Roots: roots})
		simtest.Must(t, err)
		if l.Count(Bodies) != c.Bodies || l.Count(Joints) != c.Joints {
			t.Errorf("%+v has %d bodies and %d joints", c, l.Count(Bodies), l.Count(Joints))
		}
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, not one with %q", err, text)
	}
}

func TestImpossibleScenesAreRefused(t *testing.T) {
	for c, text := range map[SceneConfig]string{
		{Worlds: 0, Bodies: 1}:                              "num_instances must be",
		{Worlds: 1, Bodies: 0}:                              "num_bodies must be from 1 to 256",
		{Worlds: 1, Bodies: 1, Joints: 1}:                   "num_joints 1 is too many for num_bodies 1",
		{Worlds: 1, Bodies: 3, Joints: 13}:                  "num_joints 13 is too many",
		{Worlds: 1, Bodies: 200, Joints: 199}:               "num_joints must be from 0 to 128",
		{Kind: RigidObject, Worlds: 1, Bodies: 2}:           "num_bodies must be 1",
		{Kind: Collection, Worlds: 1, Bodies: 171}:          "num_bodies must be from 1 to 170",
		{Kind: Collection, Worlds: 1, Bodies: 2, Joints: 1}: "num_joints must be 0",
	} {
		wantError(t, c.Check(), text)
	}
}

func TestBothIndexWidthsScatterAlike(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		k, err := NewIndexKernel(t.Context(), d, 40, 3, 38)
		simtest.Must(t, err)
		simtest.Close(t, k)
		simtest.Must(t, k.Check())
		k.args.Velocity = k.args.Position
		wantError(t, k.Check(), "wrong values")
		_, err = NewIndexKernel(t.Context(), d, 4, 3, 5)
		wantError(t, err, "5 of 4 worlds")
	})
}

func TestKernelsCompileForEveryGPU(t *testing.T) {
	model, roots, err := SceneConfig{Bodies: 12, Joints: 11}.model()
	simtest.Must(t, err)
	plan, err := physics.NewPlan(model, true, physics.Tuning{}, physics.AllParameters()...)
	simtest.Must(t, err)
	l, err := newLayout(model, Config{Roots: roots})
	simtest.Must(t, err)
	for _, build := range []func() (device.Program, error){indexProgram, plan.SimProgram, func() (device.Program, error) { return l.program(plan) }} {
		program, err := build()
		simtest.Must(t, err)
		simtest.CompileForGPUs(t, program)
	}
}
