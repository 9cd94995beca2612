package lab_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	mib, gib = 1 << 20, 1 << 30
	archived = `{duration: 2h, cluster: {replicas: 2, storage: 20Gi, archive: {schedule: "off"}}, controllers: [{type: operator, maxSize: 20Gi}], `
)

func within(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance {
		t.Errorf("%s is %g, want %g within %g", what, got, want, tolerance)
	}
}

func brokenAt(r *record.Recording, invariant string) float64 {
	for _, v := range r.Lanes[0].Violations {
		if v.Invariant == invariant {
			return v.At.Seconds()
		}
	}
	return math.Inf(1)
}

func wantSummary(t *testing.T, r *record.Recording, verdict record.Verdict, text string) {
	t.Helper()
	if s := r.Lanes[0].Summary; s.Verdict != verdict || !strings.Contains(s.String(), text) {
		t.Errorf("the lane is %s: %s; want %s: %s", s.Verdict, s, verdict, text)
	}
}

// A commit is at risk from when it is made until its segment has been closed and uploaded.
func TestTheRecoveryPointIsOneSegmentOrOneTimeout(t *testing.T) {
	for rate, seconds := range map[string]float64{"10kB/s": 300 + 3e6/50e6, "1MB/s": 16*mib/1e6 + 16*mib/50e6} {
		r := run(t, archived+`clients: {growth: 0%}}`, "clients.writeRate="+rate)
		within(t, "recoveryPoint.peak at "+rate, metric(r, "recoveryPoint.peak"), 100*seconds, 1)
		wantSummary(t, r, record.OK, "")
	}
}

// The disk has 3Gi of tables. It is full when the WAL since the outage began takes the other 17Gi.
func TestTheTimeToFillTheDisk(t *testing.T) {
	r := run(t, archived+`clients: {writeRate: 5MB/s, growth: 0%}, timeline: [{at: 10m, bucketOutage: {}}]}`)
	within(t, "the time of the full disk", brokenAt(r, "disk-not-full"), 600+17*gib/5e6, 6)
	wantSummary(t, r, record.Failed, "down since")

	// A quiet database closes a whole segment at each timeout.
	r = run(t, archived+`clients: {writeRate: 1kB/s, growth: 0%}, timeline: [{at: 0s, bucketOutage: {}}]}`, "duration=1d", "cluster.archive.timeout=1m")
	within(t, "the time of the full disk, when quiet", brokenAt(r, "disk-not-full"), 60*17*gib/(16*mib), 61)
}

func TestASlowBucketFallsBehindByTheDifferenceOfTheRates(t *testing.T) {
	r := run(t, archived+`clients: {writeRate: 3MB/s, growth: 0%}, timeline: [{at: 10m, slowBucket: {rate: 1MB/s, for: 1h}}]}`)
	within(t, "unarchivedWAL.peak", metric(r, "unarchivedWAL.peak"), 2e6*3600, 3*16*mib)
	within(t, "unarchivedWAL.final", metric(r, "unarchivedWAL.final"), 0, 3*16*mib)
}

func TestARestoreAfterADisasterLosesTheRecoveryPoint(t *testing.T) {
	for _, set := range []string{"cluster.replicas=1", "cluster.replicas=3", "cluster.synchronous=1", "cluster.ephemeral=true"} {
		r := run(t, archived+`timeline: [{at: 62m, destroyData: {}}, {at: 70m, restore: latest}]}`, set)
		within(t, set+": lostWrites", metric(r, "lostWrites"), 100*120, 2)
		within(t, set+": healthy.final", metric(r, "healthy.final"), metric(r, "desired.final"), 0)
		// It downloads 3Gi and replays 36MB. A synchronous commit also waits for a standby to copy that.
		if got, least := metric(r, "recoveryTime"), (3*gib+36e6)/100e6; got < least || got > 2*least+30 {
			t.Errorf("%s: recoveryTime is %g, want a little over %g", set, got, least)
		}
	}
}

const gap = `{at: 7m, set: {archive: {enabled: false}}}, {at: 15m, set: {archive: {enabled: true}}}`

func TestARestoreThatCannotReachItsTargetLeavesTheDataAlone(t *testing.T) {
	r := run(t, archived+`timeline: [`+gap+`, {at: 30m, restore: {to: 10m}}]}`)
	wantSummary(t, r, record.Failed, "the target is in a gap in the archive")
	within(t, "downtime", metric(r, "downtime"), 0, 0)
	for _, to := range []string{"2m", "20m"} {
		if r := run(t, archived+`timeline: [`+gap+`, {at: 30m, restore: {to: `+to+`}}]}`); r.Lanes[0].Violations != nil {
			t.Errorf("a restore to %s, outside the gap, broke %v", to, r.Lanes[0].Violations)
		}
	}
}

