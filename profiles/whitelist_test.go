package profiles

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestPatternsMatchAsPythonsFnmatch(t *testing.T) {
	for _, c := range []struct {
		pattern, label string
		want           bool
	}{
		{"a*", "a.b/c:d", true}, {"a", "ab", false}, {"A", "a", false}, {"c++:?", "c++:é", true}, {"a.b", "axb", false},
		{"[a-c]x", "bx", true}, {"[!a-c]", "b", false}, {"[!a-c]", "d", true}, {"[^a]", "^", true}, {"[^a]", "b", false},
		{"[]]", "]", true}, {"[!]]", "a", true}, {"[a-]", "-", true}, {"[z-a]", "m", false}, {"[!z-a]", "m", true},
		{"[", "[", true}, {"[]", "[]", true}, {"[!]", "[!]", true}, {`\*`, `\x`, true}, {"[*]", "x", false},
	} {
		if got := compilePattern(c.pattern).MatchString(c.label); got != c.want {
			t.Errorf("%q against %q: %v", c.pattern, c.label, got)
		}
	}
}

func TestNoPatternIsMalformed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringOf(rapid.RuneFrom([]rune("[]!^-\\*?az(\né"))).Draw(t, "pattern")
		if label := rapid.String().Draw(t, "label"); compilePattern(pattern).MatchString(label) && !compilePattern("*"+pattern).MatchString("x"+label) {
			t.Fatal("a leading * lost the match")
		}
	})
}

func TestWhitelistsAsPeopleSaveThem(t *testing.T) {
	for text, want := range map[string][]string{
		"\ufefffirst_step:\r\n  - a:*\r\n":       {"a:*"},
		"app_launch: &x ['b']\nfirst_step: *x\n": {"b"},
		"# nothing yet\n":                        nil,
		"---\n":                                  nil,
	} {
		path := filepath.Join(t.TempDir(), "w.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := LoadWhitelist(path); err != nil || !slices.Equal(got["first_step"], want) {
			t.Errorf("%q: %q, %v", text, got, err)
		}
	}
}
