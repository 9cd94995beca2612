package lab_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// saying returns the times of the first lane's events whose text has some words.
func saying(r *record.Recording, words string) string {
	return times(events(&r.Lanes[0], func(e *record.Event) bool { return strings.Contains(e.Text, words) }))
}

func summaryHas(t *testing.T, r *record.Recording, words string) {
	t.Helper()
	if summary := r.Lanes[0].Summary.String(); !strings.Contains(summary, words) {
		t.Errorf("%q does not say %q", summary, words)
	}
}

// recovering writes 1MB/s, and replays 2MB/s after a crash. Postgres takes 5s to start.
const recovering = `{duration: 20m, cluster: {storage: 100Gi, parameters: {max_wal_size: %s}}, plant: {postgres: {recoveryRate: 2MB/s}},
  clients: {writeRate: 1MB/s}, probes: {%s}, controllers: [operator], timeline: [%s]}`

func TestRecoveryReplaysTheWALSinceTheLastCheckpoint(t *testing.T) {
	for name, c := range map[string]struct{ maxWAL, timeline, up string }{
		"before the first checkpoint": {"1GB", "{at: 100s, killPostgres: primary}", "2m35s"},                 // 100s + 5s + 100MB ÷ 2MB/s
		"after a timed checkpoint":    {"1GB", "{at: 11m, killPostgres: primary}", "11m35s"},                 // 60MB since 10m
		"as a checkpoint is due":      {"1GB", "{at: 5m, killPostgres: primary}", "7m35s"},                   // 300MB
		"after max_wal_size":          {"100MiB", "{at: 200s, killPostgres: primary}", "4m12.5712s"},         // 200MB − 104.8576MB
		"on a node that comes back":   {"1GB", "{at: 100s, failNode: {target: primary, for: 20s}}", "2m55s"}, // 120s + 5s + 50s
		"after a clean shutdown":      {"1GB", "{at: 100s, editConfig: {parameters: {work_mem: 4MB}, then: restart}}", "1m45s"},
		"killed in recovery":          {"1GB", "{at: 100s, killPostgres: primary}, {at: 150s, killPostgres: primary}", "3m35s"}, // 150s + 10s of backoff + 5s + 50s
		// 60s at 1MB/s, and 30s at 3MB/s, all after the checkpoint at 5m.
		"under a changing load": {"1GB", "{at: 6m, changeLoad: {writeRate: 3MB/s}}, {at: 390s, killPostgres: primary}", "7m50s"},
	} {
		equal(t, name, saying(run(t, fmt.Sprintf(recovering, c.maxWAL, "", c.timeline)), "Postgres is up"), c.up)
	}
}

func TestReplayRateDoesNotSlowRecovery(t *testing.T) {
	r := run(t, `{duration: 5m, plant: {postgres: {replayRate: 1kB/s}}, controllers: [operator], timeline: [{at: 100s, killPostgres: primary}]}`)
	equal(t, "up at", saying(r, "Postgres is up"), "1m45s")
}

// The crash at 103s leaves 51.5s of replay, so Postgres listens from 108s and is up at 159.5s. Probes run on multiples of their period.
func TestProbesActAtTheirThresholds(t *testing.T) {
	for _, c := range []struct{ probes, firstStop, ready string }{
		{"liveness: pg_isready", "2m10s", ""},
		{"liveness: {failureThreshold: 5}", "2m30s", ""},
		{"liveness: {failureThreshold: 6}", "", "2m39.5s"},
		{"liveness: {initialDelay: 20s}", "2m30s", ""},
		{"liveness: {period: 2s, failureThreshold: 1}", "1m44s", ""},
		{"liveness: tcp", "", "2m39.5s"},
		{"startup: {failureThreshold: 5}", "2m30s", ""},
		{"startup: {failureThreshold: 6}, liveness: {failureThreshold: 1}", "", "2m40s"},
		{"startup: tcp, liveness: pg_isready", "2m10s", ""},
		{"readiness: {period: 7s}", "", "2m41s"},
		{"readiness: {period: 7s, successThreshold: 3}", "", "2m55s"},
		{"readiness: {period: 7s}, startup: {failureThreshold: 9}", "", "2m40s"}, // it runs at once when the startup probe passes
		{"readiness: tcp", "", "1m50s"},
	} {
		r := run(t, fmt.Sprintf(recovering, "1GB", c.probes, "{at: 103s, killPostgres: primary}"))
		stop, _, _ := strings.Cut(saying(r, "is stopped by the kubelet"), " ")
		ready := events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Change && e.Name == "db-0" && e.Text == "Ready" })
		equal(t, c.probes+": the first restart", stop, c.firstStop)
		equal(t, c.probes+": ready", times(ready), c.ready)
	}
}

// This is github.com/sourcegraph/sourcegraph-public-snapshot/issues/2264: probes that ran psql restarted a database that was only full.
func TestAQueryProbeFailsWhenClientsHoldEveryConnection(t *testing.T) {
	const full = `{duration: 10m, probes: {%s}, controllers: [operator], timeline: [{at: 61s, changeLoad: {connections: %d, for: %s}}]}`
	for _, c := range []struct {
		probes         string
		connections    int
		lasts          string
		stops, unready string
	}{
		{"liveness: query", 120, "40s", "1m30s", ""},
		{"liveness: query", 97, "40s", "1m30s", ""},
		{"liveness: query", 96, "40s", "", ""},
		{"liveness: query", 120, "25s", "", ""},
		{"liveness: pg_isready", 120, "40s", "", ""},
		{"readiness: query", 120, "40s", "", "1m30s"},
	} {
		r := run(t, fmt.Sprintf(full, c.probes, c.connections, c.lasts))
		equal(t, fmt.Sprint(c, ": restarts"), saying(r, "is stopped by the kubelet"), c.stops)
		equal(t, fmt.Sprint(c, ": unready"), saying(r, "has failed its readiness probe"), c.unready)
		equal(t, fmt.Sprint(c, ": degraded"), r.Lanes[0].Summary.Verdict == record.Degraded, c.stops != "")
	}
}

