package engine

import (
	"slices"

	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// Result is what a run measured. One of its pointers is set.
type Result struct {
	Benchmark      *output.Benchmark
	Testspeed      *output.Testspeed
	Microbenchmark *output.Microbenchmark
	Peer           *output.Record // another simulator's run
	Series         *evidence.Report
	Sweep          *Sweep
	Files          []string

	peerJSON []byte
}

// Details describes the result to a person.
func (r *Result) Details() string {
	switch {
	case r.Benchmark != nil:
		return r.Benchmark.Details()
	case r.Testspeed != nil:
		return r.Testspeed.Details()
	case r.Microbenchmark != nil:
		return r.Microbenchmark.Details()
	case r.Peer != nil:
		return r.Peer.Details()
	case r.Series != nil:
		return r.Series.Details()
	default:
		return r.Sweep.Details()
	}
}

// Text is what the command line prints for the spec. Only a Benchmark's names its files.
func (r *Result) Text(spec presets.Spec) (string, error) {
	switch {
	case r.Benchmark != nil:
		return r.Benchmark.Terminal(r.Files, slices.Contains(spec.Formatters, "summary")), nil
	case r.Testspeed != nil:
		return r.Testspeed.Text(spec.Format)
	case r.Microbenchmark != nil:
		return r.Microbenchmark.Terminal(spec.ComponentSettings().Formatter == "summary"), nil
	case spec.Format != "json":
		return r.Details(), nil
	case r.Peer != nil:
		return string(r.peerJSON), nil
	case r.Series != nil:
		return r.Series.Format("json")
	default:
		return output.IndentedJSON(r.Sweep)
	}
}

// Timings are those of a single microbenchmark, ours or Isaac Lab's.
func (r *Result) Timings() output.Timings {
	switch {
	case r.Microbenchmark != nil:
		return r.Microbenchmark.Timings()
	case r.Peer != nil:
		return r.Peer.Timings
	}
	return nil
}
