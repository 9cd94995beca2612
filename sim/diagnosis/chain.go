package diagnosis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// chain collects events and their causes for an explanation.
type chain struct {
	*Diagnosis
	sentences map[record.ID]string
	// visited are the events whose causes have been followed.
	visited map[record.ID]bool
	// peersShown holds the peers whose answers are already in the chain.
	peersShown map[string]bool
}

func (d *Diagnosis) newChain() *chain {
	return &chain{d, map[record.ID]string{}, map[record.ID]bool{}, map[string]bool{}}
}

func (c *chain) addText(e *record.Event, text string) {
	if text != "" && c.sentences[e.ID] == "" {
		c.sentences[e.ID] = text
	}
}

func (c *chain) add(e *record.Event) { c.addText(e, c.sentence(e, true)) }

// links returns the collected events in order of time, so each cause comes before
// its effect. A repeated event appears once, with its count. So does an event that
// happens to many objects.
func (c *chain) links() []Link {
	const often, many = 3, 4
	ids := slices.Sorted(maps.Keys(c.sentences))
	repeats, alike := map[string][]*record.Event{}, map[string][]*record.Event{}
	for _, id := range ids {
		e := c.lane.Event(id)
		same := c.identity(e)
		repeats[same] = append(repeats[same], e)
		if len(repeats[same]) == 1 && !c.visited[id] {
			alike[likeness(e)] = append(alike[likeness(e)], e)
		}
	}
	var links []Link
	for _, id := range ids {
		e, text := c.lane.Event(id), c.sentences[id]
		same, others := repeats[c.identity(e)], alike[likeness(e)]
		switch grouped := len(others) >= many && !c.visited[id]; {
		case e != same[0] && len(same) >= often && id != ids[len(ids)-1], grouped && e != others[0]:
			continue
		case grouped:
			text += fmt.Sprintf(" The same happened to %d more, the last at %s.", len(others)-1, c.run.Stamp(others[len(others)-1].At))
		case e == same[0] && len(same) >= often && e.Type != record.Done: // the chain holds only some of the Done events, so their count would be wrong
			text += fmt.Sprintf(" This happened %s, until %s.", record.Times(len(same)), c.run.Stamp(same[len(same)-1].At))
		}
		links = append(links, Link{e.At, id, text})
	}
	return links
}

// identity returns the same key for repetitions of an event.
func (c *chain) identity(e *record.Event) string {
	switch e.Type {
	case record.Plant:
		return e.Name + " " + e.Text // ignore the wait, so that a crash loop appears once
	case record.Reply, record.Done, record.Call, record.Change, record.Remark:
		return c.sentences[e.ID]
	default:
		return strconv.Itoa(int(e.ID))
	}
}

// likeness returns the same key for events that differ only in their objects.
func likeness(e *record.Event) string {
	switch {
	case e.Type == record.Change && e.Verb == record.Added:
		return e.Actor + " " + e.Kind
	case e.Type == record.Change || e.Type == record.Plant:
		return strings.Join([]string{e.Actor, e.Verb, e.Kind, e.Text}, " ")
	default:
		return strconv.Itoa(int(e.ID))
	}
}

// maxReconciles is how many reconciles one chain describes in full.
const maxReconciles = 3

// follow adds an event and goes back through its causes, to the timeline or to a timer.
func (c *chain) follow(e *record.Event) {
	if e == nil {
		return
	}
	c.add(e)
	seen := map[string]bool{}
	for effect := e; e != nil && !c.visited[e.ID]; effect, e = e, c.lane.Event(e.Cause) {
		c.visited[e.ID] = true
		c.fault(e.Fault)
		switch {
		case e.Type == record.Action: // a write may have triggered the action, but is not its cause
			c.add(e)
			return
		case e.Type == record.Change && effect.Type == record.Breach:
			for _, change := range c.lane.Batch(e) { // no invariant was checked between them
				c.add(change)
			}
		case e.Type != record.Reconcile:
			c.addText(e, c.sentence(e, false))
			if e.Type == record.Cache && e.Wait >= record.Late {
				c.follow(c.stopOf(e))
			}
			c.follow(c.newsIn(e))
		case effect.Type == record.Done && effect.Error == "" && !c.wrote(e):
			return // it only set a timer, as it does every time
		case len(seen) == maxReconciles:
			c.add(e)
			c.root(e)
			return
		default:
			c.addReconcile(e, effect)
			if len(seen) == 0 {
				c.follow(c.freshEdit(e, effect))
			}
			seen[c.signature(e)] = true
			e = c.skipRounds(e, seen)
		}
	}
}

