//go:build unix

package lab

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"
	"time"
)

func usage(b *testing.B) (cpu time.Duration, peakMiB float64) {
	var u syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &u); err != nil {
		b.Fatal(err)
	}
	peakMiB = float64(u.Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peakMiB /= 1024
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), peakMiB
}

// BenchmarkFleet compares a fleet with one of ten times as many clusters, by the CPU time of the
// whole process, including the garbage collector. It does so from several sizes, because
// the cost of a cluster rises as the fleet outgrows the processor's caches. The peak memory is that of the process,
// and so is at least that of any earlier benchmark.
func BenchmarkFleet(b *testing.B) {
	const scenario = `
duration: 2m
cluster: {count: %d, namespaces: 100, replicas: 3%s}
controllers: [%s]
timeline:
  - {at: 10s, deletePod: {target: replica, clusters: 10%%}}
  - {at: 20s, killPostgres: {target: primary, for: 5s, clusters: 1%%}}
  - {at: 70s, set: {replicas: 4, clusters: 10%%}}`
	const pods, operator, storage = "{type: cached, guard: expectations, workers: 100}", "{type: operator, shards: 20}", ", storage: 10Gi"
	for _, c := range []struct {
		name, cluster, controller string
		from                      int
	}{ // in order of peak memory
		{"Pods", "", pods, 100}, {"databases", storage, operator, 100},
		{"Pods", "", pods, 1000}, {"Pods", "", pods, 4000},
		{"databases", storage, operator, 1000},
	} {
		b.Run(fmt.Sprintf("%s/from %d", c.name, c.from), func(b *testing.B) {
			var took [2]time.Duration
			var events [2]int64
			counts := [2]int{c.from, 10 * c.from}
			for b.Loop() {
				for i, count := range counts {
					fresh := build(b, fmt.Sprintf(scenario, count, c.cluster, c.controller))
					runtime.GC()
					began, _ := usage(b)
					for range counts[1] / count { // as many clusters in all, so that both meet as much of the machine's noise
						w := fresh()
						w.run()
						if w.result.Stopped != "" || w.plant.Census.Total.Replicas != count*31/10 {
							b.Fatalf("%d Pods are in %d clusters %s", w.plant.Census.Total.Replicas, count, w.result.Stopped)
						}
						events[i] = w.kernel.Events()
					}
					ended, _ := usage(b)
					took[i] += (ended - began) / time.Duration(counts[1]/count)
				}
			}
			_, peak := usage(b)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took[1].Seconds()/float64(b.N), "CPU-s")
			b.ReportMetric(float64(took[1])/float64(took[0]), "x-CPU")
			b.ReportMetric(float64(events[1])/float64(events[0]), "x-events")
			b.ReportMetric(peak, "peak-MiB")
		})
	}
}
