package cloud

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var metrics = []plant.Metric{
	cloudCount("leaks", "Cloud resources that no cluster's status names at the end, except those that a running reconcile has just created.", leaks),
	cloudCount("duplicates", "Cloud resources created for a cluster that already had one of that type, and notifications that were sent again.", func(s *Service) int { return s.Audit.Duplicates }),
	cloudCount("notifications", "Notifications that the cloud sent.", func(s *Service) int { return s.Stats.Notifications }),
	cloudCount("cloudCalls", "Calls to the cloud, by all of the lane's controllers.", func(s *Service) int { return s.Stats.Calls }),
	cloudCount("cloudErrors", "Calls to the cloud that failed or timed out.", func(s *Service) int { return s.Stats.Errors }),
	cloudCount("cloudThrottled", "Calls to the cloud that failed with TooManyRequests.", func(s *Service) int { return s.Stats.Throttled }),
	plant.MetricOf(decl.Metric{Name: "driftTime", Heading: "time out of sync", Unit: decl.Seconds, Headline: true, Doc: "The time during which any cluster was out of sync with the cloud."},
		func(c *cloudObserver, _ *manager.Group) float64 { return c.driftTime.Total.Seconds() }),
}

func leaks(s *Service) int {
	count, _, _ := s.Audit.Leaks()
	return count
}

func cloudCount(name, doc string, of func(*Service) int) plant.Metric {
	return plant.MetricOf(decl.Metric{Name: name, Doc: doc, Whole: true, Headline: true, Summed: true},
		func(c *cloudObserver, _ *manager.Group) float64 { return float64(of(c.Service)) })
}

// cloudObserver observes the cloud.
type cloudObserver struct {
	*Service
	lane      *plant.Observer
	driftTime plant.Stopwatch
	finding   plant.Condition
}

func observe(o *plant.Observer) any {
	p := o.Plant
	c := &cloudObserver{Service: serviceOf(p), lane: o}
	o.Plot(resources, float64(c.Audit.Resources), 0)
	o.Plot(unrecorded, float64(c.Audit.Unrecorded), 0)
	o.Plot(outOfSync, float64(c.Audit.OutOfSync), 0)
	c.startFindings()
	for _, cluster := range p.Clusters {
		c.updateFinding(cluster)
	}
	c.Audit.Changed = func(cluster kube.Key) {
		c.updateFinding(cluster)
		c.update()
		o.ClusterChanged(cluster)
	}
	c.Audit.Duplicated = func(detail string, original sim.Cause) {
		o.Violate(NoDuplicates, detail, original)
		c.reportDuplicate(detail, original)
	}
	c.update()
	o.Behind, o.Finish = c.Audit.IsOutOfSync, c.finish
	return c
}

func (c *cloudObserver) update() {
	o, now := c.lane, c.Audit.Totals
	o.Set(resources, now.Resources)
	o.Set(unrecorded, now.Unrecorded)
	o.Set(outOfSync, now.OutOfSync)
	c.driftTime.Set(o.Kernel.Now(), now.OutOfSync > 0)
	if !o.Recorder.KeepsStatus() {
		return
	}
	text := record.Plural(now.Resources, "resource")
	if now.Unrecorded > 0 {
		text += fmt.Sprintf(", %d unrecorded", now.Unrecorded)
	}
	if now.OutOfSync > 0 {
		text += ", " + record.Plural(now.OutOfSync, "cluster") + " out of sync"
	}
	o.Recorder.SetStatus("cloud", text, now.Unrecorded+now.OutOfSync > 0)
}

func (c *cloudObserver) finish(*record.Lane) (string, sim.Cause) {
	c.driftTime.Set(c.lane.Kernel.Now(), false)
	if c.lane.IsManaged(api.CloudPart) {
		c.lane.DefaultOutcome = "stayed in sync with the cloud"
	}
	if count, id, cause := c.Audit.Leaks(); count > 0 && !c.lane.Stopped {
		detail := "no cluster's status names " + string(id)
		if more := count - 1; more > 0 {
			detail += fmt.Sprintf(" and %d more", more)
		}
		c.lane.Violate(NoLeaks, detail, cause)
		c.reportLeak(cause)
	}
	return c.Audit.Unmet()
}
