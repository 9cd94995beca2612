package diagnosis

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// ExplainEvent gives an event's causes. For an invariant violation, it explains
// the finding behind it.
func (d *Diagnosis) ExplainEvent(e *record.Event) []Explanation {
	if e.Type == record.Breach {
		for _, f := range d.Findings {
			if slices.Contains(f.Breaks, e.Name) {
				return d.ExplainFinding(f)
			}
		}
	}
	if answers := d.explainAlertEvent(e); answers != nil {
		return answers
	}
	question := fmt.Sprintf("What led to this, at %s?", d.run.Stamp(e.At))
	if e.Type == record.Change {
		question = fmt.Sprintf("What led to %s at %s?", d.changeNoun(e), d.run.Stamp(e.At))
	}
	c := d.newChain()
	c.follow(e)
	return []Explanation{{Question: question, Links: d.withoutMiddle(c.links())}}
}

// OpenAt returns the findings that were open at a time, after the event done. The
// worst is first.
func (d *Diagnosis) OpenAt(at record.Time, done record.ID) (open []*record.Finding) {
	for _, f := range d.Findings {
		began := f.From < at || f.From == at && f.Opened <= done
		ended := f.To < at || f.To == at && f.Closed != 0 && f.Closed <= done || f.From == f.To
		if began && !ended {
			open = append(open, f)
		}
	}
	return open
}

// ExplainOpen explains the worst finding that was open at a time, up to that time.
// It returns nil if none was open.
func (d *Diagnosis) ExplainOpen(at record.Time, done record.ID) []Explanation {
	open := d.OpenAt(at, done)
	if len(open) == 0 {
		open = d.OpenAt(at-record.Late, done) // it has only just ended
	}
	if len(open) == 0 {
		return nil
	}
	f := *open[0]
	if f.Mistake > done {
		f.Mistake, f.Because, f.Causes = 0, "", nil
	}
	return d.explainFinding(&f, at, true)
}

// ExplainAt explains the state at a time: the worst open finding, or else the last
// change.
func (d *Diagnosis) ExplainAt(at record.Time) []Explanation {
	at = min(at, d.lane.End)
	if answers := d.ExplainOpen(at, record.ID(len(d.during(0, at)))); answers != nil {
		return answers
	}
	return d.lastChange(at)
}

// lastChange explains what last moved the charted signal by a time or, if nothing had, the last notable write.
func (d *Diagnosis) lastChange(by record.Time) []Explanation {
	if output := d.run.Series(d.lane, d.run.Output); len(output) > 0 {
		if e := d.lane.Event(output[output.Index(by)].Cause); e != nil && e.Type != record.Start {
			return d.ExplainEvent(e)
		}
	}
	if e := last(d.during(0, by), func(e *record.Event) bool { return e.Type == record.Change && e.Notable }); e != nil {
		return d.ExplainEvent(e)
	}
	return nil
}

// ExplainObject explains the creation and the last notable change of each object
// with a name. If by is not Never, it explains only the last change up to that
// time. It returns false if the lane has no such object.
func (d *Diagnosis) ExplainObject(name string, by record.Time) (answers []Explanation, found bool) {
	const most = 6
	var changes []*record.Event
	events := d.during(0, by)
	for i := range events {
		e := &events[i]
		if e.Type != record.Change || e.Name != name {
			continue
		}
		replaces := func(earlier *record.Event) bool {
			return earlier.Kind == e.Kind && (earlier.Verb != record.Added || e.Verb == record.Added || by != record.Never)
		}
		if by != record.Never || e.Notable || !slices.ContainsFunc(changes, func(c *record.Event) bool { return c.Kind == e.Kind && c.Notable }) {
			changes = append(slices.DeleteFunc(changes, replaces), e)
		}
	}
	for _, e := range changes[max(len(changes)-most, 0):] {
		answers = append(answers, d.ExplainEvent(e)...)
	}
	return answers, slices.ContainsFunc(d.lane.Versions, func(v record.Version) bool { return v.Name == name })
}
