package lab_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

func podsCreated(r *record.Recording) []record.Event {
	return events(&r.Lanes[0], func(e *record.Event) bool {
		return e.Type == record.Change && e.Kind == "Pod" && e.Verb == record.Added && e.At > 0
	})
}

func TestARoleThatAllowsEverythingChangesNothing(t *testing.T) {
	const text = `{duration: 5m, cluster: {replicas: 3}, controllers: [{type: operator, copies: 2, leaderElection: true%s}], timeline: [{at: 1m, failNode: primary}]}`
	without, with := run(t, fmt.Sprintf(text, "")), run(t, fmt.Sprintf(text, ", role: {resources: any, verbs: any}"))
	for _, name := range []string{"downtime", "failovers", "apiWrites", "reconciles"} {
		equal(t, name, metric(with, name), metric(without, name))
	}
	equal(t, "forbidden", metric(with, "forbiddenCalls"), 0)
}

func TestStatusIsAPermissionOfItsOwn(t *testing.T) {
	const text = `{duration: 5m, cluster: {replicas: 3, synchronous: 1}, timeline: [{at: 1m, partition: {cut: primary}}],
	  controllers: [{type: operator, role: [{resources: any, verbs: read}, {resources: [PostgresCluster, Pod, pvc, Service, Lease%s], verbs: any}]}]}`
	equal(t, "failovers with it", metric(run(t, fmt.Sprintf(text, ", PostgresCluster/status")), "failovers"), 1)
	r := run(t, fmt.Sprintf(text, ""))
	equal(t, "failovers without it", metric(r, "failovers"), 0)
	summaryHas(t, r, "there was no failover while its PostgresCluster update call failed")
	summaryHas(t, r, "the role does not allow update on PostgresCluster/status")
}

func TestAControllerThatCannotListNeverStarts(t *testing.T) {
	for _, role := range []string{"{resources: PostgresCluster, verbs: any}", "[]"} {
		r := run(t, `{duration: 5m, controllers: [{type: level, role: `+role+`}]}`)
		equal(t, "reconciles", metric(r, "reconciles"), 0)
		equal(t, "verdict", r.Lanes[0].Summary.Verdict, record.Failed)
		summaryHas(t, r, "was forbidden to list")
	}
}

func TestAWatchOutlivesItsPermission(t *testing.T) {
	r := run(t, `{duration: 20m, controllers: [{type: level, resync: off, role: {resources: any, verbs: any}}], timeline: [
	  {at: 1m, revoke: {resources: PostgresCluster, verbs: watch}}, {at: 2m, set: {replicas: 2}}, {at: 10m, set: {replicas: 3}}]}`)
	created := podsCreated(r)
	if len(created) != 2 {
		t.Fatalf("Pods were created at %s", times(created))
	}
	first, _, _ := strings.Cut(saying(r, "is refused a watch (Forbidden"), " ")
	equal(t, "the first refusal", first, "6m")
	// Without a watch, the informer lists again every 30s to 60s.
	if open, closed := created[0].At.Seconds()-120, created[1].At.Seconds()-600; open > 0.1 || closed < 0.1 || closed > 60 {
		t.Errorf("it reacted in %gs with the old watch, and in %gs after that had ended", open, closed)
	}
}

func TestTheLatestChangeOfARoleWins(t *testing.T) {
	const text = `{duration: 5m, controllers: [{type: level, resync: 10s, role: {resources: any, verbs: read}}], timeline: [{at: 1s, set: {replicas: 2}}, %s]}`
	const grant, revoke = "{at: %s, grant: {resources: any, verbs: write}}", "{at: %s, revoke: {resources: Pod, verbs: create, for: 1m}}"
	for timeline, want := range map[string]float64{
		fmt.Sprintf(grant, "30s"):                                    30,
		fmt.Sprintf(grant, "0s") + ", " + fmt.Sprintf(revoke, "0s"):  60,
		fmt.Sprintf(revoke, "0s") + ", " + fmt.Sprintf(grant, "30s"): 30,
	} {
		if created := podsCreated(run(t, fmt.Sprintf(text, timeline))); len(created) != 1 || int(created[0].At.Seconds()) != int(want) {
			t.Errorf("%s: Pods were created at %s, want one at %gs", timeline, times(created), want)
		}
	}
}

