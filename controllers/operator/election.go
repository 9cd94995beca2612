package operator

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// elect names a successor, once the old primary can take no more writes. Its
// agent sees the phase, fences it and gives up the Lease; or it cannot reach the
// API server, fences it for that reason, and the Lease runs out 3 s later.
func (r *reconciler) elect(ctx *client.Context, s snapshot) outcome {
	old, isPlanned := s.primary(), s.Status.Failover.Planned
	successor, electable := r.successor(s)
	switch {
	case old.leads() && (!isPlanned || !electable && !r.mayHandOver(s)):
		return s.enter(api.Steady, unplanned)
	case old.leads(): // a clean shutdown hands the standbys all its WAL
		done := r.order(ctx, s, []order{{old, []api.Command{{Verb: api.Demote}}}})
		done.merge(wait(atOnce))
		return done
	case !electable:
		return s.enter(api.Suspected, unplanned)
	case s.now < s.lease.Expires():
		return wait(max(s.lease.Expires()-ctx.Now(), atOnce))
	}
	done := s.enter(api.Promoting, isPlanned)
	done.merge(noting(func(status *api.ClusterStatus) { status.Primary, status.RestartedAt = successor.name, 0 }))
	return done
}

// successor returns the best standby, and whether it is safe to promote.
func (r *reconciler) successor(s snapshot) (instance, bool) {
	candidates := slices.DeleteFunc(slices.Clone(s.instances), func(in instance) bool { return !in.isStandby() || in.Version < s.Status.Version })
	if len(candidates) == 0 {
		return instance{}, false
	}
	return slices.MinFunc(candidates, r.rank), r.quorum(s, len(candidates))
}

// mayHandOver reports whether a primary that the spec no longer wants can step down. It
// will be a candidate itself then, and so does not count as missing.
func (r *reconciler) mayHandOver(s snapshot) bool {
	candidates, heir := 1, false
	for _, in := range s.instances {
		if in.isStandby() && in.Version >= s.Status.Version {
			candidates, heir = candidates+1, heir || s.wanted(in) && in.healthy()
		}
	}
	return heir && r.quorum(s, candidates)
}

// byWAL puts first the standby that has flushed the most of the newest
// timeline. Whatever the others have beyond that was never confirmed.
func byWAL(a, b instance) int {
	return cmp.Or(cmp.Compare(b.Timeline, a.Timeline), cmp.Compare(b.Flushed, a.Flushed), cmp.Compare(b.Replayed, a.Replayed), byName(a, b))
}

// byName is a mistake, when it is the only rule.
func byName(a, b instance) int { return cmp.Compare(a.ordinal, b.ordinal) }

// overlaps is the quorum check. A commit is on the primary and k standbys, so
// if no more than k instances are unaccounted for, one candidate must have it.
// Otherwise the best of those that answer may be far behind the one that does
// not, and it is better to stay down. With k zero, no check could help.
func overlaps(s snapshot, candidates int) bool {
	missing := len(s.instances) - candidates
	for _, in := range s.instances {
		if in.answered && in.Data == api.NoData { // it has never confirmed anything
			missing--
		}
	}
	return s.Status.Synchronous == 0 || missing <= s.Status.Synchronous
}
