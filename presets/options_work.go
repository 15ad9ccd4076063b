package presets

import (
	"math"
	"strings"
	"time"
)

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
