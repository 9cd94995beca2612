package lessontest

import (
	"flag"
	"runtime/debug"
	"testing"
)

// Tests allocate much and keep little, so with Go's default they would spend a quarter of their time in the collector.
func init() { debug.SetGCPercent(400) }

// Slow skips a test that takes about a second or more, so that `go test ./...` stays under a minute. The test runs under the
// build tag thorough, with -update, or whenever -run selects tests: `-run .` runs them all at their quick size.
func Slow(t testing.TB) {
	t.Helper()
	update := flag.Lookup("update")
	if !Thorough && flag.Lookup("test.run").Value.String() == "" && (update == nil || update.Value.String() != "true") {
		t.Skip("slow: add -tags thorough, or name it with -run")
	}
}
