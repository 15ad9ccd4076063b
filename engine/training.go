package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/learn"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles"
)

// trainingJob trains a policy by PPO.
type trainingJob struct {
	policySetup
	budget int // iterations
}

func planTraining(spec presets.Spec, selection presets.Selection) (job, error) {
	setup, err := resolvePolicy(spec, selection)
	if err != nil {
		return nil, err
	}
	j := trainingJob{setup, cmp.Or(spec.MaxIterations, setup.recipe.Iterations(setup.envs))}
	if steps := j.budget * j.recipe.Rollout; spec.WarmupSteps >= steps {
		return nil, fmt.Errorf("--warmup_steps %d would use up the run, which has %d steps", spec.WarmupSteps, steps)
	}
	if j.checkpoint != nil {
		if err := j.checkpoint.Continues(j.recipe); err != nil {
			return nil, fmt.Errorf("%s: %w", j.checkpointPath, err)
		}
	}
	_, _, err = j.recipe.Split(j.envs)
	return j, err
}

func (j trainingJob) folders() []string { return []string{j.spec.OutputPath, j.experimentDir()} }

// training is a run in progress.
type training struct {
	trainingJob
	*rig
	measurement
	session   *session
	directory *runDirectory
	iteration int // the latest one done, counted on from a checkpoint's

	recent                      []learn.Episodes
	rewards, lengths, successes []float64
	best                        []float64 // the highest rewards so far
	passTime                    time.Duration
	passIteration               int
	latest                      Learning
	clips                       []clip
}

// errConverged ends training early under --check_success.
var errConverged = errors.New("converged")

func (j trainingJob) addTrainer(ctx context.Context, d *device.Device, r *rig) (err error) {
	r.trainer, err = learn.NewTrainer(ctx, d, environmentOf(r.env), j.recipe, uint64(j.spec.Seed))
	return err
}

func (j trainingJob) run(ctx context.Context, events *mailbox) (*Result, error) {
	return j.withRig(ctx, events, j.addTrainer, func(s *session, r *rig) (result *Result, err error) {
		t := &training{trainingJob: j, rig: r, session: s, iteration: -1, measurement: measurement{
			clock: j.newStepClock(s, r.env, r), iterations: newStepTimes(), collections: newStepTimes(), stepsEach: j.recipe.Rollout, creation: r.creation,
		}}
		if j.checkpoint != nil {
			t.iteration, err = j.checkpoint.Iteration, t.trainer.Restore(j.checkpoint)
		}
		if j.recipe.ScatterEpisodes {
			err = errors.Join(err, r.env.ScatterEpisodes(uint64(j.spec.Seed)))
		}
		if err != nil {
			return nil, err
		}
		if t.directory, err = newRunDirectory(j.policySetup, j.budget); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, t.directory.close()) }()
		return t.train(ctx)
	})
}

func (t *training) train(ctx context.Context) (*Result, error) {
	finishRecording := t.session.record()
	t.stopped = t.session.repeat(ctx, Measuring, t.envs*t.stepsEach, window{steps: t.budget}, t.iterate)
	if t.usage = finishRecording(); errors.Is(t.stopped, errConverged) {
		t.stopped = nil
	}
	if t.iterations.count() == 0 {
		return nil, t.stopped
	}
	// Weights that have gone to NaN would only hide the last good checkpoint from `latest`.
	var checkpoint *string
	var saveErr error
	if !errors.Is(t.stopped, errUnstable) && !t.session.lostDevice() {
		var path string
		if path, saveErr = t.directory.save(t.trainer); saveErr == nil {
			checkpoint = &path
			t.addClip(path)
		} else if t.stopped != nil && !isInterruption(t.stopped) {
			saveErr = nil // the full disk, most likely, that has been reported
		}
	}
	if t.clock.times.count() == 0 {
		return nil, errors.Join(t.stopped, saveErr)
	}
	b, err := t.benchmark(t.session, t.env.Worlds, &t.measurement)
	t.describePolicy(b, checkpoint)
	t.describeLearning(b)
	result, err := t.conclude(ctx, t.session, t.rig, b, errors.Join(err, saveErr), t.clips)
	if checkpoint != nil {
		result.Files = append(result.Files, *checkpoint)
	}
	return result, err
}

// iterate times a rollout and an update. Logging, saving and the live view are outside the timer.
func (t *training) iterate() (time.Duration, error) {
	var stepping time.Duration
	observed, start := t.clock.observer.timeSpent(), time.Now()
	if err := t.trainer.Collect(func() error {
		elapsed, err := t.clock.step()
		stepping += elapsed
		return err
	}); err != nil {
		return 0, err
	}
	start = start.Add(t.clock.observer.timeSpent() - observed)
	collection := time.Since(start)
	if err := t.trainer.Update(); err != nil {
		return 0, err
	}
	total := time.Since(start)
	t.iteration++
	t.noteFirst(total)
	t.iterations.add(total)
	t.collections.add(collection)
	frames := float64(t.envs * t.stepsEach)
	t.latest.CollectionFPS, t.latest.StepFPS = frames/collection.Seconds(), frames/stepping.Seconds()
	return total, t.log(collection, total)
}

