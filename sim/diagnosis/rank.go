package diagnosis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// Diagnosis is one lane with its findings in order.
type Diagnosis struct {
	run  *record.Recording
	lane *record.Lane
	// Findings are the lane's findings, with the worst first.
	Findings []*record.Finding
}

// harms lists the categories of harm, with the most serious first. Within a
// category, findings that are still open come first, and the rest rank by size. In
// the categories marked earliest, one finding tends to cause others, so the code
// that occurred first ranks first.
var harms = []struct {
	harm     record.Harm
	earliest bool
}{
	{record.Halt, true},
	{record.DataLoss, true},
	{record.Hazard, true},
	{record.Limit, true},
	{record.Unavailable, false},
	{record.Excess, false},
	{record.Drift, false},
	{record.Unrest, false},
	{record.Work, false},
}

var severities = []record.Severity{record.Failing, record.Degrading, record.Info}

func harmRank(harm record.Harm) int {
	for i, h := range harms {
		if h.harm == harm {
			return i
		}
	}
	return len(harms) - 1
}

func severity(f *record.Finding) int { return slices.Index(severities, f.Severity) }

// aside is a sort key that puts last the harmless findings about other
// controllers.
func aside(f *record.Finding) int {
	if f.Aside && f.Severity == record.Info {
		return 1
	}
	return 0
}

// Of diagnoses a lane.
func Of(r *record.Recording, l *record.Lane) *Diagnosis {
	d := &Diagnosis{run: r, lane: l, Findings: make([]*record.Finding, len(l.Findings))}
	began := map[string]record.Time{}
	for i := range slices.Backward(l.Findings) {
		f := &l.Findings[i]
		d.Findings[i], began[f.Code] = f, f.From
	}
	slices.SortStableFunc(d.Findings, func(a, b *record.Finding) int {
		if order := cmp.Or(severity(a)-severity(b), aside(a)-aside(b), harmRank(a.Harm)-harmRank(b.Harm)); order != 0 {
			return order
		}
		if harms[harmRank(a.Harm)].earliest {
			return cmp.Or(cmp.Compare(began[a.Code], began[b.Code]), cmp.Compare(b.Size, a.Size))
		}
		if a.Open() != b.Open() && a.Severity != record.Info {
			return cmp.Compare(b.To, a.To)
		}
		if a.Harm == record.Drift && a.Severity == record.Info {
			// Of two similar findings the later ranks first, because a scenario builds up to
			// its main event.
			return cmp.Or(cmp.Compare(rough(d.weight(b)), rough(d.weight(a))), cmp.Compare(lateness(b), lateness(a)), cmp.Compare(d.weight(b), d.weight(a)))
		}
		return cmp.Compare(d.weight(b), d.weight(a))
	})
	return d
}

// weight is a finding's size beyond what is normal. A finding in the charted
// signal counts for more, so that the summary matches the chart unless something
// else is much worse. An outage is weighed by its size only.
func (d *Diagnosis) weight(f *record.Finding) float64 {
	size := f.Size
	if f.Unit.IsTime() {
		size = max(size-f.Normal.Seconds(), size/1000)
	}
	if f.Signal == d.run.Output && f.Harm != record.Unavailable {
		return 2*size + 1
	}
	return size
}

// lateness is a finding's start time. It is zero for a finding that represents
// several, because that must be the largest of them, not the latest.
func lateness(f *record.Finding) record.Time {
	if f.ForAll || f.Subject != "" && f.Count > 1 {
		return 0
	}
	return f.From
}

// rough rounds a weight in seconds to half seconds, and so ignores differences
// that do not matter to a reader.
func rough(weight float64) float64 { return math.Round(weight * 2) }

// Verdict returns the verdict of the worst finding.
func (d *Diagnosis) Verdict() record.Verdict {
	switch {
	case len(d.Findings) == 0 || d.Findings[0].Severity == record.Info:
		return record.OK
	case d.Findings[0].Severity == record.Degrading:
		return record.Degraded
	default:
		return record.Failed
	}
}

