package output

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

func readBundle(doc node) (*Record, error) {
	if version := doc.at("schema_version").text(); !slices.Contains([]string{"1.2", "1.3", "1.4"}, version) {
		return nil, fmt.Errorf("bundle version %q is not one of 1.2 to 1.4", version)
	}
	workflow := "runtime"
	members, _ := doc.value.(map[string]any)
	for _, kind := range [][2]string{{"reward", "play"}, {"learning", "training"}, {"phases", "startup"}} {
		if _, has := members[kind[0]]; has {
			workflow = kind[1]
		}
	}
	r, run, runtime := newRecord(workflow), doc.at("run"), doc.at("runtime")
	if !run.at("task").present() || !run.at("status").present() || !firstPresent(runtime, doc.at("phases")).present() {
		return nil, errors.New("the bundle lacks run.task, run.status or its timings")
	}
	r.Backend, r.Revision = run.at("config", "physics_backend").text(), doc.at("versions", "git_commit").text()
	r.Start, _ = time.Parse(time.RFC3339Nano, run.at("start_time_utc").text())
	r.setSeed(run.at("seed"))
	r.setStatus(run.at("status"), doc.at("extra", extraPrefix+"reason"))
	r.setWork("task", run.at("task"))
	r.setWork("num_envs", run.at("num_envs"))
	r.setWork("rl_library", run.at("framework"))
	r.setWork("renderer", run.at("config", "rendering_backend"))
	for _, preset := range run.at("config", "presets").items() {
		r.Presets = append(r.Presets, preset.text())
	}
	gpus := append(doc.at("hardware", "gpu_devices").items(), node{})
	r.setHardware(doc.at("hardware", "cpu_name"), gpus[0].at("name"))
	if workflow == "startup" {
		r.setStartup(1, func(name string) node { return doc.at("phases", name, "total_time_s") })
	} else {
		r.readRuntime(doc)
	}
	r.readOurs(doc.at("extra"))
	return r, nil
}

func (r *Record) readRuntime(doc node) {
	runtime := doc.at("runtime")
	step := runtime.at("environment_step_timing")
	r.setRates(runtime.at("iterations_completed"), runtime.at("steps_per_iteration"), runtime.at("total_wall_time_s"), runtime.at("collection_fps", "mean"))
	r.setMetric(StepFPS, step.at("environment_step_fps", "mean")) // pooled in every workflow
	r.setMetric(Reward, firstPresent(doc.at("learning", "reward", "final_ema"), doc.at("reward", "mean")))
	r.setStartup(1, func(name string) node { return runtime.at("startup_time_s", name) })
	r.setWindow(firstPresent(doc.at("run", "max_iterations"), runtime.at("iterations_completed")))
	r.setWork("steps_per_iteration", runtime.at("steps_per_iteration"))
	r.setWork("measurement_mode", step.at("measurement_mode"))
	r.setWork("warmup_steps", firstPresent(step.at("warmup_steps"), doc.at("extra", "warmup_frames")))
}

// flatDocument is any flat shape brought to omniperf's: names and values, by phase.
type flatDocument map[string]any

// add takes a file of the json, omniperf or osmo formatter, and reports whether it was one.
func (f flatDocument) add(doc node) bool {
	switch {
	case doc.at("benchmark_info", "workflow_name").present():
		for name, phase := range doc.value.(map[string]any) {
			f.merge(name, phase)
		}
	case doc.at("phase").present() && doc.at("workflow_name").present():
		f.merge(doc.at("phase").text(), doc.value)
	case len(doc.items()) > 0 && doc.items()[0].at("phase_name").present():
		for _, phase := range doc.items() {
			name, values := phase.at("phase_name").text(), map[string]any{}
			for _, entry := range append(phase.at("metadata").items(), phase.at("measurements").items()...) {
				_, short, _ := strings.Cut(entry.at("name").text(), " "+name+" ")
				values[short] = firstPresent(entry.at("data"), entry.at("value")).value
				if entry.at("type").text() == "statistical" {
					for _, key := range []string{"mean", "std", "n"} {
						values[short+"_"+key] = entry.at(key).value
					}
				}
			}
			f.merge(name, values)
		}
	default:
		return false
	}
	return true
}

// merge adds to a phase, since an asset's two files have some phases of the same name.
func (f flatDocument) merge(name string, phase any) {
	known, exists := f[name].(map[string]any)
	if values, isObject := phase.(map[string]any); exists && isObject {
		maps.Copy(known, values)
	} else {
		f[name] = phase
	}
}

