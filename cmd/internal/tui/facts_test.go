package tui

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// toyRun is a run of a plant that loopsim does not have. A pump jams from 10s to 30s, and a tank runs low.
func toyRun() *record.Recording {
	at := record.FromSeconds
	l := record.Lane{
		Name: "keeper", End: at(60), Firings: []record.Firing{{Count: 1, First: at(10)}},
		Events: []record.Event{
			{ID: 1, At: at(10), Type: record.Action, Actor: record.World, Entry: 1, Text: "the pump jams"},
			{ID: 2, At: at(30), Type: record.Plant, Actor: "plumber", Name: "pump-1", Text: "is cleared", Cause: 1},
		},
		Series: []record.Series{{{Value: 80}}, {{Value: 80}, {At: at(10), Value: 80, Slope: -1}, {At: at(30), Value: 80}}},
		Spans:  []record.Span{{Name: "dry", Topic: "garden", Health: record.Critical, Text: "the garden gets no water", From: at(15), To: at(30)}},
		Findings: []record.Finding{{
			Code: "drought", Name: "drought", Harm: record.Hazard, Severity: record.Degrading, From: at(10), To: at(30), Opened: 1, Closed: 2, Count: 1,
			Detail: "ran low for 20s", Waits: []record.Wait{{From: at(10), To: at(30), Code: "repair", Holder: "the plumber", What: "the plumber was on the way"}},
		}},
	}
	pump := &record.EntityKind{Name: "pump", Noun: "pump", Display: record.AsRows, Gauges: []record.EntityGauge{{Name: "wear", Unit: decl.Percent}}}
	valve := &record.EntityKind{Name: "valve", Noun: "valve", Display: record.AsMarks, Order: 1}
	b, jam, cleared := record.NewBuilder(&l), record.Instant{At: at(10), After: 1}, record.Instant{At: at(30), After: 2}
	b.Show(record.Instant{}, pump, "pump-1", record.Condition{Role: "duty", State: "runs"}, record.Ramp{Value: 5})
	b.Show(jam, pump, "pump-1", record.Condition{Role: "duty", State: "is jammed", Health: record.Critical}, record.Ramp{Value: 5, Slope: 1})
	b.Show(cleared, pump, "pump-1", record.Condition{Role: "duty", State: "runs"}, record.Ramp{Value: 25})
	b.Show(record.Instant{}, valve, "inlet", record.Condition{State: "open"})
	b.Connect(jam, record.Ref{Kind: "valve", Name: "inlet"}, "feeds", record.LinkEnd{To: record.Ref{Kind: "pump", Name: "pump-1"}, Health: record.Warning})
	r := &record.Recording{
		Name: "tank", Duration: at(60), Output: "level", Timeline: []record.Entry{{Action: "jam", What: "the pump jams"}}, Lanes: []record.Lane{l},
		Signals: []record.Signal{{Name: "wanted", Unit: decl.Percent, Dial: 1}, {Name: "level", Unit: decl.Percent, Setpoint: "wanted", Smooth: true, Dial: 2}},
	}
	r.Lanes[0].Summary = diagnosis.Of(r, &r.Lanes[0]).Summarize()
	return r
}

func TestAnUnknownPartIsDrawnFromItsFacts(t *testing.T) {
	u := newUser(t, Options{Run: toyRun()}, 80, 24).at("20s")
	u.sees(`▸keeper$`, `^wanted +80%$`, `^level +70%, 10% low$`, `^pump-1 +duty! +wear 15% +is jammed$`, `^valves +● inlet$`,
		`^garden +the garden gets no water$`, `^unhealthy inlet feeds pump-1$`, `^waiting +repair \(the plumber\), 10s so far$`)
	u.keys("w").sees(`^What led to the drought at 10s\?`, `For 10s, the plumber was on the way`)
	u.keys("esc o").choose("pump pump-1").sees(`^  wear +15%, \+1%/s`, `^  link +inlet feeds pump-1 \(warning\)`)
	u.keys("esc esc right").sees(`30.0000s of`, `▸keeper !$`, `^pump-1: is cleared\.`, `^garden +normal`)
	u.keys("end").sees(`^! keeper: ran low for 20s`, `└.*▲.*!.*◆`)
}

func TestMarksAgreeWithTheVerdict(t *testing.T) {
	rank := map[record.Verdict]int{record.Degraded: 1, record.Failed: 2}
	eachLesson(t, func(t *testing.T, lesson string) {
		u := start(t, lesson).keys("end f")
		for _, k := range u.lanes {
			mark, worst := regexp.QuoteMeta(k.Summary.Verdict.Mark()), 0
			u.sees(`▸\S+ `+mark+`$`, `^`+mark+` `+regexp.QuoteMeta(k.Name)+`: `).keys("tab")
			for _, s := range k.verdicts {
				worst = max(worst, rank[s.Verdict])
			}
			if worst != rank[k.Summary.Verdict] {
				t.Errorf("%s is %s, and its time bar has %v", k.Name, k.Summary.Verdict, k.verdicts)
			}
		}
	})
}

func TestWhyTriesTheRunWithoutItsCause(t *testing.T) {
	const rerun = `^  ✓ +Without “the next PostgresCluster event is dropped”`
	start(t, "missed-event").keys("end w").sees(`^✗ edge: `).keys("end").sees(rerun)
	start(t, "missed-event").at("30s").keys("w end").sees(rerun)
	start(t, "missed-event").at("5s").keys("w end").misses("What if")
	newUser(t, Options{Run: runOf(t, "missed-event"), Quiz: true}, 80, 24).keys("d w end").misses("What if")
}

func TestARecurringFailureCostsFewSteps(t *testing.T) {
	u := start(t, `{duration: 1h, controllers: [{type: level, resync: 1s}], timeline: [{at: 1s, failCalls: {verb: create, for: forever}}, {at: 1s, set: {replicas: 2}}]}`)
	if len(u.steps) > 50 || len(u.selected().Events) < 10_000 {
		t.Errorf("%d steps in %d events", len(u.steps), len(u.selected().Events))
	}
}

func TestReleasedRecordingsCanBeSteppedThrough(t *testing.T) {
	released, _ := filepath.Glob("../../loopsim/testdata/released/*/*.recording.json")
	packed, _ := filepath.Glob("../../../sim/record/upgrade/testdata/*/*.json.gz")
	if len(released) == 0 || len(packed) == 0 {
		t.Fatalf("found %d and %d recordings", len(released), len(packed))
	}
	for _, path := range append(released, packed...) {
		data, err := os.ReadFile(path)
		if err == nil && filepath.Ext(path) == ".gz" {
			data, err = gunzip(data)
		}
		if err != nil {
			t.Fatal(err)
		}
		r, err := upgrade.Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		u := newUser(t, Options{Run: r}, 80, 24)
		for u.keys("right").notice == "" {
			u.screenText()
		}
		u.keys("end").sees(`^` + regexp.QuoteMeta(u.selected().summaryLine()[:20])).keys("w").sees(`^Why, in`)
	}
}

func gunzip(data []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

// A Deployment's two controllers share a process, so one's reconcile begins before the other's call returns.
func TestAReplyIsSeenThoughAnotherReconcileHasBegun(t *testing.T) {
	start(t, `{duration: 2m, cluster: {replicas: 3}, controllers: [deployment], timeline: [{at: 10s, killPostgres: {count: 3, for: forever}}]}`).
		at("100s").sees(`^wrote .* ago$`).misses("crash,").misses("no reply")
}
