package external

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/simbench/simbench/presets"
)

// FindIsaacLab returns the launcher in the given checkout, or else in $ISAACLAB_PATH.
func FindIsaacLab(dir string) (string, error) {
	if dir = cmp.Or(dir, os.Getenv("ISAACLAB_PATH")); dir == "" {
		return "", errors.New("Isaac Lab was not found; give its folder with --isaaclab or ISAACLAB_PATH") //nolint:staticcheck // a proper name
	}
	if filepath.Base(dir) != "isaaclab.sh" {
		dir = filepath.Join(dir, "isaaclab.sh")
	}
	launcher, err := filepath.Abs(dir)
	if err == nil {
		_, err = exec.LookPath(launcher)
	}
	if err != nil {
		return "", fmt.Errorf("%s cannot be run; --isaaclab or ISAACLAB_PATH must name Isaac Lab's folder", dir)
	}
	return launcher, nil
}

// FindMJWarp returns mjwarp-testspeed from PATH.
func FindMJWarp() (string, error) {
	path, err := exec.LookPath("mjwarp-testspeed")
	if err != nil {
		return "", errors.New("mjwarp-testspeed is not on PATH; install mujoco-warp and activate its environment")
	}
	return path, nil
}

// IsaacLabArgs spells the spec for Isaac Lab, with its files going to the folder. What our
// defaults leave unsaid is said, so that both programs do the same work.
func IsaacLabArgs(spec presets.Spec, folder string) ([]string, error) {
	if spec.Workflow == presets.Microbenchmark {
		return microbenchmarkArgs(spec, folder), nil
	}
	if spec.Duration > 0 || spec.Trace != "" || spec.Cache == "cold" {
		return nil, errors.New("--duration, --trace and --cache cold are simbench's own, and Isaac Lab does not take them")
	}
	if spec.Video && !spec.Workflow.Learns() {
		return nil, errors.New("--video in runtime is simbench's own, and Isaac Lab takes it only in training and play")
	}
	args := append(spec.Workflow.Command(), "--task", spec.Task, "--seed", strconv.Itoa(spec.Seed), "--output_path", folder)
	add := func(given bool, words ...string) {
		if given {
			args = append(args, words...)
		}
	}
	// Its flat files do not name the backend or the seed, so the bundle is always asked for.
	formatters := spec.Formatters
	if !slices.Contains(formatters, "schema") {
		formatters = append([]string{"schema"}, formatters...)
	}
	add(true, "--benchmark_formatter", strings.Join(formatters, ","))
	add(spec.Size() > 0, "--num_envs", strconv.Itoa(spec.Size()))
	add(spec.Workflow == presets.Runtime || spec.Workflow == presets.Play, "--num_steps", strconv.Itoa(spec.Steps()))
	add(spec.Workflow != presets.Startup, "--warmup_steps", strconv.Itoa(spec.WarmupSteps))
	add(spec.Workflow.Learns(), "--rl_library", spec.RLLibrary)
	add(spec.Checkpoint != "", "--checkpoint", spec.Checkpoint)
	add(spec.MaxIterations > 0, "--max_iterations", strconv.Itoa(spec.MaxIterations))
	add(spec.Workflow == presets.Training, "--ema_alpha", fmt.Sprint(spec.EMAAlpha),
		"--success_threshold", fmt.Sprint(spec.SuccessThreshold), "--success_window", strconv.Itoa(spec.SuccessWindow))
	add(spec.NoSeries, "--no_series")
	add(spec.CheckSuccess, "--check_success")
	add(spec.MeasureSyncStep, "--measure_sync_step")
	add(spec.TopN > 0, "--top_n", strconv.Itoa(spec.TopN))
	add(spec.Whitelist != "", "--whitelist_config", spec.Whitelist)
	add(spec.Device != "", "--device", spec.Device)
	add(spec.Deterministic, "--deterministic")
	add(!slices.ContainsFunc(spec.PeerFlags, func(flag string) bool { return strings.HasPrefix(flag, "--visualizer") }), "--visualizer", "none")
	return slices.Concat(args, spec.PassedOn(), spec.Overrides), nil
}

func microbenchmarkArgs(spec presets.Spec, folder string) []string {
	settings, size, samples := spec.ComponentSettings(), "--num_envs", "--num_steps"
	if spec.TimesAsset() {
		size, samples = "--num_instances", "--num_iterations"
	}
	selection, _ := spec.Select() // it has been checked
	args := append(spec.Workflow.Command(), "--component", spec.Component, "physics="+strings.TrimPrefix(selection.Backend, "isaacsim_"),
		"--output_path", folder, "--benchmark_formatter", settings.Formatter,
		size, strconv.Itoa(spec.Size()), samples, strconv.Itoa(settings.Samples), "--warmup_steps", strconv.Itoa(settings.Warmup))
	if spec.Mode != presets.All {
		args = append(args, "--mode", spec.IsaacLabMode())
	}
	if spec.Device != "" {
		args = append(args, "--device", spec.Device)
	}
	for _, flag := range spec.PassedOn() {
		if flag == "--disable_graph" && spec.Component != presets.ContactSensor && spec.Component != presets.RayCaster {
			flag = "--disable_recorded_launch"
		}
		args = append(args, flag)
	}
	return append(args, slices.DeleteFunc(slices.Clone(spec.Overrides), func(argument string) bool { return strings.HasPrefix(argument, "physics=") })...)
}

// MJWarpArgs spells the spec for mjwarp-testspeed.
func MJWarpArgs(spec presets.Spec) ([]string, error) {
	if spec.Record+spec.RenderCamera != "" || spec.RenderShadows {
		return nil, errors.New("--record, --render_camera and --render_shadows are simbench's own, and mjwarp-testspeed does not take them")
	}
	model, err := filepath.Abs(spec.Model)
	args := []string{
		model, "--format=json", fmt.Sprint("--nworld=", spec.Size()), fmt.Sprint("--keyframe=", spec.Keyframe),
		fmt.Sprint("--noise_std=", spec.NoiseStd), fmt.Sprint("--noise_rate=", spec.NoiseRate),
	}
	if spec.NumSteps > 0 { // otherwise a replay sets the length
		args = append(args, fmt.Sprint("--nstep=", spec.NumSteps))
	}
	if spec.Device != "" {
		args = append(args, "--device="+spec.Device)
	}
	return append(args, spec.PassedOn()...), err
}
