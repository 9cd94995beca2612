//go:build fidelity && linux

package postgres

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// archivingServer is a real primary whose archive_command copies to a folder, and fails while a file is there.
type archivingServer struct {
	*server
	bucket string
}

const segmentSize = 16 << 20

func newArchivingServer(t *testing.T, p *programs) archivingServer {
	s := archivingServer{newServer(t, p), p.folder(t)}
	s.upstream = s.server // a primary does not use it
	run(t, p.confine(exec.Command("cp", "-Rp", p.template, s.data)))
	parameters := story{}.parameters()
	parameters.MaxWALSize = 2 * segmentSize
	s.configure(parameters)
	p.write(t, s.data+"/postgresql.auto.conf", fmt.Sprintf("min_wal_size = 32MB\narchive_mode = on\narchive_command = 'test ! -e %[1]s/down && /bin/cp %%p %[1]s/%%f'\n", s.bucket))
	s.start()
	s.query("create table t (n int)")
	return s
}

func (s archivingServer) setDown(down bool) {
	if down {
		s.programs.write(s.t, s.bucket+"/down", "")
	} else {
		must(s.t, os.Remove(s.bucket+"/down"))
	}
}

// closeSegment commits a row, and closes its segment early as archive_timeout does.
func (s archivingServer) closeSegment(n int) {
	s.query(fmt.Sprintf("insert into t values (%d)", n), "select pg_switch_wal()")
}

func (s archivingServer) awaitArchived() {
	s.awaitOrExit("the archiver", "not exists (select from pg_ls_archive_statusdir() where name like '%.ready')")
}

func (s archivingServer) segmentsAfterCheckpoint() float64 {
	s.query("checkpoint", "checkpoint")
	return s.number("select sum(size) from pg_ls_waldir() where length(name) = 24") / segmentSize
}

func simulateScenario(t *testing.T, text string) (*record.Recording, func(metric string) float64) {
	s, err := spec.Parse("s.yaml", []byte(text), spec.Options{})
	must(t, err)
	r := lab.Run(s, record.Brief)
	return r, func(metric string) float64 {
		value, _ := r.Value(&r.Lanes[0], metric)
		return float64(value)
	}
}

// While archive_command fails, clients commit as usual, and each segment stays on the disk at its full size.
func TestAFailingArchiveCommand(t *testing.T) {
	const failed = 10
	s := newArchivingServer(t, install(t))
	s.setDown(true)
	for n := range failed {
		s.closeSegment(n)
	}
	kept := s.segmentsAfterCheckpoint()
	s.setDown(false)
	s.closeSegment(failed)
	s.awaitArchived()
	left := s.segmentsAfterCheckpoint()

	_, metric := simulateScenario(t, `{duration: 30m, controllers: [operator], clients: {writes: 1/s, writeRate: 100B/s, growth: 0%},
		cluster: {parameters: {max_wal_size: 32MB}, archive: {timeout: 1m}}, timeline: [{at: 0s, bucketOutage: {for: 9m30s}}]}`)
	tables := metric("diskUsed.trough") - 2*segmentSize
	modelKept, modelLeft := (metric("diskUsed.peak")-tables)/segmentSize, (metric("diskUsed.final")-tables)/segmentSize
	t.Logf("segments kept: %g real, %.1f model; left: %g real, %.1f model", kept, modelKept, left, modelLeft)
	// The real server also has the segment that it is writing.
	if kept-modelKept < 0 || kept-modelKept > 1.1 || left-modelLeft < -1 || left-modelLeft > 1.1 || metric("downtime") != 0 {
		t.Error("the model differs")
	}
}

func TestRecoveryToATarget(t *testing.T) {
	programs := install(t)
	s := newArchivingServer(t, programs)
	backup := filepath.Join(programs.folder(t), "backup")
	run(t, programs.command("pg_basebackup", "--dbname", s.address(), "--pgdata", backup, "--wal-method=none", "--checkpoint=fast", "--no-sync"))
	// The targets are after each of three commits. Only the first two are archived.
	var targets []string
	for n := range 3 {
		if n == 2 {
			s.query("select pg_switch_wal()")
			s.awaitArchived()
			s.setDown(true)
		}
		targets = append(targets, s.query(fmt.Sprintf("insert into t values (%d)", n), "select pg_sleep(0.01)", "select clock_timestamp()"))
	}
	s.process.end(t, syscall.SIGQUIT)

	// In the model the clients commit until 10m, and from 20m, when the bucket is down.
	const scenario = `{duration: 1h, cluster: {archive: {timeout: 1m}}, alongside: [level], controllers: [{name: tool, source: %q}], timeline: [
		{at: 10m, changeLoad: {writes: 0/s, writeRate: 0B/s, for: 10m}}, {at: 19m, bucketOutage: {for: 5m}}, {at: 22m, destroyData: {}}, {at: 30m, restore: {to: %s}}]}`
	const script = "controller(database = True, makesPods = False, resync = 'off')\ndef reconcile(ctx, key):\n    cluster, err = ctx.get('PostgresCluster', key)\n" +
		"    if cluster.spec.restore.requestedAt and not ctx.memory:\n        ctx.memory['done'] = True\n        ctx.archive.restore('db-0', cluster)\n"
	for i, c := range []struct{ name, to string }{{"between two archived commits", "5m"}, {"after the last archived commit", "15m"}, {"after a commit that was not archived", "21m"}} {
		restored := newServer(t, programs)
		restored.upstream = restored
		run(t, programs.confine(exec.Command("cp", "-Rp", backup, restored.data)))
		programs.write(t, restored.data+"/postgresql.auto.conf", fmt.Sprintf(
			"restore_command = '/bin/cp %s/%%f %%p'\nrecovery_target_time = '%s'\nrecovery_target_action = promote\n", s.bucket, targets[i]))
		programs.write(t, restored.data+"/recovery.signal", "")
		restored.start()
		restored.awaitOrExit("the recovery", "not pg_is_in_recovery()")
		reached := restored.running()
		if reached && restored.number("select count(*) from t") != float64(i+1) || !reached && !strings.Contains(restored.logged(), "before configured recovery target was reached") {
			t.Fatalf("%s: the real server neither stopped at the target nor missed it", c.name)
		}
		r, metric := simulateScenario(t, fmt.Sprintf(scenario, script, c.to))
		t.Logf("%s: reached is %v", c.name, reached)
		if model := metric("writable.final") == 1; model != reached {
			t.Errorf("%s: the real server reached the target: %v; the model: %s", c.name, reached, r.Lanes[0].Summary)
		}
	}
}
