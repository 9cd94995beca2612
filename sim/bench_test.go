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

// delays are what each timer of a benchmark sets itself to next.
var delays = func() (d [4096]time.Duration) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range d {
		d[i] = time.Duration(1 + random.Int64N(int64(time.Second)))
	}
	return d
}()

// newPlainLoop returns a function that runs a container/heap loop until it has
// fired so many events in all. The plain way makes an event for each setting;
// a tuned one reuses it.
func newPlainLoop(timers int, reuse bool) func(events int) {
	var loop plainLoop
	var now sim.Time
	var order uint64
	for i := range timers {
		e := &plainEvent{at: delays[i%len(delays)]}
		e.fire = func() {
			order++
			if !reuse {
				e = &plainEvent{fire: e.fire}
			}
			e.at, e.order = now+delays[order%uint64(len(delays))], order
			heap.Push(&loop, e)
		}
		heap.Push(&loop, e)
	}
	return func(events int) {
		for order < uint64(events) {
			e := heap.Pop(&loop).(*plainEvent)
			now = e.at
			e.fire()
		}
	}
}

// BenchmarkKernel sets the kernel beside container/heap loops, in turns, on the
// same events: some timers, each of which sets itself again.
func BenchmarkKernel(b *testing.B) {
	for _, timers := range []int{10, 1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(timers, " timers"), func(b *testing.B) {
			k, fired := sim.New(1), 0
			all := make([]*sim.Timer, timers)
			for i := range all {
				all[i] = k.After(delays[i%len(delays)], func() {
					fired++
					all[i].After(delays[fired%len(delays)])
				})
			}
			turn := 100_000 * time.Second / 2 / time.Duration(timers) // about 100,000 events
			kernel := func(int) {
				if err := k.Run(k.Now() + turn); err != nil {
					b.Fatal(err)
				}
			}
			loops := []func(int){kernel, newPlainLoop(timers, false), newPlainLoop(timers, true)}
			var took [3]float64
			for b.Loop() {
				for i, loop := range loops {
					start := time.Now()
					loop(fired)
					took[i] += time.Since(start).Seconds()
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(fired)/took[0], "events/s")
			b.ReportMetric(took[1]/took[0], "x-plain")
			b.ReportMetric(took[2]/took[0], "x-tuned")
			b.ReportMetric(testing.AllocsPerRun(1, func() { kernel(0) }), "allocs/100k-events")
		})
	}
}
