package tui

import "testing"

func TestABrokenBoundIsAViolationToStepTo(t *testing.T) {
	start(t, `{duration: 1m, cluster: {replicas: 3}, controllers: [level], timeline: [{at: 10s, deletePod: random}], invariants: {ready: {atLeast: 3, for: 2s}}}`).
		keys("v").sees("ready-bounds").
		keys("w").sees("What led to the violation of ready-bounds at 12", "ready was below 3", "a random Pod is deleted")
}
