package why

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/loopsim/loopsim/sim/record"
)

// Lane explains a lane's first violation or, if it has none, its slowest recovery;
// each bound that it broke; and then its alerts.
func Lane(r *record.Recording, l *record.Lane) []Explanation {
	if r.Trial != nil {
		if len(l.Violations) == 0 || l.Violations[0].Event == 0 {
			return nil
		}
		return Event(r, l, l.Event(l.Violations[0].Event))
	}
	rest := asIfUnbounded(r, l)
	told := outcome(r, rest)
	if len(told) == 0 && len(rest.Violations) > 0 { // no story has more to say than the breach itself
		v := rest.Violations[0]
		told = []Explanation{{askViolated(r.Clock, v.Invariant, v.At), []Link{{v.At, v.Event, "The invariant broke: " + v.Detail + "."}}}}
	}
	if told = withBounds(r, l, told); len(l.Alerts) == 0 {
		return told
	}
	return append(told, newStory(r, l).alerts()...)
}

func outcome(r *record.Recording, l *record.Lane) []Explanation {
	s := newStory(r, l)
	switch {
	case r.IsLinear():
		return s.regulation()
	case s.isAboutCloud():
		return s.cloudStory()
	case s.otherLoop() != nil:
		return s.recount(s.otherLoop())
	case s.isAboutFleet():
		return s.fleetStory()
	case s.isAboutVolumes():
		return s.volumeStory()
	case s.isAboutScaling():
		return s.scaling()
	case s.isAboutDatabase():
		return s.incident()
	}
	if f := s.pattern(); f != nil {
		return f.explain()
	}
	gaps := s.gaps()
	if len(l.Violations) > 0 {
		if breach := l.Event(l.Violations[0].Event); breach != nil {
			return Event(r, l, breach)
		}
	}
	if len(gaps) == 0 {
		return nil
	}
	if last := gaps[len(gaps)-1]; last.open {
		return s.absence(last)
	}
	if misstep := s.misstep(l.MeasuredFrom); misstep != nil && s.passedFinalSetpoint() {
		// Work that comes too late shows best in the last of it.
		for later := misstep; later != nil; later = s.misstep(later.At + 1) {
			misstep = later
		}
		links := append(s.chain(misstep), Link{At: misstep.At, Text: "In short, " + s.whyMisstep(misstep) + "."})
		return []Explanation{{fmt.Sprintf("What led to %s, a move away from the setpoint?", s.precise(misstep)), links}}
	}
	return s.recovery(slices.MaxFunc(gaps, func(a, b gap) int { return cmp.Compare(a.to-a.from, b.to-b.from) }))
}

// Event explains an event.
func Event(r *record.Recording, l *record.Lane, e *record.Event) []Explanation {
	if r.Trial != nil {
		return newStory(r, l).explainWork(e)
	}
	if i := slices.Index(l.Broken(), e.Name); e.Type == record.Breach && i >= 0 && r.Bound(e.Name) != nil {
		told := []Explanation{explainBound(r, l, l.Violations[i])}
		if r.IsLinear() {
			told = append(told, outcome(r, asIfUnbounded(r, l))...)
		}
		return told
	}
	if e.Type == record.Breach {
		l = asIfUnbounded(r, l)
	}
	switch s := newStory(r, l); {
	case e.Type == record.Breach && s.isCloudBreach(e.Name):
		return s.explainCloudBreach(e)
	case e.Type == record.Breach && (r.IsLinear() || s.isAboutScaling() || s.otherLoop() != nil):
		return outcome(r, l)
	case e.Type == record.Alerted && s.alertEvent(e) != nil:
		return s.alertEvent(e)
	case e.Type == record.Breach && l.IsFleet():
		return s.fleetStory()
	case e.Type == record.Breach && e.Name == record.NoLostVolume && s.isAboutVolumes():
		return s.volumeStory()
	case e.Type == record.Breach && s.violation(e.Name) != nil && s.isAboutDatabase():
		return s.explainViolation(s.violation(e.Name))
	case e.Type == record.Breach && e.Name != record.NoDoubleCreate && s.pattern() != nil:
		return s.pattern().explain()
	}
	counted := *r
	counted.Output = actuated // which is what the invariants are about, whatever is charted
	if e.Type == record.Breach && e.Name == record.Converges {
		return Gap(&counted, l, e.ID, e.At)
	}
	s := newStory(r, l)
	answers := []Explanation{{s.question(e), s.chain(e)}}
	// A controller that applies each edit to the count carries along any error that was in it.
	if told := s.Ancestor(e, record.Deliver); e.Type == record.Breach && s.Loop.Trusting && told != nil && s.edits[told.Version] != nil {
		edit := s.edits[told.Version]
		if before := Gap(&counted, l, edit.ID-1, edit.At); before != nil {
			answers = append(answers, Explanation{"Why was the count already wrong before " + s.precise(edit) + "?", before[0].Links})
		}
	}
	return answers
}