// freshEdit returns the user's last change since the previous reconcile, or nil.
// The reconcile acted on that change, even if a timer triggered it first.
func (d *Diagnosis) freshEdit(reconcile, effect *record.Event) *record.Event {
	e := last(d.before(effect), func(e *record.Event) bool {
		return e.Type == record.Change && e.Actor == record.User || e.Type == record.Reconcile && e.ID < reconcile.ID && e.Actor == reconcile.Actor
	})
	if e == nil || e.Type != record.Change || e.At > reconcile.At {
		return nil
	}
	return e
}

// newsIn returns the change that a poller learned of from an event, or nil. A poller reads one object from the API
// server, outside any reconcile.
func (d *Diagnosis) newsIn(read *record.Event) *record.Event {
	if read.Type != record.Read || read.Reason != record.FromServer || read.Reconcile != 0 || len(read.Read.Versions) != 1 {
		return nil
	}
	version := read.Read.Versions[0]
	e := last(d.before(read), func(e *record.Event) bool {
		return e.Type == record.Change && e.Version == version || e.Type == record.Read && e.Actor == read.Actor && slices.Contains(e.Read.Versions, version)
	})
	if e == nil || e.Type != record.Change {
		return nil
	}
	return e
}

// root adds the timeline entry that an event leads back to, without the steps between.
func (c *chain) root(e *record.Event) {
	if action := c.lane.Ancestor(e, record.Action); action != nil {
		c.add(action)
	}
}

// fault adds the timeline entry behind an event that broke something.
func (c *chain) fault(id record.ID) {
	if e := c.lane.Event(id); e != nil {
		if e.Type == record.Crash || e.Type == record.WatchStop || e.Notable && e.Type == record.Plant {
			c.add(e)
		}
		c.root(e)
	}
}

func (c *chain) wrote(reconcile *record.Event) bool {
	return slices.ContainsFunc(c.steps(reconcile), (*record.Event).IsWrite)
}

// signature returns the same key for reconciles of the same object that make the
// same writes and have the same failures.
func (c *chain) signature(reconcile *record.Event) string {
	parts := []string{reconcile.Actor, reconcile.Name}
	for _, e := range c.steps(reconcile) {
		if e.Type == record.Call && e.IsWrite() || e.Error != "" {
			parts = append(parts, e.Verb, e.Kind)
		}
	}
	return strings.Join(parts, " ")
}

// skipRounds walks back from a reconcile over reconciles that resemble one already
// described. If there are several, it adds a sentence that counts them, and
// returns the earliest.
func (c *chain) skipRounds(reconcile *record.Event, seen map[string]bool) *record.Event {
	// After this many similar reconciles, assume that any reconcile of the same key is
	// similar.
	const checked = 50
	earlier := func(p *record.Event) *record.Event { return c.lane.Ancestor(c.lane.Event(p.Cause), record.Reconcile) }
	n, earliest := 0, reconcile
	for p := earlier(reconcile); p != nil && (n >= checked && p.Actor == earliest.Actor && p.Name == earliest.Name || seen[c.signature(p)]); p = earlier(p) {
		n, earliest = n+1, p
	}
	if n < 2 {
		return reconcile
	}
	for e, previous := c.lane.Event(reconcile.Cause), earlier(reconcile); e != previous; e = c.lane.Event(e.Cause) {
		c.addText(e, c.sentence(e, false))
	}
	c.addText(earliest, fmt.Sprintf("%d similar reconciles followed from here, each triggering the next.", n))
	return earliest
}

