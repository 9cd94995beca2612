package lab_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// inCloud is a scenario of 20 minutes with one lane.
func inCloud(controller, cloud string, timeline ...string) string {
	return fmt.Sprintf("duration: 20m\ncluster: {replicas: 3}\nplant: {cloud: {%s}}\ncontrollers: [{name: c, %s}]\ntimeline: [%s]\n",
		cloud, controller, strings.Join(slices.DeleteFunc(timeline, func(entry string) bool { return entry == "" }), ", "))
}

const emptyCloud = "provisioned: false"

// cloudChanges names what was created, deleted or sent, in order.
func cloudChanges(r *record.Recording, verb string) string {
	var names []string
	for _, e := range events(&r.Lanes[0], func(e *record.Event) bool { return e.Actor == "cloud" && e.Verb == verb }) {
		names = append(names, e.Name)
	}
	return strings.Join(names, " ")
}

func violatedInvariants(r *record.Recording) string { return strings.Join(r.Lanes[0].Broken(), " ") }

var stackIDs = []string{"network-1", "subnet-1", "server-1", "endpoint-1", "record-1"}

func TestASagaCrashingAtEachStepMakesEachResourceOnce(t *testing.T) {
	for step := 1; step <= 5; step++ {
		crash := fmt.Sprintf("{when: {verb: create, kind: Cloud, nth: %d}, crashController: {for: 5s}}", step)
		for _, once := range []string{"token", "two-phase"} {
			r := run(t, inCloud("type: saga, once: "+once, emptyCloud+", readLag: 8s", crash))
			equal(t, fmt.Sprintf("%s, step %d: created", once, step), cloudChanges(r, record.Added), strings.Join(stackIDs, " "))
			equal(t, "broken", violatedInvariants(r), "")
		}
		// Checkpoints alone save all but the step in flight.
		equal(t, "leaks with checkpoints alone", metric(run(t, inCloud("type: saga, once: act-first", emptyCloud, crash)), "leaks"), 1)
		equal(t, "leaks with neither", metric(run(t, inCloud("type: saga, once: act-first, checkpoints: false", emptyCloud, crash)), "leaks"), float64(step))
	}
}

func TestASagaFailingAtEachStepUndoesThoseBeforeInReverse(t *testing.T) {
	for step := 1; step <= 5; step++ {
		when := fmt.Sprintf("when: {verb: create, kind: Cloud, nth: %d}", step-1)
		if step == 1 {
			when = "at: 0s"
		}
		fail := func(how string) string {
			return fmt.Sprintf("{%s, failCalls: {verb: create, kind: Cloud, %s}}", when, how)
		}
		reversed := func(n int) string {
			ids := slices.Clone(stackIDs[:n])
			slices.Reverse(ids)
			return strings.Join(ids, " ")
		}
		for _, c := range []struct {
			name, fault, also, deleted string
			left                       float64
		}{
			{"refused", fail("error: Invalid"), "", reversed(step - 1), 0},
			{"refused, with a crash on the way back", fail("error: Invalid"), "{when: {verb: delete, kind: Cloud}, crashController: {for: 5s}}", reversed(step - 1), 0},
			{"refused, but it succeeded", fail("error: Forbidden, applied: true"), "", reversed(step), 0},
			{"a blip", fail("error: ServiceUnavailable, count: 3"), "", "", 5},
			{"refused, and then a new spec", fail("error: Invalid"), "{at: 10m, set: {replicas: 4}}", reversed(step - 1), 5},
		} {
			r, what := run(t, inCloud("type: saga", emptyCloud+", readLag: 8s", c.fault, c.also)), fmt.Sprintf("step %d %s: ", step, c.name)
			equal(t, what+"deleted", cloudChanges(r, record.Deleted), c.deleted)
			equal(t, what+"left", metric(r, "resources.final"), c.left)
			equal(t, what+"broken", violatedInvariants(r), "")
		}
	}
}

