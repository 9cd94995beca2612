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

// role makes the instance that the status names the primary, and makes the others its
// standbys. When the primary fails, role names another.
//
// A failover has several phases, and a reconcile can be interrupted anywhere. So each
// reconcile handles only the phase in the status, and the next phase is written before
// anything depends on it. Two operators cannot choose differently, because one of their writes
// would conflict.
func (r *operator) role(ctx *client.Context, s snapshot) outcome {
	switch phase := s.Status.Failover.Phase; {
	case s.Spec.Replicas == 0:
		return outcome{}
	case s.Status.Primary == "":
		return r.bootstrap(ctx, s)
	case s.Spec.Follower:
		return r.followRemote(ctx, s)
	case s.returnsHome():
		return s.enter(api.Electing, planned)
	case phase == api.Electing:
		return r.elect(ctx, s)
	case phase == api.Promoting:
		return r.promote(ctx, s)
	case s.primary().isWorkingPrimary():
		return r.followPrimary(ctx, s)
	default:
		return r.suspect(ctx, s)
	}
}

func (r *operator) bootstrap(ctx *client.Context, s snapshot) outcome {
	first := s.instances[0].name
	if err := r.createLease(ctx, s); err != nil { // before the Service, so that no primary ever serves without a Lease
		return result(err)
	}
	if err := r.services.Create(ctx, api.PrimaryService(s.Cluster, first)); kube.IgnoreAlreadyExists(err) != nil {
		return result(err)
	}
	return editStatus(func(status *api.ClusterStatus) { status.Primary = first })
}

func (r *operator) createLease(ctx *client.Context, s snapshot) error {
	if !r.fencing {
		return nil
	}
	return kube.IgnoreAlreadyExists(r.leases.Create(ctx, api.PrimaryLease(s.Cluster)))
}

// suspect waits for the failover delay, and then starts an election if a standby could win it.
// An election fences the primary, which only does harm if no standby can take over.
func (r *operator) suspect(ctx *client.Context, s snapshot) outcome {
	done, since := r.changeRoles(ctx, s, s.demotions()), s.now
	if s.Status.Failover.Phase == api.Suspected {
		since = time.Duration(s.Status.Failover.Since)
	}
	best, electable := r.successor(s)
	switch left := since + r.failoverDelay - s.now; {
	case s.failoverWouldNotHelp():
		done.merge(s.enter(api.Steady, unplanned))
	case left <= 0 && electable:
		done.merge(s.enter(api.Electing, unplanned))
	case left <= 0:
		lacks := "a quorum of standbys to answer"
		if best.name == "" {
			lacks = "a standby to promote"
		}
		done.merge(s.enter(api.Suspected, unplanned))
		done.merge(editStatus(func(status *api.ClusterStatus) { status.Failover.Lacks = lacks }))
	default:
		done.merge(s.enter(api.Suspected, unplanned))
		done.merge(wait(max(left-(ctx.Now()-s.now), atOnce)))
	}
	return done
}

// failoverWouldNotHelp reports whether the primary is down on purpose, or for a reason that a
// failover would not fix. If its disk is full, the standbys have to store the same data.
func (s snapshot) failoverWouldNotHelp() bool {
	primary, restarted := s.primary(), time.Duration(s.Status.RestartedAt)
	return s.Status.UpgradingTo != 0 || primary.Held || s.needsRestore() && primary.answered || !primary.Up && primary.Trouble == api.DiskFull ||
		primary.answered && restarted > 0 && s.now < restarted+startLimit
}

func (r *operator) promote(ctx *client.Context, s snapshot) outcome {
	switch chosen := s.primary(); {
	case chosen.isWorkingPrimary():
		return r.followPrimary(ctx, s)
	case chosen.Busy == api.Promote:
		return wait(soon)
	case chosen.isStandby() && chosen.Trouble != api.LowLimit: // promoting a paused standby would kill it
		done := r.changeRoles(ctx, s, []roleChange{{chosen, []api.Command{{Verb: api.Promote, Wait: soon}}}})
		if done.err != nil {
			return done
		}
		return r.followPrimary(ctx, s)
	case s.now < time.Duration(s.Status.Failover.Since)+promoteLimit:
		return wait(soon)
	default:
		return s.enter(api.Electing, unplanned)
	}
}

