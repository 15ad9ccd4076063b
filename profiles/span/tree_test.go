package span

import (
	"fmt"
	"testing"
)

func TestOwnAndCumulativeTimes(t *testing.T) {
	// phase { a { b { a } } b }, and a span that is still open
	trees := Tree([]Mark{{"phase", 0}, {"a", 1}, {"b", 3}, {"a", 4}, {"", 8}, {"", 9}, {"", 10}, {"b", 12}, {"", 20}, {"", 21}, {"next", 21}})
	got := ""
	for _, n := range append(trees, trees[0].Functions()...) {
		got += fmt.Sprintf("%s %d %d %d; ", n.Label, n.Own, n.Cumulative, n.Calls)
	}
	if want := "phase 4 21 1; next 0 0 1; b 10 14 2; a 7 9 2; "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
