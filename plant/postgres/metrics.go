package postgres

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

func counted(name string, headline bool, doc string, of func(*databaseObserver, *manager.Group) int) plant.Metric {
	return plant.MetricOf(decl.Metric{Name: name, Doc: doc, Whole: true, Headline: headline, Summed: true}, func(d *databaseObserver, g *manager.Group) float64 { return float64(of(d, g)) })
}

func timed(name string, headline bool, doc string, of func(*databaseObserver) float64) plant.Metric {
	m := decl.Metric{Name: name, Doc: doc + plant.OverClusters, Unit: decl.Seconds, Headline: headline, Summed: true}
	return plant.MetricOf(m, func(d *databaseObserver, _ *manager.Group) float64 { return of(d) })
}

var metrics = []plant.Metric{
	counted("lostWrites", true, "Commits that were acknowledged to a client, and later lost. Commits from before time 0 count only if a standby did not have them.",
		func(d *databaseObserver, _ *manager.Group) int { return d.totals.LostWrites }),
	timed("downtime", true, "The time during which clients could not commit, weighted by the share of clients affected. It counts from the first commit, while the spec asks for any replicas.",
		func(d *databaseObserver) float64 { return d.totals.Downtime }),
	timed("detecting", false, "In the outages that a promotion ended: the time until the controller decided that the primary had failed, including failoverDelay.", func(d *databaseObserver) float64 { return d.totals.Phases[0] }),
	timed("deciding", false, "The time from detection until the controller ordered the promotion: any wait for a quorum, fencing, and choosing the new primary.", func(d *databaseObserver) float64 { return d.totals.Phases[1] }),
	timed("promoting", false, "The time from that order until the standby was a primary.", func(d *databaseObserver) float64 { return d.totals.Phases[2] }),
	timed("rerouting", false, "The time from the promotion until clients had reached the new primary.", func(d *databaseObserver) float64 { return d.totals.Phases[3] }),
	timed("standbyWait", false, "The time from rerouting until the new primary had the synchronous standbys that a commit waits for.", func(d *databaseObserver) float64 { return d.totals.Phases[4] }),
	counted("replayPauses", false, "How often a standby paused its replay because the WAL had a max_connections above its own.", func(d *databaseObserver, _ *manager.Group) int { return d.totals.ReplayPauses }),
	counted("failovers", true, "Promotions of a standby whose primary had not stepped down.", func(d *databaseObserver, _ *manager.Group) int { return d.totals.Failovers }),
	counted("falseAlarms", true, "Failovers that replaced a healthy primary: all clients could commit, and its standbys and the API server could reach it.",
		func(d *databaseObserver, _ *manager.Group) int { return d.totals.FalseAlarms }),
	counted("switchovers", true, "Promotions of a standby whose primary had stepped down.", func(d *databaseObserver, _ *manager.Group) int { return d.totals.Switchovers }),
	counted("resizes", true, "Filesystems that were expanded.", func(d *databaseObserver, _ *manager.Group) int { return d.totals.Resizes }),
	counted("lostVolumes", false, "Claims of live clusters that were deleted.", func(d *databaseObserver, _ *manager.Group) int { return d.lostVolumes() }),
	timed("falselyReady", true, "The time for which honest-status was broken.", func(d *databaseObserver) float64 { return d.falselyReady.Seconds() }),
	counted("probes", false, "Queries that the controller under test sent to instances.", func(_ *databaseObserver, g *manager.Group) int {
		return g.Sum(func(h *manager.Host) int { return h.Conn.Stats.Questions })
	}),
	counted("commands", false, "Commands that the controller under test sent to instances.", func(_ *databaseObserver, g *manager.Group) int {
		return g.Sum(func(h *manager.Host) int { return h.Conn.Stats.Commands })
	}),
}
