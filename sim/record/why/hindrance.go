package why

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// hindrance is all the times that clients waited for one thing.
type hindrance struct {
	// Wait is the first of them, cut to the time that was asked about.
	record.Wait
	lasted record.Time
	// cost is the seconds that it added to the downtime.
	cost float64
}

// hindrances returns what clients waited for in a time, beyond what any restart
// or failover has them wait for. The costliest is first.
func (s *story) hindrances(from, to record.Time) []hindrance {
	var all []hindrance
	for _, w := range s.Database.Waits {
		if w.From, w.To = max(w.From, from), min(w.To, to, s.End); w.Routine || w.To <= w.From {
			continue
		}
		i := slices.IndexFunc(all, func(h hindrance) bool { return h.For == w.For && h.Share == w.Share })
		if i < 0 {
			i, all = len(all), append(all, hindrance{Wait: w})
		}
		all[i].lasted += w.To - w.From
		all[i].cost += w.Share * (w.To - w.From).Seconds()
	}
	slices.SortStableFunc(all, func(a, b hindrance) int { return cmp.Compare(b.cost, a.cost) })
	return all
}

func waiters(w record.Wait) string {
	if w.Share == 1 {
		return "the clients"
	}
	return record.Number(100*w.Share) + "% of the clients"
}

func (h hindrance) String() string {
	return fmt.Sprintf("%s waited %s for %s", waiters(h.Wait), h.lasted, h.For)
}

// mainHindrance returns what cost the most in an outage, if that is a good part of it.
func (s *story) mainHindrance(o record.Downtime) (hindrance, bool) {
	if all := s.hindrances(o.From, o.To); all != nil && all[0].lasted >= (min(o.To, s.End)-o.From)/4 {
		return all[0], true
	}
	return hindrance{}, false
}

// mainShortage returns what kept only some clients out, if it cost more than any outage did.
func (s *story) mainShortage() (hindrance, bool) {
	longest := s.longestOutage()
	for _, h := range s.hindrances(0, s.End) {
		if h.Share < 1 && h.cost > (min(longest.To, s.End)-longest.From).Seconds() {
			return h, true
		}
	}
	return hindrance{}, false
}

// lastWait returns what clients are waiting for at the end, or nil.
func (s *story) lastWait() *record.Wait {
	for i, w := range s.Database.Waits {
		if w.From <= s.End && s.End < w.To {
			return &s.Database.Waits[i]
		}
	}
	return nil
}

// whyWaiting says what keeps clients from committing at the end, or returns "".
func (s *story) whyWaiting() string {
	if w := s.lastWait(); w != nil {
		return fmt.Sprintf("since %s %s have waited for %s", s.run.When(w.From), waiters(*w), w.For)
	}
	return ""
}

// otherDowntime lists the hindrances for a story that is about something else,
// unless they are a small part of the downtime.
func (s *story) otherDowntime() []Explanation {
	const most = 5
	down := s.metric("downtime")
	all := slices.DeleteFunc(s.hindrances(0, s.End), func(h hindrance) bool { return h.cost < down/20 })
	if len(all) == 0 {
		return nil
	}
	all = all[:min(len(all), most)]
	slices.SortStableFunc(all, func(a, b hindrance) int { return cmp.Compare(a.From, b.From) })
	links := make([]Link, len(all))
	for i, h := range all {
		links[i] = Link{At: h.From, Text: fmt.Sprintf("From here on, %s.", h)}
	}
	return []Explanation{{fmt.Sprintf("What added to the %s of downtime?", record.FromSeconds(down)), links}}
}
