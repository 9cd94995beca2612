package decl_test

import (
	"math"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// A quantity that is taken is in range, and its usual spelling reads back as the same.
func FuzzQuantity(f *testing.F) {
	for _, text := range []string{"0", "1.5 min", "2h30m", "1e-3s", "300d", "10Gi", "1.5 GB", "5MB/s", "2Gi/h", "25%", "010", "1_000", "1e3", "100/s"} {
		f.Add(text)
	}
	var d time.Duration
	var size int64
	var count int
	var x float64
	seconds, bytes, number := func() float64 { return d.Seconds() }, func() float64 { return float64(size) }, func() float64 { return x }
	types := []struct {
		decl.Type
		value func() float64
		most  float64
	}{
		{decl.Duration(&d), seconds, sim.MaxDuration.Seconds()},
		{decl.Size(&size), bytes, decl.MaxSize},
		{decl.Memory(&size), bytes, decl.MaxSize},
		{decl.Rate(&x), number, decl.MaxSize},
		{decl.Frequency(&x), number, math.MaxFloat64},
		{decl.Probability(&x), number, 1},
		{decl.Percentage(&x, 0, 100), number, 100},
		{decl.Number(&x, 0, 1e9), number, 1e9},
		{decl.Count(&count, 0, 1000), func() float64 { return float64(count) }, 1000},
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, q := range types {
			canonical, problem := q.Scalar.Set(text)
			if problem != nil {
				if problem.What == "" || problem.Hint == "" {
					t.Errorf("%s: %q is refused with %+v", q.Name, text, problem)
				}
				continue
			}
			first := q.value()
			_, problem = q.Scalar.Set(canonical)
			if problem != nil || q.value() != first || !(first >= 0 && first <= q.most) {
				t.Errorf("%s: %q is %v, and its spelling %q is %v, %v", q.Name, text, first, canonical, q.value(), problem)
			}
		}
	})
}
