package lab_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func scenario(cluster, controller string, timeline ...string) string {
	return fmt.Sprintf("duration: 1h\ncluster: {%s}\ncontrollers: [{type: %s}]\ntimeline: [{%s}]\n", cluster, controller, strings.Join(timeline, "}, {"))
}

// seconds returns when the events with a reason came, to the second.
func seconds(r *record.Recording, reason record.Reason) string {
	var at []float64
	for _, e := range events(&r.Lanes[0], func(e *record.Event) bool { return e.Reason == reason }) {
		at = append(at, math.Floor(e.At.Seconds()))
	}
	return fmt.Sprint(at)
}

func TestGitIsFetchedEveryTwoToThreeMinutes(t *testing.T) {
	r := run(t, scenario("", "gitops", "at: 1s, note: idle"), "duration=10h")
	fetches := events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Call && e.Kind == "Git" })
	least, most := math.Inf(1), 0.0
	for i := 1; i < len(fetches); i++ {
		wait := (fetches[i].At - fetches[i-1].At).Seconds()
		least, most = min(least, wait), max(most, wait)
	}
	if least < 120 || least > 122 || most < 178 || most > 180.1 {
		t.Errorf("the waits are from %vs to %vs", least, most)
	}
}

// The waits are 0, 2, 6, 18, 54, 162, 300 and 300 seconds.
func TestSelfHealBacksOff(t *testing.T) {
	const insists = "at: 10s, every: 700ms, until: 600s, set: {replicas: 2}"
	equal(t, "the self-heals", seconds(run(t, scenario("", "gitops, selfHeal: true", insists)), "healed"), "[10 12 18 36 90 252 552 852]")
	crashed := run(t, scenario("", "gitops, selfHeal: true", insists, "at: 100s, crashController: {for: 5s}"))
	equal(t, "and with a crash, since the count is in the status", seconds(crashed, "healed"), "[10 12 18 36 90 252 552 852]")
	reset := run(t, scenario("image: v1", "gitops, selfHeal: true, jitter: off", "at: 10s, every: 700ms, until: 124s, set: {replicas: 2}", "at: 100s, commit: {image: v2}"))
	equal(t, "and with a commit, which is synced at 120s", seconds(reset, "healed"), "[10 12 18 36 90 120 122 128]")
}

// From Argo CD's autoSync, processRequestedAppOperation and NextRetryAt: five retries of any
// failure, after 10, 20, 40, 80 and 160 seconds. The commit is fetched at 120s.
func TestAFailedSyncIsRetriedFiveTimes(t *testing.T) {
	const (
		commit = "at: 20s, commit: {image: v2}"
		outage = "at: 10s, failCalls: {verb: patch, kind: PostgresCluster, for: 10m, error: InternalError}"
		six    = "120 130 150 190 270 430"
	)
	for name, c := range map[string]struct {
		options  string
		timeline []string
		syncs    string
		image    string
	}{
		"then it gives up, even with self-heal": {"", []string{outage}, six, "v1"},
		"a crash keeps the count":               {"", []string{outage, "at: 135s, crashController: {for: 5s}"}, six, "v1"},
		"Invalid is retried too":                {"", []string{"at: 10s, failCalls: {verb: patch, kind: PostgresCluster, count: 1, error: Invalid}"}, "120 130", "v2"},
		"a new commit starts again":             {"", []string{outage, "at: 11m, commit: {image: v3}"}, six + " 720", "v3"},
		"a new commit waits for the retries":    {"", []string{outage, "at: 200s, commit: {image: v3}"}, six + " 430 440 460 500 580 740", "v3"},
		"with no limit the wait stops at 3m":    {", retryLimit: unlimited", []string{outage}, six + " 610", "v2"},
		"with no retries":                       {", retryLimit: 0", []string{outage}, "120", "v1"},
	} {
		r := run(t, scenario("replicas: 3, image: v1", "gitops, selfHeal: true, jitter: off"+c.options, append(c.timeline, commit)...))
		equal(t, name+": the attempts", seconds(r, "applied"), "["+c.syncs+"]")
		contains(t, lastVersion(r, "db"), `"image":"`+c.image+`"`)
	}
}

