// Package profiles watches the machine: resource monitors, provenance and the conditions of a run.
// It also holds the whitelists of start-up profiles.
package profiles

import "math"

// Stat summarises samples without keeping them.
type Stat struct {
	N          int
	Mean, Peak float64
	squares    float64 // of the deviations from the mean
}

// Add takes one more sample, by Welford's update.
func (s *Stat) Add(x float64) {
	if s.N++; s.N == 1 || x > s.Peak {
		s.Peak = x
	}
	before := x - s.Mean
	s.Mean += before / float64(s.N)
	s.squares += before * (x - s.Mean)
}

// Std divides by N - 1, and is 0 for fewer than two samples.
func (s Stat) Std() float64 {
	if s.N < 2 {
		return 0
	}
	return math.Sqrt(s.squares / float64(s.N-1))
}

// Reading is a value that the machine may not have given.
type Reading struct {
	Value float64
	Taken bool
}

func (s *Stat) addReading(r Reading) {
	if r.Taken {
		s.Add(r.Value)
	}
}

// bytesPerGB follows Isaac Lab, whose GB is 2^30 bytes.
const bytesPerGB = 1 << 30
