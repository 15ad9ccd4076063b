package presets

import (
	"math"
	"slices"
	"strings"
)

// OverflowContinues is the Overflow that only warns of a capacity that was too small.
const OverflowContinues = "continue"

// Functions lists what the built-in engine can time.
func Functions() []string {
	return strings.Fields("step forward kinematics com_vel tendon fwd_kinematics collision make_constraint fwd_position rne fwd_velocity solve " + RenderFunction)
}

const capacityCaveat = "The built-in engine drops nothing and needs no capacity: it only checks this one."

// diagnostic is a switch that adds a report.
func diagnostic(name, label, help, caveat string, field func(*Spec) *bool) Option {
	return Option{Name: name, Spelling: Switch, Label: label, Rare: true, workflows: onTestspeed, passedOn: true, Help: help, Caveat: caveat, Value: boolean(field)}
}

func testspeedOptions() []Option {
	overflows, formats := []string{"error", OverflowContinues}, []string{"human", "short", "json"}
	return slices.Concat([]Option{
		{
			Name: "nworld", Type: "N", Default: "8192", Label: "Worlds", workflows: onTestspeed,
			Help:   "worlds stepped together; several, with commas, are a sweep",
			Caveat: sizeCaveat,
			Value:  sizes(),
		},
		{
			Name: "nstep", Type: "N", Label: "Steps", workflows: onTestspeed,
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
			Name: "override", Letter: "o", Type: "opt.KEY=VALUE", Label: "Model options", Empty: "the model's", workflows: onTestspeed, passedOn: true,
			Help:   "change one of the model's options, such as opt.iterations=4 or opt.cone=elliptic; repeatable",
			Caveat: "They change the work, so the rate is no longer the model's own.",
			Value:  repeated(func(s *Spec) *[]string { return &s.ModelOverrides }),
		},
		{
			Name: "function", Type: "NAME", Default: "step", Label: "Function", Choices: Functions(), workflows: onTestspeed, passedOn: true,
			Help:   "what to time: " + strings.Join(Functions(), ", "),
			Caveat: "Stages are fused, so a stage's time includes all before it. Only step and render move the worlds.",
			Value:  text(func(s *Spec) *string { return &s.Function }),
		},
	}, renderOptions(), []Option{
		{
			Name: "event_trace", Spelling: Switch, Label: "Event trace", workflows: onTestspeed, passedOn: true,
			Help:   "time each stage of the step, in a second run of an instrumented build",
			Caveat: "That build is slower. The rate still comes from the normal one.",
			Value:  boolean(func(s *Spec) *bool { return &s.EventTrace }),
		},
		diagnostic("measure_alloc", "Contact report", "report contacts and constraint rows over the run",
			"They are counted between steps, outside the timers.", func(s *Spec) *bool { return &s.MeasureAlloc }),
		diagnostic("measure_solver", "Solver report", "report solver iterations over the run",
			"An iteration of one solver does not cost what one of another does.", func(s *Spec) *bool { return &s.MeasureSolver }),
		{
			Name: "num_buckets", Type: "N", Default: "10", Label: "Slices", Rare: true, workflows: onTestspeed, passedOn: true,
			Help:   "slices of the run in the reports of contacts and iterations",
			Caveat: "A long slice hides a short burst in all but its maximum.",
			Value:  whole(1, 10_000, func(s *Spec) *int { return &s.Buckets }),
		},
		diagnostic("memory", "Memory report", "report device memory by array",
			"What a world needs only during a step is in shared memory, and is not listed.", func(s *Spec) *bool { return &s.Memory }),
		diagnostic("info", "Model report", "report the model's sizes, options and collision pairs",
			"Pairs that may collide are not contacts.", func(s *Spec) *bool { return &s.Info }),
		{
			Name: "nconmax", Type: "N", Label: "Most contacts", Empty: "any number", Rare: true, workflows: onTestspeed, passedOn: true,
			Help:   "the most contacts that a world may have (default: any number)",
			Caveat: capacityCaveat,
			Value:  count(0, math.MaxInt32, func(s *Spec) *Count { return &s.MaxContacts }),
		},
		{
			Name: "njmax", Type: "N", Label: "Most rows", Empty: "any number", Rare: true, workflows: onTestspeed, passedOn: true,
			Help:   "the most constraint rows that a world may have (default: any number)",
			Caveat: capacityCaveat,
			Value:  count(0, math.MaxInt32, func(s *Spec) *Count { return &s.MaxRows }),
		},
		{
			Name: "overflow_behavior", Type: "NAME", Default: overflows[0], Label: "On overflow", Choices: overflows, Rare: true, workflows: onTestspeed, passedOn: true,
			Help:   "error: a run that passes --nconmax or --njmax fails; continue: it warns",
			Caveat: "Either way the run goes to its end, to find the value that it needs.",
			Value:  oneOf(overflows, func(s *Spec) *string { return &s.Overflow }),
		},
		{
			Name: "record", Type: "FILE.npz", Label: "Record to", Rare: true, workflows: onTestspeed, when: oneOfOurs,
			Help:   "save the controls and states of world 0",
			Caveat: "The other worlds have other noise.",
			Value:  path(func(s *Spec) *string { return &s.Record }),
		},
		{
			Name: "format", Type: "NAME", Default: "human", Choices: formats, workflows: onTestspeed,
			Help:  "what is printed: human, short or json",
			Value: oneOf(formats, func(s *Spec) *string { return &s.Format }),
		},
	})
}
