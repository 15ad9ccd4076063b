package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles/disk"
)

// ReportFile is the name of a series' report, in its folder.
const ReportFile = "report.json"

// side is the baseline or the candidate of a series.
type side struct {
	name, binary string
	spec         presets.Spec
}

// seriesJob repeats a run, or alternates it with a candidate, each time in a fresh process.
type seriesJob struct {
	spec    presets.Spec
	sides   []side
	pairs   int
	options evidence.Options
}

func planSeries(spec presets.Spec, metric string) (seriesJob, error) {
	spec.OutputPath = cmp.Or(spec.OutputPath, ".")
	j := seriesJob{spec: spec, sides: []side{{"baseline", ownBinary, spec.Single()}}, pairs: cmp.Or(spec.Pairs, spec.Evidence.LeastPairs())}
	j.options.Metric = metric
	if spec.Workflow == presets.Training && spec.Checkpoint == presets.Latest {
		return j, errors.New("each run of a series would resume from the one before; name the checkpoint's file in place of latest")
	}
	if err := Check(j.sides[0].spec); err != nil || len(spec.Candidate) == 0 {
		return j, err
	}
	candidate, binary, err := spec.CandidateRun()
	switch {
	case err != nil:
		return j, err
	case binary == "":
		binary, err = ownBinary, Check(candidate)
	default: // another version judges its own input
		if found, failure := exec.LookPath(binary); failure == nil || errors.Is(failure, exec.ErrDot) {
			binary, err = filepath.Abs(found)
		} else {
			err = fmt.Errorf("%s is neither an override nor a program that can be run", binary)
		}
	}
	if err != nil {
		return j, fmt.Errorf("--candidate: %w", err)
	}
	j.sides = append(j.sides, side{"candidate", binary, candidate})
	j.options.Vary = varied(spec, candidate)
	return j, nil
}

// varied lists the fields in which the sides' results may differ, beyond the backend.
func varied(baseline, candidate presets.Spec) (fields []string) {
	added := presets.Spec{Workflow: baseline.Workflow, Overrides: candidate.Overrides[len(baseline.Overrides):]}
	// Select fails only on what is neither a backend, a preset nor a setting.
	if selection, err := added.Select(); err != nil || len(selection.Presets)+len(selection.Settings)+len(selection.Agent) > 0 {
		fields = append(fields, "presets")
	}
	if len(candidate.ModelOverrides) > len(baseline.ModelOverrides) {
		fields = append(fields, "override", "solver")
	} else if len(added.Overrides) > 0 {
		fields = append(fields, "solver")
	}
	// Each kind of backend has renderers of its own.
	before, _ := baseline.Select()
	if after, _ := candidate.Select(); after.Renderer != before.Renderer || candidate.EnableCameras && presets.IsPeer(after.Backend) != presets.IsPeer(before.Backend) {
		fields = append(fields, "renderer")
	}
	if selection, _ := added.Select(); selection.Robot != "" {
		fields = append(fields, "robot")
	}
	if candidate.DisableGraph != baseline.DisableGraph {
		fields = append(fields, "launch")
	}
	if candidate.NoShapeChecks != baseline.NoShapeChecks {
		fields = append(fields, "shape_checks")
	}
	// Both sides are told the device, which is better than a guess from Isaac Lab's result.
	if baseline.Device != "" {
		fields = append(fields, "device")
	}
	return fields
}

func (j seriesJob) folders() []string { return outputFolder(j.spec) }

func (j seriesJob) run(ctx context.Context, events *mailbox) (*Result, error) {
	store, err := openSeriesStore(j)
	if err != nil {
		return nil, err
	}
	defer store.close()
	err = j.fill(ctx, store, events)
	if _, refused := errors.AsType[InputError](err); refused {
		return nil, errors.Join(err, store.setAside())
	}
	if err != nil {
		events.post(Notice(fmt.Sprintf("the finished runs are in %s, and the same command resumes the series", store.dir)))
		return nil, err
	}
	final := store.finalName()
	report, err := j.judge(store, final)
	if err != nil {
		return nil, err
	}
	result := &Result{Series: report}
	if err = store.finish(report, final); err == nil {
		result.Files = []string{filepath.Join(final, ReportFile)}
	}
	return result, err
}

