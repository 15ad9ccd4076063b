package assets

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npz"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
)

const yardWorlds = 5

var yardAssets = map[string]Config{
	"robot": {
		Roots: []string{"trunk"}, SoftLimitFactor: 0.8,
		BodyOrder: []string{"tail", "thigh", "trunk", "shin", "brace"}, JointOrder: []string{"knee", "wag", "hip_pitch", "hip_roll"},
	},
	"arm":     {Roots: []string{"stand"}, SoftLimitFactor: 0.8},
	"brick":   {Kind: RigidObject, Roots: []string{"brick"}},
	"objects": {Kind: Collection, Roots: []string{"brick", "crate"}},
}

// array is a tensor on the host.
type array struct {
	shape  []int
	values []float32
}

// yard is testdata/yard.xml on a device, with what yard.py had MuJoCo compute.
type yard struct {
	*physics.Sim
	device *device.Device
	scope  *device.Scope
	assets map[string]*Asset
	mujoco map[string]array
}

func eachYard(t *testing.T, test func(t *testing.T, y *yard)) {
	model, err := mjcf.Compile("testdata/yard.xml")
	simtest.Must(t, err)
	archive, err := npz.Open("testdata/yard.npz")
	simtest.Must(t, err)
	simtest.Close(t, archive)
	mujoco := map[string]array{}
	for _, key := range archive.Keys() {
		a := array{shape: archive.Header(key).Descr.Shape}
		simtest.Must(t, archive.Read(key, &a.values))
		mujoco[strings.TrimSuffix(key, ".npy")] = a
	}
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		y := &yard{device: d, scope: d.NewScope(), assets: map[string]*Asset{}, mujoco: mujoco}
		simtest.Close(t, y.scope)
		y.Sim, err = physics.New(t.Context(), d, model, physics.Config{Worlds: yardWorlds, Varying: physics.AllParameters()})
		simtest.Must(t, err)
		simtest.Close(t, y.Sim)
		for name, config := range yardAssets {
			y.assets[name] = y.newAsset(t, config)
		}
		y.reset(t)
		test(t, y)
	})
}

func (y *yard) newAsset(t *testing.T, config Config) *Asset {
	t.Helper()
	a, err := New(t.Context(), y.device, y.Worlds, config)
	simtest.Must(t, err)
	simtest.Close(t, a)
	return a
}

func onDevice[T any](t *testing.T, y *yard, values ...T) device.Buffer[T] {
	t.Helper()
	buffer := device.Upload(y.scope, values)
	simtest.Must(t, y.scope.Err())
	return buffer
}

func (y *yard) tensor(t *testing.T, a array) Tensor {
	return Tensor{Data: onDevice(t, y, a.values...), Shape: a.shape}
}

// reset gives the worlds MuJoCo's states and inertias.
func (y *yard) reset(t *testing.T) {
	t.Helper()
	simtest.Must(t, errors.Join(y.Qpos.Write(0, y.mujoco["qpos"].values), y.Qvel.Write(0, y.mujoco["qvel"].values),
		y.WarmStart.Write(0, y.mujoco["qacc"].values), y.ResetParameters()))
	for name, a := range y.assets {
		for method, property := range map[string]string{"set_masses": "body_mass", "set_coms": "body_com_pose_b", "set_inertias": "body_inertia"} {
			simtest.Must(t, a.Write(method, Selector{}, Selector{}, y.tensor(t, y.mujoco[name+"/"+property])))
		}
	}
}

// memory returns all that the physics keeps of each world.
func (y *yard) memory(t *testing.T) [][]float32 {
	t.Helper()
	rows := make([][]float32, y.Count)
	for _, buffer := range []device.Buffer[float32]{y.Qpos, y.Qvel, y.WarmStart, y.Parameters} {
		values, err := buffer.ReadAll()
		simtest.Must(t, err)
		for world, row := range simtest.Rows(values, y.Count) {
			rows[world] = append(rows[world], row...)
		}
	}
	return rows
}

