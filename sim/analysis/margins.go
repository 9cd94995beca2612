package analysis

import "math"

// Margins say how far a loop is from oscillating. They are defined as in
// python-control. One that nothing bounds is +Inf, as is its frequency.
type Margins struct {
	// A loop that is Marginal oscillates for ever, neither growing nor shrinking, and is not Stable.
	Stable, Marginal, Stabilizable bool
	// Gain is 1/|L| where L meets the negative real axis: of several, the nearest
	// to 1. In a stable loop, one below 1 is how far the gain may fall. In an
	// unstable one it is the nearest that would cure it, if Curable.
	Gain float64
	// Phase is 180° plus the angle of L where |L| = 1, within ±180°: of several, the smallest.
	Phase float64
	// Delay is how many more seconds of it a stable loop can take. An unstable one
	// has minus those that it must shed or, if that would not do, 0.
	Delay float64
	// Sensitivity is the peak that [Spectrum.SensitivityPeak] returns.
	Sensitivity float64
	// PhaseCrossover is the frequency of Gain, and GainCrossover that of Phase, in rad/s.
	PhaseCrossover, GainCrossover float64
}

// Margins returns the loop's margins.
func (s *Spectrum) Margins() Margins {
	none := math.Inf(1)
	m := Margins{Stable: s.Stable(1, 0), Gain: none, Phase: none, Delay: none, PhaseCrossover: none, GainCrossover: none}
	m.Sensitivity = s.SensitivityPeak()
	for _, t := range s.phaseCrossings() {
		if math.Abs(math.Log(t.Gain)) < math.Abs(math.Log(m.Gain)) {
			m.Gain, m.PhaseCrossover = 1/t.Gain, t.Frequency
		}
	}
	shed := 0.0
	for _, t := range s.gainCrossings(1) {
		turn := t.Phase - 360*math.Floor(t.Phase/360)
		if math.Abs(turn-180) < math.Abs(m.Phase) {
			m.Phase, m.GainCrossover = turn-180, t.Frequency
		}
		m.Delay = min(m.Delay, math.Mod(turn+180, 360)*math.Pi/180/t.Frequency)
		shed = min(shed, (t.Phase+180)*math.Pi/180/t.Frequency)
	}
	m.Marginal = math.Abs(m.Phase) < 1e-4 || math.Abs(m.Gain-1) < 1e-7
	if m.Marginal {
		m.Stable, m.Delay, m.Sensitivity = false, 0, none
	}
	if m.Stable || m.Marginal {
		return m
	}
	if t, found := s.cure(); found {
		m.Stabilizable, m.Gain, m.PhaseCrossover = true, 1/t.Gain, t.Frequency
	}
	sheddable := s.response.delay() - s.response.Period // a sample is always a period old
	m.Delay = 0
	if shed < 0 && -shed < sheddable && s.Stable(1, 1.001*shed) {
		m.Delay = shed
	}
	return m
}

// loud reports whether a tone would grow, at some times the gain. The allowance is
// for a loop such as 1/(s + 1), whose gain is 1 at rest and crosses nothing.
func loud(t FrequencyPoint, gain float64) bool { return t.Gain*gain > 1+1e-8 }

// gainCrossings returns the tones at which |L| passes 1, at some times the gain.
func (s *Spectrum) gainCrossings(gain float64) (crossings []FrequencyPoint) {
	for i, t := range s.tones[1:] {
		if before := s.tones[i]; loud(before, gain) != loud(t, gain) {
			crossings = append(crossings, s.bisect(before, t, func(t FrequencyPoint) bool { return loud(t, gain) }))
		}
	}
	return crossings
}

// turns counts a phase's passes of the negative real axis. On it, one is half made.
func turns(phase float64) float64 {
	x := (phase + 180) / 360
	return (math.Floor(x) + math.Ceil(x)) / 2
}

// phaseCrossings returns the tones at which L is negative. Where a delay makes
// many of them between two tones, it gives the first and the last.
func (s *Spectrum) phaseCrossings() (crossings []FrequencyPoint) {
	add := func(t FrequencyPoint) {
		if faint < t.Gain && t.Gain < vast && (t.Frequency == 0 || !s.isSkirting(t)) {
			crossings = append(crossings, t)
		}
	}
	for i, t := range s.tones {
		if math.Mod(t.Phase+180, 360) == 0 {
			add(t)
		} else if before := s.tones[max(i-1, 0)]; turns(before.Phase) != turns(t.Phase) && max(before.Gain, t.Gain) > faint {
			add(s.bisect(before, t, func(x FrequencyPoint) bool { return turns(x.Phase) == turns(before.Phase) }))
			if math.Abs(turns(before.Phase)-turns(t.Phase)) > 1 {
				add(s.bisect(before, t, func(x FrequencyPoint) bool { return turns(x.Phase) == turns(t.Phase) }))
			}
		}
	}
	return crossings
}

// Stable applies Nyquist's criterion to the loop, at some times its gain and with
// some seconds more delay: L must circle −1 once for each unstable pole.
func (s *Spectrum) Stable(gain, delay float64) bool {
	edges := s.gainCrossings(gain)
	if first := s.tones[0]; loud(first, gain) {
		edges = append([]FrequencyPoint{first}, edges...)
	}
	if last := s.tones[len(s.tones)-1]; loud(last, gain) {
		edges = append(edges, last)
	}
	circles := 0.0
	for i, t := range edges { // they begin and end the stretches outside the unit circle, in turn
		circles += float64(4*(i%2)-2) * turns(t.Phase-t.Frequency*delay*180/math.Pi)
	}
	for _, p := range s.response.poles {
		if s.isUnstable(p) {
			circles--
		}
	}
	return circles == 0
}

// cure returns the phase crossing nearest to −1 past which an unstable loop is stable.
func (s *Spectrum) cure() (nearest FrequencyPoint, found bool) {
	for _, t := range s.phaseCrossings() {
		if (!found || math.Abs(math.Log(t.Gain)) < math.Abs(math.Log(nearest.Gain))) && (s.Stable(1.001/t.Gain, 0) || s.Stable(0.999/t.Gain, 0)) {
			nearest, found = t, true
		}
	}
	return nearest, found
}