func TestTheFailurePolicyDecidesWhenTheWebhookDoesNotAnswer(t *testing.T) {
	const text = `{duration: 3m, webhook: {%s}, controllers: [{type: level, resync: 10s}], timeline: [{at: 0s, %s}, {at: 10s, set: {replicas: 2}}]}`
	for _, c := range []struct {
		webhook, fault string
		createdAt      int
		refused        bool
		skips          float64
	}{
		{"resources: Pod", "webhookOutage: {for: 1m}", 60, true, 0},
		{"resources: Pod, failurePolicy: Ignore", "webhookOutage: {for: 1m}", 10, false, 1},
		{"resources: Pod, failurePolicy: Ignore", "webhookOutage: {mode: timeout, for: 1m}", 20, false, 1},
		{"resources: Pod, failurePolicy: Ignore, timeout: 3s", "slowWebhook: {latency: 5s, for: 1m}", 13, false, 1},
		{"resources: Pod", "slowWebhook: {latency: 5s, for: 1m}", 15, false, 0},
		{"resources: Pod, operations: [update, delete]", "webhookOutage: {for: 1m}", 10, false, 0},
		{"resources: [Service, Pod/status]", "webhookOutage: {for: 1m}", 10, false, 0},
	} {
		r := run(t, fmt.Sprintf(text, c.webhook, c.fault))
		if created := podsCreated(r); len(created) != 1 || int(created[0].At.Seconds()) != c.createdAt {
			t.Errorf("%v: Pods were created at %s", c, times(created))
		}
		equal(t, fmt.Sprint(c, ": refused"), metric(r, "webhookRefusals") > 0, c.refused)
		equal(t, fmt.Sprint(c, ": skips"), metric(r, "webhookSkips"), c.skips)
	}
}

// This is github.com/scylladb/scylla-operator/issues/410: one operator process served the webhook, so edits failed during its rollout.
func TestAWebhookInTheControllerIsDownWithIt(t *testing.T) {
	const text = `{duration: 3m, webhook: {resources: PostgresCluster, servedBy: controller}, controllers: [{type: level%s}],
	  timeline: [{at: 1m, restartController: {for: 40s}}, {at: 70s, set: {replicas: 2}}]}`
	alone := run(t, fmt.Sprintf(text, ""))
	equal(t, "desired with one process", metric(alone, "desired.final"), 1)
	summaryHas(t, alone, "had the user's update of db refused at 1m10s")
	equal(t, "desired with a standby", metric(run(t, fmt.Sprintf(text, ", copies: 2, leaderElection: true")), "desired.final"), 2)
}

const withShutdown = `
duration: 2m
webhook: {resources: PostgresCluster, servedBy: controller}
timeline: [{at: 10s, %s}, {at: 11s, deletePod: random}, {at: 45s, set: {replicas: 2}}]
controllers:
  - type: script
    role: [{resources: [Pod, PostgresCluster], verbs: any}, {resources: ValidatingWebhookConfiguration, verbs: patch}]
    source: |
      def fail_open(ctx, deadline):
          ctx.log("until", deadline, ctx.sensors.webhook().answering, ctx.canI("patch", "pods")[0], ctx.canI("patch", "PostgresCluster/status")[0])
          ctx.sleep(5)
          return ctx.setFailurePolicy("Ignore")
      controller(onShutdown = fail_open)
      def reconcile(ctx, key):
          ctx.log("reconciling")
`

func TestAScriptActsWhenItsProcessShutsDown(t *testing.T) {
	for _, c := range []struct {
		action, exit string
		desired      float64
	}{
		{"restartController: {for: 1m}", "15.005s", 2},
		{"restartController: {for: 1m, gracePeriod: 3s}", "13s", 1},
		{"crashController: {for: 1m}", "10s", 1},
	} {
		r := run(t, fmt.Sprintf(withShutdown, c.action))
		lane := &r.Lanes[0]
		equal(t, c.action+": exit", times(events(lane, func(e *record.Event) bool { return e.Type == record.Crash })), c.exit)
		equal(t, c.action+": desired", metric(r, "desired.final"), c.desired)
		if slices.ContainsFunc(lane.Events, func(e record.Event) bool {
			return e.Type == record.Reconcile && e.At.Seconds() >= 10 && e.At.Seconds() < 70
		}) {
			t.Errorf("%s: it reconciled after it was told to stop", c.action)
		}
		equal(t, c.action+": killed", saying(r, "has used up its grace period") != "", strings.Contains(c.action, "gracePeriod"))
	}
	equal(t, "the handler's log", saying(run(t, fmt.Sprintf(withShutdown, "restartController: {}")), "until 40.0 True True False"), "10s")
}
