package lab_test

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// carelessEdits are what a script can set in each kind. N is a number, S a string and B a truth.
var carelessEdits = [][]string{
	{"PostgresCluster", "spec.replicas = N", "spec.image = S", "spec.secret = S", "spec.version = N", "spec.storage = N", "spec.ephemeral = B", "spec.pooler = N", "spec.backup = S",
		"spec.protected = B", "spec.certificates = B", "spec.parameters.synchronous = N", "spec.parameters.max_connections = N", "spec.parameters = None", "spec = None", "status = None",
		"status.primary = S", "status.version = N", "status.upgradingTo = N", `status.failover.phase = "Electing"`, "status.rollout.revision = N",
		"status.cloud.balancer.steps[0].id = S", "status.cloud.stack.steps[3].id = S"},
	{"Pod", "spec.nodeName = S", "spec.claimName = S", "spec.image = S", `spec.memory = "1Gi"`, "status.ready = B", "status.podIP = S", "status.reason = S", "spec = None"},
	{"PersistentVolumeClaim", "spec.size = N", "status.volumeName = S", "status.capacity = N", "status.condition = S"},
	{"Service", "spec.target = S"},
	{"ConfigMap", "spec = None", "spec.parameters.max_connections = N", "spec.parameters.synchronous = N", "spec.parameters.max_wal_size = N"},
	{"Lease", "spec.holderIdentity = S", "spec.renewTime = 1000"},
	{"Pooler", "spec.poolSize = N"},
	{"Certificate", "spec.dnsName = S"},
	{"BackupSchedule", "spec.schedule = S"},
	{"ReplicaSet", "spec.replicas = N", "spec.image = S", "status.replicas = N"},
	{"Application", "status.revision = N"},
	{"CronJob", "spec.schedule = S", "spec.suspend = B", "status.lastScheduleTime = 1000"},
	{"Secret", "spec.password = N"},
	{"Login", "spec.password = N", "status.password = N"},
	{"Proxy", "spec.password = N", "status.lacks = S"},
}

type randomWriter struct{ *rand.Rand }

func (c randomWriter) of(choices ...string) string { return choices[c.IntN(len(choices))] }

func (c randomWriter) fill(statement string) string {
	if head, hole, _ := strings.Cut(statement, " = "); len(hole) == 1 {
		return head + " = " + map[string]string{"N": c.number(), "S": c.name(), "B": c.of("True", "False")}[hole]
	}
	return statement
}

func (c randomWriter) number() string {
	return c.of("-1", "0", "0", "1", "2", "5", "18", "1 << 34", "1 << 52")
}

func (c randomWriter) name() string {
	return `"` + c.of("", "db", "db-0", "db-1", "db-2", "db-7", "db-99999999999", "data-db-0", "data-db-1", "data-db-7", "node-1", "db-rw", "db-primary", "x", "1h", "balancer-1") + `"`
}

// step returns the body of a function of ctx and the cluster c.
func (c randomWriter) step(database bool) []string {
	switch roll := c.IntN(10); {
	case roll == 0:
		return []string{c.of(
			fmt.Sprintf(`ctx.cloud.create("%s", c, size = %s, parent = %s, token = %s)`, c.of("balancer", "network", "subnet", "record"), c.of("0", "3"), c.name(), c.name()),
			"[ctx.cloud.delete(r.id) for r in ctx.cloud.find(c)[0] or []]", "[ctx.cloud.resize(r.id, 0) for r in ctx.cloud.find(c)[0] or []]",
			"ctx.cloud.get("+c.name()+")", "ctx.cloud.notify(c, "+c.name()+")", "ctx.cloud.findSent(c)", "ctx.sensors.ready(c)")}
	case roll < 4 && database:
		verb := c.of("configure", "reload", "restart", "stop", "start", "promote", "demote", "follow", "rewind", "clone", "resume-replay", "drop-slot", "prepare", "upgrade", "swap", "discard")
		instance := c.of(`"db-0"`, `"db-1"`, `"db-2"`, c.name())
		return []string{fmt.Sprintf(`ctx.postgres.run(%s, "%s", target = %s or "db-1", version = %s, parameters = first.spec.parameters, wait = %s, timeout = %s)`,
			instance, verb, c.name(), c.of("1", "17", "18"), c.of("0", "5"), c.of("0", "1", "1", "1")), "ctx.postgres.health(" + instance + ")", "ctx.postgres.disk(" + instance + ")"}
	}
	kind := carelessEdits[c.IntN(len(carelessEdits))]
	if c.IntN(2) == 0 {
		kind = carelessEdits[c.IntN(3)]
	}
	lines := []string{fmt.Sprintf(`o = ctx.new("%s", c, %s)`, kind[0], c.of(`""`, c.name()))}
	write := "create(o)"
	if c.IntN(3) > 0 {
		lines = append(lines, fmt.Sprintf(`o = (ctx.list("%s")[0] or [o])[%s]`, kind[0], c.of("0", "-1")))
		write = c.of("update(o)", "patch(o)", "patch(o)", "updateStatus(o)", "patchStatus(o)", "delete(o)", "delete(o, force = True)", `delete(o, propagation = "orphan")`, `delete(o, propagation = "foreground")`)
	}
	for range c.IntN(3) {
		lines = append(lines, "o."+c.fill(c.of(c.of(kind[1:]...), c.of(kind[1:]...), c.of("metadata.labels = None", `metadata.labels["cluster"] = S`, "metadata.ownerReferences = []", "metadata.finalizers = []",
			`metadata.finalizers.append("x")`, `metadata.annotations["deployment.kubernetes.io/revision"] = S`))))
	}
	if c.IntN(8) == 0 {
		lines = append(lines, fmt.Sprintf(`ctx.own(o, (ctx.list("%s")[0] or [c])[-1])`, c.of("Pod", "ReplicaSet", "PostgresCluster", "Service")))
	}
	return append(lines, "ctx."+write)
}

