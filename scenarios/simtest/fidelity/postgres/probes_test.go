//go:build fidelity && linux

package postgres

import (
	"fmt"
	"net"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// newProbedServer starts a primary that has room for three clients of the role app.
func newProbedServer(t *testing.T) *server {
	programs := install(t)
	s := newServer(t, programs)
	s.upstream = s // a primary does not use it
	run(t, programs.confine(exec.Command("cp", "-Rp", programs.template, s.data)))
	s.configure(api.Parameters{MaxConnections: 6, WorkMem: 4 * decl.MiB, MaxWALSize: 1024 * decl.MiB, MaxSlotWAL: api.NoLimit})
	s.start()
	s.query("create role app login password '" + programs.password + "'")
	return s
}

func (s *server) asClient(statement string) *exec.Cmd {
	return s.programs.command("psql", "--no-psqlrc", "--no-password", "--dbname", s.address()+" user=app", "--command", statement)
}

func (s *server) passes(check api.Check) bool {
	var err error
	switch check {
	case api.TCPCheck:
		var conn net.Conn
		conn, err = net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(s.port))
		if err == nil {
			must(s.t, conn.Close())
		}
	case api.ReadyCheck:
		_, err = output(s.programs.command("pg_isready", "--timeout=60", "--dbname", s.address()+" user=app"))
	default:
		_, err = output(s.asClient("select 1"))
	}
	return err == nil
}

// compareChecks runs each check on the server, and as a liveness probe in a scenario.
func compareChecks(t *testing.T, s *server, world string) {
	t.Helper()
	for _, check := range []api.Check{api.TCPCheck, api.ReadyCheck, api.QueryCheck} {
		text := fmt.Sprintf("{duration: 5m, controllers: [operator], cluster: {parameters: {max_connections: 6}}, probes: {liveness: %s}, %s}", check, world)
		scenario, err := spec.Parse("probes.yaml", []byte(text), spec.Options{})
		must(t, err)
		r := lab.Run(scenario, record.Off)
		if model, server := r.Lanes[0].Values[r.MetricIndex("probeRestarts")] == 0, s.passes(check); model != server {
			t.Errorf("with %s, %s passes: %v in the model, and %v on the server", world, check, model, server)
		}
	}
}

func TestProbesOfAFullServer(t *testing.T) {
	s := newProbedServer(t)
	// The wait reads the log, because a query would take one of the connections.
	for clients := 1; clients <= 3; clients++ {
		spawn(t, s.asClient("do $$ begin raise log 'connected'; perform pg_sleep(600); end $$"))
		await(t, "a client to connect", func() bool { return strings.Count(s.logged(), "LOG:  connected") == clients })
	}
	compareChecks(t, s, "clients: {connections: 3}")

	s.query("select pg_terminate_backend(pid, 60000) from pg_stat_activity where usename = 'app'") // a superuser still gets in
	compareChecks(t, s, "clients: {connections: 1}")
}

var redoStart = regexp.MustCompile(`\[(\d+)\] LOG:  redo starts at (\S+)`)

func TestProbesOfARecoveryThatIsInterrupted(t *testing.T) {
	s := newProbedServer(t)
	checkpoint := s.query("checkpoint", "select redo_lsn from pg_control_checkpoint()")
	s.query("create table filler as select generate_series(1, 4000000)")
	s.process.end(t, syscall.SIGQUIT)

	cmd := s.programs.command("postgres", "-D", s.data, "-p", strconv.Itoa(s.port))
	cmd.Stdout, cmd.Stderr = s.log, s.log
	s.process = spawn(t, cmd)
	await(t, "recovery to begin", func() bool { return redoStart.MatchString(s.logged()) })
	replayer, err := strconv.Atoi(redoStart.FindStringSubmatch(s.logged())[1])
	must(t, err)
	must(t, syscall.Kill(replayer, syscall.SIGSTOP)) // so that recovery lasts as long as the checks do
	compareChecks(t, s, "clients: {connections: 1}, plant: {postgres: {recoveryRate: 1kB/s}}, timeline: [{at: 1m, killPostgres: primary}]")

	must(t, s.process.Signal(syscall.SIGINT))
	await(t, "the shutdown to begin", func() bool { return strings.Contains(s.logged(), "received fast shutdown request") })
	must(t, syscall.Kill(replayer, syscall.SIGCONT))
	await(t, "the shutdown", func() bool { return !s.running() })
	s.start()
	starts := redoStart.FindAllStringSubmatch(s.logged(), -1)
	if len(starts) != 2 || starts[0][2] != checkpoint || starts[1][2] != checkpoint {
		t.Errorf("recovery began at %q, want twice at the checkpoint, %s", starts, checkpoint)
	}
}