// randomCloudFaults draws crashes and lost replies, which are over by 5m, and edits that give a controller work.
func randomCloudFaults(seed uint64) []string {
	r := rand.New(rand.NewPCG(seed, 7))
	pick := func(words ...string) string { return words[r.IntN(len(words))] }
	var timeline []string
	for range 1 + r.IntN(6) {
		when := fmt.Sprintf("at: %dms", r.IntN(1+r.IntN(90_000)))
		if r.IntN(2) == 0 {
			when = fmt.Sprintf("when: {verb: write, kind: %s, nth: %d}", pick("Cloud", "PostgresCluster"), 1+r.IntN(3))
		}
		timeline = append(timeline, fmt.Sprintf("{%s, %s}", when, pick(
			fmt.Sprintf("crashController: {for: %ds}", r.IntN(40)),
			fmt.Sprintf("failCalls: {kind: %s, verb: write, error: Timeout, applied: %s, count: %d}", pick("Cloud", "PostgresCluster"), pick("true", "true", "false"), 1+r.IntN(3)))))
	}
	at := r.IntN(1 + r.IntN(60_000))
	return append(timeline, pick("", "",
		fmt.Sprintf("{at: %dms, set: {replicas: 5}}", at), fmt.Sprintf("{at: %dms, deleteCluster: {}}", at),
		fmt.Sprintf("{at: %dms, deleteCluster: {}}, {at: 4m, createCluster: {}}", at),
		fmt.Sprintf("{at: %dms, deleteResource: balancer}, {at: %[1]dms, deleteResource: subnet}", at)))
}

func TestATokenNeverLeaksOrDuplicatesAndActingFirstSometimesDoes(t *testing.T) {
	const seeds = 80
	for _, kind := range []string{"provisioner", "saga", "notifier"} {
		harmed := 0
		for seed := range uint64(seeds) {
			timeline := slices.DeleteFunc(randomCloudFaults(seed), func(entry string) bool { return entry == "" })
			text := fmt.Sprintf("seed: %d\nduration: 30m\ncluster: {replicas: 1}\nplant: {cloud: {provisioned: false, latency: {min: 50ms, max: 2s}, readLag: {min: 0s, max: 20s}}}\n"+
				"controllers: [{name: token, type: %s}, {name: cached, type: %[2]s, reads: cache, override: {api: {watchDelay: 1s}}}, {name: act-first, type: %[2]s, once: act-first}]\ntimeline: [%s]\n",
				seed, kind, strings.Join(timeline, ", "))
			r := lab.Run(parse(t, text), record.Off)
			for _, l := range r.Lanes[:2] {
				if len(l.Violations) > 0 || l.Stopped != "" {
					t.Fatalf("%s: %v %s in:\n%s", l.Name, l.Violations, l.Stopped, text)
				}
			}
			if slices.Contains(r.Lanes[2].Broken(), "no-duplicates") {
				harmed++
			}
		}
		if harmed < seeds/20 || harmed == seeds {
			t.Errorf("a %s that acts first made a duplicate under %d of %d seeds; want some", kind, harmed, seeds)
		}
	}
}

func TestCloudControllersShareAStatusWithTheOperator(t *testing.T) {
	const text = `
duration: 10m
cluster: {replicas: 3, storage: 10Gi}
plant: {cloud: {provisioned: false}}
controllers: [operator]
alongside: [provisioner, saga, notifier]
timeline: [{at: 5s, deletePod: {target: primary}}, {at: 20s, set: {replicas: 4}}]
`
	r := run(t, text)
	equal(t, "broken", violatedInvariants(r), "")
	equal(t, "resources", metric(r, "resources.final"), 6)
	equal(t, "notifications", metric(r, "notifications"), 2)
	alone := run(t, strings.Replace(text, "alongside: [provisioner, saga, notifier]", "", 1))
	for _, name := range []string{"failovers", "healthy.final", "reportedReady.final"} {
		equal(t, name, metric(r, name), metric(alone, name))
	}
}

