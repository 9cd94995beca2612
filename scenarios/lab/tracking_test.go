package lab_test

import (
	"math"
	"testing"
)

func TestOvershootAndErrorAreAgainstTheSetpointInForce(t *testing.T) {
	const upAndDown = `timeline: [{at: 10s, set: {replicas: 3}}, {at: 50s, set: {replicas: 2}}`
	// With a gain of 0.1 the integrator closes to 1/(10s+1), so a step of size a leaves an error of 10a.
	const firstOrder = `plant: {linear: {num: [1], den: [1, 0]}}, controllers: [{type: pid, kp: 0.1, ki: 0, kd: 0, period: 10ms}]`
	for _, c := range []struct {
		name, scenario, metric string
		want, tolerance        float64
	}{
		{"following an earlier edit", `controllers: [level], ` + upAndDown + `]`, "replicas.overshoot", 0, 0},
		{"three Pods are each a few calls late", `controllers: [level], ` + upAndDown + `]`, "replicas.iae", 0.05, 0.05},
		{"1 to 3 with a peak of 5", `controllers: [edge], ` + upAndDown + `, {at: 5s, duplicateEvents: {kind: PostgresCluster, count: 1}}]`, "replicas.overshoot", 100, 0},
		{"a first-order loop", firstOrder + `, timeline: [{at: 1s, set: {target: 5}}, {at: 3m, set: {target: 2}}]`, "output.overshoot", 0, 0.01},
		{"steps of 5 and 3", firstOrder + `, timeline: [{at: 1s, set: {target: 5}}, {at: 3m, set: {target: 2}}]`, "output.iae", 80, 0.2},
	} {
		if got := metric(run(t, "{duration: 6m, "+c.scenario+"}"), c.metric); math.Abs(got-c.want) > c.tolerance {
			t.Errorf("%s: %s is %v, want %v", c.name, c.metric, got, c.want)
		}
	}
}
