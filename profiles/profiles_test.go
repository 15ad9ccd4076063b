package profiles

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func TestMissingPartsOfNVMLGiveNoReading(t *testing.T) {
	library := filepath.Join(t.TempDir(), "libnvml.so")
	if openNVML(library).find("GPU-known") != nil {
		t.Error("a missing library has a card")
	}
	if systemNVML() != nil {
		t.Skip("the real NVML would answer in place of the stand-in")
	}
	if log, err := exec.Command("c++", "-shared", "-fPIC", "-o", library, "testdata/nvml.cc").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	standIn := openNVML(library)
	if standIn.find("GPU-other") != nil {
		t.Error("an unknown UUID has a card")
	}
	gpu := standIn.find("GPU-known")
	sample, provenance := NewMonitor(gpu).Sample(), Describe(gpu)
	if sample.GPUPercent != (Reading{42, true}) || sample.GPUMemoryGB.Taken {
		t.Errorf("sample: %+v", sample)
	}
	if provenance.Driver != "" || provenance.PowerLimitWatts.Taken {
		t.Errorf("provenance: %+v", provenance)
	}
	want := []string{"other compute processes on the GPU: 2; nvidia-smi lists them", "the GPU was throttled (heat)"}
	if got := NewWatch(gpu, 1).Conditions().Warnings(); len(got) < 2 || !slices.Equal(got[:2], want) {
		t.Errorf("warnings: %q", got)
	}
	if others := NewWatch(gpu, 3).Conditions().OtherGPUProcesses; others != (Reading{0, true}) {
		t.Errorf("with all three processes ours, %v others", others)
	}
}

func TestARecordingCountsOnlyReadingsThatWereTaken(t *testing.T) {
	usage := NewWatch(nil, 0).Record()()
	if usage.GPUPercent.N != 0 || usage.ResidentGB.N < 2 || usage.CPUPercent.N != usage.ResidentGB.N-1 {
		t.Errorf("%+v", usage)
	}
	if unique := usage.UniqueGB.Mean; !(unique > usage.ResidentGB.Mean/100 && unique < 2*usage.ResidentGB.Mean) {
		t.Errorf("%g GB unique of %g GB resident", unique, usage.ResidentGB.Mean)
	}
}

func TestTheTightestCPUQuotaIsFound(t *testing.T) {
	mount := t.TempDir()
	for file, text := range map[string]string{
		"pod/cpu.max": "250000 100000\n", "pod/app/cpu.max": "max 100000\n",
		"cpu,cpuacct/cpu.cfs_quota_us": "50000\n", "cpu,cpuacct/cpu.cfs_period_us": "100000\n",
	} {
		path := filepath.Join(mount, file)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	for membership, want := range map[string]Reading{"0::/pod/app": {2.5, true}, "4:cpu,cpuacct:/docker/1\n0::/": {0.5, true}, "0::/": {}} {
		if got := cpuQuota(mount, membership); got != want {
			t.Errorf("%q: got %v, want %v", membership, got, want)
		}
	}
}

func TestStatMatchesTheTwoPassFormulas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		samples := rapid.SliceOfN(rapid.Float64Range(-1e3, 1e3), 2, 50).Draw(t, "samples")
		var s Stat
		for _, x := range samples {
			s.Add(x)
		}
		mean, deviation := stat.MeanStdDev(samples, nil)
		if !(math.Abs(s.Mean-mean)+math.Abs(s.Std()-deviation) < 1e-9) || s.Peak != slices.Max(samples) {
			t.Fatalf("%+v, want %g and %g", s, mean, deviation)
		}
	})
}