func get(t *testing.T, a *Asset, property string) array {
	t.Helper()
	tensor, err := a.Get(property)
	simtest.Must(t, err)
	values, err := tensor.Read()
	simtest.Must(t, err)
	return array{tensor.Shape, values}
}

func getAll(t *testing.T, a *Asset) map[string]array {
	t.Helper()
	all := map[string]array{}
	for _, p := range Properties(a.config.Kind) {
		all[p.Name] = get(t, a, p.Name)
	}
	return all
}

func TestPropertiesAgreeWithMuJoCo(t *testing.T) {
	eachYard(t, func(t *testing.T, y *yard) {
		unseen := maps.Clone(y.mujoco)
		for name, a := range y.assets {
			for property, got := range getAll(t, a) {
				key := name + "/" + property
				if want := y.mujoco[key]; !slices.Equal(got.shape, want.shape) {
					t.Errorf("%s has the shape %v, not %v", key, got.shape, want.shape)
				}
				simtest.Near(t, key, got.values, y.mujoco[key].values, 1e-5)
				delete(unseen, key)
			}
		}
		if missing := slices.Sorted(maps.Keys(unseen)); !slices.Equal(missing, []string{"qacc", "qpos", "qvel"}) {
			t.Errorf("the assets lack %v", missing)
		}
	})
}

func TestPropertiesAreKeptUntilAStepOrAnyAssetsWrite(t *testing.T) {
	eachYard(t, func(t *testing.T, y *yard) {
		brick, velocities := y.assets["brick"], y.tensor(t, y.mujoco["objects/body_link_vel_w"])
		for name, change := range map[string]func() error{
			"a step":  y.Step,
			"a reset": func() error { return y.SetAll(y.Model.Rest()) },
			"a write": func() error {
				return y.assets["objects"].Write("write_body_link_velocity_to_sim", Selector{}, Selector{}, velocities)
			},
		} {
			y.reset(t)
			before := get(t, brick, "root_link_lin_vel_w").values
			simtest.Must(t, y.Qvel.Write(0, slices.Repeat([]float32{7}, y.Qvel.Len())))
			simtest.Near(t, "the kept velocity", get(t, brick, "root_link_lin_vel_w").values, before, 0)
			simtest.Must(t, errors.Join(y.Qvel.Write(0, make([]float32, y.Qvel.Len())), velocities.Data.Write(0, []float32{9}), change()))
			qvel, err := y.Qvel.ReadAll()
			simtest.Must(t, err)
			want := slices.Concat(mapped(simtest.Rows(qvel, y.Count), func(row []float32) []float32 { return row[len(row)-6:][:3] })...)
			simtest.Near(t, "the velocity after "+name, get(t, brick, "root_link_lin_vel_w").values, want, 1e-6)
		}
	})
}

func TestFindersMatchWholeNames(t *testing.T) {
	eachYard(t, func(t *testing.T, y *yard) {
		robot := y.assets["robot"]
		found, err := robot.Find(Joints, "hip|hip_.*", "knee")
		simtest.Must(t, err)
		if !slices.Equal(found.IDs, []int{0, 2, 3}) || !slices.Equal(found.Names, []string{"knee", "hip_pitch", "hip_roll"}) {
			t.Errorf("found %v", found)
		}
		for pattern, text := range map[string]string{"hip": `"hip" matches no joint`, "(": "missing closing )"} {
			_, err = robot.Select(Joints, pattern)
			wantError(t, err, text)
		}
		for _, round := range []float32{1, 2, 3} {
			if round == 3 {
				robot.ForgetSelectors()
			}
			selector, err := robot.Select(Bodies, "t[hr].*")
			simtest.Must(t, errors.Join(err, robot.Write("set_masses", List([]int{0}), selector, y.tensor(t, array{[]int{1, 2}, []float32{round, 9}}))))
			simtest.Near(t, "the masses", get(t, robot, "body_mass").values[1:3], []float32{round, 9}, 0)
		}
	})
}