// Worst returns the finding that the lane's summary is about, or nil. A bound or
// an objective of the scenario only says that a limit was exceeded, so Worst
// prefers the finding that caused that.
func (d *Diagnosis) Worst() *record.Finding {
	if len(d.Findings) == 0 {
		return nil
	}
	top := d.Findings[0]
	own := slices.DeleteFunc(slices.Clone(d.Findings), isLimit)
	if top.Harm != record.Limit || len(own) > 0 && severity(own[0]) <= severity(top) {
		return d.source(own[0])
	}
	if i := slices.IndexFunc(own, func(f *record.Finding) bool { return accountsFor(f, top) }); i >= 0 {
		return own[slices.IndexFunc(own, func(f *record.Finding) bool { return f.Code == own[i].Code })]
	}
	if top.Code == record.Objective && len(own) > 0 {
		return own[0]
	}
	return top
}

// source returns the finding whose mistake caused f, if it is at least as severe.
// Otherwise it returns f.
func (d *Diagnosis) source(f *record.Finding) *record.Finding {
	if f.Mistake != 0 {
		return f
	}
	e := d.lane.Event(f.Opened)
	for hops := 0; e != nil && hops < 50; e, hops = d.lane.Event(e.Cause), hops+1 {
		made := func(other *record.Finding) bool {
			return other.Mistake == e.ID && severity(other) <= severity(f) && aside(other) == 0
		}
		if i := slices.IndexFunc(d.Findings, made); i >= 0 {
			return d.Findings[i]
		}
	}
	return f
}

func isLimit(f *record.Finding) bool { return f.Harm == record.Limit }

// accountsFor reports whether a finding adds to the metric of an objective, or moved the signal of a bound at its time.
func accountsFor(f, limit *record.Finding) bool {
	covers := func(name string) bool {
		signal, _, _ := strings.Cut(name, ".")
		return f.Signal == signal || slices.Contains(f.Metrics, signal) || slices.Contains(f.Metrics, name)
	}
	if limit.Code == record.Objective {
		return slices.ContainsFunc(limit.Metrics, covers)
	}
	return covers(limit.Signal) && overlap(f, limit)
}

func overlap(a, b *record.Finding) bool { return a.From <= b.To && b.From <= a.To }

// second returns another serious finding that is worth naming beside the worst, or
// nil. Two overlapping differences from the spec count as one.
func (d *Diagnosis) second(worst *record.Finding) *record.Finding {
	minor := func(f *record.Finding) bool { return harmRank(f.Harm) >= harmRank(record.Drift) }
	for _, f := range d.Findings {
		_, peaks := f.Landmark(record.Peak)
		switch {
		case f.Code == worst.Code || isLimit(f) || aside(f) > 0 && f.Harm != record.Unavailable:
		case peaks && f.Signal == d.run.Output && !overlap(f, worst):
			return f
		case minor(f) && (f.Severity == record.Info || overlap(f, worst) && (minor(worst) || worst.Open())):
		case f.Severity == record.Info && f.Unit.IsTime() && f.Size < 1:
		default:
			return f
		}
	}
	return nil
}

// WorstLane returns the lane with the worst finding. If several are equal, it
// returns the first.
func WorstLane(r *record.Recording) *record.Lane {
	badness := func(l *record.Lane) []float64 {
		d := Of(r, l)
		f := d.Worst()
		if f == nil {
			return []float64{-float64(len(severities))}
		}
		return []float64{-float64(severity(d.Findings[0])), -float64(harmRank(f.Harm)), d.weight(f)}
	}
	worst, most := &r.Lanes[0], badness(&r.Lanes[0])
	for i := range r.Lanes[1:] {
		if bad := badness(&r.Lanes[i+1]); slices.Compare(bad, most) > 0 {
			worst, most = &r.Lanes[i+1], bad
		}
	}
	return worst
}
