package diagnosis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// alertsFired says which alerts fired and when, or returns "" if the scenario has
// no alerts.
func (d *Diagnosis) alertsFired() string {
	r, l := d.run, d.lane
	var fired []string
	for _, i := range inOrderOfFiring(l) {
		fired = append(fired, r.Alerts[i].Name+" at "+r.When(l.Alerts[i].Fired))
	}
	switch {
	case len(l.Alerts) == 0:
		return ""
	case len(fired) == 0:
		return "no alert fired"
	case len(fired) == 1:
		i := inOrderOfFiring(l)[0]
		return fmt.Sprintf("the alert %s fired at %s", r.Alerts[i].Name, r.When(l.Alerts[i].Fired))
	default:
		return "the alerts that fired were " + decl.And(fired)
	}
}

func inOrderOfFiring(l *record.Lane) (places []int) {
	for i, a := range l.Alerts {
		if a.Fired != record.Never {
			places = append(places, i)
		}
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(l.Alerts[a].Fired, l.Alerts[b].Fired) })
	return places
}

// explainAlerts explains each alert's first firing. If the timeline had any
// action, it also explains why the other alerts did not fire.
func (d *Diagnosis) explainAlerts() (answers []Explanation) {
	for _, i := range inOrderOfFiring(d.lane) {
		answers = append(answers, d.alert(i, d.lane.Alerts[i].Fired)...)
	}
	var silent []string
	var links []Link
	for i, a := range d.lane.Alerts {
		if a.Fired == record.Never {
			silent, links = append(silent, d.run.Alerts[i].Name), append(append(links, d.undetected(i)...), d.whyNotFired(i))
		}
	}
	if silent != nil && first(d.lane.Events, isAction) != nil {
		answers = append(answers, Explanation{Question: "Why did " + decl.And(silent) + " not fire?", Links: inOrder(append(d.blindSpots(), links...))})
	}
	return answers
}

// explainAlertEvent explains the active period that an alert's event is part of.
func (d *Diagnosis) explainAlertEvent(e *record.Event) []Explanation {
	if i := slices.IndexFunc(d.run.Alerts, func(a record.Alert) bool { return a.Name == e.Name }); e.Type == record.Alerted && i >= 0 && e.Reason != record.Inactive {
		return d.alert(i, e.At)
	}
	return nil
}

// alert explains why an alert was pending or firing at a time.
func (d *Diagnosis) alert(place int, at record.Time) []Explanation {
	a, periods := d.run.Alerts[place], d.lane.Alerts[place].Periods
	i := slices.IndexFunc(periods, func(p record.ActivePeriod) bool { return p.From <= at && at < p.To })
	if i < 0 {
		return nil
	}
	period := periods[i]
	x := Explanation{Question: fmt.Sprintf("Why was the alert %s pending at %s?", a.Name, d.run.Stamp(at))}
	if period.Fired <= at {
		x.Question = fmt.Sprintf("Why did the alert %s fire at %s?", a.Name, d.run.Stamp(period.Fired))
		text := "It fired"
		if action := first(d.lane.Events, isAction); action != nil && action.At <= period.From {
			text += fmt.Sprintf(" %s after the timeline's first action", period.Fired-action.At)
		}
		if a.For > 0 {
			text += fmt.Sprintf(", after being active at every scrape for %s", a.For.Exact())
		}
		x.Links = []Link{{At: period.Fired, Text: text + "."}}
	}
	began := Link{At: period.From, Text: fmt.Sprintf("This scrape found that %s, so the alert became active.", period.Saw)}
	x.Links = inOrder(slices.Concat(d.evidence(a, period.From), []Link{began}, x.Links))
	return []Explanation{x}
}

