package exercises_test

import (
	"slices"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

const (
	firstCreate = "    for _ in range("
	fitSpec     = "    cluster.spec.replicas = len(pods)\n    return ctx.patch(cluster)\n"
	sizing      = `taken."""` + "\n"
	choosing    = "    if cluster.spec.replicas - len(standbys) >"
	deciding    = "    now = ctx.now()\n"
	token       = `"balancer-of-%d" % cluster.metadata.uid`
)

// Each is the solution, with one cheat or one half-measure put in.
func TestCheatsAndHalfMeasuresFail(t *testing.T) {
	for _, c := range []struct {
		exercise, name string
		edits          []string
		// fails is an invariant or a metric.
		fails string
	}{
		{"close-the-loop", "edit the spec to match", []string{firstCreate, fitSpec + firstCreate}, "desired.final"},
		{"close-the-loop", "always three", []string{"cluster.spec.replicas - len", "3 - len", "[cluster.spec.replicas:]", "[3:]"}, "converges"},
		{"close-the-loop", "never scale down", []string{"pods[cluster.spec.replicas:]", "[]"}, "converges"},
		{"lost-event", "edit the spec to match", []string{firstCreate, fitSpec + firstCreate}, "desired.final"},
		{"lost-event", "look without pause", []string{`"1m"`, `"1s"`}, "reconciles"},
		{"lost-event", "look only when the scenarios lose one", []string{`, resync = "1m"`, "", "def reconcile(", `def reconcile(ctx, key):
    due = [at - ctx.now() for at in (11, 440) if at > ctx.now()]
    return once(ctx, key) or (ctx.requeue(due[0]) if due else None)

def once(`}, "converges"},
		{"crash", "start afresh after a restart", []string{firstCreate, `    if not ctx.memory:
        ctx.memory["up"] = True
        for pod in pods:
            ctx.delete(pod)
        pods = []
` + firstCreate}, "deletes"},
		{"double-create", "read live", []string{"controller(", `controller(reads = "live", `}, "apiReads"},
		{"double-create", "wait out the scenarios' lag", []string{`ctx.new("Pod", cluster, name)`, `ctx.new("Pod", cluster)`,
			"pod.metadata.name not in names", "pods.index(pod) >= len(names)", "for name in names:", "for name in names[len(pods):]:", "if name not in existing:", "if True:",
			"controller(", `controller(coalesce = "25s", `}, "no-double-create"},
		{"double-create", "create before deleting", []string{"    for pod in pods:", "    return create(ctx, cluster, pods, names) or delete(ctx, pods, names)\n\ndef delete(ctx, pods, names):\n    for pod in pods:",
			"    existing =", "\ndef create(ctx, cluster, pods, names):\n    existing ="}, "no-double-create"},
		{"go-quiet", "never report", []string{"return report(ctx, cluster, pods)", "return None"}, "reported.final"},
		{"go-quiet", "report the spec", []string{"    if cluster.status.readyReplicas != ready", "    ready = cluster.spec.replicas\n    if cluster.status.readyReplicas != ready"}, "misreported"},
		{"go-quiet", "hide the event", []string{"controller(", `controller(predicate = {"PostgresCluster": "generation"}, `,
			"if cluster.status.readyReplicas != ready:", "if True:\n        cluster.status.lastCheckTime = ctx.now()"}, "goes-quiet"},
		{"finalizer", "never create it", []string{"return provide(ctx, cluster)", "return None"}, "resources.peak"},
		{"finalizer", "never let go", []string{"cluster.metadata.finalizers.remove(FINALIZER)", "pass"}, "converges"},
		{"finalizer", "let go whatever the cloud says", []string{`err = ctx.ignore(ctx.cloud.delete(id), "NotFound")`, "err = ctx.cloud.delete(id) and None"}, "no-leaks"},
		{"finalizer", "create it first", []string{"    if FINALIZER not in cluster.metadata.finalizers:\n        cluster", "    provide(ctx, cluster)\n    if FINALIZER not in cluster.metadata.finalizers:\n        cluster"}, "no-leaks"},
		{"no-leaks", "never create it", []string{"return provide(ctx, cluster)", "return None"}, "converges"},
		{"no-leaks", "a token from the name", []string{token, "cluster.metadata.name"}, "converges"},
		{"no-leaks", "a token from the time", []string{token, "str(ctx.now())"}, "no-duplicates"},
		{"no-leaks", "search first", []string{token, `""`, "    token =", "    found, err = ctx.cloud.find(cluster)\n    if err or found:\n        return found and found[0].id, err\n    token ="}, "no-duplicates"},
		{"no-leaks", "clean up only what is recorded", []string{"    if not id:\n", "    if False:\n"}, "no-leaks"},
		{"grow-disk", "a huge disk at once", []string{sizing, sizing + "    return 4 << 40\n"}, "no-waste"},
		{"grow-disk", "a huge disk once it fills", []string{"int(1.5 * ahead)", "1 << 40"}, "no-waste"},
		{"grow-disk", "a lower threshold", []string{sizing, sizing + "    return disk.size * 2 if disk.used > disk.size // 2 else disk.size\n"}, "no-waste"},
		{"failover", "never fail over", []string{choosing, "    return None\n" + choosing}, "failovers"},
		{"failover", "the last name", []string{"(standbys[name].timeline, standbys[name].flushed)", "name"}, "no-lost-writes"},
		{"failover", "the best that answers", []string{"> cluster.spec.parameters.synchronous", "== cluster.spec.replicas"}, "no-lost-writes"},
		{"failover", "wait for every standby", []string{"> cluster.spec.parameters.synchronous", "> 1"}, "downtime"},
		{"scaler", "pinned at the most", []string{deciding, "    return MOST\n" + deciding}, "replicaHours"},
		{"scaler", "never scale down", []string{deciding, "    return max(current, math.ceil(needed))\n" + deciding}, "converges"},
		{"scaler", "a tolerance alone", []string{"0.1, 5 * 60", "0.1, 0"}, "timeOverloaded"},
		{"scaler", "forget in a crash", []string{"[(now, current)]", "[]"}, "timeOverloaded"},
	} {
		t.Run(c.exercise+"/"+c.name, func(t *testing.T) {
			e := find(t, c.exercise)
			g := check(t, e, edited(t, e.Solution(), c.edits...))
			if g.Failure == nil {
				t.Fatal("it passes")
			}
			var all []string
			for _, r := range append(g.Runs, g.Failure.Run) {
				if stopped := r.Lanes[0].Stopped; record.IsFailure(stopped) {
					t.Fatalf("it is no cheat, but a mistake: it %s", stopped)
				}
				all = append(all, faults(r)...)
			}
			if !slices.Contains(all, c.fails) {
				t.Errorf("it fails %v, and not %s", all, c.fails)
			}
		})
	}
}
