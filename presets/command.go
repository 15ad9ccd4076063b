package presets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/kballard/go-shellquote"
)

const program = "simbench"

// Args returns the command line, without the program, that asks for this spec.
func (s *Spec) Args() []string {
	args, defaults := s.Workflow.Command(), New(s.Workflow)
	var positional []string
	for _, option := range Options(s.Workflow) {
		for _, text := range option.changed(s, &defaults) {
			switch {
			case option.Spelling != Argument:
				args = append(args, option.flag(text))
			case strings.HasPrefix(text, "-"):
				positional = []string{"--", text}
			default:
				positional = []string{text}
			}
		}
	}
	return slices.Concat(args, s.PeerFlags, positional, s.Overrides)
}

func (o Option) flag(text string) string {
	if o.Spelling == Switch && text == "true" {
		return "--" + o.Name
	}
	return "--" + o.Name + "=" + text
}

// PassedOn returns the flags that were set for the other simulator, or for both it and ours.
func (s *Spec) PassedOn() (flags []string) {
	defaults := New(s.Workflow)
	for _, option := range Options(s.Workflow) {
		for _, text := range option.changed(s, &defaults) {
			if option.passedOn {
				flags = append(flags, option.flag(text))
			}
		}
	}
	return append(flags, s.PeerFlags...)
}

// Command is Args as a line for a shell.
func (s *Spec) Command() string {
	return shellescape.QuoteCommand(append([]string{program}, s.Args()...))
}

// RecordedCommand is the Command that a result keeps. It has no output folder, since results move.
func (s *Spec) RecordedCommand() string {
	moved := *s
	moved.OutputPath = New(s.Workflow).OutputPath
	return moved.Command()
}

// ParseCommand reads what Command wrote.
func ParseCommand(line string) (Spec, error) {
	words, err := splitWords(line)
	for _, workflow := range Workflows() {
		start := append([]string{program}, workflow.Command()...)
		if err == nil && slices.Equal(words[:min(len(words), len(start))], start) {
			flags, arguments := splitFlags(words[len(start):])
			return Start(workflow, "", flags, arguments)
		}
	}
	return Spec{}, fmt.Errorf("%q is no command of a workflow", line)
}

func splitFlags(words []string) (flags []Setting, arguments []string) {
	for i, word := range words {
		if word == "--" {
			return flags, append(arguments, words[i+1:]...)
		}
		if flag, isFlag := strings.CutPrefix(word, "--"); !isFlag {
			arguments = append(arguments, word)
		} else if name, value, hasValue := strings.Cut(flag, "="); hasValue {
			flags = append(flags, Setting{name, value})
		} else {
			flags = append(flags, Setting{name, "true"})
		}
	}
	return flags, arguments
}

func splitWords(text string) ([]string, error) {
	words, err := shellquote.Split(text)
	if err != nil {
		return nil, errors.New("a quote or a backslash is not closed")
	}
	return words, nil
}

// Setting is an option's name and the text given for it.
type Setting struct{ Name, Text string }

// Start reads a command line's flags and arguments, on top of a preset if one is named.
func Start(workflow Workflow, preset string, flags []Setting, arguments []string) (spec Spec, err error) {
	if spec = New(workflow); preset != "" {
		if spec, err = Load(preset); err != nil {
			return spec, err
		}
	}
	if spec.Workflow != workflow {
		return spec, fmt.Errorf("the preset %s is for %s, not %s", preset, spec.Workflow, workflow)
	}
	for _, flag := range flags {
		switch flag.Name { // these replace the preset's choice, where setting them would add to it
		case "duration", "num_steps":
			spec.Duration, spec.NumSteps = 0, 0
		case "candidate":
			spec.Candidate = nil
		}
	}
	for _, flag := range flags {
		err = errors.Join(err, spec.Set(flag.Name, flag.Text))
	}
	if workflow == Testspeed && len(arguments) > 0 && (spec.Model == "" || !strings.Contains(arguments[0], "=")) {
		spec.Model, arguments = arguments[0], arguments[1:]
	}
	for _, argument := range arguments {
		err = cmp.Or(err, spec.Override(argument))
	}
	return spec, err
}

// NeedsReview reports whether a spec that came from a file should be read before it runs: it
// names a program or a kernel, replaces a file, or passes unchecked text to another simulator.
func (s *Spec) NeedsReview() bool {
	candidate, binary, _ := s.CandidateRun()
	unchecked := slices.ContainsFunc(candidate.Overrides, func(argument string) bool { return !selectsByName(argument) })
	return s.HasTaskFolder() || binary+s.IsaacLab+s.Record+s.Trace != "" || eitherSideOnPeer(s) && (unchecked || s.Checkpoint != "" || len(s.PassedOn())+len(candidate.PassedOn()) > 0)
}
