package why

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// tell says what part an event played. One that only passed things on gets no
// words, unless it is the subject of the question.
func (s *story) tell(e *record.Event, isSubject bool) string {
	if e.Kind == record.Cloud {
		return s.tellCloud(e)
	}
	switch e.Type {
	case record.Breach:
		return fmt.Sprintf("The invariant broke: %s.", e.Text)
	case record.Action, record.Note:
		return "It was in the timeline: " + strings.TrimSuffix(e.Text, ".") + "."
	case record.Change:
		return s.tellChange(e)
	case record.Enqueue:
		return s.tellWake(e, isSubject)
	case record.Deliver, record.Drop, record.Hold, record.Filter, record.Lose:
		return s.tellNews(e, isSubject)
	case record.Cache:
		if e.Wait >= record.Late {
			return fmt.Sprintf("That event had taken %s to arrive.", e.Wait)
		}
	case record.Reply:
		if e.Reason == record.ReplyLost {
			return fmt.Sprintf("Its %s landed, but it was told %s.", e.Verb, e.Error)
		} else if e.Error != "" {
			return fmt.Sprintf("Its %s failed with %s.", e.Verb, e.Error)
		}
	case record.Call:
		if isCommand("")(e) {
			return s.notable(e)
		}
	case record.Done, record.Read:
	case record.Plant:
		return tellPlant(e)
	case record.Sample:
		return fmt.Sprintf("That sample had been taken at %s.", s.run.Stamp(e.At-e.Read.Age))
	case record.Crash:
		return e.Actor + " crashed."
	case record.WatchOn:
		return fmt.Sprintf("%s %s.", e.Actor, s.Describe(e))
	case record.Start:
		if e.At == 0 {
			return e.Actor + " was starting, and looks at everything once."
		}
		if elected := s.Event(e.Cause); elected != nil && elected.Type == record.Elect {
			return e.Actor + " had stood by until then, with empty caches."
		}
		return e.Actor + " had restarted, with no memory."
	default:
		isSubject = true
	}
	if !isSubject {
		return ""
	}
	return s.plainly(e)
}

func (s *story) plainly(e *record.Event) string {
	text := strings.TrimSpace(s.Describe(e))
	if e.Actor == record.World {
		return text + "."
	}
	return fmt.Sprintf("%s: %s.", e.Actor, text)
}

func tellPlant(e *record.Event) string {
	switch {
	case e.Name == "":
		return "Then " + e.Text + "."
	case e.Actor == record.Instances || e.Actor == record.Storage:
		return e.Name + ": " + e.Text + "."
	case e.Reason == record.Restarted:
		return "The kubelet restarted Postgres in " + e.Name + "."
	case strings.HasPrefix(e.Text, "Postgres") && e.Wait > 0:
		return fmt.Sprintf("In %s, %s, and its restart waits %s.", e.Name, e.Text, e.Wait)
	case strings.HasPrefix(e.Text, "Postgres"):
		return fmt.Sprintf("In %s, %s.", e.Name, e.Text)
	default:
		return e.Name + " " + e.Text + "."
	}
}

func (s *story) tellChange(e *record.Event) string {
	did := fmt.Sprintf("%s was changed (%s)", e.Name, e.Text)
	switch {
	case e.Verb == record.Added:
		did = e.Name + " was created"
	case e.Verb == record.Deleted:
		did = e.Name + " was removed"
	case s.moves[e.Version] != nil:
		did = e.Name + " was deleted"
	}
	if pass := s.passOf(e); pass != nil {
		return fmt.Sprintf("%s by %s, in the pass that began at %s.", did, e.Actor, s.run.Stamp(pass.At))
	}
	if action := s.Event(e.Cause); action != nil && action.Type == record.Action && action.At < e.At {
		return fmt.Sprintf("%s by the %s, once the API server was back.", did, e.Actor)
	}
	return fmt.Sprintf("%s by the %s.", did, e.Actor)
}

func (s *story) tellWake(e *record.Event, isSubject bool) string {
	from := s.Ancestor(e, record.Reconcile)
	switch {
	case isSubject:
		return s.plainly(e)
	case e.Reason == record.Backoff:
		return fmt.Sprintf("The pass was woken by the end of a backoff of %s, which began when the pass before failed.", e.Wait)
	case e.Reason == record.Requeue && from != nil:
		return fmt.Sprintf("The pass was woken by its requeue timer, set for %[2]s by the pass at %[1]s.", s.run.Stamp(from.At), e.Wait)
	case e.Wait > 0:
		return fmt.Sprintf("The pass was woken by an event, after waiting %s for any others.", e.Wait)
	case e.Reason == record.Resync || e.Reason == record.Tick:
		return "The pass was woken by " + e.Reason.Waker() + ", which goes by the clock alone."
	default:
		return "The pass was woken by " + e.Reason.Waker() + "."
	}
}

func (s *story) tellNews(e *record.Event, isSubject bool) string {
	event := "The event “" + s.Subject(e) + "”"
	switch {
	case e.Reason == record.Collected && e.Type == record.Drop:
		return event + " was dropped between " + e.Actor + "'s collector and its queue."
	case e.Reason == record.Collected:
		return event + " came from its collector."
	case e.Type == record.Drop:
		return event + " reached the cache, but was dropped before it reached " + e.Actor + "."
	case e.Type == record.Hold:
		return event + " was held back, for the next to overtake it."
	case e.Type == record.Filter:
		return event + " was handed over, and " + e.Actor + " filtered it out."
	case e.Type == record.Lose && e.Reason == record.Down:
		return event + " was lost, since " + e.Actor + " was down."
	case e.Type == record.Lose && e.Reason == record.Unlisted:
		return event + " was lost, since " + e.Actor + " had yet to list and watch."
	case e.Type == record.Lose:
		return event + " was lost, since the watch was broken."
	case e.Reason == record.Repeated:
		return event + " was handed over a second time."
	case e.Reason == record.Reordered:
		return event + " was handed over out of order, after a later one."
	case e.Reason == record.Listed:
		return event + " came from the list that a restart begins with, which says what exists and not what changed."
	case e.Reason == record.Commanded:
		return e.Actor + " had been told of the edit directly."
	case isSubject || s.Loop.Trusting:
		return event + " was handed to " + e.Actor + "."
	default:
		return ""
	}
}
