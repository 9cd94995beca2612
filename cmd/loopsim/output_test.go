//go:build linux

package main

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/cli"
)

// printing has a command line for each way in which results are printed.
var printing = []string{
	"run missed-event", "run missed-event -o json", "run missed-event -o csv", "run missed-event -o junit", "run missed-event -o openmetrics",
	"why missed-event", "why missed-event -o json", "list", "list -o json", "show missed-event", "new -", "validate missed-event",
	"explain", "schema", "version", "--version", "help run", "completion bash", "exercise list", "exercise hint close-the-loop",
	"sweep missed-event --vary api.latency=1ms,2ms", "sweep missed-event --vary api.latency=1ms,2ms -o csv", "sweep missed-event --vary api.latency=1ms,2ms -o json",
	"explore missed-event --only level --trials 1", "explore missed-event --only level --trials 1 -o json", "analyze missed-event", "analyze missed-event -o json",
}

func TestAFullDiskIsReported(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer func() { _ = full.Close() }()
	for _, command := range append(printing, "run missed-event --record /dev/full") {
		var stderr strings.Builder
		if status := cli.Main(strings.Fields(command), nil, full, &stderr); status != 2 || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%s: got exit status %d and %q", command, status, stderr.String())
		}
	}
}

func TestAClosedPipeEndsACommandQuietly(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil || r.Close() != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	for _, command := range printing {
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), "loopsim", strings.Fields(command)...)
		cmd.Stdout, cmd.Stderr = w, &stderr
		if err := cmd.Run(); cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGPIPE || stderr.Len() > 0 {
			t.Errorf("%s: got %v and %q, want SIGPIPE and nothing", command, err, stderr.String())
		}
	}
}

// filesIn returns the names of all that is in or below a folder, other than folders.
func filesIn(t *testing.T, folder string) string {
	t.Helper()
	var names []string
	if err := filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, strings.TrimPrefix(path, folder+"/"))
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return strings.Join(names, " ")
}

// A limit of 512 bytes on files fails a write halfway, as a disk that fills does.
func TestAWriteThatFailsHalfwayLeavesNoFile(t *testing.T) {
	for _, command := range []string{
		"run missed-event --record a.json", "plot missed-event --out a.svg", "plot missed-event --out a.html", "new a.yaml", "new a.star",
		"exercise start close-the-loop", "sweep missed-event --vary api.latency=1ms,2ms --plot a.svg", "explore double-create --only cached --out a.yaml",
	} {
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -f 1 && exec loopsim "+command)
		cmd.Dir, cmd.Stderr = t.TempDir(), &stderr
		err := cmd.Run()
		if left := filesIn(t, cmd.Dir); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(stderr.String(), "file too large") || left != "" {
			t.Errorf("%s: got %v and %q, and left %q", command, err, stderr.String(), left)
		}
	}
}

func TestNoNameInAScenarioDecidesWhatIsWritten(t *testing.T) {
	top := t.TempDir()
	if err := os.Mkdir(top+"/in", 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(top + "/in")
	put(t, "s.yaml", `{name: ../up, title: ../title, duration: 20s, timeline: [{at: 1s, set: {replicas: 2}}],
controllers: [{name: `+top+`/lane, type: edge}, {name: mine, file: ../mine.star, source: "def reconcile(ctx, key): pass"}]}`)
	for _, command := range []string{"run s.yaml --record r.json", "plot r.json --out f.svg --build lanes", "plot r.json --out p.html", "why r.json", "explore s.yaml --only mine --out found.yaml", "run found.yaml"} {
		if output, status := loopsim(strings.Fields(command)...); status == 2 {
			t.Fatalf("%s: %s", command, output)
		}
	}
	if got, want := filesIn(t, top), "in/f-01.svg in/f-02.svg in/found.yaml in/p.html in/r.json in/s.yaml"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNoCellOfCSVIsAFormula(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, text := range []string{"=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "\u00a0=A1", "\t=A1", "\r=A1"} {
		quoted, lane := strconv.Quote(text), strconv.Quote(strings.TrimLeft(text, "\t\r"))
		put(t, "a.yaml", "{name: "+quoted+", duration: 1s, controllers: [{type: level, name: "+lane+"}]}")
		for _, args := range [][]string{{"run", "a.yaml"}, {"sweep", "a.yaml", "--vary", "title=" + strings.TrimSpace(text) + ",b"}} {
			var stdout, stderr strings.Builder
			status := cli.Main(append(args, "-o", "csv"), nil, &stdout, &stderr)
			rows, err := csv.NewReader(strings.NewReader(stdout.String())).ReadAll()
			if status != 0 || err != nil || len(rows) < 2 {
				t.Fatalf("%q: exit status %d, %v: %s", text, status, err, stderr.String())
			}
			for _, cell := range rows[1] {
				if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
					t.Errorf("%s has the cell %q", args[0], cell)
				}
			}
		}
	}
}
