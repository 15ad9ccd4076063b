package learn

import (
	"errors"
	"fmt"

	"github.com/simbench/simbench/cudasim/internal/divide"
)

// Shape is the sizes of a task for one environment. Without a camera its Image is zero.
type Shape struct {
	Observations, Actions int
	Image                 ImageShape
}

// place is where a part of the model starts among the parameters, and among the slices in which
// their gradients are summed.
type place struct{ start, firstSlice int }

// model is the shape of all that is learned. Its parameters are the convolutions', the networks'
// and then the deviations', so a separate critic's are the last weights.
type model struct {
	convolutions []convolution
	// The first network has the actor. A second is a critic of another shape.
	networks []network
	end      place // of the weights
	actions  int
}

// newModel has the recipe's networks, or for play only its actor.
func newModel(r Recipe, s Shape, training bool) (m model, err error) {
	m.actions = s.Actions
	switch sees := s.Image != (ImageShape{}); {
	case sees && len(r.Convolutions) == 0:
		return m, errors.New("the task shows images, so the agent needs convolutions")
	case !sees && len(r.Convolutions) > 0:
		return m, errors.New("the agent has convolutions, and the task shows no images")
	case sees:
		if m.convolutions, err = newConvolutions(r.Convolutions, s.Image); err != nil {
			return m, err
		}
	}
	m.networks = m.networksOf(r, s, training)
	for i := range m.convolutions {
		c := &m.convolutions[i]
		c.place = m.reserve(c.size(), c.slice())
	}
	for i := range m.networks {
		n := &m.networks[i]
		n.layered = !n.fusible()
		n.place = m.reserve(n.nets()*n.netSize(), n.slice())
	}
	return m, nil
}

func (m model) networksOf(r Recipe, s Shape, training bool) []network {
	first := network{sizes: append([]int{s.Observations}, r.Hidden...), actions: s.Actions, critic: absent}
	if first.encoded = len(m.convolutions) > 0; first.encoded {
		first.sizes[0] = m.convolutions[len(m.convolutions)-1].output().size()
	}
	switch {
	case !training:
	case r.SharedTrunk:
		first.critic = 0
	case !first.encoded:
		first.critic = 1
	default:
		return []network{first, {sizes: append([]int{s.Observations}, r.criticHidden()...), actions: s.Actions, actor: absent}}
	}
	return []network{first}
}

func (m *model) reserve(size, slice int) place {
	at := m.end
	m.end = place{at.start + size, at.firstSlice + size/slice}
	return at
}

// size counts all the parameters.
func (m model) size() int { return m.end.start + divide.Up(m.actions, block)*block }

// valuer is the network that has the critic.
func (m model) valuer() network { return m.networks[len(m.networks)-1] }

// criticsOwn is where the weights that the actor does not use begin.
func (m model) criticsOwn() place {
	n := m.valuer()
	if n.critic == absent || n.critic == n.actor {
		return m.end
	}
	return place{n.start + n.critic*n.netSize(), n.firstSlice + n.critic*n.netSize()/n.slice()}
}

// Fits names the way in which the recipe's networks do not suit a task, if there is one.
func (r Recipe) Fits(s Shape) error {
	m, err := newModel(r, s, true)
	// A checkpoint has Adam's two moments beside each float, and a shared trunk twice.
	bytes := 12 * m.size()
	if r.SharedTrunk {
		bytes *= 2
	}
	if err == nil && len(m.convolutions) > 0 && bytes > maxCheckpointBytes {
		return fmt.Errorf("images of %dx%d give the agent checkpoints of %d MiB, and only %d can be read; use smaller images or hidden_dims",
			s.Image.Width, s.Image.Height, bytes>>20, maxCheckpointBytes>>20)
	}
	return err
}
