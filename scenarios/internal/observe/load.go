package observe

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	reads "github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var loadOutcomes = []Outcome{
	loaded(decl.Metric{Name: "timeOverloaded", Unit: decl.Seconds, Headline: true, Doc: "The time in which requests came as fast as the Pods could serve them, or faster."},
		func(l *load) float64 { return l.overloaded.Seconds() }),
	loaded(decl.Metric{Name: "replicaHours", Headline: true, Doc: "The integral of replicas over time: the bill."},
		func(l *load) float64 { return l.podSeconds / 3600 }),
	loaded(decl.Metric{Name: "rescales", Whole: true, Headline: true, Doc: "How often desired changed."},
		func(l *load) float64 { return float64(l.rescales) }),
	loaded(decl.Metric{Name: "trackingError", Unit: decl.PodSeconds, Doc: "The integral of how far replicas was from needed, as that stood at each moment."},
		func(l *load) float64 { return l.trackingError }),
}

func loaded(m decl.Metric, of func(*load) float64) Outcome {
	return Outcome{m, plant.Shape{Loaded: true}, func(o *Observer, _ *manager.Group) float64 { return of(o.load) }}
}

// load watches Pods under traffic.
type load struct {
	*reads.Traffic
	lane  *Observer
	brief Brief

	// These have held since at.
	at     sim.Time
	vitals reads.Vitals
	counts plant.Counts
	needed int

	overloaded                sim.Time
	podSeconds, trackingError float64
	rescales                  int
	swings                    analysis.Swings
}

func (o *Observer) watchLoad(p *plant.Plant, brief Brief) {
	l := &load{Traffic: p.Traffic, lane: o, brief: brief, vitals: p.Traffic.Vitals, counts: o.census.Total}
	l.swings.Restart(0, float64(l.counts.Desired))
	o.load = l
	l.follow(func(s signal, value float64) { o.plot(s, value, 0) })
	o.plot(seenUtilization, record.Tidy(100*l.Utilization), 0)
	l.Follow(l.update)
	p.SawCPU = func(mean float64) { o.hold(seenUtilization, record.Tidy(100*mean)) }
}

func (l *load) follow(plot func(signal, float64)) {
	l.needed = max(l.Config.Needs(l.Rate, l.brief.Aim.Utilization), l.brief.Aim.Least)
	plot(traffic, record.Tidy(l.Rate))
	plot(needed, float64(l.needed))
	plot(utilization, record.Tidy(100*l.Utilization))
	plot(latency, record.Tidy(l.Latency))
	if l.Overloaded {
		plot(overloaded, 1)
	} else {
		plot(overloaded, 0)
	}
}

func (l *load) update() {
	now, counts := l.lane.kernel.Now(), l.lane.census.Total
	held, off := now-l.at, l.counts.Replicas-l.needed
	if l.vitals.Overloaded {
		l.overloaded += held
	}
	l.podSeconds += float64(float64(l.counts.Replicas) * held.Seconds())
	l.trackingError += float64(float64(max(off, -off)) * held.Seconds())
	if l.Rate != l.vitals.Rate { // what follows is an answer to that, and no unrest of the loop's own
		l.lane.lastAction = now
		l.swings.Restart(now, float64(l.counts.Desired))
	}
	if counts.Desired != l.counts.Desired {
		l.rescales++
		l.swings.Add(now, float64(counts.Desired))
	}
	l.at, l.vitals, l.counts = now, l.Vitals, counts
	l.follow(l.lane.hold)
}

func (l *load) finish() *analysis.Motion {
	l.update()
	return new(l.swings.Motion(l.at))
}

func (l *load) unmet() string {
	if off := l.counts.Replicas - l.needed; l.brief.Steers && max(off, -off) > l.brief.Aim.Allows(l.needed) {
		return fmt.Sprintf("%s, where the traffic needs %d", record.Plural(l.counts.Replicas, "replica"), l.needed)
	}
	return ""
}
