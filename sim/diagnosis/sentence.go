package diagnosis

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// sentence describes the role of an event. It returns "" for an event that only
// passed something on, unless that event is the subject of the question.
func (d *Diagnosis) sentence(e *record.Event, isSubject bool) string {
	switch e.Type {
	case record.Breach:
		return fmt.Sprintf("The invariant %s broke: %s.", record.QuoteInvariant(e.Name), strings.TrimSuffix(e.Text, "."))
	case record.Action, record.Note:
		return "In the timeline: " + strings.TrimSuffix(e.Text, ".") + "."
	case record.Change:
		return d.changeSentence(e)
	case record.Plant:
		return plantSentence(e)
	case record.Deliver, record.Drop, record.HeldBack, record.Filter, record.Lose:
		return d.deliverySentence(e, isSubject)
	case record.Cache:
		if e.Wait >= record.Late {
			return fmt.Sprintf("The event “%s” reached %s, %s late.", d.lane.Subject(e), e.Actor, e.Wait)
		}
	case record.Reconcile:
		return fmt.Sprintf("%s began to reconcile%s, triggered by %s.", e.Actor, prefixed(" ", e.Name), d.wakeNoun(e))
	case record.Read:
		return d.readSentence(e)
	case record.Decide, record.Remark, record.Elect:
		return e.Actor + " " + strings.TrimSuffix(e.Text, ".") + "."
	case record.Call, record.Reply, record.Done:
		if text := d.callSentence(e); text != "" {
			return text
		}
		if isSubject && e.Type == record.Call && e.Peer == "" {
			return fmt.Sprintf("%s sent its %s of %s.", e.Actor, e.Verb, join(" ", e.Kind, e.Name))
		}
	case record.Crash, record.Pause, record.Resume, record.Start:
		return d.processSentence(e)
	case record.WatchStop, record.Throttle:
		isSubject = true
	case record.WatchOn:
		isSubject = isSubject || e.Wait > 0
	default:
	}
	if !isSubject {
		return ""
	}
	return e.Actor + ": " + strings.TrimSpace(d.lane.Describe(e)) + "."
}

func plantSentence(e *record.Event) string {
	text := capitalized(e.Text)
	if e.Name != "" {
		text = e.Name + ": " + e.Text
	}
	if e.Wait > 0 {
		text += ", and the next attempt waits " + e.Wait.String()
	}
	return text + "."
}

func (d *Diagnosis) changeSentence(e *record.Event) string {
	text := e.Actor + " " + d.changeVerb(e)
	if d.reconcileOf(e) == nil && !d.lane.Owns(e.Actor) {
		text = "The " + text
	}
	if action := d.lane.Event(e.Cause); action != nil && action.Type == record.Action && action.At < e.At && e.Actor == record.User {
		text += ", once the API server was back"
	}
	return text + "."
}

// changeVerb describes a change as an action of its author: "created db-1".
func (d *Diagnosis) changeVerb(change *record.Event) string {
	switch name := d.lane.Label(change); {
	case change.Verb == record.Added:
		return "created " + name
	case change.Verb == record.Deleted:
		return "removed " + name
	case d.beginsDeletion(change):
		return "deleted " + name
	default:
		return "changed " + name + " (" + change.Text + ")"
	}
}

// changeNoun names a change: "the creation of db-1".
func (d *Diagnosis) changeNoun(change *record.Event) string {
	switch name := d.lane.Label(change); {
	case change.Verb == record.Added:
		return "the creation of " + name
	case change.Verb == record.Deleted || d.beginsDeletion(change):
		return "the deletion of " + name
	default:
		return "the update of " + name
	}
}

// datedChange names the change that an event records or delivers, with its time.
func (d *Diagnosis) datedChange(e *record.Event) string {
	at := e.At
	if v := d.lane.Version(e.Version); v != nil {
		at = v.At
	} else if e.Version == 0 {
		return fmt.Sprintf("the event “%s” at %s", d.lane.Subject(e), d.run.When(at))
	}
	return d.changeNoun(e) + " at " + d.run.When(at)
}

func (d *Diagnosis) deliverySentence(e *record.Event, isSubject bool) string {
	event := "The event “" + d.lane.Subject(e) + "”"
	switch {
	case e.Type == record.Drop:
		return event + " was dropped before it reached " + e.Actor + "."
	case e.Type == record.HeldBack:
		return event + " was delayed until after the next event."
	case e.Type == record.Filter:
		return event + " was filtered out by a predicate of " + e.Actor + "."
	case e.Type == record.Lose && e.Reason == record.Down:
		return event + " was lost, because " + e.Actor + " was down."
	case e.Type == record.Lose && e.Reason == record.Unlisted:
		return event + " was lost, because " + e.Actor + " had not started to watch yet."
	case e.Type == record.Lose:
		return event + " was lost, because the watch was broken."
	case e.Reason == record.Repeated:
		return event + " was delivered to " + e.Actor + " a second time."
	case e.Reason == record.Reordered:
		return event + " was delivered to " + e.Actor + " out of order."
	case e.Reason == record.Listed:
		return event + " came from the initial list after a restart, which shows what exists and not what changed."
	case isSubject:
		return event + " was delivered to " + e.Actor + "."
	default:
		return ""
	}
}

