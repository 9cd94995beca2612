package sim_test

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// plainLoop is the event loop that one would write first.
type plainLoop []*plainEvent

type plainEvent struct {
	at    sim.Time
	order uint64
	fire  func()
}

func (h *plainLoop) Len() int      { return len(*h) }
func (h *plainLoop) Swap(i, j int) { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *plainLoop) Push(x any)    { *h = append(*h, x.(*plainEvent)) }

func (h *plainLoop) Less(i, j int) bool {
	a, b := (*h)[i], (*h)[j]
	return a.at < b.at || a.at == b.at && a.order < b.order
}

func (h *plainLoop) Pop() any {
	e := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return e
}

// BenchmarkKernel sets the kernel beside a container/heap loop, on the same
// events: some timers, each of which sets itself again. The plain loop reuses
// its events too, so the ratio owes nothing to allocation.
func BenchmarkKernel(b *testing.B) {
	var delays [4096]time.Duration
	random := rand.New(rand.NewPCG(1, 2))
	for i := range delays {
		delays[i] = time.Duration(1 + random.Int64N(int64(time.Second)))
	}
	for _, timers := range []int{10, 1000, 100_000} {
		b.Run(fmt.Sprint(timers, " timers"), func(b *testing.B) {
			k, fired := sim.New(1), 0
			var plain plainLoop
			var now sim.Time
			var order uint64
			for i := range timers {
				var t *sim.Timer
				t = k.After(delays[i%len(delays)], func() {
					fired++
					t.After(delays[fired%len(delays)])
				})
				e := &plainEvent{at: delays[i%len(delays)]}
				e.fire = func() {
					order++
					e.at, e.order = now+delays[order%uint64(len(delays))], order
					heap.Push(&plain, e)
				}
				heap.Push(&plain, e)
			}
			slice := time.Duration(10_000 * float64(time.Second) / 2 / float64(timers)) // about 10,000 events
			var ours, theirs time.Duration
			b.ReportAllocs()
			for b.Loop() {
				start := time.Now()
				if err := k.Run(k.Now() + slice); err != nil {
					b.Fatal(err)
				}
				middle := time.Now()
				for order < uint64(fired) {
					e := heap.Pop(&plain).(*plainEvent)
					now = e.at
					e.fire()
				}
				ours, theirs = ours+middle.Sub(start), theirs+time.Since(middle)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(fired)/ours.Seconds(), "events/s")
			b.ReportMetric(theirs.Seconds()/ours.Seconds(), "x-container/heap")
		})
	}
}
