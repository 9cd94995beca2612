package scenarios_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// cures name, for each lesson, a failure, the one change that removes its
// cause, and words that the lane's sentence must use to explain it. The failure
// is that the metric is above the limit.
var cures = map[string]struct {
	lane, metric string
	limit        float64
	change, why  string
}{
	"open-loop":           {"open-loop", "replicas.steadyStateError", 0, "timeline.deletion.skip=true", "never checks the result"},
	"self-healing":        {"dead-node", "serving.settlingTime", 60, "plant.evictAfter=0s", "db-2 had not been evicted yet (5m)"},
	"missed-event":        {"edge", "replicas.steadyStateError", 0, "timeline.lost.dropEvents.count=0", "ended with 1 of 3 Pods; the update of db at 10s never reached it"},
	"duplicate-event":     {"edge", "replicas.overshoot", 0, "timeline.repeat.skip=true", "arrived twice"},
	"out-of-order":        {"edge", "replicas.final", 2, "timeline.swap.skip=true", "arrived after a later one"},
	"controller-crash":    {"edge-ignore", "replicas.steadyStateError", 0, "timeline.crash.crashController.for=5s", "happened while it was down, it ignored the list at its restart"},
	"double-create":       {"cached", "doubleCreates", 0, "api.watchDelay.Pod=0s", "counted 1 Pod in a cache 2.5s behind, while the API server had 3"},
	"expectations-expire": {"expectations", "doubleCreates", 0, "controllers.expectations.ttl=10m", "had received no events since its watch stopped at 30s"},
	"coalescing":          {"edge", "replicas.settlingTime", 1, "api.latency=1ms", "had already superseded"},
	"backoff":             {"default", "replicas.settlingTime", 361, "controllers.default.backoff.max=500ms", "failed in 17 reconciles in a row (InternalError), and its backoff grew to 5m28s"},
	"slow-sensor":         {"delay-20s", "replicas.overshoot", 0, "controllers.delay-20s.counts=existing", "a sample 20s old"},

	"ephemeral-storage":   {"ephemeral", "lostWrites", 0, "controllers.ephemeral.override.cluster.ephemeral=false", "their only copy was lost with the disk of db-0"},
	"hard-coded-ip":       {"ip", "replicationLag.final", 1, "timeline.recreate.skip=true", "nothing answers at the primary's address"},
	"disk-fill":           {"edge", "diskUsage.peak", 99, "timeline.lost.skip=true", "crossed 80%, at 5m, never reached it"},
	"resize-cooldown":     {"step-10", "downtime", 0, "plant.storage.cooldown=off", "the provider did not allow a resize for another 1h31m50s"},
	"wal-archive":         {"fixed-disk", "downtime", 0, "timeline.outage.skip=true", "17Gi of it was WAL that had not been archived"},
	"point-in-time":       {"nightly", "recoveryTime", 900, "controllers.nightly.override.cluster.archive.schedule=0 * * * *", "replaying the 106Gi of WAL since its base backup"},
	"region-failover":     {"still-running", "lostWrites", 0, "timeline.promotion.skip=true", "db-remote took over, while db-0 kept accepting writes"},
	"slot-fills-disk":     {"growing", "downtime", 0, "plant.postgres.slots=false", "27Gi of it was WAL that the slot of db-2 held, and it would not expand the disk beyond its maxSize of 30Gi"},
	"config-drift":        {"trust", "drifted.final", 0, "controllers.trust.config=ask", "room for only 17 connections, and it had stopped reading"},
	"max-connections":     {"standbys-first", "drifted.final", 0, "timeline.down.skip=true", "its max_connections is below the primary's"},
	"failover":            {"eager", "falseAlarms", 0, "timeline.blip.skip=true", "the old primary was healthy"},
	"lagging-replica":     {"best-reachable", "lostWrites", 0, "timeline.slow.skip=true", "without the last 30s of db-0's commits, which db-2 had"},
	"split-brain":         {"unfenced", "primaries.peak", 1, "controllers.unfenced.fencing=true", "db-1 took over, while db-0 kept accepting writes"},
	"two-watchdogs":       {"two-scripts", "failovers", 1, "controllers.two-scripts.alongside.second.failures=1000", "db-2 took over, while db-1 kept accepting writes"},
	"crash-mid-failover":  {"watchdog", "failovers", 1, "timeline.crash.skip=true", "it had sent promote to db-1 at 41.1s, and lost that state in a crash"},
	"major-upgrade":       {"stop", "downtime", 60, "timeline.crash.skip=true", "its prepare command failed in 37 reconciles in a row"},
	"torn-snapshot":       {"per-step", "failovers", 0, "controllers.per-step.snapshot=once", "had restarted the primary, and then mistook the restart for a failure"},
	"sensor-outage":       {"give-up", "downtime", 10, "timeline.outage.skip=true", "(last error: the disk sensor has failed)"},
	"observed-generation": {"undated", "falselyReady", 0, "controllers.undated.observedGeneration=true", "no observedGeneration to show that it described the old spec"},
	"full-stack":          {"watchdog", "primaries.peak", 1, "controllers.watchdog.failures=1000", "it had sent promote to db-1 at 25m11s, and lost that state in a crash"},

	"thermostat":        {"p", "output.steadyStateError", 0.01, "controllers.p.ki=0.05", "although an error remains"},
	"dead-time":         {"too-late", "output.overshoot", 100, "controllers.too-late.override.sensors.output.delay=2s", "its measurements are 17s old"},
	"windup":            {"none", "output.overshoot", 10, "plant.linear.limits.max=10", "the actuator stayed at its limit of 1.2"},
	"sampling-interval": {"every-20s", "output.peak", 0.6, "controllers.every-20s.period=1s", "pushed to 0.632"},
	"hpa-delay":         {"10m-average", "timeOverloaded", 60, "controllers.10m-average.override.sensors.cpu.window=15s", "its metric said"},
	"hpa-flapping":      {"neither", "timeOverloaded", 60, "controllers.neither.window=5m", "between 8 and 9"},
	"hpa-vs-pid":        {"hpa-80", "timeOverloaded", 200, "controllers.hpa-80.target=60%", "the longest of 2, 6m30s in total"},
	"smith-predictor":   {"wrong-model", "output.overshoot", 1, "controllers.wrong-model.smith.delay=30s", "30s of dead time"},
	"feed-forward":      {"measured", "timeOverloaded", 30, "plant.podStart=10s", "was overloaded for 2m"},
	"observability":     {"cache-only", "output.final", 1.05, "controllers.cache-only.override.plant.linear.measured=[1, 1]", "its sensor does not measure heap"},
	"cascade":           {"slow-inner", "replicas.peak", 6, "controllers.slow-inner.override.plant.initial.diskUsed=1Gi", "while 10 Pods had not started serving"},

	"conflict":           {"retry", "conflicts", 1, "timeline.slow.skip=true", "without reading again, and its PostgresCluster update call failed with Conflict 1320 times"},
	"stale-patch":        {"patch", "lostFinalizers", 0, "controllers.patch.write=locked-patch", "lacked the change that backups made"},
	"hot-loop":           {"timestamp", "reconciles", 10, "controllers.timestamp.note=nothing", "triggered another, 5ms later"},
	"predicate":          {"sync-period", "misreported", 1, "controllers.sync-period.predicate=none", "and then each resync of its informers"},
	"leader-election":    {"both-active", "doubleCreates", 0, "controllers.both-active.leaderElection=true", "both acted on the same difference from the spec"},
	"paused-leader":      {"lease", "doubleCreates", 0, "timeline.freeze.skip=true", "nothing stopped the old leader"},
	"garbage-collection": {"labelled", "replicas.final", 0, "controllers.labelled.ownerReferences=true", "the garbage collector left them"},

	"dependencies":      {"no-watch", "lockedOut.final", 0, "controllers.no-watch.watchSecret=true", "a change to a Secret does not trigger it"},
	"rolling-update":    {"reckless", "unavailable", 2, "controllers.reckless.maxUnavailable=2", "the image v3-bad could not be pulled"},
	"gitops-drift":      {"auto-sync", "gitDriftTime", 180, "controllers.auto-sync.selfHeal=true", "without selfHeal it syncs each commit only once"},
	"controllers-fight": {"fight", "reverts", 0, "controllers.fight.override.git.omit=replicas", "Git and hpa both set replicas"},
	"cron-backup":       {"handlers", "missedBackups", 0, "controllers.handlers.watchChildren=true", "a change to a CronJob does not trigger it"},

	"node-drain":   {"budget-only", "drainTime", 60, "controllers.budget-only.switchover=true", "refused the eviction of db-0, and it does not switch over"},
	"zone-outage":  {"one-zone", "downtime", 60, "controllers.one-zone.override.cluster.spread=preferred", "its volume is in zone-1"},
	"probe-loop":   {"liveness", "probeRestarts", 0, "plant.postgres.recoveryRate=200MB/s", "the liveness probe restarted Postgres in db-0 7 times during crash recovery: a start needed 2m5s"},
	"missing-rbac": {"missing-verb", "downtime", 0, "timeline.new-role.skip=true", "the role does not allow patch on PersistentVolumeClaim"},

	"alerts":          {"hung", "healthy.steadyStateError", 0, "timeline.hang.skip=true", "slow PostgresCluster update call; the alert stuck fired at 6m15s"},
	"finalizer":       {"on-event", "leaks", 0, "timeline.crash.skip=true", "deletion of db at 30s happened while it was down, and a restart lists only what exists"},
	"leaked-resource": {"act-first", "leaks", 0, "controllers.act-first.once=token", "for balancer-1 had succeeded but before it had recorded the result"},
	"external-drift":  {"fast-path", "outOfSync.final", 0, "controllers.fast-path.check=5m", "it did not check the cloud"},
	"saga":            {"no-undo", "resources.final", 0, "controllers.no-undo.compensate=true", "3 of its 5 resources; its Cloud create call failed in 2 reconciles in a row (Invalid), and it did not retry"},
	"circuit-breaker": {"steady", "cloudErrors", 10, "controllers.steady.breaker=true", "failed (ServiceUnavailable), and it waited for its requeue timer"},
	"workers":         {"one", "convergeTime.p50", 30, "timeline.slow.skip=true", "waited for a worker, while it waited for a slow Cloud get call"},
	"time-travel":     {"by-name", "lostVolumes", 0, "timeline.restart.crashController.staleBy=0s", "on an API server 1m30s behind"},
	"fleet":           {"storm", "convergeTime.max", 6, "controllers.storm.resync=off", "the resync at 1m had filled with 2899 keys"},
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
	lessontest.Slow(t)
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
	"open-loop":           {"The user deleted db-2", "never checks the result"},
	"self-healing":        {"the node of db-2 dies", "no heartbeat", "The node controller deleted db-2", "dead-node created"},
	"missed-event":        {"replicas 1 → 3", "never compares the result", "was dropped before it reached edge"},
	"duplicate-event":     {"arrives twice", "a second time", "making 4 of 3"},
	"out-of-order":        {"1 → 5", "delayed until after", "out of order", "edge created"},
	"controller-crash":    {"happened while it was down", "the controller crashes", "was lost, because edge-ignore was down"},
	"double-create":       {"did not reach the cache until 5.008s", "requeue timer", "counted 1 Pod in a cache 2.5s behind, while the API server had 3", "making 4 of 3"},
	"expectations-expire": {"stalls for 8m", "did not reach the cache until 8m30s", "resync", "counted 1 Pod", "longer than its ttl"},
	"coalescing":          {"replicas 2 → 5", "replicas 5 → 3", "edge created"},
	"backoff":             {"17 reconciles in a row", "InternalError, for 6m", "backoff of 5m28s"},
	"slow-sensor":         {"triggered by a sample", "read 3 Pods", "measures 1 ready", "a sample 20s old"},

	"ephemeral-storage":   {"the primary is deleted", "its data is lost with its Pod", "their only copy was lost"},
	"hard-coded-ip":       {"the primary is deleted", "db-1: cannot stream from db-0", "now routes to db-0, at 10.100.1.3"},
	"disk-fill":           {"an import of 5Gi", "“db-0 crossed 80%” was dropped", "cannot extend its tables"},
	"resize-cooldown":     {"cannot extend its tables", "did not allow another resize", "the resize of data-db-0"},
	"wal-archive":         {"the bucket is down", "cannot archive its WAL", "cannot write WAL"},
	"point-in-time":       {"asks for a restore", "downloading a base backup", "replaying the 106Gi"},
	"region-failover":     {"the remote replica is promoted", "begins timeline 2", "New connections go to the remote region"},
	"slot-fills-disk":     {"cannot write WAL", "the slot of db-2", "maxSize of 30Gi"},
	"config-drift":        {"Postgres dies", "max_connections is set to 20, with no reload", "28.3% of the clients"},
	"max-connections":     {"max_connections is set to 100", "sent a command to db-1: restart", "cannot start"},
	"failover":            {"cut off from the controller", "no answer in 1s", "db-0 is to be replaced", "is promoted"},
	"lagging-replica":     {"db-2 is cut off", "call to db-2 failed: no answer in 1s", "sent a command to db-1: promote", "which db-2 had"},
	"split-brain":         {"is cut off", "sent a command to db-1: promote", "would both accept a write", "nothing fenced db-0"},
	"two-watchdogs":       {"two-scripts sent a command to db-1: promote", "second sent a command to db-2: promote", "would both accept a write"},
	"crash-mid-failover":  {"sent a command to db-1: promote", "watchdog crashed", "sent a command to db-2: promote"},
	"major-upgrade":       {"sent a command to db-0: stop", "stop crashed", "sent a command to db-0: prepare", "exists, and is not empty"},
	"torn-snapshot":       {"sent a command to db-0: restart", "db-0 is to be replaced", "db-0: down"},
	"sensor-outage":       {"the primary is deleted", "the disk sensor has failed"},
	"observed-generation": {"max_connections is set to 500", "with no observedGeneration"},
	"full-stack":          {"sent a command to db-1: promote", "watchdog crashed", "sent a command to db-2: promote"},

	"thermostat":        {"target is set to 1", "although an error remains", "a disturbance"},
	"dead-time":         {"target is set to 1", "17s old", "unstable"},
	"windup":            {"limited to 1.2", "passes the target", "limited to 1.2"},
	"sampling-interval": {"a disturbance of 1", "furthest from the target, at 0.632"},
	"hpa-delay":         {"traffic steps to 380/s", "measures CPU 40.3%; the actual value is 76%", "replicas 5 → 4"},
	"hpa-flapping":      {"the actual value is", "replicas 8 → 9", "the noise in its metric"},
	"hpa-vs-pid":        {"traffic jumps", "Postgres was starting", "replicas 13 → 17"},
	"smith-predictor":   {"target is set to 1", "The output passes the target", "30s of dead time"},
	"feed-forward":      {"traffic steps to 600/s", "feed-forward 12", "was starting"},
	"observability":     {"target is set to 1", "the actual value is 1.3", "does not measure heap"},
	"cascade":           {"traffic steps to 300/s", "replicas 14 → 15", "had not started serving"},

	"conflict":           {"retried within one reconcile", "takes 200ms", "failed: Conflict"},
	"stale-patch":        {"[] → [backups]", "[backups] → [protection]"},
	"hot-loop":           {"similar reconciles", "triggered by the event", "it was checked at"},
	"predicate":          {"(Ready)", "nothing else triggered it", "filtered out by a predicate"},
	"leader-election":    {"read 1 Pod directly", "both-active/2 created", "making 4 of 3"},
	"paused-leader":      {"freezes for 40s", "lease/2 takes the Lease", "making 6 of 5"},
	"garbage-collection": {"The user removed db", "the garbage collector left them"},

	"dependencies":      {"a new password", "password 1 → 2", "does not trigger it"},
	"rolling-update":    {"image is set to v3-bad", "scales db-v2 from 10 to 0", "could not be pulled", "ProgressDeadlineExceeded"},
	"gitops-drift":      {"replicas is set to 1", "without selfHeal", "syncs commit 2: replicas 1 → 3"},
	"controllers-fight": {"hpa changed db (replicas 4 → 8)", "self-heals to commit 1: replicas 8 → 4", "backs off for 5m"},
	"cron-backup":       {"The user removed db-backup-cron", "does not trigger it", "misses a backup, because its CronJob is missing"},

	"node-drain":   {"the node of the primary is drained", "the budget db-primary", "does not switch over", "db-0: cannot be evicted"},
	"zone-outage":  {"zone-1 goes down", "node-1", "its volume is in zone-1, and that zone was down"},
	"probe-loop":   {"Postgres is killed", "begins crash recovery", "its liveness probe failed 3 times"},
	"missing-rbac": {"loses patch on PersistentVolumeClaim", "Forbidden", "cannot extend its tables"},

	"alerts":          {"a slow PostgresCluster update call", "was 1m15s old", "never ended", "or appear in a histogram", "Ready was True at every scrape"},
	"finalizer":       {"on-event crashed", "“db deleted” was lost", "no cluster's status names balancer-1"},
	"leaked-resource": {"balancer-1: is created", "act-first crashed", "balancer-2: is created for db, which already has balancer-1"},
	"external-drift":  {"balancer-1: goes from size 3 to 1, by hand", "did not check the cloud"},
	"saga":            {"did not retry", "server-1: is created", "create the endpoint", "failed: Invalid"},
	"circuit-breaker": {"replicas 3 → 5", "for 5m35s", "failed: ServiceUnavailable", "resize balancer-1 to 5"},
	"workers":         {"a slow Cloud get call", "filled with 100 keys", "the next Cloud call takes 1m"},
	"time-travel":     {"The user deleted db", "STALE list", "1m30s behind", "deleted data-db-0"},
	"fleet":           {"a random Pod is deleted", "the resync at 1m", "--cluster"},
}

