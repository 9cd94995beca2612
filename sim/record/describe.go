package record

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Late is the shortest delay that explanations mention.
const Late = Time(100 * time.Millisecond)

// Salient reports whether an event adds information to the events around it. For
// example, a write is recorded as a call, a change and a reply, but needs only one
// line.
func (e *Event) Salient() bool {
	switch e.Type {
	case Cache:
		return false
	case Call:
		return e.Reason != "" || e.Peer != "" && e.IsWrite()
	case Reply, Done:
		return e.Error != ""
	case Enqueue:
		return e.Wait > 0 && !e.Merged
	default:
		return true
	}
}

// Describe says what an event was, in a phrase that follows its actor's name.
func (l *Lane) Describe(e *Event) string {
	switch e.Type {
	case Action, Note, Alerted:
		return e.Text
	case Change:
		return l.describeChange(e)
	case Plant:
		return describePlant(e)
	case Sample:
		return fmt.Sprintf("%s: %s, taken %s ago", e.Name, Number(e.Read.Value), e.Read.Age)
	case Breach:
		return e.Name + " is violated: " + e.Text
	case Cache, Lose, Deliver, Drop, HeldBack, Filter:
		return l.describeDelivery(e)
	case WatchStop, WatchOn:
		return describeWatch(e)
	default:
		return l.describeWork(e)
	}
}

func (l *Lane) describeChange(e *Event) string {
	switch e.Verb {
	case Added:
		return "creates " + e.Kind + " " + e.Name
	case Deleted:
		return "removes " + e.Kind + " " + e.Name
	default:
		return l.Label(e) + ": " + e.Text
	}
}

func describePlant(e *Event) string {
	text := e.Text
	if e.Name != "" {
		text = e.Name + ": " + text
	}
	if e.Wait > 0 {
		text += "; the restart waits " + e.Wait.String()
	}
	return text
}

// Subject names the change that a delivery is of: "db-1 added", "db (replicas 1 → 3)".
func (l *Lane) Subject(e *Event) string {
	if v := l.Version(e.Version); v != nil && e.Verb == Modified {
		return fmt.Sprintf("%s (%s)", l.Label(e), cmp.Or(v.Change, v.State))
	}
	return l.Label(e) + " " + e.Verb
}

func (l *Lane) describeDelivery(e *Event) string {
	subject := l.Subject(e)
	switch e.Type {
	case Cache:
		return fmt.Sprintf("caches %s, %s after the write", subject, e.Wait)
	case Drop:
		if e.Reason == Collected {
			return "DROPPED: " + subject
		}
		return "DROPPED: " + subject + " reaches only the cache"
	case HeldBack:
		return "DELAYED: " + subject
	case Filter:
		return "ignores " + subject
	case Lose:
		return "LOST: " + subject + ", " + howLost(e.Reason)
	default:
		return "receives " + subject + l.deliveryNote(e)
	}
}

func howLost(why Reason) string {
	switch why {
	case Down:
		return "while it is down"
	case Unlisted:
		return "before its first list"
	default:
		return "with the broken watch"
	}
}

// deliveryNote describes how an event was delivered, if that was unusual.
func (l *Lane) deliveryNote(e *Event) string {
	switch e.Reason {
	case Repeated:
		return ", A SECOND TIME"
	case Reordered:
		return ", OUT OF ORDER"
	case Listed:
		return ", from its first list"
	case Relisted:
		return ", from a relist"
	case Synced:
		return " again, replayed from its cache"
	case Collected:
		return ", from its collector"
	case Commanded:
		return ", as a command"
	default:
		if cached := l.Event(e.Cause); cached != nil && cached.Wait >= Late {
			return ", " + cached.Wait.String() + " late"
		}
		return ""
	}
}

