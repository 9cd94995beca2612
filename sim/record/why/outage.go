package why

import (
	"cmp"
	"fmt"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// whyShutOut says what keeps clients from a database that is as its spec asks.
func (s *story) whyShutOut() string {
	if cuts := s.PartitionsAt(s.End); len(cuts) > 0 {
		return cuts[len(cuts)-1].Text
	}
	return cmp.Or(s.whyWaiting(), "they have yet to reconnect")
}

func (s *story) longestOutage() (longest record.Downtime) {
	for _, o := range s.Database.Outages {
		if min(o.To, s.End)-o.From >= min(longest.To, s.End)-longest.From {
			longest = o
		}
	}
	return longest
}

// mistakenRestart tells of a failover away from a primary that the controller
// had itself restarted, or returns "".
func (s *story) mistakenRestart(o record.Downtime) string {
	restart := s.Ancestor(s.Event(o.Began), record.Call)
	if restart == nil || !isCommand("restart")(restart) || o.Phases() == nil {
		return ""
	}
	return fmt.Sprintf("at %s %s restarted %s, and then took that for a failure", s.run.When(restart.At), s.who(restart), restart.Name)
}

func (s *story) whyFalseAlarm() string {
	for _, o := range s.Database.Outages {
		if call := s.Ancestor(s.Event(o.Began), record.Call); call != nil && o.Phases() != nil && s.mistakenRestart(o) == "" {
			return fmt.Sprintf("at %s it replaced a primary that was well, and only out of its sight", s.run.When(o.From))
		}
	}
	return "it replaced a primary that was well, and only out of its sight"
}

func (s *story) whyDown(o record.Downtime) string {
	course := s.course(o)
	switch h, ok := s.mainHindrance(o); {
	case !ok || h.lasted == o.Hung: // which is a phase already
		return course
	case course == "":
		return h.String()
	default:
		return course + ", and " + h.String()
	}
}

// course divides an outage into its phases or, if it has none, says how it began.
func (s *story) course(o record.Downtime) string {
	which := "the outage at " + s.run.When(o.From)
	if len(s.Database.Outages) > 1 {
		which = fmt.Sprintf("the longest of %d outages, at %s,", len(s.Database.Outages), s.run.When(o.From))
	}
	if phases := o.Phases(); phases != nil {
		var parts []string
		for _, p := range phases {
			if p.To > p.From {
				parts = append(parts, fmt.Sprintf("%s %s", p.To-p.From, p.Name))
			}
		}
		return which + " was " + decl.And(parts)
	}
	for e := s.Event(o.Began); e != nil; e = s.Event(e.Cause) {
		switch {
		case isCommand("")(e):
			return fmt.Sprintf("%s began as %s told %s to %s", which, s.who(e), e.Name, e.Verb)
		case e.Type == record.Action:
			return fmt.Sprintf("%s followed “%s”", which, e.Text)
		}
	}
	return ""
}
