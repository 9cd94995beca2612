//go:build unix

package main

import (
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/term/ptytest"
	"github.com/loopsim/loopsim/scenarios/lessontest"
)

// inTerminal runs the command itself, which TestMain has put on PATH.
func inTerminal(t *testing.T, env string, args ...string) (*exec.Cmd, *ptytest.Session) {
	cmd := exec.CommandContext(t.Context(), "loopsim", args...)
	cmd.Env = append(cmd.Environ(), "NO_COLOR=", env)
	return cmd, ptytest.Start(t, cmd)
}

func TestStepInATerminal(t *testing.T) {
	lessontest.Slow(t)
	for name, leave := range map[string]func(*exec.Cmd, *ptytest.Session) error{
		"q":       func(_ *exec.Cmd, s *ptytest.Session) error { s.Type("q"); return nil },
		"Ctrl-C":  func(_ *exec.Cmd, s *ptytest.Session) error { s.Type("\x03"); return nil },
		"SIGTERM": func(cmd *exec.Cmd, _ *ptytest.Session) error { return cmd.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			cmd, s := inTerminal(t, "NO_COLOR=", "step", "missed-event")
			s.Await("Without a resync")
			s.Type("d\x1b[6~") // to the disturbance, and then a clicker's PageDown
			s.Await("DROPPED")
			s.Resize(30, 10)
			s.Await("small")
			if err := leave(cmd, s); err != nil {
				t.Fatal(err)
			}
			if status := s.End(); status != 0 {
				t.Errorf("exit status %d", status)
			}
			s.CheckRestored()
		})
	}
}

func TestOtherCommandsSendATerminalOnlyColour(t *testing.T) {
	colours := regexp.MustCompile("\x1b\\[[0-9]+m")
	for _, args := range [][]string{{"version"}, {"list"}, {"run", "missed-event"}, {"why", "missed-event"}} {
		for _, env := range []string{"NO_COLOR=", "NO_COLOR=1"} {
			_, s := inTerminal(t, env, args...)
			status, out := s.End(), s.Output()
			coloured := env == "NO_COLOR=" && args[0] != "version"
			if status != 0 || strings.Contains(colours.ReplaceAllString(out, ""), "\x1b") || colours.MatchString(out) != coloured {
				t.Errorf("%v with %s: exit status %d, and %q", args, env, status, out)
			}
		}
	}
}
