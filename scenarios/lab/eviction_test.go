package lab_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

// A node that dies at 30s is marked NotReady at 1m20s, and its Pods are evicted 5m after it is tainted.
func TestEvictionSlowsOrStopsInAWideOutage(t *testing.T) {
	fail := func(at string, from, to int) (entries string) {
		for n := from; n <= to; n++ {
			entries += fmt.Sprintf("{at: %s, failNode: node-%d}, ", at, n)
		}
		return entries
	}
	for _, c := range []struct{ name, nodes, timeline, want string }{
		{"2 of 3 are fewer than three", "3", fail("30s", 1, 2), "6m20s 6m30s"},
		{"3 of 6 are under 55%", "6", fail("30s", 1, 3), "6m20s 6m30s 6m40s"},
		{"3 of 4", "4", fail("30s", 1, 3), ""},
		{"11 of 20 are exactly 55%", "20", fail("30s", 1, 11), ""},
		{"28 of 50", "50", fail("30s", 1, 28), ""},
		{"29 of 51 are a large cluster", "51", fail("30s", 1, 29), "6m20s 8m 9m40s 11m20s"},
		{"all of a large cluster", "51", fail("30s", 1, 51), ""},
		{"2 of 2", "2", fail("30s", 1, 2), ""},
		{"a taint outlasts a partial disruption", "4", fail("30s", 1, 1) + fail("1m", 2, 3), "6m20s"},
		{"a full disruption removes it", "4", fail("30s", 1, 1) + fail("1m", 2, 4), ""},
		// Node 3 is back at 3m32s. The check at 3m35s sees that, and starts with an empty bucket.
		{"eviction resumes", "4", fail("30s", 1, 2) + "{at: 30s, failNode: {target: node-3, for: 3m2s}}", "8m45s 8m55s"},
		{"a removed taint starts again", "2", fail("30s", 1, 1) + "{at: 1m, failNode: {target: node-2, for: 3m}}", "9m10s"},
		{"a node that returns leaves the queue", "6", fail("30s", 1, 1) + "{at: 30s, failNode: {target: node-2, for: 55s}}, " + fail("30s", 3, 3), "6m20s 6m30s"},
		{"an API outage delays the marks", "4", fail("30s", 1, 3) + "{at: 1m, apiOutage: {for: 1m}}", ""},
		{"enough nodes are at least three", "enough", fail("30s", 1, 2), "6m20s 6m30s"},
	} {
		podOnEach := strings.Replace(c.nodes, "enough", "2", 1)
		r := run(t, fmt.Sprintf("{duration: 12m, cluster: {replicas: %s}, plant: {nodes: %s}, controllers: [level], timeline: [%s]}", podOnEach, c.nodes, c.timeline))
		evictions := events(&r.Lanes[0], func(e *record.Event) bool {
			return e.Actor == "node controller" && strings.HasSuffix(e.Text, "its Pods are evicted")
		})
		equal(t, c.name, times(evictions), c.want)
	}
}
