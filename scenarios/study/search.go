package study

import (
	"context"
	"math"

	search "gonum.org/v1/gonum/optimize"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/analysis"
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

// A search is a few rounds of the Nelder-Mead method, each starting from the best gains so
// far. A simplex tends to collapse on a bound, and a fresh one lets the search move along it.
const (
	rounds        = 3
	trialsInRound = 90
)

type candidate struct {
	gains analysis.Gains
	cost  float64
}

// searcher tries gains on one lane, and remembers the best.
type searcher struct {
	experiment experiment
	goal       Goal
	costs      map[analysis.Gains]float64
	best       candidate
}

func (s *searcher) try(g analysis.Gains) float64 {
	g = rounded(g)
	cost, known := s.costs[g]
	if known {
		return cost
	}
	if g == (analysis.Gains{}) { // zero gains satisfy every bound, and no scaling leads away from them
		return 2 * unstable
	}
	x := s.experiment.withGains(g)
	// A run shows no margins, and may end before an instability shows. So the margins of gains
	// that would win are measured too.
	cost = s.cost(x)
	if cost < min(s.best.cost, unstable) {
		switch peak := sensitivity(x); {
		case math.IsInf(peak, 1):
			cost = unstable + max(cost, 0)/4
		case peak > s.goal.sensitivityLimit():
			cost = fragile + math.Log(peak)
		}
	}
	s.costs[g] = cost
	if cost < s.best.cost {
		s.best = candidate{g, cost}
	}
	return cost
}

func (s *searcher) cost(x experiment) float64 {
	r := x.run()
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

// descend searches from the best gains so far, on a logarithmic scale. It varies the first
// terms of kp, ki and kd.
func (s *searcher) descend(terms int, scale, reach float64) {
	g := s.best.gains
	size := math.Copysign(max(math.Abs(g.Kp), math.Abs(g.Ki)*scale), g.Kp+g.Ki)
	from := [3]float64{g.Kp, g.Ki, g.Kd}
	for i, instead := range []float64{size / 10, size / scale / 100, size * scale / 10}[:terms] {
		if from[i] == 0 { // no factor would move it
			from[i] = instead
		}
	}
	problem := search.Problem{Func: func(logs []float64) float64 {
		var tried [3]float64
		for i, x := range logs {
			tried[i] = from[i] * math.Exp(min(max(x, -50), 50))
		}
		return s.try(analysis.Gains{Kp: tried[0], Ki: tried[1], Kd: tried[2]})
	}}
	// The result is kept in s.best, so Minimize's own result and error do not matter.
	_, _ = search.Minimize(problem, make([]float64, terms), &search.Settings{FuncEvaluations: trialsInRound}, &search.NelderMead{SimplexSize: reach})
}

// pruned returns the best gains, with negligible terms set to zero. A logarithmic search
// cannot reach zero by itself.
func (s *searcher) pruned() candidate {
	kept := s.best
	for i := range 3 {
		g := kept.gains
		*[]*float64{&g.Kd, &g.Kp, &g.Ki}[i] = 0
		s.best.cost = kept.cost + 0.001
		delete(s.costs, g) // it may never have been measured
		cost := s.try(g)
		if cost < kept.cost+0.001 {
			kept = candidate{g, cost}
		}
	}
	return kept
}

// optimize returns the best gains that it finds from the given starting points. scale is the
// loop's approximate time scale. It searches with and without a derivative term, and keeps
// that term only if it improves the cost by a hundredth.
func optimize(x experiment, goal Goal, starts []analysis.Gains, scale float64) candidate {
	var found [2]candidate
	lab.InParallel(context.Background(), len(found), func(i int) {
		s := searcher{x, goal, map[analysis.Gains]float64{}, candidate{cost: math.Inf(1)}}
		for _, g := range starts {
			g.Kd *= float64(i)
			s.try(g)
		}
		for round := range rounds {
			s.descend(2+i, scale, math.Pow(-0.55, float64(round))*0.7)
		}
		found[i] = s.pruned()
	})
	if found[1].cost < found[0].cost-0.01 {
		return found[1]
	}
	return found[0]
}
