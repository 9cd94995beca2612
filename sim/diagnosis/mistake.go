package diagnosis

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// harmfulCall is a call that did harm, with the reconcile that made it.
type harmfulCall struct {
	*Diagnosis
	reconcile, call, effect *record.Event
	steps                   []*record.Event
	who                     string
	// evidence holds events outside the chain of causes that show what misled the
	// reconcile. Any may be nil.
	evidence []*record.Event
}

func (d *Diagnosis) harmfulCallOf(effect *record.Event) *harmfulCall {
	call := d.callOf(effect)
	if call == nil || d.lane.Event(call.Reconcile) == nil {
		return nil
	}
	reconcile := d.lane.Event(call.Reconcile)
	return &harmfulCall{d, reconcile, call, effect, d.steps(reconcile), d.who(reconcile), nil}
}

// mistake says what misled the controller whose call did a finding's harm, or
// returns "".
func (d *Diagnosis) mistake(f *record.Finding, e *record.Event) string {
	a := d.harmfulCallOf(e)
	switch {
	case a == nil && e.Type == record.Change:
		return d.unanswered(e)
	case a == nil:
		return ""
	case f.Harm == record.Unrest:
		return a.circular()
	case e.Type == record.Plant: // it took effect outside the API server, and the harm is in what came next
		return join(", and ", a.interrupted(), a.blindRetry(), a.lapse())
	}
	return a.misled()
}

// misled tries each way in which a reconcile can act on wrong information, and
// describes the first that applies.
func (a *harmfulCall) misled() string {
	for _, find := range []func() string{a.frozen, a.staleRestart, a.misdelivered, a.miscounted, a.overtaken, a.misread, a.earlierEventFault, a.misordered, a.lostMemory} {
		if cause := find(); cause != "" {
			return cause
		}
	}
	return ""
}

// step returns the last of the reconcile's events before the effect that matches, or nil.
func (a *harmfulCall) step(is match) *record.Event {
	for _, e := range slices.Backward(a.steps) {
		if e.ID < a.call.ID && is(e) {
			return e
		}
	}
	return nil
}

func (a *harmfulCall) frozen() string {
	pause := a.step(func(e *record.Event) bool { return e.Type == record.Pause })
	if pause == nil {
		return a.replacedLeader()
	}
	if takeover := first(a.between(pause, a.call), isTakeover); takeover != nil {
		return fmt.Sprintf("%s froze for %s in the middle of a reconcile, %s took the Lease at %s, and nothing stopped the old leader from finishing",
			a.who, pause.Wait, takeover.Actor, a.run.When(takeover.At))
	}
	return fmt.Sprintf("%s froze for %s in the middle of a reconcile, and then acted on what it had read before", a.who, pause.Wait)
}

// replacedLeader finds a leader that has lost its Lease while it was frozen, and has yet to notice.
func (a *harmfulCall) replacedLeader() string {
	pause := last(a.before(a.reconcile), func(e *record.Event) bool { return e.Type == record.Pause && e.Actor == a.reconcile.Actor })
	if pause == nil {
		return ""
	}
	takeover := last(a.between(pause, a.call), func(e *record.Event) bool { return isTakeover(e) && a.lane.Owns(e.Actor) == a.lane.Owns(pause.Actor) })
	if takeover == nil || takeover.Actor == pause.Actor {
		return ""
	}
	a.evidence = []*record.Event{pause, takeover}
	return fmt.Sprintf("%s had been frozen for %s, and did not know that %s had taken the Lease at %s", a.who, pause.Wait, takeover.Actor, a.run.When(takeover.At))
}

func (a *harmfulCall) staleRestart() string {
	list := last(a.before(a.reconcile), func(e *record.Event) bool { return e.Type == record.WatchOn && e.Actor == a.reconcile.Actor })
	if list == nil || list.Wait == 0 || a.reconcile.At > list.At+list.Wait {
		return ""
	}
	past := "an old state"
	if delivery := a.wakingEvent(a.reconcile); delivery != nil {
		past = a.datedChange(delivery) + " again"
	}
	return fmt.Sprintf("%s restarted at %s on an API server %s behind, and acted on %s%s", a.who, a.run.When(list.At), list.Wait, past, a.sameName())
}

