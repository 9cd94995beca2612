package operator

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
)

// rollout is the order in which a new max_connections reaches the instances.
type rollout interface {
	// limit returns the value that an instance may be given now.
	limit(s snapshot, in instance) int
	// next picks which of the instances that need a restart gets one.
	next(s snapshot, stale []instance) instance
	// handsOver reports whether the primary is restarted by a switchover.
	handsOver(s snapshot) bool
}

// safeOrder keeps one rule: a standby's value is never below a primary's. So
// the standbys go first on the way up, and last on the way down. It follows from
// the present state, and so holds too when the spec changes back halfway.
type safeOrder struct{}

func (safeOrder) limit(s snapshot, in instance) int {
	want, primary := s.Spec.Parameters.MaxConnections, s.primary()
	switch {
	case in.Data == api.StandbyData && primary.Up:
		// Needs stays high until it has replayed the primary's lower value.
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

// A switchover is quicker than a restart, but it is no way to lower the value:
// the new primary would have the high one, and the old could not follow it.
func (safeOrder) handsOver(s snapshot) bool {
	want := s.Spec.Parameters.MaxConnections
	return want > s.primary().InEffect.MaxConnections && slices.ContainsFunc(s.instances, func(in instance) bool { return in.isStandby() && s.wanted(in) })
}

// pick returns the first instance that is the primary, or is not; or else the first.
func pick(instances []instance, s snapshot, primary bool) instance {
	return instances[max(slices.IndexFunc(instances, func(in instance) bool { return s.isPrimary(in) == primary }), 0)]
}
