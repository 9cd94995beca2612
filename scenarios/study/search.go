package study

import (
	"context"
	"math"
	"slices"

	search "gonum.org/v1/gonum/optimize"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
)

// A search is a few rounds of the Nelder-Mead method, each starting from the best gains so
// far. A simplex tends to collapse on a bound, and a fresh one lets the search move along it.
const (
	rounds        = 3
	trialsInRound = 90
	// negligible is a difference in cost that is not worth more trials. Costs are logarithms, so it is a share of the metric.
	negligible = 0.005
)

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
	near := 0 // how many trials in a row have cost about as much as the best
	problem := search.Problem{
		Func: func(logs []float64) float64 {
			var tried [3]float64
			for i, x := range logs {
				tried[i] = from[i] * math.Exp(min(max(x, -50), 50))
			}
			best, cost := s.best.cost, s.try(analysis.Gains{Kp: tried[0], Ki: tried[1], Kd: tried[2]})
			near++
			if math.Abs(cost-best) > negligible {
				near = 0
			}
			return cost
		},
		Status: func() (search.Status, error) {
			if s.refining && near > 2*terms && s.best.cost < neverDone {
				return search.FunctionConvergence, nil
			}
			return search.NotTerminated, nil
		},
	}
	settings := search.Settings{FuncEvaluations: trialsInRound}
	if s.refining {
		settings.Converger = &search.FunctionConverge{Absolute: negligible / 2, Iterations: 5 * terms}
	}
	// The result is kept in s.best, so Minimize's own result and error do not matter.
	_, _ = search.Minimize(problem, make([]float64, terms), &settings, &search.NelderMead{SimplexSize: reach})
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

// minimize descends from the best of the starting points, and of what an earlier search on a shorter run found, if there was one.
func (s *searcher) minimize(starts []analysis.Gains, earlier *searcher, terms int, scale float64) {
	for _, g := range starts {
		s.try(g)
	}
	if earlier != nil {
		cost := s.try(earlier.best.gains)
		s.refining = cost < s.best.cost+negligible
	}
	for round := range rounds {
		before, reach := s.best.cost, math.Pow(-0.55, float64(round))*0.7
		if s.refining && round == 0 {
			reach = 0.3
		}
		s.descend(terms, scale, reach)
		if s.refining && before-s.best.cost < 2*negligible && s.best.cost < neverDone {
			return
		}
	}
}

// optimize returns the best gains that it finds from the given starting points. scale is the
// loop's approximate time scale. It searches with and without a derivative term, and keeps
// that term only if it improves the cost by a hundredth.
func optimize(x experiment, goal Goal, starts []analysis.Gains, scale float64) candidate {
	var found [2]candidate
	lab.InParallel(context.Background(), len(found), func(i int) {
		var s *searcher
		peaks, starts := map[analysis.Gains]float64{}, slices.Clone(starts)
		for j := range starts {
			starts[j].Kd *= float64(i)
		}
		for _, length := range horizons(x, scale) {
			earlier := s
			s = newSearcher(x, goal, peaks)
			s.experiment.scenario.Duration = length
			s.minimize(starts, earlier, 2+i, scale)
		}
		found[i] = s.pruned()
	})
	if found[1].cost < found[0].cost-0.01 {
		return found[1]
	}
	return found[0]
}

// horizons returns the lengths of the runs to search on, shortest first. The last is the whole scenario. The beginning of a long
// scenario brings the gains near their best at little cost, and the longer runs then need fewer trials.
// Each run includes the response to every entry: gains that never met a disturbance would have no integral term.
func horizons(x experiment, scale float64) []sim.Time {
	const growth, responses = 10, 100
	whole := x.scenario.Duration
	var begun sim.Time // when every entry has fired
	if x.scenario.MeasureFrom != sim.Never {
		begun = x.scenario.MeasureFrom
	}
	for _, e := range x.scenario.Timeline {
		switch {
		case e.Action == nil || !e.In(x.lane.Name):
		case e.When != nil:
			begun = whole
		case e.At <= whole:
			begun = max(begun, e.At)
		}
	}
	lengths := []sim.Time{whole}
	for length := whole / growth; (length - begun).Seconds() > responses*scale; length /= growth {
		lengths = append(lengths, length)
	}
	slices.Reverse(lengths)
	return lengths
}
