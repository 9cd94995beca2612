//go:build unix

package lab

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// BenchmarkScaling sets a scenario beside one that is ten times as large in one way. The CPU
// is that of reading it and running it for the table. The memory is what is live at the end,
// with the world still held, and what was allocated on the way.
func BenchmarkScaling(b *testing.B) {
	const pods, databases = "controllers: [{type: cached, guard: expectations, workers: 100}]\n", "controllers: [{type: operator, shards: 20}]\n"
	duration := func(controllers string) func(int) string {
		return func(n int) string {
			return fmt.Sprintf("duration: %dh\ncluster: {replicas: 3}\ntimeline: [{at: 1m, every: 5m, deletePod: replica}]\n", n) + controllers
		}
	}
	clusters := func(controllers string) func(int) string {
		return func(n int) string {
			return fmt.Sprintf("duration: 2m\ncluster: {count: %d, namespaces: 100, replicas: 3}\n", n) + controllers +
				"timeline: [{at: 10s, deletePod: {target: replica, clusters: 10%}}, {at: 70s, set: {replicas: 4, clusters: 10%}}]"
		}
	}
	entries := func(actions ...string) func(int) string {
		return func(n int) string {
			var text strings.Builder
			for i := range n {
				fmt.Fprintf(&text, "- {at: %ds, %s}\n", 1+i*(200_000/n), actions[i%len(actions)])
			}
			return "duration: 200100s\ncontrollers: [{type: cached, resync: off}]\ntimeline:\n" + text.String()
		}
	}
	for _, c := range []struct {
		name     string
		size     int
		scenario func(int) string
	}{
		{"duration/Pods", 24, duration(pods)},
		{"duration/database", 6, duration("controllers: [operator]")},
		{"clusters/Pods", 1000, clusters(pods)},
		{"clusters/databases", 200, clusters(databases)},
		{"entries/edits", 1000, entries("set: {replicas: 3}", "set: {replicas: 2}")},
		{"entries/faults", 1000, entries("deletePod: ", "slowCalls: {latency: 1s, for: 5s}", "failCalls: {verb: create}", "duplicateEvents: {kind: Pod}")},
		{"entries/faults that wait", 1000, entries("deletePod: ", "failCalls: {verb: update}", "dropEvents: {kind: PostgresCluster}")},
	} {
		b.Run(c.name, func(b *testing.B) {
			var small, large cost
			for b.Loop() {
				small.add(b, c.scenario(c.size), 10) // so that both meet as much of the machine's noise
				large.add(b, c.scenario(10*c.size), 1)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large.cpu.Seconds()/float64(b.N), "CPU-s")
			b.ReportMetric(float64(large.cpu)/float64(small.cpu), "x-CPU")
			b.ReportMetric(large.live/small.live, "x-live")
			b.ReportMetric(large.allocated/small.allocated, "x-allocated")
			b.ReportMetric(large.events/small.events, "x-events")
		})
	}
}

type cost struct {
	cpu                     time.Duration
	live, allocated, events float64
}

// add adds the mean cost of some runs.
func (c *cost) add(b *testing.B, text string, runs int) {
	var before, after runtime.MemStats
	for range runs {
		runtime.GC()
		runtime.ReadMemStats(&before)
		began, _ := usage(b)
		s, err := spec.Parse("bench.yaml", []byte(text), spec.Options{})
		if err != nil {
			b.Fatal(err)
		}
		r := Describe(s)
		w := newWatchedWorld(s, &s.Lanes[0], &r.Lanes[0], record.Brief, Watch{})
		w.run()
		if w.result.Stopped != "" {
			b.Fatal(w.result.Stopped)
		}
		diagnosis.Of(r, w.result).Summarize()
		ended, _ := usage(b)
		runtime.GC()
		runtime.ReadMemStats(&after)
		c.cpu += (ended - began) / time.Duration(runs)
		c.live += float64(after.HeapAlloc-before.HeapAlloc) / float64(runs)
		c.allocated += float64(after.TotalAlloc-before.TotalAlloc) / float64(runs)
		c.events += float64(w.kernel.Events()) / float64(runs)
	}
}
