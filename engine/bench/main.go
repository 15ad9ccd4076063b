// Command bench prints simbench's headline figures beside their floors and their peers.
// It runs the real binary, a fresh process for each figure, and takes the median of several.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

var (
	simbench = flag.String("simbench", "bin/simbench", "the binary to measure")
	shared   = flag.String("shared", "../shared", "the folder that holds models/")
	python   = flag.String("python", "python3", "a Python with MuJoCo 3.12")
	only     = flag.String("only", "", "measure just the rows whose names match this regular expression")
	repeats  = flag.Int("repeats", 3, "runs for each figure")
)

const (
	humanoid = "mjwarp_humanoid/humanoid.xml"
	ant      = "isaac_ant/nv_ant.xml"
	g1Flat   = "mjwarp_g1/scene_flat.xml"
	g1Rough  = "mjwarp_g1/scene_hfield.xml"
	three    = "mjwarp_humanoid/three_humanoids.xml"
	panda    = "mjwarp_panda/scene.xml"
	heap     = "cudasim/testdata/large/heap.xml"
)

type row struct {
	name          string
	measure       func() (float64, error)
	format        func(float64) string
	floor, target float64 // a target below the floor means that less is better; a floor of 0 is none
	peer          float64 // 0 is none
}

func rows() []row {
	megabytes := func(x float64) string { return fmt.Sprintf("%.1f MB", x/1e6) }
	ratio := func(x float64) string { return fmt.Sprintf("%.2fx", x) }
	percent := func(x float64) string { return fmt.Sprintf("%.1f%%", x) }
	const startup = output.StartupTotal
	const rate = "steps_per_second"
	const camera = "Isaac-Cartpole-Camera-Direct"
	cameraFlags := []string{"--enable_cameras", "--num_envs=1024"}
	dance := "--replay=" + modelPath("mjwarp_g1/shuffle_dance.npz")
	return append([]row{
		{"testspeed humanoid, 8,192 worlds", testspeed(rate, humanoid), output.Scaled, 8e6, 16e6, 3.90e6},
		{"testspeed humanoid, 1,024 worlds", testspeed(rate, humanoid, "--nworld=1024"), output.Scaled, 0, 5e6, 1.19e6},
		{"testspeed humanoid, 65,536 worlds", testspeed(rate, humanoid, "--nworld=65536"), output.Scaled, 0, 20e6, 5.56e6},
		{"testspeed humanoid, --noise_std 1", testspeed(rate, humanoid, "--noise_std=1"), output.Scaled, 5.5e6, 11e6, 2.71e6},
		{"testspeed ant, 8,192 worlds", testspeed(rate, ant, "--noise_std=0"), output.Scaled, 21e6, 42e6, 10.4e6},
		{"testspeed G1 flat, replay", testspeed(rate, g1Flat, dance), output.Scaled, 3.8e6, 7.5e6, 1.89e6},
		{"testspeed G1 height field, replay", testspeed(rate, g1Rough, dance), output.Scaled, 2.2e6, 4.4e6, 1.08e6},
		{"testspeed three humanoids", testspeed(rate, three), output.Scaled, 1.7e6, 3.4e6, 0.857e6},
		{"testspeed Panda, 32,768 worlds", testspeed(rate, panda, "--nworld=32768", "--noise_std=0"), output.Scaled, 47e6, 100e6, 19.5e6},
		{"testspeed heap of 100 bodies, 1,024 worlds", testspeed(rate, heap, "--nworld=1024", "--nstep=200"), output.Scaled, 0, 0, 0},
		{"testspeed humanoid, render at 64x64", testspeed(rate, humanoid, "--function=render", "--nstep=200"), output.Scaled, 0, 0, 0},
		{"runtime Cartpole, 4,096 envs", runtime("Isaac-Cartpole-Direct"), output.Scaled, 250e6, 400e6, 7.1e6},
		{"runtime Ant, 4,096 envs", runtime("Isaac-Ant-Direct"), output.Scaled, 0, 0, 0},
		{"runtime Humanoid, 4,096 envs", runtime("Isaac-Humanoid-Direct"), output.Scaled, 1.4e6, 2.8e6, 0},
		{"runtime G1 flat, 4,096 envs", runtime("Isaac-Velocity-Flat-G1"), output.Scaled, 700e3, 1.4e6, 0},
		{"runtime G1 rough, 4,096 envs", runtime("Isaac-Velocity-Rough-G1"), output.Scaled, 400e3, 900e3, 0},
		{"runtime Cartpole camera, RGB 96x96, 1,024 envs", runtime(camera, cameraFlags...), output.Scaled, 3e6, 6e6, 2.43e6},
		{"training Cartpole, total", training("Isaac-Cartpole-Direct", 150), output.Scaled, 15e6, 40e6, 0},
		{"training Humanoid, total", training("Isaac-Humanoid-Direct", 50), output.Scaled, 1e6, 2e6, 0},
		{"training G1 rough, total", training("Isaac-Velocity-Rough-G1", 50), output.Scaled, 300e3, 700e3, 0},
		{"training Cartpole camera, total, 1,024 envs", training(camera, 10, cameraFlags...), output.Scaled, 100e3, 300e3, 0},
		{"start to first step, Humanoid, cached", benchmark(startup, "startup", "--task=Isaac-Humanoid-Direct"), output.Seconds, 1, 0.5, 5},
		{"  with an empty cache", benchmark(startup, "startup", "--task=Isaac-Humanoid-Direct", "--cache=cold"), output.Seconds, 15, 7, 37},
		{"humanoid's device memory", testspeed("data_memory", humanoid, "--nstep=1"), megabytes, 100e6, 30e6, 275e6},
		{"rate lost to the console, Cartpole", lostToConsole("Isaac-Cartpole-Direct"), percent, 3, 1, 0},
		{"rate lost to the console, Humanoid", lostToConsole("Isaac-Humanoid-Direct"), percent, 3, 1, 0},
		{"rate lost to the console, Cartpole camera", lostToConsole(camera, cameraFlags...), percent, 3, 1, 0},
		{"idle console, share of a core", idleLoad, percent, 0, 0, 0},
		{"console's growth over 50 runs", growthOverRuns, megabytes, 0, 0, 0},
		{"CPU humanoid over MuJoCo, 1 thread", overMuJoCo(humanoid, "0.01"), ratio, 1, 2, 0},
		{"CPU ant over MuJoCo, 1 thread", overMuJoCo(ant, "0"), ratio, 1, 2, 0},
	}, microbenchmarkRows()...)
}

