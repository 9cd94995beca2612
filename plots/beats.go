package plots

import (
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// weight is how much a step of a database's story matters.
type weight int

const (
	stale    weight = iota // it has been told twice already
	detail                 // the plant going about its business
	evidence               // what a controller had learned when it acted
	prompt                 // what woke it
	deed                   // what it did, and what came of that
	turning                // a disturbance, an outage, a promotion, a violation
)

// storyteller picks the steps of a database's story from a lane's events.
type storyteller struct {
	*scriptwriter
	// acted are the passes that changed something other than a status.
	acted map[record.ID]bool
	// woke are the deliveries that started such a pass.
	woke map[record.ID]bool
	// answers are the last that each controller had from each instance or collector.
	answers map[[2]string]string
	// began and ended are the events that did so to an outage.
	began, ended map[record.ID]bool
	// fateful are the commands that led to a promotion, or came just before an outage.
	fateful map[record.ID]bool
	// refused are the passes in which a deed failed.
	refused map[record.ID]bool
}

// beat is a step with its weight, and how often the same thing happened.
type beat struct {
	*step
	weight weight
	times  int
	// turn is its place among those of its weight since the last disturbance.
	turn int
}

func newStoryteller(w *scriptwriter) *storyteller {
	t := &storyteller{
		scriptwriter: w, acted: map[record.ID]bool{}, woke: map[record.ID]bool{}, answers: map[[2]string]string{},
		began: map[record.ID]bool{}, ended: map[record.ID]bool{}, fateful: map[record.ID]bool{}, refused: map[record.ID]bool{},
	}
	for _, d := range w.Database.Outages {
		t.began[d.Began], t.ended[d.Ended] = true, true
	}
	var last *record.Event
	for i := range w.Events {
		switch e := &w.Events[i]; {
		case isDeed(e) && e.Pass != 0:
			t.acted[e.Pass], t.woke[t.waker(e.Pass)] = true, true
			last = e
		case t.began[e.ID] && last != nil && last.Kind == record.Postgres && e.At-last.At < record.Late:
			t.fateful[last.ID] = true
		case e.Reason == record.Promoted:
			if call := w.Ancestor(e, record.Call); call != nil && call.Kind == record.Postgres {
				t.fateful[call.ID] = true
			}
		}
	}
	return t
}

// waker returns the event that started a pass, looking past the work queue if that was a delivery.
func (t *storyteller) waker(pass record.ID) record.ID {
	id := t.Event(pass).Cause
	if e := t.Event(id); e != nil && e.Type == record.Enqueue && (e.Reason == record.Watched || e.Reason == record.Collected) {
		return e.Cause
	}
	return id
}

// beat returns the row for an event, or nil if it has none of its own.
func (t *storyteller) beat(e *record.Event) *beat {
	b := &beat{step: &step{events: []*record.Event{e}, amiss: e.Amiss(), text: strings.TrimSpace(t.Describe(e))}, times: 1}
	switch e.Type {
	case record.Action:
		b.weight = turning
		if t.isToldByWhatFollows(e) {
			return nil
		}
	case record.Change:
		if b.weight, b.text = turning, t.describeChange(e); e.Actor != record.User {
			return nil
		}
	case record.Breach:
		b.weight, b.amiss, b.text = turning, true, e.Text
		switch e.Name {
		case record.Converges:
			b.text = "at the end, " + e.Text
		case record.GoesQuiet:
			b.weight, b.text = detail, "it never goes quiet: "+e.Text
		}
	case record.Done:
		if b.weight, b.text = deed, "the pass fails: "+e.Error; !b.amiss || t.refused[e.Pass] {
			return nil
		}
	case record.Plant:
		return t.plantBeat(b)
	case record.Crash, record.Drop, record.Pause, record.Resume, record.Elect, record.Alerted:
		b.weight = turning
	case record.Start:
		if b.weight = deed; e.At == 0 {
			return nil
		}
	case record.Deliver:
		if b.weight = detail; t.woke[e.ID] {
			b.weight = prompt
		} else if e.Reason != record.Collected {
			return nil
		}
		b.text = strings.TrimSuffix(b.text, ", from its collector") // as the arrow shows
	case record.Call:
		return t.callBeat(b)
	case record.Read, record.Reply:
		return t.answerBeat(b)
	default:
		return nil
	}
	return b
}

func (t *storyteller) plantBeat(b *beat) *beat {
	e := b.first()
	if cause := t.Event(e.Cause); cause != nil && cause.Type == record.Action && cause.At == e.At &&
		(e.Reason == record.Died || e.Actor == record.Network) {
		return nil // the disturbance has said the same
	}
	switch b.weight, b.amiss = detail, t.began[e.ID] || e.Reason == record.Troubled || e.Reason == record.Died || e.Reason == record.Limited; {
	case t.began[e.ID] || t.ended[e.ID] || e.Reason == record.Promoted:
		b.weight = turning
	case b.amiss || e.Reason == record.Routed || e.Reason == record.Grown || e.Name == "":
		b.weight = deed
	}
	return b
}

func (t *storyteller) callBeat(b *beat) *beat {
	e := b.first()
	failure, change := t.failure(e), t.changes[e.ID]
	b.weight, b.amiss = deed, failure != ""
	if e.IsWrite() && b.amiss {
		t.refused[e.Pass] = true
	}
	switch {
	case !isDeed(e) && change != nil:
		b.weight, b.text = detail, "writes "+change.Name+": "+change.Text
	case !isDeed(e) && (e.Kind == record.Postgres || !b.amiss): // the answer to a question has its own row
		return nil
	case e.Kind == record.Postgres && b.amiss:
		b.text += ", but: " + failure
	case t.fateful[e.ID]:
		b.weight = turning
	case e.Kind == record.Postgres:
	case change != nil && change.Verb == record.Modified && !b.amiss:
		b.text = "writes " + change.Kind + " " + change.Name + ": " + change.Text
	case change != nil && !b.amiss:
		b.text = e.Verb + "s " + change.Kind + " " + change.Name
	default:
		b.text = t.describeCalls(b.events)
	}
	return b
}

// answerBeat keeps an answer that is news and was acted on, and the first of a run of silences.
func (t *storyteller) answerBeat(b *beat) *beat {
	e := b.first()
	if e.IsWrite() || e.Kind != record.Postgres && e.Reason != record.FromCollector {
		return nil
	}
	source, answer := [2]string{e.Actor, string(e.Reason) + e.Name}, e.Text+e.Error
	if e.Error != "" {
		source[1], b.text = string(record.FromPostgres)+e.Name, "asks "+e.Name+": "+e.Error
	}
	if t.answers[source] == answer {
		return nil
	}
	if b.weight = evidence; b.amiss {
		b.weight = deed
	} else if !t.acted[e.Pass] {
		return nil
	}
	t.answers[source] = answer
	return b
}
