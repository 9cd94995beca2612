package explore

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/record"
)

// BenchmarkTrials sets a search on one core beside runs of the same scenario with a full
// recording, and beside itself on two cores. Other work on the machine only ever adds
// time, so each is the best of its turns.
func BenchmarkTrials(b *testing.B) {
	const trials, runs = 20_000, 2000
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	text := fmt.Sprintf(pods, "level")
	s := parse(b, text)
	timed := func(cores int, work func()) float64 {
		runtime.GOMAXPROCS(cores)
		began := time.Now()
		work()
		return time.Since(began).Seconds()
	}
	search := func() {
		if r := explore(b, text, Options{Trials: trials}); r.Made() != trials {
			b.Fatalf("made %d trials", r.Made())
		}
	}
	var one, two, recorded []float64
	for b.Loop() {
		one, two = append(one, timed(1, search)), append(two, timed(2, search))
		recorded = append(recorded, timed(1, func() {
			for range runs {
				lab.Run(s, record.Full)
			}
		}))
	}
	rate := trials / slices.Min(one)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(rate, "trials/s")
	b.ReportMetric(rate/(runs/slices.Min(recorded)), "x-recorded-run")
	b.ReportMetric(slices.Min(one)/slices.Min(two), "x-two-cores")
}

// BenchmarkSearchMemory sets the live heap near the end of a million trials beside that
// a tenth of the way there. Neither counts the ballast.
func BenchmarkSearchMemory(b *testing.B) {
	const trials = 1_000_000
	var early, late float64
	for b.Loop() {
		subject := groundOf(b, fmt.Sprintf(pods, "level")).subject()
		trial, made := subject.Trial, new(atomic.Int64)
		subject.Trial = func(ctx context.Context, faults Schedule, listen int) Outcome {
			switch made.Add(1) {
			case trials / 10:
				early = liveHeap()
			case trials/10 + (trials-trials/10)/batch*batch: // as far into its batch
				late = liveHeap()
			}
			return trial(ctx, faults, listen)
		}
		if r := Search(b.Context(), subject, Options{Trials: trials}); r.Made() != trials {
			b.Fatalf("made %d trials, and found %+v", r.Made(), r.Finding)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(late/1024, "KiB")
	b.ReportMetric(late/early, "x-at-a-tenth")
}

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc - ballast)
}
