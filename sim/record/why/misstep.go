package why

import (
	"cmp"
	"fmt"
	"math"

	"github.com/loopsim/loopsim/sim/record"
)

// misstep returns a controller's first write, from a time on, that took the
// count further from the setpoint, or nil.
func (s *story) misstep(from record.Time) *record.Event {
	for i := s.actuated.Index(from-1) + 1; i < len(s.actuated); i++ {
		p, before := s.actuated[i], s.actuated[i-1]
		want := s.setpoint.At(p.At)
		if e := s.Event(p.Cause); e != nil && math.Abs(p.Value-want) > math.Abs(before.Value-want) && s.passOf(e) != nil {
			return e
		}
	}
	return nil
}

// whyMisstep says what misled the pass that made a write.
func (s *story) whyMisstep(write *record.Event) string {
	pass := s.passOf(write)
	who := s.who(pass)
	if misled := cmp.Or(s.sleptThrough(write), s.misled(write)); misled != "" {
		return misled
	}
	if wake := s.Event(pass.Cause); wake != nil && wake.Type == record.Deliver {
		return cmp.Or(s.obstacle(gap{to: write.At}), s.misledBefore(), s.overtaken(pass, write, who))
	}
	switch read := s.countIn(pass); {
	case read == nil:
		return s.overtaken(pass, write, who)
	case read.Reason == record.FromSensor:
		counted, existed := fmt.Sprintf("%s counted %s %s", who, record.Number(read.Read.Value), read.Name), s.actuated.At(read.At)
		switch {
		case read.Read.Age >= record.Late:
			return fmt.Sprintf("%s in a sample %s old, while %s Pods existed", counted, read.Read.Age, record.Number(existed))
		case existed > read.Read.Truth:
			return fmt.Sprintf("%s, and ignored the other %s", counted, record.Number(existed-read.Read.Truth))
		default:
			return fmt.Sprintf("%s, when the truth was %s", counted, record.Number(read.Read.Truth))
		}
	case read.Read.Stale && read.Read.Value != read.Read.Truth:
		return fmt.Sprintf("%s %scounted %s in %s, while the store held %s",
			who, cmp.Or(s.lostReply(pass), s.heldBack(pass)), record.Number(read.Read.Value), s.staleCache(read), record.Number(read.Read.Truth))
	default:
		return s.overtaken(pass, write, who)
	}
}

// misledBefore explains the first wrong write of a controller that never counts. It is off by
// that much ever after, though an edit may hide it for a moment.
func (s *story) misledBefore() string {
	if write := s.misstep(1); write != nil && s.Loop.Trusting {
		return s.misled(write)
	}
	return ""
}

// staleCache says what was the matter with the cache that a read was from.
func (s *story) staleCache(read *record.Event) string {
	onWatch := func(e *record.Event) bool {
		return (e.Type == record.Cache || e.Type == record.WatchStop) && e.Actor == read.Actor && e.Kind == read.Kind
	}
	previous, next := last(s.Events[:read.ID], onWatch), first(s.Events[read.ID:], onWatch)
	switch {
	case previous != nil && previous.Type == record.WatchStop:
		return fmt.Sprintf("a cache that had heard nothing since its watch stopped at %s", s.run.When(previous.At))
	case next != nil && next.Type == record.Cache:
		// The lag is how long a change takes to arrive, and not how long the
		// oldest has been on its way so far.
		return fmt.Sprintf("a cache %s behind", max(next.Wait, read.Read.Age))
	case previous != nil:
		return fmt.Sprintf("a cache %s behind", max(previous.Wait, read.Read.Age))
	default:
		return fmt.Sprintf("a cache %s behind", read.Read.Age)
	}
}

// lostReply mentions a write that landed unknown to its author, in the pass
// before this one.
func (s *story) lostReply(pass *record.Event) string {
	reply := last(s.Events[:pass.ID], func(e *record.Event) bool { return e.Type == record.Reply && e.Actor == pass.Actor })
	if reply == nil || reply.Reason != record.ReplyLost {
		return ""
	}
	return fmt.Sprintf("was not told that its %s had landed, and then ", reply.Verb)
}

