//go:build linux && !race && thorough

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const (
	monthOfAutoscalers = `{duration: 30d, cluster: {replicas: 10}, traffic: {rate: 600/s},
  controllers: [{name: a, type: hpa}, {name: b, type: hpa, target: 60%}, {name: c, type: hpa, window: 10m}, {name: d, type: hpa, target: 50%}],
  timeline: [{at: 1m, waveTraffic: {peak: 2000/s, period: 24h}}]}`
	twoPodMakers = `{duration: 10m, cluster: {replicas: 3}, controllers: [level, cached], alongside: [edge], timeline: [{at: 1m, set: {replicas: 6}}]}`
)

func TestRecordingStaysUnderAGibibyte(t *testing.T) {
	for _, c := range []struct {
		name, scenario, command string
		status                  int
		says                    string
	}{
		{"idle reconciles are left out", monthOfAutoscalers, "why", 0, ""},
		{"a runaway is stopped", twoPodMakers, "run --record run.json", 1, "memory that a recording may take"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, "big.yaml"), []byte(c.scenario), 0o644); err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command("loopsim", append(strings.Fields(c.command), "big.yaml")...)
			cmd.Dir = dir
			out, _ := cmd.CombinedOutput()
			if got := cmd.ProcessState.ExitCode(); got != c.status || !strings.Contains(strings.Join(strings.Fields(string(out)), " "), c.says) {
				t.Errorf("exit status %d, want %d with %q:\n%s", got, c.status, c.says, out)
			}
			if peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10; peak > 1<<30 {
				t.Errorf("the peak was %d MiB", peak>>20)
			}
		})
	}
}
