package study

import (
	"math"

	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// Costs are grouped in tiers, so that any gains in one tier beat all gains in the next. Within
// a tier there is still a slope for the search to follow.
const (
	neverDone = 100.0 // the metric is the time of something that never happened
	overBound = 200.0
	fragile   = 300.0 // the sensitivity peak is too high
	unstable  = 400.0
)

// sensitivity returns the sensitivity peak of a lane, or +Inf if it is unstable or cannot be measured.
func sensitivity(x experiment) float64 {
	response, err := measure(x)
	if err != nil {
		return math.Inf(1)
	}
	if response.Whole != nil { // a good model hides from the plant how near the controller's own gains are to oscillating
		return max(response.Spectrum().SensitivityPeak(), response.Whole.Spectrum().SensitivityPeak())
	}
	return response.Spectrum().SensitivityPeak()
}

type candidate struct {
	gains analysis.Gains
	cost  float64
}

// searcher tries gains on one lane, and remembers the best.
type searcher struct {
	experiment experiment
	goal       Goal
	// peaks does not depend on the length of the run, so searches can share it.
	costs, peaks map[analysis.Gains]float64
	best         candidate
	bestEvents   int
	// long means that even robust gains take more than cheapEvents.
	long bool
	// refining means that no start beats the result of a search on a shorter run. Only then may the search stop
	// early: otherwise a flat cost may only mean that one gain is still too small to matter.
	refining bool
}

func newSearcher(x experiment, goal Goal, peaks map[analysis.Gains]float64) *searcher {
	return &searcher{experiment: x, goal: goal, costs: map[analysis.Gains]float64{}, peaks: peaks, best: candidate{cost: math.Inf(1)}}
}

// try returns the cost of gains.
func (s *searcher) try(g analysis.Gains) float64 {
	g = rounded(g)
	if g == (analysis.Gains{}) { // zero gains satisfy every bound, and no scaling leads away from them
		return 2 * unstable
	}
	cost, known := s.costs[g]
	if known {
		return cost
	}
	cost, events := s.evaluate(s.experiment.withGains(g))
	s.costs[g] = cost
	if cost < s.best.cost {
		s.best, s.bestEvents = candidate{g, cost}, int(events)
	}
	return cost
}

const (
	// cheapEvents is about as many kernel events as it takes to measure the margins.
	cheapEvents = 20_000
	// A run is stopped, and counts as unstable, once it has thrashing times the events of the best gains so far.
	thrashing = 4
)

// evaluate needs both a run and the margins, since a run may end before an instability shows. Either can rule
// the gains out, so the cheaper comes first. A run is expensive if it is long, or if the gains make Pods come and go all the time.
// events is the run's number of kernel events, or 0 if the margins were enough.
func (s *searcher) evaluate(x experiment) (cost float64, events int64) {
	if !s.long {
		brief := x
		brief.scenario.EventLimit = min(x.scenario.EventLimit, cheapEvents)
		r := brief.run()
		if r.Lanes[0].KernelEvents < cheapEvents {
			cost = s.costOfRun(r)
			if cost < min(s.best.cost, unstable) {
				cost = max(cost, s.costOfMargins(x, cost))
			}
			return cost, r.Lanes[0].KernelEvents
		}
	}
	cost = s.costOfMargins(x, 0)
	if cost >= fragile {
		return cost, 0
	}
	s.long = true
	if s.best.cost < overBound {
		x.scenario.EventLimit = min(x.scenario.EventLimit, thrashing*s.bestEvents+cheapEvents)
	}
	r := x.run()
	return s.costOfRun(r), r.Lanes[0].KernelEvents
}

// costOfMargins is −Inf for robust gains. The cost of their run orders the unstable ones.
func (s *searcher) costOfMargins(x experiment, ofRun float64) float64 {
	g := x.pid().Gains
	peak, known := s.peaks[g]
	if !known {
		peak = sensitivity(x)
		s.peaks[g] = peak
	}
	switch {
	case math.IsInf(peak, 1):
		return unstable + max(ofRun, 0)/4
	case peak > s.goal.sensitivityLimit():
		return fragile + math.Log(peak)
	default:
		return math.Inf(-1)
	}
}

func (s *searcher) costOfRun(r *record.Recording) float64 {
	lane := &r.Lanes[0]
	size := func(metric string) float64 {
		v, _ := r.Value(lane, metric)
		return math.Abs(float64(v))
	}
	switch over := size(s.goal.Overshoot) - *s.goal.MaxOvershoot; {
	case lane.Stopped != "" || lane.Motion.Unstable():
		return unstable + math.Log1p(size(s.goal.Error))
	case over > 0:
		return overBound + math.Log1p(over)
	case math.IsInf(size(s.goal.Metric), 1):
		return neverDone + math.Log1p(size(s.goal.Error))
	default: // the error breaks ties, which are common if the metric is a count
		return math.Log(1e-9+size(s.goal.Metric)) + 1e-6*math.Log1p(size(s.goal.Error))
	}
}
