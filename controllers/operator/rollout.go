package operator

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
)

// rollout is the order in which a new max_connections reaches the instances.
type rollout interface {
	// limit returns the value that an instance may be given now.
	limit(s snapshot, in instance) int
	// next picks the instance to restart, from those that need a restart.
	next(s snapshot, stale []instance) instance
	// handsOver reports whether the primary is restarted by a switchover.
	handsOver(s snapshot) bool
}

// safeOrder keeps one rule: a standby's max_connections is never below the primary's. So the
// standbys go first when the value rises, and last when it falls. The order depends only on
// the current state, so the rule also holds if the spec is changed back halfway.
type safeOrder struct{}

func (safeOrder) limit(s snapshot, in instance) int {
	want, primary := s.Spec.Parameters.MaxConnections, s.primary()
	switch {
	case in.Data == api.StandbyData && s.Spec.Follower:
		return max(want, in.Needs)
	case in.Data == api.StandbyData && primary.Up:
		// Needs stays high until the standby has replayed the primary's lower value.
		return max(want, in.Needs, primary.InEffect.MaxConnections)
	case in.Data == api.StandbyData:
		return max(in.OnDisk.MaxConnections, in.Needs)
	case !in.Up:
		return in.OnDisk.MaxConnections
	case slices.ContainsFunc(s.instances, func(other instance) bool {
		return other.Data == api.StandbyData && other.InEffect.MaxConnections < want
	}):
		return min(want, in.InEffect.MaxConnections)
	default:
		return want
	}
}

func (safeOrder) next(s snapshot, stale []instance) instance { return pick(stale, s, false) }

// A switchover is faster than a restart, but it cannot lower the value: the new primary would
// still have the high value, and the old primary could not follow it.
func (safeOrder) handsOver(s snapshot) bool {
	want := s.Spec.Parameters.MaxConnections
	return want > s.primary().InEffect.MaxConnections && slices.ContainsFunc(s.instances, func(in instance) bool { return in.isStandby() && s.wanted(in) })
}

// pick returns the primary, if primary is true, or else the first standby. If there is no such
// instance, it returns the first one.
func pick(instances []instance, s snapshot, primary bool) instance {
	return instances[max(slices.IndexFunc(instances, func(in instance) bool { return s.isPrimary(in) == primary }), 0)]
}
