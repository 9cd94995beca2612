package lab

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// LeftAlone runs a scenario's first lane, and then continues for more, with no further timeline entries and with
// constant traffic. It returns the lane's motion at the end.
func LeftAlone(s *spec.Scenario, more time.Duration) analysis.Motion {
	longer := *s
	longer.Duration, longer.Timeline = min(s.Duration+more, sim.MaxDuration), nil
	for _, e := range s.Timeline {
		if e.When != nil || e.At <= s.Duration {
			e.Until = e.Last(s.Duration)
			longer.Timeline = append(longer.Timeline, e)
		}
	}
	longer.Observed, longer.Load = nil, slices.Clone(s.Load)
	for i := range longer.Load {
		l := &longer.Load[i]
		if late := slices.IndexFunc(l.Samples, func(m record.Measurement) bool { return sim.Time(m.At) > s.Duration }); late > 0 {
			l.Samples = l.Samples[:late]
		}
	}
	var result record.Lane
	w := newWorld(&longer, &s.Lanes[0], &result)
	for _, p := range s.Parts {
		if p.Freeze != nil {
			p.Freeze(w.plant, s.Duration)
		}
	}
	if s.Standalone != nil {
		w.run()
		return *result.Motion
	}
	var swings analysis.Swings
	w.observer.Follow("replicas", func(p record.Point) {
		if at := sim.Time(p.At); at <= s.Duration {
			swings.Restart(at, p.Value)
		} else {
			swings.Add(at, p.Value)
		}
	})
	w.run()
	return swings.Motion(sim.Time(result.End))
}
