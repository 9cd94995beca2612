package traffic

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var metrics = []plant.Metric{
	loaded(decl.Metric{Name: "timeOverloaded", Caption: "overloaded", Unit: decl.Seconds, Headline: true, Summed: true, Doc: "The time in which requests came as fast as the Pods could serve them, or faster." + plant.OverClusters},
		func(l *load) float64 { return l.overloaded.Seconds() }),
	loaded(decl.Metric{Name: "replicaHours", Caption: "replica-hours", Headline: true, Doc: "The integral of replicas over time: the bill."},
		func(l *load) float64 { return l.podSeconds / 3600 }),
	loaded(decl.Metric{Name: "rescales", Caption: "rescale", Whole: true, Headline: true, Doc: "How often desired changed."},
		func(l *load) float64 { return float64(l.rescales) }),
	loaded(decl.Metric{Name: "trackingError", Unit: decl.PodSeconds, Doc: "The integral of how far replicas was from needed, as that stood at each moment."},
		func(l *load) float64 { return l.trackingError }),
}

func loaded(m decl.Metric, value func(*load) float64) plant.Metric {
	return plant.MetricOf(m, func(l *load, _ *manager.Group) float64 { return value(l) })
}

// load watches the observed clusters' Pods under traffic.
type load struct {
	lane *plant.Observer
	pods *pods.Watcher
	// aim determines how many Pods are needed. steers means that the lane has an autoscaler.
	aim    api.Aim
	steers bool
	each   []*oneLoad
	byKey  map[kube.Key]*oneLoad
	sums   [overloaded + 1]float64
	// desired is the last known total of the clusters' desired replicas.
	desired int

	overloaded                sim.Time
	podSeconds, trackingError float64
	rescales                  int
	swings                    analysis.Swings

	overload, missized plant.Condition
	// lastRescales holds the events of the latest few rescales, oldest first. They are enough to show two turns of a
	// cycle.
	lastRescales []sim.Cause
}

// oneLoad is the observer's state for one cluster.
type oneLoad struct {
	*Traffic
	key   kube.Key
	terms [overloaded + 1]float64

	// vitals, counts and needed have been unchanged since at.
	at     sim.Time
	vitals Vitals
	counts plant.Counts
	needed int
	// needs holds the recent earlier values of needed.
	needs []need
}

func observe(o *plant.Observer) any {
	p := o.Plant
	l := &load{lane: o, pods: pods.WatcherOf(o), aim: *p.Role.Aim, steers: p.Role.Keeps(api.ScalingPart), byKey: map[kube.Key]*oneLoad{}, desired: o.Census.Total.Desired}
	l.swings.Restart(0, float64(l.desired))
	o.Counted, o.Moving, o.Finish = func(t *plant.Tally) { l.update(t.Cluster) }, l.moving, l.finish
	l.startFindings()
	for _, key := range p.Clusters {
		if t := of(p).byCluster[key]; o.Census.Observes(key) {
			one := &oneLoad{Traffic: t, key: key, vitals: t.Vitals, counts: o.Census.Named(key).Counts}
			l.each, l.byKey[key] = append(l.each, one), one
			l.take(one)
			l.Set(one, seenUtilization, 100*t.Utilization)
			t.Follow(func() { l.update(key) })
		}
	}
	for s := traffic; s <= overloaded; s++ {
		o.Plot(s, l.value(s), 0)
	}
	of(p).sawCPU = func(key kube.Key, mean float64) {
		if one := l.byKey[key]; one != nil {
			l.Set(one, seenUtilization, 100*mean)
			o.Hold(seenUtilization, l.value(seenUtilization))
		}
	}
	return l
}

func (l *load) Set(one *oneLoad, s plant.Signal, value float64) {
	plant.Shift(&l.sums[s], &one.terms[s], record.Tidy(value))
}

// value returns a signal over all clusters: the sum for requests and Pods, and the mean for anything else.
func (l *load) value(s plant.Signal) float64 {
	if s == traffic || s == needed {
		return l.sums[s]
	}
	return record.Tidy(l.sums[s] / float64(len(l.each)))
}

func (l *load) take(one *oneLoad) {
	one.needed = max(one.Config.Needs(one.Rate, l.aim.Utilization), l.aim.Least)
	l.Set(one, traffic, one.Rate)
	l.Set(one, needed, float64(one.needed))
	l.Set(one, utilization, 100*one.Utilization)
	l.Set(one, latency, one.Latency)
	l.Set(one, overloaded, plant.Indicator(one.Overloaded))
}

func (l *load) update(key kube.Key) {
	o, one := l.lane, l.byKey[key]
	if one == nil {
		return
	}
	now, counts := o.Kernel.Now(), o.Census.Named(key).Counts
	held, off := now-one.at, one.counts.Replicas-one.needed
	if one.vitals.Overloaded {
		l.overloaded += held
	}
	l.podSeconds += float64(float64(one.counts.Replicas) * held.Seconds())
	l.trackingError += float64(float64(max(off, -off)) * held.Seconds())
	if one.Rate != one.vitals.Rate { // later changes respond to the new load, and do not violate goes-quiet
		o.LastAction = now
		l.swings.Restart(now, float64(l.desired))
	}
	l.desired = o.Census.Total.Desired
	if counts.Desired != one.counts.Desired {
		l.rescales++
		l.lastRescales = append(l.lastRescales[max(len(l.lastRescales)-3, 0):], o.Kernel.Cause())
		l.swings.Add(now, float64(l.desired))
	}
	before, neededBefore := one.counts, one.needed
	one.at, one.vitals, one.counts = now, one.Vitals, counts
	l.take(one)
	l.updateFindings(one, before, neededBefore)
	for s := traffic; s <= overloaded; s++ {
		o.Hold(s, l.value(s))
	}
}

func (l *load) moving() bool { return slices.ContainsFunc(l.each, (*oneLoad).Moving) }

func (l *load) finish(lane *record.Lane) (string, sim.Cause) {
	for _, one := range l.each {
		l.update(one.key)
	}
	motion := l.swings.Motion(l.lane.Kernel.Now())
	l.reportRescaling(motion)
	lane.Motion = &motion
	return l.unmet(), 0
}

func (l *load) unmet() string {
	for _, one := range l.each {
		if off := one.counts.Replicas - one.needed; l.steers && max(off, -off) > l.aim.Allows(one.needed) && l.lane.Census.Named(one.key).Going == nil {
			return l.lane.Having(one.key, fmt.Sprintf("%s, where the traffic needs %d", record.Plural(one.counts.Replicas, "replica"), one.needed))
		}
	}
	return ""
}
