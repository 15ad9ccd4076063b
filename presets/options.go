package presets

import (
	"math"
	"slices"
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
	// Set checks the text and stores it.
	Set func(spec *Spec, text string) error

	workflows []Workflow
}

// Options lists the options of a workflow.
func Options(workflow Workflow) []Option {
	return slices.DeleteFunc(slices.Clone(options), func(o Option) bool { return !slices.Contains(o.workflows, workflow) })
}

// MaxWorlds is the most environments, or worlds, in a run.
const MaxWorlds = 1 << 24

var (
	onTasks     = []Workflow{Runtime}
	onRuntime   = []Workflow{Runtime}
	onTestspeed = []Workflow{Testspeed}
)

var options = []Option{
	{
		Name: "task", Type: "ID", Label: "Task", workflows: onTasks,
		Help: "the task to run, such as Isaac-Cartpole-Direct",
		Set:  text(func(s *Spec) *string { return &s.Task }),
	},
	{
		Name: "model", Spelling: Argument, Label: "Model", workflows: onTestspeed,
		Help: "the MJCF file to simulate",
		Set:  text(func(s *Spec) *string { return &s.Model }),
	},
	{
		Name: "physics", Spelling: Override, Type: "physics=NAME", Label: "Backend", FormDefault: DefaultBackend, Choices: Backends(), workflows: Workflows(),
		Help: "the physics backend",
		Set:  override("physics"),
	},
	{
		Name: "presets", Spelling: Override, Type: "presets=A,B", Label: "Presets", workflows: onTasks,
		Help: "named groups of the task's settings, separated by commas",
		Set:  override("presets"),
	},
	{
		Name: "env", Spelling: Override, Type: "env.KEY=VALUE", Label: "Settings", workflows: onTasks,
		Help: "single settings of the task, such as env.decimation=4",
		Set:  settings,
	},
	{
		Name: "device", Type: "NAME", Label: "Device", workflows: Workflows(),
		Help: "cuda:N or cpu (default: the first GPU, or else the CPU)",
		Set:  text(func(s *Spec) *string { return &s.Device }),
	},
	{
		Name: "num_envs", Type: "N", Label: "Environments", workflows: onTasks,
		Help: "environments stepped together (default: the task's)",
		Set:  whole(1, MaxWorlds, func(s *Spec) *int { return &s.NumEnvs }),
	},
	{
		Name: "duration", Type: "TIME", Label: "Duration", FormDefault: "10s", workflows: onRuntime,
		Help: "measure for this long, such as 10s or 2m, in place of a step count",
		Set:  setDuration,
	},
	{
		Name: "num_steps", Aliases: []string{"num_frames"}, Type: "N", Label: "Steps", workflows: onRuntime,
		Help: "measured steps (default 1000, unless a duration is given)",
		Set:  whole(1, math.MaxInt32, func(s *Spec) *int { return &s.NumSteps }),
	},
	{
		Name: "warmup_steps", Aliases: []string{"warmup_frames"}, Type: "N", Default: "50", Label: "Warm-up steps", workflows: onRuntime,
		Help: "extra steps before the measured ones, left out of all figures",
		Set:  whole(0, math.MaxInt32, func(s *Spec) *int { return &s.WarmupSteps }),
	},
	{
		Name: "seed", Type: "N", Default: "0", Label: "Seed", workflows: onTasks,
		Help: "seed of the resets and the actions",
		Set:  whole(0, 1<<53, func(s *Spec) *int { return &s.Seed }),
	},
	{
		Name: "measure_sync_step", Aliases: []string{"measure_synchronized_step_breakdown"}, Spelling: Switch,
		Label: "Breakdown", FormDefault: "false", Choices: []string{"false", "true"}, workflows: onRuntime,
		Help: "time physics apart from the rest of a step; a slower diagnostic, not a headline rate",
		Set:  boolean(func(s *Spec) *bool { return &s.MeasureSyncStep }),
	},
	{
		Name: "benchmark_formatter", Type: "LIST", Default: "schema", Label: "Formatters", FormDefault: "schema,summary", workflows: onTasks,
		Help: "result files to write, separated by commas: schema, summary",
		Set:  setFormatters,
	},
	{
		Name: "output_path", Type: "DIR", Default: ".", Label: "Output folder", workflows: onTasks,
		Help: "folder for the result files, created if missing",
		Set:  nonEmpty(func(s *Spec) *string { return &s.OutputPath }),
	},
	{
		Name: "nworld", Type: "N", Default: "8192", Label: "Worlds", workflows: onTestspeed,
		Help: "worlds stepped together",
		Set:  whole(1, MaxWorlds, func(s *Spec) *int { return &s.NWorld }),
	},
	{
		Name: "nstep", Type: "N", Default: "1000", Label: "Steps", workflows: onTestspeed,
		Help: "timed steps",
		Set:  whole(1, 1e7, func(s *Spec) *int { return &s.NStep }),
	},
	{
		Name: "keyframe", Type: "N", Default: "0", Label: "Keyframe", workflows: onTestspeed,
		Help: "start state, if the model has keyframes; -1 for none",
		Set:  whole(-1, math.MaxInt32, func(s *Spec) *int { return &s.Keyframe }),
	},
	{
		Name: "noise_std", Type: "X", Default: "0.01", Label: "Noise", workflows: onTestspeed,
		Help: "deviation of the control noise, as a share of half the control range",
		Set:  nonNegative(func(s *Spec) *float64 { return &s.NoiseStd }),
	},
	{
		Name: "noise_rate", Type: "X", Default: "0.1", workflows: onTestspeed,
		Help: "correlation time of the control noise, in seconds",
		Set:  nonNegative(func(s *Spec) *float64 { return &s.NoiseRate }),
	},
	{
		Name: "record", Type: "FILE.npz", Label: "Record to", workflows: onTestspeed,
		Help: "save the controls and states of world 0",
		Set:  nonEmpty(func(s *Spec) *string { return &s.Record }),
	},
	{
		Name: "format", Type: "NAME", Default: "human", workflows: onTestspeed,
		Help: "what is printed: human, short or json",
		Set:  oneOf([]string{"human", "short", "json"}, func(s *Spec) *string { return &s.Format }),
	},
	{
		Name: "output_path", Type: "DIR", Label: "Output folder", FormDefault: ".", workflows: onTestspeed,
		Help: "also save the json result in this folder",
		Set:  nonEmpty(func(s *Spec) *string { return &s.OutputPath }),
	},

	// Flags of Isaac Lab's launcher that change nothing here.
	{Name: "headless", Spelling: Switch, workflows: onTasks, Help: "accepted: every run is headless", Set: boolean(discard[bool])},
	{Name: "deterministic", Spelling: Switch, workflows: onTasks, Help: "accepted: every run is repeatable", Set: boolean(discard[bool])},
	{Name: "visualizer", Type: "none", workflows: onTasks, Help: "accepted: there is no visualizer", Set: oneOf([]string{"none"}, discard[string])},
}

// Refusal says why a flag of Isaac Lab or of mjwarp-testspeed is not taken, or returns "".
func Refusal(flag string) string {
	switch flag {
	case "kit_args", "experience", "livestream", "xr", "rendering_mode", "anim_recording_enabled",
		"anim_recording_start_time", "anim_recording_stop_time":
		return "only Isaac Sim understands it"
	case "enable_cameras", "render_width", "render_height", "render_rgb", "render_depth", "render_seg":
		return "nothing is rendered"
	case "nconmax", "njmax", "overflow_behavior":
		return "there are no capacities to set, and no contact or constraint row is ever dropped"
	case "function", "replay", "override", "event_trace", "measure_alloc", "measure_solver", "num_buckets", "memory", "info":
		return "this flag of mjwarp-testspeed is not supported"
	}
	return ""
}
