package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// Run a benchmark, and read its typed result.
func ExampleRun() {
	spec := presets.New(presets.Runtime)
	spec.Task, spec.Device = "Isaac-Cartpole-Direct", "cpu"
	spec.Sizes, spec.NumSteps = []int{64}, 100
	spec.Overrides = []string{"physics=cudasim_newton"}
	spec.Formatters = nil // write no files

	result, err := engine.Run(context.Background(), spec, nil)
	if err != nil {
		log.Fatal(err)
	}
	run, timing := result.Benchmark.Run, result.Benchmark.Runtime
	fmt.Println(run.Task, run.Status)
	fmt.Printf("%.0f steps in all\n", timing.TotalFPS.Mean*timing.TotalTime)
	fmt.Println(result.Benchmark.Extra.Number("mean_contacts"), "contacts")
	// Output:
	// Isaac-Cartpole-Direct completed
	// 6400 steps in all
	// 0 contacts
}

// Add a format, and ask for it beside a built-in one.
func ExampleAddFormatter() {
	err := engine.AddFormatter("csv", func(b *output.Benchmark) ([]byte, error) {
		return fmt.Appendf(nil, "task,num_envs,status\n%s,%d,%s\n", b.Run.Task, b.Run.NumEnvs, b.Run.Status), nil
	})
	if err != nil {
		log.Fatal(err)
	}

	spec := presets.New(presets.Runtime)
	spec.Task, spec.Device, spec.Sizes = "Isaac-Cartpole-Direct", "cpu", []int{8}
	spec.Formatters = []string{"csv", "schema"}
	if spec.OutputPath, err = os.MkdirTemp("", "results"); err != nil {
		log.Fatal(err)
	}
	result, err := engine.Run(context.Background(), spec, nil)
	if err != nil {
		log.Fatal(err)
	}
	table, err := os.ReadFile(result.Files[0])
	fmt.Printf("%s%s %v\n", table, filepath.Ext(result.Files[0]), err)
	_ = os.RemoveAll(spec.OutputPath)
	// Output:
	// task,num_envs,status
	// Isaac-Cartpole-Direct,8,completed
	// .csv <nil>
}