func (f flatDocument) record() (*Record, error) {
	doc := node{map[string]any(f)}
	info, hardware := doc.at("benchmark_info"), doc.at("hardware_info")
	name := info.at("workflow_name").text()
	workflow, isBenchmark := strings.CutPrefix(name, "benchmark_")
	if microbenchmarkName.MatchString(name) {
		workflow = microbenchmark
	} else if !isBenchmark || !info.at("task").present() {
		return nil, errors.New("it lacks the benchmark_info phase of a benchmark workflow")
	}
	r := newRecord(workflow)
	r.Revision = doc.at("version_info", "dev", "commit_hash").text()
	r.Start, _ = time.ParseInLocation("2006-01-02T15:04:05.999999", info.at("timestamp").text(), time.Local)
	r.Presets = strings.FieldsFunc(info.at("presets").text(), func(c rune) bool { return c == ',' })
	r.setSeed(info.at("seed"))
	r.setWork("task", info.at("task"))
	r.setWork("num_envs", info.at("num_envs"))
	r.setHardware(hardware.at("cpu_name"), hardware.at("gpu_devices", firstPresent(hardware.at("gpu_current_device"), node{"0"}).text(), "name"))
	switch workflow {
	case microbenchmark:
		r.readMicrobenchmark(doc)
	case "startup":
		r.setStartup(1, func(name string) node { return doc.at(name, "Wall Clock Time") })
	default:
		r.readFlatRuntime(doc)
	}
	if r.readOurs(info); workflow == microbenchmark {
		delete(r.Work, "model") // the component's own fields say which scene it was
	}
	return r, nil
}

func (r *Record) readFlatRuntime(doc node) {
	info, runtime := doc.at("benchmark_info"), doc.at("runtime")
	either := func(kind, name string) node {
		return firstPresent(runtime.at(kind+name), runtime.at(kind+"Serialized Diagnostic "+name))
	}
	r.setRates(runtime.at("Iterations Completed"), runtime.at("Steps per Iteration"), either("", "Total Wall Time"), either("Mean ", "Collection FPS"))
	r.setMetric(StepFPS, firstPresent(runtime.at("Mean Environment Step Host-Return FPS"), runtime.at("Mean Serialized Synchronized Environment Step FPS")))
	r.setMetric(Reward, firstPresent(doc.at("train", "EMA 0.1 Reward"), doc.at("train", "Last Reward"), doc.at("play", "Mean Reward")))
	r.setStartup(1000, func(name string) node { return doc.at("startup", flatStartupNames[name]) })
	r.setWindow(firstPresent(info.at("max_iterations"), runtime.at("Iterations Completed")))
	r.setWork("steps_per_iteration", runtime.at("Steps per Iteration"))
	r.setWork("measurement_mode", info.at("environment_step_measurement_mode"))
	r.setWork("warmup_steps", firstPresent(info.at("environment_step_warmup_steps"), info.at("warmup_frames")))
}

// readTestspeed reads ours and MuJoCo Warp's. The latter states no sizes, but they follow from
// its rate if no world diverged.
func readTestspeed(doc node) *Record {
	r := newRecord("testspeed")
	r.Backend, r.Revision = "newton_mjwarp", strings.TrimPrefix(doc.at(extraPrefix+"revision").text(), "n/a")
	r.Start, _ = time.Parse(time.RFC3339Nano, doc.at(extraPrefix+"start_time_utc").text())
	r.Measured, r.Metrics[StepsPerSecond] = doc.at("run_time").number(), doc.at(StepsPerSecond).number()
	r.Work["measurement_mode"] = "step"
	// Ours are traced in a run of their own, which leaves the rate alone.
	if len(readTrace(doc)) > 0 && !doc.at(extraPrefix+"event_trace").present() {
		r.Work["measurement_mode"] = "event_trace"
	}
	converged := doc.at("converged_worlds")
	worlds := firstPresent(doc.at(extraPrefix+"nworld"), converged)
	steps := r.Metrics[StepsPerSecond] * r.Measured / worlds.number()
	if converged.number() != worlds.number() || !(math.Abs(steps-math.Round(steps)) < 1e-4) {
		r.Fault = "some of its worlds diverged"
	}
	r.setWork("num_envs", worlds)
	r.setWindow(node{math.Round(steps)})
	if doc.at(extraPrefix + "keyframe").present() { // simbench wrote it, perhaps before it had these keys
		r.Work["function"], r.Work["override"], r.Work["replay"] = "step", "none", "none"
	}
	if solver := doc.at(extraPrefix + "solver"); solver.text() != "n/a" {
		r.setWork("solver", solver)
	}
	r.readOurs(doc)
	return r
}
