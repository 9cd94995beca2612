//go:build linux

package main

import (
	"fmt"
	"strings"
)

// benchInput is a scenario that no lesson resembles. Its text at size 10 is ten times as large, in one way, as at size 1.
type benchInput struct {
	name string
	text func(size int) string
}

var benchInputs = []benchInput{
	{"small", func(size int) string {
		return fmt.Sprintf(`{duration: %ds, cluster: {replicas: 4, storage: 20Gi}, controllers: [operator, watchdog],
timeline: [{at: 20s, every: 60s, killPostgres: replica}]}`, 60*size)
	}},
	{"month-of-scaling", func(size int) string {
		return fmt.Sprintf(`{duration: %dd, cluster: {replicas: 10}, traffic: {rate: 600/s}, controllers: [hpa],
timeline: [{at: 1m, waveTraffic: {peak: 2000/s, period: 24h}}]}`, 3*size)
	}},
	{"month-of-failovers", func(size int) string {
		return fmt.Sprintf(`{duration: %dd, cluster: {replicas: 3, storage: 500Gi}, clients: {writeRate: 50KB/s}, controllers: [operator],
timeline: [{at: 1h, every: 7h, failNode: {target: primary, for: 8m}}]}`, 3*size)
	}},
	{"entries", func(size int) string {
		actions := []string{"set: {replicas: 5}", "deletePod: random", "stallWatch: {for: 7s}", "set: {replicas: 2}", "failCalls: {verb: create}", "crashController: {for: 3s}"}
		return fmt.Sprintf("duration: %ds\ncontrollers: [cached, level]\ntimeline:\n", 23*500*size+100) +
			lines(500*size, func(i int) string { return fmt.Sprintf("- {at: %ds, %s}", 1+23*i, actions[i%len(actions)]) })
	}},
	{"lanes", func(size int) string {
		return "duration: 20m\napi: {watchDelay: {Pod: 2s}}\ntimeline: [{at: 5s, set: {replicas: 6}}, {at: 1m, every: 3m, deletePod: random}]\ncontrollers:\n" +
			lines(20*size, func(i int) string {
				return fmt.Sprintf("- {name: lane-%d, type: cached, requeueAfter: %dms}", i, 700+300*(i%20))
			})
	}},
	{"fleet", func(size int) string {
		return fmt.Sprintf(`{duration: 5m, cluster: {replicas: 3, count: %d, namespaces: 20}, controllers: [{type: cached, guard: names, workers: 8}],
timeline: [{at: 10s, deletePod: {target: random, clusters: 7%%}}, {at: 100s, set: {replicas: 4, clusters: 20%%}}]}`, 500*size)
	}},
	{"parts", func(size int) string {
		return fmt.Sprintf(`{duration: %dh, plant: {nodes: 6, zones: 3, postgres: {recoveryRate: 50MB/s}}, remote: {}, controllers: [operator],
cluster: {replicas: 3, synchronous: 1, storage: 200Gi, archive: {schedule: "0 * * * *", timeout: 1m}},
probes: {startup: {failureThreshold: 60}, liveness: pg_isready, readiness: query}, webhook: {resources: [Pod]},
alerts: [{name: down, conditionFalse: Ready, for: 1m}],
timeline: [{at: 20m, every: 2h, drainNode: {target: primary, for: 5m}}, {at: 70m, every: 4h, failZone: {target: replica, for: 10m}}, {at: 100m, every: 4h, bucketOutage: {for: 9m}}]}`, 8*size)
	}},
	{"kinds", func(size int) string {
		const script = `controller(reconciles = "Claim", owns = ["Grant"])\ndef reconcile(ctx, key):\n  claim, err = ctx.get("Claim", key)\n` +
			`  return err or ctx.ignore(ctx.create(ctx.new("Grant", claim, "%s-%d" % (key.name, claim.spec.n))), "AlreadyExists")\n`
		return fmt.Sprintf("duration: 3m\nkinds: [Claim, Grant]\ncontrollers: [{name: mine, source: \"%s\"}]\n", strings.ReplaceAll(script, `"`, `\"`)) +
			"timeline: [{at: 1m, patchCustom: {kind: Claim, spec: {n: 2}}}]\nobjects:\n" +
			lines(100*size, func(i int) string { return fmt.Sprintf("- {kind: Claim, name: c%d, spec: {n: 1}}", i) })
	}},
	{"estimation", func(size int) string {
		return fmt.Sprintf(`{duration: %dh, sensors: {output: {period: 1s, delay: 4s, noise: 0.02, filter: kalman}},
plant: {linear: {a: [[-0.1, 0.1], [0, -0.02]], b: [0, 0.02], c: [1, 0], delay: 20s, noise: {covariance: [[1e-8, 0], [0, 1e-7]]}}},
controllers: [{type: pid, kp: 2, ki: 0.04, smith: {den: [500, 60, 1], delay: 20s}}], timeline: [{at: 10s, set: {target: 1}}]}`, size)
	}},
}

func lines(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}
