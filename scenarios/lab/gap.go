package lab

import (
	"math"

	"github.com/loopsim/loopsim/sim/record"
)

// comparison compares a signal with real measurements during the run, so it needs no recording. Each measurement is
// compared with the signal's value at the end of its instant.
type comparison struct {
	left  []record.Measurement
	point record.Point

	compared       int
	sum, sumOfSize float64
	worst          record.Measurement
}

func (w *world) watchGaps() {
	for _, o := range w.scenario.Observed {
		g := &comparison{left: o.Samples}
		w.comparisons = append(w.comparisons, g)
		w.observer.Follow(o.Signal, func(p record.Point) {
			g.compareBefore(p.At)
			g.point = p
		})
	}
}

func (g *comparison) compareBefore(t record.Time) {
	for ; len(g.left) > 0 && g.left[0].At < t; g.left = g.left[1:] {
		m := g.left[0]
		difference := record.Tidy(g.point.Extend(m.At) - m.Value)
		if g.compared == 0 || math.Abs(difference) > math.Abs(g.worst.Value) {
			g.worst = record.Measurement{At: m.At, Value: difference}
		}
		g.compared++
		g.sum += difference
		g.sumOfSize += math.Abs(difference)
	}
}

// gaps ends the comparisons. A lane that was stopped is compared as far as it ran.
func (w *world) gaps() []record.Gap {
	var gaps []record.Gap
	for _, g := range w.comparisons {
		g.compareBefore(w.result.End + 1)
		mean := func(sum float64) record.Value { return record.Value(record.Tidy(sum / float64(max(g.compared, 1)))) }
		gaps = append(gaps, record.Gap{Mean: mean(g.sumOfSize), Bias: mean(g.sum), Worst: record.Value(g.worst.Value), At: g.worst.At})
	}
	return gaps
}
