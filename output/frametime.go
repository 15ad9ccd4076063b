package output

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// Frametimes holds the seconds of each step of a short pass, which follows the measured ones.
type Frametimes struct {
	// Whole is by the host's clock, and the rest by the device's. Rendering is empty without a camera.
	Whole, Physics, Rendering, Device []float64
}

// WantsFrametimes reports whether any of the formatters is one for which Isaac Lab records them.
func WantsFrametimes(formatters []string) bool {
	return slices.Contains(formatters, "summary") || slices.Contains(formatters, "omniperf")
}

type frameSeries struct {
	name, label string // Isaac Sim's, and ours
	seconds     []float64
}

func (t *Frametimes) series(onGPU bool) []frameSeries {
	all := []frameSeries{{"App_Update", "whole", t.Whole}, {"Physics", "physics", t.Physics}, {"Render", "rendering", t.Rendering}}
	if onGPU {
		all = append(all, frameSeries{"GPU", "GPU", t.Device})
	}
	return slices.DeleteFunc(all, func(s frameSeries) bool { return len(s.seconds) == 0 })
}

func (b *Benchmark) flattenFrametimes(f *flat) {
	if b.Frametimes == nil {
		return
	}
	p := f.phase("frametime")
	for _, s := range b.Frametimes.series(b.Machine.Current >= 0) {
		mean, std := stat.MeanStdDev(s.seconds, nil)
		for _, figure := range []field{{"Mean", 1000 * mean}, {"Stdev", 1000 * std}, {"Min", 1000 * slices.Min(s.seconds)}, {"Max", 1000 * slices.Max(s.seconds)}} {
			p.measure(figure.name+" "+s.name+" Frametime", figure.value, "ms")
		}
	}
	p.measure("Frames Sampled", len(b.Frametimes.Whole), "count")
}

// frametimeDetails repeats the means, which the summary box rounds to 10 µs.
func (b *Benchmark) frametimeDetails(out *lines) {
	if b.Frametimes == nil {
		return
	}
	var means []string
	for _, s := range b.Frametimes.series(b.Machine.Current >= 0) {
		means = append(means, s.label+" "+Seconds(stat.Mean(s.seconds, nil)))
	}
	out.row("frame time (a later pass)", "%s", strings.Join(means, ", "))
}
