package lab_test

import (
	"slices"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

func TestALongLaneLeavesOutOnlyIdleReconciles(t *testing.T) {
	lessontest.Slow(t)
	s := parse(t, `{duration: 30h, cluster: {replicas: 4}, traffic: {rate: 300/s}, controllers: [hpa],
  timeline: [{at: 1m, waveTraffic: {peak: 1000/s, period: 24h}}]}`)
	whole, pruned := lab.Run(s, record.Full), lab.Run(s, record.Brief)
	a, b := &whole.Lanes[0], &pruned.Lanes[0]
	if a.IdleOmitted != 0 || b.IdleOmitted < len(a.Events)/2 || len(b.Events)+b.IdleOmitted != len(a.Events) {
		t.Fatalf("of %d events, %d were kept and %d left out", len(a.Events), len(b.Events), b.IdleOmitted)
	}
	// Each write keeps the whole reconcile that made it, and what woke that.
	writes := func(l *record.Lane) (told []string) {
		for _, call := range events(l, func(e *record.Event) bool { return e.Type == record.Call && e.IsWrite() }) {
			wake := l.Event(call.Reconcile).Cause
			for _, e := range events(l, func(e *record.Event) bool { return e.ID == wake || e.Reconcile == call.Reconcile }) {
				told = append(told, e.At.Exact()+l.Describe(&e))
			}
		}
		return told
	}
	if want, got := writes(a), writes(b); len(want) < 100 || !slices.Equal(got, want) {
		t.Errorf("the reconciles that wrote have %d events, want %d", len(got), len(want))
	}
	if _, err := upgrade.Decode(encode(t, pruned)); err != nil {
		t.Error(err)
	}
}

func TestRunsThatAreKeptTogetherShareTheBudget(t *testing.T) {
	s := parse(t, `{duration: 2h, controllers: [level], timeline: [{at: 1s, every: 5s, deletePod: }]}`)
	alone := lab.Run(s, record.Full)
	equal(t, "stopped alone", alone.Lanes[0].Stopped, "")
	large := &record.Recording{Lanes: []record.Lane{{Bytes: record.Budget}}}
	after := lab.RunWatched(s, record.Full, lab.Watch{Earlier: []*record.Recording{large}})
	equal(t, "stopped after a large run", after.Lanes[0].Stopped, record.ErrTooLarge.Error())
	table := lab.RunWatched(s, record.Brief, lab.Watch{Earlier: []*record.Recording{large}})
	equal(t, "the table's metrics", slices.Equal(table.Lanes[0].Values, alone.Lanes[0].Values), true)
}
