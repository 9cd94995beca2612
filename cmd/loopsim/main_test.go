package main

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/loopsim/loopsim/cmd/internal/cli"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
)

var update = flag.Bool("update", false, "rewrite the expected outputs, in the scripts and in the docs")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"loopsim": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update, RequireExplicitExec: true, ContinueOnError: true,
		Setup: func(env *testscript.Env) error {
			if slices.Contains([]string{"deck", "tracks", "exercise", "serve"}, strings.TrimPrefix(filepath.Base(env.WorkDir), "script-")) {
				lessontest.Slow(env.T().(testing.TB))
			}
			return os.WriteFile(filepath.Join(env.WorkDir, "trial.json"), lessontest.SavedTrial, 0o644)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "fits": fits},
	})
}

// exits runs a command, and checks its exit status: exits 2 loopsim run.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err, ok := ts.Exec(args[1], args[2:]...).(*exec.ExitError); ok { //nolint:errorlint // Exec does not wrap
		status = err.ExitCode()
	}
	if strconv.Itoa(status) != args[0] || strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("exit status %d, want %s and no stack trace", status, args[0])
	}
}

// fits checks that the last command's output keeps within 80 columns.
func fits(ts *testscript.TestScript, _ bool, _ []string) {
	if line := tooWide(ts.ReadFile("stdout")); line != "" {
		ts.Fatalf("too wide: %s", line)
	}
}

func tooWide(output string) string {
	for line := range strings.SplitSeq(output, "\n") {
		if term.Width(line) > term.Columns {
			return line
		}
	}
	return ""
}

// loopsim runs a command line in this process, and returns all that it prints.
func loopsim(args ...string) (output string, status int) {
	var b bytes.Buffer
	status = cli.Main(args, strings.NewReader(""), &b, &b)
	return b.String(), status
}

func TestEveryPageFits(t *testing.T) {
	commands := [][]string{{"list"}, {"explain"}, {"explain", "timeline"}, {"explain", "cached"}, {"explain", "metrics"}}
	for _, topic := range spec.ScriptTopics() {
		commands = append(commands, []string{"explain", topic.Name})
	}
	for _, name := range lessontest.Names() {
		commands = append(commands, []string{"run", name, "--trace"}, []string{"show", name})
	}
	for _, args := range commands {
		if output, status := loopsim(args...); status != 0 || tooWide(output) != "" {
			t.Errorf("%v: exit status %d, and too wide: %s", args, status, tooWide(output))
		}
	}
}
