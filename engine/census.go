package engine

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output"
)

// census follows, step by step, the counts that mjwarp-testspeed reports.
type census struct {
	worlds       *physics.Worlds
	counters     []physics.Counters
	meanContacts []float64 // over the worlds, for each step
	mostRows     []float64 // of any world, for each step
	iterations   []float64 // how many world steps took each number of iterations
}

func newCensus(worlds *physics.Worlds) *census {
	return &census{worlds: worlds, counters: make([]physics.Counters, worlds.Count)}
}

func (c *census) take() error {
	if err := c.worlds.Counters.Read(0, c.counters); err != nil {
		return err
	}
	var contacts float64
	var rows int32
	for _, world := range c.counters {
		contacts, rows = contacts+float64(world.Contacts), max(rows, world.Rows)
		for len(c.iterations) <= int(world.Iterations) {
			c.iterations = append(c.iterations, 0)
		}
		c.iterations[world.Iterations]++
	}
	c.meanContacts, c.mostRows = append(c.meanContacts, contacts/float64(len(c.counters))), append(c.mostRows, float64(rows))
	return nil
}

func (c *census) spreads() (contacts, rows, iterations output.Spread) {
	spread := func(sorted, weights []float64) output.Spread {
		return output.Spread{Mean: stat.Mean(sorted, weights), P95: stat.Quantile(0.95, stat.Empirical, sorted, weights)}
	}
	counts := make([]float64, len(c.iterations))
	for i := range counts {
		counts[i] = float64(i)
	}
	slices.Sort(c.meanContacts)
	slices.Sort(c.mostRows)
	return spread(c.meanContacts, nil), spread(c.mostRows, nil), spread(counts, c.iterations)
}
