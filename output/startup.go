package output

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/simbench/simbench/profiles/span"
)

// Isaac Lab's start-up phases, which dashboards know by these names.
const (
	PythonImports = "python_imports"
	TaskConfig    = "task_config"
	AppLaunch     = "app_launch"
	EnvCreation   = "env_creation"
	FirstStep     = "first_step"
)

// PhaseNames lists the phases in the order in which they run.
func PhaseNames() []string {
	return []string{PythonImports, TaskConfig, AppLaunch, EnvCreation, FirstStep}
}

// Phase is one part of start-up. Times are in seconds.
type Phase struct {
	Total     float64    `json:"total_time_s"`
	Functions []Function `json:"top_functions"`
}

// Function is all the spans of one label in a phase.
type Function struct {
	Name       string  `json:"name"`
	Own        float64 `json:"own_time_s"`
	Cumulative float64 `json:"cum_time_s"`
	Calls      int     `json:"calls"`
}

// StartupConfig says how the functions were chosen.
type StartupConfig struct {
	TopN      int     `json:"top_n"`
	Whitelist *string `json:"whitelist"`
}

// Phases holds the five phases by name.
type Phases map[string]Phase

// MarshalJSON writes the phases in run order.
func (p Phases) MarshalJSON() ([]byte, error) {
	var ordered object
	for _, name := range PhaseNames() {
		ordered = append(ordered, field{name, p[name]})
	}
	return json.Marshal(ordered)
}

// NewPhase converts a phase's tree and the functions chosen from it.
func NewPhase(tree *span.Node, chosen []*span.Node) Phase {
	phase := Phase{tree.Cumulative.Seconds(), []Function{}}
	for _, f := range chosen {
		phase.Functions = append(phase.Functions, Function{f.Label, f.Own.Seconds(), f.Cumulative.Seconds(), f.Calls})
	}
	return phase
}

func (p Phases) flatten(f *flat) {
	for _, name := range PhaseNames() {
		out := f.phase(name)
		out.measure("Wall Clock Time", p[name].Total, "s")
		for _, function := range p[name].Functions {
			out.measure(function.Name+" Own Time", function.Own, "s")
			out.measure(function.Name+" Cumulative Time", function.Cumulative, "s")
			out.measure(function.Name+" Calls", function.Calls, "count")
		}
	}
}

func (p Phases) total() (total, longest float64) {
	for _, name := range PhaseNames() {
		total, longest = total+p[name].Total, max(longest, p[name].Total)
	}
	return total, longest
}

func (p Phases) report(out *lines) {
	const longestBar = 20
	total, longest := p.total()
	for _, name := range PhaseNames() {
		seconds := p[name].Total
		bar := strings.Repeat("#", int(math.Round(longestBar*seconds/longest)))
		out.row(name, "%s", strings.TrimRight(fmt.Sprintf("%7.2f s  %5.1f%%  %s", seconds, 100*seconds/total, bar), " "))
	}
	out.rule("-")
	out.row("total", "%7.2f s", total)
}

func (b *Benchmark) startupDetails() string {
	var out lines
	total, _ := b.Phases.total()
	out.row("start to first step", "%s, with a %s kernel cache", Seconds(total), b.Extra.Text("cache"))
	out.workload(b.Extra)
	out.add("")
	return out.String() + SpanTable(b.Spans)
}

// SpanTable draws trees of spans, without the spans that are under half a percent of the whole.
func SpanTable(trees []*span.Node) string {
	var total time.Duration
	for _, tree := range trees {
		total += tree.Cumulative
	}
	const layout = " %-46s %10s %9s %5v"
	var out lines
	out.add(layout, "span", "cumulative", "own", "calls")
	var draw func(nodes []*span.Node, indent string)
	draw = func(nodes []*span.Node, indent string) {
		for _, n := range nodes {
			switch {
			case n.Cumulative == 0:
				out.add(layout, indent+n.Label, "...", "", n.Calls)
			case indent == "" || n.Cumulative >= total/200:
				out.add(layout, indent+n.Label, Seconds(n.Cumulative.Seconds()), Seconds(n.Own.Seconds()), n.Calls)
			default:
				continue
			}
			draw(n.Children, indent+"  ")
		}
	}
	draw(trees, "")
	return out.String()
}

// SaveTrace writes marks in Chrome's trace event format, which Perfetto opens.
func SaveTrace(path string, marks []span.Mark) error {
	events := slices.Grow([]object{}, len(marks))
	for _, mark := range marks {
		event := object{{"ph", "E"}, {"ts", float64(mark.At-marks[0].At) / float64(time.Microsecond)}, {"pid", 1}, {"tid", 1}}
		if mark.Label != "" {
			event = append(event, field{"ph", "B"}, field{"name", mark.Label})
		}
		events = append(events, event)
	}
	return WriteJSON(path, object{{"traceEvents", events}, {"displayTimeUnit", "ms"}})
}
