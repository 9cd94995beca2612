package rollout

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
)

// Status is the part of a Deployment's that shows whether its rollout is moving.
type Status struct {
	Revision int
	// Of all its Replicas, Updated are of that revision.
	Replicas, Updated, Ready, Available int
	// Progress is empty before the first rollout, and while it is paused. Since is when it last made any.
	Progress api.Progress
	Since    sim.Time
}

// Judge fills in the Progress and Since of new counts, for a Deployment that wants some replicas. A deadline of zero is none.
func Judge(was, is Status, want int, deadline time.Duration, now sim.Time) Status {
	is.Progress, is.Since = was.Progress, was.Since
	old := is.Replicas - is.Updated
	newRollout := is.Revision != was.Revision || was.Progress == api.RolledOut || was.Progress == ""
	switch {
	case was.Progress == api.RolledOut && old == 0 && is.Revision == was.Revision: // scaling is not a rollout, and has no deadline
	case old == 0 && is.Updated == want && is.Available == want:
		is.Progress, is.Since = api.RolledOut, now
	case newRollout || is.Updated > was.Updated || is.Ready > was.Ready || is.Available > was.Available || old < was.Replicas-was.Updated:
		is.Progress, is.Since = api.Rolling, now
	case deadline > 0 && now-was.Since > deadline:
		is.Progress = api.PastDeadline
	}
	return is
}

// CheckAfter returns how long to wait before judging again, or zero. A stalled rollout sends no events, so its deadline needs a timer.
func (s Status) CheckAfter(deadline time.Duration, now sim.Time) time.Duration {
	if s.Progress != api.Rolling || deadline == 0 {
		return 0
	}
	return deadline - (now - s.Since) + time.Second
}
