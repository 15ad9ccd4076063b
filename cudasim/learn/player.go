package learn

import (
	"cmp"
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
// activation, the clips and the strides.
func NewPlayer(ctx context.Context, d *device.Device, env Environment, recipe Recipe, checkpoint *Checkpoint) (*Player, error) {
	if err := checkpoint.Fits(recipe, env.shape()); err != nil {
		return nil, err
	}
	recipe.ObsNormalization, recipe.Hidden = checkpoint.Observations != nil, hidden(checkpoint.Actor)
	p := &Player{agent: agent{scope: d.NewScope(), recipe: recipe}}
	err := p.build(ctx, d, env, false)
	if err == nil {
		err = p.load(checkpoint)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Player) load(c *Checkpoint) error {
	p.act = p.scope.Capture(p.acting(p.args)...)
	p.record = p.scope.Capture(p.passes[0].overGroups("record", p.args, 1))
	packing := p.encoder.packing()
	if err := cmp.Or(p.scope.Err(), p.weights.Write(0, p.pack(Weights{Encoder: c.Encoder, Actor: c.Actor})), c.Observations.write(p.observed)); err != nil {
		return err
	}
	for _, call := range packing {
		if err := call.Run(); err != nil {
			return err
		}
	}
	return nil
}

// Act writes the actions for the current observations, and returns when that is done.
func (p *Player) Act() error { return p.act.Run() }

// Record adds the latest step to the episodes.
func (p *Player) Record() error { return p.record.Run() }