// judge names the runs' files as they are once the series' folder has become dir.
func (j seriesJob) judge(store *seriesStore, dir string) (*evidence.Report, error) {
	var records [2][]*output.Record
	for i, s := range j.sides {
		var err error
		if records[i], _, err = output.Load(filepath.Join(store.dir, s.name)); err != nil {
			return nil, err
		}
		for _, record := range records[i] {
			record.File = dir + strings.TrimPrefix(record.File, store.dir)
		}
	}
	report, err := evidence.Compare(records[0], records[1], j.options)
	if err != nil {
		return nil, InputError{err}
	}
	report.Level, report.Command = j.spec.Evidence, j.spec.RecordedCommand()
	return report, nil
}

// fill makes the runs that the store lacks. Pair i has the seed after pair i - 1's, and the other
// side goes first, so that drift in the machine favours neither.
func (j seriesJob) fill(ctx context.Context, store *seriesStore, events *mailbox) error {
	steps, err := store.steps(func() (int, error) { return j.chooseSteps(ctx, events) })
	if err != nil {
		return err
	}
	for pair := range j.pairs {
		order := slices.Clone(j.sides)
		if pair%2 == 1 {
			slices.Reverse(order)
		}
		for place, s := range order {
			if store.has(s.name, pair) {
				continue
			}
			s.spec.Seed, s.spec.NumSteps = s.spec.Seed+pair, steps
			part := Part{Number: pair*len(order) + place + 1, Of: j.pairs * len(order)}
			part.Label = fmt.Sprintf("run %d of %d, %s", part.Number, part.Of, s.name)
			if err := store.add(s.name, pair, func(folder string) error { return j.runOne(ctx, s, part, folder, events) }); err != nil {
				return err
			}
		}
		// Sides that do different work are refused now, not after all the runs.
		if pair == 0 {
			if _, err := j.judge(store, store.dir); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j seriesJob) runOne(ctx context.Context, s side, part Part, folder string, events *mailbox) error {
	events.post(part)
	record, err := runFresh(ctx, s.binary, s.spec, j.spec.Evidence, folder, events)
	if err != nil {
		return fmt.Errorf("%s: %w", part.Label, err)
	}
	if value, recorded := record.Metrics[j.options.Metric]; recorded {
		events.post(part.ended(output.FormatMetric(j.options.Metric, value), &value))
	} else {
		events.post(part.ended("n/a", nil))
	}
	if j.needsLongRuns() && record.Measured < presets.ClaimWindow.Seconds() {
		return InputError{fmt.Errorf("each run of a claim must measure %v, and the %s measured %s; make the window about %.3g times as long, "+
			"or leave it out to have it chosen", presets.ClaimWindow, s.name, output.Seconds(record.Measured), claimTarget.Seconds()/record.Measured)}
	}
	return nil
}

// claimTarget leaves room for runs that go faster than the pilot.
const claimTarget = presets.ClaimWindow * 3 / 2

func (j seriesJob) needsLongRuns() bool {
	return j.spec.Evidence == presets.Claim && j.spec.Workflow != presets.Startup && j.spec.Workflow != presets.Training
}

// chooseSteps returns the step count for both sides. A claim with no window of the user's gets one
// that is long enough for the faster side, from pilot runs that are not kept.
func (j seriesJob) chooseSteps(ctx context.Context, events *mailbox) (steps int, err error) {
	if !j.needsLongRuns() || j.spec.NumSteps > 0 || j.spec.Duration > 0 {
		return j.spec.NumSteps, nil
	}
	const longEnough = 300 * time.Millisecond
	for _, s := range j.sides {
		events.post(Part{Label: "pilot run, " + s.name})
		for s.spec.NumSteps = 20; ; {
			var record *output.Record
			if err := disk.InScratch("", func(folder string) (err error) {
				record, err = runFresh(ctx, s.binary, s.spec, j.spec.Evidence, folder, events)
				return err
			}); err != nil {
				return 0, err
			}
			stepsFor := func(span time.Duration) int {
				return int(min(math.Ceil(float64(s.spec.NumSteps)*span.Seconds()/record.Measured), presets.MaxSteps))
			}
			if !(record.Measured > 0) {
				return 0, fmt.Errorf("the pilot run of the %s measured no time", s.name)
			}
			if record.Measured >= longEnough.Seconds() || s.spec.NumSteps == presets.MaxSteps {
				steps = max(steps, stepsFor(claimTarget))
				break
			}
			s.spec.NumSteps = stepsFor(2 * longEnough)
		}
	}
	return steps, nil
}
