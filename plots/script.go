package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// rank is how much a step is wanted, when there are more steps than rows.
type rank int

// The ranks, from the least. From story up they follow the weights of the diagnosis's moments.
const (
	// idle steps are shown only if there are next to no others.
	idle rank = iota
	// repeated steps are like several that are shown.
	repeated
	// scenery is what others write in the meantime.
	scenery
	// story is the movements and the incidents, and what led to them. They share a rank, so that they are shown as one unbroken run.
	story
)

// rankOf leaves a rank between each two weights, for the details of the higher.
func rankOf(w diagnosis.Weight) rank {
	return story + 2*rank(max(w, diagnosis.Incident)-diagnosis.Incident)
}

// adjust returns an event's rank, given what sort of event it is. A controller's commands are
// not left out for the sake of what it asked, heard or reported on the way.
func (c *chart) adjust(e *record.Event, r rank) rank {
	change := c.changes[e.ID]
	heard := c.Ancestor(e, record.Change)
	switch {
	case e.Type == record.Call && e.Peer != "" && e.IsWrite():
		if r == rankOf(diagnosis.Step) {
			return r + 1
		}
		if c.Owns(e.Actor) {
			return max(r, rankOf(diagnosis.Disturbance))
		}
		return r
	case r != rankOf(diagnosis.Step):
		return r
	case e.Type == record.Read && e.Peer != "", change != nil && change.StatusOnly, e.Type == record.Change && (e.StatusOnly || !e.Notable && e.Actor != record.User),
		e.Type == record.Sample, e.Type == record.Plant && !e.Notable, e.Type == record.Read && e.Reason == record.FromServer && e.Signal == "",
		(e.Type == record.Cache || e.Type == record.Deliver) && e.Wait < record.Late && !c.isMangled(e) && (heard == nil || heard.Actor != record.User):
		return rankOf(diagnosis.Disturbance) - 1
	default:
		return r
	}
}

func (c *chart) isMangled(e *record.Event) bool {
	return e.IsAnomaly() || slices.ContainsFunc(c.fates[e.ID], (*record.Event).IsAnomaly)
}

// ranks returns those of the events that the diagnosis points to, and a step for each of its moments that is no event.
func (c *chart) ranks() (ranks map[record.ID]rank, extra []*step) {
	const mostGrounded, mostLesser = 400, 12
	d, grounded := c.diagnosis(c.Lane), 0
	ranks = map[record.ID]rank{}
	raise := func(e *record.Event, to rank) {
		id := c.carrier(e).ID
		ranks[id] = max(ranks[id], to)
	}
	// Where lesser findings come by the dozen, they are the ordinary course of the run.
	moments, lesser := d.Moments(), diagnosis.Minor
	if len(d.Findings) > mostLesser {
		lesser = diagnosis.Incident
	}
	extra = c.outageRemarks(lesser)
	edges := map[record.Time]bool{}
	for _, x := range c.outages(c.Lane) {
		edges[x.From], edges[x.To] = true, true
	}
	// Each write on the way to the worst finding's peak is a step toward it.
	var rise stretch
	if worst := d.Worst(); worst != nil {
		peak, _ := worst.Landmark(record.Peak)
		rise = stretch{From: worst.From, To: peak.At}
	}
	for _, m := range moments {
		e := c.Event(m.Event)
		if m.Weight == diagnosis.Minor {
			m.Weight = lesser
		}
		if m.Weight < diagnosis.Step && e != nil && e.Type == record.Change && c.changes[e.Cause] == e && rise.From <= m.At && m.At <= rise.To {
			m.Weight = diagnosis.Step
		}
		switch {
		case !c.includes(m.At):
		case e != nil:
			raise(e, rankOf(m.Weight))
			grounded++
			if grounded > mostGrounded {
				continue
			}
			for _, ground := range d.DirectCauses(e) {
				most := diagnosis.Step
				if change := c.Ancestor(ground, record.Change); ground.Reconcile == 0 && change != nil && c.Owns(change.Actor) && ground.Wait < record.Late {
					most = diagnosis.Incident // to hear of its own write, on time, is no news
				}
				raise(ground, rankOf(min(m.Weight, most)))
			}
		case m.Weight == diagnosis.Climax && m.At != rise.To: // the caption says the same
		case m.Weight == diagnosis.Step && m.At < rise.To: // on the way to a peak, what it did matters and not what it waited for
		case m.Weight >= diagnosis.Step && !edges[m.At]:
			extra = append(extra, remark(m.At, strings.TrimSuffix(m.Text, "."), rankOf(min(m.Weight, diagnosis.Step)), false))
		}
	}
	return ranks, slices.DeleteFunc(extra, func(s *step) bool { return !c.includes(s.first().At) })
}

