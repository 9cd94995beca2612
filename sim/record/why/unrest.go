package why

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// hotLoop finds a controller whose write leads to the next of the same, with nothing
// from the timeline in between.
func (s *story) hotLoop() *finding {
	if !slices.Contains(s.Broken(), record.GoesQuiet) || s.metric("doubleCreates") > 0 {
		return nil
	}
	late := s.during(gap{from: s.End - s.End/4, to: s.End})
	if n := len(s.Events); len(late) == 0 && n > 0 { // it has filled its recording
		late = s.Events[n-min(n, 1000):]
	}
	wrote := func(e *record.Event) bool { return s.own(record.Change)(e) && s.passOf(e) != nil }
	write := cmp.Or(last(late, func(e *record.Event) bool { return wrote(e) && s.moves[e.Version] != nil }), last(late, wrote))
	if write == nil {
		return nil
	}
	before := s.earlierAlike(write)
	if before == nil || s.earlierAlike(before) == nil {
		return nil
	}
	cause := fmt.Sprintf("each write of its own (%s) woke the next, %s later", write.Text, write.At-before.At)
	if s.moves[write.Version] != nil {
		cause = fmt.Sprintf("every %s it replaced a Pod, and then found the new one wrong too", write.At-before.At)
	}
	summary := record.Summary{Outcome: fmt.Sprintf("never went quiet, in %s passes", record.Number(s.metric("reconciles"))), Cause: cause}
	return &finding{summary, func() []Explanation {
		links := s.chain(write)
		if i := slices.IndexFunc(links, func(k Link) bool { return k.Event == before.ID }); i >= 0 {
			links = links[:i+1]
		}
		return []Explanation{{"Why does it never go quiet?", append(links, s.link(before, "That was the same write, a round earlier. Nothing else is needed to keep it going."))}}
	}}
}

// earlierAlike returns the same author's last write of that sort among an event's causes, or nil.
func (s *story) earlierAlike(write *record.Event) *record.Event {
	for e := s.Event(write.Cause); e != nil; e = s.Event(e.Cause) {
		if e.Type == record.Change && e.Actor == write.Actor && e.Kind == write.Kind && e.Verb == write.Verb {
			return e
		}
	}
	return nil
}

// misreported tells of a status that counts the ready Pods.
func (s *story) misreported() *finding {
	said, truth := s.run.Series(s.Lane, record.Reported), s.run.Series(s.Lane, "ready")
	if said == nil || s.charted != record.Reported && said.At(s.End) == truth.At(s.End) {
		return nil
	}
	var worst record.Stretch
	for _, wrong := range record.Stretches(s.End, func(t record.Time) bool { return said.At(t) != truth.At(t) }, said, truth) {
		if wrong.To-wrong.From > worst.To-worst.From {
			worst = wrong
		}
	}
	work := passes(int(s.metric("reconciles")))
	f := &finding{record.Summary{Outcome: "kept its status true, with " + work}, func() []Explanation { return nil }}
	if worst.To-worst.From < record.Late {
		return f
	}
	if f.Outcome = fmt.Sprintf("its status was wrong for %s, with %s", record.FromSeconds(s.metric("misreported")), work); worst.To == s.End {
		f.Outcome = fmt.Sprintf("its status says %s ready, and %s are", record.Number(said.At(s.End)), record.Number(truth.At(s.End)))
	}
	events := s.during(gap{from: worst.From, to: worst.To})
	missed := first(events, func(e *record.Event) bool {
		return s.Owns(e.Actor) && (e.Type == record.Filter || e.Type == record.Drop || e.Type == record.Lose) && e.Reason != record.Synced
	})
	if missed == nil {
		return f
	}
	f.Cause = fmt.Sprintf("the event “%s” at %s never reached it", s.Subject(missed), s.run.When(missed.At))
	if missed.Type == record.Filter {
		f.Cause = fmt.Sprintf("its predicate refused “%s” at %s", s.Subject(missed), s.run.When(missed.At))
	}
	replay := first(events, func(e *record.Event) bool {
		return s.Owns(e.Actor) && e.Type == record.Filter && e.Reason == record.Synced
	})
	if replay != nil {
		f.Cause += ", and then each resync of its informers"
	}
	f.explain = func() []Explanation {
		links := []Link{s.link(missed, s.tellNews(missed, true))}
		if change := s.Ancestor(missed, record.Change); change != nil {
			links = append([]Link{s.link(change, s.tellChange(change))}, links...)
		}
		if replay != nil {
			links = append(links, s.link(replay, "Its informer replayed the cache, as updates with no change of generation, and it filtered those out too."))
		}
		end := Link{At: worst.To, Text: "The status was still wrong at the end."}
		if pass := last(events, s.own(record.Reconcile)); worst.To < s.End && pass != nil && s.Event(pass.Cause) != nil {
			end.Text = "The status was put right by a pass that was woken by " + s.Event(pass.Cause).Reason.Waker() + "."
		}
		return []Explanation{{fmt.Sprintf("Why was the status wrong from %s to %s?", s.run.Stamp(worst.From), s.run.Stamp(worst.To)), append(links, end)}}
	}
	return f
}
