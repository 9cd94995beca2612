package lab_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

func recordLesson(t *testing.T, name string) *record.Recording {
	t.Helper()
	s, err := scenarios.Parse(name)
	if err != nil {
		t.Fatal(err)
	}
	return lab.Run(s, record.Full)
}

func endOf(d time.Duration) record.Instant { return record.EndOf(record.Time(d)) }

// conditions describes the entities of a kind at a time.
func conditions(l *record.Lane, kind string, at time.Duration) string {
	var all []string
	for _, s := range l.EntitiesAt(endOf(at)) {
		if s.Kind.Name == kind {
			all = append(all, strings.TrimSpace(fmt.Sprint(s.Name, " ", s.Words(), " ", s.Health)))
		}
	}
	return strings.Join(all, "; ")
}

// The signals are counted by the observers and the entities are published by the parts, so each checks the other.
func TestEntitiesAgreeWithTheSignals(t *testing.T) {
	lessontest.Slow(t)
	counts := map[string]func(record.Snapshot) bool{
		"replicas": func(s record.Snapshot) bool { return s.Kind.Name == "Pod" && s.Phase != record.Stopping },
		"ready": func(s record.Snapshot) bool {
			return s.Kind.Name == "Pod" && (s.Phase == record.Running || s.Misreported)
		},
		"primaries":  func(s record.Snapshot) bool { return s.Role == "primary" },
		"resources":  func(s record.Snapshot) bool { return s.Kind.Name == "resource" },
		"unrecorded": func(s record.Snapshot) bool { return s.Kind.Name == "resource" && s.Health == record.Warning },
	}
	for _, name := range append(lessontest.Names(), "saga", "self-healing") {
		saved, err := upgrade.Decode(encode(t, recordLesson(t, name)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for i := range saved.Lanes {
			l := &saved.Lanes[i]
			for signal, counted := range counts {
				for _, p := range saved.Series(l, signal) {
					entities := slices.DeleteFunc(l.EntitiesAt(record.EndOf(p.At)), func(s record.Snapshot) bool { return !counted(s) })
					if want := saved.Series(l, signal).At(p.At); !l.IsFleet() && float64(len(entities)) != want {
						t.Fatalf("%s, %s: at %s %s is %v, and there are %d such entities", name, l.Name, p.At, signal, want, len(entities))
					}
				}
			}
		}
	}
}

func TestEffectsAddUpToTheCount(t *testing.T) {
	for _, name := range []string{"double-create", "rolling-update", "self-healing"} {
		r := recordLesson(t, name)
		for i := range r.Lanes {
			l := &r.Lanes[i]
			count := r.Series(l, "replicas")[0].Value
			for _, e := range l.Events {
				if e.Type == record.Change && e.Signal == "replicas" {
					count += float64(e.Effect)
				}
			}
			equal(t, name+" "+l.Name, count, r.Series(l, "replicas").At(l.End))
		}
	}
}

func TestADeadNodeShowsBeforeTheStoreKnows(t *testing.T) {
	l := &run(t, `{duration: 3m, cluster: {replicas: 1}, controllers: [level], timeline: [{at: 10s, failNode: {target: node-1}}]}`).Lanes[0]
	equal(t, "before", conditions(l, "node", 9*time.Second), "node-1 Ready")
	equal(t, "in the grace period", conditions(l, "node", 30*time.Second), "node-1 dead, but still listed as Ready critical")
	equal(t, "after it", conditions(l, "node", 2*time.Minute), "node-1 dead critical")
	pod := l.EntitiesOf("Pod")[0].At(endOf(30 * time.Second))
	if !pod.Misreported || pod.Parent.Name != "node-1" {
		t.Errorf("the Pod is %+v", pod)
	}
}

func TestProcessesAndInformersAreEntities(t *testing.T) {
	l := &run(t, `{duration: 1m, controllers: [level], timeline: [{at: 10s, stallWatch: {kind: Pod, for: 5s}}, {at: 20s, crashController: {for: 10s}}]}`).Lanes[0]
	pods := l.Entity(record.Ref{Kind: "informer", Name: "Pod watch"})
	equal(t, "stalled", pods.At(endOf(14*time.Second)).State, "stalled")
	equal(t, "resumed", pods.At(endOf(15*time.Second)).State, "watching")
	equal(t, "crashed", conditions(l, "process", 25*time.Second)+conditions(l, "informer", 25*time.Second), "level down critical")
	equal(t, "restarted", conditions(l, "process", 31*time.Second), "level running")
}

func TestAFailoverMovesTheLinks(t *testing.T) {
	r := recordLesson(t, "split-brain")
	l := &r.Lanes[len(r.Lanes)-1]
	links := func(at record.Time) (all []string) {
		for _, k := range l.LinksAt(record.EndOf(at)) {
			all = append(all, k.From.Name+" "+k.Label+" "+k.To.Name)
		}
		return all
	}
	for _, want := range []string{"db-1 streams from db-0", "Service routes to db-0", "clients write to db-0"} {
		if !slices.Contains(links(0), want) {
			t.Errorf("at first there is no %q among %q", want, links(0))
		}
	}
	if last := links(l.End); slices.Contains(last, "Service routes to db-0") || !slices.Contains(last, "Service routes to db-1") {
		t.Errorf("at the end the links are %q", last)
	}
	spans := r.Spans(l)
	if spans[0].Name != "partition" || !spans[0].AppliesTo(l.Entity(record.Ref{Kind: "Postgres", Name: "db-0"})) {
		t.Errorf("the first span is %+v", spans[0])
	}
}

func TestBeliefs(t *testing.T) {
	wrong := func(r *record.Recording, l *record.Lane) (times int) {
		belief, truth := r.Belief(l, "replicas"), r.Series(l, "replicas")
		for _, e := range l.Events {
			if now := (record.Instant{At: e.At, After: e.ID}); belief.At(now).Wrong(truth.AsOf(now).Value, 0) {
				times++
			}
		}
		return times
	}
	t.Run("only a stale read is wrong", func(t *testing.T) {
		r := recordLesson(t, "double-create")
		for i := range r.Lanes {
			l := &r.Lanes[i]
			if live, overshot := !l.Loop.Cached, l.Violation("no-double-create") != nil; live && wrong(r, l) > 0 || overshot && wrong(r, l) == 0 {
				t.Errorf("%s is wrong after %d events", l.Name, wrong(r, l))
			}
		}
	})
	t.Run("a correct lane does not end in a wrong one", func(t *testing.T) {
		for _, name := range []string{"circuit-breaker", "garbage-collection", "finalizer", "rolling-update"} {
			r := recordLesson(t, name)
			for i := range r.Lanes {
				l := &r.Lanes[i]
				if b := r.Belief(l, "replicas"); b != nil && b.At(record.EndOf(l.End)).Wrong(r.Series(l, "replicas").At(l.End), 0) {
					t.Errorf("%s, %s: it ends believing %+v", name, l.Name, b.At(record.EndOf(l.End)))
				}
			}
		}
	})
	t.Run("a dropped event leaves the old spec", func(t *testing.T) {
		r := run(t, `{duration: 1m, cluster: {replicas: 1}, controllers: [edge], timeline: [{at: 5s, dropEvents: {}}, {at: 10s, set: {replicas: 3}}]}`)
		equal(t, "the spec", r.Belief(&r.Lanes[0], "desired").At(endOf(time.Minute)).Value, 1)
	})
	t.Run("a sensor is believed only by those who read it", func(t *testing.T) {
		r := recordLesson(t, "hpa-flapping")
		l := &r.Lanes[0]
		equal(t, "an autoscaler counts Pods", r.Belief(l, "replicas") != nil, false)
		equal(t, "its CPU", r.Belief(l, "utilization").At(record.EndOf(l.End)).Value, r.Series(l, "seenUtilization").At(l.End))
		aim, _ := l.Aim("utilization")
		equal(t, "it has an aim", aim > 0, true)
	})
}

func TestSignalsCarryTheirHints(t *testing.T) {
	titles := func(signals []record.Signal) (all string) {
		for _, s := range signals {
			all += s.Title() + " "
		}
		return all
	}
	equal(t, "a linear plant's dials", titles(recordLesson(t, "dead-time").Dials()), "target output control ")
	equal(t, "an autoscaler's", titles(recordLesson(t, "hpa-flapping").Dials()), "traffic needed CPU ")
	r := recordLesson(t, "leader-election")
	reconciles, _ := r.Value(&r.Lanes[0], "reconciles")
	equal(t, "the reconciles", r.Reconciles(&r.Lanes[0]), int(reconciles))
	equal(t, "the roster and the caches' age", r.Signal("acting").Roster && r.CacheAge(&r.Lanes[0]) != nil, true)
	equal(t, "a fleet's signals", titles(recordLesson(t, "workers").FleetSignals()), "clusters Pods queue API cached ")
}
