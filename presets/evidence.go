package presets

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"
)

// Level is how much evidence a run gathers.
type Level string

// The levels.
const (
	Explore   Level = "explore"
	Screening Level = "screening"
	Claim     Level = "claim"
)

// ClaimWindow is the least time that each run of a claim measures.
const ClaimWindow = 2 * time.Second

// LeastPairs is the fewest pairs, or repeats, that the level takes.
func (l Level) LeastPairs() int { return map[Level]int{Explore: 1, Screening: 3, Claim: 10}[l] }

// Describe names the level in a report.
func (l Level) Describe() string {
	if l == Explore {
		return "evidence level explore (no basis for a claim)"
	}
	return "evidence level " + string(l)
}

// IsSeries reports whether the spec asks for more than one run at each size.
func (s *Spec) IsSeries() bool { return s.Evidence != Explore || len(s.Candidate) > 0 }

// Single returns the spec of one run of a series or a sweep.
func (s *Spec) Single() Spec {
	single := *s
	single.Evidence, single.Pairs, single.Candidate, single.Metric = Explore, 0, nil, ""
	return single
}

// CandidateRun returns the candidate's spec, and its simbench binary if that is another one.
func (s *Spec) CandidateRun() (spec Spec, binary string, err error) {
	spec = s.Single()
	spec.MaxContacts, spec.MaxRows = Count{}, Count{}
	for _, text := range s.Candidate {
		if _, err := os.Stat(text); err == nil || !strings.Contains(text, "=") && !strings.HasPrefix(text, "--") {
			binary = text
			continue
		}
		for word := range strings.FieldsSeq(text) {
			if err := spec.takeCandidateWord(word); err != nil {
				return spec, "", fmt.Errorf("--candidate: %w", err)
			}
		}
	}
	// Flags and capacities that were meant for the baseline's simulator do not bind a built-in candidate.
	if onBuiltin(&spec) {
		spec.PeerFlags = spec.PeerFlags[len(s.PeerFlags):]
		defaults := New(s.Workflow)
		spec.Video, spec.VideoLength, spec.VideoInterval = false, defaults.VideoLength, defaults.VideoInterval
	}
	if onPeer(&spec) || onBuiltin(s) {
		spec.MaxContacts, spec.MaxRows = cmp.Or(spec.MaxContacts, s.MaxContacts), cmp.Or(spec.MaxRows, s.MaxRows)
	}
	return spec, binary, nil
}

func (s *Spec) takeCandidateWord(word string) error {
	if word == "-o" || word == "--override" { // its value is an override by itself
		return nil
	}
	if strings.HasPrefix(word, "--") {
		return s.takePeerFlag(word)
	}
	return s.Override(word)
}
