package operator

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// elect names a successor once the old primary can take no more writes. Either the primary's
// agent sees the phase, fences Postgres and releases the Lease; or the agent cannot reach the
// API server and fences Postgres for that reason, and the Lease expires 3 s later.
func (r *operator) elect(ctx *client.Context, s snapshot) outcome {
	old, isPlanned := s.primary(), s.Status.Failover.Planned
	successor, electable := r.successor(s)
	switch {
	case old.isWorkingPrimary() && (!isPlanned || !electable && !r.mayHandOver(s)):
		return s.enter(api.Steady, unplanned)
	case old.isWorkingPrimary(): // a clean shutdown sends all its WAL to the standbys
		done := r.changeRoles(ctx, s, []roleChange{{old, []api.Command{{Verb: api.Demote}}}})
		done.merge(wait(atOnce))
		return done
	case !electable:
		return s.enter(api.Suspected, unplanned)
	case s.now < s.lease.Expires():
		return wait(max(s.lease.Expires()-ctx.Now(), atOnce))
	}
	done := s.enter(api.Promoting, isPlanned)
	done.merge(editStatus(func(status *api.ClusterStatus) { status.Primary, status.RestartedAt = successor.name, 0 }))
	return done
}

// successor returns the best standby, and whether it is safe to promote.
func (r *operator) successor(s snapshot) (instance, bool) {
	candidates := slices.DeleteFunc(slices.Clone(s.instances), func(in instance) bool { return !s.isCandidate(in) })
	if len(candidates) == 0 {
		return instance{}, false
	}
	return slices.MinFunc(candidates, r.rank.compare), !r.quorumCheck || hasQuorum(s, len(candidates))
}

// isCandidate leaves out a standby whose promotion would undo an upgrade or a restore.
func (s snapshot) isCandidate(in instance) bool {
	return in.isStandby() && in.Version >= s.Status.Version && in.Restored >= s.Status.RestoreBegun
}

// mayHandOver reports whether a primary that the spec no longer wants can step down. The
// primary then becomes a candidate itself, so it does not count as missing.
func (r *operator) mayHandOver(s snapshot) bool {
	candidates, hasSuccessor := 1, false
	for _, in := range s.instances {
		if s.isCandidate(in) {
			candidates, hasSuccessor = candidates+1, hasSuccessor || s.wanted(in) && in.healthy() && !in.unready
		}
	}
	return hasSuccessor && (!r.quorumCheck || hasQuorum(s, candidates))
}

// ranking orders the candidates of an election, best first.
type ranking interface {
	compare(a, b instance) int
}

// byWAL prefers the standby that has flushed the most WAL on the newest timeline. Any WAL that
// the others have beyond that was never acknowledged to a client. Among equals, it prefers
// a standby whose node is not cordoned, and then one whose Pod is ready.
type byWAL struct{}

func (byWAL) compare(a, b instance) int {
	return cmp.Or(cmp.Compare(b.Timeline, a.Timeline), cmp.Compare(b.Flushed, a.Flushed),
		trueLast(a.cordoned, b.cordoned), trueLast(a.unready, b.unready), cmp.Compare(b.Replayed, a.Replayed), cmp.Compare(a.ordinal, b.ordinal))
}

func trueLast(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}

// hasQuorum is the quorum check. A commit is on the primary and on k standbys, so if at most k
// instances are missing, some candidate must have it. Otherwise the best standby that answers
// may be far behind one that does not, and it is better to stay down. If k is zero, no check
// can help.
func hasQuorum(s snapshot, candidates int) bool {
	missing := len(s.instances) - candidates
	for _, in := range s.instances {
		if in.answered && in.Data == api.NoData { // it has never acknowledged a commit
			missing--
		}
	}
	return s.Status.Synchronous == 0 || missing <= s.Status.Synchronous
}
