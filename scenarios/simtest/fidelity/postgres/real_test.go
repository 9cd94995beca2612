//go:build fidelity && linux

package postgres

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// realPair does to real servers what the model's agents do to theirs.
type realPair struct {
	t       *testing.T
	servers [2]*server
	// Each call of commit marks its rows with a number, and these are the calls that returned.
	batches      int
	acknowledged []batch
}

type batch struct{ number, commits int }

func newRealPair(t *testing.T, programs *programs, parameters api.Parameters) *realPair {
	primary, standby := newServer(t, programs), newServer(t, programs)
	primary.upstream, standby.upstream, standby.slot = standby, primary, "second"

	run(t, programs.confine(exec.Command("cp", "-Rp", programs.template, primary.data)))
	primary.configure(parameters)
	primary.start()
	primary.query("set synchronous_commit = local", "create table commits (batch int)")

	run(t, programs.command("pg_basebackup", "--dbname", primary.address(), "--pgdata", standby.data, "--checkpoint=fast", "--create-slot", "--slot", standby.slot, "--no-sync"))
	standby.file = parameters
	standby.markStandby()
	standby.start()
	// pg_rewind reads back to the last checkpoint in common. The backup's is in a segment
	// that the next checkpoint recycles; this one is in the segment that is being written.
	primary.query("checkpoint")

	p := &realPair{t: t, servers: [2]*server{primary, standby}}
	p.look()
	return p
}

func (p *realPair) edit(m member, change func(*api.Parameters)) {
	file := p.servers[m].file
	change(&file)
	p.servers[m].configure(file)
}

func (p *realPair) command(m member, verb api.Verb) (refused bool) {
	switch s := p.servers[m]; verb {
	case api.Start:
		s.start()
	case api.Stop:
		s.stop()
	case api.Restart:
		s.stop()
		s.start()
	case api.Reload:
		s.reload()
	case api.DropSlot:
		return s.refuses("select pg_drop_replication_slot('" + s.upstream.slot + "')")
	case api.ResumeReplay:
		return s.goOn("select pg_wal_replay_resume()", "pg_last_wal_replay_lsn() >= pg_last_wal_receive_lsn()")
	case api.Promote:
		return s.goOn("select pg_promote(wait => false)", "not pg_is_in_recovery()")
	case api.Demote:
		s.demote()
	case api.Rewind:
		s.rewind()
	default:
		p.t.Fatalf("the real servers have no command %q", verb)
	}
	return false
}

// goOn gives a standby an order, and reports whether it was refused or ended the server.
func (s *server) goOn(order, done string) bool {
	if out, err := output(s.psql(order)); err != nil && strings.Contains(out, "ERROR:") {
		return true
	}
	s.awaitOrExit("the standby to obey", done)
	return !s.running()
}

// demote drops its slot, as the model's agent does, and leaves a server that was down so.
func (s *server) demote() {
	if s.running() {
		s.stop()
		defer s.start()
	}
	must(s.t, os.RemoveAll(filepath.Join(s.data, "pg_replslot", s.upstream.slot)))
	s.markStandby()
}

func (s *server) rewind() {
	s.stop()
	s.upstream.query("checkpoint") // before 16, pg_rewind learns of the new timeline only from one
	run(s.t, s.programs.command("pg_rewind", "--target-pgdata", s.data, "--source-server", s.upstream.address(), "--no-sync"))
	s.file = s.upstream.file
	s.markStandby()
	s.start()
}

func (p *realPair) crash() { p.servers[first].process.end(p.t, syscall.SIGQUIT) }

func (p *realPair) delayReplay() {
	p.servers[second].query("alter system set recovery_min_apply_delay = '1h'")
	p.servers[second].reload()
}

func (p *realPair) commit(n int) (hung bool) {
	p.batches++
	var out strings.Builder
	cmd := p.servers[first].psql(slices.Repeat([]string{fmt.Sprintf("insert into commits values (%d)", p.batches)}, n)...)
	cmd.Stdout, cmd.Stderr = &out, &out
	client := spawn(p.t, cmd)
	await(p.t, "the commits to return", func() bool {
		if client.running() {
			p.cancelHopelessCommit()
		}
		return !client.running()
	})
	if strings.Contains(out.String(), "canceling wait for synchronous replication") {
		return true
	}
	if !cmd.ProcessState.Success() {
		p.t.Fatalf("the commits failed: %s", &out)
	}
	p.acknowledged = append(p.acknowledged, batch{p.batches, n})
	return false
}

// cancelHopelessCommit cancels a commit that waits for a standby which has no more to say: it
// is down, or is paused and has confirmed later WAL. So no timeout decides what hangs.
func (p *realPair) cancelHopelessCommit() {
	primary, standby := p.servers[first], p.servers[second]
	if standby.running() && !standby.holds(paused) {
		return
	}
	const waiting = "from pg_stat_activity where wait_event = 'SyncRep'"
	began := primary.query("select query_start " + waiting)
	if began == "" {
		return
	}
	if standby.running() {
		// The sender shows a position before it wakes those who wait for it, so it takes two.
		for range 2 {
			position := primary.query("set synchronous_commit = local", "select pg_logical_emit_message(true, '', '')")
			primary.awaitOrExit("the standby to confirm", "flush_lsn >= '"+position+"' from pg_stat_replication")
		}
	}
	primary.query("select pg_cancel_backend(pid) " + waiting + " and query_start = '" + began + "'")
}

func (p *realPair) load(bytes int64) { p.servers[first].query(writeWAL(bytes)) }

func writeWAL(bytes int64) string {
	return fmt.Sprintf("select count(pg_logical_emit_message(true, '', repeat('x', %d))) from generate_series(1, %d)", decl.MiB, bytes/decl.MiB)
}

func (p *realPair) checkpoint() { p.servers[first].query("checkpoint") }

func (p *realPair) lost() (n int) {
	for _, b := range p.acknowledged {
		n += b.commits - int(p.servers[second].number(fmt.Sprint("select count(*) from commits where batch = ", b.number)))
	}
	return n
}

func (p *realPair) measure() sizes {
	s := p.servers[first]
	return sizes{
		Retained: s.number("select coalesce(sum(pg_current_wal_lsn() - restart_lsn), 0) from pg_replication_slots"),
		WAL:      s.number("select sum(size) from pg_ls_waldir()"),
	}
}
