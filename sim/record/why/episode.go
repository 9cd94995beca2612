package why

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// episode is the story of a loop above the Pods' own: a rollout, a sync, a backup
// schedule or a cluster's children.
type episode struct {
	record.Summary
	// open means that it is still not as it should be.
	open     bool
	question string
	// over, unless zero, is when the part of it that is told ended.
	over record.Time
	// tells picks the events that it is told by.
	tells func(*record.Event) bool
}

func (s *story) episodes() []*episode {
	return slices.DeleteFunc([]*episode{s.backups(), s.access(), s.syncing(), s.outOfBounds(), s.rollout()}, func(e *episode) bool { return e == nil })
}

// otherLoop returns the episode that a lane is best summed up by, or nil if
// something else went worse.
func (s *story) otherLoop() *episode {
	grave := func(name string) bool {
		return name != record.Converges && name != record.GoesQuiet && name != record.WithinBounds
	}
	all := s.episodes()
	if len(all) == 0 || slices.ContainsFunc(s.Broken(), grave) {
		return nil
	}
	if i := slices.IndexFunc(all, func(e *episode) bool { return e.Failed }); i >= 0 {
		return all[i]
	}
	if len(s.Violations) > 0 || s.metric("failovers") > 0 || s.metric("downtime") > 0 {
		return nil
	}
	return all[0]
}

// openLoop returns an episode that is under way, or nil.
func (s *story) openLoop() *episode {
	all := s.episodes()
	if i := slices.IndexFunc(all, func(e *episode) bool { return e.open }); i >= 0 {
		return all[i]
	}
	return nil
}

// recount gives an episode's events in order, with the timeline's, and leaves out the middle of a long one.
func (s *story) recount(x *episode) []Explanation {
	const head, tail = 10, 8
	var links []Link
	for i := range s.Events {
		switch e := &s.Events[i]; {
		case x.over > 0 && e.At > x.over:
		case e.Type == record.Action:
			links = append(links, s.link(e, "In the timeline: "+e.Text+"."))
		case e.Type != record.Crash && e.Type != record.Drop && !x.tells(e):
		case e.Type == record.Remark:
			links = append(links, s.link(e, e.Actor+" "+e.Text+"."))
		case e.Type == record.Done:
			links = append(links, s.link(e, fmt.Sprintf("A pass of %s failed: %s.", e.Actor, e.Error)))
		default:
			links = append(links, s.link(e, s.tell(e, true)))
		}
	}
	links = withoutRepeats(links)
	links = withoutMiddle(links, head, tail, "%d steps are left out; `loopsim run --trace` has them.")
	return []Explanation{{x.question, append(links, Link{At: s.End, Text: "In short: " + x.String() + "."})}}
}

// withoutRepeats folds each run of one sentence into its first.
func withoutRepeats(links []Link) (kept []Link) {
	for i, n := 0, 1; i < len(links); i, n = i+n, 1 {
		for i+n < len(links) && links[i+n].Text == links[i].Text {
			n++
		}
		if kept = append(kept, links[i]); n > 1 {
			kept[len(kept)-1].Text += fmt.Sprintf(" That happened %s in a row.", times(n))
		}
	}
	return kept
}

// about matches the remarks and plant events with some reasons.
func about(reasons ...record.Reason) func(*record.Event) bool {
	return func(e *record.Event) bool {
		return (e.Type == record.Remark || e.Type == record.Plant) && slices.Contains(reasons, e.Reason)
	}
}

// isSpecChange reports whether an event changes the spec of an object of a kind.
func isSpecChange(e *record.Event, kind string) bool {
	return e.Type == record.Change && e.Kind == kind && (e.Verb != record.Modified || strings.Contains(e.Text, "→") && !strings.HasPrefix(e.Text, "status"))
}

// spell is a stretch of time in which a topic stood amiss.
type spell struct {
	record.Stretch
	// text is how it stood last, and open means that it still does.
	text string
	open bool
}

func (s *story) spells(topic string, amiss func(record.Standing) bool) (all []spell) {
	for _, st := range s.Standings {
		n := len(all)
		switch within := n > 0 && all[n-1].open; {
		case st.Topic != topic || st.At > s.End:
		case amiss(st) && within:
			all[n-1].text = st.Text
		case amiss(st):
			all = append(all, spell{record.Stretch{From: st.At, To: s.End}, st.Text, true})
		case within:
			all[n-1].To, all[n-1].open = st.At, false
		}
	}
	return all
}

func isBad(st record.Standing) bool { return st.Bad }

// worst returns the spell that is open, or else the longest.
func worst(spells []spell) spell {
	if last := spells[len(spells)-1]; last.open {
		return last
	}
	return slices.MaxFunc(spells, func(a, b spell) int { return int((a.To - a.From) - (b.To - b.From)) })
}

func (s *story) within(p spell) []record.Event { return s.during(gap{from: p.From, to: p.To}) }

// hindrance says what kept a controller from its work for the most of a spell, or returns "".
func (s *story) hindrance(p spell) string {
	halt := last(s.during(gap{to: p.To}), func(e *record.Event) bool { return e.Type == record.Crash || e.Type == record.Pause })
	if halt != nil && halt.Wait >= max(p.From+(p.To-p.From)/2-halt.At, 0) && halt.At < p.From+(p.To-p.From)/2 {
		return fmt.Sprintf("%s was %s from %s", halt.Actor, map[record.Type]string{record.Crash: "down", record.Pause: "paused"}[halt.Type], s.run.When(halt.At))
	}
	if failed := last(s.within(p), hasFailed); failed != nil {
		return fmt.Sprintf("a pass of %s failed %s, the last with %s", failed.Actor, times(count(s.within(p), hasFailed)), failed.Error)
	}
	if drop := first(s.within(p), func(e *record.Event) bool { return e.Type == record.Drop }); drop != nil {
		return fmt.Sprintf("the event of %s at %s never reached %s", drop.Name, s.run.When(drop.At), drop.Actor)
	}
	return ""
}

// hasFailed passes over the Conflicts that a stale cache makes routine.
func hasFailed(e *record.Event) bool {
	return e.Type == record.Done && e.Error != "" && e.Error != "Conflict" && e.Error != "AlreadyExists"
}