// sameName reports that the write hit a newer object with the same name as the
// object that the reconcile had read.
func (a *harmfulCall) sameName() string {
	hit := a.lane.Version(a.effect.Version)
	read := a.step(func(e *record.Event) bool {
		return hit != nil && e.Type == record.Read && slices.ContainsFunc(e.Read.Versions, func(version int64) bool {
			seen := a.lane.Version(version)
			return seen != nil && seen.Kind == hit.Kind && seen.Name == hit.Name && seen.UID != hit.UID
		})
	})
	if read == nil {
		return ""
	}
	return fmt.Sprintf("; %s %s used only the name, and affected a newer %s with a different UID", a.whose(a.call), a.call.Verb, hit.Name)
}

func (a *harmfulCall) misdelivered() string {
	delivery := a.lane.Event(a.reconcile.Cause)
	if delivery == nil || delivery.Type != record.Deliver {
		return ""
	}
	switch delivery.Reason {
	case record.Listed:
		return fmt.Sprintf("after its restart %s treated every existing object as new, and acted on it again", a.who)
	case record.Repeated:
		return fmt.Sprintf("%s arrived twice, and %s acted on both", a.datedChange(delivery), a.who)
	case record.Reordered:
		return fmt.Sprintf("%s arrived after a later one, and %s applied them in that order", a.datedChange(delivery), a.who)
	default:
		return ""
	}
}

// earlierEventFault applies to an edge-triggered controller. Such a controller
// never corrects an error, so an earlier lost or repeated event may be the cause.
func (a *harmfulCall) earlierEventFault() string {
	if wake := a.lane.Event(a.reconcile.Cause); wake == nil || wake.Type != record.Deliver {
		return ""
	}
	fault := first(a.before(a.reconcile), func(e *record.Event) bool {
		return e.Actor == a.reconcile.Actor && (e.Type == record.Drop || e.Type == record.Lose && e.Reason != record.Broken || e.Type == record.HeldBack || e.Type == record.Deliver && (e.IsAnomaly() || e.Reason == record.Listed && e.At >= record.Late) || e.Type == record.Reply && e.Fault != 0 && e.Error != "")
	})
	a.evidence = []*record.Event{fault}
	switch {
	case fault == nil:
		return ""
	case fault.Type == record.Reply:
		return fmt.Sprintf("%s applies each change as it comes, and %s had failed at %s (%s)", a.who, a.callNoun(fault), a.run.When(fault.At), fault.Error)
	case fault.Reason == record.Listed:
		return fmt.Sprintf("after its restart %s treated every existing object as new, and acted on it again", a.who)
	case fault.Type == record.Deliver:
		return fmt.Sprintf("%s applies each change as it comes, and %s had arrived twice or out of order", a.who, a.datedChange(fault))
	default:
		return fmt.Sprintf("%s applies each change as it comes, and %s had not reached it", a.who, a.datedChange(fault))
	}
}

// misordered finds a reconcile that went on to undo the harm itself, and so only did things in the wrong order.
func (a *harmfulCall) misordered() string {
	opposite := map[string]string{"create": "delete", "delete": "create"}[a.call.Verb]
	for _, e := range a.steps {
		if call := a.callOf(e); e.ID > a.effect.ID && e.Type == record.Change && e.Kind == a.effect.Kind && call != nil && call.Verb == opposite {
			return fmt.Sprintf("%s %s first, and only then %s", a.who, a.changeVerb(a.effect), a.changeVerb(e))
		}
	}
	return ""
}