// outageRemarks returns a step for each end of an outage, unless a part has said that it begins. Any but the worst finding has a lesser weight.
func (c *chart) outageRemarks(lesser diagnosis.Weight) (steps []*step) {
	for _, f := range c.outages(c.Lane) {
		to := rankOf(lesser)
		if f == c.diagnosis(c.Lane).Worst() {
			to = rankOf(diagnosis.Major)
		}
		if e := c.Event(f.Opened); e == nil || e.Type != record.Plant || e.At != f.From {
			steps = append(steps, remark(f.From, "the "+f.Name+" begins", to, true))
		}
		if !f.Open() {
			steps = append(steps, remark(f.To, "the "+f.Name+" ends, after "+(f.To-f.From).String(), to, false))
		}
	}
	return steps
}

// remark returns a step that has only words.
func remark(at record.Time, text string, r rank, amiss bool) *step {
	return &step{events: []*record.Event{{At: at, Type: record.Note, Actor: record.World, Text: text}}, text: text, rank: r, amiss: amiss}
}

// includes reports whether the diagram covers a time. One that reaches the horizon has the verdict too, which may come much later.
func (c *chart) includes(t record.Time) bool {
	return t >= c.From && (t <= c.To || t == c.End && c.showsOutcome(c.Lane))
}

// plainRank returns the rank of an event that the diagnosis does not point to.
func (c *chart) plainRank(e *record.Event, ranked map[int64]bool) rank {
	change := cmp.Or(c.changes[e.ID], e)
	switch {
	case e.Type == record.Cache && ranked[e.Version] && e.Wait >= record.Late, e.Type == record.Enqueue && e.Reason == record.Backoff,
		e.Type == record.Read && e.Reason == record.FromCache && e.Wait >= record.Late,
		c.replies[e.ID] != nil, e.Type == record.Done, e.Type == record.Reconcile, e.Type == record.Alerted, e.Type == record.WatchOn:
		return story
	case e.Type == record.Plant, change.Type == record.Change && (!change.StatusOnly || e.Type == record.Change), e.Type == record.Call && e.Peer != "":
		return scenery
	default:
		return idle
	}
}

// candidates returns the steps that could be shown, in order. Calls of one reconcile that are alike
// share a step, and so do like writes in quick succession.
func (c *chart) candidates() []*step {
	const mostPlain, together = 200, record.Time(time.Second)
	ranks, steps := c.ranks()
	latest, ranked, plain := map[likeness]*step{}, map[int64]bool{}, map[rank]int{}
	for i := range c.Events {
		e := &c.Events[i]
		if !c.includes(e.At) || !c.hasRow(e) {
			continue
		}
		r, known := ranks[e.ID]
		if change := cmp.Or(c.changes[e.ID], e); known && change.Type == record.Change {
			ranked[change.Version] = true
		}
		like := c.likeness(e)
		if s := latest[like]; s != nil && s.absorbs(e, together) {
			s.events, s.rank = append(s.events, e), max(s.rank, r)
			continue
		}
		if !known {
			r = c.plainRank(e, ranked)
			if e.At < c.opening || plain[r] == mostPlain {
				continue
			}
			plain[r]++
		}
		latest[like] = &step{events: []*record.Event{e}, rank: c.adjust(e, r)}
		steps = append(steps, latest[like])
	}
	slices.SortStableFunc(steps, func(a, b *step) int {
		x, y := a.first(), b.first()
		return cmp.Or(cmp.Compare(x.At, y.At), cmp.Compare(cmp.Or(x.ID, math.MaxInt32), cmp.Or(y.ID, math.MaxInt32)))
	})
	return steps
}

// absorbs reports whether a later event that is like a step's can share its row.
func (s *step) absorbs(e *record.Event, within record.Time) bool {
	first := s.first()
	if e.Name != "" && e.Name == first.Name {
		return false
	}
	return e.Type == record.Call && e.Reconcile == first.Reconcile && (e.Peer == "" || e.Peer != first.Peer) || (e.Type == record.Change || e.Type == record.Plant && e.Name != "") && e.At-first.At < within
}

