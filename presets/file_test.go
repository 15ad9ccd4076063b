package presets

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// anySpec sets random options to random texts, and keeps those that are taken.
func anySpec(t *rapid.T) Spec {
	spec := New(rapid.SampledFrom(Workflows()).Draw(t, "workflow"))
	texts := rapid.OneOf(
		rapid.SampledFrom([]string{"1", "12", "0.25", "3s", "true", "4,8", "json", "env.decimation=4", "--njmax=3"}),
		rapid.StringMatching(`[a-z"'$\\ é\n#-]{1,8}`),
	)
	for _, option := range rapid.SliceOfN(rapid.SampledFrom(Options(spec.Workflow)), 0, 12).Draw(t, "options") {
		text := texts.Draw(t, option.Name)
		if len(option.Choices) > 0 {
			text = rapid.SampledFrom(option.Choices).Draw(t, option.Name)
		}
		if option.Spelling == Switch {
			text = rapid.SampledFrom([]string{"true", "false"}).Draw(t, option.Name)
		}
		_ = option.Set(&spec, text)
	}
	if spec.Workflow == Testspeed && spec.Model == "" {
		spec.Model = "a=b.xml"
	}
	return spec
}

func TestPresetsAndCommandLinesKeepEverySpec(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := anySpec(t)
		text, err := spec.Encode()
		if err != nil {
			t.Fatal(err)
		}
		if decoded, err := Decode("preset", text); err != nil || !reflect.DeepEqual(decoded, spec) {
			t.Fatalf("%v\n%s\n got %+v\nwant %+v", err, text, decoded, spec)
		}
		if parsed, err := ParseCommand(spec.Command()); err != nil || !reflect.DeepEqual(parsed, spec) {
			t.Fatalf("%v\n%s\n got %+v\nwant %+v", err, spec.Command(), parsed, spec)
		}
	})
}

func TestAPresetOfVersion1Opens(t *testing.T) {
	spec, err := Load("testdata/version1.toml")
	if err != nil {
		t.Fatal(err)
	}
	want := New(Play)
	want.Task, want.RLLibrary, want.Sizes, want.Duration, want.MeasureSyncStep = "Isaac-Ant-Direct", "skrl", []int{64, 128}, 90*time.Second, true
	want.Evidence, want.Candidate = Screening, []string{"presets=self_collision"}
	want.Overrides = []string{"physics=cudasim_newton", "env.sim.substeps=2", "agent.hidden_dims=[32,16]"}
	if !reflect.DeepEqual(spec, want) {
		t.Errorf("got %+v, want %+v", spec, want)
	}
}

func TestFaultsInAPresetNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"worflow = 'runtime'":                   "p.toml:1: a preset has no key worflow; did you mean workflow?",
		"workflow = 'runtime'\nnum_env = 4":     "p.toml:2: runtime has no option num_env; did you mean num_envs?",
		"workflow = 'runtime'\n\nnum_envs = -1": "p.toml:3: num_envs: must be a whole number",
		"workflow = 'runtime'\ntask = ":         "p.toml:2: ",
		"version = 2\nworkflow = 'runtime'":     "p.toml:1: this simbench reads presets of version 1, not 2",
		"task = 'x'":                            "p.toml: a preset needs a workflow",
	} {
		if _, err := Decode("p.toml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestASavedPresetHidesABuiltInOneAndTakesFlagsOnTop(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	_, builtIn := Names()
	for _, name := range builtIn {
		if spec, err := Load(name); err != nil || spec.Check() != nil {
			t.Errorf("%s: %v, %v", name, err, spec.Check())
		}
	}
	mine := New(Runtime)
	mine.Task, mine.Duration, mine.Candidate = "mine", time.Second, []string{"a=1"}
	if err := mine.Save(builtIn[0]); err != nil {
		t.Fatal(err)
	}
	spec, err := Start(Runtime, builtIn[0], []Setting{{"num_steps", "7"}, {"candidate", "b=2"}}, nil)
	if err != nil || spec.Task != "mine" || spec.Duration != 0 || spec.NumSteps != 7 || !slices.Equal(spec.Candidate, []string{"b=2"}) {
		t.Errorf("%v: %+v", err, spec)
	}
	if err := mine.Save(".."); err == nil {
		t.Error("the name .. was taken")
	}
}

func TestOnlyHarmlessCommandsRunUnread(t *testing.T) {
	for flags, want := range map[string]bool{
		"env.decimation=2 --candidate=presets=a": false, "physics=ovphysx presets=a": false,
		"--candidate=./program": true, "--isaaclab=/elsewhere": true, "--trace=a.json": true,
		"physics=ovphysx a.b=c": true, "physics=ovphysx --kit_args=x": true, "'--candidate=physics=ovphysx --kit_args=x'": true,
	} {
		if spec, err := ParseCommand("simbench benchmark startup " + flags); err != nil || spec.NeedsReview() != want {
			t.Errorf("%s: %v, want %v", flags, err, want)
		}
	}
}

func TestEveryFieldOfTheFormIsExplained(t *testing.T) {
	for _, option := range options {
		if option.Label != "" && (option.Help == "" || option.Caveat == "") {
			t.Errorf("%s lacks its help or its caveat", option.Name)
		}
	}
}
