package presets

import (
	"math"
	"slices"
	"strings"
	"time"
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

func workOptions() []Option {
	return []Option{
		{
			Name: "peer_flags", Spelling: Gathered, Label: "Its own flags", workflows: Workflows(), when: onPeer,
			Help:   "flags that only the other simulator takes, as --name=value",
			Caveat: "They are passed on unchecked.",
			Value:  peerFlags(),
		},
		{
			Name: "rl_library", Type: "NAME", Label: "RL recipe", FormDefault: libraries[0], Choices: libraries, workflows: onLearning,
			Help:   "whose PPO recipe simbench's trainer follows: " + strings.Join(libraries, ", "),
			Caveat: "On a built-in backend the library itself does not run, so the rate is not the library's.",
			Value:  oneOf(libraries, func(s *Spec) *string { return &s.RLLibrary }),
		},
		{
			Name: "checkpoint", Type: "FILE", Default: Latest, Label: "Checkpoint", Browse: []string{".pt"}, workflows: onPlay,
			Help:   "the model_N.pt to play, or latest for the task's newest in the log folder",
			Caveat: "The policy shapes the contacts, so two policies are different work.",
			Value:  path(func(s *Spec) *string { return &s.Checkpoint }),
		},
		{
			Name: "checkpoint", Type: "FILE", Label: "Resume from", Empty: "start afresh", Browse: []string{".pt"}, workflows: onTraining,
			Help:   "a model_N.pt to go on from, or latest",
			Caveat: "The time to the pass mark then leaves out the earlier training.",
			Value:  path(func(s *Spec) *string { return &s.Checkpoint }),
		},
		{
			Name: "presets", Spelling: Override, Type: "presets=A,B", Label: "Task presets", workflows: onTasks,
			Help:   "named groups of the task's settings, or a camera's kind of image, separated by commas",
			Caveat: "They change the work, so the rate is no longer the standard task's.",
			Value:  presetsOverride(),
		},
		{
			Name: "robot", Spelling: Override, Type: "robot=FILE.xml", Label: "Robot", Empty: "the built-in one", Browse: []string{".xml", ".mjcf"}, workflows: onTasks,
			when:   func(s *Spec) bool { return onBuiltin(s) && strings.Contains(s.Task, "G1") },
			Help:   "for a G1 task, the MJCF file of Unitree's G1, in place of the built-in robot",
			Caveat: "Another robot is other work, with another rate and another policy.",
			Value:  robotOverride(),
		},
		{
			Name: "env", Spelling: Override, Type: "env.KEY=VALUE", Label: "Task settings", Empty: "the task's", workflows: onTasks,
			Help:   "single settings of the task, such as env.decimation=4",
			Caveat: "They change the work, so the rate is no longer the standard task's.",
			Value:  settings(false),
		},
		{
			Name: "agent_settings", Spelling: Override, Type: "agent.KEY=VALUE", Label: "Agent settings", Empty: "the recipe's", workflows: onLearning,
			Help:   "single settings of the recipe, such as agent.learning_rate=3e-4",
			Caveat: "Fewer epochs or a smaller network raise the rate without making anything faster.",
			Value:  settings(true),
		},
		{
			Name: "device", Type: "NAME", Label: "Device", Empty: "first GPU, or else cpu", workflows: Workflows(),
			Help:   "cuda:N or cpu (default: the first GPU, or else the CPU)",
			Caveat: "The CPU runs the same kernels, but its rate says nothing of a GPU's.",
			Value:  text(func(s *Spec) *string { return &s.Device }),
		},
		{
			Name: "num_envs", Type: "N", Label: "Environments", Empty: "the task's", workflows: onTasks,
			Help:   "environments stepped together (default: the task's); several, with commas, are a sweep",
			Caveat: sizeCaveat,
			Value:  sizes(),
		},
		{
			Name: "duration", Type: "TIME", Label: "Duration", FormDefault: "10s", Empty: "use the steps", workflows: onStepping,
			when:   func(s *Spec) bool { return !eitherSideOnPeer(s) },
			Help:   "measure for this long, such as 10s or 2m, in place of a step count",
			Caveat: windowCaveat,
			Value:  duration(func(s *Spec) *time.Duration { return &s.Duration }),
		},
		{
			Name: "num_steps", Aliases: []string{"num_frames"}, Type: "N", Label: "Steps", workflows: onStepping,
			Help:   "measured steps (default 1000, for play 100, unless a duration is given)",
			Caveat: windowCaveat,
			Value:  whole(1, MaxSteps, func(s *Spec) *int { return &s.NumSteps }),
		},
		{
			Name: "warmup_steps", Aliases: []string{"warmup_frames"}, Type: "N", Default: "50", Label: "Warm-up steps", workflows: onRuntime,
			Help:   "extra steps before the measured ones, left out of all figures",
			Caveat: "They hide the cost of a cold start, which the startup workflow measures.",
			Value:  whole(0, math.MaxInt32, func(s *Spec) *int { return &s.WarmupSteps }),
		},
		{
			Name: "max_iterations", Type: "N", Label: "Iterations", Empty: "the recipe's", workflows: onTraining,
			Help:   "iterations to train for (default: the recipe's)",
			Caveat: "A short run shows the rate, not what the policy would learn.",
			Value:  whole(1, 1e9, func(s *Spec) *int { return &s.MaxIterations }),
		},
		{
			Name: "warmup_steps", Aliases: []string{"warmup_frames"}, Type: "N", Default: "1", Label: "Warm-up steps", Rare: true, workflows: onLearning,
			Help:   "in play, extra steps left out of the timing; in training, first steps left out of the environment-step timing",
			Caveat: "They still count towards episodes.",
			Value:  whole(0, math.MaxInt32, func(s *Spec) *int { return &s.WarmupSteps }),
		},
		{
			Name: "seed", Type: "N", Default: "42", Label: "Seed", workflows: onLearning,
			Help:   "seed of the resets, the weights and the exploration",
			Caveat: seedCaveat,
			Value:  whole(0, 1<<53, func(s *Spec) *int { return &s.Seed }),
		},
		{
			Name: "ema_alpha", Type: "X", Default: "0.1", Label: "Smoothing", Rare: true, workflows: onTraining,
			Help:   "smoothing of the learning curves' final values",
			Caveat: "A smoothed reward lags behind one that is still rising.",
			Value:  share(func(s *Spec) *float64 { return &s.EMAAlpha }),
		},
		{
			Name: "no_series", Spelling: Switch, Label: "Drop the curves", Rare: true, workflows: onTraining,
			Help:   "leave the curves' series out of the result",
			Caveat: "The TensorBoard log still has them.",
			Value:  boolean(func(s *Spec) *bool { return &s.NoSeries }),
		},
		{
			Name: "check_success", Spelling: Switch, Label: "Stop on success", Rare: true, workflows: onTraining,
			Help:   "stop once each of the last success_window success rates reaches success_threshold",
			Caveat: "Success is lasting until the time-out, not a high reward.",
			Value:  boolean(func(s *Spec) *bool { return &s.CheckSuccess }),
		},
		{
			Name: "success_threshold", Type: "X", Default: "0.3", Label: "Success rate", Rare: true, workflows: onTraining,
			Help:   "the success rate that counts as converged",
			Caveat: "It is not the task's pass mark, which is a reward.",
			Value:  share(func(s *Spec) *float64 { return &s.SuccessThreshold }),
		},
		{
			Name: "success_window", Type: "N", Default: "20", Label: "Success window", Rare: true, workflows: onTraining,
			Help:   "iterations over which success is judged",
			Caveat: "Iterations in which no episode ended do not count.",
			Value:  whole(1, math.MaxInt32, func(s *Spec) *int { return &s.SuccessWindow }),
		},
		{
			Name: "log_dir", Type: "DIR", Default: "logs", Label: "Log folder", Rare: true, Browse: []string{Folder}, workflows: onLearning, when: onBuiltin,
			Help:   "the folder of run directories, with their checkpoints and TensorBoard logs",
			Caveat: "The result files go to the output folder, not here.",
			Value:  path(func(s *Spec) *string { return &s.LogDir }),
		},
		{
			Name: "seed", Type: "N", Default: "0", Label: "Seed", Rare: true, workflows: []Workflow{Runtime, Startup},
			Help:   "seed of the resets and the actions",
			Caveat: seedCaveat,
			Value:  whole(0, 1<<53, func(s *Spec) *int { return &s.Seed }),
		},
		{
			Name: "measure_sync_step", Aliases: []string{"measure_synchronized_step_breakdown"}, Spelling: Switch,
			Label: "Breakdown", Rare: true, workflows: []Workflow{Runtime, Training, Play},
			Help:   "time physics apart from the rest of a step; a slower diagnostic, not a headline rate",
			Caveat: "Its rates cannot be compared with those of an ordinary run.",
			Value:  boolean(func(s *Spec) *bool { return &s.MeasureSyncStep }),
		},
		{
			Name: "cache", Type: "NAME", Default: "warm", Label: "Kernel cache", Choices: caches, workflows: onStartup, when: onBuiltin,
			Help:   "warm: the kernels are cached; cold: they are compiled, in a scratch cache",
			Caveat: "Cold is not a cold machine: the driver and the file cache stay warm.",
			Value:  oneOf(caches, func(s *Spec) *string { return &s.Cache }),
		},
		{
			Name: "top_n", Type: "N", Label: "Top functions", Empty: "30, or 5 with a whitelist", workflows: onStartup,
			Help:   "functions kept for each phase that no whitelist lists (default 30, or 5 with a whitelist)",
			Caveat: "The top changes between runs; a whitelist gives the same rows each time.",
			Value:  whole(1, math.MaxInt32, func(s *Spec) *int { return &s.TopN }),
		},
		{
			Name: "whitelist_config", Type: "FILE.yaml", Label: "Whitelist", Browse: []string{".yaml", ".yml"}, workflows: onStartup,
			Help:   "patterns of the functions to keep, by phase",
			Caveat: "It chooses what is reported, not what is timed.",
			Value:  path(func(s *Spec) *string { return &s.Whitelist }),
		},
		{
			Name: "trace", Type: "FILE.json", Label: "Trace to", Rare: true, workflows: onStartup, when: oneOfOurs,
			Help:   "save every span as a Chrome trace, for Perfetto",
			Caveat: "It shows the host's calls, not the GPU's work.",
			Value:  path(func(s *Spec) *string { return &s.Trace }),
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
