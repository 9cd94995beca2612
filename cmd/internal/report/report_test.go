package report_test

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const minute = record.Time(time.Minute)

// incident is an hour from 14:00 in which one lane's disk fills, and another's does not.
func incident() *record.Recording {
	lane := func(name string, usage record.Series, gap record.Gap) record.Lane {
		return record.Lane{Name: name, Type: "operator", End: 60 * minute, Series: []record.Series{usage}, Gaps: []record.Gap{gap}}
	}
	r := &record.Recording{
		Name: "incident", Duration: 60 * minute, Clock: record.Clock{Start: new(time.Date(0, 1, 1, 14, 0, 0, 0, time.UTC))},
		Output: "diskUsage", Signals: []record.Signal{{Name: "diskUsage", Unit: decl.Percent}},
		Observed: []record.Observed{{Signal: "diskUsage", Source: "disk.csv", Samples: []record.Measurement{{Value: 50}, {At: 50 * minute, Value: 99}}}},
		Lanes: []record.Lane{
			lane("was", record.Series{{Value: 50, Slope: 1. / 60}, {At: 50 * minute, Value: 100}}, record.Gap{Mean: 0.5, Bias: 0.5, Worst: 1, At: 50 * minute}),
			lane("fix", record.Series{{Value: 50}}, record.Gap{Mean: 24.5, Bias: -24.5, Worst: -49, At: 50 * minute}),
		},
	}
	r.Lanes[0].Violations = []record.Violation{{Invariant: "disk-not-full", At: 50 * minute, Detail: "db-0 is full"}}
	r.Lanes[0].Events = []record.Event{{ID: 1, At: 50 * minute, Type: record.Plant, Actor: record.World, Text: "the disk is full"}}
	return r
}

func onPage(draw func(*term.Page, *record.Recording), r *record.Recording) func(io.Writer) error {
	return func(w io.Writer) error {
		p := term.NewPage(w)
		draw(p, r)
		return p.Flush()
	}
}

func expect(t *testing.T, write func(io.Writer) error, wants ...string) string {
	t.Helper()
	var b bytes.Buffer
	if err := write(&b); err != nil {
		t.Fatal(err)
	}
	for _, want := range wants {
		if !strings.Contains(b.String(), want) {
			t.Errorf("no %q in:\n%s", want, &b)
		}
	}
	return b.String()
}

func TestThePageGivesEachLanesGap(t *testing.T) {
	r := incident()
	expect(t, onPage(report.Page, r), "1h from 14:00", "▄▆ diskUsage   • observed", " 14:30 ", `
  diskUsage against 2 observed samples from disk.csv:
    was  0.5 points off on average; at worst 1 point high, at 14:50
    fix  24.5 points off on average; at worst 49 points low, at 14:50
`)
	r.Lanes[0].Name, r.Observed[0].Source = strings.Repeat("長", 30), "\x1b[2J"+strings.Repeat("x", 200)
	for line := range strings.SplitSeq(expect(t, onPage(report.Page, r)), "\n") {
		if term.Width(line) > term.Columns || term.Clean(line) != line {
			t.Errorf("too wide, or not plain text: %q", line)
		}
	}
}

func TestProgramsGetTheStartAndTheGaps(t *testing.T) {
	r := incident()
	write := func(w io.Writer) error { return report.JSON(w, r) }
	expect(t, write, `"start":"14:00:00"`,
		`"observed":[{"signal":"diskUsage","source":"disk.csv","samples":2,"mean":24.5,"bias":-24.5,"worst":-49,"at":3000}]`)
	r.Start = new(time.Date(2026, 3, 4, 14, 0, 0, 0, time.FixedZone("", 3600)))
	expect(t, write, `"start":"2026-03-04T14:00:00+01:00"`)
}

func TestInstantsAreClockTimes(t *testing.T) {
	expect(t, onPage(report.Trace, incident()), "14:50:00.0000  world  the disk is full")
	expect(t, func(w io.Writer) error { return report.JUnit(w, []*record.Recording{incident()}) }, "violated at 14:50:00: db-0 is full")
}

func TestRunsWithDifferentSignalsShareOneCSV(t *testing.T) {
	pods := &record.Recording{
		Name: "pods", Signals: []record.Signal{{Name: "replicas"}},
		Lanes: []record.Lane{{Name: "edge", End: minute, Series: []record.Series{{{Value: 3}}}}},
	}
	expect(t, func(w io.Writer) error { return report.CSV(w, []*record.Recording{pods, incident()}) },
		"time,scenario,lane,replicas,diskUsage\n0,pods,edge,3,\n60,pods,edge,3,\n0,incident,was,,50\n3000,incident,was,,100\n")
}

func TestWhatDiffersOnlyByLaneIsSaidOnce(t *testing.T) {
	r := incident()
	r.Timeline = []record.Entry{
		{What: "a node dies", Lanes: []string{"was"}}, {What: "a node dies", Lanes: []string{"fix"}},
		{What: "it crashes", When: "just after its stop", Lanes: []string{"was"}}, {What: "it crashes", When: "just after its swap", Lanes: []string{"fix"}},
	}
	r.Lanes[0].Firings = []record.Firing{{Count: 1, First: minute}, {}, {Count: 1, First: 2 * minute}, {}}
	r.Lanes[1].Firings = []record.Firing{{}, {Count: 1, First: minute}, {}, {Count: 1, First: 3 * minute}}
	expect(t, onPage(report.Page, r), `
  14:01  a node dies (in was and fix)
  14:02  it crashes (just after its stop; in was)
  14:03  the same (just after its swap; in fix)
`)
}