func TestARestoreToATimeWithinAnOutageWaitsForTheNextCommit(t *testing.T) {
	r := run(t, `{duration: 30m, controllers: [operator], cluster: {replicas: 3, synchronous: 1, storage: 50Gi, archive: {timeout: 1m}}, timeline: [
		{at: 4m, killPostgres: {target: primary, for: 1s}}, {when: {verb: write, kind: Postgres}, crashController: {for: 6m}}, {at: 10m, restore: {to: 7m}}]}`)
	if l := &r.Lanes[0]; l.Violations != nil || metric(r, "downtime") < 360 {
		t.Errorf("downtime is %g, with the violations %v", metric(r, "downtime"), l.Violations)
	}
}

func TestAFailoverDoesNotUndoARestore(t *testing.T) {
	for at := 1; at < 60; at += 2 {
		r := run(t, archived+fmt.Sprintf(`timeline: [{at: 15m, restore: {to: 12m}}, {at: 15m%ds, failNode: {target: primary, for: 1m}}]}`, at), "cluster.replicas=3", "cluster.synchronous=1")
		if l := &r.Lanes[0]; l.Violations != nil || metric(r, "recoveryTime") > 180 {
			t.Errorf("%ds into the restore: recoveryTime is %g, with the violations %v", at, metric(r, "recoveryTime"), l.Violations)
		}
	}
}

const follower = `{duration: 20m, cluster: {replicas: 3}, plant: {nodes: 4, maintenance: {}}, remote: {}, controllers: [operator],
	timeline: [{at: 1m, set: {follower: true}}, {at: 1m10s, promoteRemote: {}}, `

func TestAFollowerCanBeDrainedAndReconfigured(t *testing.T) {
	for _, change := range []string{"drainNode: {target: all, for: 1m}", "set: {parameters: {max_connections: 50}}", "set: {parameters: {max_connections: 200}}"} {
		r := run(t, follower+`{at: 3m, `+change+`}]}`)
		if l := &r.Lanes[0]; l.Violations != nil || metric(r, "downtime") > 45 {
			t.Errorf("%s: downtime is %g, with the violations %v", change, metric(r, "downtime"), l.Violations)
		}
	}
}

func TestAPromotionWaitsUntilTheRemoteReplicaIsUp(t *testing.T) {
	r := run(t, follower+`{at: 1m5s, failRegion: {region: remote, for: 2m}}]}`)
	// The outage ends at 3m5s. Then come 5s to start, and 30s to redirect the clients.
	within(t, "downtime", metric(r, "downtime"), 125+5+30, 2)
	wantSummary(t, r, record.OK, "could not be promoted yet")
}

func TestCommitsThatAreRewoundOntoTheRemoteRegionAreBlamedOnItsPromotion(t *testing.T) {
	r := run(t, `{duration: 20m, cluster: {replicas: 3, synchronous: 1}, remote: {}, controllers: [operator],
		timeline: [{at: 1m55s, failNode: {target: primary, for: 1s}}, {at: 2m, set: {follower: true}}, {at: 3m, promoteRemote: {}}]}`)
	wantSummary(t, r, record.Failed, "db-remote was promoted without the last")
}

func TestASwitchoverGoesToAPodThatIsReady(t *testing.T) {
	const slowProbe = `{duration: 20m, cluster: {replicas: 3, synchronous: 1}, plant: {nodes: 4, maintenance: {}}, probes: {readiness: {initialDelay: 60s}}, controllers: [operator], `
	for timeline, switchovers := range map[string]float64{
		"{at: 1m, deletePod: {target: db-1}}, {at: 1m20s, drainNode: {target: primary, for: 2m}}": 1,
		"{at: 1m, drainNode: {target: all, for: 10s}}":                                            3,
		"{at: 1m, set: {parameters: {max_connections: 200}}}":                                     1,
	} {
		r := run(t, slowProbe+`timeline: [`+timeline+`]}`)
		if l := &r.Lanes[0]; l.Violations != nil || metric(r, "downtime") > 3*switchovers {
			t.Errorf("%s: downtime is %g, with the violations %v", timeline, metric(r, "downtime"), l.Violations)
		}
	}
}

// Recovery stops at the first commit after its target, and an idle database has none, however well it archives.
// Reported in https://github.com/CrunchyData/postgres-operator/issues/3602.
func TestAnIdleDatabaseCannotBeRestoredToAfterItsLastCommit(t *testing.T) {
	const idle = `timeline: [{at: 44m, changeLoad: {writes: 0/s, writeRate: 0B/s}}, {at: 1h, name: undo, restore: {to: 46m}}]}`
	wantSummary(t, run(t, archived+idle), record.Failed, "the archive ends 2m before the target")
	if r := run(t, archived+idle, "timeline.undo.restore.to=43m"); r.Lanes[0].Violations != nil {
		t.Errorf("a restore to before the last commit broke %v", r.Lanes[0].Violations)
	}
}

func TestARestoreSurvivesInterruptions(t *testing.T) {
	for _, fault := range []string{"crashController: {for: 1m}", "deletePod: {target: primary}", "bucketOutage: {for: 5m}", "apiOutage: {for: 2m}", "failNode: {target: primary, for: 10m}"} {
		r := run(t, archived+`timeline: [{at: 1h, restore: {to: 42m}}, {at: 1h15s, `+fault+`}]}`)
		if l := &r.Lanes[0]; l.Violations != nil || metric(r, "recoveryTime") > 900 {
			t.Errorf("%s: recoveryTime is %g, with the violations %v", fault, metric(r, "recoveryTime"), l.Violations)
		}
	}
}