func describeWatch(e *Event) string {
	watch := "its " + e.Kind + " watch"
	switch {
	case e.Type == WatchOn && e.Reason == Outage:
		return watch + " reconnects"
	case e.Type == WatchOn && e.Wait > 0:
		return "fills its " + e.Kind + " cache from a STALE list, " + e.Wait.String() + " old"
	case e.Type == WatchOn:
		return "fills its " + e.Kind + " cache from a list"
	case e.Reason == Outage:
		return watch + " is cut off"
	case e.Reason == Stalled:
		return watch + " stalls" + lasts(e.Wait)
	default:
		return watch + " breaks" + lasts(e.Wait)
	}
}

func lasts(d Time) string {
	if d == Never {
		return " permanently"
	}
	return " for " + d.String()
}

func (l *Lane) describeWork(e *Event) string {
	if e.Peer != "" && !e.ToEntity() {
		return "  " + describePeerCall(e)
	}
	call := strings.TrimSpace(e.Verb + " " + e.Kind + " " + e.Name)
	switch e.Type {
	case Start:
		if e.Reason == Standby {
			return "starts, and waits for the Lease"
		}
		return "starts"
	case Crash:
		if e.Reason == Terminated {
			return "SHUTS DOWN, and is down" + lasts(e.Wait)
		}
		return "CRASHES, and is down" + lasts(e.Wait)
	case Pause:
		return "FREEZES" + lasts(e.Wait)
	case Resume:
		return "resumes, unaware of the pause"
	case Elect:
		return e.Text
	case Throttle:
		return "  waits " + e.Wait.String() + " for its rate limit, to " + call
	case Enqueue:
		return describeEnqueue(e)
	case Reconcile:
		return l.describeReconcile(e)
	case Read:
		return "  " + l.describeRead(e)
	case Decide, Remark:
		return "  " + e.Text
	case Call:
		if e.ToEntity() && e.IsWrite() {
			return "  tells " + e.Name + ": " + cmp.Or(e.Text, e.Verb)
		}
		if e.Reason != "" {
			return "  sends " + call + ", which will take " + e.Wait.String()
		}
		return "  sends " + call
	case Reply:
		if e.ToEntity() {
			return "  " + e.Name + " " + describeAnswer(e)
		}
		return "  " + call + ": " + describeReply(e)
	case Done:
		if e.Error != "" && l.Loop.Foreign {
			return "  the reconcile fails: " + e.Error
		} else if e.Error != "" {
			return "  the reconcile fails"
		}
		return "  the reconcile ends"
	default:
		return string(e.Type)
	}
}

// describePeerCall describes a call to a service outside the API server, or its
// result. The call's Text is its request.
func describePeerCall(e *Event) string {
	request := cmp.Or(e.Text, e.Verb)
	switch {
	case e.Type == Read:
		return "asks " + e.Peer + ": " + e.Text
	case e.Type == Call && e.Reason != "":
		return "asks " + e.Peer + " to " + request + ", which will take " + e.Wait.String()
	case e.Type == Call:
		return "asks " + e.Peer + " to " + request
	case e.Error == "":
		return e.Peer + " has accepted its " + e.Verb
	default:
		return "its " + e.Verb + " in " + e.Peer + " fails: " + describeReply(e)
	}
}

func describeAnswer(e *Event) string {
	switch {
	case e.Error == "":
		return "has accepted the command to " + e.Verb
	case e.IsWrite():
		return "fails to " + e.Verb + ": " + describeReply(e)
	default:
		return "did not answer: " + e.Error
	}
}

func describeReply(e *Event) string {
	switch {
	case e.Error == "":
		return "ok"
	case e.Reason == ReplyLost:
		return e.Error + ", but it succeeded"
	default:
		return e.Error
	}
}

func describeEnqueue(e *Event) string {
	key := strings.TrimSpace("queues " + e.Name)
	switch {
	case e.Merged:
		return key + ", which is already queued"
	case e.Wait == 0:
		return key + " (" + e.Reason.Waker() + ")"
	case e.Reason == Backoff:
		return "backs off for " + e.Wait.String()
	case e.Reason == Requeue:
		return "requeues after " + e.Wait.String()
	default:
		return "waits " + e.Wait.String() + " for more events"
	}
}

