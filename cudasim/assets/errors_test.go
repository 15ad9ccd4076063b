package assets

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

func TestBadWritesChangeNothing(t *testing.T) {
	eachYard(t, func(t *testing.T, y *yard) {
		const position, pose = "write_joint_position_to_sim", "write_root_link_pose_to_sim"
		ones := func(numbers int, shape ...int) []Tensor {
			return []Tensor{y.tensor(t, array{shape, slices.Repeat([]float32{1}, numbers)})}
		}
		all, two, pair := Selector{}, List([]int{0, 1}), ones(4, 2, 2)
		unchecked := yardAssets["robot"]
		unchecked.SkipShapeChecks = true
		robots, memory := []*Asset{y.assets["robot"], y.newAsset(t, unchecked)}, y.memory(t)
		for _, c := range []struct {
			method          string
			worlds, entries Selector
			inputs          []Tensor
			text            string
		}{
			{position, List([]int{0, 5}), two, pair, "world index 5 is out of range: there are 5"},
			{position, two, List([]int{0, -1}), pair, "joint index -1 is out"},
			{position, Int32s(onDevice[int32](t, y, 0, 5)), two, pair, "world index 5 is out"},
			{position, Int32s(onDevice[int32](t, y, math.MinInt32, 1)), two, pair, "world index -2147483648 is out"},
			{position, Int64s(onDevice[int64](t, y, 0, 1<<32)), two, pair, "world index 4294967296 is out"},
			{position, two, Int32s(onDevice[int32](t, y, 0, 4)), pair, "joint index 4 is out of range: there are 4"},
			{position, all, Int64s(onDevice[int64](t, y, 0, -1)), ones(10, 5, 2), "joint index -1 is out"},
			{pose, Int64s(onDevice[int64](t, y, 0, 1, 2, 3, 9)), all, ones(35, 5, 7), "world index 9 is out"},
			{position, List(make([]int, 6)), two, ones(12, 6, 2), "6 world indices are too many"},
			{position, Mask(onDevice(t, y, true, true)), two, pair, "world mask has 2 flags, not 5"},
			{position, two, Mask(onDevice(t, y, true, true)), pair, "joint mask has 2 flags, not 4"},
			{position, two, two, ones(3, 2, 2), "position: a buffer of 3 numbers is too small"},
			{position, two, two, []Tensor{{Shape: []int{2, 2}}}, "too small"},
			{"write_joint_state_to_sim", two, two, slices.Concat(pair, ones(1, 2, 2)), "velocity: a buffer of 1"},
			{"write_joint_state_to_sim", two, two, pair, "takes 2 inputs, not 1"},
			{pose, two, two, ones(14, 2, 7), "selects worlds alone"},
			{"write_body_pose_to_sim", two, two, pair, "the articulation has no method"},
		} {
			for _, robot := range robots {
				wantError(t, robot.Write(c.method, c.worlds, c.entries, c.inputs...), c.text)
			}
		}
		wantError(t, robots[0].Write(position, two, two, ones(4, 4)...), "position: the shape is [4], not [2 2]")
		wantError(t, robots[0].Write(position, two, two, ones(20, 5, 4)...), "the shape is [5 4], not [2 2]")
		wantError(t, y.assets["arm"].Write(pose, two, all, ones(14, 2, 7)...), `"stand" has no free joint`)
		simtest.Must(t, robots[0].Write(position, List(nil), all, ones(0, 0, 4)...))
		if changed := changedWorlds(memory, y.memory(t)); changed != nil {
			t.Errorf("the worlds %v changed", changed)
		}

		// A dropped write is reported once, and does not hold up the next.
		simtest.Must(t, robots[1].Submit(position, Int32s(onDevice[int32](t, y, 0, 7)), two, pair...))
		simtest.Must(t, robots[1].Submit(position, Int32s(onDevice[int32](t, y, 2, 3)), two, ones(4, 4)...))
		wantError(t, robots[1].Wait(), "world index 7")
		simtest.Must(t, robots[1].Wait())
		if changed := changedWorlds(memory, y.memory(t)); !slices.Equal(changed, []int{2, 3}) {
			t.Errorf("the worlds %v changed", changed)
		}
	})
}

func TestWhatThePlanDoesNotVaryIsReadOnly(t *testing.T) {
	eachYard(t, func(t *testing.T, y *yard) {
		want := get(t, y.assets["robot"], "joint_stiffness")
		plan, err := physics.NewPlan(y.Model, y.device.Info.Lanes, physics.Tuning{})
		simtest.Must(t, err)
		worlds, err := physics.NewWorlds(y.scope, plan, y.Count)
		simtest.Must(t, errors.Join(err, worlds.SetAll(y.Model.Keyframes[0])))
		robot, err := New(t.Context(), y.device, worlds, yardAssets["robot"])
		simtest.Must(t, err)
		simtest.Close(t, robot)
		simtest.Near(t, "joint_stiffness", get(t, robot, "joint_stiffness").values, want.values, 0)
		simtest.Near(t, "root_state_w", get(t, robot, "root_state_w").values, y.mujoco["robot/default_root_state"].values, 1e-6)
		wantError(t, robot.Write("write_joint_stiffness_to_sim", Selector{}, Selector{}, y.tensor(t, want)), "does not vary DRIVE_STIFFNESS")
		_, err = robot.Get("joint_pos_target")
		wantError(t, err, "does not vary POSITION_TARGET")
	})
}

func TestAnAssetMustFitItsModel(t *testing.T) {
	yard, err := mjcf.Compile("testdata/yard.xml")
	simtest.Must(t, err)
	for text, config := range map[string]Config{
		`no body "nobody"`:                      {Roots: []string{"nobody"}},
		`yard.xml:17: "thigh" cannot be a root`: {Roots: []string{"thigh"}},
		`"stand" needs a free joint`:            {Kind: RigidObject, Roots: []string{"stand"}},
		"yard.xml:18: the rigid object":         {Kind: Collection, Roots: []string{"trunk"}},
		`"brick" is named twice`:                {Kind: Collection, Roots: []string{"brick", "brick"}},
		"cannot have 2 roots":                   {Roots: []string{"trunk", "stand"}},
		"must name each":                        {Roots: []string{"stand"}, JointOrder: []string{"elbow", "elbow"}},
	} {
		_, err := newLayout(yard, config)
		wantError(t, err, text)
	}
	crane, err := mjcf.Compile(simtest.Own("rigged").Path)
	simtest.Must(t, err)
	_, err = newLayout(crane, Config{Roots: []string{"plinth"}})
	wantError(t, err, "crane.xml:34: a ball joint")
}