// lostMemory applies to the first reconcile of a key after a crash.
func (a *harmfulCall) lostMemory() string {
	previous := last(a.before(a.reconcile), func(e *record.Event) bool {
		return e.Actor == a.reconcile.Actor && (e.Type == record.Crash || e.Type == record.Reconcile && e.Name == a.reconcile.Name)
	})
	if previous == nil || previous.Type != record.Crash {
		return ""
	}
	return fmt.Sprintf("%s had restarted after its %s at %s, and lost its in-memory state", a.who, record.ExitNoun(previous.Reason), a.run.When(previous.At))
}

func (a *harmfulCall) miscounted() string {
	read := a.step(func(e *record.Event) bool {
		return e.Type == record.Read && e.Reason == record.FromCache && e.Kind == a.call.Kind && e.Name == "" && e.Read.Value != e.Read.Truth
	})
	if read == nil {
		return ""
	}
	return fmt.Sprintf("%s %scounted %s in %s, while the API server had %s",
		a.who, a.lostReply(), record.Count(int(read.Read.Value), read.Kind), a.staleCache(read), record.Number(read.Read.Truth))
}

// lostReply mentions a write just before this reconcile that succeeded, although
// its author saw an error.
func (a *harmfulCall) lostReply() string {
	reply := last(a.before(a.reconcile), func(e *record.Event) bool { return e.Type == record.Reply && e.Actor == a.reconcile.Actor })
	if reply == nil || reply.Reason != record.ReplyLost {
		return ""
	}
	return fmt.Sprintf("was not told that its %s had succeeded, and then ", reply.Verb)
}

func (a *harmfulCall) misread() string {
	read := a.step(func(e *record.Event) bool {
		return e.Type == record.Read && e.Reason == record.FromCache && e.Read.Stale && e.Name != "" && (e.Name == a.call.Name || e.Read.Age >= record.Late)
	})
	if read == nil {
		return ""
	}
	return fmt.Sprintf("%s read an old version of %s from %s", a.who, a.lane.Label(read), a.staleCache(read))
}

// overtaken finds a write by another actor between the reconcile's read and its
// own write.
func (a *harmfulCall) overtaken() string {
	concerns := func(e *record.Event) bool {
		if e.Type != record.Change || e.Actor == a.reconcile.Actor || !e.Notable {
			return false
		}
		return slices.ContainsFunc(a.steps, func(read *record.Event) bool {
			return read.Type == record.Read && read.Kind == e.Kind && (read.Name == e.Name || read.Name == "" && e.Verb == a.effect.Verb) && !a.shows(read, e)
		})
	}
	rival := last(a.between(a.reconcile, a.effect), concerns)
	a.evidence = []*record.Event{rival}
	switch wake := a.lane.Event(a.reconcile.Cause); {
	case rival != nil && a.reconcileOf(rival) != nil && rival.Kind == a.effect.Kind && rival.Name != a.effect.Name:
		return fmt.Sprintf("%s and %s both acted on the same difference from the spec", a.who, rival.Actor)
	case rival != nil && rival.Name == a.effect.Name:
		return fmt.Sprintf("%s wrote from a copy of %s that lacked the change that %s made at %s, and no conflict check rejected the write", a.who, rival.Name, rival.Actor, a.run.When(rival.At))
	case rival != nil:
		return fmt.Sprintf("%s was acting on what it had read before %s%s", a.who, a.datedChange(rival), a.merged(rival))
	case wake != nil && wake.Type == record.Deliver:
		newer := last(a.before(a.effect), func(e *record.Event) bool {
			return e.Type == record.Change && e.Kind == wake.Kind && e.Name == wake.Name && e.Version > wake.Version && e.Notable
		})
		if newer != nil && wake.Verb == record.Modified {
			a.evidence = []*record.Event{newer}
			return fmt.Sprintf("%s applied %s, which %s had already superseded", a.who, a.datedChange(wake), a.datedChange(newer))
		}
	}
	return ""
}

