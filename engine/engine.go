// Package engine runs the workflows: it turns a Spec into a simulation, and that into a Result.
package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// InputError is a fault in what the user asked for, found before any work.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

// Result is what a run measured. One of Benchmark and Testspeed is set.
type Result struct {
	Benchmark *output.Benchmark
	Testspeed *output.Testspeed
	Files     []string
}

// Details describes the result to a person.
func (r *Result) Details() string {
	if r.Benchmark != nil {
		return r.Benchmark.Details()
	}
	return r.Testspeed.Details()
}

// job is a run whose input has been checked.
type job interface {
	// folders lists where the job will write.
	folders() []string
	run(ctx context.Context, s *session) (*Result, error)
}

func plan(spec presets.Spec) (job, error) {
	if err := errors.Join(spec.Check(), device.CheckName(spec.Device)); err != nil {
		return nil, err
	}
	selection, err := spec.Select()
	if err != nil {
		return nil, err
	}
	switch spec.Workflow {
	case presets.Runtime:
		return planRuntime(spec, selection)
	case presets.Testspeed:
		return planTestspeed(spec, selection)
	default:
		return nil, fmt.Errorf("unknown workflow %q", spec.Workflow)
	}
}

// Check finds what Run would refuse, without opening a device or writing anything.
func Check(spec presets.Spec) error {
	_, err := plan(spec)
	return err
}

// Run carries out the spec on the calling goroutine and writes its files.
//
// A run that is cancelled or invalid returns an error, and beside it a Result if it measured
// anything. onEvent may be nil. It is called from another goroutine, may be slow, and is done
// with when Run returns.
func Run(ctx context.Context, spec presets.Spec, onEvent func(Event)) (*Result, error) {
	j, err := plan(spec)
	if err != nil {
		return nil, InputError{err}
	}
	for _, folder := range j.folders() {
		if err := output.PrepareFolder(folder); err != nil {
			return nil, InputError{err}
		}
	}
	events := newMailbox(onEvent)
	defer events.close()
	s, err := openSession(spec.Device, events)
	if err != nil {
		return nil, InputError{err}
	}
	result, err := j.run(ctx, s)
	return result, errors.Join(err, s.close())
}
