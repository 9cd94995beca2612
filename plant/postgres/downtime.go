package postgres

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

func (c *Cluster) countPromotion(t *timeline) {
	if c.promoted = record.Time(c.kernel.Now()); t.parent.retired {
		c.Switchovers++
	} else {
		c.Failovers++
		c.FalseAlarms += count(c.needless)
		c.OwnRestarts += count(c.onlyRestarting)
	}
}

// judgeReplacement notes whether the primary is well, as a controller sets about replacing it.
func (c *Cluster) judgeReplacement() {
	old := c.named(c.primaryName)
	c.onlyRestarting = old != nil && old.restarting && old.trouble == "" && c.pool.Alive(old.node)
	primary := c.route()
	c.needless = c.writable == 1 && primary != nil && !primary.cutOff() && slices.ContainsFunc(c.instances, (*instance).replicates)
}

// countOrder notes the order to promote. A controller that keeps no status
// shows what it has detected only by that.
func (c *Cluster) countOrder() {
	if c.ordered = record.Time(c.kernel.Now()); c.status().Failover.Phase != api.Promoting {
		c.detected = c.ordered
		c.judgeReplacement()
	}
}

func (c *Cluster) countDowntime(seconds float64) {
	if c.open {
		c.Downtime += float64((1 - c.writable) * seconds)
	}
}

func (c *Cluster) countOutage() {
	was := c.writable
	c.writable = 0
	for _, in := range c.instances {
		c.writable += in.share
	}
	c.writable = record.Tidy(c.writable)
	c.open = !c.writtenOff && c.spec().Replicas > 0 && (c.open || c.writable > 0)
	var event sim.Cause
	if c.writable != was && c.shown {
		text := record.Number(100*c.writable) + "% of the clients can commit"
		switch c.writable {
		case 0:
			text = "no client can commit"
		case 1:
			text = "all the clients can commit"
		}
		event = c.tell(record.Event{Actor: clientsActor, Text: text}, cmp.Or(c.clientCause, c.trigger, c.told))
		c.clientChange = event
	}
	switch now, down := record.Time(c.kernel.Now()), c.open && c.writable == 0; {
	case down && c.outage == nil:
		c.outage = &record.Downtime{From: now, Detected: record.Never, Ordered: record.Never, Promoted: record.Never, To: record.Never, Began: event}
		c.recordOutage(true)
		c.beginOutageSpan(event)
	case !down && c.outage != nil:
		c.endOutage(now, event)
	}
	if !c.hung {
		c.hungAt = record.Time(c.kernel.Now())
	}
	c.hung = slices.ContainsFunc(c.instances, func(in *instance) bool { return in.hanging && in.disk.timeline == c.current })
}

func (c *Cluster) endOutage(now record.Time, event sim.Cause) {
	o := c.outage
	if o.To, o.Ended = now, event; c.promoted > o.From {
		o.Promoted, o.Ordered = c.promoted, min(max(c.ordered, o.From), c.promoted)
		o.Detected = min(max(c.detected, o.From), o.Ordered)
		if c.hung {
			o.Hung = now - max(c.hungAt, o.Promoted)
		}
	}
	for i, phase := range o.Phases() {
		c.Phases[i] += (phase.To - phase.From).Seconds()
	}
	c.recordOutage(false)
	c.endOutageSpan(event)
	c.outage = nil
}

func (c *Cluster) recordOutage(isNew bool) {
	if r := c.recorder; r.Keeps() && !c.several {
		if d := r.Database(); isNew {
			d.Outages = append(d.Outages, *c.outage)
		} else if n := len(d.Outages); n > 0 {
			d.Outages[n-1] = *c.outage
		}
	}
}
