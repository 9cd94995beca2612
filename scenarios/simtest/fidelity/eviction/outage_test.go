//go:build fidelity

package eviction

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
)

var nodes = []string{"node-1", "node-2", "node-3", "node-4"}

// step has one node fail, or some return.
type step struct {
	name    string
	fails   string
	returns []string
	// hold is how long the real cluster must then stay as it is.
	hold time.Duration
	// want keeps the test from passing because both sides went wrong in the same way.
	want outcome
}

// outcome names the nodes that have the NoExecute taint, and those that have lost a Pod.
type outcome struct{ Tainted, Evicted []string }

// taintInterval is the real controller's default.
const taintInterval = 10 * time.Second

var outage = []step{
	{name: "1 of 4 down", fails: "node-1", want: outcome{nodes[:1], nodes[:1]}},
	{name: "2 of 4 down", fails: "node-2", want: outcome{nodes[:2], nodes[:2]}},
	{name: "3 of 4 down", fails: "node-3", hold: taintInterval + 3*time.Second, want: outcome{nodes[:2], nodes[:2]}},
	{name: "all down", fails: "node-4", hold: time.Second, want: outcome{nil, nodes[:2]}},
	{name: "three return", returns: nodes[:3], want: outcome{nodes[3:], []string{"node-1", "node-2", "node-4"}}},
}

func TestEvictionInAWideOutage(t *testing.T) {
	c := startCluster(t)
	for i, s := range outage {
		if diff := cmp.Diff(s.want, modelOutcome(t, outage[:i+1])); diff != "" {
			t.Errorf("%s, in the model (-want +got):\n%s", s.name, diff)
		}
	}
	for _, s := range outage {
		c.take(s)
		differs := func() string { return cmp.Diff(s.want, c.outcome()) }
		for began := time.Now(); differs() != "" && time.Since(began) < cluster.Patience; {
			time.Sleep(cluster.PollPeriod)
		}
		time.Sleep(s.hold)
		if diff := differs(); diff != "" {
			t.Fatalf("%s, in the real cluster (-want +got):\n%s", s.name, diff)
		}
	}
	// A taint's time is rounded down to the second. A busy machine can only widen this gap.
	if gap := c.taintedAt["node-2"].Sub(c.failedAt["node-1"].Truncate(time.Second)); gap < taintInterval {
		t.Errorf("the second node was tainted %s after the first failed, want at least %s", gap, taintInterval)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
