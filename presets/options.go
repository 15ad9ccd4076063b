package presets

import (
	"slices"
	"strings"
)

// The most environments, or worlds, and the most measured steps in a run.
const (
	MaxWorlds = 1 << 24
	MaxSteps  = 100_000_000
)

// Latest selects a task's newest checkpoint.
const Latest = "latest"

var (
	onTasks     = []Workflow{Runtime, Training, Play, Startup}
	onStepping  = []Workflow{Runtime, Play}
	onLearning  = []Workflow{Training, Play}
	onTraining  = []Workflow{Training}
	onPlay      = []Workflow{Play}
	onStartup   = []Workflow{Startup}
	onRuntime   = []Workflow{Runtime}
	onTestspeed = []Workflow{Testspeed}

	onMicrobenchmark = []Workflow{Microbenchmark}
	onIsaacLabs      = slices.Concat(onTasks, onMicrobenchmark) // the workflows that Isaac Lab has too

	levels    = []string{string(Explore), string(Screening), string(Claim)}
	libraries = []string{"rsl_rl", "rl_games", "skrl", "sb3"}
	caches    = []string{"warm", "cold"}
)

const (
	backendCaveat = "Backends solve contacts differently, so a faster one need not be simulating the same motion."
	sizeCaveat    = "The rate grows with the size until the device is full, so compare equal sizes."
	seedCaveat    = "One seed is one sample; it says nothing of the spread."
	windowCaveat  = "A window under a second says little about load, and nothing about heat."
	outputCaveat  = "History shows these files, and has no other store."
)

// options is in the order of the form.
var options []Option

// Some options look others up, so the table cannot be the variable's initialiser.
func init() { fillOptions() }

func fillOptions() {
	options = slices.Concat(subjectOptions(), cameraOptions(), workOptions(), videoOptions(), testspeedOptions(),
		microbenchmarkOptions(), sharedOptions(), peerOptions())
}

// subjectOptions choose what runs, and on which simulator.
func subjectOptions() []Option {
	return []Option{
		{
			Name: "task", Type: "ID", Label: "Task", Browse: []string{Folder}, workflows: onTasks,
			Help:   "the task to run, such as Isaac-Cartpole-Direct, or the folder of your own",
			Caveat: "One task's rate does not predict another's.",
			Value:  text(func(s *Spec) *string { return &s.Task }),
		},
		{
			Name: "model", Spelling: Argument, Label: "Model", Browse: []string{".xml", ".mjcf"}, workflows: onTestspeed,
			Help:   "the MJCF file to simulate",
			Caveat: "The rate depends on the contacts that the model's motion makes, not only on its size.",
			Value:  text(func(s *Spec) *string { return &s.Model }),
		},
		{
			Name: "component", Type: "NAME", Label: "Component", FormDefault: Components()[0], Choices: Components(), workflows: onMicrobenchmark,
			Help:   "what to time: " + strings.Join(Components(), ", "),
			Caveat: "Isaac Lab times its assets against mock views, and ours act on a live simulation.",
			Value:  oneOf(Components(), func(s *Spec) *string { return &s.Component }),
		},
		{
			Name: "physics", Spelling: Override, Type: "physics=NAME", Label: "Backend", Default: DefaultBackend, workflows: onIsaacLabs,
			Choices: slices.Concat(builtinBackends, peerBackends),
			Help:    "cudasim_newton, cudasim_cg, cudasim_pgs, or one of Isaac Lab's backends, which runs your Isaac Lab",
			Caveat:  backendCaveat,
			Value:   backendOverride(),
		},
		{
			Name: "physics", Spelling: Override, Type: "physics=NAME", Label: "Backend", Empty: "the model's solver", workflows: onTestspeed,
			Choices: slices.Concat([]string{""}, builtinBackends, []string{MuJoCoWarp}),
			Help:    "cudasim_newton, cudasim_cg, cudasim_pgs, or newton_mjwarp, which runs your mjwarp-testspeed (default: the model's solver)",
			Caveat:  backendCaveat,
			Value:   backendOverride(),
		},
		{
			Name: "isaaclab", Type: "DIR", Label: "Isaac Lab", Empty: "$ISAACLAB_PATH", Browse: []string{Folder}, workflows: onIsaacLabs, when: eitherSideOnPeer,
			Help:   "your Isaac Lab, for its backends (default: $ISAACLAB_PATH)",
			Caveat: "simbench runs its isaaclab.sh, and installs nothing.",
			Value:  path(func(s *Spec) *string { return &s.IsaacLab }),
		},
	}
}

