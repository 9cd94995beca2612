package operator

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// database brings each instance's parameters to the spec's: first on disk, then
// in effect, by a reload or by a restart of one instance at a time.
func (r *reconciler) database(ctx *client.Context, s snapshot) (done outcome) {
	if primary := s.primary(); s.Status.UpgradingTo != 0 || primary.Data == api.PrimaryData && primary.Version < s.Spec.Version {
		return r.upgrade(ctx, s)
	}
	var stale []instance
	for _, in := range s.instances {
		if in.Data < api.PrimaryData || in.Busy != "" {
			continue
		}
		want := s.Spec.Parameters
		want.MaxConnections = r.rollout.limit(s, in)
		switch err := r.configure(ctx, in, want); {
		case err != nil:
			done.merge(result(err))
		case in.Trouble == api.LowLimit && want.MaxConnections >= in.Needs:
			// It is paused, or cannot start, so there is nothing to wait its turn for.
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

func (r *reconciler) configure(ctx *client.Context, in instance, want api.Parameters) error {
	var commands []api.Command
	if in.OnDisk != want {
		commands = append(commands, api.Command{Verb: api.Configure, Parameters: want})
	}
	if in.Up && (in.OnDisk != want || in.InEffect != in.InEffect.Reloaded(want)) {
		commands = append(commands, api.Command{Verb: api.Reload})
	}
	return r.run(ctx, in, commands...)
}

func (r *reconciler) restart(ctx *client.Context, s snapshot, in instance) outcome {
	switch {
	case !s.isPrimary(in):
		return result(r.run(ctx, in, api.Command{Verb: api.Restart}))
	case s.settled() && r.rollout.handsOver(s):
		return s.enter(api.Electing, planned)
	default:
		return r.restartPrimary(ctx, s)
	}
}

// noteLimit is how old the note of a restart may be when the restart is made.
// The rest of startLimit is the primary's, to come back in.
const noteLimit = time.Minute

// noteThenRestart takes two passes: one writes the decision in the status, and
// the next acts on it. The other way round, a crash in between would leave a
// primary that is down for no recorded reason, and that means a failover.
func (r *reconciler) noteThenRestart(ctx *client.Context, s snapshot) outcome {
	decided := time.Duration(s.Status.RestartedAt)
	if decided == 0 || s.now > decided+noteLimit {
		done := restarting(s.now)
		done.merge(wait(soon))
		return done
	}
	done := restarting(decided) // the snapshot shows it up, so the status step would take it to be back
	done.err = r.confirm(ctx, s)
	if done.err == nil {
		done.err = r.run(ctx, s.primary(), api.Command{Verb: api.Restart})
	}
	return done
}

func restarting(at time.Duration) outcome {
	return noting(func(status *api.ClusterStatus) { status.RestartedAt = record.Time(max(at, 1)) }) // zero is no restart
}

// run gives commands in turn, up to the first that fails.
func (r *reconciler) run(ctx *client.Context, in instance, commands ...api.Command) error {
	for _, c := range commands {
		if err := r.db.Run(ctx, in.name, r.probeTimeout, c); err != nil {
			return err
		}
	}
	return nil
}
