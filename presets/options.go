package presets

import (
	"math"
	"slices"
	"strings"
	"time"
)

// Spelling is how an option is given on the command line.
type Spelling int

// The spellings.
const (
	Flag     Spelling = iota // --name VALUE
	Switch                   // --name
	Argument                 // VALUE
	Override                 // KEY=VALUE
)

// Option is one thing that a user can choose.
type Option struct {
	Name     string
	Aliases  []string
	Spelling Spelling
	Type     string // names the value in help
	Default  string
	Help     string
	// Label names the option in the console's form. Options without one are not in it.
	Label string
	// FormDefault replaces Default in the form.
	FormDefault string
	Choices     []string
	// Refusal is set on a flag that only another simulator takes, and says why ours does not.
	Refusal string
	Value

	workflows []Workflow
}

// Options lists the options of a workflow.
func Options(workflow Workflow) []Option {
	return slices.DeleteFunc(slices.Clone(options), func(o Option) bool { return !slices.Contains(o.workflows, workflow) })
}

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

	formatters = []string{"schema", "summary", "json", "osmo", "omniperf"}
	levels     = []string{string(Explore), string(Screening), string(Claim)}
	libraries  = []string{"rsl_rl", "rl_games", "skrl", "sb3"}
	caches     = []string{"warm", "cold"}
)

