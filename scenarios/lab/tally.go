package lab

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// tally gathers the runs of one point. Each has its own slot, so the order in
// which they end changes nothing, down to the last bit of a mean.
type tally struct {
	scenario *spec.Scenario
	metrics  []record.Metric
	// places holds the index of each of the sweep's metrics in a lane's values, or -1 for a margin.
	places []int
	// findings has each lane's margins, which are measured with the first seed.
	findings []analysis.Finding
	// outcomes are by seed, and then by lane.
	outcomes []outcome
	left     int
}

// outcome is all that is kept of a run. Its values are nil until it has ended.
type outcome struct {
	values   []float64
	broken   []string
	stopped  string
	end      record.Time
	diverged bool
}

func newTally(s *spec.Scenario, metrics []record.Metric, seeds int) *tally {
	t := &tally{scenario: s, metrics: metrics, findings: make([]analysis.Finding, len(s.Lanes)), outcomes: make([]outcome, seeds*len(s.Lanes)), left: seeds * len(s.Lanes)}
	for _, m := range metrics {
		t.places = append(t.places, slices.IndexFunc(s.Metrics(), func(own record.Metric) bool { return own.Name == m.Name }))
	}
	return t
}

func (t *tally) add(slot int, lane *record.Lane) {
	values := make([]float64, len(t.places))
	for i, place := range t.places {
		if place >= 0 {
			values[i] = float64(lane.Values[place])
		}
	}
	t.outcomes[slot] = outcome{values, lane.Broken(), lane.Stopped, lane.End, lane.Motion != nil && lane.Motion.Unstable()}
	t.left--
}

// wholeSeeds returns how many seeds, from the first on, have ended in every lane.
func (t *tally) wholeSeeds() int {
	return slices.IndexFunc(t.outcomes, func(o outcome) bool { return o.values == nil }) / len(t.scenario.Lanes)
}

// row summarizes the runs of the given number of seeds, from the first seed on.
func (t *tally) row(seeds int) record.Row {
	lanes := t.scenario.Lanes
	row, sample := make(record.Row, len(lanes)), make([]float64, seeds)
	for i := range row {
		c := &row[i]
		c.Lane, c.Type, c.Spreads = lanes[i].Name, lanes[i].Type, make([]record.Spread, len(t.places))
		finding := &t.findings[i]
		for metric, place := range t.places {
			for n := range sample {
				sample[n] = t.outcomes[n*len(lanes)+i].values[metric]
				if place < 0 {
					sample[n], _ = analysis.MeasureNamed(t.metrics[metric].Name).Of(finding)
				}
			}
			c.Spreads[metric] = spread(sample, t.scenario.Seed)
		}
		for n := range seeds {
			t.outcomes[n*len(lanes)+i].countIn(c, t.scenario.Seed+uint64(n))
		}
		if finding.Spectrum != nil || finding.Unstabilizable {
			c.Unstable = !finding.Stable
		}
	}
	return row
}

func (o *outcome) countIn(c *record.Cell, seed uint64) {
	c.Unstable = c.Unstable || o.diverged
	for _, invariant := range o.broken {
		i := slices.IndexFunc(c.Violations, func(b record.ViolatedRuns) bool { return b.Invariant == invariant })
		if i < 0 {
			i, c.Violations = len(c.Violations), append(c.Violations, record.ViolatedRuns{Invariant: invariant, Seed: seed})
		}
		c.Violations[i].Runs++
	}
	if o.stopped != "" {
		if c.Stop == nil {
			c.Stop = &record.Stop{Seed: seed, At: o.end, Reason: o.stopped}
		}
		c.Stop.Runs++
	}
}

// spread summarizes the values of consecutive seeds, and sorts sample in place. The percentiles are empirical,
// because a value can be "never", which cannot be interpolated.
func spread(sample []float64, firstSeed uint64) record.Spread {
	s := record.Spread{MinSeed: firstSeed + uint64(floats.MinIdx(sample)), MaxSeed: firstSeed + uint64(floats.MaxIdx(sample))}
	slices.Sort(sample)
	percentile := func(p float64) record.Value { return record.Value(stat.Quantile(p/100, stat.Empirical, sample, nil)) }
	s.Min, s.P5, s.P50, s.P95, s.Max = percentile(0), percentile(5), percentile(50), percentile(95), percentile(100)
	s.Never = floats.Count(func(x float64) bool { return record.Value(x).IsNever() }, sample)
	s.Mean = s.Max
	if s.Min != s.Max && s.Never == 0 {
		s.Mean = record.Value(record.Tidy(stat.Mean(sample, nil)))
	}
	return s
}
