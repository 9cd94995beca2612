package lab_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// forAnyLane checks a property on scenarios that mix parts, controller types and faults, and on
// ones that pile faults on the Pod controllers. Each has one lane, which ran to its end.
func forAnyLane(t *testing.T, check func(*rapid.T, drawnScenario, *record.Recording, *diagnosis.Diagnosis)) {
	t.Helper()
	for name, generate := range map[string]func(*rapid.T) drawnScenario{"mixed": drawMixture, "faults": draw} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			d := generate(t)
			d.lanes = d.lanes[:1]
			t.Logf("%s", d)
			if r := run(t, d.String()); r.Lanes[0].Stopped == "" {
				check(t, d, r, diagnosis.Of(r, &r.Lanes[0]))
			}
		}))
	}
}

// Faults that overlap can each hide behind another, and leaving one out moves all later random draws. So
// the facts alone cannot always tell. They must be right nine times in ten, and why must disown the rest.
func TestRemovingABlamedFaultEasesItsFinding(t *testing.T) {
	var blamed, refuted int
	forAnyLane(t, func(t *rapid.T, d drawnScenario, r *record.Recording, diagnosed *diagnosis.Diagnosis) {
		worst := diagnosed.Worst()
		if worst == nil {
			return
		}
		tested := lab.WhatIfs(r)[0]
		hasSecondCause := slices.ContainsFunc(tested, func(w lab.WhatIf) bool { return len(w.Entries) > 1 })
		for _, entry := range diagnosed.Blame(worst).Entries {
			s := parse(t, d.String())
			s.Timeline, s.MeasureFrom = slices.Delete(s.Timeline, entry-1, entry), time.Duration(r.Lanes[0].MeasuredFrom)
			eased := diagnosis.Improved(worst, &lab.Run(s, record.Off).Lanes[0])
			blamed++
			if !eased && !hasSecondCause {
				refuted++
			}
			i := slices.IndexFunc(tested, func(w lab.WhatIf) bool { return slices.Equal(w.Entries, []int{entry}) })
			if i >= 0 && eased == disowns.MatchString(tested[i].Summary) {
				t.Fatalf("eased is %t, and why says %s: %s", eased, tested[i].Change, tested[i].Summary)
			}
		}
	})
	t.Logf("%d of %d blamed faults made no difference", refuted, blamed)
	if blamed < 10 || refuted > blamed/10+1 {
		t.Errorf("%d of %d blamed faults made no difference", refuted, blamed)
	}
}

var disowns = regexp.MustCompile("^no change;| is no better;")

func TestNamedWaitsCoverEachOutageAndGap(t *testing.T) {
	forAnyLane(t, func(t *rapid.T, _ drawnScenario, r *record.Recording, d *diagnosis.Diagnosis) {
		for _, f := range d.Findings {
			var named record.Time
			at, end := f.From, f.Until(r.Lanes[0].End)
			for _, w := range f.Waits {
				if w.From != at || w.To <= w.From {
					t.Fatalf("the waits of the %s at %s have a gap or an overlap at %s", f.Name, f.From, at)
				}
				at = w.To
				if w.Code != "" && w.Holder != "" {
					named += w.To - w.From
				}
			}
			if length := end - f.From; at != end || named < length*95/100 {
				t.Fatalf("of the %s at %s, which lasted %s, %s has a holder: %+v", f.Name, f.From, length, named, f.Waits)
			}
		}
	})
}

// summarizeFindings returns the results of the first lane, which must not depend on any other lane.
func summarizeFindings(r *record.Recording) string {
	d := diagnosis.Of(r, &r.Lanes[0])
	if f := d.Worst(); f != nil {
		return fmt.Sprint(d.Verdict(), " ", f.Code, " ", f.Subject, " ", f.From, " ", f.To, " ", f.Size)
	}
	return string(d.Verdict())
}

func TestAHarmlessEntryChangesNoDiagnosis(t *testing.T) {
	forAnyLane(t, func(t *rapid.T, d drawnScenario, r *record.Recording, _ *diagnosis.Diagnosis) {
		harmless := oneOf(t, "harmless", "note: nothing happens", "dropEvents: {kind: Pod, count: 0}", "failCalls: {verb: delete, kind: Node}")
		d.timeline = append(slices.Clip(d.timeline), fmt.Sprintf("{at: %ds, %s}", rapid.IntRange(0, 239).Draw(t, "when"), harmless))
		if _, err := spec.Parse("test.yaml", []byte(d.String()), spec.Options{}); err != nil {
			return
		}
		if before, after := summarizeFindings(r), summarizeFindings(run(t, d.String())); before != after {
			t.Fatalf("%s became %s, with %s", before, after, d.timeline[len(d.timeline)-1])
		}
	})
}

