//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/term/ptytest"
)

// BenchmarkExplanation sets commands that explain a run beside `run -o json`, which keeps nothing,
// by the CPU and the peak memory of their processes.
func BenchmarkExplanation(b *testing.B) {
	const month = `{duration: 30d, cluster: {replicas: 10}, traffic: {rate: 600/s}, controllers: [hpa],
  timeline: [{at: 1m, waveTraffic: {peak: 2000/s, period: 24h}}]}`
	folder := b.TempDir()
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", folder, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	if err := os.WriteFile(filepath.Join(folder, "month.yaml"), []byte(month), 0o644); err != nil {
		b.Fatal(err)
	}
	measure := func(b *testing.B, line string) (cpuSeconds, peakMB float64) {
		b.Helper()
		cmd := exec.CommandContext(b.Context(), filepath.Join(folder, "loopsim"), strings.Fields(line)...)
		cmd.Dir = folder
		if strings.HasPrefix(line, "step") {
			session := ptytest.Start(b, cmd)
			session.Await("quit")
			session.Type("q")
			session.End()
		} else if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v: %s", line, err, out)
		}
		state := cmd.ProcessState
		return (state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
	}
	for _, c := range []struct{ scenario, command string }{
		{"month.yaml", "run"}, {"month.yaml", "why"}, {"month.yaml", "step"}, {"month.yaml", "run --record run.json"},
		{"missed-event", "why"}, {"full-stack", "why"}, {"hpa-vs-pid", "why"}, {"fleet", "why"},
	} {
		b.Run(c.scenario+"/"+c.command, func(b *testing.B) {
			var plain, own, peak float64
			for b.Loop() {
				cpu, _ := measure(b, "run -o json "+c.scenario)
				plain += cpu
				cpu, memory := measure(b, c.command+" "+c.scenario)
				own, peak = own+cpu, max(peak, memory)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(own/plain, "CPU/json")
			// Linux starts a child's peak at this process's size, which hides that of a short run.
			if c.scenario == "month.yaml" && c.command != "run" {
				b.ReportMetric(peak, "peak-MB")
			}
		})
	}
}
