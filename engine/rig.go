package engine

import (
	"context"
	"errors"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/learn"
	"github.com/simbench/simbench/cudasim/tasks"
)

// rig is a task's environments on a device, with the trainer or the player that acts in them, if any.
type rig struct {
	env      *tasks.Env
	trainer  *learn.Trainer
	player   *learn.Player
	creation time.Duration // of the environments alone
}

// fitting gives a rig its trainer or its player. It is nil for random actions.
type fitting func(ctx context.Context, d *device.Device, r *rig) error

// newRig allocates everything and steps nothing, so that a size which cannot fit fails early.
func (t taskSetup) newRig(ctx context.Context, d *device.Device, envs int, fit fitting) (*rig, error) {
	start := time.Now()
	env, err := tasks.New(ctx, d, t.task, tasks.Config{Envs: envs, Seed: uint64(t.spec.Seed), Split: t.spec.MeasureSyncStep, Scene: t.scene})
	if err != nil {
		return nil, err
	}
	r := &rig{env: env, creation: t.compileTime + time.Since(start)}
	if fit != nil {
		if err := fit(ctx, d, r); err != nil {
			return nil, errors.Join(err, r.close())
		}
	}
	return r, nil
}

// openRig returns a rig whose environments have been reset.
func (t taskSetup) openRig(ctx context.Context, d *device.Device, envs int, fit fitting) (*rig, error) {
	r, err := t.newRig(ctx, d, envs, fit)
	if err != nil {
		return nil, explainShortage(err, d, "--num_envs", envs, func(d *device.Device, envs int) error {
			r, err := t.newRig(ctx, d, envs, fit)
			if err != nil {
				return err
			}
			return r.close()
		})
	}
	if err := r.env.Reset(); err != nil {
		return nil, errors.Join(err, r.close())
	}
	return r, nil
}

// withRig runs work in a session of its own.
func (t taskSetup) withRig(ctx context.Context, events *mailbox, fit fitting, work func(*session, *rig) (*Result, error)) (*Result, error) {
	return inSession(ctx, t.spec.Device, events, func(s *session) (*Result, error) {
		r, err := t.openRig(ctx, s.device, t.envs, fit)
		if err != nil {
			return nil, err
		}
		result, err := work(s, r)
		return result, errors.Join(err, r.close())
	})
}

// drive chooses actions as the run did, and has step called after each choice, until that fails.
func (r *rig) drive(step func() error) (err error) {
	for err == nil {
		switch {
		case r.trainer != nil:
			err = r.trainer.Collect(step)
			continue
		case r.player != nil:
			err = r.player.Act()
		default:
			err = r.env.DrawActions()
		}
		if err == nil {
			err = step()
		}
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// errEnough is how a step ends a drive that went well.
var errEnough = errors.New("enough steps")

// close may be called again.
func (r *rig) close() (err error) {
	if r.trainer != nil {
		err = r.trainer.Close()
	}
	if r.player != nil {
		err = r.player.Close()
	}
	return errors.Join(err, r.env.Close())
}
