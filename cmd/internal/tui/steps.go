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

// marks are the instants that the keys go to, each list in order.
type marks struct {
	steps, disturbances []record.Time
	// setbacks are the instants of what counts against a verdict.
	setbacks []record.Time
}

// shownGrain is the least time that the header shows.
const shownGrain = record.Time(100 * time.Microsecond)

// leastMovements is how many of the lightest moments a lane may always stop at. If it has more
// weighty moments than that, it may stop at as many again. A fleet has one for each of its objects.
const leastMovements = 60

// findSteps takes the lane's stops from its diagnosis.
func (k *track) findSteps(end record.Time) {
	for i := range k.Events {
		if e := &k.Events[i]; e.Type == record.Action || e.Type == record.Note {
			k.disturbances = append(k.disturbances, e.At)
		}
	}
	ranked := k.withoutRepeats(k.diagnosis.Moments())
	weighty := sort.Search(len(ranked), func(i int) bool { return ranked[i].Weight == diagnosis.Movement })
	k.moments = diagnosis.Top(ranked, weighty+max(weighty, leastMovements))
	for _, m := range k.moments {
		k.steps = append(k.steps, m.At)
	}
	k.verdicts = k.diagnosis.VerdictDrops()
	for _, s := range k.verdicts {
		k.setbacks = append(k.setbacks, s.At)
	}
	k.steps = slices.Concat(k.steps, k.disturbances, k.setbacks, []record.Time{end})
	k.tidy()
}

// withoutRepeats thins the light ones among some ranked moments. Of a burst of events that are
// alike it keeps the last. Of a failure that recurs it keeps the first, second, fourth, eighth and
// so on, counting afresh after each timeline entry. A controller at rest drifts in and out of its
// tolerance, which is no news.
func (k *track) withoutRepeats(ranked []diagnosis.Moment) (kept []diagnosis.Moment) {
	type likeness struct {
		record.Type
		actor, verb, kind, failure string
		entries                    int
	}
	likenessOf := func(m diagnosis.Moment) (likeness, bool) {
		e := k.Event(m.Event)
		if e == nil {
			return likeness{}, false
		}
		entries, _ := slices.BinarySearch(k.disturbances, m.At+1)
		return likeness{e.Type, e.Actor, e.Verb, e.Kind, e.Error, entries}, e.IsAnomaly()
	}
	failures, resting := map[likeness]uint{}, map[string]bool{}
	for i, m := range ranked {
		like, failed := likenessOf(m)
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
			if next, _ := likenessOf(ranked[i+1]); next == like {
				continue
			}
		}
		kept = append(kept, m)
	}
	return kept
}

func (k *marks) add(other marks) {
	k.steps = append(k.steps, other.steps...)
	k.disturbances = append(k.disturbances, other.disturbances...)
	k.setbacks = append(k.setbacks, other.setbacks...)
}

// tidy sorts the marks. Of steps that the header would show as one time it keeps the last, since a
// key must change the screen.
func (k *marks) tidy() {
	for _, times := range []*[]record.Time{&k.steps, &k.disturbances, &k.setbacks} {
		slices.Sort(*times)
		*times = slices.Compact(*times)
	}
	slices.Reverse(k.steps)
	k.steps = slices.CompactFunc(k.steps, func(a, b record.Time) bool { return a/shownGrain == b/shownGrain })
	slices.Reverse(k.steps)
}

// isOver reports whether all of the lane has happened by a time, once so many events are done.
func (k *track) isOver(now record.Time, done int) bool { return now >= k.End && done == len(k.Events) }

// verdictAt returns the lane's verdict once it is over. Before that it returns the mark that the
// lane can no longer beat, or "".
func (k *track) verdictAt(now record.Time, done int) (verdict record.Verdict) {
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

// momentAt returns the lane's weightiest moment at an instant, once so many events are done, or nil.
func (k *track) momentAt(now record.Time, done int) (best *diagnosis.Moment) {
	i := sort.Search(len(k.moments), func(i int) bool { return k.moments[i].At >= now-now%shownGrain })
	for ; i < len(k.moments) && k.moments[i].At <= now; i++ {
		if m := &k.moments[i]; int(m.Event) <= done && (best == nil || m.Weight >= best.Weight) {
			best = m
		}
	}
	return best
}

// momentsNow says what happens in the lanes at the cursor: the selected lane first, and together
// those in which the same happens.
func (m *model) momentsNow() string {
	var texts []string
	lanes, namesItself := map[string][]string{}, map[string]bool{}
	for _, k := range append([]*track{m.selected()}, m.shown()...) {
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