// Gap explains why the output is off its setpoint at a time, going by the events
// up to last. It returns nothing if the output is not.
func Gap(r *record.Recording, l *record.Lane, last record.ID, at record.Time) []Explanation {
	s := newStory(r, until(l, last, at))
	switch {
	case r.Trial != nil: // it has no setpoint
		return nil
	case r.IsLinear():
		return s.offTarget()
	case s.isOutOfSync():
		return s.outOfSync()
	case s.openLoop() != nil:
		return s.recount(s.openLoop())
	case l.IsFleet():
		return s.fleetAt()
	case s.isAboutScaling() && s.actuated.At(at) != s.needed().At(at):
		return s.sized()
	case s.isAboutDatabase():
		return s.standing()
	}
	if gaps := s.gaps(); len(gaps) > 0 && gaps[len(gaps)-1].open {
		return s.absence(gaps[len(gaps)-1])
	}
	return nil
}

// SoFar explains how a loop that answers "how much" came to stand as it does at a
// time, going by the events up to last, whether or not it is on its setpoint.
func SoFar(r *record.Recording, l *record.Lane, last record.ID, at record.Time) []Explanation {
	s := newStory(r, until(l, last, at))
	if !r.IsLinear() {
		return s.sized()
	}
	s.output = append(slices.Clip(s.output), record.Point{At: at, Value: s.output.At(at)}) // it may have come into the band since its last point
	if answers := s.answers(); len(answers) > 0 {
		return s.tellRegulation(answers[len(answers)-1], true)
	}
	return nil
}

// At explains how things stood at a time: the gap, if there was one, and
// otherwise the last change to have moved the output.
func At(r *record.Recording, l *record.Lane, t record.Time) []Explanation {
	if t = min(t, l.End); r.Trial != nil {
		return newStory(r, l).lastChange(t)
	}
	last := record.ID(sort.Search(len(l.Events), func(i int) bool { return l.Events[i].At > t }))
	if gap := Gap(r, l, last, t); gap != nil {
		return gap
	}
	output := r.Series(l, r.Output)
	if e := l.Event(output[output.Index(t)].Cause); e != nil {
		return Event(r, l, e)
	}
	return nil
}

// Object explains an object's creation and deletion or, given a time short of
// Never, its last change by then. It reports false if the lane has no such object.
func Object(r *record.Recording, l *record.Lane, name string, t record.Time) ([]Explanation, bool) {
	s, has := newStory(r, l), slices.ContainsFunc(l.Versions, func(v record.Version) bool { return v.Name == name })
	if r.Trial != nil {
		return s.history(name, t), has
	}
	var changes, moves []*record.Event
	for i := range l.Events {
		if e := &l.Events[i]; e.Type == record.Change && e.Name == name && e.At <= t {
			if changes = append(changes, e); s.moves[e.Version] != nil || s.edits[e.Version] != nil {
				moves = append(moves, e)
			}
		}
	}
	if t != record.Never || moves == nil {
		moves = changes[max(len(changes)-1, 0):]
	}
	var answers []Explanation
	for _, e := range moves[max(len(moves)-2, 0):] {
		answers = append(answers, Explanation{s.question(e), s.chain(e)})
	}
	return answers, has
}

// until returns a lane as if its run had ended at a time, just after an event.
func until(l *record.Lane, last record.ID, at record.Time) *record.Lane {
	cut := *l
	cut.End, cut.MeasuredFrom, cut.Events = at, 0, l.Events[:last]
	cut.Versions = l.Versions[:sort.Search(len(l.Versions), func(i int) bool { return l.Versions[i].At > at })]
	cut.Series = make([]record.Series, len(l.Series))
	for i, s := range l.Series {
		n := s.Index(at) + 1
		for n > 1 && s[n-1].Cause > last {
			n--
		}
		cut.Series[i] = s[:n]
	}
	return &cut
}

func (s *story) question(e *record.Event) string {
	switch e.Type {
	case record.Breach:
		return askViolated(s.run.Clock, e.Name, e.At)
	case record.Change:
		return "What led to " + s.precise(e) + "?"
	default:
		return fmt.Sprintf("What led to this, at %s?", s.run.Stamp(e.At))
	}
}
