package diagnosis

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// VerdictDrop is a point in a lane after which its verdict cannot be better than
// Verdict.
type VerdictDrop struct {
	At record.Time
	// Event is the event that decides it, or zero if only the passing of time does.
	Event   record.ID
	Verdict record.Verdict
}

// VerdictDrops returns the lane's verdict drops in order: one for each violation,
// and one for each other finding that counts against the verdict. Such a finding
// counts from its end, since it might have ended in time.
func (d *Diagnosis) VerdictDrops() []VerdictDrop {
	var all []VerdictDrop
	for _, v := range d.lane.Violations {
		all = append(all, VerdictDrop{v.At, v.Event, record.Failed})
	}
	for _, f := range d.Findings {
		at := f.Until(d.lane.End)
		switch {
		case len(f.Breaks) > 0:
		case f.Severity == record.Failing:
			all = append(all, VerdictDrop{at, f.Closed, record.Failed})
		case f.Severity == record.Degrading:
			all = append(all, VerdictDrop{at, f.Closed, record.Degraded})
		}
	}
	slices.SortStableFunc(all, func(a, b VerdictDrop) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Event, b.Event)) })
	return all
}
