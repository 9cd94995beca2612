package sim

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/stat/distuv"
)

// Stream returns a random stream that depends only on the seed and the name, so
// drawing from one stream never affects another.
func (k *Kernel) Stream(name string) *rand.Rand { return Stream(k.seed, name) }

// Stream is like [Kernel.Stream], for callers that have no kernel.
func Stream(seed uint64, name string) *rand.Rand {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name)) // a hash never fails
	return rand.New(rand.NewPCG(splitMix64(seed), splitMix64(h.Sum64()^seed)))
}

// splitMix64 is SplitMix64's output function. It keeps the streams of
// neighbouring seeds from starting in neighbouring states.
func splitMix64(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// MaxDuration bounds every duration, so that a sum of a few cannot overflow.
const MaxDuration = 3650 * 24 * time.Hour

// Delay is how long something takes: log-normal if Median is set, and
// otherwise uniform from Min to Max. The zero Delay takes no time.
type Delay struct {
	Min, Max    time.Duration
	Median, P99 time.Duration
}

// Fixed returns a delay that is always d.
func Fixed(d time.Duration) Delay { return Delay{Min: d, Max: d} }

// Longest returns the maximum of a uniform delay, or the 99th percentile of a
// log-normal delay.
func (d Delay) Longest() time.Duration { return max(d.Min, d.Max, d.P99) }

// z99 is the 99th percentile of the standard normal distribution.
const z99 = 2.3263478740408408

// Draw returns one duration. A fixed delay draws nothing from r.
func (d Delay) Draw(r *rand.Rand) time.Duration {
	switch {
	case d.Median > 0:
		spread := distuv.LogNormal{Sigma: math.Log(float64(d.P99)/float64(d.Median)) / z99, Src: r}
		return time.Duration(min(float64(d.Median)*spread.Rand(), float64(MaxDuration)))
	case d.Max > d.Min:
		return d.Min + time.Duration(r.Int64N(int64(d.Max-d.Min)+1))
	default:
		return d.Min
	}
}
