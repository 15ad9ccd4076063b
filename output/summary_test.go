package output

import (
	"os"
	"testing"
	"time"

	"github.com/simbench/simbench/profiles"
)

func TestTheTerminalShowsIsaacLabsBoxAndReport(t *testing.T) {
	start := Timestamp{time.Date(2026, 7, 20, 16, 9, 38, 123456000, time.Local)}
	machine := Machine{
		Provenance: profiles.Provenance{Build: profiles.Build{Revision: "0123456789abcdef"}, CPU: "Some CPU", PhysicalCores: 8, RAMGB: 62.5},
		GPUs:       []MachineGPU{{GPUDevice{"Some GPU", 23.988, "8.9"}, 128}}, CUDAVersion: "13.0",
	}
	var usage profiles.Usage
	usage.GPUPercent.Add(90)
	usage.GPUPercent.Add(100)
	run := Run{Task: "Isaac-Ant-Direct", NumEnvs: 4096, Start: start, End: start, Config: RunConfig{Physics: "cudasim_newton"}}
	b := NewBenchmark("runtime", run, machine, usage, Extra{})
	rate := Stat{1024000, 2000.5, new(1100000.0)}
	b.SetRuntime(Runtime{
		Startup: StartupTimes{AppLaunch: 0.25, EnvCreation: 1.5, FirstStep: 0.01}, Iterations: 1000, TotalTime: 4, StepsPerIteration: 4096,
		IterationTime: Stat{0.004, 0, new(0.005)}, CollectionFPS: rate, TotalFPS: rate, IterationsPerSecond: Stat{250, 1, new(260.0)},
		Step: &StepTiming{FPS: rate, Mode: HostReturn},
	})
	want, err := os.ReadFile("testdata/terminal.txt")
	if got := b.flatten().summaryBox() + b.closingReport([]string{"a.json"}); err != nil || got != string(want) {
		t.Errorf("%v; got:\n%s", err, got)
	}
}
