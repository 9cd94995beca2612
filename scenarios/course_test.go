package scenarios_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/why"
)

// cures name, for each lesson, a failure, the one change that removes its
// cause, and words that the lane's sentence must use to explain it. The failure
// is that the metric is above the limit.
var cures = map[string]struct {
	lane, metric string
	limit        float64
	change, why  string
}{
	"open-loop":           {"open-loop", "replicas.steadyStateError", 0, "timeline.deletion.skip=true", "never looks"},
	"self-healing":        {"dead-node", "serving.settlingTime", 60, "plant.evictAfter=0s", "eviction of db-2 at 6m20s"},
	"missed-event":        {"edge", "replicas.steadyStateError", 0, "timeline.lost.dropEvents.count=0", "stuck at 1 of 3; the update at 10s never reached it"},
	"duplicate-event":     {"edge", "replicas.overshoot", 0, "timeline.repeat.skip=true", "arrived twice"},
	"out-of-order":        {"edge", "replicas.final", 2, "timeline.swap.skip=true", "in the wrong order"},
	"controller-crash":    {"edge-ignore", "replicas.steadyStateError", 0, "timeline.crash.crashController.for=5s", "came while it was down"},
	"double-create":       {"cached", "doubleCreates", 0, "api.watchDelay.Pod=0s", "counted 1 in a cache 2.5s behind, while the store held 3"},
	"expectations-expire": {"expectations", "doubleCreates", 0, "controllers.expectations.ttl=10m", "held back for 5m30s"},
	"coalescing":          {"edge", "replicas.settlingTime", 1, "api.latency=1ms", "each of the 10 updates"},
	"backoff":             {"default", "replicas.settlingTime", 361, "controllers.default.backoff.max=500ms", "slept 5m28s in backoff"},
	"slow-sensor":         {"delay-20s", "replicas.overshoot", 0, "controllers.delay-20s.counts=existing", "a sample 20s old"},

	"ephemeral-storage":   {"ephemeral", "lostWrites", 0, "controllers.ephemeral.override.cluster.ephemeral=false", "their only copy went with the disk of db-0"},
	"hard-coded-ip":       {"ip", "replicationLag.final", 1, "timeline.recreate.skip=true", "nothing answers at the primary's address"},
	"disk-fill":           {"edge", "diskUsage.peak", 99, "timeline.lost.skip=true", "crossed 80%, at 5m, was dropped"},
	"resize-cooldown":     {"step-10", "downtime", 0, "plant.storage.cooldown=off", "the provider allowed no resize for another 1h31m50s"},
	"slot-fills-disk":     {"growing", "downtime", 0, "plant.postgres.slots=false", "27Gi of it was WAL that the slot of db-2 held, and the disk had reached the controller's maxSize of 30Gi"},
	"config-drift":        {"trust", "drifted.final", 0, "controllers.trust.config=ask", "has stopped asking"},
	"max-connections":     {"standbys-first", "drifted.final", 0, "timeline.down.skip=true", "its max_connections is below the primary's"},
	"failover":            {"eager", "falseAlarms", 0, "timeline.blip.skip=true", "replaced a primary that was well"},
	"lagging-replica":     {"best-reachable", "lostWrites", 0, "timeline.slow.skip=true", "without the last 30s of db-0's commits, which db-2 had"},
	"split-brain":         {"unfenced", "primaries.peak", 1, "controllers.unfenced.fencing=true", "nothing fenced db-0"},
	"two-watchdogs":       {"two-scripts", "failovers", 1, "controllers.two-scripts.alongside.second.failures=1000", "it promoted db-1 at 41.1s, and second promoted db-2"},
	"crash-mid-failover":  {"watchdog", "failovers", 1, "timeline.crash.skip=true", "forgot that in a crash"},
	"major-upgrade":       {"stop", "downtime", 60, "timeline.crash.skip=true", "its prepare keeps failing"},
	"torn-snapshot":       {"per-step", "failovers", 0, "controllers.per-step.snapshot=once", "restarted db-0, and then took that for a failure"},
	"sensor-outage":       {"give-up", "downtime", 10, "timeline.outage.skip=true", "each pass gives up, as the disk sensor is out"},
	"observed-generation": {"undated", "falselyReady", 0, "controllers.undated.observedGeneration=true", "still said Ready about the old spec"},
	"full-stack":          {"watchdog", "primaries.peak", 1, "controllers.watchdog.failures=1000", "forgot that in a crash"},

	"thermostat":        {"p", "output.steadyStateError", 0.01, "controllers.p.ki=0.05", "though the error remains"},
	"dead-time":         {"too-late", "output.overshoot", 100, "controllers.too-late.override.sensors.output.delay=2s", "its measurements are 17s old"},
	"windup":            {"none", "output.overshoot", 10, "plant.linear.limits.max=10", "its control stayed at 1.2"},
	"sampling-interval": {"every-20s", "output.peak", 0.6, "controllers.every-20s.period=1s", "pushed to 0.632"},
	"hpa-delay":         {"10m-average", "timeOverloaded", 60, "controllers.10m-average.override.sensors.cpu.window=15s", "its metric said"},
	"hpa-flapping":      {"neither", "timeOverloaded", 60, "controllers.neither.window=5m", "between 8 and 9"},
	"hpa-vs-pid":        {"hpa-80", "timeOverloaded", 200, "controllers.hpa-80.target=60%", "overloaded for 6m30s"},
	"cascade":           {"slow-inner", "replicas.peak", 6, "controllers.slow-inner.override.plant.initial.diskUsed=1Gi", "were still on their way"},

	"conflict":           {"retry", "conflicts", 1, "timeline.slow.skip=true", "sent the same stale copy"},
	"stale-patch":        {"patch", "lostFinalizers", 0, "controllers.patch.write=locked-patch", "replaced the whole list"},
	"hot-loop":           {"timestamp", "reconciles", 10, "controllers.timestamp.note=nothing", "woke the next, 5ms later"},
	"predicate":          {"sync-period", "misreported", 1, "controllers.sync-period.predicate=none", "and then each resync of its informers"},
	"leader-election":    {"both-active", "doubleCreates", 0, "controllers.both-active.leaderElection=true", "both closed the same gap"},
	"paused-leader":      {"lease", "doubleCreates", 0, "timeline.freeze.skip=true", "nothing stopped the old leader"},
	"garbage-collection": {"labelled", "replicas.final", 0, "controllers.labelled.ownerReferences=true", "the garbage collector left them"},

	"dependencies":      {"no-watch", "lockedOut.final", 0, "controllers.no-watch.watchSecret=true", "its change woke no one"},
	"rolling-update":    {"reckless", "unavailable", 2, "controllers.reckless.maxUnavailable=2", "at worst none ready; image v3-bad could not be pulled"},
	"gitops-drift":      {"auto-sync", "gitDriftTime", 180, "controllers.auto-sync.selfHeal=true", "a sync applies the whole manifest"},
	"controllers-fight": {"fight", "reverts", 0, "controllers.fight.override.git.omit=replicas", "Git and hpa own the same key"},
	"cron-backup":       {"handlers", "missedBackups", 0, "controllers.handlers.watchChildren=true", "so no handler ran"},

	"alerts":          {"hung", "healthy.steadyStateError", 0, "timeline.hang.skip=true", "has had no answer since 5m; the alert stuck fired at 6m15s"},
	"finalizer":       {"on-event", "leaks", 0, "timeline.crash.skip=true", "deletion at 30s came while it was down"},
	"leaked-resource": {"act-first", "leaks", 0, "controllers.act-first.once=token", "between creating balancer-1 and recording that"},
	"external-drift":  {"fast-path", "outOfSync.final", 0, "controllers.fast-path.check=5m", "of 37 passes since, none has asked the cloud"},
	"saga":            {"no-undo", "resources.final", 0, "controllers.no-undo.compensate=true", "3 of its 5 resources; 2 calls failed with Invalid, and it has given up"},
	"circuit-breaker": {"steady", "cloudErrors", 10, "controllers.steady.breaker=true", "calls failed with ServiceUnavailable"},
	"workers":         {"one", "convergeTime.p50", 30, "timeline.slow.skip=true", "for 1m no worker was free"},
	"time-travel":     {"by-name", "lostVolumes", 0, "timeline.restart.crashController.staleBy=0s", "restarted onto an API server 1m30s behind"},
	"fleet":           {"storm", "convergeTime.max", 6, "controllers.storm.resync=off", "the resync at 1m had filled with 3000 keys"},
}

