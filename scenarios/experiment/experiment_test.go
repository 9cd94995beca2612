package experiment_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/experiment"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func baseOf(t *testing.T, lessonOrText string) *experiment.Base {
	t.Helper()
	_, text, ok := scenarios.Lesson(lessonOrText)
	if !ok {
		text = []byte(lessonOrText)
	}
	s, err := spec.Parse("s.yaml", text, spec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	base, err := experiment.Of(lab.Describe(s))
	if err != nil {
		t.Fatal(err)
	}
	return base
}

func run(t *testing.T, base *experiment.Base, x ...experiment.Change) (*experiment.Trial, *record.Recording) {
	t.Helper()
	trial, err := base.Apply(x)
	if err != nil {
		t.Fatalf("%s: %v", experiment.Experiment(x), err)
	}
	return trial, lab.Run(trial.Scenario, record.Full)
}

func TestTheTextFormKeepsEveryChange(t *testing.T) {
	x := experiment.Experiment{
		{Set: "title=a;b 100% @c"},
		{Action: "partition", Options: `{cut: "a;b", for: 10%}`, At: record.Time(61*time.Second + 1), Lanes: []string{"a/b c", "d;é"}},
		{Action: "rollBack"},
	}
	got, err := experiment.Parse(x.String())
	if err != nil || !reflect.DeepEqual(got, x) {
		t.Errorf("%s reads as %+v, %v", x, got, err)
	}
	for _, bad := range []string{"nonsense", "a=1;", "@soon deletePod", "@1s", "a=%zz", strings.Repeat("a=1;", 600) + "a=1"} {
		if _, err := experiment.Parse(bad); err == nil {
			t.Errorf("%.20q was accepted", bad)
		}
	}
}

func TestADragIsOneChange(t *testing.T) {
	x := experiment.Experiment{}.Slide("a", "2", "1").Slide("a", "3", "1").Slide("b", "5", "4").Slide("a", "1", "1")
	if got := x.String(); got != "a=3;b=5;a=1" {
		t.Errorf("got %s", got)
	}
	if got := x.Slide("a", "3", "1").Undo().Slide("a", "1", "1").String(); got != "" {
		t.Errorf("after moving back, got %s", got)
	}
}