// heldBack mentions the passes before this one that saw the same stale gap and
// left it alone, if there were any.
func (s *story) heldBack(pass *record.Event) string {
	before := s.Events[:pass.ID-1]
	wrote := last(before, func(e *record.Event) bool {
		return e.Type == record.Change && e.Actor == pass.Actor && s.moves[e.Version] != nil
	})
	if wrote == nil || s.idleOnStale(before[wrote.ID:], pass.Actor) == 0 {
		return ""
	}
	return fmt.Sprintf("held back for %s, and then ", pass.At-wrote.At)
}

// overtaken explains a write that was right when its pass read, by what changed since.
func (s *story) overtaken(pass, write *record.Event, who string) string {
	if removal := s.removedLater(pass, write); removal != nil {
		return fmt.Sprintf("%s created %s first, and only then deleted %s", who, write.Name, removal.Name)
	}
	if rival := last(s.Events[:write.ID], func(e *record.Event) bool {
		return e.Type == record.Change && e.Actor != pass.Actor && (s.moves[e.Version] != nil || s.edits[e.Version] != nil)
	}); rival != nil && s.passOf(rival) != nil {
		return fmt.Sprintf("%s and %s both closed the same gap", who, rival.Actor)
	} else if rival != nil && s.edits[rival.Version] != nil && len(s.edits) > 2 {
		return s.busyWork(who)
	} else if rival != nil && !s.counted(pass, rival) {
		return fmt.Sprintf("%s was acting on what it knew before %s", who, s.noun(rival))
	}
	return fmt.Sprintf("%s moved the count the wrong way at %s", who, s.run.When(write.At))
}

// removedLater returns the deletion, later in the same pass, that would have made room for a create.
func (s *story) removedLater(pass, create *record.Event) *record.Event {
	if s.Event(create.Cause).Verb != "create" {
		return nil
	}
	return first(s.steps(pass), func(e *record.Event) bool {
		return e.ID > create.ID && e.Type == record.Change && s.moves[e.Version] != nil && s.passOf(e) == pass && s.Event(e.Cause).Verb == "delete"
	})
}

// counted reports whether a pass had a move of the count in what it counted.
func (s *story) counted(pass, change *record.Event) bool {
	read := s.countIn(pass)
	return s.moves[change.Version] != nil && read != nil && change.At < pass.At && read.Read.Value == read.Read.Truth
}

// busyWork sets the work that a run of updates caused beside their number.
func (s *story) busyWork(who string) string {
	passes := map[*record.Event]bool{}
	for _, move := range s.moves {
		if pass := s.passOf(move); pass != nil {
			passes[pass] = true
		}
	}
	if len(passes) >= len(s.edits) {
		return fmt.Sprintf("%s carried out each of the %d updates, even those already overruled", who, len(s.edits))
	}
	return fmt.Sprintf("%s merged the %d updates into %s", who, len(s.edits), record.Plural(len(passes), "change"))
}

// misled explains a wrong write that came of false news, or returns "".
func (s *story) misled(write *record.Event) string {
	pass := s.passOf(write)
	list := last(s.Events[:pass.ID], func(e *record.Event) bool { return e.Type == record.WatchOn && e.Actor == pass.Actor })
	if list != nil && list.Wait > 0 && pass.At <= list.At+list.Wait {
		return fmt.Sprintf("%s restarted at %s on an API server %s behind, and acted on the past", s.who(pass), s.run.When(list.At), list.Wait)
	}
	delivery := s.Event(pass.Cause)
	if delivery == nil || delivery.Type != record.Deliver {
		return ""
	}
	switch change := s.Ancestor(delivery, record.Change); {
	case delivery.Reason == record.Listed:
		return fmt.Sprintf("at its restart %s took all that existed for new, and acted on it again", s.who(pass))
	case delivery.Reason == record.Repeated && change != nil:
		return fmt.Sprintf("%s arrived twice, and %s acted on both", s.noun(change), s.who(pass))
	default:
		return ""
	}
}
