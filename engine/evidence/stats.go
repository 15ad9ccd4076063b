// Package evidence judges saved runs: whether they did the same work, and which side is faster.
package evidence

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// leastForVerdict is the fewest runs on each side from which an interval is drawn.
const leastForVerdict = 3

// estimate is a mean with its 95% interval.
type estimate struct{ centre, low, high float64 }

func tInterval(centre, standardError, freedom float64) estimate {
	if standardError == 0 {
		return estimate{centre, centre, centre}
	}
	reach := standardError * distuv.StudentsT{Mu: 0, Sigma: 1, Nu: freedom}.Quantile(0.975)
	return estimate{centre, centre - reach, centre + reach}
}

func meanInterval(values []float64) estimate {
	mean, deviation := stat.MeanStdDev(values, nil)
	n := float64(len(values))
	return tInterval(mean, deviation/math.Sqrt(n), n-1)
}

func pairedInterval(baseline, candidate []float64) estimate {
	differences := make([]float64, len(baseline))
	for i := range differences {
		differences[i] = candidate[i] - baseline[i]
	}
	return meanInterval(differences)
}

func welchInterval(baseline, candidate []float64) estimate {
	summarise := func(values []float64) (mean, varianceOfMean, freedom float64) {
		mean, variance := stat.MeanVariance(values, nil)
		return mean, variance / float64(len(values)), float64(len(values) - 1)
	}
	meanB, b, freedomB := summarise(baseline)
	meanC, c, freedomC := summarise(candidate)
	return tInterval(meanC-meanB, math.Sqrt(b+c), (b+c)*(b+c)/(b*b/freedomB+c*c/freedomC))
}
