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

// rank is the priority of a step, for when there are more steps than rows.
type rank int

// The ranks, lowest first. From the last constant up, they follow the weights of the diagnosis's moments.
const (
	// idle steps are shown only if there are almost no other steps.
	idle rank = iota
	// repeated steps are similar to several steps that are already shown.
	repeated
	// background steps are the writes of other actors.
	background
	// relevant steps are the movements and incidents, and their causes. They share a rank, so that they are shown without
	// gaps.
	relevant
)

// rankOf converts a weight to a rank. It leaves a rank free between two weights, for the details of the higher
// weight.
func rankOf(w diagnosis.Weight) rank {
	return relevant + 2*rank(max(w, diagnosis.Incident)-diagnosis.Incident)
}

// adjust corrects an event's rank for its type. A controller's commands rank above its queries, watch events and
// status writes.
func (c *sequenceDiagram) adjust(e *record.Event, r rank) rank {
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
		(e.Type == record.Cache || e.Type == record.Deliver) && e.Wait < record.Late && !c.isAbnormalDelivery(e) && (heard == nil || heard.Actor != record.User):
		return rankOf(diagnosis.Disturbance) - 1
	default:
		return r
	}
}

func (c *sequenceDiagram) isAbnormalDelivery(e *record.Event) bool {
	return e.IsAnomaly() || slices.ContainsFunc(c.deliveries[e.ID], (*record.Event).IsAnomaly)
}

// ranks returns the ranks of the events that the diagnosis refers to, and an extra step for each moment that has no
// event.
func (c *sequenceDiagram) ranks() (ranks map[record.ID]rank, extra []*step) {
	const maxExplained, mostLesser = 400, 12
	d, explained := c.diagnosis(c.Lane), 0
	ranks = map[record.ID]rank{}
	raise := func(e *record.Event, to rank) {
		id := c.rowEvent(e).ID
		ranks[id] = max(ranks[id], to)
	}
	// If a run has many minor findings, they are routine, and get a lower weight.
	moments, lesser := d.Moments(), diagnosis.Minor
	if len(d.Findings) > mostLesser {
		lesser = diagnosis.Incident
	}
	extra = c.outageSteps(lesser)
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
			explained++
			if explained > maxExplained {
				continue
			}
			for _, cause := range d.DirectCauses(e) {
				most := diagnosis.Step
				if change := c.Ancestor(cause, record.Change); cause.Reconcile == 0 && change != nil && c.Owns(change.Actor) && cause.Wait < record.Late {
					most = diagnosis.Incident // a timely event for the controller's own write is routine
				}
				raise(cause, rankOf(min(m.Weight, most)))
			}
		case m.Weight == diagnosis.Climax && m.At != rise.To: // the caption says the same
		case m.Weight == diagnosis.Step && m.At < rise.To: // before a peak, the controller's actions matter more than its waits
		case m.Weight >= diagnosis.Step && !edges[m.At]:
			extra = append(extra, textStep(m.At, c.inPlainWords(strings.TrimSuffix(m.Text, ".")), rankOf(min(m.Weight, diagnosis.Step)), false))
		}
	}
	return ranks, slices.DeleteFunc(extra, func(s *step) bool { return !c.includes(s.first().At) })
}

// outageSteps returns a step for the start and the end of each outage. It omits the start if a part of the plant
// has recorded it. Every outage except the worst finding gets the weight lesser.
func (c *sequenceDiagram) outageSteps(lesser diagnosis.Weight) (steps []*step) {
	for _, f := range c.outages(c.Lane) {
		to := rankOf(lesser)
		if f == c.diagnosis(c.Lane).Worst() {
			to = rankOf(diagnosis.Major)
		}
		if e := c.Event(f.Opened); e == nil || e.Type != record.Plant || e.At != f.From {
			steps = append(steps, textStep(f.From, "the "+f.Name+" begins", to, true))
		}
		if !f.Open() {
			steps = append(steps, textStep(f.To, "the "+f.Name+" ends, after "+(f.To-f.From).String(), to, false))
		}
	}
	return steps
}

// textStep returns a step that has text but no arrows.
func textStep(at record.Time, text string, r rank, abnormal bool) *step {
	return &step{events: []*record.Event{{At: at, Type: record.Note, Actor: record.World, Text: text}}, text: text, rank: r, abnormal: abnormal}
}

// includes reports whether the diagram covers a time. A diagram that reaches the horizon also covers the lane's end,
// which may be much later.
func (c *sequenceDiagram) includes(t record.Time) bool {
	return t >= c.From && (t <= c.To || t == c.End && c.showsOutcome(c.Lane))
}

// plainRank returns the rank of an event that the diagnosis does not point to.
func (c *sequenceDiagram) plainRank(e *record.Event, ranked map[int64]bool) rank {
	change := cmp.Or(c.changes[e.ID], e)
	switch {
	case e.Type == record.Cache && ranked[e.Version] && e.Wait >= record.Late, e.Type == record.Enqueue && e.Reason == record.Backoff,
		e.Type == record.Read && e.Reason == record.FromCache && e.Wait >= record.Late,
		c.replies[e.ID] != nil, e.Type == record.Done, e.Type == record.Reconcile, e.Type == record.Alerted, e.Type == record.WatchOn:
		return relevant
	case e.Type == record.Plant, change.Type == record.Change && (!change.StatusOnly || e.Type == record.Change), e.Type == record.Call && e.Peer != "":
		return background
	default:
		return idle
	}
}

