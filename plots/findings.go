package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// A finding looks and reads the same in every kind of figure.

// findings returns those of a lane that are in the times shown and of some sort, the worst first.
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

// mishap is a loss or a hazard, at the instant at which it came about.
type mishap struct {
	*record.Finding
	at record.Time
	// signal is the only one that it is marked on, if it is the breach of a bound.
	signal string
	// name is a word or two for it, and detail a clause that says when too.
	name, detail string
}

// mishaps returns a lane's in the times shown, in order: the first of each code. One that only the
// end of the run shows, or that describes how a signal moves, has no instant to be marked at.
func (f *figure) mishaps(l *record.Lane) (all []mishap) {
	seen := map[string]bool{}
	for i := range l.Findings {
		x := &l.Findings[i]
		m := mishap{Finding: x, at: x.From, name: x.Name, detail: x.Detail}
		if isViolation(x) {
			m.name = x.Code + " broke"
		}
		for _, name := range x.Breaks {
			if v := l.Violation(name); v != nil && v.At < l.End {
				m.at, m.detail = v.At, f.run.When(v.At)+": "+v.Detail
			}
			if b := f.run.Bound(name); b != nil {
				m.signal = b.Signal
			}
		}
		harmful := x.Harm == record.DataLoss || x.Harm == record.Hazard && x.Landmarks == nil && x.Step == 0 || m.signal != ""
		if harmful && x.Severity != record.Info && !seen[x.Code] && m.at >= f.From && m.at <= f.To && m.at < l.End {
			seen[x.Code], all = true, append(all, m)
		}
	}
	slices.SortStableFunc(all, func(a, b mishap) int { return cmp.Compare(a.at, b.at) })
	return all
}

// isViolation reports whether a finding says no more than that an invariant broke.
func isViolation(x *record.Finding) bool { return slices.Contains(x.Breaks, x.Code) }

// verdict returns the one that the mishap would give its lane.
func (m mishap) verdict() record.Verdict {
	if m.Severity == record.Degrading {
		return record.Degraded
	}
	return record.Failed
}

// markMishap draws the mark of one, rimmed so that it stands out from a line.
func (f *figure) markMishap(pen scene.Pen, v record.Verdict, at scene.Point, radius float64) {
	pen.Shape(scene.Fill(f.ink.Paper), scene.Circle(at, radius+2)...)
	f.drawMark(pen.Named("breach"), v, at, radius)
}

// shows reports whether any of a stretch is in the times shown.
func (f *figure) shows(from, to record.Time) bool { return to > f.From && from < f.To }

// within returns a stretch that may never end, cut to the end of its lane.
func within(l *record.Lane, from, to record.Time) stretch {
	return stretch{From: from, To: min(to, l.End)}
}

// band returns the box of a stretch on an axis, wide enough to be seen.
func band(a *scene.Axis, s stretch, top, bottom float64) scene.Box {
	return scene.Box{Left: a.X(s.From), Top: top, Right: max(a.X(s.To), a.X(s.From)+3), Bottom: bottom}
}
