package operator

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/loopsim/loopsim/controllers/internal/controllertest"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

func TestSuccessorHasTheMostWAL(t *testing.T) {
	for _, c := range []struct {
		name string
		edit func(s *snapshot)
		want string
	}{
		{"a tie goes to the lowest ordinal", func(*snapshot) {}, "db-1"},
		{"more WAL flushed", func(s *snapshot) { s.instances[2].Flushed++ }, "db-2"},
		{"a newer timeline beats more WAL", func(s *snapshot) { s.instances[2].Timeline, s.instances[2].Flushed = 2, 1 }, "db-2"},
		{"flushed beats replayed", func(s *snapshot) { s.instances[1].Replayed, s.instances[2].Flushed = 1000, 1001 }, "db-2"},
		{"an old major version is not a candidate", func(s *snapshot) { s.instances[1].Version, s.instances[1].Flushed = 16, 9999 }, "db-2"},
		{"no standby answers", func(s *snapshot) { s.silence(1, 2) }, ""},
	} {
		r, _ := newOperator()
		s := healthyCluster(3)
		s.silence(0)
		c.edit(&s)
		got, electable := r.successor(s)
		if got.name != c.want || electable != (c.want != "") {
			t.Errorf("%s: got %q (electable: %v), want %q", c.name, got.name, electable, c.want)
		}
	}
}

// With N standbys, of which W acknowledge each commit, R candidates are sure to include one
// with every commit if and only if R + W > N.
func TestQuorumNeedsReadsToOverlapWrites(t *testing.T) {
	for n := 1; n <= 5; n++ {
		for w := 1; w <= n; w++ {
			for r := 1; r <= n; r++ {
				s := healthyCluster(n + 1)
				s.Status.Synchronous = w
				if got, want := hasQuorum(s, r), r+w > n; got != want {
					t.Errorf("N=%d W=%d R=%d: got %v, want %v", n, w, r, got, want)
				}
			}
		}
	}
}

func TestFailoverPhases(t *testing.T) {
	const now = time.Hour
	phase := func(s *snapshot, p api.Phase, age time.Duration) {
		s.Status.Failover = api.Failover{Phase: p, Since: record.Time(now - age)}
	}
	for _, c := range []struct {
		name    string
		edit    func(s *snapshot)
		phase   api.Phase
		primary string
	}{
		{"a silent primary is suspected", func(*snapshot) {}, api.Suspected, "db-0"},
		{"no election within the delay", func(s *snapshot) { phase(s, api.Suspected, 9*time.Second) }, api.Suspected, "db-0"},
		{"an election after the delay", func(s *snapshot) { phase(s, api.Suspected, 10*time.Second) }, api.Electing, "db-0"},
		{"no election without a quorum", func(s *snapshot) {
			phase(s, api.Suspected, time.Minute)
			s.Status.Synchronous = 1
			s.silence(2)
		}, api.Suspected, "db-0"},
		{"a full disk is no reason to fail over", func(s *snapshot) {
			s.instances[0].answered, s.instances[0].Trouble = true, api.DiskFull
		}, api.Steady, "db-0"},
		{"a recorded restart is no reason to fail over", func(s *snapshot) {
			s.instances[0].answered, s.Status.RestartedAt = true, record.Time(now-time.Minute)
		}, api.Steady, "db-0"},
		{"a restart that takes too long is suspected", func(s *snapshot) {
			s.instances[0].answered, s.Status.RestartedAt = true, record.Time(now-startLimit)
		}, api.Suspected, "db-0"},
		{"no successor while the Lease is held", func(s *snapshot) {
			phase(s, api.Electing, time.Second)
			s.lease = api.LeaseSpec{Holder: "db-0", Renewed: record.Time(now - api.LeaseDuration + time.Second)}
		}, api.Electing, "db-0"},
		{"a successor once the Lease has expired", func(s *snapshot) {
			phase(s, api.Electing, time.Second)
			s.lease = api.LeaseSpec{Holder: "db-0", Renewed: record.Time(now - api.LeaseDuration)}
		}, api.Promoting, "db-1"},
		{"a new election if the successor stays silent", func(s *snapshot) { phase(s, api.Promoting, promoteLimit) }, api.Electing, "db-0"},
	} {
		controllertest.Run(t, func(ctx *client.Context) {
			r, log := newOperator()
			s := healthyCluster(3)
			s.silence(0)
			c.edit(&s)
			got := statusAfter(s, r.role(ctx, s))
			if got.Failover.Phase != c.phase || got.Primary != c.primary {
				t.Errorf("%s: got phase %q with primary %s, want %q with %s", c.name, got.Failover.Phase, got.Primary, c.phase, c.primary)
			}
			if log.commands != nil {
				t.Errorf("%s: ran %s before the status recorded the decision", c.name, log)
			}
		})
	}
}

func TestStaleSnapshotDoesNotDemoteTheNewPrimary(t *testing.T) {
	for livePrimary, want := range map[string]string{"db-0": "db-1 demote", "db-1": ""} {
		controllertest.Run(t, func(ctx *client.Context) {
			r, log := newOperator()
			s := healthyCluster(2)
			s.instances[1].Data = api.PrimaryData
			store(ctx, t, s, api.ClusterStatus{Primary: livePrimary})
			done := r.role(ctx, s)
			if log.String() != want || errors.Is(done.err, errStale) != (want == "") {
				t.Errorf("the API server names %s: ran %q with error %v, want %q", livePrimary, log, done.err, want)
			}
		})
	}
}

func TestRejoin(t *testing.T) {
	for _, c := range []struct {
		name string
		edit func(in *instance)
		want string
	}{
		{"streaming", func(*instance) {}, "[]"},
		{"following another instance", func(in *instance) { in.Upstream = "db-2" }, "[follow db-0]"},
		{"diverged", func(in *instance) { in.Trouble = api.Diverged }, "[rewind clone]"},
		{"already being rewound", func(in *instance) { in.Trouble, in.Busy = api.Diverged, api.Rewind }, "[]"},
		{"its WAL is gone", func(in *instance) { in.Trouble = api.WALGone }, "[clone]"},
		{"left behind by an upgrade", func(in *instance) { in.Trouble, in.Version = api.Foreign, 16 }, "[clone]"},
		{"foreign data may be the only copy", func(in *instance) { in.Trouble = api.Foreign }, "[]"},
	} {
		s := healthyCluster(2)
		c.edit(&s.instances[1])
		if got := fmt.Sprint(rejoin(s.instances[1], s.primary())); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
