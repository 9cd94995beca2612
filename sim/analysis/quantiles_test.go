package analysis_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/loopsim/loopsim/sim/analysis"
)

func TestQuantilesAreWithinAPercentOfTheSortedSample(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var q analysis.Quantiles
	if got := q.At(0.5); got != 0 {
		t.Errorf("the median of nothing is %v", got)
	}
	all := make([]float64, 20_000)
	for i := range all {
		all[i] = math.Floor(math.Exp(40*random.Float64() - 4)) // from 0 to seven weeks
		q.Add(time.Duration(all[i]))
	}
	slices.Sort(all)
	for _, share := range []float64{0.01, 0.15, 0.5, 0.9, 0.99, 1} {
		want, got := stat.Quantile(share, stat.Empirical, all, nil), float64(q.At(share))
		if got < want || got > 1.01*want || share == 1 && got != want {
			t.Errorf("quantile %v is %v, want %v", share, got, want)
		}
	}
}
