package output

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Spread is a count's mean and 95th percentile.
type Spread struct{ Mean, P95 float64 }

// Testspeed is the result of stepping bare physics. Times are in seconds.
type Testspeed struct {
	Model                      string
	Start                      time.Time
	Status                     Status
	Worlds, Steps              int
	Timestep                   float64
	JITDuration, RunTime       float64
	ConvergedWorlds            int
	ModelBytes, DataBytes      int
	Contacts, Rows, Iterations Spread
	Extra                      Extra
	Trace                      EventTrace
	Diagnostics                Diagnostics
}

// Rate is world steps per second.
func (t *Testspeed) Rate() float64 { return float64(t.Worlds) * float64(t.Steps) / t.RunTime }

// fields lists mjwarp-testspeed's keys in its order, and then ours.
func (t *Testspeed) fields() (object, error) {
	fields := object{
		{"jit_duration", t.JITDuration}, {"run_time", t.RunTime}, {"steps_per_second", t.Rate()}, {"converged_worlds", t.ConvergedWorlds},
		{"model_memory", t.ModelBytes}, {"data_memory", t.DataBytes}, {"total_memory", t.ModelBytes + t.DataBytes},
		{"ncon_mean", t.Contacts.Mean}, {"ncon_p95", t.Contacts.P95}, {"nefc_mean", t.Rows.Mean}, {"nefc_p95", t.Rows.P95},
		{"solver_niter_mean", t.Iterations.Mean}, {"solver_niter_p95", t.Iterations.P95},
	}
	for _, path := range slices.Sorted(maps.Keys(t.Trace)) {
		fields = append(fields, field{path, t.Trace[path]})
	}
	ours := maps.Clone(t.Extra)
	reports, err := json.Marshal(t.Diagnostics)
	if err == nil {
		err = json.Unmarshal(reports, &ours)
	}
	ours.SetAll(map[string]any{
		"status": string(t.Status), "model": t.Model, "nworld": t.Worlds, "nstep": t.Steps, "start_time_utc": t.Start.UTC().Format(time.RFC3339Nano),
	})
	for _, key := range slices.Sorted(maps.Keys(ours)) {
		fields = append(fields, field{key, ours[key]})
	}
	return fields, err
}

// Text formats the result as human, short or json.
func (t *Testspeed) Text(format string) (string, error) {
	fields, err := t.fields()
	if err != nil {
		return "", err
	}
	var out lines
	switch format {
	case "json":
		data, err := json.Marshal(fields)
		return string(data) + "\n", err
	case "short":
		for _, f := range fields {
			value, isText := f.value.(string)
			if !isText {
				data, err := json.Marshal(f.value)
				if err != nil {
					return "", err
				}
				value = string(data)
			}
			out.add("%s: %s", f.name, strings.ReplaceAll(value, "\n", " "))
		}
	default:
		return t.Details(), nil
	}
	return out.String(), nil
}

// Details is the human format.
func (t *Testspeed) Details() string {
	var out lines
	out.add("Testspeed: %s (%d worlds, %d steps of %g s)", t.Model, t.Worlds, t.Steps, t.Timestep)
	out.row("status", "%s", statusText(t.Status, t.Extra))
	out.row("steps per second", "%s", withCommas(t.Rate(), 0))
	if includes := t.Extra.Text("function_includes"); includes != "" {
		out.row("function", "%s; the worlds do not move", t.Extra.Text("function"))
		out.row("its time includes", "%s", includes)
	} else if t.Extra.Text("renderer") != "" {
		out.row("function", "render; a step is one world's image, and physics is not timed")
	} else {
		out.row("real-time factor", "%s x", withCommas(t.Rate()*t.Timestep, 1))
	}
	out.row("time per world step", "%s", Seconds(1/t.Rate()))
	out.row("run time", "%s", Seconds(t.RunTime))
	out.row("compile and capture", "%s", Seconds(t.JITDuration))
	out.row("converged worlds", "%d / %d", t.ConvergedWorlds, t.Worlds)
	out.row("memory (model/data)", "%s / %s", humanize.Bytes(uint64(t.ModelBytes)), humanize.Bytes(uint64(t.DataBytes)))
	out.row("backend", "%s", t.Extra.Text("physics_backend"))
	for _, key := range []string{"override", "replay"} {
		if text := t.Extra.Text(key); text != "none" {
			out.row(key, "%s", text)
		}
	}
	out.workload(t.Extra)
	if len(t.Trace) > 0 {
		out.section(t.Trace.section())
		out.add(" It is from a second, slower run. The rate above is the normal build's.")
	}
	for _, section := range t.Diagnostics.Sections() {
		out.section(section)
	}
	return out.String()
}

// Save writes the json format into a folder, and returns the file.
func (t *Testspeed) Save(dir string) (string, error) {
	text, err := t.Text("json")
	if err != nil {
		return "", err
	}
	path := NewStem(dir, "benchmark_testspeed", t.Model, t.Start) + ".json"
	return path, WriteFile(path, []byte(text))
}