// addReconcile adds what a reconcile read, and what went wrong in it. Effect is
// the event that it led to.
func (c *chain) addReconcile(reconcile, effect *record.Event) {
	const most = 8
	c.add(reconcile)
	start := len(c.sentences)
	var basis *record.Event
	answers := map[string]*record.Event{}
	for _, e := range c.steps(reconcile) {
		switch {
		case effect.Type == record.Call && e.ID > effect.ID: // later events cannot have caused the call
		case len(c.sentences)-start >= most:
			c.fault(e.Fault)
		case e.Type == record.Pause:
			c.follow(e)
			if takeover := first(c.between(e, effect), isTakeover); takeover != nil {
				c.add(takeover)
			}
		case e.Peer != "" && !e.IsWrite() && (e.Type == record.Read || e.Type == record.Reply):
			answers[e.Peer] = cmp.Or(answers[e.Peer], e)
			c.fault(e.Fault)
		case e.Type == record.Read && e.Reason == record.FromCache && e.Read.Stale && (e.Name != "" || e.Read.Value != e.Read.Truth || e.Read.Age >= record.Late):
			c.staleRead(e)
		case e.Type == record.Read && (e.Reason == record.FromSensor || e.Reason == record.FromGauge), e.Type == record.Decide, e.Type == record.Remark:
			c.add(e)
		case e.Type == record.Read && e.Kind == effect.Kind && e.Name == "" && effect.Verb != "update" && effect.Verb != "patch":
			basis = e
		case e.Type == record.Reply && e.Error != "", e.Type == record.Call && e.Fault != 0:
			c.add(e)
			c.fault(e.Fault)
		}
	}
	if basis != nil {
		c.add(basis)
	}
	// The answers of peers explain a command or a choice. For other effects they are
	// noise.
	if chose := effect.Peer != "" || slices.ContainsFunc(c.steps(reconcile), func(e *record.Event) bool { return e.Notable && e.Verb == record.Modified }); chose && len(answers) <= 5 {
		for peer, e := range answers {
			if !c.peersShown[peer] || e.Error != "" {
				c.add(e)
			}
			c.peersShown[peer] = true
		}
	}
}

// staleRead adds a stale read, and the first change that it missed.
func (c *chain) staleRead(read *record.Event) {
	c.add(read)
	if change := c.firstMissedChange(read); change != nil {
		text := strings.TrimSuffix(c.changeSentence(change), ".")
		arrival := first(c.after(read), func(e *record.Event) bool {
			return e.Type == record.Cache && e.Actor == read.Actor && e.Kind == change.Kind && e.Name == change.Name && e.Version >= change.Version
		})
		if arrival != nil {
			c.sentences[change.ID] = fmt.Sprintf("%s. That did not reach the cache until %s.", text, c.run.Stamp(arrival.At))
		} else {
			c.sentences[change.ID] = text + ". That never reached the cache."
		}
	}
	c.follow(c.stopOf(read))
}

// notable reports whether an event belongs in the account of an incident.
func (d *Diagnosis) notable(e *record.Event) bool {
	switch e.Type {
	case record.Action, record.Crash, record.Pause, record.Resume, record.Remark, record.Drop, record.WatchStop, record.Breach:
		return true
	case record.Start, record.Elect:
		return e.At > 0
	case record.Call:
		return e.Peer != "" && e.IsWrite()
	case record.Read:
		return e.Peer != "" && e.Verb == "list" && e.Read.Stale
	case record.Reply:
		return e.Error != "" && (e.IsWrite() || e.Fault != 0)
	case record.Change:
		return e.Notable && (d.reconcileOf(e) != nil || d.beginsDeletion(e))
	default:
		return e.Notable
	}
}

// narrate adds what was notable from one time to another.
func (c *chain) narrate(from, to record.Time) {
	events := c.during(from, to)
	for i := range events[:min(len(events), 5*searchLimit)] {
		if e := &events[i]; c.notable(e) {
			c.addText(e, c.withDecision(e))
		}
	}
}

// withDecision is an event's sentence. That of a change begins with the decision that led to it, if one is recorded.
func (d *Diagnosis) withDecision(e *record.Event) string {
	if a := d.harmfulCallOf(e); a != nil && e.Type == record.Change && d.reconcileOf(e) != nil {
		if decision := a.step(func(step *record.Event) bool { return step.Type == record.Decide }); decision != nil && decision.DecisionTerms != nil {
			return d.sentence(decision, true) + " It " + d.changeVerb(e) + "."
		}
	}
	return d.sentence(e, true)
}
