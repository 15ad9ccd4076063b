package presets

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

var flatFormatters = builtinFormatters[1:]

func microbenchmarkOptions() []Option {
	const otherWork = "Another value is other work, which compare refuses."
	table := []Option{
		{
			Name: "num_envs", Aliases: []string{"num_instances"}, Type: "N", Default: "4096", Label: "Environments",
			Help:   "environments, or an asset's instances (also --num_instances); several, with commas, are a sweep",
			Caveat: "At small sizes the time is that of a launch and a wait, whatever the work.",
			Value:  sizes(),
		},
		{
			Name: "num_steps", Aliases: []string{"num_iterations"}, Type: "N", Label: "Samples",
			Help:   "timed samples of each operation (also --num_iterations; default 500 for a sensor, 1000 for an asset)",
			Caveat: "The samples of one run are not independent; an evidence level gives the spread between runs.",
			Value:  whole(1, MaxSteps, func(s *Spec) *int { return &s.NumSteps }),
		},
		{
			Name: "warmup_steps", Type: "N", Label: "Warm-up samples",
			Help:   "samples before the timed ones (default 50 for a sensor, 10 for an asset)",
			Caveat: "A sensor's scene also settles during them.",
			Value:  count(0, math.MaxInt32, func(s *Spec) *Count { return &s.Warmup }),
		},
		{
			Name: "mode", Type: "NAME", Default: All, Label: "Selector mode", Choices: modeNames(), components: assets,
			Help:   "how an asset's writers are told what to change: " + strings.Join(modeNames(), ", ") + ", or Isaac Lab's name for one",
			Caveat: "It chooses among the writers. Properties, finders and index kernels are always timed.",
			Value: parsed(func(s *Spec) *string { return &s.Mode }, "one of "+strings.Join(modeNames(), ", ")+", or Isaac Lab's name for one",
				func(text string) (string, bool) { return text, len(modesNamed(text)) > 0 }),
		},
		{
			Name: "num_bodies", Type: "N", Label: "Bodies", components: assets, passedOn: true,
			Help:   "bodies of an asset (default 12 for an articulation, 1 for a rigid object, 4 for a collection)",
			Caveat: otherWork,
			Value:  count(1, math.MaxInt16, func(s *Spec) *Count { return &s.Bodies }),
		},
		{
			Name: "num_joints", Type: "N", Label: "Joints", components: assets, passedOn: true,
			Help:   "joints of an asset (default 11 for an articulation, and else 0)",
			Caveat: otherWork,
			Value:  count(0, math.MaxInt16, func(s *Spec) *Count { return &s.Joints }),
		},
		{
			Name: "num_rounds", Type: "N", Default: "15", Label: "Kernel rounds", Rare: true, components: []string{Articulation}, passedOn: true,
			Help:   "samples of an articulation's index kernel, each of --num_iterations launches",
			Caveat: "They are timed back to back by the device's clock, so they leave out the wait.",
			Value:  whole(1, 10_000, func(s *Spec) *int { return &s.Rounds }),
		},
		{
			Name: "no_shape_checks", Spelling: Switch, Label: "No shape checks", Rare: true, components: assets, passedOn: true,
			Help:   "time an asset's writers without their checks of the inputs' shapes",
			Caveat: "A program that calls the writers has the checks on.",
			Value:  boolean(func(s *Spec) *bool { return &s.NoShapeChecks }),
		},
		{
			Name: "decimation", Type: "N", Default: "4", Label: "Decimation", components: []string{ContactSensor}, passedOn: true,
			Help:   "the contact sensor's updates for each read of its data",
			Caveat: "A sample is the sum of these updates and the read, so it is no single update's time.",
			Value:  whole(1, 1000, func(s *Spec) *int { return &s.Decimation }),
		},
		{
			Name: "history_length", Type: "N", Default: "0", Label: "History", components: []string{ContactSensor}, passedOn: true,
			Help:   "forces that the contact sensor keeps",
			Caveat: "With none the work is done at the read, and otherwise at each update.",
			Value:  whole(0, 1000, func(s *Spec) *int { return &s.HistoryLength }),
		},
		{
			Name: "num_target_frames", Type: "N", Default: "4", Label: "Target frames", components: []string{FrameTransformer}, passedOn: true,
			Help:   "the frame transformer's targets in each environment",
			Caveat: otherWork,
			Value:  whole(1, 1000, func(s *Spec) *int { return &s.TargetFrames }),
		},
		{
			Name: "terrain", Type: "NAME", Default: All, Label: "Terrain", Choices: append([]string{All}, terrains...), components: []string{RayCaster}, passedOn: true,
			Help:   "what the rays are cast at: all, plane or rough",
			Caveat: "A plane is the easy case.",
			Value:  oneOf(append([]string{All}, terrains...), func(s *Spec) *string { return &s.Terrain }),
		},
		{
			Name: "grid_size", Type: "X", Default: "1", Label: "Grid size", components: []string{RayCaster}, passedOn: true,
			Help:   "side of the square of rays, in metres",
			Caveat: otherWork,
			Value:  positive(func(s *Spec) *float64 { return &s.GridSize }),
		},
		{
			Name: "grid_resolution", Type: "X", Default: "0.25", Label: "Grid spacing", components: []string{RayCaster}, passedOn: true,
			Help:   "distance between the rays, in metres",
			Caveat: "Half the spacing is about four times the rays.",
			Value:  positive(func(s *Spec) *float64 { return &s.GridResolution }),
		},
		{
			Name: "disable_graph", Aliases: []string{"disable_recorded_launch"}, Spelling: Switch, Label: "Plain launches", components: sensors, passedOn: true,
			Help:   "launch a sensor's kernels plainly, not as a graph (also --disable_recorded_launch)",
			Caveat: "On the CPU device it changes next to nothing.",
			Value:  boolean(func(s *Spec) *bool { return &s.DisableGraph }),
		},
		{
			Name: "label", Type: "TEXT", Default: "current", Label: "Label", Rare: true, components: sensors, passedOn: true,
			Help:   "a word of your own, kept in a sensor's result",
			Caveat: "It is no part of the work, so compare ignores it.",
			Value:  text(func(s *Spec) *string { return &s.RunLabel }),
		},
		{
			Name: "benchmark_formatter", Aliases: []string{"backend"}, Type: "NAME", Label: "Formatter", Choices: append([]string{""}, flatFormatters...), Rare: true,
			Help:   "the result's format: " + strings.Join(flatFormatters, ", ") + " (default summary for a sensor, json for an asset)",
			Caveat: "Each of them holds every timing.",
			Value:  oneOf(flatFormatters, func(s *Spec) *string { return &s.Formatter }),
		},
	}
	for i := range table {
		table[i].workflows = onMicrobenchmark
	}
	return table
}

// checkComponent refuses the options of other components.
func (s *Spec) checkComponent() error {
	if s.Component == "" {
		return fmt.Errorf("--component is required: %s", strings.Join(Components(), ", "))
	}
	defaults := New(s.Workflow)
	for _, option := range Options(s.Workflow) {
		if !option.fitsComponent(s) && len(option.changed(s, &defaults)) > 0 {
			return fmt.Errorf("--%s is for %s, not %s", option.Name, strings.Join(option.components, ", "), s.Component)
		}
	}
	return nil
}

func (o Option) fitsComponent(s *Spec) bool {
	return o.components == nil || slices.Contains(o.components, s.Component)
}