var options = append([]Option{
	{
		Name: "task", Type: "ID", Label: "Task", workflows: onTasks,
		Help:  "the task to run, such as Isaac-Cartpole-Direct",
		Value: text(func(s *Spec) *string { return &s.Task }),
	},
	{
		Name: "model", Spelling: Argument, Label: "Model", workflows: onTestspeed,
		Help:  "the MJCF file to simulate",
		Value: text(func(s *Spec) *string { return &s.Model }),
	},
	{
		Name: "physics", Spelling: Override, Type: "physics=NAME", Label: "Backend", FormDefault: DefaultBackend, workflows: onTasks,
		Choices: slices.Concat(builtinBackends, peerBackends),
		Help:    "cudasim_newton, or one of Isaac Lab's backends, which runs your Isaac Lab",
		Value:   override("physics"),
	},
	{
		Name: "physics", Spelling: Override, Type: "physics=NAME", Label: "Backend", FormDefault: DefaultBackend, workflows: onTestspeed,
		Choices: slices.Concat(builtinBackends, []string{MuJoCoWarp}),
		Help:    "cudasim_newton, or newton_mjwarp, which runs your mjwarp-testspeed",
		Value:   override("physics"),
	},
	{
		Name: "rl_library", Type: "NAME", Label: "RL recipe", FormDefault: libraries[0], Choices: libraries, workflows: onLearning,
		Help:  "whose PPO recipe simbench's trainer follows: " + strings.Join(libraries, ", "),
		Value: oneOf(libraries, func(s *Spec) *string { return &s.RLLibrary }),
	},
	{
		Name: "checkpoint", Type: "FILE", Default: Latest, Label: "Checkpoint", workflows: onPlay,
		Help:  "the model_N.pt to play, or latest for the task's newest in the log folder",
		Value: path(func(s *Spec) *string { return &s.Checkpoint }),
	},
	{
		Name: "checkpoint", Type: "FILE", Label: "Resume from", workflows: onTraining,
		Help:  "a model_N.pt to go on from, or latest",
		Value: path(func(s *Spec) *string { return &s.Checkpoint }),
	},
	{
		Name: "presets", Spelling: Override, Type: "presets=A,B", Label: "Presets", workflows: onTasks,
		Help:  "named groups of the task's settings, separated by commas",
		Value: override("presets"),
	},
	{
		Name: "env", Spelling: Override, Type: "env.KEY=VALUE", Label: "Settings", workflows: onTasks,
		Help:  "single settings of the task, such as env.decimation=4",
		Value: overrides(),
	},
	{
		Name: "agent_settings", Spelling: Override, Type: "agent.KEY=VALUE", Label: "Agent settings", workflows: onLearning,
		Help:  "single settings of the recipe, such as agent.learning_rate=3e-4",
		Value: overrides(),
	},
	{
		Name: "device", Type: "NAME", Label: "Device", workflows: Workflows(),
		Help:  "cuda:N or cpu (default: the first GPU, or else the CPU)",
		Value: text(func(s *Spec) *string { return &s.Device }),
	},
	{
		Name: "num_envs", Type: "N", Label: "Environments", workflows: onTasks,
		Help:  "environments stepped together (default: the task's); several, with commas, are a sweep",
		Value: sizes(),
	},
	{
		Name: "duration", Type: "TIME", Label: "Duration", FormDefault: "10s", workflows: onStepping,
		Help:  "measure for this long, such as 10s or 2m, in place of a step count",
		Value: duration(func(s *Spec) *time.Duration { return &s.Duration }),
	},
	{
		Name: "num_steps", Aliases: []string{"num_frames"}, Type: "N", Label: "Steps", workflows: onStepping,
		Help:  "measured steps (default 1000, for play 100, unless a duration is given)",
		Value: whole(1, MaxSteps, func(s *Spec) *int { return &s.NumSteps }),
	},
	{
		Name: "warmup_steps", Aliases: []string{"warmup_frames"}, Type: "N", Default: "50", Label: "Warm-up steps", workflows: onRuntime,
		Help:  "extra steps before the measured ones, left out of all figures",
		Value: whole(0, math.MaxInt32, func(s *Spec) *int { return &s.WarmupSteps }),
	},
	{
		Name: "max_iterations", Type: "N", Label: "Iterations", workflows: onTraining,
		Help:  "iterations to train for (default: the recipe's)",
		Value: whole(1, 1e9, func(s *Spec) *int { return &s.MaxIterations }),
	},
	{
		Name: "warmup_steps", Aliases: []string{"warmup_frames"}, Type: "N", Default: "1", workflows: onLearning,
		Help:  "in play, extra steps left out of the timing; in training, first steps left out of the environment-step timing",
		Value: whole(0, math.MaxInt32, func(s *Spec) *int { return &s.WarmupSteps }),
	},
	{
		Name: "seed", Type: "N", Default: "42", Label: "Seed", workflows: onLearning,
		Help:  "seed of the resets, the weights and the exploration",
		Value: whole(0, 1<<53, func(s *Spec) *int { return &s.Seed }),
	},
	{
		Name: "ema_alpha", Type: "X", Default: "0.1", workflows: onTraining,
		Help:  "smoothing of the learning curves' final values",
		Value: share(func(s *Spec) *float64 { return &s.EMAAlpha }),
	},
	{
		Name: "no_series", Spelling: Switch, workflows: onTraining,
		Help:  "leave the curves' series out of the result",
		Value: boolean(func(s *Spec) *bool { return &s.NoSeries }),
	},
	{
		Name: "check_success", Spelling: Switch, workflows: onTraining,
		Help:  "stop once each of the last success_window success rates reaches success_threshold",
		Value: boolean(func(s *Spec) *bool { return &s.CheckSuccess }),
	},
	{
		Name: "success_threshold", Type: "X", Default: "0.3", workflows: onTraining,
		Help:  "the success rate that counts as converged",
		Value: share(func(s *Spec) *float64 { return &s.SuccessThreshold }),
	},
	{
		Name: "success_window", Type: "N", Default: "20", workflows: onTraining,
		Help:  "iterations over which success is judged",
		Value: whole(1, math.MaxInt32, func(s *Spec) *int { return &s.SuccessWindow }),
	},
	{
		Name: "log_dir", Type: "DIR", Default: "logs", workflows: onLearning,
		Help:  "the folder of run directories, with their checkpoints and TensorBoard logs",
		Value: path(func(s *Spec) *string { return &s.LogDir }),
	},
	{
		Name: "seed", Type: "N", Default: "0", Label: "Seed", workflows: []Workflow{Runtime, Startup},
		Help:  "seed of the resets and the actions",
		Value: whole(0, 1<<53, func(s *Spec) *int { return &s.Seed }),
	},
	{
		Name: "measure_sync_step", Aliases: []string{"measure_synchronized_step_breakdown"}, Spelling: Switch,
		Label: "Breakdown", FormDefault: "false", Choices: []string{"false", "true"}, workflows: []Workflow{Runtime, Training, Play},
		Help:  "time physics apart from the rest of a step; a slower diagnostic, not a headline rate",
		Value: boolean(func(s *Spec) *bool { return &s.MeasureSyncStep }),
	},
	{
		Name: "cache", Type: "NAME", Default: "warm", Label: "Kernel cache", Choices: caches, workflows: onStartup,
		Help:  "warm: the kernels are cached; cold: they are compiled, in a scratch cache",
		Value: oneOf(caches, func(s *Spec) *string { return &s.Cache }),
	},
	{
		Name: "top_n", Type: "N", Label: "Top functions", workflows: onStartup,
		Help:  "functions kept for each phase that no whitelist lists (default 30, or 5 with a whitelist)",
		Value: whole(1, math.MaxInt32, func(s *Spec) *int { return &s.TopN }),
	},
	{
		Name: "whitelist_config", Type: "FILE.yaml", Label: "Whitelist", workflows: onStartup,
		Help:  "patterns of the functions to keep, by phase",
		Value: path(func(s *Spec) *string { return &s.Whitelist }),
	},
	{
		Name: "trace", Type: "FILE.json", Label: "Trace to", workflows: onStartup,
		Help:  "save every span as a Chrome trace, for Perfetto",
		Value: path(func(s *Spec) *string { return &s.Trace }),
	},
	{
		Name: "benchmark_formatter", Type: "LIST", Default: "schema", Label: "Formatters", FormDefault: "schema,summary", workflows: onTasks,
		Help:  "result files to write, separated by commas: " + strings.Join(formatters, ", "),
		Value: list(func(s *Spec) *[]string { return &s.Formatters }, "one or more of "+strings.Join(formatters, ", "), among[string](formatters), "omniperf"),
	},
	{
		Name: "output_path", Type: "DIR", Default: ".", Label: "Output folder", workflows: onTasks,
		Help:  "folder for the result files, created if missing",
		Value: path(func(s *Spec) *string { return &s.OutputPath }),
	},
	{
		Name: "nworld", Type: "N", Default: "8192", Label: "Worlds", workflows: onTestspeed,
		Help:  "worlds stepped together; several, with commas, are a sweep",
		Value: sizes(),
	},
	{
		Name: "nstep", Type: "N", Label: "Steps", workflows: onTestspeed,
		Help:  "timed steps (default 1000)",
		Value: whole(1, MaxSteps, func(s *Spec) *int { return &s.NumSteps }),
	},
	{
		Name: "keyframe", Type: "N", Default: "0", Label: "Keyframe", workflows: onTestspeed,
		Help:  "start state, if the model has keyframes; -1 for none",
		Value: whole(-1, math.MaxInt32, func(s *Spec) *int { return &s.Keyframe }),
	},
	{
		Name: "noise_std", Type: "X", Default: "0.01", Label: "Noise", workflows: onTestspeed,
		Help:  "deviation of the control noise, as a share of half the control range",
		Value: nonNegative(func(s *Spec) *float64 { return &s.NoiseStd }),
	},
	{
		Name: "noise_rate", Type: "X", Default: "0.1", workflows: onTestspeed,
		Help:  "correlation time of the control noise, in seconds",
		Value: nonNegative(func(s *Spec) *float64 { return &s.NoiseRate }),
	},
	{
		Name: "record", Type: "FILE.npz", Label: "Record to", workflows: onTestspeed,
		Help:  "save the controls and states of world 0",
		Value: path(func(s *Spec) *string { return &s.Record }),
	},
	{
		Name: "format", Type: "NAME", Default: "human", workflows: onTestspeed,
		Help:  "what is printed: human, short or json",
		Value: oneOf([]string{"human", "short", "json"}, func(s *Spec) *string { return &s.Format }),
	},
	{
		Name: "output_path", Type: "DIR", Label: "Output folder", FormDefault: ".", workflows: onTestspeed,
		Help:  "also save the json result in this folder",
		Value: path(func(s *Spec) *string { return &s.OutputPath }),
	},

	{
		Name: "evidence", Type: "LEVEL", Default: string(Explore), Label: "Evidence", Choices: levels, workflows: Workflows(),
		Help:  "explore: one run, no basis for a claim; screening: 3 or more pairs; claim: 10 or more, of 2 s each",
		Value: oneOf(levels, func(s *Spec) *Level { return &s.Evidence }),
	},
	{
		Name: "candidate", Type: "WHAT", Label: "Candidate", workflows: Workflows(),
		Help:  "what to compare with this run: overrides, or another simbench binary; repeatable",
		Value: repeated(func(s *Spec) *[]string { return &s.Candidate }),
	},
	{
		Name: "pairs", Type: "N", workflows: Workflows(),
		Help:  "pairs, or repeats without a candidate (default: the level's least)",
		Value: whole(1, 999, func(s *Spec) *int { return &s.Pairs }),
	},
	{
		Name: "metric", Type: "NAME", workflows: Workflows(),
		Help:  "what a series or a sweep judges; simbench compare --help lists the metrics",
		Value: text(func(s *Spec) *string { return &s.Metric }),
	},
	{
		Name: "isaaclab", Type: "DIR", workflows: onTasks,
		Help:  "your Isaac Lab, for its backends (default: $ISAACLAB_PATH)",
		Value: path(func(s *Spec) *string { return &s.IsaacLab }),
	},

	// Flags of Isaac Lab's launcher that change nothing here.
	{Name: "headless", Spelling: Switch, workflows: onTasks, Help: "accepted: every run is headless", Value: boolean(discard[bool])},
	{
		Name: "deterministic", Spelling: Switch, workflows: onTasks, Help: "accepted: the built-in engine is always repeatable",
		Value: boolean(func(s *Spec) *bool { return &s.Deterministic }),
	},
}, peerOptions()...)
