package presets

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Spelling is how an option is given on the command line.
type Spelling int

// The spellings.
const (
	Flag     Spelling = iota // --name VALUE
	Switch                   // --name
	Argument                 // VALUE
	Override                 // KEY=VALUE
	// Gathered stands in the form for other options, and is no flag itself.
	Gathered
)

// Folder is the Browse of an option that names a folder.
const Folder = "/"

// Option is one thing that a user can choose.
type Option struct {
	Name     string
	Aliases  []string
	Letter   string // for -x, or empty
	Spelling Spelling
	Type     string // names the value in help
	Default  string
	Help     string
	Choices  []string
	// Refusal is set on a flag that only another simulator takes, and says why ours does not.
	Refusal string
	Value

	// Label names the option in the console's form. Options without one are not in it.
	Label string
	// Caveat says what the option, or what it measures, must not be taken for.
	Caveat string
	// FormDefault replaces Default in the form, and Empty says what no value means.
	FormDefault, Empty string
	// Rare options are in the form only on request, or once they are set.
	Rare bool
	// Browse lists the endings of the files that the option reads, or is Folder.
	Browse []string

	workflows []Workflow
	when      func(*Spec) bool
	// needs names the flag without which the option is refused.
	needs string
	// components are those of a microbenchmark that take the option, unless all do.
	components []string
	// passedOn options go to the other simulator too, when they are set.
	passedOn bool
}

// Options lists the options of a workflow.
func Options(workflow Workflow) []Option {
	return slices.DeleteFunc(slices.Clone(options), func(o Option) bool { return !slices.Contains(o.workflows, workflow) })
}

// Applies reports whether the option means anything beside the spec's other choices.
func (o Option) Applies(s *Spec) bool { return o.fitsComponent(s) && (o.when == nil || o.when(s)) }

// Text returns the option's value as one would type it into the form. It is empty if there is none.
func (o Option) Text(s *Spec) string {
	switch {
	case o.words != nil:
		return shellescape.QuoteCommand(o.words(s))
	case o.shown != nil:
		return o.shown(s)
	case o.texts == nil || o.Default == "" && o.Spelling != Switch && slices.Equal(o.texts(s), o.texts(&Spec{})):
		return ""
	default:
		return strings.Join(o.texts(s), " ")
	}
}

// Enter is Set for the text of a form, which holds all the values of a repeatable option, quoted as
// in a shell.
func (o Option) Enter(s *Spec, text string) error {
	if o.words == nil {
		return o.Set(s, text)
	}
	words, err := splitWords(text)
	for i := 0; i < len(words) && err == nil; i++ {
		err = o.Set(s, words[i])
	}
	return err
}

// changed returns the texts of an option that the spec has moved from its default.
func (o Option) changed(s, defaults *Spec) []string {
	if o.texts == nil || slices.Equal(o.texts(s), o.texts(defaults)) {
		return nil
	}
	return o.texts(s)
}

func (s *Spec) backend() string {
	selection, _ := s.Select() // names the backend even beside a fault
	return selection.Backend
}

func onPeer(s *Spec) bool    { return IsPeer(s.backend()) }
func onBuiltin(s *Spec) bool { return !onPeer(s) }
func repeats(s *Spec) bool   { return s.Evidence != Explore }
func manyRuns(s *Spec) bool  { return s.IsSeries() || len(s.Sizes) > 1 }
func oneOfOurs(s *Spec) bool { return onBuiltin(s) && !manyRuns(s) }

func eitherSideOnPeer(s *Spec) bool {
	candidate, _, _ := s.CandidateRun()
	return onPeer(s) || onPeer(&candidate)
}
