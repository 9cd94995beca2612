package signal

import (
	"math"

	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// Response is a finding about a smooth output, in the terms that a figure marks it by.
type Response struct {
	// To is when the next began, or the end of the lane.
	From, To record.Time
	// Step is from the output to the Target, and zero for a disturbance.
	Target, Step float64
	// Worst is the point furthest past the target or, with no step, from it.
	// Overshoot is how far that is, in percent of the step.
	Worst     record.Point
	Overshoot float64
	// Crossed is when it passed the target, and Settled when it came within 2%
	// for good. They are Never if it did not.
	Crossed, Settled record.Time
}

// Responses returns a linear plant's, in order.
func Responses(r *record.Recording, l *record.Lane) (all []Response) {
	for i := range l.Findings {
		f := &l.Findings[i]
		if f.Signal != record.Output || f.Harm == record.Limit {
			continue
		}
		if n := len(all); n > 0 {
			all[n-1].To = f.From
		}
		a := Response{From: f.From, To: l.End, Target: r.Series(l, record.Target).At(f.From), Step: f.Step, Crossed: record.Never, Settled: record.Never}
		a.Worst = record.Point{At: f.From, Value: a.Target}
		for _, mark := range f.Landmarks {
			switch mark.Kind {
			case record.Crossing:
				a.Crossed = mark.At
			case record.Peak:
				a.Worst = record.Point{At: mark.At, Value: mark.Value}
			case record.Settling:
				a.Settled = mark.At
			}
		}
		a.Overshoot = 100 * math.Abs(a.Worst.Value-a.Target) / analysis.Scale(a.Step, a.Target)
		all = append(all, a)
	}
	return all
}
