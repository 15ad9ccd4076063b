// Package presets describes a run. One table of options feeds the flags and the console's form.
package presets

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Workflow is a kind of run.
type Workflow string

// The workflows.
const (
	Runtime   Workflow = "runtime"
	Testspeed Workflow = "testspeed"
)

// Workflows lists them in the order in which they are offered.
func Workflows() []Workflow { return []Workflow{Runtime, Testspeed} }

// Summary says what the workflow measures.
func (w Workflow) Summary() string {
	return map[Workflow]string{
		Runtime:   "Step a task's environments with random actions",
		Testspeed: "Step bare physics on any MJCF model",
	}[w]
}

// Spec is all that a user chooses for a run. Make one with New and change it with Set or Override.
type Spec struct {
	Workflow   Workflow
	Device     string // empty: the first GPU, or else the CPU
	OutputPath string

	// Overrides holds physics=, presets= and env.KEY= arguments as they were typed.
	Overrides []string

	Task            string
	NumEnvs         int // 0: the task's own
	NumSteps        int // 0: DefaultSteps, unless Duration is set
	Duration        time.Duration
	WarmupSteps     int
	Seed            int
	MeasureSyncStep bool
	Formatters      []string

	Model     string
	NWorld    int
	NStep     int
	Keyframe  int
	NoiseStd  float64
	NoiseRate float64
	Record    string
	Format    string
}

// DefaultSteps is the measured window when neither a count nor a duration is given.
const DefaultSteps = 1000

// New returns a workflow's defaults.
func New(workflow Workflow) Spec {
	spec := Spec{Workflow: workflow}
	for _, option := range Options(workflow) {
		if option.Default != "" {
			if err := option.Set(&spec, option.Default); err != nil {
				panic(err)
			}
		}
	}
	return spec
}

// Set reads the text of the named option.
func (s *Spec) Set(name, text string) error {
	options := Options(s.Workflow)
	index := slices.IndexFunc(options, func(o Option) bool { return o.Name == name })
	if index < 0 {
		return fmt.Errorf("%s has no option %s", s.Workflow, name)
	}
	if err := options[index].Set(s, text); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Check finds the faults that lie between options.
func (s *Spec) Check() error {
	switch {
	case s.Workflow == Testspeed && s.Model == "":
		return errors.New("a model file is required")
	case s.Workflow != Testspeed && s.Task == "":
		return errors.New("--task is required")
	case s.NumSteps > 0 && s.Duration > 0:
		return errors.New("--duration stands in place of --num_steps; give one of them")
	}
	return nil
}

// Override takes a KEY=VALUE argument.
func (s *Spec) Override(argument string) error {
	key, value, found := strings.Cut(argument, "=")
	switch {
	case !found:
		return fmt.Errorf("%q is not an override; those are physics=NAME, presets=A,B and env.KEY=VALUE", argument)
	case key == "physics":
		if err := checkBackend(value); err != nil {
			return err
		}
	case key == "renderer":
		return fmt.Errorf("renderer=%s: no task renders, so drop renderer=", value)
	case key != "presets" && !strings.HasPrefix(key, "env."):
		return fmt.Errorf("unknown override %q; those are physics=NAME, presets=A,B and env.KEY=VALUE", key)
	}
	s.Overrides = append(s.Overrides, argument)
	return nil
}

// Selection is what the overrides choose.
type Selection struct {
	Backend  string
	Presets  []string    // the task's, in order
	Settings [][2]string // key and text, in order, without "env."
	// Typed is Isaac Lab's record of the overrides: the values of physics= and presets=, and
	// any other whole.
	Typed []string
}

// Select resolves the overrides. As in Isaac Lab, a preset may name a backend.
func (s *Spec) Select() (Selection, error) {
	chosen := Selection{Backend: DefaultBackend, Typed: []string{}}
	for _, argument := range s.Overrides {
		key, value, _ := strings.Cut(argument, "=")
		if setting, found := strings.CutPrefix(key, "env."); found {
			chosen.Settings, chosen.Typed = append(chosen.Settings, [2]string{setting, value}), append(chosen.Typed, argument)
			continue
		}
		for _, name := range splitList(value) {
			chosen.Typed = append(chosen.Typed, name)
			if key == "presets" && !isBackend(name) {
				chosen.Presets = append(chosen.Presets, name)
			} else if err := checkBackend(name); err != nil {
				return chosen, err
			} else {
				chosen.Backend = name
			}
		}
	}
	return chosen, nil
}

// splitList splits at commas, trims, and drops blanks and repeats.
func splitList(text string) []string {
	var names []string
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
