//go:build fidelity && linux

package postgres

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/loopsim/loopsim/plant/api"
)

// server is one real Postgres.
type server struct {
	t        *testing.T
	programs *programs
	data     string
	port     int
	log      *os.File
	// As a standby it follows upstream, through a slot unless that is "".
	upstream *server
	slot     string
	file     api.Parameters
	process  *process
	// runBegan is how long the log was at the last start.
	runBegan int
}

func newServer(t *testing.T, p *programs) *server {
	folder := p.folder(t)
	log, err := os.Create(filepath.Join(folder, "log"))
	must(t, err)
	s := &server{t: t, programs: p, data: filepath.Join(folder, "data"), port: reservePort(t), log: log}
	t.Cleanup(func() {
		if t.Failed() {
			text := s.logged()
			t.Logf("the log of the server on port %d ends:\n%s", s.port, text[max(len(text)-2000, 0):])
		}
		must(t, log.Close())
	})
	return s
}

func (s *server) logged() string {
	text, err := os.ReadFile(s.log.Name())
	must(s.t, err)
	return string(text)
}

func (s *server) address() string {
	return fmt.Sprintf("host=127.0.0.1 port=%d user=postgres dbname=postgres sslmode=disable gssencmode=disable", s.port)
}

// The settings that no case changes. A crash of Postgres alone loses nothing for want of
// fsync, and pg_rewind needs the hints.
const fixedSettings = `listen_addresses = '127.0.0.1'
unix_socket_directories = ''
shared_buffers = 16MB
fsync = off
autovacuum = off
wal_log_hints = on
wal_retrieve_retry_interval = 100ms
`

func (s *server) configure(p api.Parameters) {
	s.file = p
	text := fixedSettings + fmt.Sprintf("max_connections = %d\nwork_mem = %dB\nmax_wal_size = %dB\n", p.MaxConnections, p.WorkMem, p.MaxWALSize)
	if p.MaxSlotWAL != api.NoLimit {
		text += fmt.Sprintf("max_slot_wal_keep_size = %dB\n", p.MaxSlotWAL)
	}
	if p.Synchronous > 0 {
		text += fmt.Sprintf("synchronous_standby_names = 'ANY %d (*)'\n", p.Synchronous)
	}
	if p.RemoteApply {
		text += "synchronous_commit = remote_apply\n"
	}
	s.programs.write(s.t, filepath.Join(s.data, "postgresql.conf"), text)
}

func (s *server) markStandby() {
	s.programs.write(s.t, filepath.Join(s.data, "standby.signal"), "")
}

func (s *server) running() bool { return s.process != nil && s.process.running() }

// start returns once the server answers, or has given up. Its addresses are not in its
// file, which pg_basebackup and pg_rewind copy from the other.
func (s *server) start() {
	if s.running() {
		return
	}
	cmd := s.programs.command("postgres", "-D", s.data, "-p", strconv.Itoa(s.port), "-c", "primary_conninfo="+s.upstream.address(), "-c", "primary_slot_name="+s.slot)
	cmd.Stdout, cmd.Stderr, s.runBegan = s.log, s.log, len(s.logged())
	s.process = spawn(s.t, cmd)
	s.awaitOrExit("the server to start", "true")
}

// stop is a fast shutdown.
func (s *server) stop() { s.process.end(s.t, syscall.SIGINT) }

// reload returns once new sessions have the new settings.
func (s *server) reload() {
	before := s.query("select pg_conf_load_time()")
	must(s.t, s.process.Signal(syscall.SIGHUP))
	s.awaitOrExit("the reload", "pg_conf_load_time() > '"+before+"'")
}

// psql runs each statement in a transaction of its own.
func (s *server) psql(statements ...string) *exec.Cmd {
	args := []string{"--no-psqlrc", "--no-password", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1", "--dbname", s.address()}
	for _, statement := range statements {
		args = append(args, "--command", statement)
	}
	return s.programs.command("psql", args...)
}

func (s *server) query(statements ...string) string {
	s.t.Helper()
	return run(s.t, s.psql(statements...))
}

func (s *server) number(query string) float64 {
	s.t.Helper()
	n, err := strconv.ParseFloat(s.query(query), 64)
	must(s.t, err)
	return n
}

// refuses reports whether the server answers a statement with an error.
func (s *server) refuses(statement string) bool {
	_, err := output(s.psql(statement))
	return err != nil
}

// holds reports whether the server answers, and finds a condition true.
func (s *server) holds(condition string) bool {
	out, err := output(s.psql("select " + condition))
	return err == nil && out == "t"
}

func (s *server) awaitOrExit(what, condition string) {
	s.t.Helper()
	await(s.t, what, func() bool { return !s.running() || s.holds(condition) })
}
