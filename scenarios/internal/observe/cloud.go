package observe

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/cloud"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var cloudOutcomes = []Outcome{
	cloudCount("leaks", "Cloud resources that no cluster's status names at the end, except those that a running reconcile has just created.", leaks),
	cloudCount("duplicates", "Cloud resources made for a cluster that had one of that type, and notifications sent again.", func(s *cloud.Service) int { return s.Audit.Duplicates }),
	cloudCount("notifications", "Notifications that the cloud sent.", func(s *cloud.Service) int { return s.Stats.Notifications }),
	cloudCount("cloudCalls", "Calls to the cloud, by all of the lane's controllers.", func(s *cloud.Service) int { return s.Stats.Calls }),
	cloudCount("cloudErrors", "Those of them that failed or timed out.", func(s *cloud.Service) int { return s.Stats.Errors }),
	cloudCount("cloudThrottled", "Those that failed with TooManyRequests.", func(s *cloud.Service) int { return s.Stats.Throttled }),
	ofPart(api.InCloud, decl.Metric{Name: "driftTime", Unit: decl.Seconds, Headline: true, Doc: "The time in which some cluster was out of sync with the cloud."},
		func(c *provider, _ *manager.Group) float64 { return c.adrift.total.Seconds() }),
}

func leaks(s *cloud.Service) int {
	count, _, _ := s.Audit.Leaks()
	return count
}

func cloudCount(name, doc string, of func(*cloud.Service) int) Outcome {
	return ofPart(api.InCloud, decl.Metric{Name: name, Doc: doc, Whole: true, Headline: true},
		func(c *provider, _ *manager.Group) float64 { return float64(of(c.Service)) })
}

// provider watches the cloud.
type provider struct {
	*cloud.Service
	lane    *Observer
	adrift  stopwatch
	finding condition
}

func watchCloud(o *Observer, _ *kube.Server, p *plant.Plant) watcher {
	c := &provider{Service: p.Cloud, lane: o}
	o.plot(resources, float64(c.Audit.Resources), 0)
	o.plot(unrecorded, float64(c.Audit.Unnamed), 0)
	o.plot(outOfSync, float64(c.Audit.OutOfSync), 0)
	c.startFindings()
	for _, cluster := range p.Clusters {
		c.updateFinding(cluster)
	}
	c.Audit.Changed = func(cluster kube.Key) {
		c.updateFinding(cluster)
		if c.update(); o.convergence != nil {
			o.convergence.update(cluster)
		}
	}
	c.Audit.Duplicated = func(detail string, original sim.Cause) {
		o.violate(record.NoDuplicates, detail, original)
		c.reportDuplicate(detail, original)
	}
	c.update()
	return c
}

func (c *provider) update() {
	o, now := c.lane, c.Audit.Totals
	o.set(resources, now.Resources)
	o.set(unrecorded, now.Unnamed)
	o.set(outOfSync, now.OutOfSync)
	c.adrift.set(o.kernel.Now(), now.OutOfSync > 0)
	if !o.recorder.Follows() {
		return
	}
	text := record.Plural(now.Resources, "resource")
	if now.Unnamed > 0 {
		text += fmt.Sprintf(", %d unrecorded", now.Unnamed)
	}
	if now.OutOfSync > 0 {
		text += ", " + record.Plural(now.OutOfSync, "cluster") + " out of sync"
	}
	o.recorder.Stand("cloud", text, now.Unnamed+now.OutOfSync > 0)
}

func (c *provider) finish() (string, sim.Cause) {
	c.adrift.set(c.lane.kernel.Now(), false)
	if c.lane.attends(Cloud) {
		c.lane.calm = "stayed in sync with the cloud"
	}
	if count, id, cause := c.Audit.Leaks(); count > 0 && !c.lane.stopped {
		detail := "no cluster accounts for " + string(id)
		if more := count - 1; more > 0 {
			detail += fmt.Sprintf(" and %d more", more)
		}
		c.lane.violate(record.NoLeaks, detail, cause)
		c.reportLeak(cause)
	}
	return c.Audit.Unmet()
}
