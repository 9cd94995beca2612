package tui

import (
	"math/bits"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// stops are the instants that the movement keys stop at. Each list is sorted.
type stops struct {
	steps, disturbances []record.Time
	// verdictDrops are the instants at which a lane's verdict gets worse.
	verdictDrops []record.Time
}

// timeResolution is the resolution of the time in the header.
const timeResolution = record.Time(100 * time.Microsecond)

// minMinorStops is how many of the least important moments a lane may always stop at. A lane with more important
// moments than this may stop at as many unimportant ones as it has important ones. The limit matters for a fleet,
// which has a moment for each object.
const minMinorStops = 60

// findSteps takes the lane's stops from its diagnosis.
func (k *laneIndex) findSteps(end record.Time) {
	for i := range k.Events {
		if e := &k.Events[i]; e.Type == record.Action || e.Type == record.Note {
			k.disturbances = append(k.disturbances, e.At)
		}
	}
	ranked := k.withoutRepeats(k.diagnosis.Moments())
	major := sort.Search(len(ranked), func(i int) bool { return ranked[i].Weight == diagnosis.Movement })
	k.moments = diagnosis.Top(ranked, major+max(major, minMinorStops))
	for _, m := range k.moments {
		k.steps = append(k.steps, m.At)
	}
	k.verdicts = k.diagnosis.VerdictDrops()
	for _, s := range k.verdicts {
		k.verdictDrops = append(k.verdictDrops, s.At)
	}
	k.steps = slices.Concat(k.steps, k.disturbances, k.verdictDrops, []record.Time{end})
	k.normalize()
}

// withoutRepeats drops repetitive moments of low weight. Of a burst of similar events it keeps the last. Of a
// recurring failure it keeps the first, second, fourth, eighth and so on, and restarts the count after each timeline
// entry. It also drops the moments in which a settled controller drifts in and out of its tolerance.
func (k *laneIndex) withoutRepeats(ranked []diagnosis.Moment) (kept []diagnosis.Moment) {
	type eventKey struct {
		record.Type
		actor, verb, kind, failure string
		entries                    int
	}
	keyOf := func(m diagnosis.Moment) (eventKey, bool) {
		e := k.Event(m.Event)
		if e == nil {
			return eventKey{}, false
		}
		entries, _ := slices.BinarySearch(k.disturbances, m.At+1)
		return eventKey{e.Type, e.Actor, e.Verb, e.Kind, e.Error, entries}, e.IsAnomaly()
	}
	failures, resting := map[eventKey]uint{}, map[string]bool{}
	for i, m := range ranked {
		like, failed := keyOf(m)
		switch {
		case m.Weight > diagnosis.Incident:
		case like.Type == record.Decide:
			reason, rested := k.Event(m.Event).Reason, resting[like.actor]
			resting[like.actor] = reason == record.Tolerated
			if reason == record.Tolerated || reason == "" && rested {
				continue
			}
		case failed:
			failures[like]++
			if bits.OnesCount(failures[like]) > 1 {
				continue
			}
		case i+1 < len(ranked) && ranked[i+1].Weight == m.Weight && ranked[i+1].At-m.At < record.Late:
			if next, _ := keyOf(ranked[i+1]); next == like {
				continue
			}
		}
		kept = append(kept, m)
	}
	return kept
}

func (k *stops) add(other stops) {
	k.steps = append(k.steps, other.steps...)
	k.disturbances = append(k.disturbances, other.disturbances...)
	k.verdictDrops = append(k.verdictDrops, other.verdictDrops...)
}

// normalize sorts the lists and removes duplicates. Of steps that the header would show as the same time it keeps the
// last, because every key press must change the screen.
func (k *stops) normalize() {
	for _, times := range []*[]record.Time{&k.steps, &k.disturbances, &k.verdictDrops} {
		slices.Sort(*times)
		*times = slices.Compact(*times)
	}
	slices.Reverse(k.steps)
	k.steps = slices.CompactFunc(k.steps, func(a, b record.Time) bool { return a/timeResolution == b/timeResolution })
	slices.Reverse(k.steps)
}

// isOver reports whether the lane has ended at time now, after done events.
func (k *laneIndex) isOver(now record.Time, done int) bool {
	return now >= k.End && done == len(k.Events)
}

// verdictAt returns the lane's verdict if the lane has ended. Before that it returns the worst verdict so far, or
// "".
func (k *laneIndex) verdictAt(now record.Time, done int) (verdict record.Verdict) {
	if k.isOver(now, done) {
		return k.Summary.Verdict
	}
	for _, s := range k.verdicts {
		if s.At <= now && int(s.Event) <= done && verdict != record.Failed {
			verdict = s.Verdict
		}
	}
	return verdict
}

// momentAt returns the lane's most important moment at time now, after done events, or nil.
func (k *laneIndex) momentAt(now record.Time, done int) (best *diagnosis.Moment) {
	i := sort.Search(len(k.moments), func(i int) bool { return k.moments[i].At >= now-now%timeResolution })
	for ; i < len(k.moments) && k.moments[i].At <= now; i++ {
		if m := &k.moments[i]; int(m.Event) <= done && (best == nil || m.Weight >= best.Weight) {
			best = m
		}
	}
	return best
}

// momentsNow describes what happens in the lanes at the cursor. The selected lane comes first, and lanes with the
// same description are grouped.
func (m *model) momentsNow() string {
	var texts []string
	lanes, namesItself := map[string][]string{}, map[string]bool{}
	for _, k := range append([]*laneIndex{m.selected()}, m.shown()...) {
		moment := k.momentAt(m.cursor.At, k.Position(m.cursor))
		if moment == nil || slices.Contains(lanes[moment.Text], k.Name) {
			continue
		}
		if lanes[moment.Text] == nil {
			texts = append(texts, moment.Text)
		}
		e := k.Event(moment.Event)
		lanes[moment.Text], namesItself[moment.Text] = append(lanes[moment.Text], k.Name), e != nil && e.Actor == k.Name && e.Type != record.Done && e.Type != record.Reconcile
	}
	for i, text := range texts {
		switch names := lanes[text]; {
		case len(m.shown()) == 1, len(names) == 1 && namesItself[text]:
		case len(names) == len(m.lanes):
			texts[i] = "In every lane: " + text
		default:
			texts[i] = "In " + decl.And(names) + ": " + text
		}
	}
	return strings.Join(texts, " ")
}
