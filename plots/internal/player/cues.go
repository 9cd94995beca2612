package player

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// cue is the timeline's latest action and latest note.
type cue struct {
	What string `json:"what,omitempty"`
	Note string `json:"note,omitempty"`
}

// timeline is the firings of a run, in order.
type timeline struct {
	run     *record.Recording
	firings []signal.Firing
	// affectedLanes lists the lanes in which each firing happened.
	affectedLanes map[signal.Firing][]string
}

func newTimeline(r *record.Recording, lanes []*record.Lane) *timeline {
	firings, affectedLanes := signal.Firings(r, lanes)
	return &timeline{r, firings, affectedLanes}
}

// what describes a firing's action, and lists its lanes if it did not affect them all. It returns "" for an entry
// that is only a note.
func (t *timeline) what(f signal.Firing) string {
	// An entry that repeats goes on firing after a lane has stopped keeping every event.
	spared := func(l record.Lane) bool {
		complete := len(l.Events) > 0 && cmp.Or(l.AbridgedFrom, l.Events[len(l.Events)-1].At) > f.At
		return !slices.Contains(t.affectedLanes[f], l.Name) && (l.Firings[f.Entry].Count <= 1 || complete)
	}
	what := t.run.Timeline[f.Entry].What
	if what != "" && slices.ContainsFunc(t.run.Lanes, spared) {
		what += " (" + strings.Join(t.affectedLanes[f], ", ") + ")"
	}
	return what
}

func (t *timeline) note(f signal.Firing) string { return t.run.Timeline[f.Entry].Note }

// cues returns the latest actions and the latest notes at each instant.
func (t *timeline) cues(in instants) track[cue] {
	actions, notes := t.having(t.what), t.having(t.note)
	return sample(everyInstant(in), func(now record.Time) cue {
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

func (t *timeline) having(text func(signal.Firing) string) []signal.Firing {
	return slices.DeleteFunc(slices.Clone(t.firings), func(f signal.Firing) bool { return text(f) == "" })
}

// latest joins the texts of the firings at the last instant that has any, up to now.
func latest(firings []signal.Firing, now record.Time, text func(signal.Firing) string, separator string) (record.Time, string) {
	end := sort.Search(len(firings), func(i int) bool { return firings[i].At > now })
	if end == 0 {
		return 0, ""
	}
	at := firings[end-1].At
	var texts []string
	for _, f := range firings[sort.Search(end, func(i int) bool { return firings[i].At >= at }):end] {
		texts = append(texts, text(f))
	}
	return at, strings.Join(texts, separator)
}

// shown returns the firings that get a mark: the first of each entry, and as many repeats as fit.
func (t *timeline) shown(o Options, limit int) []signal.Firing {
	within := slices.DeleteFunc(slices.Clone(t.firings), func(f signal.Firing) bool { return f.At < o.From || f.At > o.To })
	seen := map[int]bool{}
	return choose(within, limit, func(f signal.Firing) int {
		first := !seen[f.Entry]
		seen[f.Entry] = true
		return rankFirst(first)
	})
}

// marks returns a mark for each firing that has an action and affected the lane. If lane is empty, it covers all
// lanes.
func (t *timeline) marks(firings []signal.Firing, o Options, lane string) (marks []mark) {
	for _, f := range firings {
		if what := t.what(f); what != "" && (lane == "" || slices.Contains(t.affectedLanes[f], lane)) {
			m := mark{Kind: "disturbed", Place: place(f.At, o)}
			if lane == "" {
				m.Title = t.run.Stamp(f.At) + ": " + what
			}
			marks = append(marks, m)
		}
	}
	return marks
}
