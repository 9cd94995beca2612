package analysis

import "math"

// Margins say how far a loop is from oscillating. They are defined as in
// python-control. An unbounded margin is +Inf, and so is its frequency.
type Margins struct {
	// A loop that is Marginal oscillates for ever, neither growing nor shrinking, and is not Stable.
	Stable, Marginal, Stabilizable bool
	// Gain is 1/|L| where L crosses the negative real axis. If there are several
	// crossings, it is the value nearest to 1. In a stable loop, a value below 1 is
	// how far the gain may fall. In an unstable loop that is Stabilizable, it is the
	// nearest factor that makes the loop stable.
	Gain float64
	// The loop is stable with its gain multiplied by anything between GainLow and GainHigh. GainLow is 0 unless the
	// loop needs some gain to be stable, as it does around an unstable plant. For an unstable loop they are the nearest
	// such range, and both are +Inf if there is none.
	GainLow, GainHigh float64
	// Phase is 180° plus the angle of L where |L| = 1, within ±180°. If there are
	// several crossings, it is the smallest.
	Phase float64
	// Delay is how many more seconds of delay a stable loop tolerates. For an unstable
	// loop it is minus the delay that must be removed, or 0 if removing delay does not
	// help.
	Delay float64
	// LessDelay is by how many seconds the delay of a stable loop may fall, or +Inf if it may all go. A predictor
	// counts on its delay.
	LessDelay float64
	// Sensitivity is the peak that [Spectrum.SensitivityPeak] returns.
	Sensitivity float64
	// PhaseCrossover is the frequency of Gain, and GainCrossover that of Phase, in rad/s.
	PhaseCrossover, GainCrossover float64
}

// Margins returns the loop's margins.
func (s *Spectrum) Margins() Margins {
	none := math.Inf(1)
	m := Margins{Stable: s.Stable(1, 0), Gain: none, GainLow: none, GainHigh: none, Phase: none, Delay: none, LessDelay: none, PhaseCrossover: none, GainCrossover: none}
	m.Sensitivity = s.SensitivityPeak()
	for _, t := range s.phaseCrossings() {
		if math.Abs(math.Log(t.Gain)) < math.Abs(math.Log(m.Gain)) {
			m.Gain, m.PhaseCrossover = 1/t.Gain, t.Frequency
		}
	}
	excessDelay, removableDelay := 0.0, s.response.delay()-s.response.Period // a sample is always a period old
	for _, t := range s.gainCrossings(1) {
		turn := t.Phase - 360*math.Floor(t.Phase/360)
		if math.Abs(turn-180) < math.Abs(m.Phase) {
			m.Phase, m.GainCrossover = turn-180, t.Frequency
		}
		m.Delay = min(m.Delay, math.Mod(turn+180, 360)*math.Pi/180/t.Frequency)
		if less := (360 - math.Mod(turn+180, 360)) * math.Pi / 180 / t.Frequency; less < removableDelay {
			m.LessDelay = min(m.LessDelay, less)
		}
		excessDelay = min(excessDelay, (t.Phase+180)*math.Pi/180/t.Frequency)
	}
	m.Marginal = math.Abs(m.Phase) < 1e-4 || math.Abs(m.Gain-1) < 1e-7
	if m.Marginal {
		m.Stable, m.Delay, m.Sensitivity = false, 0, none
	}
	if m.Stable {
		m.GainLow, m.GainHigh = s.gainRange(1)
		return m
	}
	t, inside, found := s.stabilizingCrossing()
	if found {
		m.GainLow, m.GainHigh = s.gainRange(inside)
	}
	if m.Marginal {
		return m
	}
	if found {
		m.Stabilizable, m.Gain, m.PhaseCrossover = true, 1/t.Gain, t.Frequency
	}
	m.Delay = 0
	if excessDelay < 0 && -excessDelay < removableDelay && s.Stable(1, 1.001*excessDelay) {
		m.Delay = excessDelay
	}
	return m
}