// sharedOptions choose the evidence and the files of any workflow.
func sharedOptions() []Option {
	return []Option{
		{
			Name: "evidence", Type: "LEVEL", Default: string(Explore), Label: "Evidence", Choices: levels, workflows: Workflows(),
			Help:   "explore: one run, no basis for a claim; screening: 3 or more pairs; claim: 10 or more, of 2 s each",
			Caveat: "Repeats measure this machine's noise, not how another machine would do.",
			Value:  oneOf(levels, func(s *Spec) *Level { return &s.Evidence }),
		},
		{
			Name: "candidate", Type: "WHAT", Label: "Candidate", workflows: Workflows(),
			Help:   "what to compare with this run: overrides, such as presets=one_substep, or another simbench binary; repeatable",
			Caveat: "A verdict needs screening or claim, and says only which side is faster.",
			Value:  repeated(func(s *Spec) *[]string { return &s.Candidate }),
		},
		{
			Name: "pairs", Type: "N", Label: "Pairs", Empty: "the level's least", workflows: Workflows(), when: repeats,
			Help:   "pairs, or repeats without a candidate (default: the level's least)",
			Caveat: "Choose the number beforehand: adding pairs until a verdict appears finds false ones.",
			Value:  whole(1, 999, func(s *Spec) *int { return &s.Pairs }),
		},
		{
			Name: "metric", Type: "NAME", Label: "Metric", workflows: Workflows(), when: manyRuns,
			Help:   "what a series or a sweep judges; simbench compare --help lists the metrics",
			Caveat: "A verdict on one metric is none on the others.",
			Value:  text(func(s *Spec) *string { return &s.Metric }),
		},

		{
			Name: "benchmark_formatter", Type: "LIST", Default: "schema", Label: "Formatters", FormDefault: "schema,summary", Rare: true, workflows: onTasks,
			Help:   "result files to write, separated by commas: " + strings.Join(Formatters(), ", "),
			Caveat: "Only schema holds everything.",
			Value:  list(func(s *Spec) *[]string { return &s.Formatters }, "one or more of "+strings.Join(Formatters(), ", "), among[string](Formatters()), "omniperf"),
		},
		{
			Name: "output_path", Aliases: []string{"output_dir"}, Type: "DIR", Default: ".", Label: "Output folder", Browse: []string{Folder}, workflows: onIsaacLabs,
			Help:   "folder for the result files, created if missing",
			Caveat: outputCaveat,
			Value:  path(func(s *Spec) *string { return &s.OutputPath }),
		},
		{
			Name: "output_path", Type: "DIR", Label: "Output folder", FormDefault: ".", Empty: "save nothing", Browse: []string{Folder}, workflows: onTestspeed,
			Help:   "also save the json result in this folder",
			Caveat: outputCaveat,
			Value:  path(func(s *Spec) *string { return &s.OutputPath }),
		},

		// Flags of Isaac Lab's launcher that change nothing here.
		{Name: "headless", Spelling: Switch, workflows: onIsaacLabs, Help: "accepted: every run is headless", Value: boolean(discard[bool])},
		{
			Name: "deterministic", Spelling: Switch, Label: "Deterministic", Rare: true, workflows: onTasks, when: eitherSideOnPeer,
			Help:   "passed on to Isaac Lab; the built-in engine is always repeatable",
			Caveat: "It can lower Isaac Lab's rate.",
			Value:  boolean(func(s *Spec) *bool { return &s.Deterministic }),
		},
	}
}
