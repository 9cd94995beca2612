package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/cli"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// released returns the files of every released format that match a pattern. None is ever edited.
func released(t *testing.T, pattern string) map[string][]byte {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", "released", "v*", pattern))
	if len(paths) == 0 {
		t.Fatalf("no released file matches %s", pattern)
	}
	files := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[path] = data
	}
	return files
}

// leaves returns the plain values in some JSON, by their paths.
func leaves(path string, data json.RawMessage) map[string]string {
	var object map[string]json.RawMessage
	var array []json.RawMessage
	found := map[string]string{}
	switch {
	case json.Unmarshal(data, &object) == nil && object != nil:
		for key, value := range object {
			maps.Copy(found, leaves(path+"."+key, value))
		}
	case json.Unmarshal(data, &array) == nil && array != nil:
		for i, value := range array {
			maps.Copy(found, leaves(path+"."+strconv.Itoa(i), value))
		}
	default:
		found[path] = string(data)
	}
	return found
}

func succeeds(t *testing.T, args ...string) string {
	t.Helper()
	output, status := loopsim(args...)
	if status != 0 {
		t.Fatalf("%v: exit status %d:\n%s", args, status, output)
	}
	return output
}

func TestReleasedScenariosAndScriptsStillPass(t *testing.T) {
	for path := range released(t, "*.yaml") {
		if output := succeeds(t, "run", path); strings.Contains(output, "warning") {
			t.Errorf("%s:\n%s", path, output)
		}
	}
}

// A value may be corrected, but no field may go.
func TestResultsKeepTheirReleasedFields(t *testing.T) {
	for path, old := range released(t, "result.json") {
		now := leaves("", []byte(succeeds(t, "run", filepath.Join(filepath.Dir(path), "scenario.yaml"), "-o", "json")))
		for field := range leaves("", old) {
			if _, kept := now[field]; !kept {
				t.Errorf("%s has %s, which is gone", path, field)
			}
		}
	}
}

// converted are the fields of version 1 that have taken another shape. The tests of sim/record/upgrade follow each.
var converted = regexp.MustCompile(`^\.version$|\.summary\.failed$|\.(database|partitions)\.|\.loop\.(cpuTarget|limits|maxSize|noise|burst)\b`)

func TestReleasedRecordingsOpenWhole(t *testing.T) {
	for path, old := range released(t, "*.recording.json") {
		r, err := upgrade.Decode(old)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		var saved bytes.Buffer
		if err := record.Write(&saved, r); err != nil {
			t.Fatal(err)
		}
		now := leaves("", saved.Bytes())
		for field, value := range leaves("", old) {
			if now[field] != value && now[field] != `"peer"` && !converted.MatchString(field) {
				t.Errorf("%s has %s at %s, which is read as %q", path, value, field, now[field])
			}
		}
		folder := t.TempDir()
		succeeds(t, "why", path)
		succeeds(t, "plot", path, "--out", filepath.Join(folder, "figure.svg"))
		succeeds(t, "plot", path, "--out", filepath.Join(folder, "player.html"))
		if r.Trial != nil {
			continue
		}
		// The stepper runs the scenario within it again, to inject a fault.
		var parts struct{ Scenario json.RawMessage }
		scenario := filepath.Join(folder, "scenario.json")
		if err := json.Unmarshal(old, &parts); err != nil || os.WriteFile(scenario, parts.Scenario, 0o644) != nil {
			t.Fatalf("cannot save the scenario of %s: %v", path, err)
		}
		succeeds(t, "run", scenario)
	}
}

func TestReleasedCommandsKeepTheirFlags(t *testing.T) {
	for path, list := range released(t, "commands.txt") {
		for line := range strings.Lines(string(list)) {
			name, flags, _ := strings.Cut(line, ":")
			cmd, rest, err := cli.NewRoot().Find(strings.Fields(name))
			if err != nil || len(rest) > 0 {
				t.Fatalf("%s has the command %s, which is gone", path, name)
			}
			for flag := range strings.FieldsSeq(flags) {
				if long, ok := strings.CutPrefix(flag, "--"); ok && cmd.Flag(long) == nil || !ok && cmd.Flags().ShorthandLookup(flag[1:]) == nil {
					t.Errorf("%s has %s %s, which is gone", path, name, flag)
				}
			}
		}
	}
}
