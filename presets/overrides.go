package presets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const overrideForms = "physics=NAME, renderer=NAME, presets=A,B, robot=FILE.xml, env.KEY=VALUE, with a policy agent.KEY=VALUE, and in testspeed opt.KEY=VALUE"

// Override takes a KEY=VALUE argument.
func (s *Spec) Override(argument string) error {
	if key, _, found := strings.Cut(argument, "="); !found || key == "" || key[0] == '-' {
		return fmt.Errorf("%q is not an override; those are %s", argument, overrideForms)
	}
	if argument == "robot=" {
		return errors.New("robot= needs the path of an MJCF file")
	}
	if argument == "renderer=" {
		return errors.New("renderer= needs a name, such as " + Renderer)
	}
	if s.Workflow == Testspeed && strings.HasPrefix(argument, "opt.") {
		return s.Set("override", argument)
	}
	s.Overrides = append(slices.Clip(s.Overrides), argument)
	return nil
}

// Selection is what the overrides choose.
type Selection struct {
	Backend string
	// BackendNamed is false if Backend is only the default.
	BackendNamed bool
	Renderer     string      // empty unless one is named
	Presets      []string    // the task's, in order
	Settings     [][2]string // key and text, in order, without "env."
	Agent        [][2]string // the same, without "agent."
	Robot        string      // a file, or empty for the task's own
	// Typed is Isaac Lab's record of the overrides: the values of physics=, renderer= and
	// presets=, and any other whole.
	Typed []string
}

// Select resolves the overrides. As in Isaac Lab, a preset may name a backend or a renderer, and
// the last one named wins. What only another simulator understands is refused for a built-in one.
func (s *Spec) Select() (Selection, error) {
	chosen := Selection{Backend: DefaultBackend, Typed: []string{}}
	var foreign []string
	for _, argument := range s.Overrides {
		key, value, _ := strings.Cut(argument, "=")
		setting, isSetting := strings.CutPrefix(key, "env.")
		agentSetting, isAgent := strings.CutPrefix(key, "agent.")
		switch {
		case isAgent && s.Workflow.Learns():
			chosen.Agent, chosen.Typed = append(chosen.Agent, [2]string{agentSetting, value}), append(chosen.Typed, argument)
		case isSetting:
			chosen.Settings, chosen.Typed = append(chosen.Settings, [2]string{setting, value}), append(chosen.Typed, argument)
		case key == "robot" && s.Workflow.HasTask():
			chosen.Robot = ExpandHome(value)
		case key == "renderer" && s.Workflow.HasTask():
			chosen.Renderer, chosen.Typed = value, append(chosen.Typed, value)
		case key == "physics" && !IsBackend(value):
			return chosen, fmt.Errorf("unknown physics backend %q; %s", value, BuiltinHint())
		case key == "physics" || key == "presets":
			chosen.takeNames(splitList(value), s.Workflow.HasTask())
		default:
			foreign = append(foreign, key)
		}
	}
	switch {
	case !IsPeer(chosen.Backend):
		return chosen, cmp.Or(chosen.checkRenderer(), s.refuseForeign(foreign))
	case chosen.Robot != "":
		return chosen, fmt.Errorf("robot= is simbench's own, and %s does not take it", chosen.Backend)
	}
	return chosen, chosen.checkRenderer()
}

func (c *Selection) takeNames(names []string, ofTask bool) {
	for _, name := range names {
		if c.Typed = append(c.Typed, name); IsBackend(name) {
			c.Backend, c.BackendNamed = name, true
		} else if ofTask && IsRenderer(name) {
			c.Renderer = name
		} else {
			c.Presets = append(c.Presets, name)
		}
	}
}

func (s *Spec) refuseForeign(keys []string) error {
	switch {
	case slices.Contains(keys, "renderer"):
		return errors.New("renderer= belongs to tasks")
	case len(keys) > 0:
		if option, is := s.option(keys[0]); is && (option.Spelling == Flag || option.Spelling == Switch) {
			return fmt.Errorf("%s is a flag, not an override; write --%[1]s", keys[0])
		}
		return fmt.Errorf("unknown override %q; those are %s", keys[0], overrideForms)
	case len(s.PeerFlags) > 0:
		name, _, _ := strings.Cut(strings.TrimPrefix(s.PeerFlags[0], "--"), "=")
		option, _ := s.option(name)
		return fmt.Errorf("%s is refused: %s", s.PeerFlags[0], option.Refusal)
	}
	return nil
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

func override(key string, shown func(*Spec) string) Value {
	return Value{Set: func(s *Spec, text string) error { return s.Override(key + "=" + text) }, shown: shown}
}

func backendOverride() Value {
	return override("physics", func(s *Spec) string {
		if selection, _ := s.Select(); selection.BackendNamed || s.Workflow != Testspeed {
			return selection.Backend
		}
		return ""
	})
}

func presetsOverride() Value {
	return override("presets", func(s *Spec) string {
		selection, _ := s.Select()
		return strings.Join(selection.Presets, ",")
	})
}

// robotOverride replaces an earlier robot, so that a path can be rewritten.
func robotOverride() Value {
	value := override("robot", func(s *Spec) (last string) {
		for _, argument := range s.Overrides {
			if file, is := strings.CutPrefix(argument, "robot="); is {
				last = file
			}
		}
		return last
	})
	add := value.Set
	value.Set = func(s *Spec, text string) error {
		s.Overrides = slices.DeleteFunc(slices.Clone(s.Overrides), func(argument string) bool { return strings.HasPrefix(argument, "robot=") })
		return add(s, text)
	}
	return value
}

// settings holds the agent's overrides, or all that no other option does.
func settings(ofAgent bool) Value {
	return Value{Set: (*Spec).Override, words: func(s *Spec) []string {
		return slices.DeleteFunc(slices.Clone(s.Overrides), func(argument string) bool {
			isAgent := strings.HasPrefix(argument, "agent.") && s.Workflow.Learns()
			return isAgent != ofAgent || selectsByName(argument)
		})
	}}
}

func selectsByName(argument string) bool {
	key, _, _ := strings.Cut(argument, "=")
	return key == "physics" || key == "presets" || key == "renderer" || key == "robot"
}
