package lab_test

import (
	"strings"
	"testing"
)

func TestTheSentenceNamesTheCause(t *testing.T) {
	const lost = "{at: 10s, deletePod: {target: random}}"
	for name, c := range map[string]struct{ cluster, lane, timeline, want string }{
		"another namespace":     {"replicas: 3", "type: cached, namespaces: [other]", lost, "outside the namespaces"},
		"a pause with no end":   {"replicas: 3", "type: level", "{at: 5s, pauseController: {for: forever}}, " + lost, "frozen since 5s"},
		"a pause in a fleet":    {"count: 3", "type: level", "{at: 5s, pauseController: {for: 30s}}, " + lost, "frozen until 35s"},
		"a takeover in a fleet": {"count: 3", "type: level, copies: 2, leaderElection: true", "{at: 9s, crashController: {for: 1m}}, " + lost, "took the Lease"},
		"against the collector": {"replicas: 3", "type: edge", "{at: 10s, deleteCluster: {}}", "as fast as the garbage collector"},
		"orphans":               {"replicas: 3", "type: level", "{at: 10s, deleteCluster: {propagation: orphan}}", "orphaned"},
		"a later, separate gap": {"replicas: 1", "type: level, copies: 2", "{at: 5s, set: {replicas: 3}}, {at: 1m, deletePod: {target: random}}", "was back at 3 by 5"},
		"a later, higher spec":  {"replicas: 1", "type: level, copies: 2", "{at: 5s, set: {replicas: 3}}, {at: 1m, set: {replicas: 9}}, {at: 50s, crashController: {for: forever}}", "overshot to 5, and was back at 3 by 5"},
		"another shard's crash": {"count: 4, namespaces: 2", "type: cached, shards: 2", "{at: 5s, crashController: {for: 1m}}, {at: 10s, deletePod: {target: random, clusters: db1}}", "was answered in"},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(t, "{duration: 2m, cluster: {"+c.cluster+"}, controllers: [{"+c.lane+"}], timeline: ["+c.timeline+"]}")
			if s := r.Lanes[0].Summary; !strings.Contains(s.Outcome+"; "+s.Cause, c.want) {
				t.Errorf("got %q; %q, want %q in it", s.Outcome, s.Cause, c.want)
			}
		})
	}
}
