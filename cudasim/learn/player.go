package learn

import (
	"context"
	"errors"

	"github.com/simbench/simbench/cudasim/device"
)

// Player acts with a trained actor's mean action.
type Player struct {
	agent
	act, record device.Graph
}

// NewPlayer loads a checkpoint's actor. The recipe supplies what a checkpoint does not hold: the
// activation and the clips.
func NewPlayer(ctx context.Context, d *device.Device, env Environment, recipe Recipe, checkpoint *Checkpoint) (*Player, error) {
	if err := checkpoint.Fits(env.observations(), env.actions()); err != nil {
		return nil, err
	}
	recipe.ObsNormalization = checkpoint.Observations != nil
	p := &Player{agent: agent{pass: pass{scope: d.NewScope()}, recipe: recipe}}
	err := p.build(ctx, d, env, newNetwork(env.observations(), hidden(checkpoint.Actor), env.actions(), 1), false)
	if err == nil {
		p.act = p.scope.Capture(p.acting(p.args)...)
		p.record = p.scope.Capture(p.overGroups("record", p.args, 1))
		err = errors.Join(p.scope.Err(), p.weights.Write(0, p.pack(Weights{Actor: checkpoint.Actor})), checkpoint.Observations.write(p.observed))
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Act writes the actions for the current observations, and returns when that is done.
func (p *Player) Act() error { return p.act.Run() }

// Record adds the latest step to the episodes.
func (p *Player) Record() error { return p.record.Run() }
