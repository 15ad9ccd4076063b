package output

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Record is what a comparison needs of one saved run, ours or another program's.
type Record struct {
	File     string
	Workflow string
	// Fault says why the run is no valid measurement.
	Fault string
	// Backend, Revision and Hardware are empty, and Seed is nil, where the file does not say.
	Backend, Revision, Hardware string
	Seed                        *int
	Start                       time.Time
	// Work identifies the workload, by those fields that the file records.
	Work map[string]string
	// Presets holds the overrides as typed.
	Presets []string
	// Metrics holds rates as total work over total time, and times in seconds. NaN stays NaN.
	Metrics map[string]float64
	// Measured is the seconds behind the rates.
	Measured float64
	// Started says whether the kernels were cached and the device already open.
	Started  string
	Warnings []string
	// Status is completed unless the file says otherwise. Command and Model are simbench's keys.
	Status         Status
	Command, Model string
	// Timings are a microbenchmark's, and each of their figures is among the Metrics.
	Timings Timings
}

// The metrics, beside the start-up phases.
const (
	TotalFPS       = "total_fps"
	CollectionFPS  = "collection_fps"
	StepFPS        = "environment_step_fps"
	StepsPerSecond = "steps_per_second"
	StartupTotal   = "startup_total"
	Reward         = "reward"
	TimeToPass     = "time_to_pass"
	// Latency is the geometric mean of a microbenchmark's operations.
	Latency = "latency"
)

// Subject is the task or the component, and is empty for a model.
func (r *Record) Subject() string { return cmp.Or(r.Work["task"], r.Work["component"]) }

// IsOurs reports whether the built-in engine made the run.
func (r *Record) IsOurs() bool { return strings.HasPrefix(r.Backend, "cudasim_") }

func newRecord(workflow string) *Record {
	return &Record{Workflow: workflow, Status: Completed, Work: map[string]string{"workflow": workflow}, Metrics: map[string]float64{}}
}

// node is any JSON value. Looking into one that is absent gives another that is.
type node struct{ value any }

func (n node) at(keys ...string) node {
	for _, key := range keys {
		members, _ := n.value.(map[string]any)
		n = node{members[key]}
	}
	return n
}

func (n node) present() bool { return n.value != nil }

func (n node) items() []node {
	values, _ := n.value.([]any)
	items := make([]node, len(values))
	for i, value := range values {
		items[i] = node{value}
	}
	return items
}

// number is NaN for anything but a number.
func (n node) number() float64 {
	if number, ok := n.value.(float64); ok {
		return number
	}
	return math.NaN()
}

func (n node) text() string {
	switch value := n.value.(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return ""
	}
}

func firstPresent(nodes ...node) node {
	for _, n := range nodes {
		if n.present() {
			return n
		}
	}
	return node{}
}

func (r *Record) setWork(field string, value node) {
	if text := value.text(); text != "" {
		r.Work[field] = text
	}
}

func (r *Record) setMetric(name string, value node) {
	if value.present() {
		r.Metrics[name] = value.number()
	}
}

func (r *Record) setSeed(seed node) {
	if value := seed.number(); !math.IsNaN(value) {
		r.Seed = new(int(value))
	}
}

func (r *Record) setStatus(status, reason node) {
	if text := status.text(); text != "" && text != string(Completed) {
		r.Status, r.Fault = Status(text), strings.TrimSuffix(fmt.Sprintf("its status is %s: %s", text, reason.text()), ": ")
	}
}

func (r *Record) setWindow(steps node) {
	if steps.present() {
		r.Work["window"] = steps.text() + " steps"
	}
}

// setRates recomputes the rates as total work over total time, since Isaac Lab averages the
// rates of single iterations in play and training.
func (r *Record) setRates(iterations, stepsEach, seconds, collection node) {
	r.Measured = seconds.number()
	r.Metrics[TotalFPS] = iterations.number() * stepsEach.number() / r.Measured
	r.Metrics[CollectionFPS] = r.Metrics[TotalFPS]
	if r.Workflow == "training" { // no file holds the time spent collecting
		r.Metrics[CollectionFPS] = collection.number()
	}
}

// setStartup takes the phases' times, in the unit that has perSecond to a second.
func (r *Record) setStartup(perSecond float64, phase func(name string) node) {
	for _, name := range PhaseNames() {
		if seconds := phase(name); seconds.present() {
			r.Metrics[name] = seconds.number() / perSecond
			r.Metrics[StartupTotal] += r.Metrics[name]
		}
	}
}

// setHardware guesses the kind of device too: Isaac Lab records none, and uses a GPU if it has one.
func (r *Record) setHardware(cpu, gpu node) {
	switch {
	case gpu.present():
		r.Hardware, r.Work["device"] = gpu.text()+", "+cpu.text(), "cuda"
	case cpu.present():
		r.Hardware, r.Work["device"] = cpu.text(), "cpu"
	}
}

// readOurs takes simbench's own keys, which know better than any guess.
func (r *Record) readOurs(keys node) {
	ours := func(key string) node { return keys.at(extraPrefix + key) }
	r.setStatus(ours("status"), ours("reason"))
	r.setSeed(ours("seed"))
	r.Command, r.Model = ours("command").text(), ours("model").text()
	if seconds := ours("time_to_pass_s").number(); seconds > 0 { // it is n/a if the mark was not reached
		r.Metrics[TimeToPass] = seconds
	}
	r.setWork("model", ours("model_hash"))
	for _, field := range append([]string{"task_hash", "robot", "cache", "keyframe", "noise_std", "noise_rate", "replay", "override", "function", "peer_flags"}, renderingFields...) {
		r.setWork(field, ours(field))
	}
	for key, prefix := range map[string]string{"settings": "env.", "agent": "agent."} {
		for setting := range strings.FieldsSeq(ours(key).text()) {
			name, value, _ := strings.Cut(setting, "=")
			r.Work[prefix+name] = value
		}
	}
	r.setWork("rl_library", ours("rl_library"))
	if backend := ours("physics_backend").text(); backend != "" {
		r.Backend = backend
	}
	if kind, _, _ := strings.Cut(ours("device").text(), ":"); kind != "" {
		r.Work["device"] = kind
	}
	if ours("window_s").number() > 0 {
		r.Work["window"] = ours("window_s").text() + " s"
	}
	if gpu := ours("gpu_name").text(); gpu != "" {
		r.Hardware = strings.TrimPrefix(gpu+", ", "n/a, ") + ours("cpu_name").text()
	}
	if cache := ours("kernel_cache").text(); cache != "" {
		r.Started = fmt.Sprintf("kernel cache %s and startup_warm %v", cache, ours("startup_warm").value)
	}
	r.Warnings = Extra{extraPrefix + "warnings": ours("warnings").value}.Warnings()
}

// Details describes a run that another program made.
func (r *Record) Details() string {
	var out lines
	out.add("%s on %s", r.Workflow, r.Backend)
	for _, name := range slices.Sorted(maps.Keys(r.Metrics)) {
		if r.Timings == nil || name == Latency {
			out.row(name, "%s", FormatMetric(name, r.Metrics[name]))
		}
	}
	out.row("evidence", oneRun)
	return out.String() + r.Timings.text()
}

// IsRate reports whether a metric is in steps per second.
func IsRate(metric string) bool { return strings.HasSuffix(metric, "_fps") || metric == StepsPerSecond }

// FormatMetric writes a value in its metric's unit.
func FormatMetric(metric string, value float64) string {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0) || metric == Reward:
		return fmt.Sprintf("%.4g", value)
	case IsRate(metric):
		return Scaled(value) + " steps/s"
	default:
		return Seconds(value)
	}
}
