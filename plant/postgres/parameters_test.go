package postgres_test

import (
	"math"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// The tests in this file repeat sessions that were run on a primary and a
// streaming standby of PostgreSQL 15.18, and again of 18.6. What each asserts
// is what those servers did.

func TestAParameterIsInThreePlaces(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		r.edit(primary, func(p *api.Parameters) { p.MaxConnections, p.WorkMem = 200, 8*decl.MiB })
		s := r.settings(primary)
		r.check("an edit alone leaves the old value, and no pending_restart", s.InEffect.MaxConnections == 100 && s.InEffect.WorkMem == 4*decl.MiB && !s.PendingRestart)

		r.do(primary, api.Reload)
		s = r.settings(primary)
		r.check("a reload leaves the old value, with pending_restart", s.InEffect.MaxConnections == 100 && s.PendingRestart)
		r.check("work_mem in the same file takes effect", s.InEffect.WorkMem == 8*decl.MiB)
		r.check("the standby's work_mem is unchanged", r.settings(standby).InEffect.WorkMem == 4*decl.MiB)

		r.setMaxConnections(primary, 100)
		r.do(primary, api.Reload)
		r.check("reverting and reloading clears pending_restart", !r.settings(primary).PendingRestart)
	})
}

func raisePrimaryFirst(r fixture) {
	r.setMaxConnections(primary, 200)
	r.do(primary, api.Restart)
}

func TestRaisingThePrimaryFirstPausesTheStandby(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		raisePrimaryFirst(r)
		before := r.health(standby)
		r.ctx.Sleep(time.Minute)
		after := r.health(standby)
		r.check("it is up, paused and streaming", r.paused() && after.Streaming)
		r.check("it flushes, and does not replay", after.Flushed > before.Flushed && after.Replayed == before.Replayed)

		r.setMaxConnections(standby, 200)
		r.do(standby, api.Reload)
		r.check("a reload leaves it paused, with pending_restart", r.paused() && r.settings(standby).PendingRestart)
	})
}

func TestAPausedStandbyConfirmsAFlushAndNoReplay(t *testing.T) {
	withDatabase(t, func(c *plant.Config) { c.Spec.Parameters.Synchronous = 1 }, func(r fixture) {
		raisePrimaryFirst(r)
		r.check("with on, commits go through", r.paused() && r.pg.Vitals.Writable == 1)
		r.edit(primary, func(p *api.Parameters) { p.RemoteApply = true })
		r.do(primary, api.Reload)
		r.check("with remote_apply, they block", r.pg.Vitals.Writable == 0)
	})
}

func TestResumingAPausedStandbyEndsIt(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		raisePrimaryFirst(r)
		r.check("resuming fails", r.try(standby, api.Command{Verb: api.ResumeReplay}) != nil)
		r.do(standby, api.Start)
		r.check("it exits, and refuses to start with the old value", r.refusesToStart())

		r.setMaxConnections(standby, 200)
		r.do(standby, api.Restart)
		totals, _ := r.pg.Finish()
		r.check("with the new value it catches up, and nothing is lost", r.standbyHealthy() && totals.LostWrites == 0)
	})
}

func TestPromotingAPausedStandbyEndsIt(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		raisePrimaryFirst(r)
		r.check("the promotion is refused, and it exits", r.try(standby, api.Command{Verb: api.Promote}) != nil && r.refusesToStart())
		r.setMaxConnections(standby, 200)
		r.do(standby, api.Restart)
		r.check("fixed and started, it is still a standby", r.standbyHealthy() && r.health(standby).Data == api.StandbyData)
	})
}

func TestTheOrderOfRestarts(t *testing.T) {
	at300 := func(c *plant.Config) { c.Spec.Parameters.MaxConnections = 300 }
	restartWith := func(r fixture, name string, n int) {
		r.setMaxConnections(name, n)
		r.do(name, api.Restart)
	}
	t.Run("raised while the standby is down", func(t *testing.T) {
		withDatabase(t, nil, func(r fixture) {
			r.do(standby, api.Stop)
			raisePrimaryFirst(r)
			r.do(standby, api.Start)
			r.check("it starts, and then pauses", r.paused())
		})
	})
	t.Run("raised standby first", func(t *testing.T) {
		withDatabase(t, nil, func(r fixture) {
			restartWith(r, standby, 200)
			restartWith(r, primary, 200)
			r.check("all is clean", r.standbyHealthy())
		})
	})
	t.Run("lowered standby first", func(t *testing.T) {
		withDatabase(t, at300, func(r fixture) {
			restartWith(r, standby, 150)
			r.check("it refuses to start", r.refusesToStart())
		})
	})
	t.Run("lowered primary first", func(t *testing.T) {
		withDatabase(t, at300, func(r fixture) {
			restartWith(r, primary, 150)
			restartWith(r, standby, 150)
			r.check("all is clean", r.standbyHealthy())
		})
	})
	t.Run("lowered on both while the standby is down", func(t *testing.T) {
		withDatabase(t, at300, func(r fixture) {
			r.do(standby, api.Stop)
			restartWith(r, primary, 150)
			r.setMaxConnections(standby, 150)
			r.do(standby, api.Start)
			r.check("it refuses to start", r.refusesToStart())
			restartWith(r, standby, 300)
			restartWith(r, standby, 150)
			r.check("once it has replayed with the old value, it can be lowered", r.standbyHealthy())
		})
	})
}

