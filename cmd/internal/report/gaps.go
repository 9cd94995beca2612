package report

import (
	"fmt"
	"math"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// gaps prints how far each lane is from each observed signal.
func gaps(p *term.Page, r *record.Recording) {
	width := nameWidth(r)
	for i, o := range r.Observed {
		p.Line()
		p.Para(2, term.Plain, fmt.Sprintf("%s against %s from %s:", o.Signal, record.Plural(len(o.Samples), "observed sample"), o.Source))
		for j := range r.Lanes {
			l := &r.Lanes[j]
			p.Hang("    "+p.Paint(term.Bold, term.Left(shortLane(l.Name), width))+"  ", width+6, term.Plain, describeGap(r, l, i))
		}
	}
}

func describeGap(r *record.Recording, l *record.Lane, observed int) string {
	o, g := r.Observed[observed], l.Gaps[observed]
	switch {
	case len(o.Samples) == 0 || o.Samples[0].At > l.End:
		return "ended before the first sample"
	case g.Worst == 0:
		return "matches every sample"
	}
	unit, way := r.Unit(o.Signal), "high"
	if g.Worst < 0 {
		way = "low"
	}
	return fmt.Sprintf("%s off on average; at worst %s %s, at %s", difference(g.Mean, unit), difference(g.Worst, unit), way, r.Short(g.At))
}

// difference formats the size of a gap. A gap between percentages is given in points, because "5% off" would be read
// as a twentieth of the value.
func difference(v record.Value, unit record.Unit) string {
	size := math.Abs(float64(v))
	switch {
	case !unit.IsPercent():
		return record.Value(size).Format(unit)
	case record.Number(size) == "1":
		return "1 point"
	default:
		return record.Number(size) + " points"
	}
}
