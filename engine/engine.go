// Package engine runs the workflows: it turns a Spec into a simulation, and that into a Result.
package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/tasks"
	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/engine/external"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// InputError is a fault in what the user asked for.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

// PanicError is a bug in simbench that ended a run.
type PanicError struct{ Message, Stack string }

func (e PanicError) Error() string { return "a bug in simbench: " + e.Message }

func recoverInto(err *error) {
	if value := recover(); value != nil {
		*err = PanicError{fmt.Sprint(value), string(debug.Stack())}
	}
}

// job is a run whose input has been checked.
type job interface {
	// folders lists where the job will write.
	folders() []string
	run(ctx context.Context, events *mailbox) (*Result, error)
}

func plan(spec presets.Spec) (job, error) {
	_, err := external.Patience()
	if err = errors.Join(err, spec.Check(), device.CheckName(spec.Device)); err != nil {
		return nil, err
	}
	metric, err := evidence.ChooseMetric(string(spec.Workflow), spec.Metric)
	if err != nil {
		return nil, err
	}
	selection, err := spec.Select()
	switch {
	case err != nil:
		return nil, err
	case len(spec.Sizes) > 1:
		return planSweep(spec, metric)
	case spec.IsSeries():
		return planSeries(spec, metric)
	case presets.IsPeer(selection.Backend):
		return planPeer(spec, selection.Backend)
	case spec.Workflow == presets.Runtime:
		return planRuntime(spec, selection)
	case spec.Workflow == presets.Training:
		return planTraining(spec, selection)
	case spec.Workflow == presets.Play:
		return planPlay(spec, selection)
	case spec.Workflow == presets.Startup:
		return planStartup(spec, selection)
	case spec.Workflow == presets.Testspeed:
		return planTestspeed(spec, selection)
	case spec.Workflow == presets.Microbenchmark:
		return planMicrobenchmark(spec, selection)
	default:
		return nil, fmt.Errorf("unknown workflow %q", spec.Workflow)
	}
}

// Check finds what Run would refuse, without opening a device or writing anything.
func Check(spec presets.Spec) (err error) {
	defer recoverInto(&err)
	j, err := plan(spec)
	if testspeed, is := j.(testspeedJob); is && err == nil {
		return testspeed.checkModel()
	}
	return err
}

// Run carries out the spec on the calling goroutine and writes its files.
//
// A run that is cancelled or invalid returns an error, and beside it a Result if it measured
// anything. onEvent may be nil. It is called from another goroutine, may be slow, and is done
// with when Run returns.
//
// Start-up profiles, series, sweeps and all runs after a GPU fault run this executable again,
// whose main must call cli.ServeChild or cli.Main.
func Run(ctx context.Context, spec presets.Spec, onEvent func(Event)) (result *Result, err error) {
	defer recoverInto(&err)
	if p := parent(); p.channel != nil {
		onEvent = p.send
	}
	events := newMailbox(onEvent)
	defer events.close()
	if started := parent().StartedAt; started != 0 {
		return nil, blameInput(profileStartup(ctx, spec, started, events))
	}
	j, err := plan(spec)
	if err != nil {
		return nil, InputError{err}
	}
	switch j.(type) {
	case seriesJob, sweepJob, startupJob:
		if !restartable.Load() {
			return nil, errNotRestartable
		}
	}
	for _, folder := range j.folders() {
		if err := output.PrepareFolder(folder); err != nil {
			return nil, InputError{err}
		}
	}
	switch j.(type) {
	case runtimeJob, trainingJob, playJob, testspeedJob, microJob:
		if device.Faulted() {
			return runAfterFault(ctx, spec, events)
		}
	}
	if result, err = j.run(ctx, events); result != nil && parent().WantsResult {
		events.post(concluded{result})
	} else if result != nil && err != nil && len(result.Files) == 0 && parent().channel != nil {
		// A series or a sweep reads only files, so this would otherwise be lost.
		events.post(Notice("measured, but not saved: " + strings.Join(strings.Fields(strings.ReplaceAll(result.Details(), "\n", "; ")), " ")))
	}
	return result, blameInput(err)
}

// blameInput marks the faults of the input that show only once a device is open.
func blameInput(err error) error {
	if _, inKernel := errors.AsType[tasks.KernelError](err); inKernel || errors.Is(err, device.ErrUnavailable) {
		return InputError{err}
	}
	return err
}

// Compare judges saved results: two files or folders.
func Compare(baseline, candidate string, options evidence.Options) (*evidence.Report, error) {
	var sides [2][]*output.Record
	var warnings []string
	for i, path := range []string{baseline, candidate} {
		records, skipped, err := output.Load(path)
		if err != nil {
			return nil, InputError{err}
		}
		if sides[i] = records; len(skipped) > 0 {
			warnings = append(warnings, fmt.Sprintf("passed over %d JSON files that are no results, such as %s", len(skipped), skipped[0]))
		}
	}
	report, err := evidence.Compare(sides[0], sides[1], options)
	if err != nil {
		return nil, InputError{err}
	}
	report.Warnings = append(report.Warnings, warnings...)
	return report, nil
}
