package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/profiles/span"
)

// matches holds labels by phase. A phase without any is absent.
type matches map[string]map[string]bool

func (m matches) has(phase, label string) bool { return m[phase][label] }

func (m matches) anywhere(label string) bool {
	for _, labels := range m {
		if labels[label] {
			return true
		}
	}
	return false
}

func (m matches) describe(fallback string) string {
	var parts []string
	for _, phase := range output.PhaseNames() {
		if len(m[phase]) > 0 {
			parts = append(parts, fmt.Sprintf("%d in %s", len(m[phase]), phase))
		}
	}
	if parts == nil {
		return "Matches nothing, so it would give " + fallback + " a row of zeros"
	}
	return "Matches " + strings.Join(parts, ", ")
}

// patternSet is a whitelist being edited against one profile.
type patternSet struct {
	whitelist profiles.Whitelist
	functions map[string][]*span.Node // by phase
	matched   map[string]matches      // by pattern
}

func newPatternSet(trees []*span.Node) patternSet {
	s := patternSet{profiles.Whitelist{}, map[string][]*span.Node{}, map[string]matches{}}
	for _, tree := range trees {
		s.functions[tree.Label] = tree.Functions()
	}
	return s
}

func (s patternSet) match(pattern string) matches {
	if found, known := s.matched[pattern]; known {
		return found
	}
	found, matcher := matches{}, profiles.CompilePattern(pattern)
	for phase, functions := range s.functions {
		for _, function := range functions {
			if !matcher.MatchString(function.Label) {
				continue
			}
			if found[phase] == nil {
				found[phase] = map[string]bool{}
			}
			found[phase][function.Label] = true
		}
	}
	s.matched[pattern] = found
	return found
}

// keeper returns a pattern that keeps the function, or "".
func (s patternSet) keeper(phase, label string) string {
	for _, pattern := range s.whitelist[phase] {
		if s.match(pattern).has(phase, label) {
			return pattern
		}
	}
	return ""
}

func (s patternSet) add(phase, pattern string) {
	if !slices.Contains(s.whitelist[phase], pattern) {
		s.whitelist[phase] = append(s.whitelist[phase], pattern)
	}
}

// remove drops a phase with its last pattern, since an empty list would keep no function at all.
func (s patternSet) remove(phase, pattern string) {
	if s.whitelist[phase] = slices.DeleteFunc(s.whitelist[phase], func(p string) bool { return p == pattern }); len(s.whitelist[phase]) == 0 {
		delete(s.whitelist, phase)
	}
}

type patternRow struct{ phase, pattern string }

// rows has one without a pattern for a phase whose list is empty.
func (s patternSet) rows() (rows []patternRow) {
	for _, phase := range s.whitelist.Phases(output.PhaseNames()) {
		if len(s.whitelist[phase]) == 0 {
			rows = append(rows, patternRow{phase, ""})
		}
		for _, pattern := range s.whitelist[phase] {
			rows = append(rows, patternRow{phase, pattern})
		}
	}
	return rows
}
