package presets

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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

func TestCapacitiesBindACandidateUnlessTheyWereForAnotherSimulator(t *testing.T) {
	for line, want := range map[string]string{
		"--nconmax=9 --candidate=physics=cudasim_cg":                                     "9",
		"--nconmax=9 --candidate=physics=newton_mjwarp":                                  "9",
		"--nconmax=9 --candidate=--nconmax=0":                                            "0",
		"--nconmax=9 physics=newton_mjwarp --candidate=physics=cudasim_cg":               "",
		"--nconmax=9 physics=newton_mjwarp --candidate='physics=cudasim_cg --nconmax=7'": "7",
	} {
		spec, err := ParseCommand("simbench testspeed m.xml " + line)
		if err == nil {
			spec, _, err = spec.CandidateRun()
		}
		if err != nil || spec.MaxContacts.String() != want {
			t.Errorf("%s: %v, the candidate has %q, want %q", line, err, spec.MaxContacts, want)
		}
	}
}

func TestAPresetMayKeepTestspeedsFlagsAmongThePeersOrInATable(t *testing.T) {
	spec, err := Decode("preset", []byte(`workflow = "testspeed"
		peer_flags = ["--njmax=64", "--event_trace", "--render_width=8"]
		[opt]
		gravity = [0, 0, -1]`))
	want := []string{"--override=opt.gravity=[0,0,-1]", "--render_width=8", "--event_trace", "--njmax=64"}
	if got := spec.PassedOn(); err != nil || !slices.Equal(got, want) {
		t.Errorf("%v, got %q, want %q", err, got, want)
	}
}

func TestFieldsSetFromGoAreChecked(t *testing.T) {
	if err := errors.Join(AddFormatter("table"), AddFormatter("table")); !strings.Contains(fmt.Sprint(err), `unlike "table"`) {
		t.Errorf("adding a formatter twice: %v", err)
	}
	t.Cleanup(func() { addedFormatters = nil; fillOptions() })
	for want, change := range map[string]func(*Spec){
		"<nil>":                    func(s *Spec) { s.Formatters = []string{"table"} },
		`num_envs is "-1"`:         func(s *Spec) { s.Sizes = []int{-1} },
		`formatter is "xml"`:       func(s *Spec) { s.Formatters = []string{"xml"} },
		"add the formatter schema": func(s *Spec) { s.Formatters, s.Evidence = []string{"table"}, Screening },
		"only its own formats":     func(s *Spec) { s.Formatters, s.Overrides = []string{"table"}, []string{"physics=ovphysx"} },
	} {
		spec := New(Runtime)
		spec.Task = "any"
		if change(&spec); !strings.Contains(fmt.Sprint(spec.Check()), want) {
			t.Errorf("the error is %v, want %s", spec.Check(), want)
		}
	}
}
