package operator

import (
	"strings"
	"testing"

	"github.com/loopsim/loopsim/controllers/internal/controllertest"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// Postgres requires a standby's max_connections to be at least the primary's.
func TestMaxConnectionsOrder(t *testing.T) {
	for _, c := range []struct {
		name                   string
		spec, primary, standby int
		want                   string
	}{
		{"raising starts with the standby", 200, 100, 100, "db-1 configure, db-1 reload, db-1 restart"},
		{"raising ends with the primary", 200, 100, 200, "db-0 configure, db-0 reload"},
		{"lowering starts with the primary", 50, 100, 100, "db-0 configure, db-0 reload"},
		{"lowering ends with the standby", 50, 50, 100, "db-1 configure, db-1 reload, db-1 restart"},
		{"nothing to change", 100, 100, 100, ""},
	} {
		r, log := newOperator()
		s := healthyCluster(2)
		s.Spec.Parameters.MaxConnections = c.spec
		for i, n := range []int{c.primary, c.standby} {
			s.instances[i].OnDisk.MaxConnections, s.instances[i].InEffect.MaxConnections = n, n
		}
		done := r.parameters(nil, s)
		if log.String() != c.want {
			t.Errorf("%s: ran %q, want %q", c.name, log, c.want)
		}
		primarysTurn := strings.HasPrefix(c.want, "db-0")
		if got, want := statusAfter(s, done).Failover.Planned, primarysTurn && c.spec > c.primary; got != want {
			t.Errorf("%s: a switchover is %v, want %v", c.name, got, want)
		}
		if got, want := done.primaryNeedsRestart, primarysTurn && c.spec < c.primary; got != want {
			t.Errorf("%s: a restart of the primary is %v, want %v", c.name, got, want)
		}
	}
}

func TestRestartIsRecordedBeforeItIsRun(t *testing.T) {
	controllertest.Run(t, func(ctx *client.Context) {
		r, log := newOperator()
		s := healthyCluster(2)
		s.Status = statusAfter(s, r.restartPrimary(ctx, s))
		if s.Status.RestartedAt == 0 || log.commands != nil {
			t.Errorf("the first reconcile recorded %v and ran %q, want a time and no command", s.Status.RestartedAt, log)
		}
		store(ctx, t, s, s.Status)
		done := r.restartPrimary(ctx, s)
		if log.String() != "db-0 restart" {
			t.Errorf("the second reconcile ran %q with error %v, want the restart", log, done.err)
		}
	})
}

func TestUpgradeResumesFromTheDisk(t *testing.T) {
	for _, c := range []struct {
		name string
		disk api.Health
		want string
	}{
		{"not begun", api.Health{Version: 17}, "db-0 prepare"},
		{"prepared and running", api.Health{Version: 17, Stage: api.Prepared}, "db-0 stop"},
		{"prepared and stopped", api.Health{Version: 17, Stage: api.Prepared, Held: true}, "db-0 upgrade"},
		{"pg_upgrade is running", api.Health{Version: 17, Stage: api.Prepared, Held: true, Busy: api.Upgrade}, ""},
		{"pg_upgrade was interrupted", api.Health{Version: 17, Stage: api.Botched, Held: true}, "db-0 discard"},
		{"upgraded", api.Health{Version: 17, Stage: api.Upgraded, Held: true}, "db-0 swap"},
		{"swapped", api.Health{Version: 18, Held: true}, "db-0 start"},
		{"running the new version", api.Health{Version: 18, Up: true}, ""},
	} {
		r, log := newOperator()
		s := healthyCluster(1)
		s.Spec.Version, s.Status.UpgradingTo, s.instances[0].Health = 18, 18, c.disk
		finished := statusAfter(s, r.upgrade(nil, s)).UpgradingTo == 0
		if log.String() != c.want || finished != c.disk.Up {
			t.Errorf("%s: ran %q (finished: %v), want %q (%v)", c.name, log, finished, c.want, c.disk.Up)
		}
	}
}