func parse(t *testing.T, name string, o spec.Options) *spec.Scenario {
	t.Helper()
	_, data, _ := scenarios.Lesson(name)
	s, err := spec.Parse(name+".yaml", data, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryFileIsInTheCourse(t *testing.T) {
	files, _ := filepath.Glob("*.yaml")
	for i := range files {
		files[i] = strings.TrimSuffix(files[i], ".yaml")
	}
	if names := slices.Sorted(slices.Values(scenarios.Names())); !slices.Equal(names, slices.Sorted(slices.Values(files))) {
		t.Errorf("the course has %v, and the folder %v", names, files)
	}
}

func TestEachChapterIsInOnePiece(t *testing.T) {
	lessons := scenarios.List()
	var begun []string
	for _, l := range slices.CompactFunc(lessons, func(a, b scenarios.Listing) bool { return a.Chapter == b.Chapter }) {
		if slices.Contains(begun, l.Chapter) {
			t.Errorf("%q begins again at %s", l.Chapter, l.Name)
		}
		begun = append(begun, l.Chapter)
	}
}

func TestLessonsAreCompleteAndPass(t *testing.T) {
	for _, listed := range scenarios.List() {
		name := listed.Name
		t.Run(name, func(t *testing.T) {
			s := parse(t, name, spec.Options{})
			checkText(t, s, listed)
			r := lab.Run(s, record.Off)
			if warnings := slices.Concat(s.Warnings, lab.Unfired(s, r)); !r.Passed() || len(warnings) > 0 {
				t.Errorf("passed is %v, with warnings: %v", r.Passed(), warnings)
			}
			if len(s.Lanes) < 2 || s.Title == "" || s.Chapter == "" || len(s.Try) == 0 {
				t.Error("a lesson needs two lanes, a title, a chapter and something to try")
			}
			for i := range s.Lanes {
				if len(s.Lanes[i].Expect) == 0 {
					t.Errorf("nothing is expected of %s", s.Lanes[i].Name)
				}
			}
			for _, try := range s.Try {
				changed := lab.Run(parse(t, name, spec.Options{Set: try.Set}), record.Off)
				if slices.EqualFunc(r.Lanes, changed.Lanes, func(a, b record.Lane) bool { return slices.Equal(a.Values, b.Values) }) {
					t.Errorf("trying %v changes nothing", try.Set)
				}
			}
		})
	}
}

func checkText(t *testing.T, s *spec.Scenario, listed scenarios.Listing) {
	t.Helper()
	if want := (scenarios.Listing{Name: s.Name, Title: s.Title, Chapter: s.Chapter, Text: strings.TrimSpace(s.Lesson)}); listed != want {
		t.Errorf("begin the file with title, chapter and lesson: it is listed as %q, and says %q", listed, want)
	}
	for _, heading := range []string{"The question", "What to watch", "The fix", "In the real world"} {
		if !strings.Contains(s.Lesson, "## "+heading+"\n") {
			t.Errorf("the text lacks %q", heading)
		}
	}
	_, ending, _ := strings.Cut(s.Lesson, "## Next\n")
	if next := scenarios.After(s.Name); ending == "" || next != "" && !strings.HasPrefix(ending, "`"+next+"`: ") {
		t.Errorf("the text ends with %q, and the next lesson is %q", ending, next)
	}
}

func TestAFailureGoesWithItsCause(t *testing.T) {
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			c, ok := cures[name]
			if !ok {
				t.Fatal("no change is named that removes this lesson's cause")
			}
			with := lab.Run(parse(t, name, spec.Options{Only: []string{c.lane}}), record.Brief)
			without := lab.Run(parse(t, name, spec.Options{Only: []string{c.lane}, Set: []string{c.change}}), record.Off)
			i := with.MetricIndex(c.metric)
			if before, after := float64(with.Lanes[0].Values[i]), float64(without.Lanes[0].Values[i]); before <= c.limit || after > c.limit {
				t.Errorf("%s of %s is %v, and %v with %s; want it above %v and then not", c.metric, c.lane, before, after, c.change, c.limit)
			}
			if sentence := with.Lanes[0].Summary.String(); !strings.Contains(sentence, c.why) {
				t.Errorf("%q does not say %q", sentence, c.why)
			}
		})
	}
}

