package player

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// cue is what the timeline last did, and its latest note.
type cue struct {
	What string `json:"what,omitempty"`
	Note string `json:"note,omitempty"`
}

// firing is one time that a timeline entry fired.
type firing struct {
	at record.Time
	// entry is a place in the timeline, from 0.
	entry int
}

// timeline is the firings of a run, in order.
type timeline struct {
	run     *record.Recording
	firings []firing
	// struck has the lanes in which each happened.
	struck map[firing][]string
}

func newTimeline(r *record.Recording) *timeline {
	t := &timeline{run: r, struck: map[firing][]string{}}
	add := func(f firing, lane string) {
		if f.entry >= 0 && f.entry < len(r.Timeline) && !slices.Contains(t.struck[f], lane) {
			t.struck[f] = append(t.struck[f], lane)
		}
	}
	for i := range r.Lanes {
		l := &r.Lanes[i]
		for entry, f := range l.Firings {
			if f.Count > 0 {
				add(firing{f.First, entry}, l.Name)
			}
		}
		for j := range l.Events {
			add(firing{l.Events[j].At, l.Events[j].Entry - 1}, l.Name)
		}
	}
	t.firings = slices.SortedFunc(maps.Keys(t.struck), func(a, b firing) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.entry, b.entry))
	})
	return t
}

// what words a firing's action, with the lanes that it struck if it spared some. A note alone has none.
func (t *timeline) what(f firing) string {
	// An entry that repeats goes on firing after a lane has stopped keeping every event.
	spared := func(l record.Lane) bool {
		complete := len(l.Events) > 0 && cmp.Or(l.AbridgedFrom, l.Events[len(l.Events)-1].At) > f.at
		return !slices.Contains(t.struck[f], l.Name) && (l.Firings[f.entry].Count <= 1 || complete)
	}
	what := t.run.Timeline[f.entry].What
	if what != "" && slices.ContainsFunc(t.run.Lanes, spared) {
		what += " (" + strings.Join(t.struck[f], ", ") + ")"
	}
	return what
}

func (t *timeline) note(f firing) string { return t.run.Timeline[f.entry].Note }

// cues returns the latest actions and the latest notes at each instant.
func (t *timeline) cues(in instants) track[cue] {
	actions, notes := t.having(t.what), t.having(t.note)
	return sample(in, func(now record.Time) cue {
		actedAt, what := latest(actions, now, t.what, "; ")
		notedAt, note := latest(notes, now, t.note, " ")
		if note != "" && (what == "" || notedAt != actedAt) {
			note = t.run.Stamp(notedAt) + ": " + note
		}
		if what != "" {
			what = t.run.Stamp(actedAt) + ": " + what
		}
		return cue{what, note}
	})
}

func (t *timeline) having(text func(firing) string) []firing {
	return slices.DeleteFunc(slices.Clone(t.firings), func(f firing) bool { return text(f) == "" })
}

// latest joins the texts of the firings at the last instant that has any, up to now.
func latest(firings []firing, now record.Time, text func(firing) string, separator string) (record.Time, string) {
	end := sort.Search(len(firings), func(i int) bool { return firings[i].at > now })
	if end == 0 {
		return 0, ""
	}
	at := firings[end-1].at
	var texts []string
	for _, f := range firings[sort.Search(end, func(i int) bool { return firings[i].at >= at }):end] {
		texts = append(texts, text(f))
	}
	return at, strings.Join(texts, separator)
}

// shown returns the firings that get a mark: the first of each entry, and as many repeats as fit.
func (t *timeline) shown(o Options, limit int) []firing {
	within := slices.DeleteFunc(slices.Clone(t.firings), func(f firing) bool { return f.at < o.From || f.at > o.To })
	seen := map[int]bool{}
	return choose(within, limit, func(f firing) int {
		first := !seen[f.entry]
		seen[f.entry] = true
		return rankFirst(first)
	})
}

// marks returns those of the actions among some firings that struck a lane, or any lane if its name is empty.
func (t *timeline) marks(firings []firing, o Options, lane string) (marks []mark) {
	for _, f := range firings {
		if what := t.what(f); what != "" && (lane == "" || slices.Contains(t.struck[f], lane)) {
			m := mark{Kind: "disturbed", Place: place(f.at, o)}
			if lane == "" {
				m.Title = t.run.Stamp(f.at) + ": " + what
			}
			marks = append(marks, m)
		}
	}
	return marks
}
