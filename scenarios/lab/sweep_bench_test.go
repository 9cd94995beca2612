package lab

import (
	"crypto/sha512"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// sweeps go from the worst case, whose lanes take less time to run than to
// read, to one in which reading counts for nothing.
var sweeps = []struct {
	name, lesson string
	spec.GridOptions
}{
	{"short lanes", "double-create", spec.GridOptions{Vary: []string{"api.watchDelay.Pod=0s..3s:250ms", "controllers.cached.requeueAfter=250ms..2s:250ms"}}},
	{"short lanes, 20 seeds", "double-create", spec.GridOptions{Vary: []string{"api.watchDelay.Pod=0s..3s:250ms"}, Seeds: "20"}},
	{"a database", "failover", spec.GridOptions{Vary: []string{"api.latency=1ms..20ms:1ms"}}},
}

func lesson(name string) []byte {
	_, data, _ := scenarios.Lesson(name)
	return data
}

// sweepWhole does all that the command does but print, and returns how long it took on a number of cores.
func sweepWhole(b *testing.B, name string, o spec.GridOptions, cores int) (*record.Sweep, time.Duration) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	began := time.Now()
	grid, err := spec.ParseGrid(name, lesson(name), o)
	if err != nil {
		b.Fatal(err)
	}
	sweeper := NewSweeper(grid)
	if _, err := sweeper.Check(b.Context()); err != nil {
		b.Fatal(err)
	}
	result, err := sweeper.Run(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	return result, time.Since(began)
}

// oneByOne makes a sweep's runs as `run --set --seed` would, on one core, and
// returns the time spent reading the scenario and that spent simulating.
func oneByOne(b *testing.B, name string, s *record.Sweep) (reading, running time.Duration) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for point := range s.Rows {
		began := time.Now()
		scenario, err := spec.Parse(name, lesson(name), spec.Options{Set: s.Parameters.Settings(point)})
		if err != nil {
			b.Fatal(err)
		}
		reading += time.Since(began)
		began = time.Now()
		for range s.Seeds {
			Run(scenario, record.Off)
			scenario.Seed++
		}
		running += time.Since(began)
	}
	return reading, running
}

// spin returns how long some arithmetic takes on a number of cores.
func spin(b *testing.B, cores int) time.Duration {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	began, data := time.Now(), make([]byte, 1<<19)
	InParallel(b.Context(), 200, func(int) { sha512.Sum512(data) })
	return time.Since(began)
}

// BenchmarkSweep sets a sweep on one core beside its runs alone, each point read
// once; beside their simulation alone; and beside itself on two cores. Other
// work on the machine only ever adds time, so each is the best of its turns, and
// x-machine is what the second core gave to bare arithmetic meanwhile.
func BenchmarkSweep(b *testing.B) {
	for _, c := range sweeps {
		b.Run(c.name, func(b *testing.B) {
			var one, two, alone, simulating, spinOne, spinTwo []time.Duration
			for b.Loop() {
				result, onOne := sweepWhole(b, c.lesson, c.GridOptions, 1)
				_, onTwo := sweepWhole(b, c.lesson, c.GridOptions, 2)
				reading, running := oneByOne(b, c.lesson, result)
				one, two, alone, simulating = append(one, onOne), append(two, onTwo), append(alone, reading+running), append(simulating, running)
				spinOne, spinTwo = append(spinOne, spin(b, 1)), append(spinTwo, spin(b, 2))
			}
			ratio := func(a, b []time.Duration) float64 { return float64(slices.Min(a)) / float64(slices.Min(b)) }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slices.Min(one).Seconds()*1000, "ms")
			b.ReportMetric(ratio(one, alone), "x-runs")
			b.ReportMetric(ratio(one, simulating), "x-simulating")
			b.ReportMetric(ratio(one, two), "x-on-two-cores")
			b.ReportMetric(ratio(spinOne, spinTwo), "x-machine")
		})
	}
}

// BenchmarkSweepMemory sets what a sweep's result holds with 100 seeds beside
// what it holds with one, and beside one brief Recording for each point.
func BenchmarkSweepMemory(b *testing.B) {
	const points = 100
	o := spec.GridOptions{Vary: []string{"api.watchDelay.Pod=1s..1.99s:0.01s"}}
	sweep := func(seeds string) func() *record.Sweep {
		return func() *record.Sweep {
			o.Seeds = seeds
			result, _ := sweepWhole(b, "double-create", o, runtime.GOMAXPROCS(0))
			return result
		}
	}
	s, err := spec.Parse("double-create", lesson("double-create"), spec.Options{})
	if err != nil {
		b.Fatal(err)
	}
	sweep("1")() // so that what is built once for all runs is not counted
	var few, many, recording float64
	for b.Loop() {
		few, many, recording = retainedHeap(sweep("1")), retainedHeap(sweep("100")), retainedHeap(func() *record.Recording { return Run(s, record.Brief) })
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(many/points/1024, "KiB/point")
	b.ReportMetric(many/few, "x-one-seed")
	b.ReportMetric(many/points/recording, "x-recording")
}

// retainedHeap returns how much memory something keeps alive.
func retainedHeap[T any](build func() *T) float64 {
	base, kept := liveHeap(), build()
	defer runtime.KeepAlive(kept)
	return liveHeap() - base
}
