package tui

import (
	"fmt"
	"testing"

	tea "charm.land/bubbletea/v2"
)

// database is a scenario with one operator, and some instances.
func database(replicas int, duration, timeline string) string {
	return fmt.Sprintf(`{duration: %s, cluster: {replicas: %d, storage: 10Gi}, controllers: [operator], timeline: [%s]}`, duration, replicas, timeline)
}

func (u user) at(time string) user { return u.keys("g").enter(time) }

func TestAFailoverCanBeFollowed(t *testing.T) {
	u := start(t, database(3, "3m", `{at: 30s, failNode: {target: primary, for: 1m}}`))
	u.at("20s").sees(`^cluster +3 of 3 healthy; status says Ready`, `^clients +can write`, `^Service +→ db-0$`,
		`^db-0 +primary +disk \d+% of 10Gi$`, `^db-1 +standby +disk \d+% of 10Gi +lag \d+ms +streams from db-0`, `^told +nothing yet`).misses("believes")
	u.at("35s").sees(`^clients +CANNOT write, for 5s \(detecting\)`, `^Service +→ db-0 \(down\)`, `^db-0 +down! .* its node is dead`, `^asked +[\d.]+s ago: db-0: no answer in 1s`)
	u.keys("/").enter("tells").sees(`^told +db-1: promote, awaiting the reply`)
	u.at("80s").sees(`^clients +can write`, `^Service +→ db-1$`, `^db-1 +primary`, `^told +db-1: promote; db-2: follow db-1, [\d.]+s ago`)
}

func TestAPartitionIsShownWhileItLasts(t *testing.T) {
	u := start(t, database(3, "3m", `{at: 30s, partition: {cut: primary, for: 1m}}`))
	u.at("29s").sees(`^network +normal`).at("31s").sees(`^network +db-0 is cut off from `).at("80s").sees(`^db-0 +fenced!`).at("90s").sees(`^network +normal`)
	start(t, database(3, "1m", "")).misses("network")
}

func TestTheDiskMovesBetweenEvents(t *testing.T) {
	u := start(t, database(1, "5m", `{at: 10s, bulkImport: {size: 4Gi, rate: 20MB/s}}`))
	usage := func(at string) (n int) {
		s := u.at(at).selected().Seek(u.cursor)
		n = int(u.Series(u.selected().Lane, "diskUsage").At(s.Now))
		u.sees(fmt.Sprintf(`^db-0 +primary +disk %d%% of 10Gi`, n))
		return n
	}
	if before, after := usage("20s"), usage("50s"); after < before+5 {
		t.Errorf("600 MB took the disk from %d%% to %d%%", before, after)
	}
	u.keys("o").choose("Postgres db-0").sees(`^Postgres db-0`, `^  flushed +[\d.]+Gi, \+[\d.]+Mi/s`, `^  link +Service routes to db-0`, `^  full in +\dm`)
	u.keys("esc").choose("PersistentVolumeClaim data-db-0").sees(`API server +cache`, `^  status.volumeName +pv-data-db-0`)
}

func TestWhenInstancesOutnumberTheRowsThePrimaryIsShown(t *testing.T) {
	u := start(t, database(9, "2m", `{at: 10s, failNode: {target: primary}}`)).keys("end")
	u.sees(`^db-1 +primary`, `^db-0 +down!`, `^6 more +6 standby`)
	u.send(tea.WindowSizeMsg{Width: 160, Height: 50})
	u.sees(`^db-8 +standby`).misses(" more")
}

func TestIdleHoursCostNoStepsAndNoLines(t *testing.T) {
	const dies = `{at: 10m, failNode: {target: replica}}`
	short, long := start(t, database(3, "1h", dies)), start(t, database(3, "10h", dies))
	if a, b := short.selected(), long.selected(); len(a.steps) != len(b.steps) || len(a.lines) != len(b.lines) || len(b.Events) < 5*len(a.Events) {
		t.Errorf("1h has %d steps and %d lines in %d events; 10h has %d and %d in %d", len(a.steps), len(a.lines), len(a.Events), len(b.steps), len(b.lines), len(b.Events))
	}
	long.at("5h").sees(`without idle reconciles`).keys("r").sees(`no later reconcile, except idle ones`)
	long.keys("&").enter("reconciles").keys("down").sees(`^ 4h59m00.0000s `, `^▸ 5h1m00.0000s +reconciles db, triggered by the resync`)
}

func TestTheQuizAsksWhatADatabaseLessonIsAbout(t *testing.T) {
	quiz := func(lesson string) user {
		return newUser(t, Options{Run: runOf(t, lesson), Quiz: true}, 80, 24).keys("end")
	}
	u := quiz("disk-fill").sees(`1m00.0000s of`, `Will there be a full disk in edge\?`).misses("✗").misses("██████")
	u.enter("maybe").sees(`neither yes nor no`).keys("esc").sees(`^It is yes\.`)
	u.keys("enter").enter("n").sees(`^Not n: yes\.`).keys("enter").enter("No").sees(`^Right: no\.`, `1m00.0000s of`)
	quiz("failover").sees(`Will there be an unnecessary failover in eager\?`).enter("y").sees(`^Right: yes`, `^! eager: `)
	quiz("config-drift").sees(`What will downtime be for trust\? \(The time during which`).enter("1h").sees(`^Not 1h: \d+`)
	quiz("observed-generation").sees(`^At 20s max_connections is set to 500\. Will there be a false Ready in undated`)
}

func TestTheClientsRowTellsTheTruth(t *testing.T) {
	lesson := func(name string) user { return newUser(t, Options{Run: runOf(t, name)}, 160, 40) }
	lesson("split-brain").at("50s").sees(`^clients +still write to db-0.* can write.* can write`, `^network +db-0 cut off`)
	u := lesson("full-stack")
	u.at("26s").sees(`^clients +are not writing.* are not writing`)
	u.at("36m").sees(`^clients +CANNOT write, for 11m;`, `^waiting +\S`)
}

func TestWhyBeginsWithTheTroubleBetweenEvents(t *testing.T) {
	u := newUser(t, Options{Run: runOf(t, "split-brain")}, 80, 24)
	u.at("50s").keys("w").sees(`^What led to the split brain at 43`)
}
