package output

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Diagnostics are testspeed's reports. Each is empty unless it was asked for.
type Diagnostics struct {
	Contacts   []Bucket `json:"simbench.ncon_buckets,omitempty"`
	Rows       []Bucket `json:"simbench.nefc_buckets,omitempty"`
	Iterations []Bucket `json:"simbench.solver_niter_buckets,omitempty"`
	// Memory is bytes by array.
	Memory map[string]int `json:"simbench.memory,omitempty"`
	Sizes  map[string]int `json:"simbench.sizes,omitempty"`
	// Options are those in effect, and Pairs counts the geoms that may collide, by their types.
	Options map[string]string `json:"simbench.options,omitempty"`
	Pairs   map[string]int    `json:"simbench.collision_pairs,omitempty"`
}

// Bucket describes a count over all worlds in a slice of the steps.
type Bucket struct {
	FirstStep int     `json:"first_step"`
	LastStep  int     `json:"last_step"`
	Mean      float64 `json:"mean"`
	Std       float64 `json:"std"`
	Min       int     `json:"min"`
	Max       int     `json:"max"`
}

// Section is a table under a title. Its first row is the heading.
type Section struct {
	Title string
	Rows  [][]string
}

// Sections lays out the reports that are there.
func (d Diagnostics) Sections() []Section {
	bytes := sortedRows([]string{"array", "size"}, d.Memory, func(n int) string { return humanize.Bytes(uint64(max(0, n))) })
	slices.SortStableFunc(bytes[1:], func(a, b []string) int { return cmp.Compare(d.Memory[b[0]], d.Memory[a[0]]) })
	return slices.DeleteFunc([]Section{
		{"Contacts in a world", bucketRows(d.Contacts)},
		{"Constraint rows in a world", bucketRows(d.Rows)},
		{"Solver iterations in a world", bucketRows(d.Iterations)},
		{"Device memory", bytes},
		{"Sizes", sortedRows([]string{"name", "count"}, d.Sizes, strconv.Itoa)},
		{"Options", sortedRows([]string{"name", "value"}, d.Options, strings.TrimSpace)},
		{"Pairs of geoms that may collide", sortedRows([]string{"types", "count"}, d.Pairs, strconv.Itoa)},
	}, func(s Section) bool { return len(s.Rows) == 1 })
}

func bucketRows(buckets []Bucket) [][]string {
	rows := [][]string{{"steps", "mean", "std", "min", "max"}}
	for _, b := range buckets {
		rows = append(rows, strings.Fields(fmt.Sprintf("%d-%d %.2f %.2f %d %d", b.FirstStep, b.LastStep, b.Mean, b.Std, b.Min, b.Max)))
	}
	return rows
}

func sortedRows[T any](heading []string, values map[string]T, format func(T) string) [][]string {
	rows := [][]string{heading}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		rows = append(rows, []string{name, format(values[name])})
	}
	return rows
}

func (l *lines) section(s Section) {
	l.add("\n%s", s.Title)
	for line := range strings.Lines(Columns(s.Rows)) {
		l.WriteString(" " + line)
	}
}
