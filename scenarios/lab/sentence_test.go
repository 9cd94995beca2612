package lab_test

import (
	"strings"
	"testing"
)

func TestTheSentenceNamesTheCause(t *testing.T) {
	const lost = "{at: 10s, deletePod: {target: random}}"
	for name, c := range map[string]struct{ cluster, lane, timeline, want string }{
		"another namespace":     {"replicas: 3", "type: cached, namespaces: [other]", lost, "outside its namespaces"},
		"a pause with no end":   {"replicas: 3", "type: level", "{at: 5s, pauseController: {for: forever}}, " + lost, "frozen since 5s"},
		"a pause in a fleet":    {"count: 3", "type: level", "{at: 5s, pauseController: {for: 30s}}, " + lost, "frozen since 5s"},
		"a takeover in a fleet": {"count: 3", "type: level, copies: 2, leaderElection: true", "{at: 9s, crashController: {for: 1m}}, " + lost, "until the Lease had expired"},
		"against the collector": {"replicas: 3", "type: edge", "{at: 10s, deleteCluster: {}}", "as fast as the garbage collector"},
		"orphans":               {"replicas: 3", "type: level", "{at: 10s, deleteCluster: {propagation: orphan}}", "had no owner reference"},
		"a later, separate gap": {"replicas: 1", "type: level, copies: 2", "{at: 5s, set: {replicas: 3}}, {at: 1m, deletePod: {target: random}}", "took 25ms to recover"},
		"a later, higher spec":  {"replicas: 1", "type: level, copies: 2", "{at: 5s, set: {replicas: 3}}, {at: 1m, set: {replicas: 9}}, {at: 50s, crashController: {for: forever}}", "overshot to 5 Pods when the spec asked for 3, and took 25ms to recover"},
		"another shard's crash": {"count: 4, namespaces: 2", "type: cached, shards: 2", "{at: 5s, crashController: {for: 1m}}, {at: 10s, deletePod: {target: random, clusters: db1}}", "5.11s, after “for db1, a random Pod is deleted” at 10s; Postgres was starting"},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(t, "{duration: 2m, cluster: {"+c.cluster+"}, controllers: [{"+c.lane+"}], timeline: ["+c.timeline+"]}")
			if s := r.Lanes[0].Summary; !strings.Contains(s.Outcome+"; "+s.Cause, c.want) {
				t.Errorf("got %q; %q, want %q in it", s.Outcome, s.Cause, c.want)
			}
		})
	}
}
