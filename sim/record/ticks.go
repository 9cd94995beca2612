package record

import (
	"math"
	"slices"
	"time"
)

// WholeStep returns the least of 1, 2, 5, 10, 20 … that divides a span into at
// most most whole steps.
func WholeStep(span float64, most int) float64 {
	step := 1.0
	for i := 0; math.Floor(span/step) > float64(most); i++ {
		step *= []float64{2, 2.5, 2}[i%3]
	}
	return step
}

// Ticks returns round times from one to another, with at most most steps
// between them: multiples of 10s, 30s, 2m, 6h and the like.
func Ticks(from, to Time, most int) []Time {
	const s, m, h, d = Time(time.Second), Time(time.Minute), Time(time.Hour), Time(24 * time.Hour)
	const furthest = Never / 4 // so that no sum overflows
	from, to = min(max(from, -furthest), furthest), min(max(to, -furthest), furthest)
	var steps []Time
	for power := Time(1); power < s; power *= 10 {
		steps = append(steps, power, 2*power, 5*power)
	}
	steps = append(steps, s, 2*s, 5*s, 10*s, 15*s, 30*s, m, 2*m, 5*m, 10*m, 15*m, 30*m, h, 2*h, 3*h, 6*h, 12*h)
	for power := d; power <= 1000*d; power *= 10 {
		steps = append(steps, power, 2*power, 5*power)
	}
	step := steps[len(steps)-1]
	if i := slices.IndexFunc(steps, func(step Time) bool { return (to-from)/step <= Time(max(most, 1)) }); i >= 0 {
		step = steps[i]
	}
	var ticks []Time
	for t := (from + step - 1) / step * step; t <= to; t += step {
		ticks = append(ticks, t)
	}
	return ticks
}