func main() {
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil || *repeats < 1 {
		fmt.Fprintln(os.Stderr, "-only takes a regular expression, and -repeats 1 or more")
		os.Exit(2)
	}
	// Each row is printed as it lands, so that a run which is cut short loses nothing.
	show("Work\tsimbench\tFloor\tTarget\tMuJoCo Warp\tRatio\t")
	for _, r := range rows() {
		if wanted.MatchString(r.name) {
			show(r.line())
		}
	}
}

func show(line string) {
	c := strings.SplitN(line, "\t", 7)
	fmt.Printf("%-46s %-9s %-9s %-9s %-12s %-6s %s\n", c[0], c[1], c[2], c[3], c[4], c[5], c[6])
}

func (r row) line() string {
	stated := func(x float64) string {
		if x == 0 {
			return "-"
		}
		return r.format(x)
	}
	figures := strings.Join([]string{stated(r.floor), stated(r.target), stated(r.peer)}, "\t")
	var values []float64
	for range *repeats {
		value, err := r.measure()
		if err != nil {
			return fmt.Sprintf("%s\tn/a\t%s\t-\t%.90s", r.name, figures, err)
		}
		values = append(values, value)
	}
	slices.Sort(values)
	median := values[len(values)/2]
	over := func(other float64) float64 {
		if r.target < r.floor {
			return other / max(0, median)
		}
		return median / other
	}
	ratio, verdict := "-", ""
	if r.peer > 0 {
		ratio = fmt.Sprintf("%.1fx", over(r.peer))
	}
	switch {
	case r.target > 0 && over(r.target) >= 1:
		verdict = "target met"
	case r.floor > 0 && over(r.floor) >= 1:
		verdict = "floor met"
	case r.target > 0:
		verdict = "MISSED"
	}
	return strings.Join([]string{r.name, r.format(median), figures, ratio, verdict}, "\t")
}

// run returns a command's output, or the last line of its complaint.
func run(environment []string, program string, args ...string) ([]byte, error) {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), environment...)
	text, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint := strings.TrimSpace(string(exit.Stderr))
		return nil, errors.New(complaint[strings.LastIndex(complaint, "\n")+1:])
	}
	return text, err
}

func modelPath(model string) string {
	if strings.HasPrefix(model, "cudasim/") { // the project's own
		return model
	}
	return filepath.Join(*shared, "models", model)
}

func testspeedKey(environment []string, key, model string, args ...string) (float64, error) {
	text, err := run(environment, *simbench, append([]string{"testspeed", modelPath(model), "--format=json"}, args...)...)
	if err != nil {
		return 0, err
	}
	var result map[string]any
	err = json.Unmarshal(text, &result)
	value, _ := result[key].(float64)
	return value, err
}

func testspeed(key, model string, args ...string) func() (float64, error) {
	return func() (float64, error) { return testspeedKey(nil, key, model, append(args, "--device=cuda:0")...) }
}

func runtime(task string, flags ...string) func() (float64, error) {
	return benchmark(output.TotalFPS, "runtime", append([]string{"--task", task}, flags...)...)
}

func training(task string, iterations int, flags ...string) func() (float64, error) {
	return benchmark(output.TotalFPS, "training", append([]string{"--task", task, "--rl_library=rsl_rl", fmt.Sprint("--max_iterations=", iterations)}, flags...)...)
}

func benchmark(metric string, workflow presets.Workflow, args ...string) func() (float64, error) {
	return func() (float64, error) {
		dir, err := os.MkdirTemp("", "simbench-bench-")
		if err != nil {
			return 0, err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		line := slices.Concat(workflow.Command(), []string{"--device=cuda:0", "--output_path", dir}, args)
		if workflow == "training" {
			line = append(line, "--log_dir", filepath.Join(dir, "logs"))
		}
		if _, err := run(nil, *simbench, line...); err != nil {
			return 0, err
		}
		records, _, err := output.Load(dir)
		if err != nil {
			return 0, err
		}
		return records[0].Metrics[metric], nil
	}
}

// overMuJoCo runs both engines, one after the other, on the same 16 worlds and controls.
func overMuJoCo(model, noise string) func() (float64, error) {
	return func() (float64, error) {
		text, err := run(nil, *python, "cudasim/testdata/reference.py", "rate", modelPath(model), noise)
		if err != nil {
			return 0, err
		}
		theirs, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
		if err != nil {
			return 0, err
		}
		ours, err := testspeedKey([]string{"GOMAXPROCS=1"}, "steps_per_second", model, "--device=cpu", "--nworld=16", "--noise_std", noise)
		return ours / theirs, err
	}
}
