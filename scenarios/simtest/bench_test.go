package simtest_test

import (
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// BenchmarkWork is for profiling. The fidelity suite has the same work beside envtest.
func BenchmarkWork(b *testing.B) {
	for _, parents := range []int{1, 200} {
		b.Run(strconv.Itoa(parents), func(b *testing.B) {
			s := pooled(PoolReconciler{FixedNames: true, WritesStatus: true})
			s.Objects, s.Steps, s.APIOnly, s.Skip = nil, nil, true, []string{simtest.Idempotent}
			for i := range parents {
				s.Objects = append(s.Objects, pool("p"+strconv.Itoa(i), 3))
			}
			reconciles := 0
			for b.Loop() {
				reconciles += run(b, s).Reconciles
			}
			b.ReportMetric(float64(reconciles)/b.Elapsed().Seconds(), "reconciles/s")
		})
	}
}

// BenchmarkMemory compares the live heap late in a search with that early in it.
func BenchmarkMemory(b *testing.B) {
	const early, late = 1000, 10_000
	for b.Loop() {
		var trials int
		var heap [2]float64
		s := pooled(PoolReconciler{FixedNames: true, WritesStatus: true})
		s.Parallel, s.Patience = false, time.Minute
		s.BeforeTrial = func() {
			trials++
			if trials == early || trials == late {
				heap[trials/late] = liveHeap()
			}
		}
		if r := explore(b, s, simtest.Search{Trials: late}); r.Failure != nil {
			b.Fatal(r)
		}
		b.ReportMetric((heap[1]-heap[0])/(late-early), "B/trial")
		b.ReportMetric(heap[1]/heap[0], "x-heap")
		b.ReportMetric(float64(runtime.NumGoroutine()), "goroutines")
	}
}

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc + m.StackInuse)
}