func TestTheCloudsMechanisms(t *testing.T) {
	const deletion = "{at: 10s, deleteCluster: {}}"
	for _, c := range []struct {
		name, text   string
		metric       string
		want         float64
		broken, says string
	}{
		{"an idle cloud is not called", inCloud("type: saga, check: off", ""), "cloudCalls", 0, "", "stayed in sync with the cloud"},
		{"a deletion by hand is replaced", inCloud("type: provisioner", "", "{at: 10s, deleteResource: balancer}"), "resources.final", 1, "", "a change in the cloud sends no event"},
		{"a stack is mended from the lost step on", inCloud("type: saga", "", "{at: 10s, deleteResource: server}"), "resources.trough", 2, "", "in sync"},
		{"NotFound is success", inCloud("type: provisioner", "", "{at: 5s, deleteResource: balancer}", deletion), "errors", 0, "", ""},
		{"a new cluster of the name has its own", inCloud("type: provisioner, cleanup: none", "", deletion, "{at: 20s, createCluster: {}}"),
			"resources.final", 2, "no-leaks", "nothing cleaned it up"},
		{"a handler has one try", inCloud("type: provisioner, cleanup: event", "", "{at: 1s, failCalls: {kind: Cloud, verb: delete}}", deletion),
			"leaks", 1, "no-leaks", "its delete call to the cloud failed with InternalError"},
		{"a finalizer finds what was never recorded", inCloud("type: provisioner", emptyCloud+", readLag: 30s", "{when: {verb: create, kind: Cloud}, crashController: {for: 15s}}", deletion),
			"resources.final", 0, "", ""},
		// It lands at 20s, and the caller gives up at 30s.
		{"a call that times out may still have taken effect", inCloud("type: provisioner, once: act-first", emptyCloud, "{at: 0s, slowCalls: {kind: Cloud, latency: 40s}}"),
			"leaks", 1, "no-duplicates no-leaks", "it received no answer in 30s"},
		// The checkpoint is cached at 16.2s. Until then come the edit, three resyncs and the ReplicaSet's status.
		{"a stale cache repeats a call", "api: {watchDelay: 3s}\n" + inCloud("type: notifier, once: act-first, reads: cache, resync: 1s", "", "{at: 10s, set: {replicas: 4}}"),
			"notifications", 5, "no-duplicates", "after reading an old version of db"},
		{"a mark's lock stops that", "api: {watchDelay: 3s}\n" + inCloud("type: notifier, once: two-phase, reads: cache, resync: 1s", "", "{at: 10s, set: {replicas: 4}}"),
			"notifications", 1, "", ""},
		{"two copies that act first", inCloud("type: notifier, once: act-first, copies: 2", emptyCloud), "notifications", 2, "no-duplicates", "made the same call"},
		{"two copies with a token", inCloud("type: saga, copies: 2", emptyCloud), "resources.peak", 5, "", ""},
		{"a forgotten token", inCloud("type: notifier", emptyCloud+", tokenLifetime: 4s", "{when: {kind: Cloud}, crashController: {for: 5s}}"),
			"notifications", 2, "no-duplicates", "for message-1 had succeeded but before it had recorded the result"},
		{"a refusal does not open a breaker", inCloud("type: provisioner, errors: transient, retryAfter: 1s, breaker: true, check: off", "",
			"{at: 1s, failCalls: {kind: Cloud, error: Forbidden, count: 8}}", "{at: 2s, set: {replicas: 4}}"), "cloudErrors", 8, "", "failed (Forbidden), and it waited for its requeue timer"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := run(t, c.text)
			equal(t, c.metric, metric(r, c.metric), c.want)
			equal(t, "broken", violatedInvariants(r), c.broken)
			if sentence := r.Lanes[0].Summary.String() + "."; !strings.Contains(sentence, c.says) {
				t.Errorf("%q does not say %q", sentence, c.says)
			}
		})
	}
}

func TestTheCloudServesItsBurstAndThenItsRate(t *testing.T) {
	r := run(t, inCloud("type: provisioner, fastPath: false, check: 1s, retryAfter: 1s", "qps: 0.1, burst: 5"))
	// 5 + 0.1 × 1200s, of which the last token comes too late.
	if served := metric(r, "cloudCalls") - metric(r, "cloudThrottled"); served < 124 || served > 125 {
		t.Errorf("served %v, want 124, and perhaps one in flight", served)
	}
	equal(t, "errors", metric(r, "cloudErrors"), metric(r, "cloudThrottled"))
}

