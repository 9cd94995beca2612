package analysis

import "math"

// MaxSensitivity is the usual bound on a robust loop's sensitivity peak. Below it, the
// gain may double or fall by a third, and the phase margin is over 2·asin(1/4), or 29°.
const MaxSensitivity = 2.0

// SensitivityPeak returns Ms, the largest 1/|1 + L(jω)|: one over the least distance
// from the Nyquist curve to −1. It is +Inf for an unstable loop.
func (s *Spectrum) SensitivityPeak() float64 {
	if !s.Stable(1, 0) {
		return math.Inf(1)
	}
	least := math.Inf(1)
	for _, t := range append(s.phaseCrossings(), s.points...) {
		least = min(least, leastDistance(t, t))
	}
	for i, t := range s.points[1:] {
		least = s.approach(s.points[i], t, least, 30)
	}
	return 1 / least
}

// approach returns the least distance to −1 between two points, or least if that
// is smaller. A delay can turn the curve many times between the points, so every
// interval that could be nearer is halved.
func (s *Spectrum) approach(a, b FrequencyPoint, least float64, halvings int) float64 {
	const tolerance = 1e-4
	if halvings == 0 || leastDistance(a, b) >= least*(1-tolerance) {
		return least
	}
	middle := s.near((a.Frequency+b.Frequency)/2, a)
	least = min(least, leastDistance(middle, middle))
	least = s.approach(a, middle, least, halvings-1)
	return s.approach(middle, b, least, halvings-1)
}

// leastDistance returns how near to −1 a point can be whose gain and phase lie
// between those of a and b.
func leastDistance(a, b FrequencyPoint) float64 {
	var angle float64 // from the negative real axis
	if turns(a.Phase) == turns(b.Phase) {
		angle = min(math.Abs(math.Remainder(a.Phase+180, 360)), math.Abs(math.Remainder(b.Phase+180, 360)))
	}
	sin, cos := math.Sincos(angle * math.Pi / 180)
	gain := min(max(cos, min(a.Gain, b.Gain)), max(a.Gain, b.Gain))
	return math.Hypot(gain-cos, sin)
}