func (c randomWriter) script(database bool) string {
	var b strings.Builder
	fmt.Fprintf(&b, "controller(reads = \"live\", makesPods = %s, cloud = [\"balancer\"])\n", c.of("True", "False"))
	var steps []string
	for i := range 1 + c.IntN(12) {
		steps = append(steps, fmt.Sprint("step", i))
		fmt.Fprintf(&b, "def step%d(ctx, c, first):\n    %s\n", i, strings.Join(c.step(database), "\n    "))
	}
	fmt.Fprintf(&b, `def reconcile(ctx, key):
    if ctx.memory.get("done"):
        return None
    ctx.memory["done"], first = True, ctx.get("PostgresCluster", key)[0]
    for step in [%s] if first else []:
        step(ctx, ctx.get("PostgresCluster", key)[0] or first, first)
        ctx.sleep(%s)
`, strings.Join(steps, ", "), c.of("0", "1", "8"))
	return b.String()
}

// No built-in controller writes nonsense, but a learner's will. The plant and the
// controllers alongside must bear it, and the run must still be explained.
func TestNoScriptBreaksTheSimulator(t *testing.T) {
	lessontest.Slow(t)
	worlds := []string{
		"cluster: {replicas: 3}", "cluster: {replicas: 3, image: v1}\nalongside: [deployment, gitops]", "cluster: {replicas: 3}\ntraffic: {rate: 200/s}\nalongside: [hpa]",
		"cluster: {replicas: 2, backup: 1m}\nalongside: [stack, kopf, saga, edge, reporter]", "cluster: {replicas: 2, count: 2}\nalongside: [{type: cached, guard: names}]",
		"cluster: {replicas: 3, storage: 10Gi}", "cluster: {replicas: 3, storage: 10Gi, synchronous: 1, pooler: 5}\nalongside: [operator, janitor]",
		"cluster: {replicas: 2, storage: 10Gi, ephemeral: true}\ntraffic: {rate: 100/s}\nalongside: [watchdog]", "cluster: {replicas: 2, storage: 10Gi}\nalongside: [edge]",
	}
	scripts := 150
	if lessontest.Thorough {
		scripts = 2000
	}
	for seed := range uint64(scripts) {
		c := randomWriter{rand.New(rand.NewPCG(seed, 0))}
		world := c.of(worlds...)
		script := c.script(strings.Contains(world, "storage"))
		text := world + "\nduration: 3m\neventLimit: 100000\ntimeline: [{at: 40s, deletePod: random}, {at: 60s, killPostgres: primary}, {at: 70s, set: {replicas: 2}}, {at: 80s, failNode: {target: random, for: 1m}}]"
		func() {
			defer func() {
				if r := recover(); r != nil {
					t.Errorf("seed %d: %v\n%s\n%s\n%s", seed, r, world, script, debug.Stack())
				}
			}()
			s, err := spec.Parse("careless.yaml", []byte(text), spec.Options{With: []spec.Script{{File: "careless.star", Data: []byte(script)}}})
			if err != nil {
				t.Fatalf("%v\n%s", err, script)
			}
			if r := lab.Run(s, record.Full); r.Lanes[0].ScriptFailure != nil || len(encode(t, r)) == 0 {
				t.Errorf("seed %d: %s\n%s", seed, r.Lanes[0].Stopped, script)
			}
		}()
	}
}
