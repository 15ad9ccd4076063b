// Package simtest is what the simulator's tests share: devices, models and MuJoCo's values.
package simtest

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npz"

	"github.com/simbench/simbench/cudasim/device"
)

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Close closes c when the test ends.
func Close(t testing.TB, c interface{ Close() error }) {
	t.Cleanup(func() { Must(t, c.Close()) })
}

// EachDevice runs a subtest on the CPU and, where there is a GPU, one on that.
// With SIMBENCH_GPU_ONLY set, only the GPU is tested, and its absence is a failure.
// With SIMBENCH_LANES set, the CPU runs the physics with a GPU's teams.
func EachDevice(t *testing.T, test func(t *testing.T, d *device.Device)) {
	names := []string{"cpu", "cuda"}
	gpuOnly := os.Getenv("SIMBENCH_GPU_ONLY") != ""
	if gpuOnly {
		names = names[1:]
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			if _, err := device.GPUs(); name == "cuda" && err != nil && !gpuOnly {
				t.Skip(err)
			}
			d, err := device.Open(name, device.Options{EmulateLanes: os.Getenv("SIMBENCH_LANES") != ""})
			Must(t, err)
			Close(t, d)
			test(t, d)
		})
	}
}

// Architectures has one of each supported generation of GPU.
var Architectures = []int{80, 90, 120}

// CompileForGPUs compiles a program for all Architectures.
func CompileForGPUs(t *testing.T, program device.Program) {
	t.Helper()
	for _, architecture := range Architectures {
		CompileFor(t, architecture, program)
	}
}

// CompileFor fails on a warning too. Without NVRTC it skips, unless SIMBENCH_NVRTC names one.
func CompileFor(t *testing.T, architecture int, program device.Program) {
	t.Helper()
	nvrtc, err := device.FindNVRTC(13, architecture)
	if err != nil && os.Getenv("SIMBENCH_NVRTC") == "" {
		t.Skip("no NVRTC")
	}
	Must(t, err)
	_, log, err := nvrtc.Compile(program)
	Must(t, err)
	if strings.Contains(log, "warning") {
		t.Errorf("sm_%d: %s", architecture, log)
	}
}

// root is the top of the repository. Tests run two folders below it.
var root = filepath.Join("..", "..")

// Case is a model with MuJoCo's values for it.
type Case struct {
	Name, Path string
	reference  string
}

// Own returns a built-in robot or a test model by name.
func Own(name string) Case {
	path := filepath.Join(root, "cudasim", "tasks", "builtin", name+".xml")
	if _, err := os.Stat(path); err != nil {
		path = filepath.Join(root, "cudasim", "testdata", "models", name+".xml")
	}
	return Case{name, path, filepath.Join(root, "cudasim", "testdata", "reference", name+".npz")}
}

// EachCase runs a subtest for each model. Other people's models are skipped where they, or the
// values that `make external-reference` computes for them, are absent.
func EachCase(t *testing.T, test func(t *testing.T, c Case)) {
	references, err := filepath.Glob(filepath.Join(root, "cudasim", "testdata", "reference", "*.npz"))
	Must(t, err)
	for _, reference := range references {
		name := strings.TrimSuffix(filepath.Base(reference), ".npz")
		t.Run(name, func(t *testing.T) { test(t, Own(name)) })
	}
	for _, file := range externalModels {
		name := strings.ReplaceAll(file, "/", "-")
		t.Run(name, func(t *testing.T) {
			test(t, Case{name, Shared(t, "models/"+file+".xml"), present(t, filepath.Join(root, "build", "reference", name+".npz"))})
		})
	}
}

var externalModels = []string{
	"isaac_ant/nv_ant", "isaac_humanoid/nv_humanoid", "mjwarp_g1/scene_flat", "mjwarp_g1/scene_hfield",
	"mjwarp_humanoid/humanoid", "mjwarp_humanoid/three_humanoids", "mjwarp_panda/scene",
}

// Shared returns the path of one of other people's files, or skips the test if it is absent.
func Shared(t *testing.T, file string) string {
	return present(t, filepath.Join(cmp.Or(os.Getenv("SIMBENCH_SHARED"), filepath.Join(root, "..", "shared")), file))
}

func present(t *testing.T, path string) string {
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	return path
}

// Values returns a flat array that reference.py wrote.
func Values[T float32 | float64](t testing.TB, c Case, name string) []T {
	t.Helper()
	return Array[T](t, c.reference, name)
}

// Array reads one array of an npz file.
func Array[T float32 | float64](t testing.TB, path, name string) []T {
	t.Helper()
	archive, err := npz.Open(path)
	Must(t, err)
	var values []T
	Must(t, archive.Read(name+".npy", &values))
	Must(t, archive.Close())
	return values
}

// Rows cuts a flat array into count equal rows.
func Rows[T any](flat []T, count int) [][]T {
	rows := make([][]T, count)
	for i, width := 0, len(flat)/count; i < count; i++ {
		rows[i] = flat[i*width:][:width]
	}
	return rows
}

// Distance is the Euclidean distance, and NaN between arrays of different lengths.
func Distance[T float32 | float64](a, b []T) float64 {
	if len(a) != len(b) {
		return math.NaN()
	}
	var sum float64
	for i := range a {
		sum += (float64(a[i]) - float64(b[i])) * (float64(a[i]) - float64(b[i]))
	}
	return math.Sqrt(sum)
}

// Relative is the distance over the expected norm, or over 1 if that is larger.
func Relative[T float32 | float64](got, want []T) float64 {
	return Distance(got, want) / max(1, Distance(want, make([]T, len(want))))
}

// Near fails unless the relative distance is within the tolerance. NaN fails.
func Near[T float32 | float64](t testing.TB, what string, got, want []T, tolerance float64) {
	t.Helper()
	if off := Relative(got, want); !(off <= tolerance) {
		t.Errorf("%s is off by %.3g, more than %.3g:\n got %.6g\nwant %.6g", what, off, tolerance, got, want)
	}
}

// MostlyBelow fails unless the errors' median and 95th percentile are under the bounds. NaN fails.
func MostlyBelow(t testing.TB, what string, errors []float64, median, p95 float64) {
	t.Helper()
	sorted := slices.Sorted(slices.Values(errors)) // NaN sorts first
	n := len(sorted)
	t.Logf("%s over %d states: median %.2g, p95 %.2g, worst %.2g", what, n, sorted[n/2], sorted[n*95/100], sorted[n-1])
	if math.IsNaN(sorted[0]) || sorted[n/2] >= median || sorted[n*95/100] >= p95 {
		t.Errorf("%s: the median must be under %g and p95 under %g, with no NaN (least: %g)", what, median, p95, sorted[0])
	}
}

// Part names a part of a test if it is the first to fail. It stands in for t.Run, whose goroutine
// could not use the test's GPU.
func Part(t *testing.T, name string, run func()) {
	t.Helper()
	if !t.Failed() {
		defer func() {
			if t.Failed() {
				t.Log("in", name)
			}
		}()
	}
	run()
}
