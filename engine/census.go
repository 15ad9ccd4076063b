package engine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output"
)

// moments sums a count over worlds and steps.
type moments struct{ n, sum, squares, least, most int }

func (m *moments) add(count int) {
	if m.n == 0 || count < m.least {
		m.least = count
	}
	m.n, m.sum, m.squares, m.most = m.n+1, m.sum+count, m.squares+count*count, max(m.most, count)
}

func (m moments) mean() float64 { return float64(m.sum) / float64(m.n) }

func (m moments) std() float64 {
	return math.Sqrt(max(0, float64(m.squares)/float64(m.n)-m.mean()*m.mean()))
}

func (m moments) with(other moments) moments {
	return moments{m.n + other.n, m.sum + other.sum, m.squares + other.squares, min(m.least, other.least), max(m.most, other.most)}
}

// count follows one of the worlds' counters through slices of the run.
type count struct {
	latest moments
	slices []moments
}

func (c *count) most() (most int) {
	for _, slice := range c.slices {
		most = max(most, slice.most)
	}
	return most
}

// census follows, step by step, the counts that mjwarp-testspeed reports.
type census struct {
	worlds                     *physics.Worlds
	counters                   []physics.Counters
	contacts, rows, iterations count
	sliceEnds                  []int     // the last step of each slice, from 1
	meanContacts               []float64 // over the worlds, for each step
	mostRows                   []float64 // of any world, for each step
	histogram                  []float64 // how many world steps took each number of iterations
}

// newCensus cuts the steps into slices, of which the first are a step longer if they do not divide.
func newCensus(worlds *physics.Worlds, steps, slices int) *census {
	c := &census{worlds: worlds, counters: make([]physics.Counters, worlds.Count)}
	for i := 1; i <= min(slices, steps); i++ {
		c.sliceEnds = append(c.sliceEnds, i*(steps/slices)+min(i, steps%slices))
	}
	return c
}

func (c *census) steps() int { return len(c.mostRows) }

func (c *census) take() error {
	if err := c.worlds.Counters.Read(0, c.counters); err != nil {
		return err
	}
	var contacts, rows, iterations moments
	for _, world := range c.counters {
		contacts.add(int(world.Contacts))
		rows.add(int(world.Rows))
		iterations.add(int(world.Iterations))
		for len(c.histogram) <= int(world.Iterations) {
			c.histogram = append(c.histogram, 0)
		}
		c.histogram[world.Iterations]++
	}
	c.meanContacts, c.mostRows = append(c.meanContacts, contacts.mean()), append(c.mostRows, float64(rows.most))
	c.contacts.latest, c.rows.latest, c.iterations.latest = contacts, rows, iterations
	slice, _ := slices.BinarySearch(c.sliceEnds, c.steps())
	for _, counted := range []*count{&c.contacts, &c.rows, &c.iterations} {
		if slice == len(counted.slices) {
			counted.slices = append(counted.slices, counted.latest)
		} else {
			counted.slices[slice] = counted.slices[slice].with(counted.latest)
		}
	}
	return nil
}

func (c *census) buckets(counted count) (buckets []output.Bucket) {
	first := 1
	for i, m := range counted.slices {
		last := min(c.sliceEnds[i], c.steps())
		buckets = append(buckets, output.Bucket{FirstStep: first, LastStep: last, Mean: m.mean(), Std: m.std(), Min: m.least, Max: m.most})
		first = last + 1
	}
	return buckets
}

func (c *census) spreads() (contacts, rows, iterations output.Spread) {
	spread := func(sorted, weights []float64) output.Spread {
		return output.Spread{Mean: stat.Mean(sorted, weights), P95: stat.Quantile(0.95, stat.Empirical, sorted, weights)}
	}
	counts := make([]float64, len(c.histogram))
	for i := range counts {
		counts[i] = float64(i)
	}
	slices.Sort(c.meanContacts)
	slices.Sort(c.mostRows)
	return spread(c.meanContacts, nil), spread(c.mostRows, nil), spread(counts, c.histogram)
}
