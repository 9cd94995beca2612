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

func build(b *testing.B, text string) func() *world {
	s, err := spec.Parse("bench.yaml", []byte(text), spec.Options{})
	if err != nil {
		b.Fatal(err)
	}
	return func() *world { return newWorld(s, &s.Lanes[0], new(record.Lane)) }
}

// BenchmarkPasses gives 200 parents three Pods each, with fixed names and a status write, on one
// core. Building the world and measuring it are in the time.
func BenchmarkPasses(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, c := range []struct{ name, scheduleTime string }{{"never scheduled", "never"}, {"with the plant", "100ms"}} {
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
				w.run()
				if w.plant.Census.Total.Replicas != 600 {
					b.Fatalf("%d Pods, want 600", w.plant.Census.Total.Replicas)
				}
				reconciles += w.controllers[0].Hosts[0].Reconciles
			}
			b.ReportMetric(float64(reconciles)/b.Elapsed().Seconds(), "reconciles/s")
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

// BenchmarkDatabase shows that a database's cost follows its events, and
// neither its time nor its bytes. Each case is set beside another in the same
// run, by the clock and by the kernel's count of events.
func BenchmarkDatabase(b *testing.B) {
	const (
		plant = `{duration: %s, cluster: {replicas: 3, storage: %s, parameters: {max_wal_size: %s}}, clients: {writeRate: %s}, plant: {postgres: {bandwidth: %[5]s, replayRate: %[5]s}}, controllers: [%s]}`
		grows = "{type: operator, maxSize: 1000Ti}"
	)
	day := fmt.Sprintf(plant, "24h", "10GB", "1GB", "200kB/s", "100MB/s", grows)
	for _, c := range []struct{ name, base, other string }{
		{"1000 times the bytes", day, fmt.Sprintf(plant, "24h", "10TB", "1000GB", "200MB/s", "100GB/s", grows)},
		{"1000 times the days, with no timers", fmt.Sprintf(plant, "24h", "1Ti", "1GB", "1kB/s", "100MB/s", "open-loop"), fmt.Sprintf(plant, "1000d", "1Ti", "1GB", "1kB/s", "100MB/s", "open-loop")},
		{"an idle day, against a busy one", day, fmt.Sprintf(plant, "24h", "10GB", "1GB", "0", "100MB/s", "operator")},
	} {
		b.Run(c.name, func(b *testing.B) {
			var took [2]time.Duration
			var events [2]int64
			fresh := []func() *world{build(b, c.base), build(b, c.other)}
			for b.Loop() {
				for i := range fresh {
					began, w := time.Now(), fresh[i]()
					w.run()
					took[i], events[i] = took[i]+time.Since(began), w.kernel.Events()
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms")
			b.ReportMetric(float64(took[1])/float64(took[0]), "x-time")
			b.ReportMetric(float64(events[1]), "events")
			b.ReportMetric(float64(events[1])/float64(events[0]), "x-events")
		})
	}
}
