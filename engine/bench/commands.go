package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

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
