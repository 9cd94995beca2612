package record

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
)

// Surface is one metric over a sweep's grid, in the lanes that agree on it.
type Surface struct {
	Lanes []SweptLane
	// Points has one entry for each point of the grid.
	Points []PointStats
}

// PointStats is what a viewer shows of a metric at one point.
type PointStats struct {
	P5, P50, P95 Value
	Ran, Stopped bool
	// Mixed means that the seeds did not all give the same value, even if the
	// percentiles are equal.
	Mixed    bool
	Unstable bool
}

// Surface returns a metric, by its place in Metrics, in one lane.
func (s *Sweep) Surface(metric int, lane SweptLane) Surface {
	spots := make([]PointStats, len(s.Rows))
	for point := range spots {
		if c := s.Cell(point, lane.Name); c != nil {
			spread := &c.Spreads[metric]
			spots[point] = PointStats{spread.P5, spread.P50, spread.P95, true, c.Stop != nil, spread.Min != spread.Max, c.Unstable}
		}
	}
	return Surface{[]SweptLane{lane}, spots}
}

// Surfaces returns a metric in every lane. Lanes that agree at every point share one.
func (s *Sweep) Surfaces(metric int) []Surface {
	var surfaces []Surface
	for _, lane := range s.Lanes {
		own := s.Surface(metric, lane)
		if i := slices.IndexFunc(surfaces, func(other Surface) bool { return slices.Equal(other.Points, own.Points) }); i >= 0 {
			surfaces[i].Lanes = append(surfaces[i].Lanes, lane)
		} else {
			surfaces = append(surfaces, own)
		}
	}
	return surfaces
}

// Names returns the names of the lanes.
func (s Surface) Names() []string {
	return decl.Names(s.Lanes, func(l SweptLane) string { return l.Name })
}

// List joins the names of the lanes: "a, b and c".
func (s Surface) List() string { return decl.And(s.Names()) }

// Flat returns the one value that every run gave, if there is only one.
func (s Surface) Flat() (v Value, flat bool) {
	first := slices.IndexFunc(s.Points, func(spot PointStats) bool { return spot.Ran })
	if first < 0 {
		return 0, false
	}
	v = s.Points[first].P50
	same := PointStats{P5: v, P50: v, P95: v, Ran: true, Unstable: s.Points[first].Unstable}
	return v, !slices.ContainsFunc(s.Points, func(spot PointStats) bool { return spot.Ran && spot != same })
}

// Short is [Value.Format] for a narrow cell: from a million up, it has an exponent.
func (v Value) Short(unit Unit) string {
	if math.Abs(float64(v)) < 1e6 || v.IsNever() || unit.IsTime() || unit.IsSize() {
		return v.Format(unit)
	}
	digits := strings.NewReplacer("e+0", "e", "e+", "e").Replace(strconv.FormatFloat(float64(v), 'g', 2, 64))
	return digits + strings.TrimPrefix(Value(0).Format(unit), "0")
}

// Scatters reports whether p5 and p95 differ at any point.
func (s Surface) Scatters() bool {
	return slices.ContainsFunc(s.Points, func(spot PointStats) bool { return spot.P5 != spot.P95 })
}

// ValueRange is the set of values that a viewer's axis or colour scale must cover.
type ValueRange struct {
	// Values are the distinct finite values, in order.
	Values []float64
	Never  bool
	// Knee, unless it is 0, is the power of ten above which the scale is logarithmic.
	// On a linear scale, one diverging loop would flatten all the others.
	Knee float64
}

// NewValueRange returns the range of the given values.
func NewValueRange(values []Value) ValueRange {
	const bendPast = 1000
	var g ValueRange
	var sizes []float64
	for _, v := range slices.Compact(slices.Sorted(slices.Values(values))) {
		g.Never = v.IsNever()
		if g.Never {
			break
		}
		g.Values = append(g.Values, float64(v))
		if v != 0 {
			sizes = append(sizes, math.Abs(float64(v)))
		}
	}
	slices.Sort(sizes)
	if len(sizes) > 0 && sizes[len(sizes)-1] > bendPast*sizes[len(sizes)/4] {
		// If most values have diverged, leave room for the few that have not.
		low := max(sizes[0], min(sizes[len(sizes)/4], 10))
		g.Knee = math.Pow10(int(math.Floor(math.Log10(low))))
	}
	return g
}

// Bend returns where a value is on the scale, in no particular unit.
func (g ValueRange) Bend(x float64) float64 {
	if g.Knee == 0 {
		return x
	}
	return math.Asinh(x / g.Knee)
}

// Share returns the position of a finite value on the scale, from 0 for the least
// value to 1 for the greatest.
func (g ValueRange) Share(v Value) float64 {
	least, greatest := g.Bend(g.Values[0]), g.Bend(g.Values[len(g.Values)-1])
	if least == greatest {
		return 0
	}
	return (g.Bend(float64(v)) - least) / (greatest - least)
}
