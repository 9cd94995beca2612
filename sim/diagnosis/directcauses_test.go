package diagnosis

import (
	"slices"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

func TestDirectCausesOfAWriteAreItsReadAndItsTrigger(t *testing.T) {
	count := &record.Reading{}
	l := record.Lane{Name: "c", Events: []record.Event{
		{ID: 1, Type: record.Action, Actor: record.World},
		{ID: 2, Type: record.Change, Actor: record.User, Cause: 1},
		{ID: 3, Type: record.Deliver, Actor: "c", Cause: 2},
		{ID: 4, Type: record.Reconcile, Actor: "c", Cause: 3, Reconcile: 4},
		{ID: 5, Type: record.Read, Actor: "c", Reconcile: 4, Kind: "Nut", Read: count},
		{ID: 6, Type: record.Read, Actor: "c", Reconcile: 4, Kind: "Bolt", Read: count},
		{ID: 7, Type: record.Call, Actor: "c", Reconcile: 4, Cause: 4, Kind: "Bolt", Verb: "create"},
		{ID: 8, Type: record.Change, Actor: "c", Cause: 7, Kind: "Bolt"},
		{ID: 9, Type: record.Read, Actor: "c", Reconcile: 4, Kind: "Bolt", Read: count},
	}}
	var got []record.ID
	for _, e := range Of(&record.Recording{}, &l).DirectCauses(l.Event(8)) {
		got = append(got, e.ID)
	}
	slices.Sort(got)
	if want := []record.ID{1, 2, 3, 4, 6, 7, 8}; !slices.Equal(got, want) {
		t.Errorf("the grounds are %v, want %v: not the count of another kind, nor a later one", got, want)
	}
}
