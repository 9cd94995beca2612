package replay_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

const second = record.Time(time.Second)

// lane numbers some events, and has the controller "it" do those that no one else does.
func lane(events ...record.Event) *record.Lane {
	for i := range events {
		if events[i].ID = record.ID(i + 1); events[i].Actor == "" {
			events[i].Actor = "it"
		}
	}
	return &record.Lane{Name: "it", End: record.Never, Events: events}
}

func TestOnlyPodsAreCountedAndOnlyTheClusterIsTheSpec(t *testing.T) {
	const claim = "PersistentVolumeClaim"
	l := lane(
		record.Event{Type: record.Reconcile},
		record.Event{Type: record.Read, Pass: 1, Verb: "list", Kind: record.PodKind, Read: &record.Reading{}},
		record.Event{Type: record.Read, Pass: 1, Verb: "get", Kind: "Lease", Read: &record.Reading{Versions: []int64{1}}},
		record.Event{Type: record.Read, Pass: 1, Verb: "list", Kind: claim, Read: &record.Reading{}},
		record.Event{Type: record.Call, Pass: 1, Verb: "create", Kind: claim},
		record.Event{Type: record.Change, Verb: record.Added, Kind: claim, Version: 3},
		record.Event{Type: record.Call, Pass: 1, Verb: "create", Kind: record.PodKind},
		record.Event{Type: record.Change, Verb: record.Added, Kind: record.PodKind, Version: 4},
	)
	l.Versions = []record.Version{
		{ResourceVersion: 1, UID: 1, Kind: "Lease"}, {ResourceVersion: 2, UID: 2, Kind: record.SpecKind},
		{ResourceVersion: 3, UID: 3, Kind: claim, Owner: 2}, {ResourceVersion: 4, UID: 4, Kind: record.PodKind, Owner: 2},
	}
	s := replay.New(l).Seek(replay.After(0))
	if !s.Spec.IsSpec() || s.Count.ID != 2 || s.Made != 1 || s.Calls != (replay.Calls{Creates: 1, Others: 1}) {
		t.Errorf("the spec is a %s, the count is event %d, it made %d Pods, and its calls are %+v", s.Spec.Kind, s.Count.ID, s.Made, s.Calls)
	}
}

func TestAnswersEndWithTheReconcileAndACommandOutlastsIt(t *testing.T) {
	r := replay.New(lane(
		record.Event{Type: record.Reconcile},
		record.Event{Type: record.Read, Pass: 1, Verb: "get", Peer: "db-0", Read: &record.Reading{}},
		record.Event{Type: record.Read, Actor: "another", Verb: "get", Peer: "db-0", Read: &record.Reading{}},
		record.Event{Type: record.Reply, Pass: 1, Verb: "get", Peer: "db-0", Error: "no answer"},
		record.Event{Type: record.Call, Pass: 1, Verb: "patch", Kind: record.SpecKind},
		record.Event{Type: record.Call, Pass: 1, Verb: "promote", Peer: "db-0"},
		record.Event{Type: record.Reply, Pass: 1, Verb: "promote", Peer: "db-0"},
		record.Event{At: second, Type: record.Reconcile},
		record.Event{At: 2 * second, Type: record.Start},
	))
	ids := func(events []*record.Event) (list []record.ID) {
		for _, e := range events {
			list = append(list, e.ID)
		}
		return list
	}
	for at, want := range []string{"[2 4] [6] [5]", "[] [6] [5]"} {
		s := r.Seek(replay.After(record.Time(at) * second))
		if got := fmt.Sprint(ids(slices.DeleteFunc(r.Steps(&s), func(e *record.Event) bool { return !replay.IsAnswer(e) })), ids(r.Writes(s.Told)), ids(r.Writes(s.Wrote))); got != want {
			t.Errorf("at %ds: got %s, want %s", at, got, want)
		}
	}
	if s := r.Seek(replay.After(2 * second)); s.Told != nil || s.Wrote != nil {
		t.Error("a restart remembers its last command")
	}
}

func TestInstancesAreAsTheWholeDatabaseGivesThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var events []record.Event
		d, now := new(record.Database), record.Time(0)
		for i := range rapid.IntRange(100, 200).Draw(t, "entries") {
			now += record.Time(rapid.IntRange(0, 1).Draw(t, "wait")) * second
			events = append(events, record.Event{At: now, Type: record.Plant})
			d.Instances = append(d.Instances, record.Instance{
				At: now, After: record.ID(i + 1), Name: fmt.Sprint("db-", rapid.IntRange(0, 9).Draw(t, "name")),
				Role: rapid.SampledFrom([]record.Role{record.Primary, record.Standby, record.Gone}).Draw(t, "role"),
				Used: record.Ramp{Value: float64(i), Slope: 0.1},
			})
		}
		l := lane(events...)
		l.Database = d
		r := replay.New(l)
		for i := range l.Events {
			s := r.Seek(r.Cursor(&l.Events[i]))
			got, want := map[string]record.Instance{}, d.At(s.Now, record.ID(s.Position))
			for _, instance := range r.Instances(&s) {
				got[instance.Name] = instance
			}
			for _, w := range want {
				if g := got[w.Name]; len(got) != len(want) || g.After != w.After || math.Abs(g.Used.Value-w.Used.Value) > 1e-6 {
					t.Fatalf("after event %d: got %+v, want %+v", i+1, got, want)
				}
			}
		}
	})
}

func TestAnOutageBeginsAndEndsWithItsEvents(t *testing.T) {
	l := lane(record.Event{At: second}, record.Event{At: second}, record.Event{At: 3 * second}, record.Event{At: 3 * second})
	l.Database = &record.Database{Outages: []record.Downtime{{From: second, Began: 2, To: 3 * second, Ended: 4}}}
	r := replay.New(l)
	for i, want := range []bool{false, true, true, false} {
		if s := r.Seek(r.Cursor(&l.Events[i])); (r.Outage(&s) != nil) != want {
			t.Errorf("after event %d: in an outage is %v", i+1, !want)
		}
	}
}

func TestEntitiesAreAsTheWholeLaneGivesThem(t *testing.T) {
	kind := &record.EntityKind{Name: "widget", Display: record.AsMarks}
	rapid.Check(t, func(t *rapid.T) {
		l := lane(make([]record.Event, 600)...)
		b, now := record.NewBuilder(l), record.Time(0)
		for i := range l.Events {
			now += record.Time(rapid.IntRange(0, 1).Draw(t, "wait")) * second
			l.Events[i].At = now
			name, phase := fmt.Sprint("w", i/2-rapid.IntRange(0, 8).Draw(t, "age")), rapid.SampledFrom([]record.Phase{record.Running, record.Absent}).Draw(t, "phase")
			b.Show(record.Instant{At: now, After: l.Events[i].ID}, kind, name, record.Condition{Phase: phase})
		}
		r := replay.New(l)
		for i := 0; i < len(l.Events); i += 7 {
			s := r.Seek(r.Cursor(&l.Events[i]))
			got, want := r.EntitiesIn(&s), l.EntitiesAt(record.Instant{At: s.Now, After: l.Events[i].ID})
			if !slices.EqualFunc(got, want, func(a, b record.Snapshot) bool { return a.Name == b.Name && a.EntityState == b.EntityState }) {
				t.Fatalf("after event %d: got %d entities, want %d", i+1, len(got), len(want))
			}
		}
	})
}
