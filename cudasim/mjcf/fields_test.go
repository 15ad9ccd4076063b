package mjcf_test

import (
	"compress/gzip"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// fields holds the flat arrays that testdata/fields.py wrote for one model.
type fields map[string][]float64

func flat(value any) []float64 {
	switch v := value.(type) {
	case float64:
		return []float64{v}
	case [][]float64:
		return slices.Concat(v...)
	}
	return value.([]float64)
}

// tolerance is looser for what follows from principal axes, which MuJoCo finds by an iteration that stops near 1e-6.
func tolerance(name string, m *mjcf.Model) float64 {
	fromAxes := []string{"body_iquat", "body_inertia", "stat.meaninertia", "dof_M0", "actuator_biasprm", "jnt_stiffness", "dof_damping", "mesh_vert"}
	switch {
	case slices.Contains(fromAxes, name), strings.HasSuffix(name, "invweight0"):
		return 1e-5
	case len(m.Meshes) > 0 && slices.Contains([]string{"geom_pos", "geom_quat", "geom_size", "body_mass", "body_ipos"}, name):
		return 1e-5
	}
	return 1e-12
}

// same fails at the first value that is off by more than the tolerance, relative to the largest of its row.
func same(t *testing.T, name string, got any, want []float64, tolerance float64) {
	t.Helper()
	values, width := flat(got), 1
	if len(values) != len(want) {
		t.Errorf("%s has %d values, not %d", name, len(values), len(want))
		return
	}
	if rows, is := got.([][]float64); is && len(values) > 0 {
		width = len(rows[0])
	}
	for at := 0; at < len(want); at += width {
		got, want := values[at:][:width], want[at:][:width]
		floor := map[bool]float64{true: 1e-9, false: 1}[name == "body_mass" || name == "body_inertia"]
		if scale := max(floor, slices.Max(want), -slices.Min(want)); !(simtest.Distance(got, want) <= tolerance*scale) {
			t.Errorf("%s[%d] is %.12g, not %.12g", name, at/width, got, want)
			return
		}
	}
}

func TestCompiledModelsEqualMuJoCos(t *testing.T) {
	for group, path := range map[string]string{"own": "testdata/fields.json.gz", "external": "../../build/reference/fields.json.gz"} {
		t.Run(group, func(t *testing.T) {
			file, err := os.Open(path)
			if err != nil && group == "external" {
				t.Skip(err)
			}
			simtest.Must(t, err)
			simtest.Close(t, file)
			text, err := gzip.NewReader(file)
			simtest.Must(t, err)
			var models map[string]fields
			simtest.Must(t, json.NewDecoder(text).Decode(&models))
			for name, want := range models {
				t.Run(filepath.Base(name), func(t *testing.T) {
					model, err := mjcf.Compile(filepath.Join(filepath.Dir(path), name))
					simtest.Must(t, err)
					for name, got := range model.Arrays() {
						same(t, name, got, want[name], tolerance(name, model))
					}
					if !t.Failed() {
						checkDerived(t, model, want)
						checkAppearance(t, model, want)
					}
				})
			}
		})
	}
}

// checkDerived compares the parts of a model that Arrays leaves out.
func checkDerived(t *testing.T, m *mjcf.Model, want fields) {
	var poses []float64
	for _, p := range m.Poses(want["moved_qpos"]) {
		poses = append(poses, p.Pos[0], p.Pos[1], p.Pos[2], p.Quat.W, p.Quat.V[0], p.Quat.V[1], p.Quat.V[2])
	}
	same(t, "poses", poses, want["moved_poses"], 1e-9)
	for i, mesh := range m.Meshes {
		var volume float64
		for _, face := range mesh.Hull {
			volume += mesh.Vertices[face[0]].Cross(mesh.Vertices[face[1]]).Dot(mesh.Vertices[face[2]]) / 6
		}
		if mesh.Hull != nil && !(math.Abs(volume/math.Abs(want["hull_volume"][i])-1) < 1e-5) {
			t.Errorf("the hull of %s holds %g, not %g", mesh.Name, volume, want["hull_volume"][i])
		}
	}
	for i, body := range m.Bodies {
		if i > 0 && body.Simple != (want["body_simple"][i] > 0) {
			t.Errorf("body %d: Simple is %t", i, body.Simple)
		}
	}
	for i, geom := range m.Geoms {
		if geom.Invisible != (want["invisible"][i] == 1) {
			t.Errorf("geom %d: Invisible is %t", i, geom.Invisible)
		}
	}
	objectTypes := map[mjcf.ObjectType]float64{"body": 1, "xbody": 2, "joint": 3, "geom": 5, "site": 6, "camera": 7, "tendon": 18, "actuator": 19}
	for _, s := range m.Sensors {
		i := slices.Index(want["sensor_adr"], float64(s.Address))
		same(t, "sensor_cutoff", s.Cutoff, want["sensor_cutoff"][i:][:1], 0)
		for role, object := range map[string]mjcf.Object{"sensor_obj": s.Object, "sensor_ref": s.Reference} {
			same(t, role+"type", objectTypes[object.Type], want[role+"type"][i:][:1], 0)
			if object.Type != "" {
				same(t, role+"id", float64(object.Index), want[role+"id"][i:][:1], 0)
			}
		}
	}
}
