package profiles

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/simbench/simbench/profiles/span"
)

const maxWhitelistBytes = 1 << 20

// Whitelist holds shell-style patterns of span labels, by start-up phase.
type Whitelist map[string][]string

// LoadWhitelist reads Isaac Lab's YAML. An empty file is no whitelist.
func LoadWhitelist(path string) (Whitelist, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxWhitelistBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxWhitelistBytes {
		return nil, fmt.Errorf("%s: a whitelist is at most 1 MiB", path)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	whitelist := Whitelist{}
	if len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
		return whitelist, nil
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s:%d: a whitelist maps phases to lists of patterns", path, root.Line)
	}
	for entry := range slices.Chunk(root.Content, 2) {
		phase := entry[0].Value
		var values []any
		valid := entry[1].ShortTag() == "!!seq" && entry[1].Decode(&values) == nil
		if _, repeated := whitelist[phase]; repeated {
			return nil, fmt.Errorf("%s:%d: the phase %s is listed twice", path, entry[0].Line, phase)
		}
		whitelist[phase] = []string{}
		for _, value := range values {
			pattern, isText := value.(string)
			whitelist[phase], valid = append(whitelist[phase], pattern), valid && isText
		}
		if !valid {
			return nil, fmt.Errorf("%s:%d: the value of %s must be a list of strings", path, entry[0].Line, phase)
		}
	}
	return whitelist, nil
}

// Select picks a phase's rows from its functions. A listed phase gets all matches, and a row of
// zeros for each pattern that has none. Any other phase gets its first topN.
func (w Whitelist) Select(phase string, functions []*span.Node, topN int) (rows []*span.Node, unmatched []string) {
	patterns, listed := w[phase]
	if !listed {
		return functions[:min(topN, len(functions))], nil
	}
	chosen := map[*span.Node]bool{}
	for _, pattern := range patterns {
		matcher, found := compilePattern(pattern), false
		for _, function := range functions {
			if matcher.MatchString(function.Label) {
				chosen[function], found = true, true
			}
		}
		if !found {
			unmatched = append(unmatched, pattern)
		}
	}
	rows = slices.DeleteFunc(slices.Clone(functions), func(function *span.Node) bool { return !chosen[function] })
	for _, pattern := range unmatched {
		rows = append(rows, &span.Node{Label: pattern})
	}
	return rows, unmatched
}

// patternPart finds a closed set, in which a leading ] is a member, or else one character.
var patternPart = regexp.MustCompile(`(?s)\[(?:!\][^\]]*|![^\]]+|\][^\]]*|[^!\]][^\]]*)\]|.`)

// compilePattern follows Python's fnmatch, which unlike path.Match has no separator, no
// escapes and no malformed patterns.
func compilePattern(pattern string) *regexp.Regexp {
	const nothing = `[^\x00-\x{10FFFF}]`
	return regexp.MustCompile(`(?s)^` + patternPart.ReplaceAllStringFunc(pattern, func(part string) string {
		switch {
		case part == "*":
			return ".*"
		case part == "?":
			return "."
		case part[0] != '[' || len(part) == 1:
			return regexp.QuoteMeta(part)
		}
		inside, negated := strings.CutPrefix(part[1:len(part)-1], "!")
		var ranges string
		for members := []rune(inside); len(members) > 0; {
			low, high, used := members[0], members[0], 1
			if len(members) >= 3 && members[1] == '-' {
				high, used = members[2], 3
			}
			if low <= high {
				ranges += fmt.Sprintf(`\x{%x}-\x{%x}`, low, high)
			}
			members = members[used:]
		}
		switch {
		case ranges == "" && negated:
			return "."
		case ranges == "":
			return nothing
		case negated:
			return "[^" + ranges + "]"
		default:
			return "[" + ranges + "]"
		}
	}) + `$`)
}