// merged mentions a burst of updates, ending in the given one, that came faster than the controller could reconcile.
func (a *harmfulCall) merged(update *record.Event) string {
	updates, earliest := 1, update
	events := a.before(update)
	for i := len(events) - 1; i >= 0 && earliest.At-events[i].At <= a.effect.At-a.reconcile.At; i-- {
		if e := &events[i]; e.Type == record.Change && e.Actor == update.Actor && e.Kind == update.Kind && e.Name == update.Name {
			updates, earliest = updates+1, e
		}
	}
	reconciles := count(a.between(earliest, a.effect), func(e *record.Event) bool {
		return e.Type == record.Reconcile && e.Actor == a.reconcile.Actor && e.Name == a.reconcile.Name
	})
	if reconciles == 0 || updates < 2*reconciles {
		return ""
	}
	return fmt.Sprintf(", after merging %d updates into %s", updates, record.Plural(reconciles, "reconcile"))
}

// shows reports whether a read returned a change, or something newer.
func (a *harmfulCall) shows(read, change *record.Event) bool {
	return slices.ContainsFunc(read.Read.Versions, func(version int64) bool { return version >= change.Version })
}

// circular finds a write that has led to another like it, and that to a third.
func (a *harmfulCall) circular() string {
	alike := func(write *record.Event) *record.Event {
		e := a.lane.Event(write.Cause)
		for hops := 0; e != nil && hops < 200; hops++ {
			if e.Type == record.Change && e.Actor == write.Actor && e.Kind == write.Kind && e.Verb == write.Verb {
				return e
			}
			e = a.lane.Event(e.Cause)
		}
		return nil
	}
	write := a.effect
	for write.Type != record.Change || a.reconcileOf(write) != a.reconcile {
		write = a.lane.Event(write.Cause)
		if write == nil {
			return ""
		}
	}
	if earlier := alike(write); earlier != nil && alike(earlier) != nil {
		text := fmt.Sprintf("each of %s own writes triggered another, %s later", a.whose(a.reconcile), write.At-earlier.At)
		if remark := a.step(func(e *record.Event) bool { return e.Type == record.Remark }); remark != nil {
			return fmt.Sprintf("%s: at %s it %s", text, a.run.When(remark.At), remark.Text)
		}
		return text + "; for example, it " + a.changeVerb(write)
	}
	return ""
}

// interrupted says what came between a call's taking effect and the end of its reconcile.
func (a *harmfulCall) interrupted() string {
	made := fmt.Sprintf("%s for %s had succeeded", a.callNoun(a.call), a.effect.Name)
	for _, e := range a.steps {
		switch {
		case e.ID < a.call.ID:
		case e.Type == record.Crash:
			return fmt.Sprintf("%s %s at %s, after %s but before it had recorded the result", a.who, record.ExitVerb(e.Reason), a.run.When(e.At), made)
		case e.Type == record.Reply && e.Error != "" && e.Kind == a.call.Kind:
			return fmt.Sprintf("%s at %s, but %s received %s", made, a.run.When(a.effect.At), a.who, e.Error)
		case e.Type == record.Reply && e.Error != "":
			return fmt.Sprintf("%s at %s, but its next %s failed with %s", made, a.run.When(a.effect.At), e.Verb, e.Error)
		}
	}
	// The reconcile succeeded, so either its knowledge was only in memory, or another
	// reconcile made the same call.
	again := first(a.after(a.call), func(e *record.Event) bool { return sameCall(e, a.call) })
	if again == nil {
		return ""
	}
	if crash := first(a.between(a.call, again), func(e *record.Event) bool { return e.Type == record.Crash && e.Actor == a.call.Actor }); crash != nil {
		return fmt.Sprintf("%s %s at %s, after %s but before it had recorded the result", a.who, record.ExitVerb(crash.Reason), a.run.When(crash.At), made)
	}
	text := fmt.Sprintf("%s made the same call again at %s", a.Diagnosis.who(again), a.run.When(again.At))
	if second := a.harmfulCallOf(again); second != nil {
		stale := second.step(func(e *record.Event) bool {
			return e.Type == record.Read && e.Reason == record.FromCache && e.Read.Stale && e.Name != ""
		})
		if stale != nil {
			return text + ", after reading an old version of " + a.lane.Label(stale) + " from " + a.staleCache(stale)
		}
	}
	return text
}