func TestWithNoAutomatedSyncItOnlyReports(t *testing.T) {
	const alertOnly, commit = "gitops, automated: false, jitter: off", "at: 5m, commit: {replicas: 4}"
	r := run(t, scenario("replicas: 3", alertOnly, "at: 10s, set: {replicas: 5}", commit))
	equal(t, "syncs", metric(r, "syncs"), 0)
	equal(t, "replicas", metric(r, "replicas.final"), 5)
	equal(t, "the reports, of the edit and at the fetch after the commit", seconds(r, record.Left), "[10 360]")
	contains(t, lastVersion(r, "db-app"), `"outOfSync":true`)
	contains(t, r.Lanes[0].Summary.String(), "out of sync with Git since 10s", "its sync is not automated")

	r = run(t, scenario("replicas: 3", alertOnly, commit, "at: 10m, set: {replicas: 4}"))
	checkNoViolations(t, r)
	equal(t, "the drift until a person syncs", math.Round(metric(r, "gitDriftTime")), 300)

	r = run(t, scenario("replicas: 3", alertOnly, "at: 10s, deleteCluster: foreground"))
	equal(t, "a deleted cluster stays so", metric(r, "replicas.final"), 0)
}

func TestWhatASyncLeavesAlone(t *testing.T) {
	for options, want := range map[string]float64{
		"": 3, "ignoreDifferences: replicas": 3, "ignoreDifferences: replicas, respectIgnoreDifferences: true": 5, "override: {git: {omit: replicas}}": 5,
	} {
		r := run(t, scenario("replicas: 3, image: v1", "gitops, "+options, "at: 10s, set: {replicas: 5}", "at: 5m, commit: {image: v2}"))
		checkNoViolations(t, r)
		equal(t, options+": before the commit", r.Series(&r.Lanes[0], "desired").At(record.FromSeconds(299)), 5)
		equal(t, options+": after it", metric(r, "updated.final"), want)
	}
	r := run(t, scenario("replicas: 3", "gitops, override: {git: {omit: replicas}}", "at: 10s, commit: {replicas: 4}"))
	equal(t, "an omitted key that a commit gives", metric(r, "replicas.final"), 4)
}

func TestASyncerAndItsTroubles(t *testing.T) {
	r := run(t, scenario("replicas: 3", "gitops, selfHeal: true", "at: 10s, deleteCluster: foreground"))
	checkNoViolations(t, r)
	equal(t, "a deleted cluster is made again", metric(r, "ready.final"), 3)

	r = run(t, scenario("replicas: 2, storage: 10Gi", "gitops, selfHeal: true", "at: 10s, set: {storage: 20Gi}"))
	equal(t, "the tries at shrinking a disk", seconds(r, "healed"), "[10 20 40 80 160 320]")
	contains(t, r.Lanes[0].Summary.String(), "storage 20Gi, and in Git 10Gi", "its sync of that commit failed")

	r = run(t, scenario("", "gitops", "at: 10s, commit: {replicas: 2}", "at: 10s, failCalls: {kind: Git, for: 2h}"))
	contains(t, r.Lanes[0].Summary.String(), "out of sync with Git since 10s", "InternalError")

	r = run(t, scenario("count: 20, image: v1", "gitops, selfHeal: true, copies: 2, leaderElection: true", "at: 10s, commit: {image: v2}", "at: 10m, set: {replicas: 2, clusters: 5}"))
	checkNoViolations(t, r)
	equal(t, "a fleet's syncs", metric(r, "syncs"), 25)
	equal(t, "and its reverts", metric(r, "reverts"), 5)
}

func TestKopfsCauses(t *testing.T) {
	handled := func(r *record.Recording) (causes []string) {
		for _, e := range events(&r.Lanes[0], func(e *record.Event) bool { return e.Reason == "handled" }) {
			causes = append(causes, fmt.Sprint(strings.Fields(e.Text)[2], "@", math.Floor(e.At.Seconds())))
		}
		return causes
	}
	for want, timeline := range map[string][]string{
		"[resume@0 update@60]":                       {"at: 1m, set: {backup: 20m}"},
		"[resume@0 create@120]":                      {"at: 1m, set: {backup: off}", "at: 2m, set: {backup: 20m}"},
		"[resume@0 resume@120]":                      {"at: 1m, crashController: {for: 1m}"},
		"[resume@0 update@120]":                      {"at: 1m, crashController: {for: 1m}", "at: 70s, set: {backup: 20m}", "at: 80s, set: {backup: 30m}"},
		"[resume@0 update@60 update@120 update@180]": {"at: 1m, failCalls: {kind: CronJob, count: 2}", "at: 1m, set: {backup: 20m}", "at: 90s, set: {backup: 30m}"},
	} {
		r := run(t, scenario("backup: 10m", "kopf", timeline...))
		checkNoViolations(t, r)
		equal(t, fmt.Sprint(timeline), fmt.Sprint(handled(r)), want)
		equal(t, want+": missed", metric(r, "missedBackups"), 0)
	}
}