// Waker describes why a key was queued: "the resync", "an event".
func (r Reason) Waker() string {
	switch r {
	case Resync:
		return "the resync"
	case Synced:
		return "its informer's resync"
	case Tick:
		return "its timer"
	case Requeue:
		return "its requeue timer"
	case Backoff:
		return "the end of its backoff"
	case Collected:
		return "its collector"
	case Commanded:
		return "a command"
	case Sampled:
		return "a sample"
	case Listed:
		return "its first list"
	case Relisted:
		return "a relist"
	default:
		return "an event"
	}
}

func (l *Lane) describeReconcile(e *Event) string {
	name := e.Name
	if name == "" {
		name = "everything"
	}
	switch wake := l.Event(e.Cause); {
	case wake == nil:
		return "reconciles " + name
	case wake.Type == Deliver:
		return "handles " + l.Subject(wake)
	default:
		return "reconciles " + name + ", triggered by " + wake.Reason.Waker()
	}
}

func describeGauge(name string, r *Reading) string {
	value, truth := Value(r.Value).Format(r.Unit), Value(r.Truth).Format(r.Unit)
	verb := "measures"
	if r.Estimated {
		verb = "estimates"
	}
	text := fmt.Sprintf("%s %s %s", verb, name, value)
	if r.Age >= Late {
		text += fmt.Sprintf(", %s old", r.Age)
	}
	if value != truth {
		text += "; the actual value is " + truth
	}
	return text
}

func (l *Lane) describeRead(e *Event) string {
	r := e.Read
	if e.Reason == FromPeer {
		return "asks " + e.Name + ": " + e.Text
	}
	if e.Reason == FromCollector {
		return "reads its collector: " + e.Text
	}
	if e.Reason == FromGauge {
		return describeGauge(e.Name, r)
	}
	if e.Reason == FromSensor {
		text := fmt.Sprintf("measures %s %s", Number(r.Value), e.Name)
		if r.Stale {
			text += fmt.Sprintf(", %s old; the actual value is %s", r.Age, Number(r.Truth))
		}
		return text
	}
	if l.Loop.Foreign {
		return l.describeForeignRead(e)
	}
	text := "counts " + Plural(int(r.Value), e.Kind)
	if l.Fleet != nil && l.Fleet.Abridged { // the count covers only recorded objects, and none were recorded
		text = "lists " + e.Kind + "s"
	}
	if e.Verb == "get" {
		text = "finds no " + e.Name
		if len(r.Versions) > 0 {
			text = "reads " + e.Name
			if v := l.Version(r.Versions[0]); v != nil {
				text += " (" + v.State + ")"
			}
		}
	}
	switch {
	case e.Reason == FromServer:
		return text + ", live"
	case r.Value != r.Truth:
		return fmt.Sprintf("%s in a STALE cache; the API server has %s", text, Number(r.Truth))
	case e.Wait > 0:
		return text + " in its cache, after waiting " + e.Wait.String()
	case r.Stale:
		return fmt.Sprintf("%s in a cache %s behind", text, r.Age)
	default:
		return text + " in its cache"
	}
}

func (l *Lane) describeForeignRead(e *Event) string {
	r := e.Read
	text := "lists " + Count(len(r.Versions), e.Kind)
	if e.Verb == "get" && len(r.Versions) == 0 {
		text = "finds no " + l.Label(e)
	} else if e.Verb == "get" {
		text = "reads " + l.Label(e)
	}
	switch {
	case e.Reason == FromServer:
		return text + ", live"
	case !r.Stale:
		return text + " in its cache"
	case len(r.Versions) == len(r.Held):
		return fmt.Sprintf("%s in a STALE cache, %s behind", text, r.Age)
	case len(r.Held) == 0:
		return text + " in a STALE cache; the API server has none"
	default:
		return fmt.Sprintf("%s in a STALE cache; the API server has %d", text, len(r.Held))
	}
}
