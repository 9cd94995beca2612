package monitor

import (
	"iter"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// history holds the samples of the counters that alerts take rates of, for as long
// as the widest window.
type history struct {
	span   time.Duration
	series []*counters
	// controllers holds the distinct controller names.
	controllers []string
}

// counters holds the samples of one controller in one process, across restarts.
type counters struct {
	process    *process
	controller string
	samples    []sample
}

// The indexes into a sample's values. The buckets of the reconcile time histogram
// start at atBuckets.
const (
	atErrors = iota
	atRequeues
	atSuccesses
	atBuckets
)

type sample struct {
	at sim.Time
	// values holds the counters as scraped, and adjusted holds them corrected for
	// resets.
	values, adjusted []float64
}

func (h *history) scrape(processes iter.Seq[*process], now sim.Time) {
	for p := range processes {
		for i := 0; i < len(p.loops) && p.isUp(now); i++ {
			l := p.loops[i]
			values := append(make([]float64, 0, atBuckets+len(l.reconcileTime.counts)), l.failed(), l.outcomes[manager.Requeued], l.outcomes[manager.Succeeded])
			h.of(p, l.name).add(now, l.reconcileTime.cumulative(values))
		}
	}
	for _, c := range h.series {
		c.samples = c.since(now - h.span)
	}
}

func (h *history) of(p *process, controller string) *counters {
	i := slices.IndexFunc(h.series, func(c *counters) bool { return c.process == p && c.controller == controller })
	if i < 0 {
		i, h.series = len(h.series), append(h.series, &counters{process: p, controller: controller})
	}
	if !slices.Contains(h.controllers, controller) {
		h.controllers = append(h.controllers, controller)
	}
	return h.series[i]
}

// add appends a sample. Like Prometheus, it treats any decrease as a counter
// reset.
func (c *counters) add(now sim.Time, values []float64) {
	s := sample{now, values, values}
	if len(c.samples) > 0 {
		last := c.samples[len(c.samples)-1]
		s.adjusted = slices.Clone(last.adjusted)
		for i, v := range values {
			s.adjusted[i] += v
			if v >= last.values[i] {
				s.adjusted[i] -= last.values[i]
			}
		}
	}
	c.samples = append(c.samples, s)
}

func (c *counters) since(t sim.Time) []sample {
	return c.samples[sort.Search(len(c.samples), func(i int) bool { return c.samples[i].at >= t }):]
}

// rates is sum(rate(…[window])) of each of a controller's counters, or nil if no
// process has two samples in the window.
func (h *history) rates(controller string, window time.Duration, now sim.Time) (sum []float64) {
	for _, c := range h.series {
		samples := c.since(now - window)
		if c.controller != controller || len(samples) < 2 {
			continue
		}
		if sum == nil {
			sum = make([]float64, len(samples[0].values))
		}
		for i := range sum {
			sum[i] += rate(samples, i, window, now)
		}
	}
	return sum
}

// rate implements PromQL's rate. It extrapolates the increase between the first
// and last samples to each edge of the window that is about one scrape away, and
// otherwise by half a scrape. It never extrapolates back past the time when the
// counter would have been zero.
func rate(samples []sample, place int, window time.Duration, now sim.Time) float64 {
	first, last := samples[0], samples[len(samples)-1]
	growth, sampled := last.adjusted[place]-first.adjusted[place], (last.at - first.at).Seconds()
	if growth == 0 {
		return 0
	}
	apart, covered := sampled/float64(len(samples)-1), sampled
	for _, gap := range []float64{min((first.at - (now - window)).Seconds(), sampled*(first.values[place]/growth)), (now - last.at).Seconds()} {
		if gap >= 1.1*apart {
			gap = apart / 2
		}
		covered += gap
	}
	return growth * (covered / sampled) / window.Seconds()
}

// quantile implements PromQL's histogram_quantile, which interpolates linearly in
// the bucket that holds the rank. The result is at most the last finite bound, and
// is NaN if the histogram is empty.
func quantile(share float64, bounds, cumulative []float64) float64 {
	for i := 1; i < len(cumulative); i++ { // extrapolation can make the buckets non-monotonic
		cumulative[i] = max(cumulative[i], cumulative[i-1])
	}
	rank := share * cumulative[len(bounds)]
	switch i := sort.Search(len(bounds), func(i int) bool { return cumulative[i] >= rank }); {
	case rank == 0:
		return math.NaN()
	case i == len(bounds):
		return bounds[i-1]
	case i == 0:
		return bounds[0] * (rank / cumulative[0])
	default:
		return bounds[i-1] + (bounds[i]-bounds[i-1])*((rank-cumulative[i-1])/(cumulative[i]-cumulative[i-1]))
	}
}
