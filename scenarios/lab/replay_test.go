package lab_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// The replay sees only the events. The signals and the reads come from the
// running model by another way, so each is a check on the other.
func TestAReplayAgreesWithTheModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := draw(t)
		r := run(t, d.String())
		for i := range r.Lanes {
			l := &r.Lanes[i]
			play := replay.New(l)
			for j := range l.Events {
				e := &l.Events[j]
				if s := play.Seek(play.Cursor(e)); e.Type == record.Read && e.Reason == record.FromCache && !slices.Equal(versionsOf(s.Cache, e.Kind), e.Read.Versions) {
					t.Fatalf("%s read %v at event %d, and the replayed cache has %v\n%s", l.Name, e.Read.Versions, e.ID, versionsOf(s.Cache, e.Kind), d)
				}
				checkInFlight(t, l, e, new(play.Seek(play.Cursor(e))), d)
				s := play.Seek(replay.After(e.At))
				active := slices.DeleteFunc(s.Store, func(v *record.Version) bool { return v.Owner == 0 || v.Terminating })
				depth := len(s.Waiting) + len(slices.DeleteFunc(s.Keys, func(k replay.Key) bool { return !k.Due }))
				if float64(len(active)) != r.Series(l, "replicas").At(e.At) || float64(depth) != r.Series(l, "queueDepth").At(e.At) {
					t.Fatalf("%s at %s: the replay has %d Pods and %d queued\n%s", l.Name, e.At.Exact(), len(active), depth, d)
				}
			}
		}
	})
}

// checkInFlight checks that a change which arrives well after an event, and was
// made before it, is in flight then unless a watch is still to be opened.
func checkInFlight(t *rapid.T, l *record.Lane, e *record.Event, s *replay.State, d drawnScenario) {
	for _, next := range l.Events[e.ID:min(int(e.ID)+20, len(l.Events))] {
		if next.Type == record.WatchOn {
			return
		}
		onItsWay := next.Type == record.Cache && next.Reason == record.Watched && next.At-next.Wait < e.At && next.At-e.At > record.FromSeconds(1)
		if onItsWay && !slices.ContainsFunc(s.InFlight, func(c *record.Event) bool { return c.Version == next.Version }) {
			t.Fatalf("%s: version %d arrives at event %d, and is not in flight at event %d\n%s", l.Name, next.Version, next.ID, e.ID, d)
		}
	}
}

// While the API server is down a kubelet cannot report that Postgres is up, so
// only then may more Pods serve than the replay shows as truly ready.
func TestAReplayKnowsWhichReadyPodsAreDead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := draw(t)
		r, outage := run(t, d.String()), strings.Contains(d.String(), "apiOutage")
		l := &r.Lanes[0]
		play := replay.New(l)
		for _, e := range l.Events {
			s := play.Seek(replay.After(e.At))
			up := float64(len(slices.DeleteFunc(play.EntitiesIn(&s), func(e record.Snapshot) bool {
				return e.Kind.Signal != "replicas" || e.Phase != record.Running
			})))
			if serving := r.Series(l, "serving").At(e.At); up > serving || up < serving && !outage {
				t.Fatalf("at %s the replay has %v Pods up, and %v serve\n%s", e.At.Exact(), up, serving, d)
			}
		}
	})
}

func versionsOf(objects []*record.Version, kind string) (versions []int64) {
	for _, v := range objects {
		if v.Kind == kind {
			versions = append(versions, v.ResourceVersion)
		}
	}
	return versions
}

func TestAnythingCanBeAskedWhy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := draw(t)
		r := run(t, d.String(), "signal="+oneOf(t, "signal", "replicas", "replicas", "ready", "serving", "seen"))
		for i := range r.Lanes {
			l := &r.Lanes[i]
			answers := diagnosis.Of(r, l).Explain()
			if l.Summary.Verdict == record.Failed && answers == nil {
				t.Fatalf("%s failed, and there is no explanation\n%s", l.Name, d)
			}
			for range 10 {
				e := &l.Events[rapid.IntRange(0, len(l.Events)-1).Draw(t, "event")]
				answers = slices.Concat(answers, diagnosis.Of(r, l).ExplainEvent(e), diagnosis.Of(r, l).ExplainOpen(e.At, e.ID), diagnosis.Of(r, l).ExplainAt(e.At+1))
			}
			for _, x := range answers {
				broken := func(k diagnosis.Link) bool {
					return len(k.Text) < 10 || strings.Contains(k.Text, "%!") || !strings.HasSuffix(k.Text, ".")
				}
				if len(x.Links) == 0 || slices.ContainsFunc(x.Links, broken) {
					t.Fatalf("%s: %+v\n%s", l.Name, x, d)
				}
			}
		}
	})
}