func TestAnotherLaneOnTheSamePlantChangesNoDiagnosis(t *testing.T) {
	forAnyLane(t, func(t *rapid.T, d drawnScenario, r *record.Recording, _ *diagnosis.Diagnosis) {
		d.lanes = append(slices.Clip(d.lanes), drawAnyController(t, "another"))
		s, err := spec.Parse("test.yaml", []byte(d.String()), spec.Options{})
		if err != nil {
			return
		}
		// A lane may bring a part to the plant, and then it is not the same one.
		both := lab.Run(s, record.Full)
		if len(both.Lanes[0].Versions) != len(r.Lanes[0].Versions) {
			return
		}
		if before, after := summarizeFindings(r), summarizeFindings(both); before != after {
			t.Fatalf("%s became %s, beside %s", before, after, d.lanes[1])
		}
	})
}

// The signals are kept apart from the findings, so they are a second opinion.
func TestNoLaneThatEndsInHarmIsOK(t *testing.T) {
	forAnyLane(t, func(t *rapid.T, _ drawnScenario, r *record.Recording, d *diagnosis.Diagnosis) {
		l := &r.Lanes[0]
		if d.Verdict() == record.Failed {
			return
		}
		// This is longer than any Pod takes to start.
		lately := func(signal string) (least, greatest float64) {
			return r.Series(l, signal).Range(l.End-record.FromSeconds(30), l.End)
		}
		has := func(signal string) bool { return r.SignalIndex(signal) >= 0 }
		wanted, _ := lately("desired")
		_, serving := lately("serving")
		harms := map[string]bool{"a violation": len(l.Violations) > 0, "Pods that cannot serve": serving < wanted}
		if has("overloaded") {
			overloaded, _ := lately("overloaded")
			harms["an overload"] = overloaded > 0 && wanted > 0
		}
		if has("writable") && !l.IsFleet() {
			_, writable := lately("writable")
			harms["an outage"] = writable < 1 && wanted > 0
		}
		for harm, ends := range harms {
			if ends {
				t.Fatalf("it ends with %s, and is %s: %s", harm, d.Verdict(), l.Summary)
			}
		}
	})
}

func TestCausesNeverFollowTheirEffects(t *testing.T) {
	forAnyLane(t, func(t *rapid.T, _ drawnScenario, r *record.Recording, d *diagnosis.Diagnosis) {
		l := &r.Lanes[0]
		for _, e := range l.Events {
			if cause := l.Event(e.Cause); cause != nil && (cause.ID >= e.ID || cause.At > e.At) {
				t.Fatalf("event %d at %s has the cause %d at %s", e.ID, e.At, cause.ID, cause.At)
			}
		}
		for _, f := range d.Findings {
			if e := l.Event(f.Opened); e != nil && e.At > f.From && f.Harm != record.Unrest {
				t.Fatalf("the %s at %s was opened at %s", f.Name, f.From, e.At)
			}
			for _, w := range f.Waits {
				if e := l.Event(w.Cause); e != nil && e.At > w.To {
					t.Fatalf("the wait %q until %s has a cause at %s", w.What, w.To, e.At)
				}
			}
		}
		for _, x := range d.Explain() {
			if !slices.IsSortedFunc(x.Links, func(a, b diagnosis.Link) int { return int(a.At - b.At) }) {
				t.Fatalf("%q is out of order: %v", x.Question, x.Links)
			}
		}
	})
}

func TestTheTableAndWhyAgree(t *testing.T) {
	forAnyLane(t, func(t *rapid.T, d drawnScenario, r *record.Recording, _ *diagnosis.Diagnosis) {
		s := parse(t, d.String())
		table, full, unrecorded := lab.Run(s, record.Brief), lab.Run(s, record.Full), lab.Run(s, record.Off)
		if a, b := table.Lanes[0].Summary, full.Lanes[0].Summary; a != b {
			t.Fatalf("the table says %q, and why %q", a, b)
		}
		if a, b := unrecorded.Lanes[0].Summary.Verdict, r.Lanes[0].Summary.Verdict; a != b {
			t.Fatalf("it is %s with no recording, and %s with one", a, b)
		}
		if text := table.Lanes[0].Summary.String(); strings.Contains(text, "  ") || strings.HasSuffix(text, " ") {
			t.Fatalf("a word is missing from %q", text)
		}
	})
}
