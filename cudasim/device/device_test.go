package device_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

type sampleArgs struct {
	Values device.Pointer[float32]
	Amount float32
}

func sampleProgram(t *testing.T, d *device.Device) device.Program {
	t.Helper()
	program, err := device.NewProgram("sample", "sample.cu", os.DirFS("testdata"))
	simtest.Must(t, err)
	var h device.Header
	device.Declare[sampleArgs](&h)
	program.Files["args.h"] = h.String()
	target := device.Target{Team: 1}
	if d.Info.GPU != nil {
		target.Team = 8
	}
	simtest.Must(t, program.SetTarget(target))
	return program
}

func newScope(t *testing.T, d *device.Device) *device.Scope {
	scope := d.NewScope()
	simtest.Close(t, scope)
	return scope
}

func TestCallsAndGraphsReachEveryItem(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		const items = 1003
		scope := newScope(t, d)
		values := device.Alloc[float32](scope, items+1)
		args := sampleArgs{values.Pointer(), 1}
		call := device.Bind(scope.Load(t.Context(), sampleProgram(t, d)), "addSeries", &args, items)
		twice := scope.Capture(call, call)
		simtest.Must(t, scope.Err())
		simtest.Must(t, errors.Join(twice.Run(), twice.Run()))
		args.Amount = 10
		simtest.Must(t, call.Run())
		got, err := values.ReadAll()
		simtest.Must(t, err)
		simtest.Near(t, "values", got, append(slices.Repeat([]float32{14 * 780}, items), 0), 0)
		if values.Write(items, []float32{1, 2}) == nil {
			t.Error("a write past the end was accepted")
		}
	})
}

func TestATeamMultipliesMatrices(t *testing.T) {
	const rows, inner, columns = 37, 11, 21
	want := make([]float32, (rows+1)*columns)
	for i := range rows * columns {
		for k := range inner {
			want[i] += float32((i/columns - 3*k) * (k * (i % columns) % 7))
		}
	}
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		programs := []device.Program{sampleProgram(t, d)}
		if d.Info.GPU != nil {
			// Only a whole warp has the tensor cores.
			programs = append(programs, sampleProgram(t, d))
			simtest.Must(t, programs[1].SetTarget(device.Target{Team: device.WarpSize}))
		}
		for _, program := range programs {
			scope := newScope(t, d)
			values := device.Alloc[float32](scope, len(want))
			call := device.Bind(scope.Load(t.Context(), program), "multiplySmall", &sampleArgs{values.Pointer(), 1}, 1)
			simtest.Must(t, scope.Err())
			simtest.Must(t, call.Run())
			got, err := values.ReadAll()
			simtest.Must(t, err)
			simtest.Near(t, "product", got, want, 0)
		}
	})
}

func TestAKernelOfKnownDurationIsTimedAtThatDuration(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		const duration = 20 * time.Millisecond
		scope := newScope(t, d)
		call := device.Bind(scope.Load(t.Context(), sampleProgram(t, d)), "spin", &sampleArgs{Amount: float32(duration)}, 1)
		graph := scope.Capture(call)
		simtest.Must(t, scope.Err())
		// A busy machine can only lengthen a run, so the shortest of several is the one to judge.
		onHost, onDevice := time.Hour, time.Hour
		for run := 0; run < 10 || run < 500 && max(onHost, onDevice) > duration*105/100; run++ {
			start := time.Now()
			simtest.Must(t, graph.Run())
			onHost = min(onHost, time.Since(start))
			elapsed, err := d.Time(call)
			simtest.Must(t, err)
			onDevice = min(onDevice, elapsed)
		}
		t.Logf("a %v kernel takes %v by the host's clock and %v by the device's", duration, onHost, onDevice)
		if min(onHost, onDevice) < duration*99/100 || max(onHost, onDevice) > duration*105/100 {
			t.Error("that is not its duration")
		}
	})
}

func TestFailuresNameTheirCause(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
		scope := newScope(t, d)
		if device.Alloc[float64](scope, 1<<40); !errors.Is(scope.Err(), device.ErrOutOfMemory) {
			t.Errorf("8 TiB: %v", scope.Err())
		}
		program := sampleProgram(t, d)
		program.Files["args.h"] += "int broken = undeclaredName;\n"
		scope = newScope(t, d)
		if scope.Load(t.Context(), program); scope.Err() == nil || !strings.Contains(scope.Err().Error(), "undeclaredName") {
			t.Errorf("a broken source: %v", scope.Err())
		}
	})
	if _, err := device.Open("cuda:999", device.Options{}); !errors.Is(err, device.ErrUnavailable) {
		t.Errorf("cuda:999: %v", err)
	}
}

func TestARehearsalCountsWhatTheDeviceWouldRefuse(t *testing.T) {
	d, err := device.Open("cpu", device.Options{Memory: 1000})
	simtest.Must(t, err)
	simtest.Close(t, d)
	holding := func(floats int) func(*device.Device) error {
		return func(d *device.Device) error {
			scope := d.NewScope()
			device.Upload(scope, make([]float32, floats))
			device.Alloc[byte](scope, 200)
			return errors.Join(scope.Err(), scope.Close())
		}
	}
	if bytes, err := d.Rehearse(holding(201)); bytes != 1004 || err != nil {
		t.Errorf("%d bytes, %v", bytes, err)
	}
	if err := holding(201)(d); !errors.Is(err, device.ErrOutOfMemory) {
		t.Errorf("1,004 bytes of 1,000: %v", err)
	}
	simtest.Must(t, holding(200)(d))
}

func TestNVRTCIsFoundWithoutLoadingIt(t *testing.T) {
	t.Setenv("SIMBENCH_NVRTC", "")
	// No real installation has this version, so only the planted file can be the one.
	const cuda = 99
	for _, variable := range []string{"CUDA_HOME", "CONDA_PREFIX", "LD_LIBRARY_PATH"} {
		t.Run(variable, func(t *testing.T) {
			prefix := t.TempDir()
			library := filepath.Join(prefix, "lib", "libnvrtc.so.99")
			simtest.Must(t, errors.Join(os.Mkdir(filepath.Dir(library), 0o700), os.WriteFile(library, nil, 0o600)))
			if variable == "LD_LIBRARY_PATH" {
				prefix = filepath.Dir(library)
			}
			t.Setenv(variable, prefix)
			nvrtc, err := device.FindNVRTC(cuda, 90)
			simtest.Must(t, err)
			if _, _, err := nvrtc.Compile(device.Program{}); err == nil || !strings.Contains(err.Error(), library) {
				t.Errorf("loading the empty file: %v", err)
			}
		})
	}
}
