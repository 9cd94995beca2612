package observe

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant"
	reads "github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var loadOutcomes = []Outcome{
	loaded(decl.Metric{Name: "timeOverloaded", Caption: "overloaded", Unit: decl.Seconds, Headline: true, Summed: true, Doc: "The time in which requests came as fast as the Pods could serve them, or faster." + overClusters},
		func(l *load) float64 { return l.overloaded.Seconds() }),
	loaded(decl.Metric{Name: "replicaHours", Caption: "replica-hours", Headline: true, Doc: "The integral of replicas over time: the bill."},
		func(l *load) float64 { return l.podSeconds / 3600 }),
	loaded(decl.Metric{Name: "rescales", Caption: "rescale", Whole: true, Headline: true, Doc: "How often desired changed."},
		func(l *load) float64 { return float64(l.rescales) }),
	loaded(decl.Metric{Name: "trackingError", Unit: decl.PodSeconds, Doc: "The integral of how far replicas was from needed, as that stood at each moment."},
		func(l *load) float64 { return l.trackingError }),
}

func loaded(m decl.Metric, of func(*load) float64) Outcome {
	return Outcome{m, plant.Shape{Loaded: true}, func(o *Observer, _ *manager.Group) float64 { return of(o.load) }}
}

// load watches the observed clusters' Pods under traffic.
type load struct {
	lane  *Observer
	brief Brief
	each  []*oneLoad
	byKey map[kube.Key]*oneLoad
	sums  [overloaded + 1]float64
	// desired is the total, as it last was.
	desired int

	overloaded                sim.Time
	podSeconds, trackingError float64
	rescales                  int
	swings                    analysis.Swings

	overload, missized condition
	lastRescale        sim.Cause
	flaps              bool
}

// oneLoad is what is kept of each.
type oneLoad struct {
	*reads.Traffic
	key   kube.Key
	terms [overloaded + 1 - traffic]float64

	// These have held since at.
	at     sim.Time
	vitals reads.Vitals
	counts plant.Counts
	needed int
	// needs are the earlier ones that are still recent.
	needs []need
}

func (o *Observer) watchLoad(p *plant.Plant, brief Brief) {
	l := &load{lane: o, brief: brief, byKey: map[kube.Key]*oneLoad{}, desired: o.census.Total.Desired}
	l.swings.Restart(0, float64(l.desired))
	o.load = l
	l.startFindings()
	for _, key := range p.Clusters {
		if t := p.Traffic[key]; o.census.Observes(key) {
			one := &oneLoad{Traffic: t, key: key, vitals: t.Vitals, counts: o.census.Named(key).Counts}
			l.each, l.byKey[key] = append(l.each, one), one
			l.take(one)
			l.set(one, seenUtilization, 100*t.Utilization)
			t.Follow(func() { l.update(key) })
		}
	}
	for s := traffic; s <= overloaded; s++ {
		o.plot(s, l.value(s), 0)
	}
	p.SawCPU = func(key kube.Key, mean float64) {
		if one := l.byKey[key]; one != nil {
			l.set(one, seenUtilization, 100*mean)
			o.hold(seenUtilization, l.value(seenUtilization))
		}
	}
}

func (l *load) set(one *oneLoad, s signal, value float64) {
	shift(&l.sums[s], &one.terms[s-traffic], record.Tidy(value))
}

// value is the sum of requests or of Pods, and the mean of anything else.
func (l *load) value(s signal) float64 {
	if s == traffic || s == needed {
		return l.sums[s]
	}
	return record.Tidy(l.sums[s] / float64(len(l.each)))
}

func (l *load) take(one *oneLoad) {
	one.needed = max(one.Config.Needs(one.Rate, l.brief.Aim.Utilization), l.brief.Aim.Least)
	l.set(one, traffic, one.Rate)
	l.set(one, needed, float64(one.needed))
	l.set(one, utilization, 100*one.Utilization)
	l.set(one, latency, one.Latency)
	l.set(one, overloaded, share(one.Overloaded))
}

func (l *load) update(key kube.Key) {
	o, one := l.lane, l.byKey[key]
	if one == nil {
		return
	}
	now, counts := o.kernel.Now(), o.census.Named(key).Counts
	held, off := now-one.at, one.counts.Replicas-one.needed
	if one.vitals.Overloaded {
		l.overloaded += held
	}
	l.podSeconds += float64(float64(one.counts.Replicas) * held.Seconds())
	l.trackingError += float64(float64(max(off, -off)) * held.Seconds())
	if one.Rate != one.vitals.Rate { // what follows is an answer to that, and no unrest of the loop's own
		o.lastAction = now
		l.swings.Restart(now, float64(l.desired))
	}
	if l.desired = o.census.Total.Desired; counts.Desired != one.counts.Desired {
		l.rescales, l.lastRescale = l.rescales+1, o.kernel.Cause()
		l.swings.Add(now, float64(l.desired))
	}
	before, neededBefore := one.counts, one.needed
	one.at, one.vitals, one.counts = now, one.Vitals, counts
	l.take(one)
	l.updateFindings(one, before, neededBefore)
	for s := traffic; s <= overloaded; s++ {
		o.hold(s, l.value(s))
	}
}

func (l *load) moving() bool { return slices.ContainsFunc(l.each, (*oneLoad).Moving) }

func (l *load) finish() *analysis.Motion {
	for _, one := range l.each {
		l.update(one.key)
	}
	motion := l.swings.Motion(l.lane.kernel.Now())
	l.reportRescaling(motion)
	return &motion
}

func (l *load) unmet() string {
	for _, one := range l.each {
		if off := one.counts.Replicas - one.needed; l.brief.Steers && max(off, -off) > l.brief.Aim.Allows(one.needed) && l.lane.census.Named(one.key).Going == nil {
			return l.lane.having(one.key, fmt.Sprintf("%s, where the traffic needs %d", record.Plural(one.counts.Replicas, "replica"), one.needed))
		}
	}
	return ""
}