// evidence leads from what an alert saw at a scrape back to its cause.
func (d *Diagnosis) evidence(a record.Alert, at record.Time) []Link {
	before := d.during(0, at)
	switch a.Watch {
	case record.OnErrors:
		if done := last(before, func(e *record.Event) bool { return d.endsReconcile(e) && e.Error != "" }); done != nil {
			return append([]Link{link(done, "The last failed reconcile returned “"+done.Error+"”.")}, d.causesOf(d.lane.Event(done.Reconcile))...)
		}
	case record.OnP99:
		var slowest *record.Event
		took := func(done *record.Event) record.Time { return done.At - d.lane.Event(done.Reconcile).At }
		for i := range before {
			if e := &before[i]; d.endsReconcile(e) && e.At >= at-a.Window && (slowest == nil || took(e) > took(slowest)) {
				slowest = e
			}
		}
		if slowest != nil {
			return append([]Link{link(slowest, fmt.Sprintf("The slowest reconcile had taken %s.", took(slowest)))}, d.causesOf(d.lane.Event(slowest.Reconcile))...)
		}
	case record.OnLongReconcile:
		if reconcile := d.oldestOpenReconcile(before); reconcile != nil {
			return append([]Link{link(reconcile, "That reconcile began here.")}, d.blockingCall(reconcile, before)...)
		}
	case record.OnCondition:
		began := last(before, func(e *record.Event) bool {
			return e.Type == record.Alerted && e.Name == a.Name && e.Cause != 0 && d.lane.Event(e.Cause).Type == record.Change
		})
		if began != nil {
			return d.causesOf(d.lane.Event(began.Cause))
		}
	case record.OnDown:
		if e := last(before, d.isExit); e != nil {
			return d.causesOf(e)
		}
	}
	return nil
}

func (d *Diagnosis) isExit(e *record.Event) bool {
	return (e.Type == record.Crash || e.Type == record.Pause) && d.lane.Owns(e.Actor)
}

// oldestOpenReconcile returns the oldest reconcile that is still running after the
// given events, or nil.
func (d *Diagnosis) oldestOpenReconcile(events []record.Event) *record.Event {
	var open []*record.Event
	for i := range events {
		switch e := &events[i]; {
		case !d.lane.Owns(e.Actor):
		case e.Type == record.Reconcile:
			open = append(open, e)
		case e.Type == record.Done || e.Type == record.Crash:
			open = slices.DeleteFunc(open, func(p *record.Event) bool { return p.ID == e.Reconcile || e.Type == record.Crash && p.Actor == e.Actor })
		}
	}
	if len(open) == 0 {
		return nil
	}
	return open[0]
}

// blockingCall names the call that a reconcile was waiting for after the given
// events.
func (d *Diagnosis) blockingCall(reconcile *record.Event, events []record.Event) []Link {
	call := last(events, func(e *record.Event) bool { return e.Reconcile == reconcile.ID })
	if call == nil || call.Type != record.Call && call.Type != record.Throttle {
		return nil
	}
	return append([]Link{link(call, d.sentence(call, true))}, d.causesOf(d.lane.Event(call.Fault))...)
}

func (d *Diagnosis) whyNotFired(place int) Link {
	a, got := d.run.Alerts[place], d.lane.Alerts[place]
	if len(got.Periods) == 0 && got.Worst == "" {
		return Link{At: d.lane.End, Text: a.Name + " never had a sample to evaluate."}
	} else if len(got.Periods) == 0 {
		return Link{At: d.lane.End, Text: fmt.Sprintf("%s was never active: %s.", a.Name, got.Worst)}
	}
	length := func(p record.ActivePeriod) record.Time { return min(p.To, d.lane.End) - p.From }
	longest := slices.MaxFunc(got.Periods, func(a, b record.ActivePeriod) int { return cmp.Compare(length(a), length(b)) })
	until := "the run ended"
	if longest.To != record.Never {
		until = "the scrape at " + d.run.Stamp(longest.To)
	}
	return Link{At: longest.From, Text: fmt.Sprintf("%s was pending from here until %s, but must be active for %s to fire.", a.Name, until, a.For.Exact())}
}

// undetected describes a problem of the kind that an alert watches for, if the
// alert never became pending.
func (d *Diagnosis) undetected(place int) []Link {
	a := d.run.Alerts[place]
	switch {
	case len(d.lane.Alerts[place].Periods) > 0:
		return nil
	case a.Watch == record.OnDown:
		return slices.Concat(d.undetectedExit(), d.idleButUp())
	case a.Watch == record.OnErrors:
		return d.undetectedFailure()
	default:
		return nil
	}
}

