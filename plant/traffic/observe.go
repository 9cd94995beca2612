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
	loadMetric(decl.Metric{Name: "timeOverloaded", Caption: "overloaded", Unit: decl.Seconds, Headline: true, Summed: true, Doc: "The time during which requests arrived as fast as the Pods could serve them, or faster." + plant.OverClusters},
		func(l *loadObserver) float64 { return l.overloaded.Seconds() }),
	loadMetric(decl.Metric{Name: "replicaHours", Heading: "replica-hours", Summed: true, Caption: "replica-hours", Headline: true, Doc: "The integral of replicas over time, which is a measure of cost."},
		func(l *loadObserver) float64 { return l.podSeconds / 3600 }),
	loadMetric(decl.Metric{Name: "rescales", Summed: true, Caption: "rescale", Whole: true, Headline: true, Doc: "How often desired changed."},
		func(l *loadObserver) float64 { return float64(l.rescales) }),
	loadMetric(decl.Metric{Name: "trackingError", Summed: true, Unit: decl.PodSeconds, Doc: "The integral of the difference between replicas and the value of needed at each moment."},
		func(l *loadObserver) float64 { return l.trackingError }),
}

func loadMetric(m decl.Metric, value func(*loadObserver) float64) plant.Metric {
	return plant.MetricOf(m, func(l *loadObserver, _ *manager.Group) float64 { return value(l) })
}

// loadObserver watches the observed clusters' Pods under traffic.
type loadObserver struct {
	lane *plant.Observer
	pods *pods.Watcher
	// aim determines how many Pods are needed. steers means that the lane has an autoscaler.
	aim           api.Aim
	hasAutoscaler bool
	each          []*clusterLoad
	byKey         map[kube.Key]*clusterLoad
	sums          [overloaded + 1]float64
	// desired is the last known total of the clusters' desired replicas.
	desired int

	overloaded                sim.Time
	podSeconds, trackingError float64
	rescales                  int
	swings                    analysis.Swings

	overload, wrongSize plant.Condition
	lastRescales        []sim.Cause
}

// clusterLoad is the observer's state for one cluster.
type clusterLoad struct {
	*Traffic
	key   kube.Key
	terms [overloaded + 1]float64

	// vitals, counts and needed have been unchanged since at.
	at     sim.Time
	vitals Vitals
	counts plant.Counts
	needed int
	// needs holds the recent earlier values of needed.
	needs    []need
	flapping flapDetector
}

func observe(o *plant.Observer) any {
	p := o.Plant
	l := &loadObserver{lane: o, pods: pods.WatcherOf(o), aim: *p.Role.Aim, hasAutoscaler: p.Role.Keeps(api.ScalingPart), byKey: map[kube.Key]*clusterLoad{}, desired: o.Census.Total.Desired}
	l.swings.Restart(0, float64(l.desired))
	o.Counted, o.Moving, o.Finish = func(t *plant.Tally) { l.update(t.Cluster) }, l.moving, l.finish
	l.startFindings()
	for _, key := range p.Clusters {
		if t := of(p).byCluster[key]; o.Census.Observes(key) {
			cluster := &clusterLoad{Traffic: t, key: key, vitals: t.Vitals, counts: o.Census.Named(key).Counts}
			l.each, l.byKey[key] = append(l.each, cluster), cluster
			cluster.flapping.swings.Restart(0, float64(cluster.counts.Desired))
			l.updateTerms(cluster)
			l.Set(cluster, seenUtilization, 100*t.Utilization)
			t.Follow(func() { l.update(key) })
		}
	}
	for s := traffic; s <= overloaded; s++ {
		o.Plot(s, l.value(s), 0)
	}
	of(p).onCPURead = func(key kube.Key, mean float64) {
		if cluster := l.byKey[key]; cluster != nil {
			l.Set(cluster, seenUtilization, 100*mean)
			o.Hold(seenUtilization, l.value(seenUtilization))
		}
	}
	return l
}

func (l *loadObserver) Set(cluster *clusterLoad, s plant.Signal, value float64) {
	plant.Shift(&l.sums[s], &cluster.terms[s], record.Tidy(value))
}

// value returns a signal over all clusters: the sum for requests and Pods, and the mean for anything else.
func (l *loadObserver) value(s plant.Signal) float64 {
	if s == traffic || s == needed {
		return l.sums[s]
	}
	return record.Tidy(l.sums[s] / float64(len(l.each)))
}

func (l *loadObserver) updateTerms(cluster *clusterLoad) {
	cluster.needed = max(cluster.Config.Needs(cluster.Rate, l.aim.Utilization), l.aim.Least)
	l.Set(cluster, traffic, cluster.Rate)
	l.Set(cluster, needed, float64(cluster.needed))
	l.Set(cluster, utilization, 100*cluster.Utilization)
	l.Set(cluster, latency, cluster.Latency)
	l.Set(cluster, overloaded, plant.Indicator(cluster.Overloaded))
}

func (l *loadObserver) update(key kube.Key) {
	o, cluster := l.lane, l.byKey[key]
	if cluster == nil {
		return
	}
	now, counts := o.Kernel.Now(), o.Census.Named(key).Counts
	held, off := now-cluster.at, cluster.counts.Replicas-cluster.needed
	if cluster.vitals.Overloaded {
		l.overloaded += held
	}
	l.podSeconds += float64(float64(cluster.counts.Replicas) * held.Seconds())
	l.trackingError += float64(float64(max(off, -off)) * held.Seconds())
	if cluster.Rate != cluster.vitals.Rate { // later changes respond to the new load, and do not violate goes-quiet
		o.LastAction = now
		l.swings.Restart(now, float64(l.desired))
	}
	l.desired = o.Census.Total.Desired
	if counts.Desired != cluster.counts.Desired {
		l.rescales++
		l.lastRescales = withRescale(l.lastRescales, o.Kernel.Cause())
		l.swings.Add(now, float64(l.desired))
	}
	before, neededBefore := cluster.counts, cluster.needed
	cluster.at, cluster.vitals, cluster.counts = now, cluster.Vitals, counts
	l.updateTerms(cluster)
	l.updateFindings(cluster, before, neededBefore)
	for s := traffic; s <= overloaded; s++ {
		o.Hold(s, l.value(s))
	}
}

func (l *loadObserver) moving() bool { return slices.ContainsFunc(l.each, (*clusterLoad).Moving) }

func (l *loadObserver) finish(lane *record.Lane) (string, sim.Cause) {
	for _, cluster := range l.each {
		l.update(cluster.key)
	}
	loadChange := l.swings.Motion(l.lane.Kernel.Now())
	l.reportRescaling(loadChange)
	lane.Motion = &loadChange
	return l.unmet(), 0
}

func (l *loadObserver) unmet() string {
	for _, cluster := range l.each {
		if off := cluster.counts.Replicas - cluster.needed; l.hasAutoscaler && max(off, -off) > l.aim.Allows(cluster.needed) && l.lane.Census.Named(cluster.key).Deleting == nil {
			return l.lane.WithClusterName(cluster.key, fmt.Sprintf("%s, where the traffic needs %d", record.Plural(cluster.counts.Replicas, "replica"), cluster.needed))
		}
	}
	return ""
}