// followPrimary points the Service and the standbys at a healthy primary.
func (r *operator) followPrimary(ctx *client.Context, s snapshot) outcome {
	primary, changes := s.primary(), s.demotions()
	for _, in := range s.instances {
		if commands := rejoin(in, primary); commands != nil && s.wanted(in) && !s.isPrimary(in) {
			changes = append(changes, roleChange{in, commands})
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
	done := r.changeRoles(ctx, s, changes)
	if primary.ordinal >= s.Spec.Replicas && s.settled() && r.mayHandOver(s) {
		done.merge(s.enter(api.Electing, planned))
	} else if s.Status.Failover.Phase != api.Steady {
		done.merge(s.enter(api.Steady, unplanned))
	}
	return done
}

// rejoin returns the commands that would make a standby stream again. They are alternatives,
// to be tried in order.
func rejoin(in, primary instance) []api.Command {
	switch {
	case in.Data != api.StandbyData || in.Busy != "":
		return nil
	case in.Upstream != primary.name:
		return []api.Command{{Verb: api.Follow, Instance: primary.name}}
	case in.Trouble == api.Diverged:
		return []api.Command{{Verb: api.Rewind}, {Verb: api.Clone}}
	case in.Trouble == api.WALGone, in.Trouble == api.Foreign && in.Version < primary.Version:
		// Data from another database system of the same version is left alone: it may be the only
		// copy.
		return []api.Command{{Verb: api.Clone}}
	default:
		return nil
	}
}

// demotions returns a demote command for each primary that the status does not name.
func (s snapshot) demotions() (changes []roleChange) {
	for _, in := range s.instances {
		if in.Data == api.PrimaryData && !s.isPrimary(in) {
			changes = append(changes, roleChange{in, []api.Command{{Verb: api.Demote, Instance: s.Status.Primary}}})
		}
	}
	return changes
}

// roleChange holds alternative commands for one instance. They are tried in order until one
// succeeds.
type roleChange struct {
	to       instance
	commands []api.Command
}

func (r *operator) changeRoles(ctx *client.Context, s snapshot, changes []roleChange) (done outcome) {
	if changes == nil {
		return done
	}
	if err := r.confirm(ctx, s); err != nil {
		return result(err)
	}
	for _, o := range changes {
		var err error
		for _, c := range o.commands {
			err = r.run(ctx, o.to, c)
			if err == nil {
				break
			}
		}
		done.merge(outcome{err: err, requeueAfter: soon})
	}
	return done
}

var errStale = errors.New("the cache is behind the cluster")

// confirm checks with the API server that the snapshot's failover state is current. It can
// only stop an action, and never changes the snapshot. A cache from before the last failover
// names the old primary, so acting on it would demote the new one.
func (r *operator) confirm(ctx *client.Context, s snapshot) error {
	current, err := r.liveClusters.Get(ctx, s.Key)
	if err == nil && (current.Status.Primary != s.Status.Primary || current.Status.Failover != s.Status.Failover || current.Status.RestartedAt != s.Status.RestartedAt ||
		current.Status.RestoreEnded != s.Status.RestoreEnded || current.Status.RestoreBegun != s.Status.RestoreBegun || current.Spec.Follower != s.Spec.Follower) {
		return errStale
	}
	return err
}

const planned, unplanned = true, false

// enter records a new failover phase, unless the status is already in that phase.
func (s snapshot) enter(phase api.Phase, isPlanned bool) outcome {
	if phase == s.Status.Failover.Phase {
		return outcome{}
	}
	next := api.Failover{Phase: phase, Since: record.Time(s.now), Planned: isPlanned}
	if phase == api.Steady {
		next = api.Failover{}
	}
	return editStatus(func(status *api.ClusterStatus) { status.Failover = next })
}
