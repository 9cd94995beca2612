package player

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

// row is a line of a lane's event list.
type row struct {
	At record.Time `json:"at"`
	// Actor is empty for the lane's own controller, unless that has several processes.
	Actor string `json:"actor,omitempty"`
	Text  string `json:"text"`
	Tone  tone   `json:"tone,omitempty"`
	// turning marks one that is worth a step, though nothing is amiss.
	turning bool
	// misleading marks a real reconciler's stale read, which is a step to itself.
	misleading bool
}

// tone marks a row that is worth stopping for.
type tone string

const (
	scripted tone = "scripted"
	amiss    tone = "amiss"
)

func toneOf(e *record.Event) tone {
	switch {
	case e.Type == record.Action || e.Type == record.Note:
		return scripted
	case e.Type == record.Breach || e.Amiss():
		return amiss
	default:
		return ""
	}
}

// rows returns at most limit of the salient events, and how many that leaves out.
func rows(l *record.Lane, o Options, limit int) (list []row, omitted int) {
	var salient []*record.Event
	for i := range l.Events {
		if e := &l.Events[i]; e.Salient() && e.At >= o.From && e.At <= o.To {
			salient = append(salient, e)
		}
	}
	listed := salient
	if l.Database != nil {
		listed = withoutIdlePasses(l, salient)
	}
	for _, e := range choose(listed, limit, rankEvent) {
		r := row{At: e.At, Text: strings.TrimSpace(l.Describe(e)), Tone: toneOf(e), misleading: l.IsReal() && e.Type == record.Read && e.Read.Stale}
		if (e.Actor != l.Name || len(l.Loop.Copies) > 0) && r.Tone != scripted && e.Type != record.Breach {
			r.Actor = e.Actor
		}
		list = append(list, r)
	}
	return list, len(salient) - len(list)
}

// withoutIdlePasses leaves out the passes that wrote nothing and met no trouble.
// A database's controller polls, and its polls would bury the story.
func withoutIdlePasses(l *record.Lane, events []*record.Event) []*record.Event {
	eventful := map[record.ID]bool{}
	for i := range l.Events {
		if e := &l.Events[i]; e.IsWrite() || e.Amiss() {
			eventful[e.Pass] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(events), func(e *record.Event) bool {
		if e.Type == record.Reconcile {
			return !eventful[e.ID]
		}
		return e.Pass != 0 && !eventful[e.Pass] || e.Type == record.Enqueue && e.Reason == record.Requeue
	})
}

func rankEvent(e *record.Event) int {
	switch {
	case e.Type == record.Breach:
		return 0
	case toneOf(e) == scripted:
		return 1
	case e.Amiss():
		return 2
	case e.Type == record.Change || e.Type == record.Plant:
		return 3
	default:
		return 4
	}
}

// cue is one firing of a timeline entry.
type cue struct {
	At   record.Time `json:"at"`
	What string      `json:"what,omitempty"`
	Note string      `json:"note,omitempty"`
	// Only names the lanes that it struck, unless it struck them all.
	Only  string `json:"only,omitempty"`
	lanes []string
	first bool // of its entry, in some lane
}

// firing identifies a cue. Its entry is a place in the timeline, from 0.
type firing struct {
	at    record.Time
	entry int
}

// cues returns the timeline's firings in order, and whether some are left out.
// They begin with the last note and the last disturbances before From, which still hold.
func cues(r *record.Recording, o Options) (list []cue, thinned bool) {
	all := firings(r)
	var within []firing
	for _, f := range slices.SortedFunc(maps.Keys(all), func(a, b firing) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.entry, b.entry))
	}) {
		if f.at < o.From {
			within = slices.DeleteFunc(within, func(g firing) bool { return all[f].outdates(all[g]) })
		}
		if f.at <= o.To {
			within = append(within, f)
		}
	}
	for _, f := range choose(within, maxCues, func(f firing) int { return rankFirst(all[f].first) }) {
		c := all[f]
		if slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return !slices.Contains(c.lanes, l.Name) && spared(&l, f) }) {
			c.Only = strings.Join(c.lanes, ", ")
		}
		list = append(list, c)
	}
	return list, len(list) < len(within)
}