func TestEveryLessonsFailureIsExplained(t *testing.T) {
	for _, name := range scenarios.Names() {
		r := lab.Run(parse(t, name, spec.Options{Only: []string{cures[name].lane}}), record.Full)
		r.Name, r.Title, r.Lesson = "", "", "" // the explanation must not lean on these
		text := fmt.Sprint(diagnosis.Of(r, &r.Lanes[0]).Explain())
		rest, found := text, false
		for _, want := range chains[name] {
			_, rest, found = strings.Cut(rest, want)
			if !found {
				break
			}
		}
		if !found {
			t.Errorf("%s: want %q in:\n%s", name, chains[name], text)
		}
	}
}

// A lesson's other lanes each make a point of their own, which the lane's account must state.
func TestALanesAccountStatesItsPoint(t *testing.T) {
	for _, c := range []struct{ lesson, lane, want string }{
		{"coalescing", "level", "merging 10 updates into 3 reconciles"},
		{"time-travel", "by-name", "acted on the deletion of db at 10s again; its delete used only the name"},
		{"leaked-resource", "two-phase", "finds balancer-1 by its tag"},
		{"leaked-resource", "hasty", "the tag of db is on nothing, which is STALE"},
		{"hot-loop", "unnormalised", "whose memory is 1Gi where the spec says 1024Mi"},
		{"major-upgrade", "swap", "crashed in the middle of a reconcile at 1m, and found nothing to do"},
		{"finalizer", "finalizer", "which kept db until the cleanup was done"},
		{"hpa-delay", "10m-average", "measures 26% in 7 Pods, and wants 4; its window limits that to 6"},
		{"hpa-flapping", "neither", "replicas 9 → 8"},
		{"rolling-update", "default", "ProgressDeadlineExceeded"},
	} {
		r := lab.Run(parse(t, c.lesson, spec.Options{Only: []string{c.lane}}), record.Full)
		d := diagnosis.Of(r, &r.Lanes[0])
		if text := fmt.Sprint(d.Summarize(), d.Explain()); !strings.Contains(text, c.want) {
			t.Errorf("%s, lane %s: want %q in:\n%s", c.lesson, c.lane, c.want, text)
		}
	}
}

func TestEachLessonsSlidersMoveIt(t *testing.T) {
	lessontest.Slow(t)
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sliders := parse(t, name, spec.Options{CheckSliders: true}).Sliders()
			if len(sliders) < 2 || len(sliders) > 3 {
				t.Fatalf("it has %d sliders, want two or three", len(sliders))
			}
			metricsAt := func(s spec.Slider, i int) (all string) {
				options := spec.Options{Set: []string{s.Path + "=" + s.Values[i]}}
				if lane, found := strings.CutPrefix(s.Path, "controllers."); found {
					options.Only = strings.Split(lane, ".")[:1]
				}
				for _, lane := range lab.Run(parse(t, name, options), record.Off).Lanes {
					all += fmt.Sprint(lane.Values)
				}
				return all
			}
			for _, s := range sliders {
				if s.Values[s.Current] == "null" {
					t.Errorf("%s has no value in the lesson", s.Path)
				}
				if metricsAt(s, 0) == metricsAt(s, len(s.Values)-1) {
					t.Errorf("%s gives the same metrics at both of its ends", s.Path)
				}
			}
		})
	}
}