func sameCall(e, call *record.Event) bool {
	return e.Type == record.Call && e.Kind == call.Kind && e.Verb == call.Verb && e.Name == call.Name
}

// blindRetry mentions a later read outside the API server that did not yet show the effect.
func (a *harmfulCall) blindRetry() string {
	blind := first(a.after(a.effect), func(e *record.Event) bool {
		return e.Type == record.Read && e.Kind == a.call.Kind && e.Read.Stale && e.Verb == "list"
	})
	if blind == nil {
		return ""
	}
	return "its search at " + a.run.When(blind.At) + " was too early to find it"
}

// lapse mentions a safeguard that should have stopped the same call from taking effect again, and did not.
func (a *harmfulCall) lapse() string {
	lapse := first(a.after(a.effect), func(e *record.Event) bool {
		call := a.callOf(e)
		return e.Type == record.Plant && e.Lapse && call != nil && sameCall(call, a.call)
	})
	if lapse == nil {
		return ""
	}
	return "at " + a.run.When(lapse.At) + " " + lapse.Text
}

// repeated mentions a similar command that had been given before, by another
// process or before a crash.
func (d *Diagnosis) repeated(effect *record.Event) string {
	call := d.callOf(effect)
	if call == nil {
		return ""
	}
	earlier := last(d.before(call), func(e *record.Event) bool {
		return e.Type == record.Call && e.Kind == call.Kind && e.Verb == call.Verb && e.Name != call.Name
	})
	if earlier == nil {
		return ""
	}
	text := fmt.Sprintf("%s had sent %s to %s at %s", d.who(earlier), earlier.Verb, earlier.Name, d.run.When(earlier.At))
	if earlier.Actor != call.Actor {
		return text + ", before " + d.who(call) + " sent it to " + call.Name
	}
	if exit := first(d.between(earlier, call), func(e *record.Event) bool { return e.Type == record.Crash && e.Actor == call.Actor }); exit != nil {
		return text + ", and lost that state in a " + record.ExitNoun(exit.Reason)
	}
	return ""
}

// unanswered explains what happened to the event of a change that no controller
// made.
func (d *Diagnosis) unanswered(change *record.Event) string {
	failure := d.failedDelivery(change)
	if failure == nil {
		failed := first(d.after(change), func(e *record.Event) bool {
			reconcile := d.lane.Event(e.Reconcile)
			return e.Type == record.Reply && e.Error != "" && reconcile != nil && d.lane.Ancestor(reconcile, record.Change) == change
		})
		if failed != nil {
			return fmt.Sprintf("on %s, %s failed with %s", d.datedChange(change), d.callNoun(failed), failed.Error)
		}
		return ""
	}
	who := d.who(failure)
	switch {
	case failure.Reason != record.Down && failure.Reason != record.Unlisted:
		return d.datedChange(change) + " never reached " + who
	case change.Verb == record.Deleted:
		return d.datedChange(change) + " happened while " + who + " was down, and a restart lists only what exists"
	default:
		return d.datedChange(change) + " happened while " + who + " was down"
	}
}

// staleCache describes why the cache of a read was stale.
func (d *Diagnosis) staleCache(read *record.Event) string {
	onWatch := func(e *record.Event) bool {
		return (e.Type == record.Cache || e.Type == record.WatchStop) && e.Actor == read.Actor && e.Kind == read.Kind
	}
	previous, next := last(d.before(read), onWatch), first(d.after(read), onWatch)
	lag := read.Read.Age
	switch {
	case previous != nil && previous.Type == record.WatchStop:
		return "a cache that had received no events since its watch stopped at " + d.run.When(previous.At)
	case next != nil && next.Type == record.Cache:
		// Report how long a change takes to arrive, not how long the oldest change has
		// been in flight so far.
		lag = max(lag, next.Wait)
	case previous != nil:
		lag = max(lag, previous.Wait)
	}
	return fmt.Sprintf("a cache %s behind", lag)
}