// outdates reports whether c takes the place on the page of all that an earlier cue says.
func (c cue) outdates(old cue) bool {
	return c.At > old.At && (c.What != "" || old.What == "") && (c.Note != "" || old.Note == "")
}

// spared reports whether a lane with no record of a firing did escape it. An
// entry that repeats goes on firing after the lane's recording is full.
func spared(l *record.Lane, f firing) bool {
	return l.Firings[f.entry].Count <= 1 || len(l.Events) > 0 && cmp.Or(l.AbridgedFrom, l.Events[len(l.Events)-1].At) > f.at
}

func firings(r *record.Recording) map[firing]cue {
	all := map[firing]cue{}
	add := func(f firing, lane string, first bool) {
		if f.entry < 0 || f.entry >= len(r.Timeline) {
			return
		}
		c := all[f]
		c.At, c.What, c.Note, c.first = f.at, r.Timeline[f.entry].What, r.Timeline[f.entry].Note, c.first || first
		if !slices.Contains(c.lanes, lane) {
			c.lanes = append(c.lanes, lane)
		}
		all[f] = c
	}
	for i := range r.Lanes {
		l := &r.Lanes[i]
		for entry, f := range l.Firings {
			if f.Count > 0 {
				add(firing{f.First, entry}, l.Name, true)
			}
		}
		for j := range l.Events {
			add(firing{l.Events[j].At, l.Events[j].Entry - 1}, l.Name, false)
		}
	}
	return all
}

func rankFirst(first bool) int {
	if first {
		return 0
	}
	return 1
}

// burst is how long a run of changes may last and be one step. It holds a pass
// and its writes, which a presenter would not want to click through one by one.
const burst = record.Time(50 * time.Millisecond)

// weight is why a moment might be a step. A greater one outranks a lesser.
type weight int

const (
	changed weight = iota + 1 // a card changes
	notable                   // an event goes amiss, or the run takes a turn
	cued                      // a step to itself, so that cause shows before effect
	vital                     // likewise, and the last to be thinned away
)

func (s *show) moments() map[record.Time]weight {
	moments := map[record.Time]weight{}
	add := func(t record.Time, w weight) {
		if t > s.From && t < s.To {
			moments[t] = max(moments[t], w)
		}
	}
	for _, c := range s.Cues {
		if add(c.At, cued); c.first {
			add(c.At, vital)
		}
	}
	for _, l := range s.Lanes {
		add(l.End, vital)
		for _, v := range l.Violations {
			add(v.At, vital)
		}
		for _, f := range l.Frames {
			add(f.At, changed)
		}
		for _, r := range l.Rows {
			if r.misleading {
				add(r.At, cued)
			} else if r.Tone != "" || r.turning {
				add(r.At, notable)
			}
		}
	}
	return moments
}

// steps returns From, at most limit moments worth seeing, and To; and whether
// there were more.
func (s *show) steps(limit int) (times []record.Time, thinned bool) {
	type step struct {
		at     record.Time
		weight weight
	}
	var all []step
	var began record.Time
	moments := s.moments()
	for _, t := range slices.Sorted(maps.Keys(moments)) {
		w, last := moments[t], len(all)-1
		if last >= 0 && all[last].weight < cued && t-began <= min(burst, (s.To-s.From)/100) && !s.cuedAt(t) {
			all[last] = step{t, max(w, all[last].weight)}
		} else {
			all, began = append(all, step{t, w}), t
		}
	}
	// Cues and changes share a rank: a timeline that repeats would otherwise take
	// every step, and none would show what came of it.
	kept := choose(all, limit, func(p step) int { return rankFirst(p.weight == vital) })
	times = []record.Time{s.From}
	for _, p := range kept {
		if p.weight > changed || s.differs(times[len(times)-1], p.at) {
			times = append(times, p.at)
		}
	}
	return append(times, s.To), len(kept) < len(all)
}

func (s *show) cuedAt(t record.Time) bool {
	return slices.ContainsFunc(s.Cues, func(c cue) bool { return c.At == t })
}

func (s *show) differs(a, b record.Time) bool {
	return slices.ContainsFunc(s.Lanes, func(l lane) bool { return !frameAt(l.Frames, a).looksLike(frameAt(l.Frames, b)) })
}
