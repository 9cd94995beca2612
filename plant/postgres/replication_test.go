package postgres_test

import (
	"math"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

func (r fixture) pod(name string) api.Pod {
	return api.Pods.View(r.server.Get(api.Pods.Kind, kube.Key{Namespace: "default", Name: name}))
}

// cutStandby separates the standby from the primary for d.
func (r fixture) cutStandby(d time.Duration) {
	cut := &network.Cut{A: []string{r.pod(standby).Spec.Node}, B: []string{r.pod(primary).Spec.Node}}
	network.PartitionsOf(r.Plant).Add(cut, d, record.Span{})
}

// routeTo points the Service at an instance, and waits for that to take effect.
func (r fixture) routeTo(name string) {
	r.Helper()
	_, err := r.server.Update("person", api.Services.Object(r.serviceTo(name)), kube.Main)
	r.check("the Service is updated", err == nil)
	r.ctx.Sleep(2 * time.Second)
}

func (r fixture) serviceTo(name string) api.Plain[api.ServiceSpec] {
	service := api.PrimaryService(r.StoredClusters()[0], name)
	service.Meta = r.server.Get(api.Services.Kind, service.Key).Meta
	return service
}

func (r fixture) mustRun(name string, c api.Command) {
	r.Helper()
	if err := r.try(name, c); err != nil {
		r.Errorf("%s on %s: %v", c, name, err)
	}
}

func (r fixture) near(what string, got, want, tolerance float64) {
	r.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		r.Errorf("at %s, %s is %v, want %v", record.Time(r.ctx.Now()), what, got, want)
	}
}

func writing(bytesPerSecond float64) func(*plant.Config) {
	return func(c *plant.Config) { options(c).Clients.WriteRate, options(c).Clients.Growth = bytesPerSecond, 0 }
}

func synchronous(c *plant.Config) { c.Spec.Parameters.Synchronous = 1 }

func TestASlowStandbyFallsBehindAndCatchesUp(t *testing.T) {
	withDatabase(t, writing(25e6), func(r fixture) {
		behind := func() float64 { return r.gauge(primary, "flushed") - r.gauge(standby, "flushed") }
		const usual = 25e6 * 0.010 // the default lag is 10 ms
		r.pg.Slow(r.pod(standby).UID, postgres.Slowness{Rate: 5e6}, 20*time.Second)
		r.sleepUntil(20 * time.Second)
		r.near("the WAL that it lacks", behind(), usual+(25e6-5e6)*20, 1)
		r.near("its lag", r.gauge(standby, "lag"), 16.010, 1e-3)
		r.sleepUntil(22 * time.Second) // the default bandwidth is 125 MB/s
		r.near("the WAL that it lacks", behind(), usual+400e6-(125e6-25e6)*2, 1)
		r.sleepUntil(25 * time.Second)
		r.near("the WAL that it lacks", behind(), usual, 1)
	})
}

// wal_receiver_timeout is 60 s, and wal_retrieve_retry_interval is 5 s.
func TestAStandbyNoticesASilentPrimaryAfterItsTimeout(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		r.cutStandby(72 * time.Second)
		for _, c := range []struct {
			second    time.Duration
			streaming bool
		}{{59, true}, {61, false}, {74, false}, {76, true}} {
			r.sleepUntil(c.second * time.Second)
			if got := r.health(standby).Streaming; got != c.streaming {
				r.Errorf("at %d s, Streaming is %t", c.second, got)
			}
		}
	})
}

func TestPromotionFirstReplaysTheFlushedWAL(t *testing.T) {
	withDatabase(t, writing(3e6), func(r fixture) {
		r.pg.Slow(r.pod(standby).UID, postgres.Slowness{Replay: true, Rate: 1e6}, sim.Never)
		r.sleepUntil(10 * time.Second) // the backlog is 20 MB, which takes 20 s
		r.do(standby, api.Promote)
		r.sleepUntil(29 * time.Second)
		h := r.health(standby)
		r.check("it is still a standby on timeline 1", h.Busy == api.Promote && h.Data == api.StandbyData && h.Timeline == 1)
		r.sleepUntil(31 * time.Second)
		h = r.health(standby)
		r.check("it is a primary on timeline 2", h.Busy == "" && h.Data == api.PrimaryData && h.Timeline == 2)
	})
}

func TestAFailoverLosesOnlyAsynchronousCommits(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*plant.Config)
		lost   float64
	}{
		"asynchronous": {nil, 100 * 10.010}, // 100 commits a second, for the partition and the usual lag
		"synchronous":  {synchronous, 0},
	} {
		t.Run(name, func(t *testing.T) {
			withDatabase(t, c.change, func(r fixture) {
				r.cutStandby(sim.Never)
				r.sleepUntil(10 * time.Second)
				r.Pool.Fail(r.pod(primary).Spec.Node, sim.Never)
				r.do(standby, api.Promote)
				r.routeTo(standby)
				totals, _ := r.pg.Finish()
				r.near("the number of lost writes", float64(totals.LostWrites), c.lost, 0.5)
				r.check("it counts as one failover", totals.Failovers == 1 && totals.Switchovers == 0)
			})
		})
	}
}

