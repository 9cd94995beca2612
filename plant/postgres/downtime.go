package postgres

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

func (c *Cluster) countPromotion(t *timeline) {
	c.promoted = record.Time(c.kernel.Now())
	if t.parent.demoted {
		c.Switchovers++
	} else {
		c.Failovers++
		c.FalseAlarms += oneIf(c.needless)
		c.OwnRestarts += oneIf(c.onlyRestarting)
	}
}

// notePrimaryHealth records whether the primary is healthy at the moment when a controller starts to replace it.
func (c *Cluster) notePrimaryHealth() {
	old := c.instanceNamed(c.primaryName)
	c.onlyRestarting = old != nil && old.restarting && old.trouble == "" && c.alive(old.node)
	primary := c.route()
	c.needless = c.writable == 1 && primary != nil && !primary.cutOff() && slices.ContainsFunc(c.instances, func(in *instance) bool { return in.isLocal() && in.replicates() })
}

// notePromoteCommand records the time of a promote command. If the controller does not report a failover in the status,
// this is also the time of detection.
func (c *Cluster) notePromoteCommand(to *instance) {
	c.ordered = record.Time(c.kernel.Now())
	if to.isRemote() { // a person decided this, so it is no controller's false alarm
		c.detected, c.needless, c.onlyRestarting = c.ordered, false, false
	} else if c.status().Failover.Phase != api.Promoting {
		c.detected = c.ordered
		c.notePrimaryHealth()
	}
}

func (c *Cluster) countDowntime(seconds float64) {
	if c.expectsWrites {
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
	c.expectsWrites = !c.lossExpected && c.spec().Replicas > 0 && (c.expectsWrites || c.writable > 0)
	var event sim.Cause
	if c.writable != was && c.shown {
		text := record.Number(100*c.writable) + "% of the clients can commit"
		switch c.writable {
		case 0:
			text = "no client can commit"
		case 1:
			text = "all the clients can commit"
		}
		event = c.emit(record.Event{Actor: clientsActor, Text: text}, cmp.Or(c.clientCause, c.trigger, c.lastEmitted))
		c.clientChange = event
	}
	switch now, down := record.Time(c.kernel.Now()), c.expectsWrites && c.writable == 0; {
	case down && c.outage == nil:
		c.beginOutage(now, event)
	case !down && c.outage != nil:
		c.endOutage(now, event)
	}
	if !c.hung {
		c.hungAt = record.Time(c.kernel.Now())
	}
	c.hung = slices.ContainsFunc(c.instances, func(in *instance) bool { return in.hanging && in.disk.timeline == c.current })
}

// outage is a time in which no client can commit.
type outage struct {
	from record.Time
	span record.SpanID
}

func (c *Cluster) beginOutage(now record.Time, event sim.Cause) {
	c.outage = &outage{from: now}
	if !c.several { // in a fleet the spans would overlap, so only the signals show outages
		c.outage.span = c.recorder.AddSpan(record.Span{Name: "no writes", Topic: "clients", Health: record.Critical, From: now, To: record.Never, Began: event})
	}
}

func (c *Cluster) endOutage(now record.Time, event sim.Cause) {
	stages := c.failoverStages(c.outage.from, now)
	for i, stage := range stages {
		c.Phases[i] += (stage.To - stage.From).Seconds()
	}
	c.recorder.EndSpan(c.outage.span, event, stages)
	c.outage = nil
}

// failoverStages splits an outage into the stages of a failover. It returns nil unless a promotion ended the
// outage.
func (c *Cluster) failoverStages(from, to record.Time) []record.Stage {
	if c.promoted <= from {
		return nil
	}
	ordered := min(max(c.ordered, from), c.promoted)
	detected, reached := min(max(c.detected, from), ordered), to
	if c.hung {
		reached = max(c.hungAt, c.promoted)
	}
	stages := []record.Stage{
		{Name: "detecting", From: from, To: detected}, {Name: "deciding", From: detected, To: ordered},
		{Name: "promoting", From: ordered, To: c.promoted}, {Name: "rerouting", From: c.promoted, To: reached},
	}
	if reached < to {
		stages = append(stages, record.Stage{Name: "waiting for a standby", From: reached, To: to})
	}
	return stages
}
