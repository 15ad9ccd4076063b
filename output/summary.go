package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const boxText = 82 // columns

type box struct{ lines }

func (b *box) rule() { b.add("|%s|", strings.Repeat("-", boxText+2)) }

func (b *box) text(format string, args ...any) {
	for line := range strings.SplitSeq(ansi.Wrap(Printable(fmt.Sprintf(format, args...)), boxText, ""), "\n") {
		b.add("| %s%s |", line, strings.Repeat(" ", max(0, boxText-ansi.StringWidth(line))))
	}
}

// metadata prints those of the names that any phase has.
func (b *box) metadata(f *flat, names ...string) {
	for _, name := range names {
		for _, p := range f.phases {
			if i := slices.IndexFunc(p.metadata, func(m field) bool { return m.name == name }); i >= 0 {
				b.text("%s: %s", name, boxValue(p.metadata[i].value))
				break
			}
		}
	}
}

func boxValue(value any) string {
	if s, ok := value.(statistical); ok {
		value = s.mean
	}
	if number, ok := value.(float64); ok {
		return fmt.Sprintf("%.2f", number)
	}
	return fmt.Sprint(value)
}

// summaryBox is what Isaac Lab's summary formatter prints.
func (f *flat) summaryBox() string {
	var out box
	out.add("")
	out.rule()
	const title = "Summary Report"
	out.text("%*s", (boxText+len(title))/2, title)
	out.rule()
	out.metadata(f, "workflow_name", "timestamp", "task", "seed", "num_envs", "max_iterations")
	if f.machine.Revision != "" {
		out.text("commit: %s", shortRevision(f.machine.Revision))
	}
	if current := f.machine.Current; current >= 0 {
		out.text("gpu_name: %s", f.machine.GPUs[current].Name)
		out.text("gpu_total_memory_gb: %.2f", f.machine.GPUs[current].MemoryGB)
	}
	out.rule()
	out.runtime(f.phases[slices.IndexFunc(f.phases, func(p *flatPhase) bool { return p.name == "runtime" })])
	// Of the phases that have measurements, only play is written before frametime and shown after it.
	last := func(p *flatPhase) int { return map[string]int{"play": 1}[p.name] }
	for _, p := range slices.SortedStableFunc(slices.Values(f.phases), func(a, b *flatPhase) int { return last(a) - last(b) }) {
		if p.name != "runtime" && len(p.measurements) > 0 {
			out.text("Phase: %s", p.name)
			for _, m := range shownInBox(p) {
				out.text("%s: %s %s", m.name, boxValue(m.value), m.unit)
			}
			out.rule()
		}
	}
	out.text("System:")
	out.metadata(f, "cpu_name", "physical_cores", "total_ram_gb", "gpu_device_count", "cuda_version")
	out.rule()
	return out.String()
}

// shownInBox leaves out of the train phase what Isaac Lab does.
func shownInBox(p *flatPhase) (shown []measurement) {
	if p.name != "train" {
		return p.measurements
	}
	for _, name := range []string{"Max Rewards", "Max Episode Lengths", "Last Reward", "Last Episode Length", "EMA 0.95 Reward", "EMA 0.95 Episode Length"} {
		if i := slices.IndexFunc(p.measurements, func(m measurement) bool { return m.name == name }); i >= 0 {
			shown = append(shown, p.measurements[i])
		}
	}
	return shown
}

// statRow is the Mean, Std and Max measurements of one name.
type statRow struct {
	name, unit    string
	kinds, values []string
}

func (r statRow) heading() string {
	switch {
	case strings.Contains(r.name, "Collection"):
		return "Collection:"
	case strings.Contains(strings.ToLower(r.name), "step time"):
		return "Step Times:"
	case strings.Contains(r.name, "FPS"):
		return "Throughput:"
	default:
		return "Other:"
	}
}

func (b *box) runtime(p *flatPhase) {
	var rows []statRow
	for _, m := range p.measurements {
		kind, name, _ := strings.Cut(m.name, " ")
		if !slices.Contains([]string{"Mean", "Std", "Max"}, kind) {
			continue
		}
		if len(rows) == 0 || rows[len(rows)-1].name != name {
			rows = append(rows, statRow{name: name, unit: m.unit})
		}
		row := &rows[len(rows)-1]
		row.kinds, row.values = append(row.kinds, strings.ToLower(kind)), append(row.values, boxValue(m.value))
	}
	b.text("Phase: runtime")
	if len(rows) == 0 {
		b.text("No runtime metrics available.")
	}
	for _, heading := range []string{"Collection:", "Step Times:", "Throughput:", "Other:"} {
		for i, row := range slices.DeleteFunc(slices.Clone(rows), func(r statRow) bool { return r.heading() != heading }) {
			if i == 0 {
				b.text("%s", heading)
			}
			b.text("  %s (%s): %s %s", row.name, strings.Join(row.kinds, "/"), strings.Join(row.values, " / "), row.unit)
		}
	}
	b.rule()
}
