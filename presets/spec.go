// Package presets describes a run. One table of options feeds the flags and the console's form.
package presets

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Spec is all that a user chooses for a run. Make one with New.
type Spec struct {
	Workflow   Workflow
	Device     string // empty: the first GPU, or else the CPU
	OutputPath string
	// Sizes is the number of environments or worlds. None is the task's own; several are a sweep.
	Sizes    []int
	NumSteps int // see Steps

	// Overrides holds KEY=VALUE arguments as they were typed.
	Overrides []string
	// PeerFlags holds flags, as --name=value, that only another simulator takes.
	PeerFlags []string
	IsaacLab  string

	Evidence  Level
	Pairs     int      // 0: the level's least
	Candidate []string // overrides, peer flags or a simbench binary
	Metric    string   // empty: the workflow's main one

	Task            string
	Seed            int
	Deterministic   bool // for Isaac Lab
	Formatters      []string
	Duration        time.Duration
	WarmupSteps     int
	MeasureSyncStep bool

	EnableCameras, Video       bool
	VideoLength, VideoInterval int

	RLLibrary        string
	Checkpoint       string // a file or "latest"; for training, empty starts afresh
	LogDir           string
	MaxIterations    int // 0: the recipe's
	EMAAlpha         float64
	NoSeries         bool
	CheckSuccess     bool
	SuccessThreshold float64
	SuccessWindow    int

	TopN      int // 0: 30, or 5 with a whitelist
	Whitelist string
	Cache     string
	Trace     string

	Model     string
	Keyframe  int
	Replay    string
	NoiseStd  float64
	NoiseRate float64
	Record    string
	Format    string
	Function  string
	// ModelOverrides holds opt.KEY=VALUE texts as they were typed.
	ModelOverrides       []string
	MaxContacts, MaxRows Count
	Overflow             string

	EventTrace, MeasureAlloc, MeasureSolver, Memory, Info bool
	Buckets                                               int

	RenderWidth, RenderHeight                        int
	RenderRGB, RenderDepth, RenderSeg, RenderShadows bool
	RenderCamera                                     string

	// ComponentSettings has the defaults of these.
	Component, Formatter   string
	Warmup, Bodies, Joints Count

	Mode, Terrain, RunLabel                         string
	Rounds, Decimation, HistoryLength, TargetFrames int
	GridSize, GridResolution                        float64
	NoShapeChecks, DisableGraph                     bool
}

// Subject is the task, the component or the model.
func (s *Spec) Subject() string { return cmp.Or(s.Task, s.Component, s.Model) }

// HasTaskFolder reports whether Task names the folder of a custom task.
func (s *Spec) HasTaskFolder() bool {
	_, err := os.Stat(filepath.Join(s.Task, "task.toml"))
	return s.Task != "" && err == nil
}

// Steps is the measured steps of a run that has no Duration.
func (s *Spec) Steps() int {
	if s.Workflow == Play {
		return cmp.Or(s.NumSteps, 100)
	}
	return cmp.Or(s.NumSteps, 1000)
}

// New returns a workflow's defaults.
func New(workflow Workflow) Spec {
	spec := Spec{Workflow: workflow}
	for _, option := range Options(workflow) {
		if option.Default != "" && option.Spelling != Override {
			if err := option.Set(&spec, option.Default); err != nil {
				panic(err)
			}
		}
	}
	return spec
}

func (s *Spec) option(name string) (Option, bool) {
	options := Options(s.Workflow)
	index := slices.IndexFunc(options, func(o Option) bool { return o.Name == name || slices.Contains(o.Aliases, name) })
	if index < 0 {
		return Option{}, false
	}
	return options[index], true
}

// Set reads the text of the named option.
func (s *Spec) Set(name, text string) error {
	option, found := s.option(name)
	if !found {
		return fmt.Errorf("%s has no option %s", s.Workflow, name)
	}
	if err := option.Set(s, text); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Size is the one size of a run that is no sweep, or 0 for the task's own.
func (s *Spec) Size() int {
	if len(s.Sizes) == 0 {
		return 0
	}
	return s.Sizes[0]
}

// checkValues holds fields that were filled in from Go to the rules of their flags.
func (s *Spec) checkValues() error {
	defaults, scratch := New(s.Workflow), New(s.Workflow)
	for _, option := range Options(s.Workflow) {
		for _, text := range option.changed(s, &defaults) {
			if err := option.Set(&scratch, text); err != nil {
				return fmt.Errorf("%s is %q: %w", option.Name, text, err)
			}
		}
	}
	return nil
}

// Check finds bad values, and the faults that lie between options.
func (s *Spec) Check() error {
	if err := s.checkValues(); err != nil {
		return err
	}
	switch {
	case s.Workflow == Testspeed && s.Model == "":
		return errors.New("a model file is required")
	case s.Workflow.HasTask() && s.Task == "":
		return errors.New("--task is required; --help lists the tasks")
	case s.Workflow.Learns() && s.RLLibrary == "":
		return errors.New("--rl_library is required: " + strings.Join(libraries, ", "))
	case s.Evidence == Claim && (s.MaxIterations > 0 || s.CheckSuccess):
		return errors.New("a claim trains for the task's full budget, so it excludes --max_iterations and --check_success")
	case s.NumSteps > 0 && s.Duration > 0:
		return errors.New("--duration stands in place of --num_steps; give one of them")
	case s.Pairs > 0 && s.Evidence == Explore:
		return errors.New("--pairs needs --evidence screening or claim")
	case s.Pairs > 0 && s.Pairs < s.Evidence.LeastPairs():
		return fmt.Errorf("%s takes at least %d pairs, not %d", s.Evidence, s.Evidence.LeastPairs(), s.Pairs)
	case s.Metric != "" && !manyRuns(s):
		return errors.New("--metric goes with --evidence, --candidate or a sweep; one run records every metric")
	case manyRuns(s) && s.Record+s.Trace != "":
		return errors.New("--record and --trace name one file, so they go with one run, not with a series or a sweep")
	case s.Workflow == Microbenchmark:
		return s.checkComponent()
	}
	return cmp.Or(s.checkFormatters(), s.checkRendering())
}

// PlayOf returns the spec that plays a checkpoint of this training run for a while.
func (s *Spec) PlayOf(checkpoint string, duration time.Duration) Spec {
	play := New(Play)
	play.Task, play.Device, play.Sizes, play.Overrides, play.Seed = s.Task, s.Device, s.Sizes, s.Overrides, s.Seed
	play.RLLibrary, play.OutputPath, play.Formatters, play.LogDir = s.RLLibrary, s.OutputPath, s.Formatters, s.LogDir
	play.Checkpoint, play.Duration, play.EnableCameras = checkpoint, duration, s.EnableCameras || s.Video
	return play
}
