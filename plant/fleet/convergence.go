package fleet

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var convergenceMetrics = []plant.Metric{
	convergeTime("convergeTime.p50", 0.5, "The median time to converge. For each cluster that left its spec, this takes the longest time until it matched again with its Pods ready, or never if it did not."),
	convergeTime("convergeTime.p90", 0.9, "The 90th percentile of the time to converge."),
	convergeTime("convergeTime.p99", 0.99, "The 99th percentile of the time to converge."),
	convergeTime("convergeTime.max", 1, "The longest time to converge."),
}

func convergeTime(name string, share float64, doc string) plant.Metric {
	return plant.MetricOf(decl.Metric{Name: name, Heading: quantileName(share) + " time to converge", Unit: decl.Seconds, Headline: share == 0.5 || share == 0.99, Doc: doc},
		func(c *convergence, _ *manager.Group) float64 {
			if len(c.times) == 0 {
				return 0
			}
			return c.times[int(math.Ceil(share*float64(len(c.times))-1e-9))-1] // by nearest rank
		})
}

// quantileName returns the adjective for the value that a share of all values are within.
func quantileName(share float64) string {
	switch share {
	case 0.5:
		return "median"
	case 1:
		return "longest"
	default:
		return record.Number(100*share) + "th-percentile"
	}
}

// convergence measures how long each cluster takes to return to its spec.
type convergence struct {
	lane  *plant.Observer
	each  []offSpec
	place map[kube.Key]int
	off   int

	fleet record.Fleet
	// recorded is set if the lane keeps its entities, and so each cluster's periods off spec.
	recorded bool
	// times holds each disturbed cluster's convergence time in seconds, sorted. It is filled in at the end of the run.
	times []float64
}

// offSpec is a cluster's current period off its spec, and its longest. From is Never if there is no such period.
type offSpec struct{ now, longest record.SlowCluster }

func observeConvergence(o *plant.Observer) any {
	p := o.Plant
	config := p.Config
	c := &convergence{lane: o, place: map[kube.Key]int{}, recorded: o.Recorder.Showing()}
	c.fleet = record.Fleet{Clusters: config.Count, Namespaces: min(config.Namespaces, config.Count), Focus: config.Focus, Abridged: config.Abridged()}
	for _, key := range p.Clusters {
		if o.Census.Observes(key) {
			none := record.SlowCluster{Cluster: key.Name, From: record.Never}
			c.place[key], c.each = len(c.each), append(c.each, offSpec{none, none})
		}
	}
	o.Plot(unconverged, 0, 0)
	o.Counted = func(t *plant.Tally) { c.update(t.Cluster) }
	o.Changed, o.Committed, o.Restart, o.Finish = c.update, c.noteWrite, c.restart, c.finish
	return c
}

func (c *convergence) update(key kube.Key) {
	place, observed := c.place[key]
	if !observed {
		return
	}
	o, s, t := c.lane, &c.each[place], c.lane.Census.Named(key)
	off := t.Replicas != t.Desired || t.Ready != t.Desired || t.Deleting != nil && !t.Gone || o.IsBehind(key)
	switch now := record.Time(o.Kernel.Now()); {
	case off && s.now.From == record.Never:
		s.now.From, s.now.Answered, s.now.To = now, record.Never, record.Never
		c.off++
	case !off && s.now.From != record.Never:
		s.now.To = now
		c.keep(place, s.now.From, now)
		if s.longest.From == record.Never || now-s.now.From > s.longest.To-s.longest.From {
			s.longest = s.now
		}
		s.now.From = record.Never
		c.off--
	}
	o.Set(unconverged, c.off)
}

// mostPeriods limits the periods off spec that a recording keeps.
const mostPeriods = 100_000

// keep records a period for which a cluster was off its spec.
func (c *convergence) keep(place int, from, to record.Time) {
	switch {
	case from == to || len(c.each) == 1 || !c.recorded:
	case len(c.fleet.OffSpec) < mostPeriods:
		c.fleet.OffSpec = append(c.fleet.OffSpec, record.OffSpec{Member: place, From: from, To: to})
	case c.fleet.OffSpecUntil == 0 || from < c.fleet.OffSpecUntil:
		c.fleet.OffSpecUntil = max(from, 1)
	}
}

// noteWrite notes a controller's write. An edit of the spec is the disturbance, so it does not count as a response.
func (c *convergence) noteWrite(_ *plant.Controller, _ client.Call, written *kube.Object) {
	if written == nil {
		return
	}
	place, observed := c.place[api.ClusterOf(&written.Meta)]
	if now := record.Time(c.lane.Kernel.Now()); observed && now > c.each[place].now.From {
		c.each[place].now.Answered = min(c.each[place].now.Answered, now)
	}
}

func (c *convergence) restart() {
	for i := range c.each {
		c.each[i].longest.From = record.Never
	}
}

func (c *convergence) finish(lane *record.Lane) (string, sim.Cause) {
	slowest := -1.0
	for i := range c.each {
		s, took := &c.each[i].now, math.Inf(1)
		if c.recorded && len(c.each) > 1 {
			c.fleet.Members = append(c.fleet.Members, s.Cluster)
		}
		if s.From != record.Never {
			c.keep(i, s.From, record.Never)
		}
		if s.From == record.Never {
			s = &c.each[i].longest
			took = (s.To - s.From).Seconds()
		}
		if s.From == record.Never {
			continue
		}
		c.times = append(c.times, took)
		if took > slowest {
			slowest, c.fleet.Slowest = took, new(*s)
		}
	}
	slices.Sort(c.times)
	c.fleet.Disturbed = len(c.times)
	lane.Fleet = &c.fleet
	return "", 0
}
