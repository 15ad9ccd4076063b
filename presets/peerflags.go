package presets

import (
	"fmt"
	"slices"
	"strings"
)

// peerOptions are the flags of Isaac Lab and of mjwarp-testspeed that the built-in engine does
// not take. They are passed on when the backend is one of those programs.
func peerOptions() []Option {
	var found []Option
	add := func(workflows []Workflow, refusal, flags, switches string) {
		for name := range strings.FieldsSeq(flags) {
			found = append(found, Option{Name: name, Refusal: refusal, Value: peerFlag(name, ""), workflows: workflows})
		}
		for name := range strings.FieldsSeq(switches) {
			found = append(found, Option{Name: name, Spelling: Switch, Refusal: refusal, Value: peerFlag(name, "true"), workflows: workflows})
		}
	}
	add(onIsaacLabs, "only Isaac Sim understands it",
		"kit_args experience livestream rendering_mode anim_recording_start_time anim_recording_stop_time", "xr anim_recording_enabled")
	add(onPlay, "play saves one video", "video_interval", "")
	add(onLearning, "simbench trains on one device", "", "distributed")
	return append(found,
		unlessDefault("visualizer", "the built-in engine has no visualizer, and takes only none", onIsaacLabs, "none"),
		unlessDefault("agent", "the built-in trainer has one recipe for each library; change it with agent.KEY=VALUE", onLearning,
			"rsl_rl_cfg_entry_point", "rl_games_cfg_entry_point", "skrl_cfg_entry_point", "sb3_cfg_entry_point"))
}

// unlessDefault is a peer's flag whose default values, which change nothing, are accepted.
func unlessDefault(name, refusal string, workflows []Workflow, defaults ...string) Option {
	return Option{Name: name, Refusal: refusal, workflows: workflows, Value: Value{Set: func(s *Spec, text string) error {
		if slices.Contains(defaults, text) {
			return nil
		}
		return peerFlag(name, "").Set(s, text)
	}}}
}

// peerFlag keeps a flag as it was typed: a switch that is on, without a value.
func peerFlag(name, implied string) Value {
	return Value{Set: func(s *Spec, text string) error {
		flag := "--" + name
		if implied == "" || text != implied {
			flag += "=" + text
		}
		s.PeerFlags = append(slices.Clip(s.PeerFlags), flag)
		return nil
	}}
}

func peerFlags() Value {
	return Value{Set: (*Spec).takePeerFlag, words: func(s *Spec) []string { return s.PeerFlags }}
}

func (s *Spec) takePeerFlag(word string) error {
	flag, isFlag := strings.CutPrefix(word, "--")
	name, value, hasValue := strings.Cut(flag, "=")
	option, found := s.option(name)
	if !isFlag || !found || option.Refusal == "" && !option.passedOn || !hasValue && option.Spelling != Switch {
		return fmt.Errorf("%s is neither an override nor a --flag=value for another simulator", word)
	}
	if !hasValue {
		value = "true"
	}
	return option.Set(s, value)
}
