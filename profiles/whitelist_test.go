package profiles

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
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
		if got := CompilePattern(c.pattern).MatchString(c.label); got != c.want {
			t.Errorf("%q against %q: %v", c.pattern, c.label, got)
		}
	}
}

func TestNoPatternIsMalformed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringOf(rapid.RuneFrom([]rune("[]!^-\\*?az(\né"))).Draw(t, "pattern")
		if label := rapid.String().Draw(t, "label"); CompilePattern(pattern).MatchString(label) && !CompilePattern("*"+pattern).MatchString("x"+label) {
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

func TestASavedWhitelistReadsBackAndKeepsItsComments(t *testing.T) {
	path := filepath.Join(t.TempDir(), "whitelist.yaml")
	rapid.Check(t, func(t *rapid.T) {
		label := rapid.StringMatching(`[a-c*?[\]!:"#' -]{1,6}`).Draw(t, "label")
		other := rapid.StringMatching(`[a-c*?[\]]{1,6}`).Draw(t, "other")
		if exact := CompilePattern(ExactPattern(label)); !exact.MatchString(label) || exact.MatchString(other) != (other == label) {
			t.Fatalf("%q and %q against %q", label, other, ExactPattern(label))
		}
		if err := os.WriteFile(path, []byte("# nightly\nsecond:\n  - kept # the slow one\n  - dropped\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		want := Whitelist{"first": {ExactPattern(label), "1"}, "second": {"kept"}, "empty": {}}
		text, err := want.Encode(path, []string{"first", "second"})
		if err = errors.Join(err, os.WriteFile(path, text, 0o600)); err != nil {
			t.Fatal(err)
		}
		got, err := LoadWhitelist(path)
		if err != nil || !reflect.DeepEqual(got, want) || !strings.Contains(string(text), "# nightly\nsecond:\n  - \"kept\" # the slow one") {
			t.Fatalf("%v: %q from\n%s", err, got, text)
		}
	})
}
