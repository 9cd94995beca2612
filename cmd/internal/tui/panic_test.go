//go:build unix

package tui

import (
	"os"
	"os/exec"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/term/ptytest"
)

func TestTheTerminalIsRestoredAfterAPanic(t *testing.T) {
	if os.Getenv("LOOPSIM_TEST_PANIC") != "" {
		r := new(*runOf(t, "missed-event"))
		r.Timeline = nil // so the first disturbance cannot be drawn
		t.Fatal(Run(Options{Run: r}))
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "LOOPSIM_TEST_PANIC=1")
	s := ptytest.Start(t, cmd)
	s.Await("Without a resync")
	s.Type("d")
	s.Await("index out of range")
	s.End()
	s.CheckRestored()
}
