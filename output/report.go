package output

import (
	"fmt"
	"slices"
	"strings"
)

const (
	reportWidth = 64
	oneRun      = "explore: one run, no basis for a claim"
)

func (l *lines) rule(mark string) { l.add("%s", strings.Repeat(mark, reportWidth)) }

func (l *lines) statRow(label string, s Stat, unit string, decimals int) {
	text := withCommas(s.Mean, decimals) + " " + unit
	if s.Std != 0 {
		text += "  std " + withCommas(s.Std, decimals)
	}
	if s.Peak != nil {
		text += "  peak " + withCommas(*s.Peak, decimals)
	}
	l.row(label, "%s", text)
}

// Terminal is all that a run prints: the summary box if asked for, the closing report, and the
// details.
func (b *Benchmark) Terminal(files []string, withSummary bool) string {
	text := b.closingReport(files) + b.Details()
	if withSummary {
		text = b.flatten().summaryBox() + text
	}
	return text
}

// closingReport is what Isaac Lab prints at the end of a run.
func (b *Benchmark) closingReport(files []string) string {
	var out lines
	out.add("")
	out.rule("=")
	setting := b.Run.Config.Physics
	if b.Run.Framework != nil {
		setting += ", " + *b.Run.Framework
	}
	out.add(" %s summary: %s (%d envs, %s)", strings.ToUpper(b.Workflow[:1])+b.Workflow[1:], b.Run.Task, b.Run.NumEnvs, setting)
	out.rule("=")
	if b.Runtime == nil {
		b.Phases.report(&out)
	} else {
		b.reportRuntime(&out)
		b.Learning.report(&out)
	}
	out.rule("-")
	for _, file := range files {
		if checkpoint := b.Checkpoint.Value; checkpoint != nil && file == *checkpoint {
			out.add(" checkpoint: %s", file)
		} else if slices.Contains(b.Videos, file) {
			out.add(" video: %s", file)
		} else {
			out.add(" report: %s", file)
		}
	}
	out.rule("=")
	return out.String()
}

func (b *Benchmark) reportRuntime(out *lines) {
	r := b.Runtime
	out.statRow("total_fps", r.TotalFPS, "steps/s", 0)
	out.statRow("collection_fps", r.CollectionFPS, "steps/s", 0)
	out.statRow("iteration_time", r.IterationTime, "s", 3)
	out.row("iterations", "%d", r.Iterations)
	out.row("steps_per_iteration", "%d", r.StepsPerIteration)
	out.row("total_wall_time", "%.2f s", r.TotalTime)
	out.rule("-")
	out.row("startup (launch/env/step)", "%.2f / %.2f / %.2f s", r.Startup.AppLaunch, r.Startup.EnvCreation, r.Startup.FirstStep)
	reading := func(label string, samples int, s Stat, unit string, decimals int) {
		if samples == 0 {
			out.row(label, "n/a")
		} else {
			out.statRow(label, s, unit, decimals)
		}
	}
	reading("gpu_util", b.Usage.GPUPercent.N, b.Resources.GPUPercent, "%", 1)
	reading("gpu_mem", b.Usage.GPUMemoryGB.N, b.Resources.GPUMemoryGB, "GB", 2)
}

// Details gives what the closing report has no rows for: step times at a readable scale, and
// what was really simulated.
func (b *Benchmark) Details() string {
	if b.Runtime == nil {
		return b.startupDetails()
	}
	var out lines
	e, step := b.Extra, b.Runtime.Step
	out.row("status", "%s", statusText(b.Run.Status, e))
	if b.Run.Framework == nil {
		out.row("rate", "%s steps/s over %s steps", Scaled(b.Runtime.TotalFPS.Mean), withCommas(float64(step.Calls), 0))
	} else {
		b.policyDetails(&out)
	}
	out.row("step time (p50/p95/p99)", "%s / %s / %s",
		Seconds(e.Number("step_p50_s")), Seconds(e.Number("step_p95_s")), Seconds(e.Number("step_p99_s")))
	out.row("first step", "%s", Seconds(b.Runtime.Startup.FirstStep))
	if step.Mode == Synchronized {
		out.row("breakdown (split kernels)", "physics %s, outside %s (%.1f%%)",
			Seconds(step.SimulationTime.Mean), Seconds(step.OutsideTime.Mean), 100**step.OutsideFraction)
	}
	b.frametimeDetails(&out)
	out.workload(e)
	return out.String()
}

func statusText(status Status, e Extra) string {
	if reason := e.Text("reason"); reason != "" {
		return fmt.Sprintf("%s: %s", status, reason)
	}
	return string(status)
}

// workload prints the rows that all workflows share.
func (l *lines) workload(e Extra) {
	hardware := e.Text("gpu_name")
	if e.Text("device") == "cpu" {
		hardware = fmt.Sprintf("%s, %g threads", e.Text("cpu_name"), e.Number("threads"))
	}
	l.rendering(e)
	l.row("device", "%s (%s), %s", e.Text("device"), hardware, e.Text("precision"))
	if hash := e.Text("state_hash"); hash != "" {
		l.row("mean physics step", "%.2f contacts, %.2f rows, %.2f solver iterations",
			e.Number("mean_contacts"), e.Number("mean_constraint_rows"), e.Number("mean_solver_iterations"))
		l.row("state hash", "%s", hash)
	}
	if joules := e.Number("joules_per_million_steps"); joules > 0 {
		l.row("GPU energy", "%.3g J per million steps", joules)
	}
	if e.Text("evidence") == "explore" {
		l.row("evidence", oneRun)
	}
	for _, warning := range e.Warnings() {
		l.row("warning", "%s", warning)
	}
}
