package postgres

import (
	"context"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// lead makes the instance the primary.
func (in *instance) lead(ctx context.Context, c *Cluster, s simtest.PostgresStatus) error {
	if s.Running && !s.Standby && in.applied == c.Generation {
		return nil
	}
	if !s.HasData { // it is elected without data only if no instance has any
		if err := in.postgres.Init(ctx); err != nil {
			return err
		}
	}
	var settings simtest.PostgresSettings
	if c.Spec.Synchronous {
		settings.SynchronousStandbys = 1
	}
	if err := in.postgres.Reload(ctx, settings); err != nil {
		return err
	}
	in.applied = c.Generation
	if err := in.postgres.Start(ctx); err != nil || !s.Standby {
		return err
	}
	return in.postgres.Promote(ctx)
}

// follow makes the instance a standby of a host, or of nothing.
func (in *instance) follow(ctx context.Context, host string, s simtest.PostgresStatus) error {
	if !s.HasData || s.Running && s.Standby && s.Upstream == host {
		return nil
	}
	if err := in.postgres.Stop(ctx); err != nil { // which also ends a promotion
		return err
	}
	in.expiry.Stop()
	if err := in.postgres.Follow(ctx, host); err != nil {
		return err
	}
	return in.postgres.Start(ctx)
}

// rejoin makes the instance a standby of the primary, with a rewind or a new copy if it needs one.
func (in *instance) rejoin(ctx context.Context, primary string, s simtest.PostgresStatus) error {
	if s.HasData && (s.Upstream != primary || !s.Diverged && !s.NeedsClone) {
		return in.follow(ctx, primary, s)
	}
	if err := in.postgres.Stop(ctx); err != nil {
		return err
	}
	repair := in.postgres.Rewind
	if !s.Diverged {
		if err := in.postgres.Erase(ctx); err != nil {
			return err
		}
		repair = in.postgres.Clone
	}
	if err := repair(ctx, primary); err != nil {
		return err
	}
	return in.postgres.Start(ctx)
}
