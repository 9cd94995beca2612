package lab_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

// alive counts the objects of a kind at the end, and those of them made after time 0.
func alive(l *record.Lane, kind string) (all, young int) {
	born := map[int64]record.Time{}
	for _, v := range l.Versions {
		if _, known := born[v.UID]; v.Kind == kind && v.Gone {
			delete(born, v.UID)
		} else if v.Kind == kind && !known {
			born[v.UID] = v.At
		}
	}
	for _, at := range born {
		all++
		if at > 0 {
			young++
		}
	}
	return all, young
}

const database = `
duration: 10m
cluster: {replicas: 3, storage: 10Gi}
controllers: [%s]
timeline: [%s]`

func TestADeletedDatabaseStopsAndLosesNothingThatWasWanted(t *testing.T) {
	for _, controller := range []string{"operator", "watchdog", "edge", "janitor"} {
		for propagation, left := range map[string]int{"background": 0, "foreground": 0, "orphan": 3} {
			if controller == "janitor" && propagation == "orphan" {
				continue // whether it or the collector comes first is a race
			}
			t.Run(controller+" "+propagation, func(t *testing.T) {
				r := run(t, fmt.Sprintf(database, controller, "{at: 12s, deleteCluster: "+propagation+"}"))
				l := &r.Lanes[0]
				for _, kind := range []string{"Pod", "PersistentVolumeClaim", "PersistentVolume"} {
					all, _ := alive(l, kind)
					equal(t, kind, all, left)
				}
				equal(t, "serving", metric(r, "serving.final"), float64(left))
				equal(t, "writable", metric(r, "writable.final"), float64(left/3))
				equal(t, "harm, or work", metric(r, "lostWrites")+metric(r, "downtime")+metric(r, "failovers")+metric(r, "creates")+metric(r, "errors"), 0)
				equal(t, "broken", fmt.Sprint(l.Broken()), map[int]string{0: "[]", 3: "[converges]"}[left])
			})
		}
	}
}

func TestADatabaseIsMadeAgainUnderItsName(t *testing.T) {
	for _, controller := range []string{"operator", "{type: operator, snapshot: per-step}", "watchdog", "edge"} {
		for propagation, newVolumes := range map[string]int{"background": 3, "foreground": 3, "orphan": 0} {
			for _, again := range []string{"12s", "12.5s", "1m"} {
				if again != "1m" && propagation == "foreground" || again == "12s" && (propagation == "orphan" || controller == "edge") {
					continue // the name is still taken; or edge gets its one event while the Service's is
				}
				t.Run(controller+" "+propagation+" "+again, func(t *testing.T) {
					r := run(t, fmt.Sprintf(database, controller, "{at: 12s, deleteCluster: "+propagation+"}, {at: "+again+", createCluster: {}}"))
					all, young := alive(&r.Lanes[0], "PersistentVolumeClaim")
					equal(t, "claims, and new ones", [2]int{all, young}, [2]int{3, newVolumes})
					equal(t, "healthy and serving", [2]float64{metric(r, "healthy.final"), metric(r, "serving.final")}, [2]float64{3, 3})
					equal(t, "harm", metric(r, "lostWrites")+metric(r, "downtime")+metric(r, "failovers"), 0)
					equal(t, "broken", fmt.Sprint(r.Lanes[0].Broken()), "[]")
				})
			}
		}
	}
}

func TestAnAdoptedDatabaseKeepsThePrimaryThatItFailedOverTo(t *testing.T) {
	r := run(t, fmt.Sprintf(database, "operator", `{at: 10s, killPostgres: {target: primary, for: 40s}}, {at: 4m, deleteCluster: orphan}, {at: 5m, createCluster: {}}`))
	now := r.Lanes[0].EntitiesAt(record.EndOf(r.Duration))
	equal(t, "failovers", metric(r, "failovers"), 1)
	equal(t, "the primary", now[slices.IndexFunc(now, func(s record.Snapshot) bool { return s.Role == "primary" })].Name, "db-1")
	equal(t, "healthy", metric(r, "healthy.final"), 3)
}

func TestTheSecondDatabaseOfANameCanLoseWritesToo(t *testing.T) {
	const history = `{at: 10s, deleteCluster: {}}, {at: 20s, createCluster: {}}, {at: 4m, slowReplica: {count: 2, lag: 30s}}, {at: 5m, failNode: primary}`
	if lost := metric(run(t, fmt.Sprintf(database, "operator", history)), "lostWrites"); lost < 2990 || lost > 3010 {
		t.Errorf("%v writes were lost, want 30s of 100 a second", lost)
	}
}

func TestScalingDownLosesNoVolume(t *testing.T) {
	r := run(t, fmt.Sprintf(database, "operator", "{at: 10s, set: {replicas: 1}}"))
	all, _ := alive(&r.Lanes[0], "PersistentVolumeClaim")
	equal(t, "claims", all, 1)
	equal(t, "broken", fmt.Sprint(r.Lanes[0].Broken()), "[]")
}

// With the clusters' cache alone behind, the claims that are read are the new ones, and a precondition would pass.
func TestAJanitorSparesClaimsThatAreNewerThanTheClusterItSees(t *testing.T) {
	const history = `{at: 5s, stallWatch: {kind: PostgresCluster, for: 2m}}, {at: 10s, deleteCluster: {}}, {at: 11s, removeFinalizer: {}}, {at: 20s, createCluster: {}}`
	for by, lost := range map[string]float64{"uid": 0, "name": 3} {
		equal(t, by, metric(run(t, fmt.Sprintf(database, "{type: janitor, deleteBy: "+by+"}", history)), "lostVolumes"), lost)
	}
}