func TestASuccessResetsAProbesFailures(t *testing.T) {
	r := run(t, `{duration: 5m, probes: {liveness: query}, controllers: [operator], timeline: [{at: 1s, every: 30s, changeLoad: {connections: 120, for: 20s}}]}`)
	equal(t, "restarts", metric(r, "probeRestarts"), 0)
}

func TestAnAgentThatIsAClientCannotAnswerAFullDatabase(t *testing.T) {
	const text = `{duration: 5m, cluster: {replicas: 2}, probes: {agent: %s}, controllers: [operator], timeline: [{at: 61s, changeLoad: {connections: 120, for: 8s}}]}`
	equal(t, "as a superuser", saying(run(t, fmt.Sprintf(text, "superuser")), "may have failed"), "")
	if saying(run(t, fmt.Sprintf(text, "client")), "db-0 may have failed") == "" {
		t.Error("the operator did not suspect a primary whose agent had no connection")
	}
}

func TestPassingProbesCostNoEvents(t *testing.T) {
	const text = `{duration: 24h, cluster: {replicas: 3}, controllers: [{type: operator, resync: off}], %s}`
	without := lab.Run(parse(t, fmt.Sprintf(text, "")), record.Off)
	with := lab.Run(parse(t, fmt.Sprintf(text, "plant: {postgres: {recoveryRate: 1MB/s}}, probes: {startup: query, liveness: query, readiness: query}")), record.Off)
	equal(t, "kernel events", with.Lanes[0].KernelEvents, without.Lanes[0].KernelEvents)
}

func TestAChangedProbeAppliesOnlyToNewPods(t *testing.T) {
	const fix = "{at: 103s, killPostgres: primary}, {at: 3m, setProbe: {probe: startup, failureThreshold: 30}}"
	equal(t, "in the same Pod", metric(run(t, fmt.Sprintf(recovering, "1GB", "liveness: pg_isready", fix)), "writable.final"), 0)
	equal(t, "in a new Pod", metric(run(t, fmt.Sprintf(recovering, "1GB", "liveness: pg_isready", fix+", {at: 4m, deletePod: primary}")), "writable.final"), 1)
}

func TestTheWaitsOfAProbeLoopAreAllTheLoops(t *testing.T) {
	r := run(t, fmt.Sprintf(recovering, "1GB", "liveness: pg_isready", "{at: 103s, killPostgres: primary}"))
	findings := r.Lanes[0].Findings
	var codes []string
	for _, w := range findings[slices.IndexFunc(findings, func(f record.Finding) bool { return f.Code == "outage" })].Waits {
		codes = append(codes, w.Code)
	}
	equal(t, "waits", strings.Join(codes, " "), "pod-start crash-recovery probe-loop")
	summaryHas(t, r, fmt.Sprintf("%.0f times during crash recovery", math.Round(metric(r, "probeRestarts"))))
}

func TestAScriptGivesSlowPodsAStartupProbe(t *testing.T) {
	r := run(t, `
duration: 5m
plant: {podStart: 45s}
probes: {liveness: tcp}
timeline: [{at: 10s, set: {replicas: 2}}]
controllers:
  - type: script
    source: |
      controller(needs = ["probes"], reads = "live")
      def reconcile(ctx, key):
          cluster, _ = ctx.get("PostgresCluster", key)
          pods, _ = ctx.list("Pod", owner = cluster)
          if ctx.probes.set(cluster, "liveness", successThreshold = 2).reason != "Invalid":
              fail("an invalid probe was accepted")
          for pod in pods:
              if pod.status.restartCount > 0 and ctx.probes.get(cluster, "startup").check == "off":
                  ctx.probes.set(cluster, "startup", failureThreshold = 6)
                  return ctx.delete(pod)
          if len(pods) < cluster.spec.replicas:
              return ctx.create(ctx.new("Pod", cluster))
`)
	equal(t, "stopped", r.Lanes[0].Stopped, "")
	equal(t, "restarts", metric(r, "probeRestarts"), 1)
	equal(t, "ready", metric(r, "ready.final"), 2)
}

func TestImpossibleProbesRolesAndWebhooksAreRefusedInPlace(t *testing.T) {
	for line, want := range map[string]string{
		"probes: {liveness: {period: 500ms}}":                                "3:29: Kubernetes counts",
		"probes: {startup: {successThreshold: 2}}":                           "3:38: the successThreshold of a startup probe must be 1",
		"probes: {agent: client}":                                            "3:17: this plant has no agent",
		"timeline: [{at: 1s, setProbe: {probe: startup, period: 5s}}]":       "this plant has no probes",
		"webhook: {resources: Pod, timeout: 1m}":                             "3:36: Kubernetes does not allow this timeout",
		"webhook: {resources: Pod/exec}":                                     "3:22: resources: the only subresource is status",
		"webhook: {timeout: 5s}":                                             "webhook has no resources",
		"timeline: [{at: 1s, webhookOutage: {for: 1m}}]":                     "this plant has no webhook",
		"timeline: [{at: 1s, revoke: {resources: Pod, verbs: get}}]":         "no controller has a role",
		"alongside: [{type: reporter, role: {resources: Pood, verbs: get}}]": "did you mean Pod?",
		"alongside: [{type: reporter, role: {resources: Pod, verbs: []}}]":   "this rule has no verbs",
	} {
		_, err := spec.Parse("test.yaml", []byte("duration: 1m\ncontrollers: [level]\n"+line), spec.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
