package profiles

import (
	"fmt"
	"regexp"
	"strings"
)

// patternPart finds a closed set, in which a leading ] is a member, or else one character.
var patternPart = regexp.MustCompile(`(?s)\[(?:!\][^\]]*|![^\]]+|\][^\]]*|[^!\]][^\]]*)\]|.`)

// CompilePattern follows Python's fnmatch, which unlike path.Match has no separator, no
// escapes and no malformed patterns.
func CompilePattern(pattern string) *regexp.Regexp {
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

var wildcard = regexp.MustCompile(`[*?[]`)

// ExactPattern returns the pattern that matches a label and nothing else.
func ExactPattern(label string) string { return wildcard.ReplaceAllString(label, "[$0]") }