// gainRange returns the nearest factors on the gain, below and above the given one, at which L passes through −1.
func (s *Spectrum) gainRange(around float64) (low, high float64) {
	high = math.Inf(1)
	for _, t := range s.phaseCrossings() {
		if factor := 1 / t.Gain; factor < around {
			low = max(low, factor)
		} else {
			high = min(high, factor)
		}
	}
	return low, high
}

// aboveUnity reports whether |L| exceeds 1 at a point, with the loop's gain
// multiplied by gain. The tolerance is for a loop such as 1/(s + 1), whose DC gain
// is 1 but which has no crossing.
func aboveUnity(t FrequencyPoint, gain float64) bool { return t.Gain*gain > 1+1e-8 }

// gainCrossings returns the points at which |L| crosses 1, with the loop's gain
// multiplied by gain.
func (s *Spectrum) gainCrossings(gain float64) (crossings []FrequencyPoint) {
	for i, t := range s.points[1:] {
		if before := s.points[i]; aboveUnity(before, gain) != aboveUnity(t, gain) {
			crossings = append(crossings, s.bisect(before, t, func(t FrequencyPoint) bool { return aboveUnity(t, gain) }))
		}
	}
	return crossings
}

// turns counts how often a phase has crossed the negative real axis. A phase
// exactly on the axis counts as half a crossing.
func turns(phase float64) float64 {
	x := (phase + 180) / 360
	return (math.Floor(x) + math.Ceil(x)) / 2
}

// phaseCrossings returns the points at which L is real and negative. Where a delay
// causes many crossings between two grid points, it returns the first and the
// last.
func (s *Spectrum) phaseCrossings() (crossings []FrequencyPoint) {
	add := func(t FrequencyPoint) {
		if minGain < t.Gain && t.Gain < maxGain && (t.Frequency == 0 || !s.nearOrigin(t)) {
			crossings = append(crossings, t)
		}
	}
	for i, t := range s.points {
		if math.Mod(t.Phase+180, 360) == 0 {
			add(t)
		} else if before := s.points[max(i-1, 0)]; turns(before.Phase) != turns(t.Phase) && max(before.Gain, t.Gain) > minGain {
			add(s.bisect(before, t, func(x FrequencyPoint) bool { return turns(x.Phase) == turns(before.Phase) }))
			if math.Abs(turns(before.Phase)-turns(t.Phase)) > 1 {
				add(s.bisect(before, t, func(x FrequencyPoint) bool { return turns(x.Phase) == turns(t.Phase) }))
			}
		}
	}
	return crossings
}

// Stable applies Nyquist's criterion to the loop, with its gain multiplied by gain
// and with delay seconds added. L must encircle −1 once for each unstable pole.
func (s *Spectrum) Stable(gain, delay float64) bool {
	return s.encirclements(gain, delay) == s.unstablePoles
}

// encirclements counts how often L goes around −1 anticlockwise.
func (s *Spectrum) encirclements(gain, delay float64) float64 {
	edges := s.gainCrossings(gain)
	if first := s.points[0]; aboveUnity(first, gain) {
		edges = append([]FrequencyPoint{first}, edges...)
	}
	if last := s.points[len(s.points)-1]; aboveUnity(last, gain) {
		edges = append(edges, last)
	}
	circles := 0.0
	for i, t := range edges { // the edges alternately begin and end the parts of the curve outside the unit circle
		circles += float64(4*(i%2)-2) * turns(t.Phase-t.Frequency*delay*180/math.Pi)
	}
	return circles
}

// stabilizingCrossing returns the phase crossing nearest to −1 past which an unstable loop is stable, and a factor on
// the gain that is just past it.
func (s *Spectrum) stabilizingCrossing() (nearest FrequencyPoint, inside float64, found bool) {
	for _, t := range s.phaseCrossings() {
		for _, factor := range []float64{1.001 / t.Gain, 0.999 / t.Gain} {
			if (!found || math.Abs(math.Log(t.Gain)) < math.Abs(math.Log(nearest.Gain))) && s.Stable(factor, 0) {
				nearest, inside, found = t, factor, true
			}
		}
	}
	return nearest, inside, found
}