var errUnstable = errors.New("the losses or the rewards became NaN or infinite")

func (t *training) log(collection, total time.Duration) error {
	report, reportErr := t.trainer.Report()
	episodes, err := t.trainer.Episodes()
	metrics, metricsErr := t.env.Metrics()
	if err = errors.Join(reportErr, err, metricsErr); err != nil {
		return err
	}
	if !finite(report.Surrogate, report.ValueLoss, report.MeanStd, episodes.Reward.Mean) {
		return fmt.Errorf("iteration %d: %w", t.iteration, errUnstable)
	}
	if episodes.Count > 0 {
		episodes = t.takeEpisodes(episodes)
	}
	t.session.progress.learned(t.latest)
	if err := t.directory.log(t.iteration, report, episodes, metrics, t.envs*t.stepsEach, collection, total); err != nil {
		return err
	}
	if filmed := t.videoIsDue(); filmed || t.iteration%t.recipe.SaveInterval == 0 {
		path, err := t.directory.save(t.trainer)
		if err != nil {
			return err
		}
		if filmed {
			t.addClip(path)
		}
	}
	if c := t.convergence(); t.spec.CheckSuccess && c != nil && c.Passed && t.clock.times.count() > 0 {
		t.session.events.post(Notice(fmt.Sprintf("success converged at iteration %d, with a mean of %.4f at the end", t.iteration, c.TailMean)))
		return errConverged
	}
	return nil
}

func (t *training) convergence() *output.Convergence {
	return output.Converge(t.successes, t.spec.SuccessWindow, t.spec.SuccessThreshold)
}

// smoothed tops an iteration's episodes up to a hundred with the ones before, as rsl_rl's log does.
// Otherwise an iteration between two waves of time-outs would show only the failures.
func (t *training) smoothed(episodes learn.Episodes) (reward, length float64) {
	const least = 100
	t.recent = append(t.recent[max(0, len(t.recent)-least):], episodes)
	var count float64
	for i, e := range slices.Backward(t.recent) {
		weight := float64(e.Count)
		if i < len(t.recent)-1 {
			weight = max(0, min(weight, least-count))
		}
		reward, length, count = reward+weight*e.Reward.Mean, length+weight*e.Length.Mean, count+weight
	}
	return reward / count, length / count
}

// takeEpisodes extends the curves, and returns the episodes as they are logged.
func (t *training) takeEpisodes(episodes learn.Episodes) learn.Episodes {
	reward, length := t.smoothed(episodes)
	episodes.Reward.Mean, episodes.Length.Mean = reward, length
	t.rewards, t.lengths, t.successes = append(t.rewards, reward), append(t.lengths, length), append(t.successes, episodes.Success)
	t.latest.Rewards, t.latest.EpisodeLengths, t.latest.PassMark = t.rewards, t.lengths, t.task.PassMark
	// Isaac Lab's tests judge a run by the mean of its eight highest rewards.
	const judged = 8
	t.best = slices.Sorted(slices.Values(append(t.best, reward)))
	t.best = t.best[max(0, len(t.best)-judged):]
	if t.task.PassMark != 0 && t.passTime == 0 && len(t.best) == judged && stat.Mean(t.best, nil) >= t.task.PassMark {
		t.passTime, t.passIteration = t.iterations.total, t.iteration
	}
	return episodes
}

func (t *training) describeLearning(b *output.Benchmark) {
	curve := func(series []float64) output.Curve { return output.NewCurve(series, t.spec.EMAAlpha, !t.spec.NoSeries) }
	b.Run.MaxIterations = &t.budget
	b.Learning = &output.Learning{Alpha: t.spec.EMAAlpha, Reward: curve(t.rewards), EpisodeLength: curve(t.lengths)}
	if b.Convergence = t.convergence(); b.Convergence != nil {
		b.Learning.Success, b.SuccessRate.Value = new(curve(t.successes)), &b.Convergence.TailMean
	}
	passed := t.passTime > 0
	b.Extra.SetAll(map[string]any{
		"pass_mark": profiles.Reading{Value: t.task.PassMark, Taken: t.task.PassMark != 0}, "resumed_from": t.checkpointPath, "run_directory": t.directory.path,
		"time_to_pass_s": profiles.Reading{Value: t.passTime.Seconds(), Taken: passed},
		"pass_iteration": profiles.Reading{Value: float64(t.passIteration), Taken: passed},
	})
}