// demoteRepeats lowers the rank of a step that is like several before it, unless it is the last of
// its sort, or one of the controller's own in an explanation. What a reconcile read and decided stays with its write.
func (c *chart) demoteRepeats(steps []*step) {
	const most = 3
	type run struct {
		likeness
		early bool
	}
	runOf := func(s *step) run { return run{c.likeness(s.first()), s.first().At < c.opening} }
	seen, last, wrote, was := map[run]int{}, map[run]*step{}, map[record.ID]bool{}, map[*step]rank{}
	for _, s := range steps {
		last[runOf(s)] = s
	}
	for _, s := range steps {
		e, r, limit := s.first(), runOf(s), most
		if s.rank > story { // each is likely to bring others of that rank with it
			limit--
		}
		if e.Type == record.Action && seen[r] > 0 && s.rank < rankOf(diagnosis.Step) {
			s.rank = story // a repeating entry is shown again only with what comes of it
		} else if s.rank == rankOf(diagnosis.Disturbance) && seen[r] == 0 && (e.Type == record.Action || e.Actor == record.User) {
			s.rank = rankOf(diagnosis.Step) + 1
		}
		seen[r]++
		explains := s.rank > rankOf(diagnosis.Step) || s.rank == rankOf(diagnosis.Step) && e.Type != record.Plant && c.replies[e.ID] == nil
		if seen[r] > limit && !explains && (last[r] != s || s.rank > story) {
			was[s], s.rank = s.rank, min(s.rank, repeated)
		}
		if e.Type == record.Call && c.changes[e.ID] != nil && s.rank >= story {
			wrote[e.Reconcile] = true
		}
	}
	for s, r := range was {
		if e := s.first(); wrote[e.Reconcile] && (e.Type == record.Read || e.Type == record.Decide) {
			s.rank = r
		}
	}
}

// choose returns the steps of the highest ranks that fit in so many rows, and how many that matter were left
// out. Of one rank, it takes those from the opening on first. A step takes a row for each line of its text.
func (c *chart) choose(steps []*step, rows int, lines func(string) []string) (script []*step, omitted int) {
	const few = 3
	early := func(s *step) int { return max(cmp.Compare(c.opening, s.first().At), 0) }
	wanted := slices.SortedStableFunc(slices.Values(steps), func(a, b *step) int { return cmp.Or(cmp.Compare(b.rank, a.rank), early(a)-early(b)) })
	kept, full := map[*step][]string{}, false
	for i, s := range wanted {
		if s.rank == idle && wanted[min(i, few-1)].rank != idle {
			break
		}
		// A few of many repeats would add nothing.
		full = full || s.rank == repeated && wanted[min(i+rows, len(wanted)-1)].rank == repeated && i+rows < len(wanted)
		if !full && s.text == "" {
			c.word(s)
		}
		text := lines(s.text)
		full = full || len(text) > rows
		if !full {
			kept[s], rows = text, rows-len(text)
		} else if s.rank != scenery && s.rank != idle {
			omitted++
		}
	}
	// A row owns up to the repeats of it that are left out before the next row. It cannot count them, as a long lane does not keep them all.
	var last *step
	more := map[*step]bool{}
	for _, s := range steps {
		if kept[s] != nil {
			last = s
		} else if s.rank == repeated && last != nil && c.likeness(s.first()) == c.likeness(last.first()) {
			more[last] = true
		}
	}
	for _, s := range steps {
		for i, line := range kept[s] {
			if more[s] && i == len(kept[s])-1 {
				line += " (and more like it)"
			}
			script = append(script, &step{events: s.events, text: line, amiss: s.amiss, runsOn: i > 0})
		}
	}
	return script, omitted
}

// findOpening returns when the diagram would rather begin, unless it is told: at the last timeline
// entry before the worst finding's beginning, or else at the first.
func (c *chart) findOpening() record.Time {
	if c.From > 0 {
		return c.From
	}
	var began record.Time
	if worst := c.diagnosis(c.Lane).Worst(); worst != nil && worst.From <= c.To {
		began = worst.From
		if e := c.Event(cmp.Or(worst.Mistake, worst.Opened)); e != nil {
			began = min(began, e.At)
		}
	}
	opening, found := c.From, false
	for i := 0; i < len(c.Events) && c.Events[i].At <= c.To; i++ {
		if e := &c.Events[i]; e.Type == record.Action && (!found || e.At <= began) {
			opening, found = e.At, true
		}
	}
	return opening
}

// write picks the steps for so many rows, and returns the words for the last row if some are left out.
func (c *chart) write(rows int) (rest string) {
	c.opening = c.findOpening()
	steps := c.candidates()
	c.demoteRepeats(steps)
	// The room for words depends on who takes part, so it picks twice.
	c.script, _ = c.choose(steps, rows-1, func(text string) []string { return []string{text} })
	width := c.room.Right - c.lastLifeline(len(c.parties())) - textGap
	var omitted int
	c.script, omitted = c.choose(steps, rows-1, func(text string) []string {
		if c.bold(stepSize-4, c.ink.Ink).Measure(text) <= width {
			return []string{text}
		}
		lines, _ := c.bold(stepSize-2, c.ink.Ink).Wrap(text, width, 2)
		return lines
	})
	switch f := c.Fleet; {
	case f != nil && f.Abridged && f.Slowest != nil:
		return fmt.Sprintf("… --cluster %s shows the slowest of %d", f.Slowest.Cluster, f.Clusters)
	case f != nil && f.Abridged:
		return fmt.Sprintf("… --cluster shows one of the %d", f.Clusters)
	case omitted > 0:
		return "… and " + record.Plural(omitted, "other step") + ", not shown"
	default:
		return ""
	}
}
