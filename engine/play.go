package engine

import (
	"context"
	"errors"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/learn"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// playJob steps a task with a trained policy's mean action.
type playJob struct{ policySetup }

func planPlay(spec presets.Spec, selection presets.Selection) (playJob, error) {
	setup, err := resolvePolicy(spec, selection)
	return playJob{setup}, err
}

func (p policySetup) playing(checkpoint *learn.Checkpoint) fitting {
	return func(ctx context.Context, d *device.Device, r *rig) (err error) {
		r.player, err = learn.NewPlayer(ctx, d, environmentOf(r.env), p.recipe, checkpoint)
		return err
	}
}

func (j playJob) run(ctx context.Context, events *mailbox) (*Result, error) {
	fit := j.playing(j.checkpoint)
	return j.withRig(ctx, events, fit, func(s *session, r *rig) (*Result, error) {
		m, player := &measurement{clock: j.newStepClock(s, r.env, r), creation: r.creation}, r.player
		b, err := j.measureSteps(ctx, s, r.env.Worlds, m, func() (time.Duration, error) {
			start := time.Now()
			if err := player.Act(); err != nil {
				return 0, err
			}
			inference := time.Since(start)
			step, err := m.clock.step()
			return inference + step, errors.Join(err, player.Record())
		})
		if b != nil {
			err = errors.Join(err, j.addEpisodes(b, player))
		}
		return j.conclude(ctx, s, r, b, err, j.oneClip(s, fit))
	})
}

func (j playJob) addEpisodes(b *output.Benchmark, player *learn.Player) error {
	j.describePolicy(b, &j.checkpointPath)
	b.Reward, b.EpisodeLength = output.Present[output.Stat](nil), output.Present[output.Stat](nil)
	episodes, err := player.Episodes()
	b.Extra.Set("episodes", episodes.Count)
	if r := episodes.Reward; err == nil && episodes.Count > 0 && finite(r.Mean, r.Std, r.Peak) {
		stat := func(s learn.Spread) *output.Stat { return &output.Stat{Mean: s.Mean, Std: s.Std, Peak: &s.Peak} }
		b.Reward.Value, b.EpisodeLength.Value, b.SuccessRate.Value = stat(r), stat(episodes.Length), new(output.FourDecimals(episodes.Success))
	}
	return err
}
