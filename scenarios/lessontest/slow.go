package lessontest

import (
	"flag"
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

// Tests allocate much and keep little, so with Go's default they would spend a quarter of their time in the collector.
// A test binary that runs under another name stands in for loopsim, whose memory is measured.
func init() {
	if strings.HasSuffix(os.Args[0], ".test") {
		debug.SetGCPercent(400)
	}
}

// Slow skips a test that takes about a second or more, so that `go test ./...` stays quick. The test runs under the
// build tag thorough, with -update, or whenever -run selects tests: `-run .` runs them all at their quick size.
func Slow(t testing.TB) {
	t.Helper()
	update := flag.Lookup("update")
	if !Thorough && flag.Lookup("test.run").Value.String() == "" && (update == nil || update.Value.String() != "true") {
		t.Skip("slow: add -tags thorough, or name it with -run")
	}
}
