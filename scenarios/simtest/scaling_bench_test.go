//go:build unix

package simtest_test

import (
	"context"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// BenchmarkEntryPoints times Run, Explore and Test on a scenario, beside one that is a tenth as large in one way.
func BenchmarkEntryPoints(b *testing.B) {
	sound := func() simtest.Scenario { return pooled(PoolReconciler{FixedNames: true, WritesStatus: true}) }
	inputs := []struct {
		name     string
		scenario func(size int) simtest.Scenario
	}{
		{"objects", func(size int) simtest.Scenario {
			s := sound()
			for i := range 30 * size {
				s.Objects = append(s.Objects, pool("p"+strconv.Itoa(i), 3))
			}
			return s
		}},
		{"steps", func(size int) simtest.Scenario {
			s := sound()
			for i := range 100 * size {
				s.Steps = append(s.Steps, scale(time.Duration(i+1)*17*time.Second, 1+i%4))
			}
			return s
		}},
		{"days", func(size int) simtest.Scenario {
			s := sound()
			for i := range 3 * size {
				s.Steps = append(s.Steps, scale(time.Duration(i+1)*24*time.Hour, 1+i%4))
			}
			return s
		}},
	}
	entries := []struct {
		name string
		call func(*testing.B, simtest.Scenario)
	}{
		{"Run", func(b *testing.B, s simtest.Scenario) { simtest.Run(b, s) }},
		{"Explore", func(b *testing.B, s simtest.Scenario) { simtest.Explore(b, s, simtest.Search{Trials: 20}) }},
		{"Test", func(b *testing.B, s simtest.Scenario) {
			simtest.Test(b, s, func(context.Context, client.Client) { time.Sleep(time.Minute) })
		}},
	}
	for _, input := range inputs {
		for _, entry := range entries {
			b.Run(input.name+"/"+entry.name, func(b *testing.B) {
				entry.call(b, sound()) // the first trial of a process sets up the libraries
				var cpu, allocated [2]float64
				for b.Loop() {
					for i, size := range []int{1, 10} {
						s := input.scenario(size)
						seconds, bytes := spent(b)
						entry.call(b, s)
						secondsAfter, bytesAfter := spent(b)
						cpu[i], allocated[i] = cpu[i]+secondsAfter-seconds, allocated[i]+bytesAfter-bytes
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(1000*cpu[1]/float64(b.N), "CPU-ms")
				b.ReportMetric(cpu[1]/cpu[0], "x-tenth-CPU")
				b.ReportMetric(allocated[1]/allocated[0], "x-tenth-allocated")
			})
		}
	}
}

// spent returns the CPU that the process has used, and the bytes that it has allocated.
func spent(b *testing.B) (seconds, bytes float64) {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds(), float64(memory.TotalAlloc)
}
