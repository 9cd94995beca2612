package processes

import (
	"cmp"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Part is present if a controller has several processes, leader election or a rate limit.
var Part = &plant.Part{
	Name: "processes", Hint: "give a controller copies, shards, leaderElection or qps",
	Deployed: func(d *manager.Config) bool { return d.Copies > 1 || d.Shards > 1 || d.Election.On || d.QPS > 0 },
	Signals:  signals, Metrics: metrics, Observe: observe,
}

const acting plant.Signal = 0

var signals = []decl.Signal{
	acting: {Name: actingName, Heading: "active copies", Roster: true, Unit: decl.Pods, Doc: "The controller's processes that are running, not paused and, with leader election, believe that they are the leader."},
}

var metrics = []plant.Metric{
	plant.MetricOf(decl.Metric{Name: "unattended", Heading: "time with no controller", Unit: decl.Seconds, Headline: true, Doc: "The time during which none of the controller's processes was active."},
		func(p *processes, _ *manager.Group) float64 { return p.unattended.Total.Seconds() }),
	plant.MetricOf(decl.Metric{Name: "throttled", Heading: "time throttled", Unit: decl.Seconds, Headline: true, Doc: "The total time that the controller's calls waited for its own rate limit."},
		func(_ *processes, g *manager.Group) (seconds float64) {
			for _, h := range g.Hosts {
				seconds += h.Conn.Stats.Throttled.Seconds()
			}
			return seconds
		}),
}

// processes watches the processes of the controller under test.
type processes struct {
	lane       *plant.Observer
	unattended plant.Stopwatch
}

func observe(o *plant.Observer) any {
	o.Plot(acting, 0, 0)
	p := &processes{lane: o}
	o.Acting, o.Finish = p.update, p.finish
	return p
}

func (p *processes) update(team *plant.Team) {
	o, active, paused := p.lane, []string{}, []string{}
	for _, c := range team.Members {
		if c.Running && c.Paused {
			paused = append(paused, c.Name+" paused")
		} else if c.Running {
			active = append(active, c.Name)
		}
	}
	o.Set(acting, len(active))
	p.unattended.Set(o.Kernel.Now(), len(active) == 0)
	o.Recorder.SetStatus(actingName, cmp.Or(strings.Join(append(active, paused...), ", "), "none"), len(active) == 0 || len(active) > o.Shards)
}

func (p *processes) finish(*record.Lane) (string, sim.Cause) {
	p.unattended.Set(p.lane.Kernel.Now(), false)
	return "", 0
}
