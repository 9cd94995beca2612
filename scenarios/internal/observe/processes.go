package observe

import (
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var processOutcomes = []Outcome{
	ofPart(api.Processes, decl.Metric{Name: "unattended", Unit: decl.Seconds, Headline: true, Doc: "The time in which none of its processes was acting."},
		func(p *processes, _ *manager.Group) float64 { return p.unattended.total.Seconds() }),
	ofPart(api.Processes, decl.Metric{Name: "throttled", Unit: decl.Seconds, Headline: true, Doc: "The time that its calls waited for its own rate limit, added up."},
		func(_ *processes, g *manager.Group) (seconds float64) {
			for _, h := range g.Hosts {
				seconds += h.Conn.Stats.Throttled.Seconds()
			}
			return seconds
		}),
}

// processes watches those of the controller under test.
type processes struct {
	lane       *Observer
	unattended stopwatch
}

func watchProcesses(o *Observer, _ *kube.Server, _ *plant.Plant) watcher {
	o.plot(acting, 0, 0)
	return &processes{lane: o}
}

func (p *processes) update(all []*Controller) {
	o, active, paused := p.lane, []string{}, []string{}
	for _, c := range all {
		if c.running && c.paused {
			paused = append(paused, c.name+record.PausedSuffix)
		} else if c.running {
			active = append(active, c.name)
		}
	}
	o.set(acting, len(active))
	p.unattended.set(o.kernel.Now(), len(active) == 0)
	o.recorder.Stand(record.Acting, orNone(strings.Join(append(active, paused...), ", ")), len(active) == 0 || len(active) > o.shards)
}

func (p *processes) finish() (string, sim.Cause) {
	p.unattended.set(p.lane.kernel.Now(), false)
	return "", 0
}
