package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/simbench/simbench/cudasim/learn"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

func policySpec(t *testing.T, workflow presets.Workflow, logs string, options ...string) presets.Spec {
	return specFor(t, workflow, append([]string{"task=Isaac-Cartpole-Direct", "num_envs=32", "rl_library=rsl_rl", "log_dir=" + logs}, options...)...)
}

func TestTrainingKeepsItsThreeScopesApart(t *testing.T) {
	b := runBundle(t, policySpec(t, presets.Training, t.TempDir(), "max_iterations=12", "warmup_steps=5", "ema_alpha=0.5", "measure_sync_step=true"))
	r := b.Runtime
	if r.Iterations != 12 || r.StepsPerIteration != 32*16 || r.Step.Calls != 12*16-5 || *r.Step.SimulationCalls != 2*r.Step.Calls {
		t.Errorf("%d iterations of %d steps, with %d timed calls", r.Iterations, r.StepsPerIteration, r.Step.Calls)
	}
	near(t, "total FPS", r.TotalFPS.Mean, 12*32*16/r.TotalTime, 1e-9)
	// Each scope lies inside the next.
	stepping, collecting := r.Step.Time.Mean*float64(r.Step.Calls), 12*32*16/r.CollectionFPS.Mean
	if !(stepping < collecting && collecting < r.TotalTime) {
		t.Errorf("stepping took %g s, collecting %g s and all %g s", stepping, collecting, r.TotalTime)
	}
	curve := b.Learning.Reward
	smoothed := curve.Series[0]
	for _, reward := range curve.Series[1:] {
		smoothed = (smoothed + reward) / 2
	}
	near(t, "smoothed reward", curve.Smoothed, smoothed, 1e-12)
}

func TestPlayCountsOnlyFinishedEpisodes(t *testing.T) {
	logs := t.TempDir()
	trained := runBundle(t, policySpec(t, presets.Training, logs, "max_iterations=2"))
	none := runBundle(t, policySpec(t, presets.Play, logs, "num_steps=10"))
	if *none.Checkpoint.Value != *trained.Checkpoint.Value || none.Reward.Value != nil || none.SuccessRate.Value != nil || none.Runtime.Iterations != 10 {
		t.Errorf("it played %s, with the reward %v", *none.Checkpoint.Value, none.Reward.Value)
	}
	// Warm-up is out of the timing, but its steps are part of the episodes.
	some := runBundle(t, policySpec(t, presets.Play, logs, "warmup_steps=4", "num_steps=8", "env=env.episode_length_s=0.1"))
	near(t, "episodes", some.Extra.Number("episodes"), 2*32, 0)
	near(t, "length", some.EpisodeLength.Value.Mean, 6, 0)
	near(t, "success", *some.SuccessRate.Value, 1, 0)
}

func TestAnInterruptSavesACheckpointThatTrainingResumesFrom(t *testing.T) {
	logs := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := Run(ctx, policySpec(t, presets.Training, logs, "max_iterations=1000000"), func(event Event) {
		if live, is := event.(Live); is && live.Steps > 2 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	stopped := readBundle(t, result.Files[0])
	done := stopped.Runtime.Iterations
	if stopped.Run.Status != output.Interrupted || filepath.Base(*stopped.Checkpoint.Value) != checkpointName(done-1) {
		t.Errorf("%s after %d iterations, with %s", stopped.Run.Status, done, *stopped.Checkpoint.Value)
	}
	resumed, err := learn.LoadCheckpoint(*runBundle(t, policySpec(t, presets.Training, logs, "max_iterations=3", "checkpoint=latest")).Checkpoint.Value)
	must(t, err)
	if resumed.Iteration != done+2 || resumed.AdamSteps != (done+3)*5*4 {
		t.Errorf("after %d + 3 iterations it is at %d, with %d steps of Adam", done, resumed.Iteration, resumed.AdamSteps)
	}
}

func TestTrainingThatBlowsUpIsInvalidAndSavesNoBadWeights(t *testing.T) {
	logs := t.TempDir()
	result, err := Run(t.Context(), policySpec(t, presets.Training, logs, "max_iterations=5", "env=env.rew_scale_alive=1e38"), nil)
	if b := readBundle(t, result.Files[0]); err == nil || b.Run.Status != output.Crashed || b.Checkpoint.Value != nil {
		t.Errorf("error %v, status %s", err, b.Run.Status)
	}
	if files, _ := filepath.Glob(filepath.Join(logs, "*/*/*/*.pt")); len(files) > 0 {
		t.Errorf("it saved %q", files)
	}
}

func TestTheRealLibrarysPolicyEarnsItsStatedReward(t *testing.T) {
	path := sharedFile(t, "samples/rsl_rl_cartpole.pt")
	b := runBundle(t, policySpec(t, presets.Play, os.DevNull, "checkpoint="+path, "num_envs=2048", "num_steps=899"))
	near(t, "reward", b.Reward.Value.Mean, 4.950, 0.002)
	near(t, "length", b.EpisodeLength.Value.Mean, 299.8, 0.001)
}

func TestEveryRecipeOfferedExists(t *testing.T) {
	options := presets.Options(presets.Training)
	offered := options[slices.IndexFunc(options, func(o presets.Option) bool { return o.Name == "rl_library" })].Choices
	if !slices.Equal(offered, learn.Libraries()) {
		t.Errorf("the options offer %q", offered)
	}
}
