package physics

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

var collisionData = filepath.Join("..", "testdata", "collision")

func collisionValues(t *testing.T, name string) []float32 {
	return simtest.Array[float32](t, filepath.Join(collisionData, "reference.npz"), name)
}

type contactPoint struct {
	distance         float64
	position, normal mgl64.Vec3
}

func contactPointOf(row []float32) contactPoint {
	return contactPoint{float64(row[0]), vec3(row[1:]), vec3(row[4:])}
}

// meeting is two geoms in one pose, with MuJoCo's contacts and ours.
type meeting struct {
	geoms     [2]int
	want, got []contactPoint
}

// loadMeetings returns the reference's poses, and a row of qpos for each.
func loadMeetings(t *testing.T, model *mjcf.Model, variant string) (meetings []meeting, qpos []float32) {
	contacts := collisionValues(t, variant+"_contacts")
	for row := range slices.Chunk(collisionValues(t, variant+"_poses"), 17) {
		m, state := meeting{geoms: [2]int{int(row[0]), int(row[1])}}, Float32s(model.Qpos0)
		for k, geom := range m.geoms {
			if body := model.Geoms[geom].Body; body > 0 {
				copy(state[7*(body-1):], row[3+7*k:][:7])
			}
		}
		for range int(row[2]) {
			m.want, contacts = append(m.want, contactPointOf(contacts)), contacts[7:]
		}
		meetings, qpos = append(meetings, m), append(qpos, state...)
	}
	return meetings, qpos
}

type contactArgs struct {
	State    State
	Counts   device.Pointer[int32]
	Contacts device.Pointer[float32]
}

// contactRow is a contact's distance, position, normal and first link.
const contactRow = 8

// findContacts returns each world's number of contacts, and rows for the first fieldTouches of them.
func findContacts(t *testing.T, d *device.Device, plan *Plan, qpos []float32) ([]int32, [][]float32) {
	count := len(qpos) / len(plan.model.Qpos0)
	program, err := plan.Program("contacts", "contacts.cu", os.DirFS("testdata"))
	simtest.Must(t, err)
	var h device.Header
	device.Declare[contactArgs](&h)
	program.Files["contacts.h"] = h.String()

	scope := d.NewScope()
	simtest.Close(t, scope)
	worlds, err := NewWorlds(scope, plan, count)
	simtest.Must(t, err)
	counts, contacts := device.Alloc[int32](scope, count), device.Alloc[float32](scope, count*fieldTouches*contactRow)
	find := device.Bind(scope.Load(t.Context(), program), "findContacts", &contactArgs{worlds.State, counts.Pointer(), contacts.Pointer()}, count)
	simtest.Must(t, scope.Err())
	simtest.Must(t, worlds.Qpos.Write(0, qpos))
	simtest.Must(t, find.Run())
	return read(t, counts), simtest.Rows(read(t, contacts), count)
}

// meet finds our contacts in the reference's poses, and sorts those by the geoms' types.
func meet(t *testing.T, d *device.Device, plan *Plan, variant string) map[[2]mjcf.GeomType][]meeting {
	meetings, qpos := loadMeetings(t, plan.model, variant)
	counts, rows := findContacts(t, d, plan, qpos)
	byTypes := map[[2]mjcf.GeomType][]meeting{}
	for i, m := range meetings {
		a, b := &plan.model.Geoms[m.geoms[0]], &plan.model.Geoms[m.geoms[1]]
		for row := range slices.Chunk(rows[i][:counts[i]*contactRow], contactRow) {
			point := contactPointOf(row)
			if int(row[7]) != plan.mounts[a.Body].Link {
				point.normal = point.normal.Mul(-1)
			}
			m.got = append(m.got, point)
		}
		types := [2]mjcf.GeomType{a.Type, b.Type}
		byTypes[types] = append(byTypes[types], m)
	}
	return byTypes
}

func deepest(points []contactPoint) (distance float64) {
	for _, point := range points {
		distance = min(distance, point.distance)
	}
	return distance
}

// tolerance is what a kind of pair must meet: so close, in such a share of the poses.
type tolerance struct{ depth, position, normal, share float64 }

// toleranceOf is tight for the pairs that both engines solve in closed form. MuJoCo's iterations
// find the normal of a curved surface only roughly, and it picks among a flat one's points in its own way.
func toleranceOf(types [2]mjcf.GeomType) tolerance {
	a, b := types[0], types[1]
	switch {
	case a == mjcf.Plane && b != mjcf.MeshGeom, isRound(a) && isRound(b), b == mjcf.Box && (a == b || isRound(a)), a == mjcf.Sphere && b == mjcf.Cylinder:
		return tolerance{2e-6, 2e-5, 1e-4, 0.9}
	case a == mjcf.HField || a == mjcf.Sphere || a == mjcf.Ellipsoid || b == mjcf.Ellipsoid:
		return tolerance{1e-5, 1e-3, 3e-2, 0.85}
	default:
		return tolerance{1e-5, 1e-3, 3e-2, 0.5}
	}
}

// matches reports whether there are as many contacts as MuJoCo's, and one like each of those.
func (m meeting) matches(within tolerance) bool {
	return len(m.got) == len(m.want) && !slices.ContainsFunc(m.want, func(want contactPoint) bool {
		return !slices.ContainsFunc(m.got, func(got contactPoint) bool {
			return math.Abs(got.distance-want.distance) < within.depth && got.position.Sub(want.position).Len() < within.position &&
				got.normal.Sub(want.normal).Len() < within.normal
		})
	})
}

func checkMeetings(t *testing.T, types [2]mjcf.GeomType, meetings []meeting) {
	within, matched := toleranceOf(types), 0
	for _, m := range meetings {
		if m.matches(within) {
			matched++
		}
		if !(math.Abs(deepest(m.got)-deepest(m.want)) < 1e-3) {
			t.Errorf("%v: the contacts are %.5f, and MuJoCo's %.5f", types, m.got, m.want)
		}
	}
	t.Logf("%v: %d of %d poses match", types, matched, len(meetings))
	if float64(matched) < within.share*float64(len(meetings)) {
		t.Errorf("%v: too few poses match within %+v", types, within)
	}
}

func TestContactsOfEveryPairAreMuJoCos(t *testing.T) {
	for _, variant := range []string{"default", "margin", "single"} {
		t.Run(variant, func(t *testing.T) {
			model, err := mjcf.Compile(filepath.Join(collisionData, "pairs.xml"))
			simtest.Must(t, err)
			model.Option.Disabled.MultiCCD = variant == "single"
			if variant == "margin" {
				for i := range model.Geoms {
					model.Geoms[i].Margin = 0.002
				}
			}
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				plan, err := NewPlan(model, d.Info.GPU != nil, Tuning{})
				simtest.Must(t, err)
				plan.float64 = variant == "single"
				byTypes := meet(t, d, plan, variant)
				if len(byTypes) != 33 {
					t.Errorf("the reference has %d pairs of types", len(byTypes))
				}
				for types, meetings := range byTypes {
					checkMeetings(t, types, meetings)
				}
			})
		})
	}
}
