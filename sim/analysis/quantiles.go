package analysis

import (
	"math"
	"math/bits"
	"time"
)

// precision is how many bits of a duration, after its first, pick its bin.
const precision = 7

// Quantiles sums up any number of durations in at most 128 KiB. The zero value is empty.
type Quantiles struct {
	bins  []bin
	count int
}

type bin struct {
	count int
	most  time.Duration
}

// Add counts a duration, which must not be negative.
func (q *Quantiles) Add(d time.Duration) {
	shift := max(bits.Len64(uint64(d))-precision-1, 0)
	i := shift<<precision + int(d>>shift)
	if i >= len(q.bins) {
		q.bins = append(q.bins, make([]bin, i+1-len(q.bins))...)
	}
	q.bins[i] = bin{q.bins[i].count + 1, max(q.bins[i].most, d)}
	q.count++
}

// At returns the smallest duration that the given share of all durations does not
// exceed, or zero if there are none. The result is a duration that was added, and
// is less than 1% too long. The maximum is exact.
func (q *Quantiles) At(share float64) time.Duration {
	rank := max(int(math.Ceil(share*float64(q.count)-1e-9)), 1)
	for _, b := range q.bins {
		rank -= b.count
		if rank <= 0 {
			return b.most
		}
	}
	return 0
}