func TestAStandbyStreamsAgainAfterItsRetryInterval(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		_ = r.db.Run(r.ctx, primary, time.Second, api.Command{Verb: api.Restart})
		r.ctx.Sleep(200 * time.Millisecond)
		back := r.ctx.Now()
		for r.ctx.Sleep(time.Millisecond); !r.health(standby).Streaming; {
			r.ctx.Sleep(time.Millisecond)
		}
		gap := (r.ctx.Now() - back).Seconds()
		r.check("it takes 4.8 to 4.9 s", gap >= 4.8 && gap <= 4.9)
	})
}

func TestPromotionFencesNothingAndKeepsNoSlots(t *testing.T) {
	withDatabase(t, func(c *plant.Config) { c.Spec.Replicas = 3 }, func(r fixture) {
		r.check("the primary has a slot for each standby", len(r.health(primary).Slots) == 2)
		_ = r.db.Run(r.ctx, standby, time.Second, api.Command{Verb: api.Promote})
		r.ctx.Sleep(99 * time.Millisecond)
		r.check("it is a standby for 0.1 s", r.health(standby).Data == api.StandbyData)
		r.ctx.Sleep(2 * time.Millisecond)
		h := r.health(standby)
		r.check("it is then a primary, on timeline 2, with no slots", h.Data == api.PrimaryData && h.Timeline == 2 && h.Slots == nil)
		r.check("the old primary still accepts writes", r.pg.Vitals.Primaries == 2 && r.pg.Vitals.Writable == 1)
	})
}

func TestAnIdlePrimaryDivergesByShuttingDown(t *testing.T) {
	withDatabase(t, func(c *plant.Config) { options(c).Clients.Load = postgres.Load{Connections: 1} }, func(r fixture) {
		r.do(standby, api.Promote)
		r.check("the old primary steps down", r.try(primary, api.Command{Verb: api.Demote, Instance: standby}) == nil)
		r.check("it cannot follow the new one", r.health(primary).Trouble == api.Diverged)
		r.do(primary, api.Rewind)
		r.check("once rewound, it can", r.health(primary).Streaming)
	})
}

// The servers had a max_wal_size of 64 MB, and each round wrote about 102 MB of
// WAL and then a checkpoint. The model has no segments, so its pg_wal may be
// short by up to one, of 16 MB, at each end.
func TestSlotsRetainWAL(t *testing.T) {
	const mb = decl.MiB
	idle := func(keep int64) func(*plant.Config) {
		return func(c *plant.Config) {
			c.Spec.Parameters.MaxWALSize, c.Spec.Parameters.MaxSlotWAL, options(c).Clients.Load = 64*mb, keep, postgres.Load{Connections: 1}
		}
	}
	checkpoint := func(r fixture) { r.ctx.Sleep(6 * time.Minute) }
	round := func(r fixture) {
		r.pg.Import(102*mb, 10*mb)
		checkpoint(r)
	}
	walIs := func(r fixture, measured, short float64) {
		r.Helper()
		if got := r.gauge(primary, "WAL") / mb; got > measured+0.01 || got < measured-short-0.01 {
			r.Errorf("at %s pg_wal has %.1f MB, and the servers' had %v", record.Time(r.ctx.Now()), got, measured)
		}
	}
	t.Run("without a limit", func(t *testing.T) {
		withDatabase(t, idle(api.NoLimit), func(r fixture) {
			r.do(standby, api.Stop)
			for i, measured := range []float64{112, 208, 320} {
				round(r)
				h := r.health(primary)
				r.check("the slot retains 102 MB a round", math.Abs(float64(h.Flushed-h.Slots[0].Position)/mb-102*float64(i+1)) < 0.01)
				walIs(r, measured, 32)
			}
			r.do(standby, api.Start)
			checkpoint(r)
			walIs(r, 64, 0)
		})
	})
	t.Run("with max_slot_wal_keep_size", func(t *testing.T) {
		withDatabase(t, idle(64*mb), func(r fixture) {
			r.do(standby, api.Stop)
			round(r)
			round(r)
			walIs(r, 64, 0)
			r.check("the slot is lost", r.health(primary).Slots[0].Lost)
			r.do(standby, api.Start)
			h := r.health(standby)
			r.check("the standby starts, and cannot stream", h.Up && !h.Streaming && h.Trouble == api.WALGone)
		})
	})
	t.Run("dropped", func(t *testing.T) {
		withDatabase(t, idle(api.NoLimit), func(r fixture) {
			r.do(standby, api.Stop)
			round(r)
			round(r)
			r.check("the slot is dropped", r.try(primary, api.Command{Verb: api.DropSlot, Instance: standby}) == nil)
			walIs(r, 224, 32)
			checkpoint(r)
			walIs(r, 64, 0)
		})
	})
}