func TestAnEditedCronJob(t *testing.T) {
	const suspend = "at: 15m, editObject: {kind: CronJob, suspend: true}"
	equal(t, "handlers alone", metric(run(t, scenario("backup: 10m", "kopf", suspend), "duration=55m"), "missedBackups"), 4)
	equal(t, "a child watch", metric(run(t, scenario("backup: 10m", "kopf, watchChildren: true", suspend)), "missedBackups"), 0)
	equal(t, "a timer, and the run that is made up for", seconds(run(t, scenario("backup: 10m", "kopf, timer: 13m", suspend), "duration=35m"), "backedUp"), "[600 1560 1800]")
	equal(t, "a slower schedule", metric(run(t, scenario("backup: 10m", "kopf", "at: 1m, editObject: {kind: CronJob, schedule: 20m}"), "duration=55m"), "missedBackups"), 3)
	equal(t, "one of a fleet", metric(run(t, scenario("backup: 10m, count: 3", "kopf", "at: 15m, deleteObject: {kind: CronJob, clusters: db2}"), "duration=55m"), "backups"), 11)
}

func TestASecretWakesOnlyItsUsers(t *testing.T) {
	r := run(t, scenario("count: 4, namespaces: 2", "stack", "at: 1m, deleteObject: {kind: Secret, clusters: db1}", "at: 2m, rotateSecret: {}"))
	checkNoViolations(t, r)
	var woken []string
	for _, e := range events(&r.Lanes[0], func(e *record.Event) bool {
		return e.Type == record.Reconcile && e.At >= record.FromSeconds(60) && e.At < record.FromSeconds(120)
	}) {
		woken = append(woken, e.Name)
	}
	equal(t, "triggered by the deletion in one namespace", fmt.Sprint(woken), "[db1 db3]")
}

func TestASplitControllerKeepsASlowKindApart(t *testing.T) {
	lastLogin := func(options string) float64 {
		r := run(t, scenario("count: 5", "stack, ordered: false, "+options, "at: 1s, slowCalls: {kind: Proxy, latency: 10s, for: 1h}", "at: 1m, rotateSecret: {}"))
		writes := events(&r.Lanes[0], func(e *record.Event) bool {
			return e.Type == record.Change && e.Kind == "Login" && e.Actor == "stack"
		})
		return math.Floor(writes[len(writes)-1].At.Seconds())
	}
	equal(t, "one worker for both: the fifth Login waits for four Proxies", lastLogin(""), 100)
	equal(t, "a worker each", lastLogin("split: true"), 60)
}

func TestWhatIsDeletedFromADatabaseIsMadeAgain(t *testing.T) {
	for _, kind := range []string{"Service", "ConfigMap", "Pooler", "Certificate", "BackupSchedule", "Login", "Proxy"} {
		r := run(t, scenario("replicas: 2, pooler: 20, certificates: true, backup: 5m", "stack, alongside: [kopf]", "at: 1m, deleteObject: "+kind), "duration=6m")
		checkNoViolations(t, r)
		if made := events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Change && e.Kind == kind && e.Verb == record.Added }); len(made) == 0 {
			t.Errorf("no %s was made again", kind)
		}
	}
}

func TestLoopsRefuseWhatCannotBe(t *testing.T) {
	const idle = "at: 1s, note: idle"
	for want, text := range map[string]string{
		"whole percentage up to 100%":  scenario("", "deployment, maxUnavailable: 120%", idle),
		"set maxUnavailable: 1":        scenario("", "deployment, maxSurge: 0, maxUnavailable: 0", idle),
		"test.yaml:3:64":               scenario("", "deployment, maxSurge: 0%, maxUnavailable: 0%", idle),
		"needs the Pods' CPU request":  scenario("", "hpa, targetType: AverageValue", idle),
		"this plant is a database":     scenario("storage: 10Gi", "deployment", idle),
		"cannot be pulled":             scenario("image: bad", "deployment", idle),
		"give cluster an image":        scenario("", "level", "at: 1s, set: {image: v2}"),
		"add a gitops controller":      scenario("", "level", "at: 1s, commit: {replicas: 2}"),
		"no differences to ignore":     scenario("", "gitops, respectIgnoreDifferences: true", idle),
		"set automated: true":          scenario("", "gitops, automated: false, selfHeal: true", idle),
		"did you mean replicas":        scenario("", "gitops, ignoreDifferences: [replica]", idle),
		"give cluster a backup":        scenario("", "kopf", idle),
		"is not a schedule":            scenario("backup: often", "kopf", idle),
		"give its schedule or suspend": scenario("backup: daily", "kopf", "at: 1s, editObject: {kind: CronJob, replicas: 2}"),
		"has no such CronJob":          scenario("", "level", "at: 1s, deleteObject: CronJob"),
		"add a stack controller":       scenario("", "level", "at: 1s, rotateSecret: {}"),
	} {
		if _, err := spec.Parse("test.yaml", []byte(text), spec.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
