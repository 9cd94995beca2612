package plots

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// sweepScale maps a swept metric's values to y. The value "never" has its own line, above the rest.
type sweepScale struct {
	record.ValueRange
	least, greatest    float64
	bottom, top, never float64
	unit               record.Unit
}

func newSweepScale(surfaces []record.Surface, unit record.Unit, top, bottom float64) sweepScale {
	var values []record.Value
	for _, surface := range surfaces {
		for _, spot := range surface.Points {
			if spot.Ran {
				values = append(values, spot.P5, spot.P50, spot.P95)
			}
		}
	}
	s := sweepScale{ValueRange: record.NewValueRange(values), bottom: bottom, top: top, never: top, unit: unit}
	if len(s.Values) > 0 {
		s.least, s.greatest = min(s.Values[0], 0), max(s.Values[len(s.Values)-1], 0)
	}
	if s.least == s.greatest {
		s.greatest = 1
	}
	if s.Never {
		s.top += min(70, (bottom-top)/4)
	}
	return s
}

func (s sweepScale) y(v record.Value) float64 {
	if v.IsNever() {
		return s.never
	}
	return s.bottom + (s.top-s.bottom)*(s.Bend(float64(v))-s.Bend(s.least))/(s.Bend(s.greatest)-s.Bend(s.least))
}

// ticks returns round values or, on a logarithmic scale, powers of ten. The last tick is "never" if that value
// occurs.
func (s sweepScale) ticks() []record.Value {
	most := max(int((s.bottom-s.top)/tickPitch), 2)
	var round []float64
	switch span := s.greatest - s.least; {
	case s.Knee != 0:
		round = []float64{0}
		decades := math.Ceil((s.Bend(s.greatest) - s.Bend(s.least)) / math.Ln10 / float64(most))
		for x := s.Knee * math.Pow(10, decades); x <= max(s.greatest, -s.least); x *= math.Pow(10, decades) {
			round = append(round, x, -x)
		}
	case s.unit.IsTime() && s.least == 0 || s.unit.IsSize():
		round = signal.Ticks(s.unit, s.least, s.greatest, most)
	default:
		resolution := 1.0
		if slices.ContainsFunc(s.Values, func(x float64) bool { return x != math.Trunc(x) }) {
			resolution = math.Pow10(int(math.Floor(math.Log10(span))) - 2)
		}
		step := resolution * record.WholeStep(span/resolution, most)
		for n := math.Ceil(s.least / step); n*step <= s.greatest; n++ {
			round = append(round, n*step)
		}
	}
	var ticks []record.Value
	for _, x := range round {
		if x >= s.least && x <= s.greatest {
			ticks = append(ticks, record.Value(x))
		}
	}
	if s.Never {
		ticks = append(ticks, record.Value(math.Inf(1)))
	}
	return ticks
}
