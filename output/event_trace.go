package output

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// EventTrace holds nanoseconds per world step, by paths such as step.forward.solve.
type EventTrace map[string]float64

// TraceMethod says how the built-in engine's event traces are taken.
const TraceMethod = "a second run, of an instrumented build, whose time is divided among the stages by their processor ticks; " +
	"the rate comes from the normal build"

// TracedStage is a line of the tree.
type TracedStage struct {
	Name        string
	Depth       int
	Nanoseconds float64
	Share       float64 // of its root
}

// Tree lists each stage before its parts, the longest first.
func (e EventTrace) Tree() (tree []TracedStage) {
	parts := map[string][]string{}
	for _, path := range slices.Sorted(maps.Keys(e)) {
		parent := path[:strings.LastIndex(path, ".")+1]
		parts[parent] = append(parts[parent], path)
	}
	var visit func(parent string, depth int, whole float64)
	visit = func(parent string, depth int, whole float64) {
		slices.SortStableFunc(parts[parent], func(a, b string) int { return cmp.Compare(e[b], e[a]) })
		for _, path := range parts[parent] {
			root := cmp.Or(whole, e[path], 1)
			tree = append(tree, TracedStage{path[len(parent):], depth, e[path], e[path] / root})
			visit(path+".", depth+1, root)
		}
	}
	visit("", 0, 0)
	return tree
}

func (e EventTrace) section() Section {
	s := Section{"Event trace, from an instrumented build", [][]string{{"stage", "ns per world step", "share"}}}
	for _, stage := range e.Tree() {
		s.Rows = append(s.Rows, []string{
			strings.Repeat("  ", stage.Depth) + stage.Name, fmt.Sprintf("%17s", withCommas(stage.Nanoseconds, 2)), fmt.Sprintf("%5.1f%%", 100*stage.Share),
		})
	}
	return s
}

// readTrace finds the trace in a result of ours or of MuJoCo Warp, whose root is the function.
func readTrace(doc node) EventTrace {
	trace, function := EventTrace{}, cmp.Or(doc.at(extraPrefix+"function").text(), "step")
	for _, path := range doc.names() {
		root, _, _ := strings.Cut(path, ".")
		if time := doc.at(path).number(); (root == function || root == "forward") && time >= 0 && !math.IsInf(time, 0) {
			trace[path] = time
		}
	}
	return trace
}
