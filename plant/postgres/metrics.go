package postgres

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

func counted(name string, headline bool, doc string, of func(*databaseObserver, *manager.Group) int) plant.Metric {
	return plant.MetricOf(decl.Metric{Name: name, Doc: doc, Whole: true, Headline: headline}, func(d *databaseObserver, g *manager.Group) float64 { return float64(of(d, g)) })
}

func timed(name string, headline bool, doc string, of func(*databaseObserver) float64) plant.Metric {
	m := decl.Metric{Name: name, Doc: doc + plant.OverClusters, Unit: decl.Seconds, Headline: headline, Summed: true}
	return plant.MetricOf(m, func(d *databaseObserver, _ *manager.Group) float64 { return of(d) })
}

var metrics = []plant.Metric{
	counted("lostWrites", true, "Commits that a client was told of, and that then went missing. Those from before time 0 count only if a standby lacked them.",
		func(d *databaseObserver, _ *manager.Group) int { return d.totals.LostWrites }),
	timed("downtime", true, "The time in which clients could not commit, weighted by their share. It counts from the first commit, while any replicas are wanted.",
		func(d *databaseObserver) float64 { return d.totals.Downtime }),
	timed("detecting", false, "Of the outages that a promotion ended: the time until the controller took the primary for failed, failoverDelay included.", func(d *databaseObserver) float64 { return d.totals.Phases[0] }),
	timed("deciding", false, "From then until it ordered the promotion: any wait for a quorum, fencing, and the choice of a successor.", func(d *databaseObserver) float64 { return d.totals.Phases[1] }),
	timed("promoting", false, "From then until the standby was a primary.", func(d *databaseObserver) float64 { return d.totals.Phases[2] }),
	timed("rerouting", false, "From then until clients had reached it.", func(d *databaseObserver) float64 { return d.totals.Phases[3] }),
	timed("standbyWait", false, "From then until it had the synchronous standbys that a commit waits for.", func(d *databaseObserver) float64 { return d.totals.Phases[4] }),
	counted("replayPauses", false, "The times that a standby paused its replay, on meeting a max_connections above its own.", func(d *databaseObserver, _ *manager.Group) int { return d.totals.ReplayPauses }),
	counted("failovers", true, "Promotions of a standby whose primary had not stepped down.", func(d *databaseObserver, _ *manager.Group) int { return d.totals.Failovers }),
	counted("falseAlarms", true, "Those of them that replaced a primary with nothing wrong: all clients could commit, and its standbys and the API server reached it.",
		func(d *databaseObserver, _ *manager.Group) int { return d.totals.FalseAlarms }),
	counted("switchovers", true, "Promotions of a standby whose primary had stepped down.", func(d *databaseObserver, _ *manager.Group) int { return d.totals.Switchovers }),
	counted("resizes", true, "Filesystems that were made larger.", func(d *databaseObserver, _ *manager.Group) int { return d.totals.Resizes }),
	counted("lostVolumes", false, "Claims of live clusters that were deleted.", func(d *databaseObserver, _ *manager.Group) int { return d.lostVolumes() }),
	timed("falselyReady", true, "The time for which honest-status was broken.", func(d *databaseObserver) float64 { return d.falselyReady.Seconds() }),
	counted("probes", false, "Questions that the controller under test put to instances.", func(_ *databaseObserver, g *manager.Group) int {
		return g.Sum(func(h *manager.Host) int { return h.Conn.Stats.Questions })
	}),
	counted("commands", false, "Commands that it gave them.", func(_ *databaseObserver, g *manager.Group) int {
		return g.Sum(func(h *manager.Host) int { return h.Conn.Stats.Commands })
	}),
}
