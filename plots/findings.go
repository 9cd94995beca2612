package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// Findings are drawn and described in the same way in every kind of figure.

// findings returns a lane's findings that are in the time range shown and satisfy wanted, the worst first.
func (f *figure) findings(l *record.Lane, wanted func(*record.Finding) bool) []*record.Finding {
	return slices.DeleteFunc(slices.Clone(f.diagnosis(l).Findings), func(x *record.Finding) bool {
		return !wanted(x) || x.To < f.From || x.From > f.To
	})
}

// outages returns the findings in which users were not served, in order of time.
func (f *figure) outages(l *record.Lane) []*record.Finding {
	all := f.findings(l, func(x *record.Finding) bool { return x.Harm == record.Unavailable && f.shows(x.From, x.To) })
	slices.SortStableFunc(all, func(a, b *record.Finding) int { return cmp.Compare(a.From, b.From) })
	return all
}

// incident is a data loss or a hazard, with the instant at which it happened.
type incident struct {
	*record.Finding
	at record.Time
	// signal is set if the incident violates a bound. The incident is then marked only on that signal.
	signal string
	// name is a short label, and detail is a clause that includes the time.
	name, detail string
}

// incidents returns a lane's first incident of each code in the time range shown, in order of time. It skips findings
// that appear only at the end of the run or that describe a signal's motion, because they have no instant to mark.
func (f *figure) incidents(l *record.Lane) (all []incident) {
	seen := map[string]bool{}
	for i := range l.Findings {
		x := &l.Findings[i]
		m := incident{Finding: x, at: x.From, name: x.Name, detail: x.Detail}
		if isViolation(x) {
			m.name = x.Code + " broke"
		}
		for _, name := range x.Breaks {
			if v := l.Violation(name); v != nil && v.At < l.End {
				m.at, m.detail = v.At, f.run.When(v.At)+": "+v.Detail
			}
			if b := f.run.Bound(name); b != nil {
				m.signal, m.name = b.Signal, "limit broken"
			}
		}
		harmful := x.Harm == record.DataLoss || x.Harm == record.Hazard && x.Landmarks == nil && x.Step == 0 || m.signal != ""
		if harmful && x.Severity != record.Info && !seen[x.Code] && m.at >= f.From && m.at <= f.To && m.at < l.End {
			seen[x.Code], all = true, append(all, m)
		}
	}
	slices.SortStableFunc(all, func(a, b incident) int { return cmp.Compare(a.at, b.at) })
	return all
}

// repeats returns the later instants of a hazard that counts occurrences. They are the events of the same sort as the
// one that began it. It returns nil unless there are exactly as many of those as the finding counted.
func repeats(l *record.Lane, x *record.Finding) []record.Time {
	first := l.Event(cmp.Or(x.Mistake, x.Opened))
	if first == nil || x.Harm != record.Hazard || x.Unit.IsTime() || x.Size < 2 {
		return nil
	}
	var instants []record.Time
	for i := range l.Events {
		if e := &l.Events[i]; e.At >= first.At && e.Type == first.Type && e.Reason == first.Reason && e.Name == first.Name {
			instants = append(instants, e.At)
		}
	}
	if len(instants) != int(x.Size) {
		return nil
	}
	return instants[1:]
}

// isViolation reports whether a finding says no more than that an invariant broke.
func isViolation(x *record.Finding) bool { return slices.Contains(x.Breaks, x.Code) }

// verdict returns the verdict that the incident would give its lane.
func (m incident) verdict() record.Verdict {
	if m.Severity == record.Degrading {
		return record.Degraded
	}
	return record.Failed
}

// markIncident draws an incident's mark, with a border that separates it from a line.
func (f *figure) markIncident(pen scene.Pen, v record.Verdict, at scene.Point, radius float64) {
	pen.Shape(scene.Fill(f.ink.Paper), scene.Circle(at, radius+2)...)
	f.drawMark(pen.Named("breach"), v, at, radius)
}

// shows reports whether an interval overlaps the time range shown.
func (f *figure) shows(from, to record.Time) bool { return to > f.From && from < f.To }

// within returns an interval that is cut off at the end of the lane.
func within(l *record.Lane, from, to record.Time) stretch {
	return stretch{From: from, To: min(to, l.End)}
}

// band returns the box of an interval on an axis, at least wide enough to be seen.
func band(a *scene.Axis, s stretch, top, bottom float64) scene.Box {
	return scene.Box{Left: a.X(s.From), Top: top, Right: max(a.X(s.To), a.X(s.From)+3), Bottom: bottom}
}
