//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lessontest"
)

// endless is a sweep of two quick points, and then of one that would take minutes.
var endless = []string{"sweep", "double-create", "--only", "cached", "--vary", "duration=10s,20s,3650d"}

func TestCtrlCKeepsTheRowsThatFinished(t *testing.T) {
	figure := filepath.Join(t.TempDir(), "kept.png")
	_, s := inTerminal(t, "NO_COLOR=1", append(endless, "--metric", "reconciles", "--plot", figure)...)
	s.Await("░ (2/3)")
	s.Type("\x03")
	status := s.End()
	bars := strings.Split(s.Output(), "\r\x1b[K")
	page := bars[len(bars)-1]
	if status != 130 || !regexp.MustCompile(`(?s)^A stale cache.*\n  10s +\d+\r\n  20s +\d+\r\n\r\n.*Interrupted: kept the 2 of 3 points that finished`).MatchString(page) {
		t.Errorf("exit status %d, and after the bar %q", status, page)
	}
	if _, err := os.Stat(figure); err != nil {
		t.Error(err)
	}
}

func TestATerminatedSweepSaysSoInItsJSON(t *testing.T) {
	cmd, s := inTerminal(t, "NO_COLOR=1", append(endless, "-o", "json")...)
	s.Await("░ (2/3)")
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	status := s.End()
	var got struct {
		Passed, Interrupted bool
		Points              []struct{ Set []string }
	}
	if err := json.Unmarshal([]byte(regexp.MustCompile(`\{.*\}`).FindString(s.Output())), &got); err != nil {
		t.Fatal(err)
	}
	if status != 130 || got.Passed || !got.Interrupted || len(got.Points) != 2 || got.Points[1].Set[0] != "duration=20s" {
		t.Errorf("exit status %d, and %+v", status, got)
	}
}

func TestCtrlCKeepsTheSeedsThatFinished(t *testing.T) {
	lessontest.Slow(t)
	_, s := inTerminal(t, "NO_COLOR=1", "sweep", "double-create", "--only", "cached", "--set", "duration=1h", "--seeds", "10000")
	s.Await(" 1% ")
	s.Type("\x03")
	status := s.End()
	kept := regexp.MustCompile(`kept the (\d+) of 10000 seeds`).FindStringSubmatch(s.Output())
	if status != 130 || kept == nil {
		t.Fatalf("exit status %d, and %q", status, s.Output())
	}
	if !strings.Contains(s.Output(), "no-double-create in "+kept[1]+" of "+kept[1]+" run") {
		t.Errorf("the table is not of %s seeds: %q", kept[1], s.Output())
	}
}
