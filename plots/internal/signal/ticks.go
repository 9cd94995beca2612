package signal

import (
	"math"

	"github.com/loopsim/loopsim/sim/record"
)

// Full returns the value that means "all" in a unit, or 0 if the unit has no such value. An axis extends to it;
// otherwise a disk at 30% would look nearly full.
func Full(unit record.Unit) float64 {
	switch {
	case unit.IsPercent():
		return 100
	case unit.IsShare():
		return 1
	default:
		return 0
	}
}

// Ticks returns the values from least to greatest at a step that is round in their unit, with at most the given
// number of steps.
func Ticks(unit record.Unit, least, greatest float64, most int) []float64 {
	var ticks []float64
	if unit.IsTime() {
		for _, t := range record.Ticks(record.FromSeconds(least), record.FromSeconds(greatest), most) {
			ticks = append(ticks, t.Seconds())
		}
		return ticks
	}
	step := roundStep(unit, greatest-least, most)
	for n := math.Ceil(least / step); n*step <= greatest+step/1e9 && n+1 > n; n++ { // past 2^53, n stands still
		ticks = append(ticks, record.Tidy(n*step))
	}
	return ticks
}

func roundStep(unit record.Unit, span float64, most int) float64 {
	step := 1.0
	switch {
	case unit.IsSize():
		const kibi = 1024
		for span/step > float64(most+1)*kibi/2 {
			step *= kibi
		}
		whole := record.WholeStep(span/step, most)
		if whole > 100 { // 256Mi and 512Mi lead on to 1Gi, which 200Mi and 500Mi would miss
			whole = math.Exp2(math.Ceil(math.Log2(whole)))
		}
		return step * whole
	case Full(unit) > 0 && span <= Full(unit): // use fractions of the full value, so that the full value has a tick
		if most >= 5 && unit.IsPercent() {
			return Full(unit) / 5
		}
		return Full(unit) / float64(min(max(most, 1), 2))
	case unit.IsCount():
		return record.WholeStep(span, most)
	default:
		for span/step < 10*float64(most) && step > 1e-8 { // a finer step would be lost in the Recording's own rounding
			step /= 10
		}
		return step * record.WholeStep(span/step, most)
	}
}
