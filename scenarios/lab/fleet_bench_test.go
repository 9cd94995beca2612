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

// BenchmarkFleet sets 10,000 clusters of three instances beside 1,000, by the CPU time of
// the whole process, the collector's included. Its peak memory is the process's too, and
// so is at least that of any benchmark before it.
func BenchmarkFleet(b *testing.B) {
	const scenario = `
duration: 2m
cluster: {count: %d, namespaces: 100, replicas: 3%s}
controllers: [%s]
timeline:
  - {at: 10s, deletePod: {target: replica, clusters: 10%%}}
  - {at: 20s, killPostgres: {target: primary, for: 5s, clusters: 1%%}}
  - {at: 70s, set: {replicas: 4, clusters: 10%%}}`
	for _, c := range []struct{ name, cluster, controller string }{
		{"Pods", "", "{type: cached, guard: expectations, workers: 100}"},
		{"databases", ", storage: 10Gi", "{type: operator, shards: 20}"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var took [2]time.Duration
			var events [2]int64
			counts := [2]int{1000, 10_000}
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
