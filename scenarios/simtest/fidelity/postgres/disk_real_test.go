//go:build fidelity && linux

package postgres

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// roomySize is a tmpfs that no step fills. It uses memory only for what is in it.
const roomySize = 256 * decl.MiB

// realPrimary is a server whose data directory is a tmpfs.
type realPrimary struct{ *server }

func newRealPrimary(t *testing.T, programs *programs, parameters api.Parameters) realPrimary {
	s := newServer(t, programs)
	s.upstream = s // a primary does not use it
	must(t, os.Mkdir(s.data, 0o700))
	if err := syscall.Mount("tmpfs", s.data, "tmpfs", 0, fmt.Sprintf("size=%d,mode=0700", roomySize)); err != nil {
		t.Skipf("a full disk needs a tmpfs, and mounting one on %s was refused: %v", s.data, err)
	}
	t.Cleanup(func() { must(t, syscall.Unmount(s.data, syscall.MNT_DETACH)) })
	programs.give(t, s.data)
	run(t, programs.confine(exec.Command("cp", "-Rp", programs.template+"/.", s.data)))
	s.configure(parameters)
	// With min_wal_size, pg_wal keeps its size however little is written. With no launcher,
	// only the test's own connections write the cache files, and so only one at a time.
	programs.write(t, s.data+"/postgresql.auto.conf", fmt.Sprintf("min_wal_size = %dB\nmax_logical_replication_workers = 0\n", parameters.MaxWALSize))
	s.start()
	s.query("create table counter as select 0 as n", "create table filler (x text)", "alter table filler alter x set storage plain")
	s.query(writeWAL(parameters.MaxWALSize), "checkpoint")
	return realPrimary{s}
}

func (p realPrimary) resize(bytes int64) {
	must(p.t, syscall.Mount("tmpfs", p.data, "tmpfs", syscall.MS_REMOUNT, fmt.Sprint("size=", bytes)))
}

// leaveFree shrinks the disk, so that it is quick to fill.
func (p realPrimary) leaveFree(bytes int64) {
	var fs syscall.Statfs_t
	must(p.t, syscall.Statfs(p.data, &fs))
	p.resize(int64(fs.Blocks-fs.Bfree)*fs.Bsize + bytes)
}

// insert adds about so many megabytes of rows, and reports whether there was room.
func (p realPrimary) insert(megabytes int) bool {
	out, err := output(p.psql(fmt.Sprintf("insert into filler select repeat('x', 1000) from generate_series(1, %d)", 1000*megabytes)))
	if err != nil && !strings.Contains(out, "could not extend file") {
		p.t.Fatalf("an insert failed for another reason than a full disk: %s", out)
	}
	return err == nil
}

// fillWithRows writes too little WAL to start a checkpoint, which would panic at a time of its own.
func (p realPrimary) fillWithRows() {
	p.leaveFree(4 * decl.MiB)
	if p.insert(8) {
		p.t.Fatal("the rows did not fill the disk")
	}
}

func (p realPrimary) fillWithWAL() {
	p.query("select pg_create_physical_replication_slot('second', true)")
	p.leaveFree(24 * decl.MiB)
	await(p.t, "the WAL to fill the disk, and the server to exit", func() bool {
		return p.refuses(writeWAL(32*decl.MiB)) && !p.running()
	})
	if !strings.Contains(p.logged(), `PANIC:  could not write to file "pg_wal/`) {
		p.t.Fatal("the server exited for another reason than a lack of room for WAL")
	}
}

func (p realPrimary) timedCheckpoint() (panicked bool) {
	before := len(p.logged())
	p.query("select pg_switch_wal()")
	if !p.refuses("checkpoint") {
		return false
	}
	await(p.t, "crash recovery to end", func() bool {
		return !p.running() || strings.Contains(p.logged()[before:], "ready to accept connections")
	})
	return strings.Contains(p.logged()[before:], "PANIC:")
}

func (p realPrimary) restart() {
	p.stop()
	p.start()
}

func (p realPrimary) grow() { p.resize(roomySize) }

// try inserts last, and more than a crash recovery frees, so a full disk is left with no room at all.
func (p realPrimary) try() abilities {
	if !p.running() {
		return abilities{}
	}
	return abilities{Read: p.holds("count(*) = 1 from counter"), Update: !p.refuses("update counter set n = n + 1"), Insert: p.insert(1)}
}