func TestAnExperimentCannotNameAFileOrLiftALimit(t *testing.T) {
	script := filepath.Join(t.TempDir(), "other.star")
	if err := os.WriteFile(script, []byte("def reconcile(ctx, key):\n    pass\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	base := baseOf(t, "duration: 1m\ncontrollers: [level, {name: mine, source: \"def reconcile(ctx, key):\\n  pass\"}]")
	for text, want := range map[string]string{
		"controllers.mine.file=" + script:             "cannot refer to a file",
		"controllers=[" + script + "]":                "cannot refer to a file",
		"invariants.mine.file=" + script:              "cannot refer to a file",
		"observed.replicas=" + script:                 "cannot refer to a file",
		"eventLimit=1000000000":                       "cannot raise eventLimit",
		"@1s note hello":                              "there is no action",
		"@1s deletePod {}, skip: true":                "not the options of one action",
		"@1s/nobody deletePod {}":                     "nobody",
		"controllers=[{type: hpa, manifest: go.mod}]": "cannot refer to a file",
	} {
		x, err := experiment.Parse(text)
		if err == nil {
			_, err = base.Apply(x)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestTheFileGivesTheSameRun(t *testing.T) {
	trial, want := run(t, baseOf(t, "double-create"),
		experiment.Change{Action: "deletePod", Options: "{target: random}", At: record.Time(25 * time.Second)},
		experiment.Change{Set: "api.watchDelay.Pod=1500ms"})
	text, err := trial.File()
	if err != nil {
		t.Fatal(err)
	}
	s, err := spec.Parse("saved.yaml", []byte(text), spec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, l := range lab.Run(s, record.Full).Lanes {
		if !reflect.DeepEqual(l.Events, want.Lanes[i].Events) || len(l.Expectations) > 0 {
			t.Errorf("%s differs, or still has its expect", l.Name)
		}
	}
	if got := trial.Describe(0); got != "At 25s a random Pod is deleted." {
		t.Errorf("got %q", got)
	}
}

// Several events and calls are in flight together here, and the workers' calls share an instant.
const busy = `
duration: 1m
cluster: {replicas: 1}
api: {latency: 100ms, watchDelay: {Pod: 2s}}
controllers: [{name: a, type: cached, guard: expectations}, {name: b, type: level}]
timeline: [{at: 5s, set: {replicas: 5}}]
`

func find(l *record.Lane, is func(*record.Event) bool) (found []record.Event) {
	for i := range l.Events {
		if is(&l.Events[i]) {
			found = append(found, l.Events[i])
		}
	}
	return found
}

func offerOf(t *testing.T, offers []spec.Offer, action string) experiment.Change {
	t.Helper()
	i := slices.IndexFunc(offers, func(o spec.Offer) bool { return o.Action == action })
	if i < 0 {
		t.Fatalf("%s is not among %v", action, offers)
	}
	return offers[i].Revision
}

func TestDroppingAnEventHitsThatEvent(t *testing.T) {
	base := baseOf(t, busy)
	trial, before := run(t, base)
	changes := find(&before.Lanes[0], func(e *record.Event) bool { return e.Type == record.Change && e.Kind == "Pod" })
	for _, change := range changes[:6] {
		// The second cursor is after the event's arrival, when a viewer still shows it.
		for _, cursor := range []record.Time{change.At + 1, change.At + record.Time(3*time.Second)} {
			_, after := run(t, base, offerOf(t, trial.Offers(before, 0, experiment.Target{Event: change.ID}, cursor), "dropEvents"))
			isDrop := func(e *record.Event) bool { return e.Type == record.Drop }
			drops := find(&after.Lanes[0], isDrop)
			if len(drops) != 1 || drops[0].Version != change.Version || len(find(&after.Lanes[1], isDrop)) > 0 {
				t.Errorf("picked version %d at %s, and dropped %+v", change.Version, cursor, drops)
			}
		}
	}
}

func TestFailingACallHitsThatCall(t *testing.T) {
	base := baseOf(t, strings.Replace(busy, "{name: a, type: cached, guard: expectations}", "{name: a, type: level, copies: 3, leaderElection: off}", 1))
	trial, before := run(t, base)
	isCall := func(e *record.Event) bool { return e.Type == record.Call }
	calls := find(&before.Lanes[0], isCall)[:15]
	var together experiment.Experiment
	for _, call := range calls {
		change := offerOf(t, trial.Offers(before, 0, experiment.Target{Event: call.ID}, call.At+1), "failCalls")
		_, after := run(t, base, change)
		failed := find(&after.Lanes[0], func(e *record.Event) bool { return e.Type == record.Reply && e.Fault != 0 })
		if len(failed) != 1 || failed[0].Actor != call.Actor || failed[0].At != call.At+call.Wait {
			t.Errorf("picked %+v, and failed %+v", call, failed)
		}
		if call.At == calls[0].At {
			together = together.With(change)
		}
	}
	_, after := run(t, base, together...)
	failed := find(&after.Lanes[0], func(e *record.Event) bool { return e.Fault != 0 && e.At == calls[0].At+calls[0].Wait })
	if len(together) < 2 || len(failed) != len(together) {
		t.Errorf("picked %d calls of one instant, and %d failed", len(together), len(failed))
	}
}

func TestEveryOfferOnAnEntityOrLinkHits(t *testing.T) {
	const declared = "duration: 1m\nkinds: [Order]\nobjects: [{kind: Order, name: web}, {kind: Order, name: web, namespace: shop}]\n" +
		"controllers: [{name: mine, source: \"controller(reconciles = 'Order')\\ndef reconcile(ctx, key):\\n  pass\"}]"
	for lesson, want := range map[string][]string{
		"split-brain":     {"apiOutage", "breakWatch", "crashController", "deletePod", "failNode", "killPostgres", "partition", "pauseController", "slowReplica", "stallWatch"},
		"leaked-resource": {"deleteResource"},
		declared:          {"deleteCustom"},
	} {
		base := baseOf(t, lesson)
		trial, r := run(t, base)
		at := r.Duration / 50
		var targets []experiment.Target
		for _, e := range r.Lanes[0].EntitiesAt(record.EndOf(at)) {
			targets = append(targets, experiment.Target{Kind: e.Kind.Name, Name: e.Name})
		}
		for _, link := range r.Lanes[0].LinksAt(record.EndOf(at)) {
			targets = append(targets, experiment.Target{Kind: link.From.Kind, Name: link.From.Name, To: link.To})
		}
		tried := map[string]bool{}
		for _, target := range targets {
			for _, offer := range trial.Offers(r, 0, target, at) {
				want = slices.DeleteFunc(want, func(action string) bool { return action == offer.Action })
				key := target.Kind + target.To.Kind + offer.Action
				if tried[key] && lesson != declared {
					continue
				}
				tried[key] = true
				_, after := run(t, base, offer.Revision)
				if hits := after.Lanes[0].Firings[len(after.Timeline)-1].Hits; hits != 1 {
					t.Errorf("%.20s: %q on %v hit %d things", lesson, offer.What, target, hits)
				}
			}
		}
		if len(want) > 0 {
			t.Errorf("%.20s: nothing offers %v", lesson, want)
		}
	}
}
