package presets

import (
	"slices"
	"testing"
)

func TestArgsSpellWhatWasSet(t *testing.T) {
	spec := New(Testspeed)
	for _, option := range [][2]string{
		{"physics", "newton_mjwarp"}, {"model", "-odd name.xml"}, {"nworld", "4, 8"}, {"noise_std", "0"}, {"keyframe", "0"},
		{"candidate", "a=1 b=2"}, {"candidate", "./other"}, {"event_trace", "true"}, {"njmax", "64"},
	} {
		if err := spec.Set(option[0], option[1]); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{
		"testspeed", "--nworld=4,8", "--noise_std=0", "--event_trace", "--njmax=64", "--candidate=a=1 b=2", "--candidate=./other",
		"--", "-odd name.xml", "physics=newton_mjwarp",
	}
	if got := spec.Args(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