// candidates returns the steps that could be shown, in order. Similar calls in one reconcile share a step, and so do
// similar writes in quick succession.
func (c *sequenceDiagram) candidates() []*step {
	const mostPlain, together = 200, record.Time(time.Second)
	ranks, steps := c.ranks()
	latest, ranked, plain := map[similarityKey]*step{}, map[int64]bool{}, map[rank]int{}
	for i := range c.Events {
		e := &c.Events[i]
		if !c.includes(e.At) || !c.hasRow(e) {
			continue
		}
		r, known := ranks[e.ID]
		if change := cmp.Or(c.changes[e.ID], e); known && change.Type == record.Change {
			ranked[change.Version] = true
		}
		like := c.similarityKey(e)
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

// absorbs reports whether a later, similar event can share the step's row.
func (s *step) absorbs(e *record.Event, within record.Time) bool {
	first := s.first()
	if e.Name != "" && e.Name == first.Name {
		return false
	}
	return e.Type == record.Call && e.Reconcile == first.Reconcile && (e.Peer == "" || e.Peer != first.Peer) || (e.Type == record.Change || e.Type == record.Plant && e.Name != "") && e.At-first.At < within
}

// demoteRepeats lowers the rank of a step that is similar to several earlier steps, unless it is the last such step
// or is a controller's step in an explanation. The reads and decisions of a reconcile keep their rank if its write
// is shown.
func (c *sequenceDiagram) demoteRepeats(steps []*step) {
	const most = 3
	type run struct {
		similarityKey
		early bool
	}
	runOf := func(s *step) run { return run{c.similarityKey(s.first()), s.first().At < c.opening} }
	seen, last, wrote, was := map[run]int{}, map[run]*step{}, map[record.ID]bool{}, map[*step]rank{}
	for _, s := range steps {
		last[runOf(s)] = s
	}
	for _, s := range steps {
		e, r, limit := s.first(), runOf(s), most
		if s.rank > relevant { // each such step probably brings other steps of that rank
			limit--
		}
		if e.Type == record.Action && seen[r] > 0 && s.rank < rankOf(diagnosis.Step) {
			s.rank = relevant // a repeating entry is shown again only together with its effects
		} else if s.rank == rankOf(diagnosis.Disturbance) && seen[r] == 0 && (e.Type == record.Action || e.Actor == record.User) {
			s.rank = rankOf(diagnosis.Step) + 1
		}
		seen[r]++
		explains := s.rank > rankOf(diagnosis.Step) || s.rank == rankOf(diagnosis.Step) && e.Type != record.Plant && c.replies[e.ID] == nil
		if seen[r] > limit && !explains && (last[r] != s || s.rank > relevant) {
			was[s], s.rank = s.rank, min(s.rank, repeated)
		}
		if e.Type == record.Call && c.changes[e.ID] != nil && s.rank >= relevant {
			wrote[e.Reconcile] = true
		}
	}
	for s, r := range was {
		if e := s.first(); wrote[e.Reconcile] && (e.Type == record.Read || e.Type == record.Decide) {
			s.rank = r
		}
	}
}

// choose returns the highest-ranked steps that fit in rows, and the number of important steps that were left out.
// Within a rank, it prefers steps from the opening time on. A step takes one row for each line of its text.
func (c *sequenceDiagram) choose(steps []*step, rows int, lines func(string) []string) (selected []*step, omitted int) {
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
			c.describeStep(s)
			s.text = c.inPlainWords(s.text)
		}
		text := lines(s.text)
		full = full || len(text) > rows
		if !full {
			kept[s], rows = text, rows-len(text)
		} else if s.rank != background && s.rank != idle {
			omitted++
		}
	}
	// A row says so if repeats of it are left out before the next row. It cannot count them, because a long lane does
	// not record them all.
	var last *step
	more := map[*step]bool{}
	for _, s := range steps {
		if kept[s] != nil {
			last = s
		} else if s.rank == repeated && last != nil && c.similarityKey(s.first()) == c.similarityKey(last.first()) {
			more[last] = true
		}
	}
	for _, s := range steps {
		for i, line := range kept[s] {
			if more[s] && i == len(kept[s])-1 {
				line += " (and similar ones)"
			}
			selected = append(selected, &step{events: s.events, text: line, abnormal: s.abnormal, continuation: i > 0})
		}
	}
	return selected, omitted
}

// findOpening returns the preferred start of the diagram: From if the user set it, or else the last timeline entry
// before the worst finding, or else the first entry.
func (c *sequenceDiagram) findOpening() record.Time {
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

// selectSteps selects the steps that fit in rows. If some are left out, it returns a note for the last row.
func (c *sequenceDiagram) selectSteps(rows int) (rest string) {
	c.opening = c.findOpening()
	steps := c.candidates()
	c.demoteRepeats(steps)
	// The width for text depends on the participants, so the steps are selected twice.
	c.selected, _ = c.choose(steps, rows-1, func(text string) []string { return []string{text} })
	width := c.room.Right - c.lastLifeline(len(c.participants())) - textGap
	var omitted int
	c.selected, omitted = c.choose(steps, rows-1, func(text string) []string {
		if c.bold(stepSize-4, c.ink.Ink).Measure(text) <= width {
			return []string{text}
		}
		lines, _ := c.bold(stepSize-2, c.ink.Ink).Wrap(text, width, 3)
		return lines
	})
	switch f := c.Fleet; {
	case f != nil && f.Abridged && f.Focus == "":
		return fmt.Sprintf("The messages of these %d clusters were not recorded.", f.Clusters)
	case f != nil && f.Focus != "" && omitted > 0:
		return fmt.Sprintf("This is %s, one of %d clusters. Not shown: %s.", f.Focus, f.Clusters, record.Plural(omitted, "other step"))
	case f != nil && f.Focus != "":
		return fmt.Sprintf("This is %s, one of %d clusters.", f.Focus, f.Clusters)
	case omitted > 0:
		return "Not shown: " + record.Plural(omitted, "other step") + "."
	default:
		return ""
	}
}
