package tui

import "testing"

func TestABrokenBoundIsAViolationToStepTo(t *testing.T) {
	start(t, `{duration: 1m, cluster: {replicas: 3}, controllers: [level], timeline: [{at: 10s, deletePod: random}], invariants: {ready: {atLeast: 3, for: 2s}}}`).
		keys("v").sees("ready-bounds").
		keys("w").sees("The invariant ready-bounds broke", "a random Pod is deleted")
}
