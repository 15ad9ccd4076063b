package presets

import "math"

func testspeedOptions() []Option {
	return []Option{
		{
			Name: "nworld", Type: "N", Default: "8192", Label: "Worlds", workflows: onTestspeed,
			Help:   "worlds stepped together; several, with commas, are a sweep",
			Caveat: sizeCaveat,
			Value:  sizes(),
		},
		{
			Name: "nstep", Type: "N", Label: "Steps", Empty: "1000", workflows: onTestspeed,
			Help:   "timed steps (default 1000, or the replay's length)",
			Caveat: "Nothing resets, so a longer run times more of the robot at rest.",
			Value:  whole(1, MaxSteps, func(s *Spec) *int { return &s.NumSteps }),
		},
		{
			Name: "keyframe", Type: "N", Default: "0", Label: "Keyframe", workflows: onTestspeed,
			Help:   "start state, if the model has keyframes; -1 for none",
			Caveat: "Another start makes other contacts, and so another rate.",
			Value:  whole(-1, math.MaxInt32, func(s *Spec) *int { return &s.Keyframe }),
		},
		{
			Name: "replay", Type: "FILE.npz", Label: "Replay", Browse: []string{".npz"}, workflows: onTestspeed, passedOn: true,
			Help:   "controls to follow: the arrays ctrl and times, and for the start qpos, qvel and act",
			Caveat: "The controls are the centre of the noise, so they lag by the noise time unless that is 0.",
			Value:  path(func(s *Spec) *string { return &s.Replay }),
		},
		{
			Name: "noise_std", Type: "X", Default: "0.01", Label: "Noise", workflows: onTestspeed,
			Help:   "deviation of the control noise, as a share of half the control range",
			Caveat: "Little noise is the solver's easy case, not a moving robot.",
			Value:  nonNegative(func(s *Spec) *float64 { return &s.NoiseStd }),
		},
		{
			Name: "noise_rate", Type: "X", Default: "0.1", Label: "Noise time", Rare: true, workflows: onTestspeed,
			Help:   "correlation time of the control noise, in seconds",
			Caveat: "It is a time, though the flag calls it a rate.",
			Value:  nonNegative(func(s *Spec) *float64 { return &s.NoiseRate }),
		},
		{
			Name: "record", Type: "FILE.npz", Label: "Record to", Rare: true, workflows: onTestspeed, when: oneOfOurs,
			Help:   "save the controls and states of world 0",
			Caveat: "The other worlds have other noise.",
			Value:  path(func(s *Spec) *string { return &s.Record }),
		},
		{
			Name: "format", Type: "NAME", Default: "human", workflows: onTestspeed,
			Help:  "what is printed: human, short or json",
			Value: oneOf([]string{"human", "short", "json"}, func(s *Spec) *string { return &s.Format }),
		},
	}
}
