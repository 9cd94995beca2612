package lab_test

import (
	"bytes"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func scripted(t *testing.T, text, script string) *record.Recording {
	t.Helper()
	if !strings.Contains(text, "cluster:") {
		text += "\ncluster: {replicas: 3}"
	}
	s, err := spec.Parse("test.yaml", []byte(text), spec.Options{With: []spec.Script{{File: "mine.star", Data: []byte(script)}}})
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, script)
	}
	return lab.Run(s, record.Full)
}

// once returns a script whose first reconcile does something with the cluster, c.
func once(settings, body string) string {
	return "controller(" + settings + ")\ndef reconcile(ctx, key):\n  if ctx.memory.get('done'):\n    return None\n  ctx.memory['done'] = True\n" +
		"  c, _ = ctx.get('PostgresCluster', key, live = True)\n  " + strings.ReplaceAll(body, "\n", "\n  ") + "\n"
}

// logged returns a lane's log, with | between its lines.
func logged(l *record.Lane) string {
	var lines []string
	for _, e := range l.Events {
		if text, ok := strings.CutPrefix(e.Text, "logs: "); ok && e.Type == record.Remark {
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "|")
}

func TestWhatAScriptCanCall(t *testing.T) {
	const database = "cluster: {replicas: 2, storage: 10Gi}"
	for name, c := range map[string]struct{ world, settings, body, want string }{
		"calls take time, and the cache none": {"api: {latency: 1s}", "",
			"print(ctx.now())\nctx.list('Pod')\nprint(ctx.now())\nctx.list('Pod', live = True)\nctx.sleep('500ms')\nprint(ctx.now())", "1.0|1.0|2.5"},
		"together": {"api: {latency: 1s}", "", "print(ctx.together([lambda: ctx.create(ctx.new('Pod', c))] * 3), ctx.now())", "[None, None, None] 2.0"},
		"errors are values": {"", "", "pod, err = ctx.get('Pod', 'nobody')\nprint(pod, err.reason, ctx.ignore(err, 'Conflict'), ctx.ignore(err, 'Conflict', 'NotFound'), ctx.error('no').reason)",
			"None NotFound NotFound None Failed"},
		"a stale update conflicts, and a patch does not": {"", "",
			"old, _ = ctx.get('PostgresCluster', key)\nc.spec.replicas = 4\nprint(ctx.update(c), c.metadata.generation)\n" +
				"old.spec.memory = '1Gi'\nprint(ctx.update(old), ctx.patch(old, lock = True), ctx.patch(old), old.spec.replicas, old.spec.memory)", "None 2|Conflict Conflict None 4 1Gi"},
		"the status is written apart": {"", "", "c.spec.replicas, c.status.replicas = 7, 8\nprint(ctx.updateStatus(c), c.spec.replicas, c.status.replicas)", "None 3 8"},
		"an object is the script's own copy": {"", "cloud = 'balancer'",
			"c.metadata.labels['a'] = 'b'\nc.status.cloud.balancer.steps[0].id = 'x'\nc.spec.replicas += 1\nd, _ = ctx.get('PostgresCluster', key)\n" +
				"print('a' in d.metadata.labels, d.status.cloud.balancer.steps[0].id == 'x', d.spec.replicas, c == d, c.key == d.key)", "False False 3 False True"},
		"setting a field to its value changes nothing": {"", "cloud = 'balancer'",
			"v, step = c.metadata.resourceVersion, c.status.cloud.balancer.steps[0]\nstep.id = step.id\nprint(ctx.updateStatus(c), c.metadata.resourceVersion == v)", "None True"},
		"a part is set from a dict": {"", "", "c.status.failover = {'phase': 'Suspected', 'since': 1.5}\nctx.patchStatus(c)\nprint(c.status.failover)",
			`failover(phase = "Suspected", since = 1.5, planned = False, lacks = "")`},
		"a finalizer holds": {"", "", "c.metadata.finalizers.append('mine')\nctx.update(c)\nctx.delete(c)\nc, _ = ctx.get('PostgresCluster', key, live = True)\nprint(c.terminating)\n" +
			"c.metadata.finalizers.remove('mine')\nprint(ctx.update(c), ctx.get('PostgresCluster', key, live = True)[1])", "True|None NotFound"},
		"owners": {"", "reads = 'live'", "pod = ctx.list('Pod', owner = c)[0][0]\npod.metadata.ownerReferences = []\nctx.patch(pod)\nprint(len(ctx.list('Pod', owner = c)[0]), len(ctx.list('Pod', labels = {'cluster': 'db'})[0]))\n" +
			"ctx.own(pod, c)\nctx.patch(pod)\nprint(len(ctx.list('Pod', owner = c)[0]), pod.metadata.ownerReferences[0].name)", "2 3|3 db"},
		"a delete's precondition": {"", "", "a, b = ctx.new('Pod', c, 'x'), ctx.new('Pod', c, 'x')\nctx.create(a)\nctx.delete(a, force = True)\nctx.create(b)\nprint(ctx.delete(a, sameUID = True), ctx.delete(a))", "Conflict None"},
		"read your writes":        {"api: {watchDelay: 5s}", "reads = 'read-your-writes'", "ctx.create(ctx.new('Pod', c))\nprint(len(ctx.list('Pod')[0]), int(ctx.now()))", "4 5"},
		"nonsense is refused":     {"", "", "c.spec.replicas = -1\nprint(ctx.update(c).reason, ctx.create(ctx.new('Pod', c, 'No Name')).reason, ctx.patchStatus(ctx.list('Pod')[0][0]).reason)", "Invalid Invalid Forbidden"},
		"the ready sensor":        {"", "", "print(ctx.sensors.ready(c).value)", "3.0"},
		"postgres": {database, "", "h = [ctx.postgres.health(pod)[0] for pod in ctx.list('Pod')[0]]\nprint(h[0].data, h[1].data, h[1].upstream, ctx.postgres.disk('db-0')[0].size >> 30, ctx.postgres.health('db-9')[1].reason)\n" +
			"c.spec.parameters.work_mem = 1 << 30\nctx.postgres.run('db-0', 'configure', parameters = c.spec.parameters)\ns, _ = ctx.postgres.settings('db-0')\nprint(s.onDisk == c.spec.parameters, s.inEffect == s.onDisk)",
			"Primary Standby db-0 10 Failed|True False"},
		"a token": {"plant: {cloud: {provisioned: false}}", "cloud = 'notifications'",
			"print(ctx.cloud.findSent(c)[0] == '', ctx.cloud.notify(c, 't') == ctx.cloud.notify(c, 't'))\nid, _ = ctx.cloud.create('network', c, attempt = 2)\nctx.sleep(30)\nprint([(r.id == id, r.tags.attempt) for r in ctx.cloud.find(c)[0]])",
			"True True|[(True, 2)]"},
		"git": {"timeline: [{at: 0s, commit: {replicas: 5}}]", "syncs = True", "commit, _ = ctx.git.fetch()\nc.spec = commit.spec\nprint(commit.number, ctx.patch(c), c.spec.replicas)", "2 None 5"},
	} {
		t.Run(name, func(t *testing.T) {
			l := &scripted(t, "duration: 1m\n"+c.world, once(c.settings, c.body)).Lanes[0]
			equal(t, "stopped", l.Stopped, "")
			equal(t, "log", logged(l), c.want)
		})
	}
}

func TestAMistakeInAPassStopsTheLaneWithACure(t *testing.T) {
	for body, want := range map[string]string{
		"c.spec.replica":       "spec has no field replica: did you mean replicas?",
		"c.status.replica = 1": "did you mean replicas?",
		"c.name":               "did you mean metadata.name?",
		"ctx.lsit":             "did you mean list?",
		"ctx.patch_status":     "did you mean patchStatus?",
		"ctx.memory = {}":      "ctx.memory.clear()",
		"ctx.memory.count = 1": "use brackets",
		"ctx.memory.count":     "use brackets",
		"c['spec']":            "use dots",
		"[2, 1].sort()":        "sorted(items)",
		"range(4 / 2)":         "use //",
		"'%.2f' % 1.5":         "no width or precision",
		"'{:.2f}'.format(1.5)": "no width or precision",
		"[ctx.memory.pop(k) for k in ctx.memory]": "loop over a copy",
		"ctx.count = 1":                            "ctx.memory",
		"ctx.list('Pods')":                         "did you mean Pod?",
		"ctx.list('Pod', ownr = c)":                "did you mean owner?",
		"ctx.list('Service')":                      "no cache of Service: add live = True",
		"ctx.get('Pod')":                           "ctx.get needs key: it is ctx.get(kind, key, live = None)",
		"ctx.list('Pod').append(1)":                "answer, err =",
		"ctx.delete(ctx.get('Pod', 'db-0'))":       "answer, err =",
		"a, b = ctx.update(c)":                     "returns only an error",
		"return ctx.list('Pod')":                   "returned a tuple",
		"return 30":                                "ctx.requeue",
		"return ctx.requeue('soon')":               "after:",
		"ctx.error('x') == 'NotFound'":             "compare its reason",
		"ctx.error('x') in ('NotFound',)":          "compare its reason",
		"key == 'db'":                              "key.name",
		"ctx.ignore(None, 'Notfound')":             "did you mean NotFound?",
		"c.spec.replicas = 2.5":                    "give a whole number",
		"c.status.failover.phase = 'electing'":     "did you mean Electing?",
		"c.metadata.uid = 1":                       "only the API server can set it",
		"c.metadata.labels['n'] = 1\nctx.patch(c)": "a value of labels cannot be an int",
		"sorted([c, c])":                           "cannot be ordered",
		"ctx.postgres.health('db-0')":              "controller(database = True)",
		"ctx.cloud.find(c)":                        "controller(cloud =",
		"ctx.sensors.cpu(c)":                       "traffic",
		"ctx.sensors.disks(c)":                     "DiskUsage",
		"controller()":                             "at the top level",
		"SEEN.append(1)":                           "keep state in ctx.memory",
	} {
		l := &scripted(t, "duration: 1m", once("", body)+"SEEN = []").Lanes[0]
		if f := l.ScriptFailure; f == nil || !strings.Contains(f.What+": "+f.Hint, want) || !strings.HasPrefix(l.Stopped, "failed at mine.star:") {
			t.Errorf("%s: got %+v, want %s", body, f, want)
		}
	}
}

func TestResultsSetTheNextPass(t *testing.T) {
	for result, want := range map[string]string{
		"None": "0.0", "ctx.requeue(4)": "0.0|4.0|8.0", "ctx.error('no')": "0.0|1.0|3.0|7.0", "ctx.error('no', retry = False)": "0.0",
	} {
		r := scripted(t, "duration: 10s", "controller(backoff = {'base': 1})\ndef reconcile(ctx, key):\n  print(ctx.now())\n  return "+result)
		equal(t, result, logged(&r.Lanes[0]), want)
	}
}

func TestWhatWakesAScript(t *testing.T) {
	const world = "duration: 25s\napi: {latency: 0s}\n"
	for name, c := range map[string]struct{ world, settings, want string }{
		"its Pods":              {"timeline: [{at: 5s, killPostgres: db-0}]", "", "0|5"},
		"nothing it owns":       {"timeline: [{at: 5s, killPostgres: db-0}]", "owns = []", "0"},
		"past a predicate":      {"timeline: [{at: 5s, killPostgres: db-0}, {at: 9s, set: {replicas: 1}}]", "predicate = 'generation'", "0|9"},
		"a resync":              {"", "resync = 10", "0|10|20"},
		"the lane's resync":     {"controllers: [{name: mine, type: script, resync: 12s}]", "resync = 10", "0|12|24"},
		"only its timer":        {"timeline: [{at: 5s, set: {replicas: 1}}]", "poll = '10s'", "0|10|20"},
		"a shared Secret":       {"timeline: [{at: 7s, rotateSecret: {}}]", "watches = 'Secret', owns = [], needs = 'secrets'", "0|7"},
		"the ready sensor":      {"sensors: {ready: {period: 10s}}", "watches = 'ready'", "0|10|20"},
		"a start after a crash": {"timeline: [{at: 5s, crashController: {for: 3s}}]", "", "0|8"},
	} {
		r := scripted(t, world+c.world, "controller("+c.settings+")\ndef reconcile(ctx, key):\n  print(int(ctx.now()))")
		seconds := slices.Compact(strings.Split(logged(&r.Lanes[0]), "|"))
		if name == "its Pods" { // and again as the Pod comes back
			seconds = seconds[:min(2, len(seconds))]
		}
		equal(t, name, strings.Join(seconds, "|"), c.want)
	}
}

func TestHandlersGetEachEventOnce(t *testing.T) {
	const script = `
def on_cluster(ctx, event):
    print(event.type, event.key.name, event.old and event.old.spec.replicas, event.new.spec.replicas)
    return ctx.error("and it is not tried again")
controller(handlers = {"PostgresCluster": on_cluster}, onRestart = "replay")`
	r := scripted(t, "duration: 1m\ntimeline: [{at: 1s, set: {replicas: 5}}, {at: 2s, crashController: {for: 1s}}, {at: 9s, deleteCluster: {}}]", script)
	equal(t, "log", logged(&r.Lanes[0]), "modified db 3 5|added db None 5|deleted db 5 5")
}

func TestACrashInACallUnwindsTheScriptAndWipesItsMemory(t *testing.T) {
	const script = `
STEPS = ["a", "b"]
def reconcile(ctx, key):
    ctx.memory["passes"] = ctx.memory.get("passes", 0) + 1
    for step in STEPS:
        print(ctx.memory["passes"], step)
        sorted([1], key = lambda _: ctx.together([lambda: ctx.sleep(4), lambda: ctx.list("Pod", live = True)]) and 0)
    return ctx.requeue(1)`
	before := runtime.NumGoroutine()
	r := scripted(t, "duration: 17s\ntimeline: [{at: 11s, crashController: {for: 1s}}]", script)
	equal(t, "log", logged(&r.Lanes[0]), "1 a|1 b|2 a|1 a|1 b")
	equal(t, "stopped", r.Lanes[0].Stopped, "")
	if left := runtime.NumGoroutine() - before; left > 0 {
		t.Errorf("%d coroutines were left behind", left)
	}
}

func TestLanesShareAProgramAndNoState(t *testing.T) {
	const script = "TABLE = {'a': [1, 2]}\ndef reconcile(ctx, key):\n  for k in TABLE:\n    ctx.memory[k] = ctx.memory.get(k, 0) + len([n for n in TABLE[k]]) + ctx.random()\n  print(ctx.memory)\n  return ctx.requeue(0.1)"
	text := "duration: 1m\nx-s: &s {file: mine.star, source: \"" + strings.ReplaceAll(script, "\n", `\n`) + "\"}\ncontrollers: [{name: a, <<: *s}, {name: b, <<: *s}, {name: c, <<: *s}]"
	r := run(t, text)
	for i := range r.Lanes {
		if log := logged(&r.Lanes[i]); log != logged(&r.Lanes[0]) || !strings.HasPrefix(log, `{"a": 2.`) {
			t.Errorf("lane %d logged %.50s", i, log)
		}
	}
	equal(t, "the same again", bytes.Equal(encode(t, r), encode(t, run(t, text))), true)
}

func TestASlowScriptThatIsAlsoHotMeetsTheEventLimit(t *testing.T) {
	r := scripted(t, "duration: 24h\neventLimit: 100000", "def reconcile(ctx, key):\n  for _ in range(100000):\n    pass\n  return ctx.requeue(10)")
	if passes := metric(r, "reconciles"); !strings.Contains(r.Lanes[0].Stopped, "events") || passes > 10 {
		t.Errorf("stopped %q after %v passes", r.Lanes[0].Stopped, passes)
	}
}

func TestTheExamplesDoTheirJobs(t *testing.T) {
	for _, c := range []struct {
		script, lesson string
		set            []string
		want           map[string]float64
	}{
		{"disk", "disk-fill", []string{"controllers.disk.alongside=[{type: operator, maxSize: 10Gi}]"}, map[string]float64{"resizes": 1, "downtime": 0}},
		{"failover", "failover", nil, map[string]float64{"failovers": 1, "lostWrites": 0}},
		{"failover", "split-brain", []string{"cluster.synchronous=1"}, map[string]float64{"failovers": 1, "primaries.peak": 1, "lostWrites": 0}},
		{"balancer", "finalizer", nil, map[string]float64{"resources.final": 0, "leaks": 0}},
		{"balancer", "leaked-resource", []string{"timeline.crash.lanes=[balancer]"}, map[string]float64{"resources.peak": 1, "leaks": 0}},
		{"scaler", "hpa-delay", nil, map[string]float64{"replicas.final": 8, "rescales": 3}},
		{"pi", "windup", nil, map[string]float64{"output.reversals": 0}},
		{"edge", "controller-crash", []string{"timeline=[{at: 5s, set: {replicas: 5}}, {at: 20s, set: {replicas: 2}}]"}, map[string]float64{"replicas.peak": 5, "replicas.final": 2}},
		{"starter", "self-healing", nil, map[string]float64{"doubleCreates": 0}},
	} {
		t.Run(c.script+" in "+c.lesson, func(t *testing.T) {
			_, text, _ := scenarios.Lesson(c.lesson)
			s, err := spec.Parse(c.lesson, text, spec.Options{With: []spec.Script{{File: examples + c.script + ".star"}}, Set: c.set})
			if err != nil {
				t.Fatal(err)
			}
			s.Lanes = s.Lanes[len(s.Lanes)-1:]
			r := lab.Run(s, record.Off)
			equal(t, "stopped or broken", r.Lanes[0].Stopped+strings.Join(r.Lanes[0].Broken(), " "), "")
			for name, want := range c.want {
				equal(t, name, metric(r, name), want)
			}
		})
	}
}
