package operator

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// parameters brings each instance's parameters to the spec's: first on disk, then in effect,
// by a reload or by restarting one instance at a time. If the primary is next, it asks for a
// restartPrimary step.
func (r *operator) parameters(ctx *client.Context, s snapshot) (done outcome) {
	var stale []instance
	for _, in := range s.instances {
		if in.Data < api.PrimaryData || in.Busy != "" {
			continue
		}
		want := s.Spec.Parameters
		want.MaxConnections = r.rollout.limit(s, in)
		err := r.configure(ctx, in, want)
		switch {
		case err != nil:
			done.merge(result(err))
		case in.Trouble == api.LowLimit && want.MaxConnections >= in.Needs:
			// The instance is paused or cannot start, so restarting it out of turn costs nothing.
			done.merge(r.restart(ctx, s, in))
		case in.Up && in.InEffect.MaxConnections != want.MaxConnections:
			stale = append(stale, in)
		}
	}
	if stale == nil {
		return done
	}
	next := r.rollout.next(s, stale)
	if s.settled() && !slices.ContainsFunc(s.instances, func(in instance) bool { return in.answered && in.name != next.name && !in.healthy() }) {
		done.merge(r.restart(ctx, s, next))
	}
	return done
}

func (r *operator) configure(ctx *client.Context, in instance, want api.Parameters) error {
	var commands []api.Command
	if in.OnDisk != want {
		commands = append(commands, api.Command{Verb: api.Configure, Parameters: want})
	}
	if in.Up && (in.OnDisk != want || in.InEffect != in.InEffect.Reloaded(want)) {
		commands = append(commands, api.Command{Verb: api.Reload})
	}
	return r.run(ctx, in, commands...)
}

func (r *operator) restart(ctx *client.Context, s snapshot, in instance) outcome {
	switch {
	case !s.isPrimary(in) || s.Spec.Follower:
		return result(r.run(ctx, in, api.Command{Verb: api.Restart}))
	case !s.settled() || !r.rollout.handsOver(s):
		return outcome{primaryNeedsRestart: true}
	case s.awaitsStandbyProbes():
		return outcome{} // the Pod's event will trigger the next reconcile
	default:
		return s.enter(api.Electing, planned)
	}
}

// awaitsStandbyProbes reports whether no standby's Pod is ready, so that a switchover would leave the clients waiting.
func (s snapshot) awaitsStandbyProbes() bool {
	return !slices.ContainsFunc(s.instances, func(in instance) bool { return in.isStandby() && s.wanted(in) && !in.unready })
}

// restartDecisionTTL is how long a recorded decision to restart stays valid. The primary has
// the rest of startLimit to come back.
const restartDecisionTTL = time.Minute

// restartPrimary takes two reconciles: the first writes the decision in the status, and the
// next acts on it. In the other order, a crash in between would leave the primary down for no
// recorded reason, which causes a failover.
func (r *operator) restartPrimary(ctx *client.Context, s snapshot) outcome {
	decided := time.Duration(s.Status.RestartedAt)
	if decided == 0 || s.now > decided+restartDecisionTTL {
		done := restarting(s.now)
		done.merge(wait(soon))
		return done
	}
	done := restarting(decided) // the snapshot shows the primary up, so the status step would clear RestartedAt
	done.err = r.confirm(ctx, s)
	if done.err == nil {
		done.err = r.run(ctx, s.primary(), api.Command{Verb: api.Restart})
	}
	return done
}

func restarting(at time.Duration) outcome {
	return editStatus(func(status *api.ClusterStatus) { status.RestartedAt = record.Time(max(at, 1)) }) // zero means no restart
}

// run runs commands in order, and stops at the first that fails.
func (r *operator) run(ctx *client.Context, in instance, commands ...api.Command) error {
	for _, c := range commands {
		if err := r.db.Run(ctx, in.name, r.probeTimeout, c); err != nil {
			return err
		}
	}
	return nil
}