func TestTheStarterMeetsItsOwnExpect(t *testing.T) {
	s, err := spec.Parse("starter.yaml", scenarios.Starter(), spec.Options{})
	if err != nil || !lab.Run(s, record.Off).Passed() {
		t.Errorf("it does not (%v)", err)
	}
}

// chains are, for each lesson, what the explanation of its failure must say, in order.
var chains = map[string][]string{
	"open-loop":           {"db-2 was deleted by the user", "watches nothing", "no pass since 41s"},
	"self-healing":        {"was created by dead-node", "deleted by the node controller", "no heartbeat", "the node of db-2 dies"},
	"missed-event":        {"replicas 1 → 3", "was dropped before it reached edge", "no pass since 10s"},
	"duplicate-event":     {"making 4 of 3", "a second time", "arrives twice"},
	"out-of-order":        {"1 → 5", "held back", "out of order", "from 1 to 0", "from 0 to 4"},
	"controller-crash":    {"was lost, since edge-ignore was down", "filtered it out", "the controller crashes"},
	"double-create":       {"was created by cached", "counted 1 Pod in a cache 2.5s behind, while the store held 3", "requeue timer"},
	"expectations-expire": {"counted 1 Pod", "did not reach it until 8m30s", "resync", "stalls for 8m"},
	"coalescing":          {"began at 3.15s", "replicas 3 → 5", "already overruled"},
	"backoff":             {"backoff of 5m28s", "17 passes in a row had failed", "InternalError, for 6m"},
	"slow-sensor":         {"counted 1 ready, from a sample 20s old", "of 3 Pods", "woken by a sample"},

	"ephemeral-storage":   {"6000 in all", "the primary is deleted", "its data is gone with its Pod"},
	"hard-coded-ip":       {"the primary is deleted", "db-1: cannot stream from db-0", "now leads to db-0, at 10.100.1.3"},
	"disk-fill":           {"an import of 5Gi", "“db-0 crossed 80%” was dropped", "cannot extend its tables"},
	"resize-cooldown":     {"size 100Gi → 110Gi", "has grown to 110Gi", "cannot extend its tables", "allowed no resize"},
	"slot-fills-disk":     {"Postgres is killed in db-2", "size 20Gi → 30Gi", "the slot of db-2"},
	"config-drift":        {"max_connections is set to 20, with no reload", "Postgres dies", "28.3% of the clients"},
	"max-connections":     {"max_connections is set to 100", "told db-1: restart", "cannot start"},
	"failover":            {"cut off from the controller", "db-0 is to be replaced", "db-0: no answer in 1s", "is promoted"},
	"lagging-replica":     {"2999 in all", "30s late", "db-2: no answer in 1s", "told db-1: promote", "db-2: is rewound"},
	"split-brain":         {"is cut off", "told db-1: promote", "would both take a write", "db-0: is rewound"},
	"two-watchdogs":       {"two-scripts told db-1: promote", "db-2 seems ahead of db-1 only because it was asked 5ms later", "second told db-2: promote", "would both take a write"},
	"crash-mid-failover":  {"told db-1: promote", "watchdog crashed", "told db-2: promote"},
	"major-upgrade":       {"told db-0: prepare", "stop crashed", "exists, and is not empty"},
	"torn-snapshot":       {"told db-0: restart", "db-0 is to be replaced", "db-0: down"},
	"sensor-outage":       {"the disk sensor fails", "the primary is deleted", "gave up"},
	"observed-generation": {"max_connections is set to 500", "nothing to date it"},
	"full-stack":          {"told db-1: promote", "watchdog crashed", "told db-2: promote"},

	"thermostat":        {"a disturbance", "finds an error of 0.3", "though the error remains"},
	"dead-time":         {"target is set to 1", "17s old", "unstable"},
	"windup":            {"limited to 1.2", "passed the target", "limited to 1.2"},
	"sampling-interval": {"a disturbance of 1", "went furthest, to 0.632"},
	"hpa-delay":         {"4 Pods asked for, when 8 were needed", "traffic steps to 380/s", "its metric said"},
	"hpa-flapping":      {"finds", "between 8 and 9"},
	"hpa-vs-pid":        {"overloaded", "traffic jumps", "Pods served"},
	"cascade":           {"15 Pods asked for, when 6 were needed", "traffic steps to 300/s", "on their way"},

	"conflict":           {"takes 200ms", "went stale", "by replicaset", "never read again"},
	"stale-patch":        {"[backups] → [protection]", "went stale", "[] → [backups]"},
	"hot-loop":           {"it was checked at", "woken by an event", "the same write, a round earlier"},
	"predicate":          {"(Ready)", "filtered it out", "replayed the cache"},
	"leader-election":    {"making 4 of 3", "counted 1 Pod, live"},
	"paused-leader":      {"making 6 of 5", "lease/2 had taken the Lease", "froze for 40s"},
	"garbage-collection": {"db was removed by the user", "the garbage collector left them"},

	"dependencies":      {"a new password", "password 1 → 2", "woke no one"},
	"rolling-update":    {"image is set to v3-bad", "scales db-v2 from 10 to 0", "cannot pull image v3-bad", "ProgressDeadlineExceeded", "rolled back"},
	"gitops-drift":      {"The kubelet restarted", "was created by deployment", "replicas is set to 1", "with no selfHeal", "syncs commit 2: replicas 1 → 3"},
	"controllers-fight": {"replicas 4 → 8) by hpa", "self-heals to commit 1: replicas 8 → 4", "backs off for 5m"},
	"cron-backup":       {"was removed by the user", "misses a backup, as it has no CronJob", "no handler ran"},

	"alerts":          {"a pass was 1m15s old", "which will take 1h", "never ended", "in no histogram", "Ready was True at every scrape"},
	"finalizer":       {"on-event crashed", "“db deleted” was lost", "no cluster accounts for balancer-1"},
	"leaked-resource": {"balancer-1 is created", "act-first crashed", "balancer-2 is created for db, which has balancer-1 already"},
	"external-drift":  {"balancer-1 goes from size 3 to 1, by hand", "none has asked the cloud"},
	"saga":            {"server-1 is created", "create the endpoint", "failed with Invalid", "given up"},
	"circuit-breaker": {"for 5m35s", "replicas 3 → 5", "failed with ServiceUnavailable", "resize balancer-1 to 5"},
	"workers":         {"the next Cloud call takes 1m", "no worker was free, while 100 keys waited"},
	"time-travel":     {"The old db was deleted", "with a new UID", "1m30s behind", "deleted data-db-0", "pvc-protection held"},
	"fleet":           {"from the resync at 1m", "a random Pod is deleted", "in the queue", "--cluster"},
}

func TestEveryLessonsFailureIsExplained(t *testing.T) {
	for _, name := range scenarios.Names() {
		r := lab.Run(parse(t, name, spec.Options{Only: []string{cures[name].lane}}), record.Full)
		r.Name, r.Title, r.Lesson = "", "", "" // the explanation must not lean on these
		text := fmt.Sprint(why.Lane(r, &r.Lanes[0]))
		rest, found := text, false
		for _, want := range chains[name] {
			if _, rest, found = strings.Cut(rest, want); !found {
				break
			}
		}
		if !found {
			t.Errorf("%s: want %q in:\n%s", name, chains[name], text)
		}
	}
}
