package spec_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

const hour = "duration: 1h\ncontrollers: [operator]\n"

// inFolder makes a new folder the current one, with these names and texts of files.
func inFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.MkdirAll(filepath.Dir(files[i]), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func mustParse(t *testing.T, file, text string, set ...string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse(file, []byte(text), spec.Options{Set: set})
	if err != nil || len(s.Warnings) > 0 {
		t.Fatalf("%v, %v\nin:\n%.500s", err, s, text)
	}
	return s
}

func same(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

const clocked = `start: 2026-12-18 23:30
duration: 1h
measureFrom: 23:40
plant: {initial: {resizes: [2h, 17:30, 2026-12-17 23:30]}}
controllers:
  - operator
  - {name: b, type: operator, override: {plant: {initial: {resizes: 11:00pm 17 Dec 2026}}}}
timeline:
  - {at: 23:45:30, every: 5m, until: 00:15, deletePod: {}}
`

func TestClockTimes(t *testing.T) {
	s := mustParse(t, "a.yaml", clocked)
	e := s.Timeline[0]
	same(t, []time.Duration{s.MeasureFrom, e.At, e.Until}, "[10m0s 15m30s 45m0s]")
	same(t, plant.OptionsOf[postgres.Options](&s.Lanes[0].Plant).Initial.Resizes, "[2h0m0s 6h0m0s 24h0m0s]")
	same(t, plant.OptionsOf[postgres.Options](&s.Lanes[1].Plant).Initial.Resizes, "[24h30m0s]")
	same(t, s.Clock.Short(record.Time(e.Until)), "Dec 19 00:15")
	same(t, e.Content, mustParse(t, "a.yaml", clocked, "timeline.1.at=15m30s").Timeline[0].Content)
	same(t, mustParse(t, "a.yaml", clocked, "timeline.1.at=23:50", "start=2026-12-18T23:35:00+01:00").Timeline[0].At, "15m0s")
}

func TestMistakesInTimesAndCSVs(t *testing.T) {
	inFolder(t, "a.csv", "time,a,b\n14:00,70,2e6\n14:30,80,1\n", "w.csv", "time,v\n0s,1 MB/s\n")
	for text, want := range map[string]string{
		"timeline: [{at: 14:05, note: x}]":                                    "3:17: at: 14:05 is a time of day, and the scenario has no start",
		"start: 14:00\ntimeline: [{at: 13:55, note: x}]":                      "4:17: at: 13:55 is 5m before the start, 14:00",
		"start: 14:00\ntimeline: [{at: 15:30, note: x}]":                      "never fires: 15:30 is after the end, 15:00",
		"start: 14:00\ntimeline: [{at: 14:05+01:00, note: x}]":                "has a zone, and start has none",
		"start: 14:00\nplant: {initial: {resizes: [14:10]}}":                  "14:10 is 10m after the start",
		"start: 14:60\ntimeline: [{at: 14:05, note: x}]":                      `3:8: start: "14:60" is not a time`,
		"observed: {diskUsage: a.csv}":                                        "a.csv:1: observed.diskUsage: there are 2 columns of values: pick one with column",
		"observed: {diskUsage: b.csv}":                                        "3:23: observed.diskUsage: cannot read b.csv",
		"observed: {diskUsage: .}":                                            "not a regular file",
		"observed: {diskUsge: a.csv}":                                         "did you mean diskUsage?",
		"observed: {diskUsage: {column: a}}":                                  "observed.diskUsage has no file",
		"observed: {diskUsage: {file: a.csv, data: x}}":                       "both file and data",
		"observed: {diskUsage: {file: a.csv, unit: ms}}":                      `"ms" is not a unit of a percentage`,
		`observed: {diskUsed: {data: "t,v\n0s,1 GB\n5s,2"}}`:                  `3:29: observed.diskUsed: line 3 of data: "2" has no unit`,
		"start: 16:00\nobserved: {diskUsage: {file: a.csv, column: a}}":       "from 16:00 to 17:00: a.csv is from 14:00 to 14:30, and so ends 1h30m before the run",
		"start: 12:00\nobserved: {diskUsage: {file: a.csv, column: a}}":       "from 12:00 to 13:00: a.csv is from 14:00 to 14:30, and so begins 1h after the run",
		"start: 16:00\nload: {writes: {file: a.csv, column: a}}":              "load.writes: no sample is in the run",
		"load: {connections: {file: a.csv, column: b}}":                       "2e+06 at 0s is past the limit",
		"load: {writeRate: w.csv}\nclients: {writeRate: 2MB/s, writes: 10/s}": "4:22: clients.writeRate has no effect",
	} {
		s, err := spec.Parse("s.yaml", []byte(hour+text), spec.Options{})
		if err == nil {
			err = s.Warnings
		}
		if got := err.Error(); !strings.Contains(got, want) || strings.Contains(got, "\n") {
			t.Errorf("%s\n got %s\nwant only %s", text, got, want)
		}
	}
}

func TestOnlyALoadMakesADatabase(t *testing.T) {
	const pods = "duration: 1m\ncontrollers: [level]\n"
	same(t, mustParse(t, "a.yaml", pods+`load: {writes: {data: "0s,5"}}`).Has(api.DatabasePart), "true")
	same(t, mustParse(t, "a.yaml", pods+`observed: {ready: {data: "0s,5"}}`).Has(api.DatabasePart), "false")
	if _, err := spec.Parse("a.yaml", []byte(pods+"observed: {diskUsage: a.csv}"), spec.Options{}); err == nil || !strings.Contains(err.Error(), "Pods alone") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestSamplesAreCutToTheRunAndCarried(t *testing.T) {
	inFolder(t, "day/a.csv", "time;writes;lag;used\n13:00;1;1 s;1 GB\n13:59;2,5;2 s;\n14:10;2,5;250 ms;1,5 KiB\n15:00;4;0;\n15:01;5;1 s;\n", "b.csv", "14:20,9\n")
	s := mustParse(t, "day/s.yaml", hour+"start: 14:00\nload: {writes: a.csv}\n"+
		"observed: {replicationLag: {file: a.csv, column: lag}, diskUsed: {file: a.csv, column: used}, writable: {data: \"14:01,50%\"}}")
	resolved, _ := s.Resolved.MarshalJSON()
	for _, s := range []*spec.Scenario{s, mustParse(t, "elsewhere/s.json", string(resolved))} {
		same(t, s.Load[0].Samples, "[{0s 2.5} {1h 4}]")
		same(t, s.Observed, "[{writable data, 2 [{1m 0.5}]} {replicationLag a.csv, lag [{10m 0.25} {1h 0}]} {diskUsed a.csv, used [{10m 1536}]}]")
	}
	same(t, mustParse(t, "day/s.json", string(resolved), "load.writes.file=b.csv").Load[0].Samples, "[{20m 9}]")
}

func TestTheMostSamplesStillRevise(t *testing.T) {
	lessontest.Slow(t)
	rows := func(n int) string {
		var b strings.Builder
		b.WriteString("seconds,used\n")
		for i := range n {
			fmt.Fprintf(&b, "%d,%d.25\n", i, 10+i%80)
		}
		return b.String()
	}
	inFolder(t, "a.csv", rows(65_000), "b.csv", rows(86_400))
	const day = "duration: 1d\ncontrollers: [operator]\nobserved: {diskUsage: a.csv}"
	s := mustParse(t, "a.yaml", day)
	r := &record.Recording{Scenario: record.JSON{Source: s.Resolved}, Lanes: []record.Lane{{Name: "operator"}}}
	text, err := spec.Revise(r, spec.Revision{Action: "deletePod", Options: "{}", At: record.Time(time.Hour)})
	if err != nil {
		t.Fatal(err)
	}
	same(t, len(mustParse(t, "a.yaml", text).Observed[0].Samples), "65000")
	if _, err := spec.Parse("a.yaml", []byte(day), spec.Options{Set: []string{"observed.diskUsage=b.csv"}}); err == nil || !strings.Contains(err.Error(), "86400 samples in all") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestADraftFindsItsFilesFromItsOwnFolder(t *testing.T) {
	inFolder(t, "day/é.csv", "time,writes,connections\n0s,1,2\n")
	text := hour + "load: {writes: é.csv, connections: {file: &f 'é.csv'}}  # both\nobserved:\n  connections: *f\n"
	for folder, want := range map[string]string{
		"day": text,
		".":   hour + "load: {writes: \"day/é.csv\", connections: {file: &f \"day/é.csv\"}}  # both\nobserved:\n  connections: *f\n",
	} {
		draft, err := spec.Draft("day/s.yaml", []byte(text), folder)
		if err != nil {
			t.Fatal(err)
		}
		same(t, draft, want)
	}
}