func TestAnActionOnTheCloudNeedsOne(t *testing.T) {
	_, err := spec.Parse("test.yaml", []byte("duration: 1m\ncontrollers: [level]\ntimeline: [{at: 1s, resizeBalancer: 2}]"), spec.Options{})
	if err == nil || !strings.Contains(err.Error(), "such as provisioner") {
		t.Errorf("got %v, want the cure", err)
	}
}

func TestAFleetSharesOneBreakerAndKeepsItsResourcesApart(t *testing.T) {
	const text = `
duration: 20m
cluster: {count: 40, replicas: 1}
controllers: [{name: c, type: provisioner, breaker: true, check: off, cleanup: event}]
timeline:
  - {at: 10s, failCalls: {kind: Cloud, for: 150s}}
  - {at: 10s, set: {replicas: 2}}
  - {at: 5m, crashController: {for: 10s}}
  - {at: 5m1s, deleteCluster: {clusters: "db7, db9"}}
`
	r := run(t, text)
	// Five failures open it, and the trials after 1m and 2m fail too.
	equal(t, "errors", metric(r, "cloudErrors"), 7)
	equal(t, "leaks", metric(r, "leaks"), 2)
	equal(t, "broken", violatedInvariants(r), "no-leaks")

	s, err := spec.Parse("test.yaml", []byte(text), spec.Options{Cluster: "db9"})
	if err != nil {
		t.Fatal(err)
	}
	focused := lab.Run(s, record.Full)
	equal(t, "leaks in focus", metric(focused, "leaks"), 1)
	equal(t, "changes in focus", cloudChanges(focused, record.Modified), "balancer-9")
}

// The leader freezes with its create made and not recorded, and the next leader repeats it.
func TestAPausedLeaderDuplicatesNothingWithAToken(t *testing.T) {
	for _, pause := range []string{
		"{when: {verb: create, kind: Cloud}, pauseController: {for: 1m}}",
		"{when: {verb: write, kind: PostgresCluster}, pauseController: {for: 1m}}", // before it, so the old leader is the one to repeat
	} {
		paused := func(once string) *record.Recording {
			return run(t, inCloud("type: provisioner, copies: 2, leaderElection: true, once: "+once, emptyCloud, pause))
		}
		r := paused("token")
		equal(t, pause+": created", cloudChanges(r, record.Added), "balancer-1")
		equal(t, "broken", violatedInvariants(r), "")
		replays := events(&r.Lanes[0], func(e *record.Event) bool { return e.Reason == "replayed" })
		equal(t, "calls answered from the token", len(replays), 1)
		equal(t, "created with the election alone", cloudChanges(paused("act-first"), record.Added), "balancer-1 balancer-2")
	}
}

// The first create lands at 110ms, and its reply comes at 210ms.
func TestARunThatEndsDuringACreateHasNoLeak(t *testing.T) {
	for _, controller := range []string{"type: provisioner", "type: provisioner, once: act-first", "type: saga"} {
		for end := 100; end <= 240; end += 2 {
			r := run(t, inCloud(controller, emptyCloud), fmt.Sprintf("duration=%dms", end))
			if metric(r, "leaks") != 0 || slices.Contains(r.Lanes[0].Broken(), "no-leaks") {
				t.Errorf("%s leaks at %dms", controller, end)
			}
		}
	}
	const actFirst = "type: provisioner, once: act-first"
	equal(t, "unrecorded in mid-call", metric(run(t, inCloud(actFirst, emptyCloud), "duration=150ms"), "unrecorded.final"), 1)
	crashed := run(t, inCloud(actFirst, emptyCloud, "{at: 120ms, crashController: {for: 5s}}"), "duration=150ms")
	equal(t, "leaks after a crash in mid-call", metric(crashed, "leaks"), 1)
	lost := run(t, inCloud(actFirst, emptyCloud, "{at: 0s, failCalls: {kind: Cloud, verb: create, error: Timeout, applied: true}}"), "duration=350ms")
	equal(t, "leaks after a lost reply, during the second create", metric(lost, "leaks"), 1)
}
