package postgres_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// fillWithRows imports more than the 8Gi that are free, which are gone after 86 s.
func (r fixture) fillWithRows() {
	r.pg.Import(9*decl.GiB, 100e6)
	r.ctx.Sleep(100 * time.Second)
}

func (r fixture) full(name string, up bool) bool {
	h := r.health(name)
	return h.Up == up && h.Trouble == api.DiskFull
}

func (r fixture) restarts(name string) int {
	return api.Pods.View(r.server.Get(api.Pods.Kind, kube.Key{Namespace: "default", Name: name})).Status.Restarts
}

func (r fixture) sleepUntil(at sim.Time) { r.ctx.Sleep(at - r.ctx.Now()) }

// This is what PostgreSQL 15.18 and 18.6 do on a tmpfs.
func TestADiskThatTablesFill(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		r.fillWithRows()
		r.check("the primary is up, and inserts fail", r.full(primary, true) && r.pg.Vitals.Writable == 0)
		r.check("the standby holds the same rows, and streams on", r.standbyHealthy() && r.pg.Vitals.Healthy == 1)

		r.setMaxConnections(primary, 50)
		for _, checkpoint := range []sim.Time{5 * time.Minute, 10 * time.Minute} {
			r.sleepUntil(checkpoint + time.Millisecond)
			r.check("a checkpoint panics, and drops all connections", r.full(primary, false) && r.pg.Vitals.Connections == 0)
			r.sleepUntil(checkpoint + 900*time.Millisecond)
			r.check("it is back in under a second", r.full(primary, true))
		}
		r.check("the postmaster never ended", r.restarts(primary) == 0 && r.settings(primary).InEffect.MaxConnections == 100)

		r.do(primary, api.Restart)
		r.check("a restart succeeds", r.full(primary, true) && r.settings(primary).InEffect.MaxConnections == 50 && r.standbyHealthy())

		_, _ = r.requestSize(standby, 20), r.requestSize(primary, 20)
		r.ctx.Sleep(40*time.Second + time.Millisecond)
		r.check("inserts succeed as soon as there is room", r.pg.Vitals.Writable == 1 && r.health(primary).Trouble == "")
		totals, _ := r.pg.Finish()
		r.check("no commit is lost", totals.LostWrites == 0)
	})
}

func TestUpdatesGoOnUntilAFullDiskNeedsMoreWAL(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		r.fillWithRows()
		r.pg.ChangeLoad(func(l *postgres.Load) { l.WriteRate, l.Growth = 8*decl.MiB, 0.25 }, sim.Never)
		r.do(standby, api.Stop)
		r.check("the quarter that adds rows fails", r.full(primary, true) && math.Abs(r.pg.Vitals.Writable-0.75) < 1e-9)
		// The slot holds all of max_wal_size after 1Gi ÷ 6Mi/s = 171 s, of which 7 have passed.
		r.ctx.Sleep(163 * time.Second)
		r.check("WAL is still recycled", r.full(primary, true))
		r.ctx.Sleep(2 * time.Second)
		r.check("it stops once the slot prevents that", r.full(primary, false) && r.restarts(primary) > 0)
	})
}

func TestADiskThatASlotFills(t *testing.T) {
	withDatabase(t, func(c *plant.Config) { options(c).Clients.WriteRate, options(c).Clients.Growth = 100e6, 0 }, func(r fixture) {
		r.do(standby, api.Stop)
		r.ctx.Sleep(time.Hour)
		r.do(primary, api.Restart)
		r.check("it stays down, and a restart fails", r.full(primary, false))
		_ = r.requestSize(primary, 1000)
		r.ctx.Sleep(6 * time.Minute)
		r.check("it starts once there is room", r.health(primary).Up)
	})
}

func TestWALThatASlotHasReleasedIsNotBlamedOnReplay(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		r.do(standby, api.Stop)
		r.pg.Import(9*decl.GiB, 100e6)
		// The disk holds 4.5GB of WAL and 5.6GB of tables, so it fills before the next checkpoint.
		r.ctx.Sleep(45 * time.Second)
		r.check("the slot is dropped", r.try(primary, api.Command{Verb: api.DropSlot, Instance: standby}) == nil)
		r.ctx.Sleep(time.Minute)
		_, breaches := r.pg.Finish()
		r.check("the WAL was waiting for a checkpoint", len(breaches) == 1 && strings.Contains(breaches[0].Detail, "WAL that the next checkpoint would have freed"))
	})
}

func TestAStandbyStopsWhenItCannotReplay(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		_ = r.requestSize(primary, 20)
		r.fillWithRows()
		r.do(standby, api.Restart)
		r.check("only the standby's smaller disk is full, and it stays down", r.full(standby, false) && r.pg.Vitals.Writable == 1)
		_ = r.requestSize(standby, 20)
		r.ctx.Sleep(6 * time.Minute)
		r.check("it catches up once there is room", r.standbyHealthy())
	})
}
