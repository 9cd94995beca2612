package plant

import (
	"math"

	"github.com/loopsim/loopsim/sim/record"
)

// RampSum plots a signal that is the sum of one ramp for each cluster.
type RampSum struct {
	Lane   *Observer
	Signal Signal
	total  record.Point
}

// Set replaces one cluster's term, which the caller keeps.
func (s *RampSum) Set(term *record.Point, to record.Ramp) {
	now := record.Time(s.Lane.Kernel.Now())
	value, slope := max(s.total.Extend(now)-term.Extend(now)+to.Value, 0), record.Tidy(s.total.Slope-term.Slope+to.Slope)
	*term, s.total = record.Point{At: now, Value: to.Value, Slope: to.Slope}, record.Point{At: now, Value: value, Slope: slope}
	last := s.Lane.Last(s.Signal)
	if predicted := last.Extend(now); math.Abs(value-predicted) > 1e-3+1e-9*math.Abs(predicted) {
		s.Lane.Plot(s.Signal, value, slope)
	} else if slope != last.Slope {
		s.Lane.Bend(s.Signal, value, slope)
	}
}
