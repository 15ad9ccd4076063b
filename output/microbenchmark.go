package output

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/simbench/simbench/profiles"
)

// Microbenchmark is the timings of one sensor or asset.
type Microbenchmark struct {
	Component string
	IsAsset   bool
	Envs      int
	Start     time.Time
	Status    Status
	// Info is Isaac Lab's record of the workload, in its order.
	Info []Value
	// Phases are in the order in which they began.
	Phases  []*TimedPhase
	Machine Machine
	Usage   profiles.Usage
	Extra   Extra
}

// TimedPhase is a phase of a microbenchmark.
type TimedPhase struct {
	Name    string
	Timings Timings
	Values  []Value
}

// Value is a named string, int or float64.
type Value struct {
	Name  string
	Value any
	Unit  string
}

// Note adds an entry to Info, unless it has one of that name.
func (m *Microbenchmark) Note(name string, value any) {
	if !slices.ContainsFunc(m.Info, func(v Value) bool { return v.Name == name }) {
		m.Info = append(m.Info, Value{Name: name, Value: value})
	}
}

// Phase returns the phase of that name, which it adds if need be.
func (m *Microbenchmark) Phase(name string) *TimedPhase {
	if i := slices.IndexFunc(m.Phases, func(p *TimedPhase) bool { return p.Name == name }); i >= 0 {
		return m.Phases[i]
	}
	m.Phases = append(m.Phases, &TimedPhase{Name: name})
	return m.Phases[len(m.Phases)-1]
}

// Timings lists those of all phases.
func (m *Microbenchmark) Timings() (timings Timings) {
	for _, p := range m.Phases {
		timings = append(timings, p.Timings...)
	}
	return timings
}

// Isaac Lab's names for the files and for a sensor's measurements.
const (
	methodsEnding = "_benchmark"
	dataEnding    = "_data_benchmark"
	sensorEnding  = "_sensor"

	completionName = "Synchronized Completion"
	submissionName = "Host Submission"
	observerName   = "Synchronized Observer Floor"
)

// timeUnit is that of the files, with how many of it make a second.
func timeUnit(isAsset bool) (unit string, perSecond float64) {
	if isAsset {
		return "us", 1e6
	}
	return "ms", 1e3
}

// files returns a sensor's one file, or an asset's two: its methods, and its data.
func (m *Microbenchmark) files() []*flat {
	name := "cudasim_" + strings.TrimSuffix(m.Component, sensorEnding)
	if !m.IsAsset {
		return []*flat{m.flatten(name+sensorEnding, func(string) bool { return true })}
	}
	files := []*flat{m.flatten(name+methodsEnding, func(phase string) bool { return phase != PropertyPhase })}
	if slices.ContainsFunc(m.Phases, func(p *TimedPhase) bool { return p.Name == PropertyPhase }) { // unless it was interrupted
		files = append(files, m.flatten(name+dataEnding, func(phase string) bool {
			return phase == PropertyPhase || phase == ObserverPhase || phase == ValidationPhase
		}))
	}
	return files
}

func (m *Microbenchmark) flatten(workflowName string, holds func(phase string) bool) *flat {
	f, info := newFlat(workflowName, m.Start, m.Machine)
	for _, entry := range m.Info {
		info.note(entry.Name, entry.Value)
	}
	info.note(extraPrefix+"status", string(m.Status))
	for _, key := range slices.Sorted(maps.Keys(m.Extra)) {
		if _, isSwitch := m.Extra[key].(bool); !isSwitch { // flat metadata has no booleans
			info.note(key, m.Extra[key])
		}
	}
	// An asset's submissions have a phase of their own, which leaves the others one measurement for each method.
	var submissions flatPhase
	for _, phase := range m.Phases {
		if holds(phase.Name) {
			m.flattenPhase(phase, f.phase(phase.Name), &submissions)
		}
	}
	if len(submissions.measurements) > 0 {
		f.phase(submissionPhase).measurements = submissions.measurements
	}
	m.Machine.flattenUsage(f.phase("runtime"), m.Usage)
	return f.end()
}

func (m *Microbenchmark) flattenPhase(phase *TimedPhase, p, submissions *flatPhase) {
	unit, scale := timeUnit(m.IsAsset)
	add := func(p *flatPhase, name string, s Series) {
		if s.N > 0 {
			p.measure(name, statistical{s.Mean * scale, s.Std * scale, s.N}, unit)
			p.measure(name+" p50", s.P50*scale, unit)
			p.measure(name+" p95", s.P95*scale, unit)
		}
	}
	for _, t := range phase.Timings {
		switch {
		case t.Name != "":
			add(p, t.Name, t.Completion)
			add(submissions, t.Metric(), t.Submission)
		case strings.HasSuffix(t.Phase, ObserverPhase):
			add(p, observerName, t.Completion)
		default:
			add(p, completionName, t.Completion)
			add(p, submissionName, t.Submission)
		}
	}
	for _, v := range phase.Values {
		p.measure(v.Name, v.Value, v.Unit)
	}
}

// Save writes the result with a flat formatter, and returns the files that were written.
func (m *Microbenchmark) Save(dir, formatter string) (paths []string, err error) {
	var s saver
	stamp := newStamp(m.Start)
	for _, f := range m.files() {
		s.writeFlat(filepath.Join(dir, f.workflowName+stamp), f, formatter)
	}
	return s.flush()
}

// Terminal is all that a run prints: the summary boxes if asked for, and the details.
func (m *Microbenchmark) Terminal(withSummary bool) (text string) {
	if withSummary {
		for _, f := range m.files() {
			text += f.summaryBox()
		}
		text += "\n"
	}
	return text + m.Details()
}

// Details describes the result to a person, at a readable scale.
func (m *Microbenchmark) Details() string {
	var out lines
	timings := m.Timings()
	out.add("Microbenchmark: %s (%d envs, %s)", m.Component, m.Envs, m.Extra.Text("physics_backend"))
	out.row("status", "%s", statusText(m.Status, m.Extra))
	if operations := timings.Operations(); len(operations) == 1 {
		out.row(Latency, "%s", Seconds(timings.Latency()))
	} else if len(operations) > 1 {
		out.row(Latency, "%s, the geometric mean of %d operations", Seconds(timings.Latency()), len(operations))
	}
	for _, p := range m.Phases {
		if strings.HasSuffix(p.Name, ValidationPhase) {
			out.row(p.Name, "%s", listed(p.Values))
		}
	}
	out.workload(m.Extra)
	return out.String() + timings.text()
}

func listed(values []Value) string {
	var texts []string
	for _, v := range values {
		text := strings.ToLower(v.Name) + " " + node{v.Value}.brief()
		texts = append(texts, strings.TrimSuffix(text+" "+v.Unit, " count"))
	}
	return strings.Join(texts, ", ")
}
