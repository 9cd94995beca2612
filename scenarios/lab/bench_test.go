package lab

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// envtestRate is the reconciles a second that a real controller-runtime
// controller managed against envtest on this work, on two cores.
const envtestRate = 206

func build(b *testing.B, text string) func() *world {
	s, err := spec.Parse("bench.yaml", []byte(text), spec.Options{})
	if err != nil {
		b.Fatal(err)
	}
	return func() *world { return newWorld(s, &s.Lanes[0], new(record.Lane), record.Off) }
}

// BenchmarkReconciles does the work that envtest was measured on: 200 parents
// that each need three Pods, with fixed names and a status write. Under envtest
// no Pod is scheduled; the second case schedules and starts them too. Building
// the world and measuring it are in the time.
func BenchmarkReconciles(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, c := range []struct{ name, scheduleTime string }{{"as envtest", "never"}, {"with the plant", "100ms"}} {
		b.Run(c.name, func(b *testing.B) {
			fresh := build(b, `{duration: 30s, cluster: {replicas: 0}, controllers: [{type: cached, guard: names}], plant: {scheduleTime: `+c.scheduleTime+`}}`)
			reconciles := 0
			for b.Loop() {
				w := fresh()
				for i := range 200 {
					parent := api.Cluster{Meta: kube.Meta{Key: kube.Key{Namespace: "default", Name: fmt.Sprint("c", i)}}, Spec: api.ClusterSpec{Replicas: 3}}
					if _, err := w.server.Create(record.User, api.Clusters.Object(parent)); err != nil {
						b.Fatal(err)
					}
				}
				if w.run(); w.plant.Census.Total.Replicas != 600 {
					b.Fatalf("%d Pods, want 600", w.plant.Census.Total.Replicas)
				}
				reconciles += w.hosts[0].Reconciles
			}
			rate := float64(reconciles) / b.Elapsed().Seconds()
			b.ReportMetric(rate, "reconciles/s")
			b.ReportMetric(rate/envtestRate, "x-envtest")
		})
	}
}

// BenchmarkMemory sets the live heap of a busy world after 100 hours beside
// that after one.
func BenchmarkMemory(b *testing.B) {
	for _, controller := range []string{"edge", "level, counts: ready", "cached, guard: expectations"} {
		b.Run(controller, func(b *testing.B) {
			fresh := build(b, `
duration: 100h
sensors: {ready: {period: 5s, delay: 3s, window: 10s}}
controllers: [{type: `+controller+`}]
timeline:
  - {at: 0s, every: 2m, set: {replicas: 5}}
  - {at: 1m, every: 2m, set: {replicas: 2}}
  - {at: 30s, every: 1m, deletePod: random}
  - {at: 45s, every: 10m, failNode: {for: 7m}}
  - {at: 50s, every: 5m, duplicateEvents: {kind: Pod, for: 1m}}
  - {at: 55s, every: 5m, breakWatch: {for: 1s}}`)
			var early, late float64
			for b.Loop() {
				base, w := liveHeap(), fresh()
				for _, stop := range []struct {
					at   time.Duration
					heap *float64
				}{{time.Hour, &early}, {100 * time.Hour, &late}} {
					if err := w.kernel.Run(stop.at); err != nil {
						b.Fatal(err)
					}
					*stop.heap = liveHeap() - base
				}
				w.kernel.Close()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(late/1024, "KiB-at-100h")
			b.ReportMetric(late/early, "x-at-1h")
		})
	}
}

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}
