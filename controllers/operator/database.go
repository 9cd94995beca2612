package operator

import (
	"slices"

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
	if s.isPrimary(in) && s.settled() && r.rollout.handsOver(s) {
		return s.enter(api.Electing, planned)
	}
	done := result(r.run(ctx, in, api.Command{Verb: api.Restart}))
	if s.isPrimary(in) { // or the next pass would take it for a failure
		done.merge(noting(func(status *api.ClusterStatus) { status.RestartedAt = record.Time(s.now) }))
	}
	return done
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
