//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/exercises"
)

func TestEveryExerciseFits(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, e := range exercises.All() {
		commands := [][]string{{"exercise", "start", e.Name}}
		for i := range e.Hints() {
			commands = append(commands, []string{"exercise", "hint", e.Name, strconv.Itoa(i + 1)})
		}
		for _, args := range commands {
			if output, status := loopsim(args...); status != 0 || tooWide(output) != "" {
				t.Errorf("%v: exit status %d, and too wide: %s", args, status, tooWide(output))
			}
		}
		if output, status := loopsim("run", e.Name+".yaml"); status != 1 || !strings.Contains(output, "expect: FAILED") {
			t.Errorf("%s, as start wrote it: exit status %d:\n%s", e.Name, status, output)
		}
	}
}

func TestCtrlCLeavesNoSubmissionUnlisted(t *testing.T) {
	e, err := exercises.Find("double-create")
	if err != nil {
		t.Fatal(err)
	}
	// It is right, and so slow that the search is sure to be under way.
	slow := strings.Replace(e.Solution(), "    names =", "    for _ in range(3000):\n        pass\n    names =", 1)
	file := filepath.Join(t.TempDir(), "slow.star")
	if err := os.WriteFile(file, []byte(slow), 0o644); err != nil {
		t.Fatal(err)
	}
	_, s := inTerminal(t, "NO_COLOR=1", "exercise", "check", e.Name, file, file, "-o", "json")
	s.Await("Exploring")
	s.Type("\x03")
	if status := s.End(); status != 130 || strings.Count(s.Output(), `"passed":false,"verdict":"was not graded`) != 2 {
		t.Errorf("exit status %d, and %q", status, s.Output())
	}
}