func (d *Diagnosis) readSentence(e *record.Event) string {
	r := e.Read
	what := record.Count(int(r.Value), e.Kind)
	switch {
	case e.Reason != record.FromCache && e.Reason != record.FromServer:
		return e.Actor + " " + strings.TrimSpace(d.lane.Describe(e)) + "."
	case e.Name != "" && len(r.Versions) == 0:
		what = "no " + d.lane.Label(e)
	case e.Name != "":
		what = d.lane.Label(e)
	}
	switch {
	case e.Reason == record.FromServer:
		return fmt.Sprintf("%s read %s directly from the API server.", e.Actor, what)
	case r.Value != r.Truth && e.Name == "":
		return fmt.Sprintf("%s counted %s in %s, while the API server had %s.", e.Actor, what, d.staleCache(e), record.Number(r.Truth))
	case r.Stale:
		return fmt.Sprintf("%s found %s in %s, and that was out of date.", e.Actor, what, d.staleCache(e))
	case e.Wait > 0:
		return fmt.Sprintf("%s waited %s for its cache, and found %s.", e.Actor, e.Wait, what)
	default:
		return fmt.Sprintf("%s found %s in its cache, which was up to date.", e.Actor, what)
	}
}

func (d *Diagnosis) callSentence(e *record.Event) string {
	call := fmt.Sprintf("%s's %s", e.Actor, join(" ", e.Verb, prefixed("of ", strings.TrimSpace(join(" ", e.Kind, e.Name)))))
	if e.Peer != "" {
		call = fmt.Sprintf("%s's %s call to %s", e.Actor, e.Verb, e.Peer)
	}
	switch problem := strings.TrimSuffix(strings.ReplaceAll(e.Error, "\n", "; "), "."); {
	case e.Type == record.Done && e.Error != "":
		return fmt.Sprintf("The reconcile failed: %s.", problem)
	case e.Reason == record.ReplyLost:
		return fmt.Sprintf("%s succeeded, but returned an error: %s.", call, problem)
	case e.Error != "":
		return fmt.Sprintf("%s failed: %s.", call, problem)
	case e.Type == record.Call && e.Fault != 0:
		return fmt.Sprintf("%s was sent, and took %s.", call, e.Wait)
	case e.Type == record.Call && e.Peer != "" && e.IsWrite():
		return fmt.Sprintf("%s sent a command to %s: %s.", e.Actor, e.Peer, join("", e.Text, map[bool]string{true: e.Verb}[e.Text == ""]))
	default:
		return ""
	}
}

// callNoun names a call, or the call that a reply answers: "its promote call to
// db-1".
func (d *Diagnosis) callNoun(e *record.Event) string {
	if e.Peer != "" {
		return fmt.Sprintf("%s %s call to %s", d.whose(e), e.Verb, e.Peer)
	}
	return fmt.Sprintf("%s %s of %s", d.whose(e), e.Verb, join(" ", e.Kind, e.Name))
}

func (d *Diagnosis) processSentence(e *record.Event) string {
	cause := d.lane.Event(e.Cause)
	switch {
	case e.Type == record.Crash:
		return e.Actor + " " + record.ExitVerb(e.Reason) + "."
	case e.Type == record.Pause:
		return e.Actor + " froze."
	case e.Type == record.Resume:
		return e.Actor + " resumed where it was, unaware of the pause."
	case cause == nil && e.At == 0:
		return e.Actor + " started, and reconciled everything once."
	case cause != nil && cause.Type == record.Elect:
		return e.Actor + " started, with empty caches."
	default:
		return e.Actor + " restarted, and lost its in-memory state."
	}
}

// wakeNoun says what started a reconcile, with any timer's length.
func (d *Diagnosis) wakeNoun(reconcile *record.Event) string {
	wake := d.lane.Event(reconcile.Cause)
	switch {
	case wake == nil:
		return "a timer"
	case wake.Type == record.Deliver:
		return "the event “" + d.lane.Subject(wake) + "”"
	case wake.Reason == record.Backoff:
		return "the end of a backoff of " + wake.Wait.String()
	case wake.Reason == record.Requeue:
		return "its requeue timer of " + wake.Wait.String()
	}
	if delivery := d.lane.Event(wake.Cause); delivery != nil && delivery.Type == record.Deliver && wake.Reason != record.Synced && wake.Reason != record.Listed {
		return "the event “" + d.lane.Subject(delivery) + "”"
	}
	return wake.Reason.Waker()
}

// waker is like wakeNoun, for a summary.
func (d *Diagnosis) waker(reconcile *record.Event) string {
	if delivery := d.wakingEvent(reconcile); delivery != nil {
		return d.datedChange(delivery)
	}
	if wake := d.wake(reconcile); wake != nil {
		return wake.Reason.Waker()
	}
	return "a timer"
}

// wake returns the event that triggered a reconcile, or nil. For a watch event it
// returns the delivery, not the enqueue.
func (d *Diagnosis) wake(reconcile *record.Event) *record.Event {
	wake := d.lane.Event(reconcile.Cause)
	if wake != nil && wake.Type == record.Enqueue && wake.Reason == record.Watched {
		return d.lane.Event(wake.Cause)
	}
	return wake
}

// wakingEvent returns the delivery of the change that started a reconcile, or nil if something else did.
func (d *Diagnosis) wakingEvent(reconcile *record.Event) *record.Event {
	if wake := d.wake(reconcile); wake != nil && wake.Type == record.Deliver && wake.Reason != record.Listed {
		return wake
	}
	return nil
}

// who names an event's actor in a sentence about the lane.
func (d *Diagnosis) who(e *record.Event) string {
	if e.Actor == d.lane.Name {
		return "it"
	}
	return e.Actor
}

func (d *Diagnosis) whose(e *record.Event) string {
	if e.Actor == d.lane.Name {
		return "its"
	}
	return e.Actor + "'s"
}

// capitalized capitalizes the first word, unless it is a name such as db-0.
func capitalized(text string) string {
	if word, _, _ := strings.Cut(text, " "); strings.ContainsAny(word, "-0123456789") {
		return text
	}
	n := min(len(text), 1)
	return strings.ToUpper(text[:n]) + text[n:]
}