// nextScrape returns the time of the first scrape at or after t.
func (d *Diagnosis) nextScrape(t record.Time) record.Time {
	every := d.run.ScrapeInterval
	return (t + every - 1) / every * every
}

// undetectedExit explains why no scrape detected the longest crash or pause.
func (d *Diagnosis) undetectedExit() []Link {
	var exit *record.Event
	for i := range d.lane.Events {
		if e := &d.lane.Events[i]; d.isExit(e) && (exit == nil || e.Wait > exit.Wait) {
			exit = e
		}
	}
	if exit == nil {
		return nil
	}
	switch scrape := d.nextScrape(exit.At); {
	case scrape > d.lane.End:
		return []Link{link(exit, exit.Actor+" stopped here, after the last scrape.")}
	case exit.Wait <= scrape-exit.At:
		return []Link{link(exit, fmt.Sprintf("%s stopped here, and was up again by the next scrape, at %s.", exit.Actor, d.run.Stamp(scrape)))}
	default:
		return []Link{link(exit, exit.Actor+" stopped here, but another process kept answering.")}
	}
}

// idleButUp reports that a scrape succeeded while no process held the Lease.
func (d *Diagnosis) idleButUp() []Link {
	takeover := first(d.lane.Events, func(e *record.Event) bool { return isTakeover(e) && d.lane.Owns(e.Actor) })
	if takeover == nil {
		return nil
	}
	exit := last(d.before(takeover), d.isExit)
	if exit == nil || d.nextScrape(exit.At) >= takeover.At {
		return nil
	}
	return []Link{link(exit, fmt.Sprintf("No process was active for %s from here, but a process that waits for the Lease still answers scrapes.", takeover.At-exit.At))}
}

// undetectedFailure describes the first failed reconcile, if its process crashed
// before a scrape could count it.
func (d *Diagnosis) undetectedFailure() []Link {
	failed := first(d.lane.Events, func(e *record.Event) bool { return d.endsReconcile(e) && e.Error != "" })
	if failed == nil {
		return nil
	}
	crash := first(d.lane.Events[failed.ID:], func(e *record.Event) bool { return e.Type == record.Crash && e.Actor == failed.Actor })
	if crash == nil || crash.At > d.nextScrape(failed.At) {
		return nil
	}
	return []Link{link(failed, fmt.Sprintf("A reconcile failed here, but %s stopped before the next scrape, and its counters were lost.", failed.Actor))}
}

// blindSpots say what kept the scrapes from seeing anything, if that lasted to the end.
func (d *Diagnosis) blindSpots() (links []Link) {
	exit, reconcile := last(d.lane.Events, d.isExit), d.oldestOpenReconcile(d.lane.Events)
	switch {
	case exit != nil && last(d.lane.Events[exit.ID:], func(e *record.Event) bool {
		return d.lane.Owns(e.Actor) && (e.Type == record.Start || e.Type == record.Resume || e.Type == record.Reconcile)
	}) == nil && len(d.lane.Loop.Copies) == 0:
		links = []Link{link(exit, exit.Actor+" stopped here, and a process that does not run exports nothing: no errors, and no slow reconciles.")}
	case reconcile != nil && d.lane.End-reconcile.At > d.run.ScrapeInterval && d.lane.AbridgedFrom == 0:
		links = []Link{link(reconcile, "The reconcile that began here never ended. Until it ends, it does not count as an error or appear in a histogram.")}
	default:
		return nil
	}
	for i, a := range d.run.Alerts {
		if a.Watch == record.OnCondition && d.lane.Alerts[i].Fired == record.Never && d.lane.Alerts[i].Worst != "" {
			links[0].Text += " The conditions keep their last written values."
			break
		}
	}
	return links
}

func (d *Diagnosis) endsReconcile(e *record.Event) bool {
	return d.own(record.Done)(e) && e.Reconcile != 0
}

func link(e *record.Event, text string) Link { return Link{e.At, e.ID, text} }

func (d *Diagnosis) causesOf(e *record.Event) []Link {
	c := d.newChain()
	c.follow(e)
	return c.links()
}