func TestAFailoverWhileTheBucketIsDownNeedsANewBackup(t *testing.T) {
	const failover = `{at: 30m, failNode: {target: primary, for: 5m}}]}`
	r := run(t, archived+`timeline: [`+failover)
	within(t, "baseBackups after a failover alone", metric(r, "baseBackups"), 0, 0)
	r = run(t, archived+`timeline: [{at: 10m, bucketOutage: {for: 40m}}, `+failover)
	within(t, "baseBackups after a gap", metric(r, "baseBackups"), 1, 0)
	within(t, "recoveryPoint.final", metric(r, "recoveryPoint.final"), 0, 30_100)
}

func TestAScriptCanRestoreToATargetThatTheArchiveLacks(t *testing.T) {
	const script = `controller(database = True, makesPods = False)\ndef reconcile(ctx, key):\n    cluster, err = ctx.get('PostgresCluster', key)\n` +
		`    status, err = ctx.archive.status('db-0')\n    if not err and cluster.spec.restore.requestedAt != status.unrestorable:\n        ctx.archive.restore('db-0', cluster)\n`
	r := run(t, `{duration: 1h, cluster: {archive: {}}, controllers: [{name: mine, source: "`+script+`"}], alongside: [level], timeline: [{at: 5m, changeLoad: {writes: 0/s, writeRate: 0B/s}}, {at: 20m, restore: {to: 10m}}]}`)
	wantSummary(t, r, record.Failed, "the restore had erased the data of db-0, and the archive ended before its target")
}

func TestARemoteReplicaLagsByTheLatency(t *testing.T) {
	r := run(t, `{duration: 10m, cluster: {replicas: 2, synchronous: 1}, remote: {latency: 190ms}, controllers: [operator]}`)
	within(t, "remoteLag.mean", metric(r, "remoteLag.mean"), 100*(0.19+0.01), 0.1)
	wantSummary(t, r, record.OK, "")
}

func TestASwitchToTheRemoteRegionAndBackLosesNothing(t *testing.T) {
	for _, follows := range []string{"stream", "archive"} {
		r := run(t, archived+`remote: {follows: `+follows+`}, timeline: [{at: 12m, set: {follower: true}}, {at: 12m10s, promoteRemote: {}},
			{at: 20m, set: {replicas: 3}}, {at: 30m, demoteRemote: {}}, {at: 30m10s, set: {follower: false}}]}`)
		wantSummary(t, r, record.OK, "")
		for name, want := range map[string]float64{"lostWrites": 0, "switchovers": 2, "failovers": 0, "primaries.peak": 1, "healthy.final": 3, "writable.final": 1} {
			within(t, follows+": "+name, metric(r, name), want, 0)
		}
		within(t, follows+": remoteLag.final", metric(r, "remoteLag.final"), 0, 30_100)
	}
}

func TestARemoteReplicaThatMissedTooMuchIsClonedAgain(t *testing.T) {
	for _, fault := range []string{"cutRegions: {for: 30m}", "failRegion: {region: remote, for: 30m}"} {
		r := run(t, `{duration: 1h, cluster: {replicas: 2}, clients: {writeRate: 2MB/s, growth: 0%}, remote: {}, controllers: [operator], timeline: [{at: 5m, `+fault+`}]}`)
		// While it is being cloned, it lacks every commit since time 0.
		within(t, fault+": remoteLag.peak", metric(r, "remoteLag.peak"), 100*2100, 100*20)
		within(t, fault+": remoteLag.final", metric(r, "remoteLag.final"), 6, 0.1)
		within(t, fault+": diskUsage.peak", metric(r, "diskUsage.peak"), 20, 0.1)
	}
}

func TestAnImpossibleArchiveOrRegionIsRefusedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		`cluster: {archive: {schedule: "0 25 * * *"}}`:                           `3:31: schedule: "0 25 * * *" is not a cron schedule`,
		`cluster: {archive: {schedule: "0 0 30 2 *"}}`:                           "is never due",
		`cluster: {archive: {retention: 0}}`:                                     "3:32: retention: 0 is too small",
		`remote: {follows: archive}`:                                             "3:19: there is no archive to follow",
		`cluster: {follower: true}`:                                              "this region has the primary at time 0",
		`timeline: [{at: 1m, restore: latest}]`:                                  "this plant has no bucket",
		"cluster: {archive: {}}\ntimeline: [{at: 1m, restore: {to: 2m}}]":        "4:35: the target 2m is after the request",
		`timeline: [{at: 1m, promoteRemote: {}}]`:                                "this plant has no remote region",
		"cluster: {archive: {}}\ntimeline: [{at: 1m, restore: {to: yesterday}}]": `4:35: `,
	} {
		_, err := spec.Parse("s.yaml", []byte("duration: 1h\ncontrollers: [operator]\n"+text), spec.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
