package replay

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// slider has two actuators, one joint, and a timestep of 0.01.
func slider(t testing.TB) *mjcf.Model {
	t.Helper()
	model, err := mjcf.CompileFS(fstest.MapFS{"m.xml": {Data: []byte(`<mujoco><option timestep="0.01"/>
		<worldbody><body><joint name="z" type="slide"/><geom size="1"/></body></worldbody>
		<actuator><motor joint="z"/><motor joint="z"/></actuator>
		<keyframe><key qpos="7" qvel="8" ctrl="9 9"/></keyframe></mujoco>`)}}, "m.xml")
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func npy(kind, fortran, shape string, values any) []byte {
	var order binary.ByteOrder = binary.LittleEndian
	if kind[0] == '>' {
		order = binary.BigEndian
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", kind, fortran, shape)
	file := append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), header...)
	file, _ = binary.Append(file, order, values)
	return file
}

func doubles(shape string, values ...float64) []byte { return npy("<f8", "False", shape, values) }

type arrays map[string][]byte

// with returns a valid replay of three rows, with some arrays replaced or, by nil, removed.
func with(changes arrays) []byte {
	all := arrays{"ctrl": doubles("3, 2", 1, 2, 3, 4, 5, 6), "times": doubles("4,", 1, 1.03125, 1.0625, 1.125)}
	maps.Copy(all, changes)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name] != nil {
			entry, _ := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy"}) // a Buffer takes everything
			_, _ = entry.Write(all[name])
		}
	}
	_ = archive.Close()
	return file.Bytes()
}

func mustRead(t *testing.T, file []byte) *Replay {
	t.Helper()
	r, err := read(bytes.NewReader(file), int64(len(file)), slider(t))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestControlsAreHeldBetweenTheirTimes(t *testing.T) {
	for name, c := range map[string]struct {
		times []byte
		want  []float64
	}{
		"with an end":     {doubles("4,", 0, 0.03, 0.045, 0.07), []float64{1, 1, 1, 3, 3, 5, 5}},
		"without one":     {doubles("3,", 0.1, 0.11, 0.13), []float64{1, 3, 3, 5, 5}},
		"rounded upwards": {npy("<f4", "False", "3,", []float32{100, 100.01, 100.05}), []float64{1, 3, 3, 3, 3, 5, 5, 5, 5}},
		"finer than dt":   {doubles("4,", 0, 0.004, 0.008, 0.02), []float64{1, 5}},
	} {
		r := mustRead(t, with(arrays{"times": c.times}))
		var got []float64
		for step := range r.Steps() {
			got = append(got, r.Controls(step)[0])
		}
		if after := r.Controls(1000); !slices.Equal(got, c.want) || !slices.Equal(after, []float64{5, 6}) {
			t.Errorf("%s: got %v and then %v, want %v", name, got, after, c.want)
		}
	}
}

func TestTheHashFollowsTheNumbersAndNotTheirPacking(t *testing.T) {
	plain := mustRead(t, with(nil)).Hash
	for _, ctrl := range [][]byte{
		npy("<f4", "False", "3, 2", []float32{1, 2, 3, 4, 5, 6}), npy(">f8", "True", "3, 2", []float64{1, 3, 5, 2, 4, 6}),
	} {
		if hash := mustRead(t, with(arrays{"ctrl": ctrl, "unused": []byte("anything")})).Hash; hash != plain {
			t.Errorf("%q has the hash %s, not %s", ctrl, hash, plain)
		}
	}
	seen := map[string]bool{plain: true}
	for _, change := range []arrays{
		{"ctrl": doubles("3, 2", 1, 2, 3, 4, 5, 7)}, {"times": doubles("4,", 1, 1.03125, 1.0625, 2)},
		{"qpos": doubles("1, 1", 1)}, {"qvel": doubles("1, 1", 1)},
	} {
		hash := mustRead(t, with(change)).Hash
		if seen[hash] {
			t.Errorf("changing %v keeps a hash", slices.Collect(maps.Keys(change)))
		}
		seen[hash] = true
	}
}

func TestTheKeyframeStartsAReplayWithoutPositions(t *testing.T) {
	key := slider(t).Keyframes[0]
	for want, change := range map[string]arrays{
		"1 [7] [8] [9 9]": nil, "1 [7] [3] [9 9]": {"qvel": doubles("1,", 3)}, "1 [2] [0] [0 0]": {"qpos": doubles("2, 1", 2, math.NaN())},
	} {
		start := mustRead(t, with(change)).Start(key)
		if got := fmt.Sprint(start.Time, start.Qpos, start.Qvel, start.Ctrl); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func faultyFiles() map[string][]byte {
	var huge bytes.Buffer
	archive := zip.NewWriter(&huge)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "ctrl.npy", UncompressedSize64: MaxArrayBytes + 1})
	_ = archive.Close()
	return map[string][]byte{
		"not a whole npz file":                     with(nil)[:200],
		"ctrl: an array is at most 256 MiB":        huge.Bytes(),
		"needs the arrays ctrl and times":          with(arrays{"times": nil}),
		"ctrl: its header is not":                  with(arrays{"ctrl": []byte("\x93NUMPY\x02\x00\xff\xff\xff\xff")}),
		`times: its type is "<i8"`:                 with(arrays{"times": npy("<i8", "False", "3,", []int64{0, 1, 2})}),
		"(2000000000, 2) needs 32000000000 bytes":  with(arrays{"ctrl": doubles("2000000000, 2", 1)}),
		"ctrl has the shape (2, 3), and the model": with(arrays{"ctrl": doubles("2, 3", 1, 2, 3, 4, 5, 6)}),
		"ctrl has the shape (0, 2)":                with(arrays{"ctrl": doubles("0, 2")}),
		"3 rows of ctrl need (3) or (4)":           with(arrays{"times": doubles("2,", 0, 1)}),
		"times[2] is 1 after 1":                    with(arrays{"times": doubles("3,", 0, 1, 1)}),
		"times[0] is NaN":                          with(arrays{"times": doubles("3,", math.NaN(), 1, 2)}),
		"ctrl[2, 1] is NaN":                        with(arrays{"ctrl": doubles("3, 2", 1, 2, 3, 4, 5, math.NaN())}),
		"qvel[0, 0] is 1e+300":                     with(arrays{"qvel": doubles("1, 1", 1e300)}),
		"rows of nq = 1":                           with(arrays{"qpos": doubles("1, 2", 0, 0)}),
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for want, file := range faultyFiles() {
		if _, err := read(bytes.NewReader(file), int64(len(file)), slider(t)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The arrays are fuzzed apart from their archive too, whose checksums would turn most changes away.
func FuzzRead(f *testing.F) {
	for _, file := range faultyFiles() {
		f.Add(file, doubles("3, 2", 1, 2, 3, 4, 5, 6), npy(">f4", "True", "3,", []float32{0, 1, 2}), doubles("1,", 1))
	}
	model := slider(f)
	f.Fuzz(func(t *testing.T, whole, ctrl, times, qpos []byte) {
		for _, file := range [][]byte{whole, with(arrays{"ctrl": ctrl, "times": times, "qpos": qpos})} {
			r, err := read(bytes.NewReader(file), int64(len(file)), model)
			if err != nil {
				continue
			}
			start := r.Start(model.Rest())
			used := slices.Concat(r.Controls(0), r.Controls(r.Steps()), start.Qpos, start.Qvel)
			if r.Steps() < 1 || len(used) != 6 || slices.ContainsFunc(used, func(x float64) bool { return !isSound(x) }) {
				t.Errorf("accepted %d steps with the numbers %v", r.Steps(), used)
			}
		}
	})
}
