//go:build unix

package main

import (
	"regexp"
	"testing"
)

func TestCtrlCReportsWhatExploreHasCovered(t *testing.T) {
	_, s := inTerminal(t, "NO_COLOR=1", "explore", "missed-event", "--only", "level", "--trials", "1000000000")
	s.Await("/1000000000)")
	s.Type("\x03")
	status := s.End()
	if status != 130 || !regexp.MustCompile(`(?s)level: no violation in [1-9]\d* trials?, before it was interrupted.*not a proof`).MatchString(s.Output()) {
		t.Errorf("exit status %d, and %q", status, s.Output())
	}
}
