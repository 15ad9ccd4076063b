package output

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

const microbenchmark = "microbenchmark"

// microbenchmarkName matches a workflow_name, and gives its backend, its asset and its sensor.
var microbenchmarkName = regexp.MustCompile(`^(?:(cudasim|physx|ovphysx|newton\w*?)_)?(?:` +
	`(articulation|rigid_object|rigid_object_collection)(?:_data)?_benchmark|` +
	`(contact|frame_transformer|imu|pva|joint_wrench|ray_caster)_sensor)$`)

// ComponentFields are the entries of a microbenchmark's benchmark_info that say what work it did,
// beside its size and its samples.
func ComponentFields() []string {
	return []string{"num_bodies", "num_joints", "decimation", "history_length", "target_frames_per_env", "bodies_per_env", "grid_size", "grid_resolution"}
}

func (r *Record) readMicrobenchmark(doc node) {
	info := doc.at("benchmark_info")
	parts := microbenchmarkName.FindStringSubmatch(info.at("workflow_name").text())
	prefix, asset, sensor := parts[1], parts[2], parts[3]
	r.Backend = cmp.Or(info.at("physics_variant").text(), prefix, "physx")
	r.Work["component"] = asset + strings.Replace(sensor, "contact", "contact"+sensorEnding, 1)
	r.setWork("num_envs", info.at("num_instances"))
	r.setWindow(firstPresent(info.at("num_steps"), info.at("num_iterations")))
	r.setWork("launch", info.at("mode"))
	r.setWork("shape_checks", info.at(extraPrefix+"shape_checks"))
	for _, field := range append(ComponentFields(), "warmup_steps") {
		r.setWork(field, info.at(field))
	}
	if kind, _, _ := strings.Cut(info.at("device").text(), ":"); kind != "" {
		r.Work["device"] = kind
	}
	_, perSecond := timeUnit(asset != "")
	r.setTimings(readTimings(doc, perSecond))
}

func readTimings(doc node, perSecond float64) (timings Timings) {
	series := func(phase, name string) (s Series) {
		figure := func(ending string) float64 {
			if value := doc.at(phase, name+ending); value.present() {
				return value.number()
			}
			return 0
		}
		s.Mean, s.Std, s.P50, s.P95 = figure("_mean")/perSecond, figure("_std")/perSecond, figure(" p50")/perSecond, figure(" p95")/perSecond
		if n := figure("_n"); n > 0 && n < math.MaxInt32 {
			s.N = int(n)
		}
		return s
	}
	for _, phase := range doc.names() {
		for _, key := range doc.at(phase).names() {
			name, isSampled := strings.CutSuffix(key, "_mean")
			if !isSampled || phase == submissionPhase || name == submissionName {
				continue
			}
			t := Timing{Phase: phase, Name: name, Completion: series(phase, name)}
			if t.Submission = series(submissionPhase, t.Metric()); name == completionName || name == observerName {
				t.Name, t.Submission = "", series(phase, submissionName)
			}
			timings = append(timings, t)
		}
	}
	return timings
}

func (r *Record) setTimings(timings Timings) {
	r.Timings, r.Measured = timings, 0
	for _, t := range timings {
		for ending, value := range map[string]float64{"": t.Completion.Mean, ".p50": t.Completion.P50, ".p95": t.Completion.P95, ".submission": t.Submission.Mean} {
			if value != 0 {
				r.Metrics[t.Metric()+ending] = value
			}
		}
	}
	for _, t := range timings.operations() {
		r.Measured += t.Completion.Mean * float64(t.Completion.N)
	}
	if len(timings.operations()) > 0 {
		r.Metrics[Latency] = timings.Latency()
	}
}

// joinDataFiles makes one run of each of Isaac Lab's data files and the method file before it,
// since their stems have nothing in common.
func joinDataFiles(records []*Record) []*Record {
	hasData := func(r *Record) bool {
		return slices.ContainsFunc(r.Timings, func(t Timing) bool { return t.Phase == PropertyPhase })
	}
	joined, latest := map[*Record]bool{}, map[string]*Record{}
	for _, r := range slices.SortedStableFunc(slices.Values(records), func(a, b *Record) int { return a.Start.Compare(b.Start) }) {
		kind := r.Backend + " " + r.Subject()
		switch methods := latest[kind]; {
		case r.Workflow != microbenchmark || r.IsOurs():
		case !hasData(r):
			latest[kind] = r
		case methods != nil && maps.Equal(methods.Work, r.Work):
			methods.setTimings(slices.Concat(methods.Timings, r.Timings))
			joined[r], latest[kind] = true, nil
		}
	}
	return slices.DeleteFunc(records, func(r *Record) bool { return joined[r] })
}
