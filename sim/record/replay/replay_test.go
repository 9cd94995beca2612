package replay_test

import (
	"fmt"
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
		events[i].ID = record.ID(i + 1)
		if events[i].Actor == "" {
			events[i].Actor = "it"
		}
	}
	return &record.Lane{Name: "it", End: record.Never, Events: events}
}

func TestAnswersEndWithTheReconcileAndACommandOutlastsIt(t *testing.T) {
	r := replay.New(lane(
		record.Event{Type: record.Reconcile},
		record.Event{Type: record.Read, Reconcile: 1, Verb: "get", Peer: "db-0", Read: &record.Reading{}},
		record.Event{Type: record.Read, Actor: "another", Verb: "get", Peer: "db-0", Read: &record.Reading{}},
		record.Event{Type: record.Reply, Reconcile: 1, Verb: "get", Peer: "db-0", Error: "no answer"},
		record.Event{Type: record.Call, Reconcile: 1, Verb: "patch", Kind: "Widget"},
		record.Event{Type: record.Call, Reconcile: 1, Verb: "promote", Peer: "db-0"},
		record.Event{Type: record.Reply, Reconcile: 1, Verb: "promote", Peer: "db-0"},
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
		if got := fmt.Sprint(ids(slices.DeleteFunc(r.Steps(&s), func(e *record.Event) bool { return !replay.IsAnswer(e) })), ids(r.Writes(s.LastCommand)), ids(r.Writes(s.LastWrite))); got != want {
			t.Errorf("at %ds: got %s, want %s", at, got, want)
		}
	}
	if s := r.Seek(replay.After(2 * second)); s.LastCommand != nil || s.LastWrite != nil {
		t.Error("a restart remembers its last command")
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
