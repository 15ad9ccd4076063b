package console

import (
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/ui/console/widget"
)

func clock(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// openParts are the parts that are going: a size of a sweep, a run of a series, or one in the other.
func (d *dashboard) openParts() []engine.Part {
	return slices.DeleteFunc(slices.Clone(d.parts), func(p engine.Part) bool { return p.Outcome != "" || p.Of == 0 })
}

// progress returns the share done and the time taken: of the whole of a series or a sweep, or else
// of the stage.
func (d *dashboard) progress() (done float64, elapsed time.Duration) {
	parts := d.openParts()
	if len(parts) == 0 {
		return d.live.Done, time.Since(d.stageStart)
	}
	switch d.stage {
	case engine.Measuring, engine.Saving:
		done = d.live.Done
	case engine.Tracing:
		done = 1
	}
	for _, part := range slices.Backward(parts) {
		done = (float64(part.Number-1) + done) / float64(part.Of)
	}
	return done, time.Since(d.start)
}

func (d *dashboard) status(width int) string {
	switch {
	case d.ended != nil:
		return d.headline()
	case d.stopping:
		return widget.Yellow("Stopping, and saving what was measured…")
	}
	stage := string(d.stage)
	if last := len(d.parts) - 1; last >= 0 {
		stage = d.parts[last].Label + ": " + stage
	}
	if d.paused {
		stage = "view paused, " + stage
	}
	done, elapsed := d.progress()
	stepping := d.stage == engine.WarmingUp || d.stage == engine.Measuring || d.stage == engine.Tracing
	if !stepping && len(d.openParts()) == 0 {
		if d.stage == engine.Compiling {
			return widget.Bold(stage) + "  " + clock(elapsed) + widget.Faint("  once for each model; later runs use the cache")
		}
		return widget.Bold(stage) + "  " + clock(elapsed)
	}
	counts := fmt.Sprintf(" %3.0f%%", 100*done)
	if len(d.parts) == 0 && d.spec.Workflow != presets.Microbenchmark {
		unit := map[bool]string{true: "iterations", false: "steps"}[d.spec.Workflow == presets.Training]
		counts += fmt.Sprintf("  %s %s", humanize.Comma(d.live.Steps), unit)
	}
	if done > 0 {
		const longest = 1e6 * time.Hour
		counts += "  " + clock(time.Duration(min(float64(elapsed)*(1-done)/done, float64(longest)))) + " left"
	}
	// The bar keeps its place while the texts beside it change.
	stageWidth, countsWidth := max(len(stage), 10), max(len(counts), 38)
	if len(d.parts) > 0 {
		stageWidth, countsWidth = max(len(stage), 44), max(len(counts), 20)
	}
	return widget.Bold(widget.Left(stage, stageWidth)) + " " + widget.Meter(done, width-1-stageWidth-countsWidth, widget.Cyan) + counts
}

func (d *dashboard) headline() string {
	switch {
	case d.ended.err == nil:
		return widget.Green("✓ Completed")
	case d.ended.failed():
		return widget.Red("✗ Failed")
	case d.ended.result != nil:
		return widget.Yellow("! Stopped early; what was measured is saved")
	case d.spec.IsSeries():
		return widget.Yellow("! Stopped early; the finished runs are kept, and r resumes the series")
	default:
		return widget.Yellow("! Stopped before any step was measured")
	}
}