func TestASwitchoverLosesNothingAndNeedsNoRewind(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		r.mustRun(primary, api.Command{Verb: api.Demote, Instance: standby})
		r.do(standby, api.Promote)
		r.routeTo(standby)
		h := r.health(primary)
		r.check("the old primary streams timeline 2", h.Streaming && h.Trouble == "" && h.Timeline == 2)
		totals, _ := r.pg.Finish()
		r.check("it is one switchover with no loss", totals.Switchovers == 1 && totals.Failovers == 0 && totals.LostWrites == 0)
	})
}

func TestADivergedPrimaryRejoinsByRewindOrClone(t *testing.T) {
	for name, canRewind := range map[string]bool{"with wal_log_hints": true, "without": false} {
		t.Run(name, func(t *testing.T) {
			withDatabase(t, func(c *plant.Config) { options(c).Rewind = canRewind }, func(r fixture) {
				r.do(standby, api.Promote) // the old primary keeps writing
				r.routeTo(standby)
				r.mustRun(primary, api.Command{Verb: api.Demote, Instance: standby})
				r.check("the old primary has diverged", r.health(primary).Trouble == api.Diverged)

				err := r.try(primary, api.Command{Verb: api.Rewind})
				r.check("pg_rewind runs only with wal_log_hints", (err == nil) == canRewind)
				if !canRewind {
					r.do(primary, api.Clone)
					r.ctx.Sleep(15 * time.Second) // 1Gi of tables at 100 MB/s take 11 s
				}
				h := r.health(primary)
				r.check("it streams timeline 2", h.Streaming && h.Trouble == "" && h.Timeline == 2)
			})
		})
	}
}

func TestWhatAPrimaryKeepsForAnAbsentStandby(t *testing.T) {
	const maxWALSize, written = decl.GiB, 10e6 * 310
	for name, c := range map[string]struct {
		change  func(*plant.Config)
		wal     float64
		trouble api.Trouble
	}{
		"a slot":                 {func(*plant.Config) {}, written, ""},
		"no slot":                {func(c *plant.Config) { options(c).Slots = false }, maxWALSize, api.WALGone},
		"max_slot_wal_keep_size": {func(c *plant.Config) { c.Spec.Parameters.MaxSlotWAL = 1536 * decl.MiB }, maxWALSize, api.WALGone},
	} {
		t.Run(name, func(t *testing.T) {
			withDatabase(t, func(config *plant.Config) { writing(10e6)(config); c.change(config) }, func(r fixture) {
				r.cutStandby(311 * time.Second)
				r.sleepUntil(310 * time.Second) // just after a checkpoint
				r.near("the size of pg_wal", r.gauge(primary, "WAL"), c.wal, 1e6)
				r.ctx.Sleep(time.Minute)
				if got := r.health(standby).Trouble; got != c.trouble {
					r.Errorf("the standby's trouble is %q, want %q", got, c.trouble)
				}
			})
		})
	}
}

func TestOnlyAnInactiveSlotCanBeDropped(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		drop := api.Command{Verb: api.DropSlot, Instance: standby}
		r.check("an active slot is refused", r.try(primary, drop) != nil && len(r.health(primary).Slots) == 1)
		r.do(standby, api.Stop)
		r.check("an inactive slot is dropped", r.try(primary, drop) == nil && len(r.health(primary).Slots) == 0)
	})
}

func TestSynchronousCommitsWaitForTheirStandby(t *testing.T) {
	withDatabase(t, synchronous, func(r fixture) {
		r.cutStandby(20 * time.Second)
		r.sleepUntil(19 * time.Second)
		r.check("no client can commit", r.pg.Vitals.Writable == 0)
		r.sleepUntil(30 * time.Second)
		totals, _ := r.pg.Finish()
		r.near("the downtime", totals.Downtime, 20, 0.05)
	})
}

// By Little's law, 20 connections that each wait 1 s for a commit make 20 commits a second, of the 100 that they want.
func TestSynchronousLatencyLimitsThroughput(t *testing.T) {
	withDatabase(t, synchronous, func(r fixture) {
		r.pg.Slow(r.pod(standby).UID, postgres.Slowness{Lag: time.Second}, sim.Never)
		r.sleepUntil(10 * time.Second)
		before := r.gauge(primary, "flushed")
		r.sleepUntil(20 * time.Second)
		r.near("the WAL of 10 s", r.gauge(primary, "flushed")-before, 10*10e3*20/100, 1)
	})
}

// superuser_reserved_connections is 3.
func TestMaxConnectionsTurnsClientsAway(t *testing.T) {
	withDatabase(t, func(c *plant.Config) { c.Spec.Parameters.MaxConnections = 13 }, func(r fixture) {
		r.check("10 of the 20 connections are open", r.pg.Vitals.Connections == 10 && r.pg.Vitals.Writable == 0.5)
	})
}
