package operator

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// startLimit is how long a primary that was restarted on purpose may take.
	startLimit = 5 * time.Minute
	// promoteLimit is how long a chosen successor may be unable to take over.
	promoteLimit = 30 * time.Second
)

// role makes the instance that the status names the primary, and the others its
// standbys; and it names another when that one fails.
//
// A failover is a sequence, and a pass may end anywhere. So each pass does only
// the phase that the status is in, and the status moves on before anything
// rests on that. Two operators cannot choose differently: one's write conflicts.
func (r *reconciler) role(ctx *client.Context, s snapshot) outcome {
	switch phase := s.Status.Failover.Phase; {
	case s.Spec.Replicas == 0:
		return outcome{}
	case s.Status.Primary == "":
		return r.bootstrap(ctx, s)
	case phase == api.Electing:
		return r.elect(ctx, s)
	case phase == api.Promoting:
		return r.promote(ctx, s)
	case s.primary().leads():
		return r.lead(ctx, s)
	default:
		return r.suspect(ctx, s)
	}
}

func (r *reconciler) bootstrap(ctx *client.Context, s snapshot) outcome {
	first := s.instances[0].name
	if err := r.fence(ctx, s); err != nil { // before there is a Service, so that no primary ever runs without it
		return result(err)
	}
	if err := r.services.Create(ctx, api.PrimaryService(s.Cluster, first)); kube.IgnoreAlreadyExists(err) != nil {
		return result(err)
	}
	return noting(func(status *api.ClusterStatus) { status.Primary = first })
}

func (r *reconciler) createLease(ctx *client.Context, s snapshot) error {
	return kube.IgnoreAlreadyExists(r.leases.Create(ctx, api.PrimaryLease(s.Cluster)))
}

// suspect waits out the delay, and then calls an election, if one could be won:
// calling it fences the primary, which is all harm if no one can take over.
func (r *reconciler) suspect(ctx *client.Context, s snapshot) outcome {
	done, since := r.order(ctx, s, s.demotions()), s.now
	if s.Status.Failover.Phase == api.Suspected {
		since = time.Duration(s.Status.Failover.Since)
	}
	best, electable := r.successor(s)
	switch left := since + r.failoverDelay - s.now; {
	case s.excused():
		done.merge(s.enter(api.Steady, unplanned))
	case left <= 0 && electable:
		done.merge(s.enter(api.Electing, unplanned))
	case left <= 0:
		lacks := "a quorum of standbys to answer"
		if best.name == "" {
			lacks = "a standby to promote"
		}
		done.merge(s.enter(api.Suspected, unplanned))
		done.merge(noting(func(status *api.ClusterStatus) { status.Failover.Lacks = lacks }))
	default:
		done.merge(s.enter(api.Suspected, unplanned))
		done.merge(wait(max(left-(ctx.Now()-s.now), atOnce)))
	}
	return done
}

// excused reports whether the primary is down for a reason that a failover
// would not cure. The standbys of a full disk have the same data to hold.
func (s snapshot) excused() bool {
	primary, restarted := s.primary(), time.Duration(s.Status.RestartedAt)
	return s.Status.UpgradingTo != 0 || primary.Held || !primary.Up && primary.Trouble == api.DiskFull ||
		primary.answered && restarted > 0 && s.now < restarted+startLimit
}

func (r *reconciler) promote(ctx *client.Context, s snapshot) outcome {
	switch chosen := s.primary(); {
	case chosen.leads():
		return r.lead(ctx, s)
	case chosen.Busy == api.Promote:
		return wait(soon)
	case chosen.isStandby() && chosen.Trouble != api.LowLimit: // promoting a paused standby would kill it
		if done := r.order(ctx, s, []order{{chosen, []api.Command{{Verb: api.Promote, Wait: soon}}}}); done.err != nil {
			return done
		}
		return r.lead(ctx, s)
	case s.now < time.Duration(s.Status.Failover.Since)+promoteLimit:
		return wait(soon)
	default:
		return s.enter(api.Electing, unplanned)
	}
}

// lead points the Service and the standbys at a primary that is well.
func (r *reconciler) lead(ctx *client.Context, s snapshot) outcome {
	primary, orders := s.primary(), s.demotions()
	for _, in := range s.instances {
		if commands := rejoin(in, primary); commands != nil && s.wanted(in) && !s.isPrimary(in) {
			orders = append(orders, order{in, commands})
		}
	}
	if service := s.service(); service.Spec.Target != primary.name {
		err := r.confirm(ctx, s)
		if err == nil {
			err = r.services.Patch(ctx, service, api.ServiceSpec{Target: primary.name})
		}
		if err != nil {
			return result(err)
		}
	}
	done := r.order(ctx, s, orders)
	if primary.ordinal >= s.Spec.Replicas && s.settled() && r.mayHandOver(s) {
		done.merge(s.enter(api.Electing, planned))
	} else if s.Status.Failover.Phase != api.Steady {
		done.merge(s.enter(api.Steady, unplanned))
	}
	return done
}

// rejoin returns what a standby needs in order to stream: commands of which
// the first to succeed will do.
func rejoin(in, primary instance) []api.Command {
	switch {
	case in.Data != api.StandbyData || in.Busy != "":
		return nil
	case in.Upstream != primary.name:
		return []api.Command{{Verb: api.Follow, Instance: primary.name}}
	case in.Trouble == api.Diverged:
		return []api.Command{{Verb: api.Rewind}, {Verb: api.Clone}}
	case in.Trouble == api.WALGone, in.Trouble == api.Foreign && in.Version < primary.Version:
		// Foreign data of the same version is left alone: it may be the only copy.
		return []api.Command{{Verb: api.Clone}}
	default:
		return nil
	}
}

// demotions are for the primaries that the status does not name.
func (s snapshot) demotions() (orders []order) {
	for _, in := range s.instances {
		if in.Data == api.PrimaryData && !s.isPrimary(in) {
			orders = append(orders, order{in, []api.Command{{Verb: api.Demote, Instance: s.Status.Primary}}})
		}
	}
	return orders
}

// order is commands for an instance, of which the first to succeed will do.
type order struct {
	to       instance
	commands []api.Command
}

func (r *reconciler) order(ctx *client.Context, s snapshot, orders []order) (done outcome) {
	if orders == nil {
		return done
	}
	if err := r.confirm(ctx, s); err != nil {
		return result(err)
	}
	for _, o := range orders {
		var err error
		for _, c := range o.commands {
			err = r.run(ctx, o.to, c)
			if err == nil {
				break
			}
		}
		done.merge(outcome{err: err, again: soon})
	}
	return done
}

var errStale = errors.New("the cache is behind the cluster")

// confirm is a precondition, and no second look: it can only stop the pass. A
// cache from before the last failover names the old primary, and would have
// the new one demoted.
func (r *reconciler) confirm(ctx *client.Context, s snapshot) error {
	current, err := r.liveClusters.Get(ctx, s.Key)
	if err == nil && (current.Status.Primary != s.Status.Primary || current.Status.Failover != s.Status.Failover || current.Status.RestartedAt != s.Status.RestartedAt) {
		return errStale
	}
	return err
}

const planned, unplanned = true, false

// enter notes a new phase, unless the failover is in it already.
func (s snapshot) enter(phase api.Phase, isPlanned bool) outcome {
	if phase == s.Status.Failover.Phase {
		return outcome{}
	}
	next := api.Failover{Phase: phase, Since: record.Time(s.now), Planned: isPlanned}
	if phase == api.Steady {
		next = api.Failover{}
	}
	return noting(func(status *api.ClusterStatus) { status.Failover = next })
}
