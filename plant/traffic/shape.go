package traffic

import (
	"math"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// A ramp or a wave is simulated as a staircase with a fixed number of steps, so its cost does not depend on its
// length. Each step has the value of its midpoint.
const (
	rampStairs = 200
	waveStairs = 360
)

// shape is the load over time: a base level, and the ramp, spikes and waves that are currently added to it.
type shape struct {
	level  float64
	ramp   *loadChange
	layers []*loadChange
	step   *sim.Timer
}

// loadChange is a ramp, a spike or a wave that is added to the load between two times.
type loadChange struct {
	from, to sim.Time
	// stair is how long each step lasts, or zero if the value is constant.
	stair time.Duration
	value func(since time.Duration) float64
}

// at returns the value now, and when it next changes.
func (m *loadChange) at(now sim.Time) (float64, sim.Time) {
	if m.stair == 0 {
		return m.value(0), m.to
	}
	began := now - (now-m.from)%m.stair
	ends := min(began+m.stair, m.to)
	return m.value(began - m.from + (ends-began)/2), ends
}

// Change ramps the load to a rate over a time. It starts from wherever an earlier ramp has reached.
func (t *Traffic) Change(rate float64, over time.Duration) {
	now, from := t.kernel.Now(), t.level
	if t.ramp != nil && now < t.ramp.to {
		from += t.ramp.value(now - t.ramp.from)
	}
	t.level, t.ramp = rate, &loadChange{now, t.kernel.Later(over), max(over/rampStairs, time.Millisecond), func(since time.Duration) float64 {
		return (from - rate) * (1 - float64(since)/float64(over))
	}}
	t.updateRate()
}

// Spike sets the load to a rate for a time. Other changes of the load continue underneath it.
func (t *Traffic) Spike(rate float64, lasts time.Duration) {
	extra := rate - t.Rate
	t.addLayer(&loadChange{t.kernel.Now(), t.kernel.Later(lasts), 0, func(time.Duration) float64 { return extra }})
}

// Wave swings the load as a sine, from where it is to a peak and back each period.
func (t *Traffic) Wave(peak float64, period, lasts time.Duration) {
	extra := peak - t.Rate
	t.addLayer(&loadChange{t.kernel.Now(), t.kernel.Later(lasts), max(period/waveStairs, time.Millisecond), func(since time.Duration) float64 {
		return extra * (1 - math.Cos(2*math.Pi*float64(since%period)/float64(period))) / 2
	}})
}

// Hold keeps the load as it is now.
func (t *Traffic) Hold() {
	t.level, t.ramp, t.layers = t.Rate, nil, nil
	t.updateRate()
}

// Moving reports whether the load is still going to change.
func (t *Traffic) Moving() bool { return t.step.Due() != sim.Never }

func (t *Traffic) addLayer(m *loadChange) {
	t.layers = append(t.layers, m)
	t.updateRate()
}

func (t *Traffic) updateRate() {
	now, rate, next := t.kernel.Now(), t.level, sim.Never
	t.layers = slices.DeleteFunc(t.layers, func(m *loadChange) bool { return m.to <= now })
	t.kernel.Scanned(len(t.layers))
	for _, m := range append(slices.Clip(t.layers), t.ramp) {
		if m != nil && now < m.to {
			value, until := m.at(now)
			rate, next = rate+value, min(next, until)
		}
	}
	t.step.First(next, 0)
	t.Rate = max(rate, 0)
	t.distributeLoad()
}
