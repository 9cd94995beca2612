package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkStartup sets three processes side by side, by their CPU from start to exit: a whole
// lesson, `version`, and an empty cobra program.
func BenchmarkStartup(b *testing.B) {
	folder := b.TempDir()
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", folder, ".", "./testdata/empty").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	cpu := func(program string, args ...string) time.Duration {
		cmd := exec.CommandContext(b.Context(), filepath.Join(folder, program), args...)
		cmd.Stderr = os.Stderr
		if cmd.Run() != nil {
			b.Fatalf("%s %v failed", program, args)
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	var empty, version, lesson time.Duration
	for b.Loop() {
		empty += cpu("empty")
		version += cpu("loopsim", "version")
		lesson += cpu("loopsim", "run", "missed-event")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(lesson.Seconds()*1000/float64(b.N), "ms-CPU")
	b.ReportMetric(lesson.Seconds()/version.Seconds(), "run/version")
	b.ReportMetric(version.Seconds()/empty.Seconds(), "version/empty")
}

// BenchmarkCommand runs whole commands within this process, so that they can be profiled.
func BenchmarkCommand(b *testing.B) {
	b.Chdir(b.TempDir())
	for _, line := range []string{
		"list",
		"run missed-event",
		"run full-stack",
		"sweep double-create --vary api.watchDelay.Pod=0s..5s:250ms --seeds 5",
		"explore double-create --only names --trials 1000",
		"plot double-create --out slide.png",
		"plot double-create --out slide.gif",
	} {
		args := strings.Fields(line)
		b.Run(strings.Join(args[:min(2, len(args))], "-")+filepath.Ext(args[len(args)-1]), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if output, status := loopsim(args...); status != 0 {
					b.Fatal(output)
				}
			}
		})
	}
}
