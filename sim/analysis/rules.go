package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// Gains are those of a PID controller in parallel form, with times in seconds.
type Gains struct{ Kp, Ki, Kd float64 }

// Times returns the gains, each multiplied by a factor.
func (g Gains) Times(factor float64) Gains { return Gains{g.Kp * factor, g.Ki * factor, g.Kd * factor} }

// Sign returns the sign of the controller gains that a plant with this spectrum
// needs. It is the sign of the DC gain, flipped once for each real unstable pole.
func (s *Spectrum) Sign() float64 {
	sign := math.Copysign(1, real(s.points[0].Point()))
	for _, p := range s.response.poles {
		if imag(p) == 0 && s.isUnstable(p) {
			sign = -sign
		}
	}
	return sign
}

// Ultimate is the proportional gain at which a loop just oscillates, and the
// period in seconds with which it does.
type Ultimate struct{ Gain, Period float64 }

// Ultimate returns the ultimate gain and period of a plant with this spectrum. It
// returns false unless the loop is stable at a somewhat lower gain.
func (s *Spectrum) Ultimate() (Ultimate, bool) {
	t, found := s.Lagging(-180)
	if !found || t.Gain == 0 || !s.Stable(0.6/t.Gain, 0) {
		return Ultimate{}, false
	}
	return Ultimate{1 / t.Gain, 2 * math.Pi / t.Frequency}, true
}

// ZieglerNichols applies the Ziegler–Nichols closed-loop rule of 1942: 0.6 of the
// ultimate gain, an integral time of half the period, and a derivative time of an
// eighth of the period.
func (u Ultimate) ZieglerNichols() Gains {
	kp := 0.6 * u.Gain
	return Gains{kp, kp / (u.Period / 2), kp * u.Period / 8}
}

// Lags is a simple model of a plant, with times in seconds:
//
//	Gain·exp(−Delay·s) / ((First·s + 1)(Second·s + 1))
//
// An integrator is a lag so long that only Gain/First matters.
type Lags struct{ Gain, First, Second, Delay float64 }

// Integrates reports whether the first lag is an integrator's.
func (l Lags) Integrates() bool { return l.First > 1e6*(l.Second+l.Delay) }

// Lags fits the model to a stable or integrating plant with this spectrum: the
// lags to its gain up to the phase crossover, and the delay to its phase there.
func (s *Spectrum) Lags() (Lags, bool) {
	edge, found := s.Lagging(-180)
	rest := s.points[0]
	if !found || rest.Phase != 0 || edge.Gain == 0 || !s.Stable(1e-3/edge.Gain, 0) {
		return Lags{}, false
	}
	// Near the Nyquist frequency, no continuous model fits a sampled plant.
	edge = s.At(min(edge.Frequency, s.Highest()/4))
	points := make([]FrequencyPoint, 30)
	for i, w := range floats.LogSpan(make([]float64, len(points)), edge.Frequency/300, edge.Frequency) {
		points[i] = s.At(w)
	}
	misfit := func(logs []float64) (sum float64) {
		for _, t := range points {
			off := math.Log(t.Gain / rest.Gain * math.Hypot(1, t.Frequency*math.Exp(logs[0])) * math.Hypot(1, t.Frequency*math.Exp(logs[1])))
			sum += off * off
		}
		return sum
	}
	guess := []float64{math.Log(rest.Gain / edge.Gain / edge.Frequency), math.Log(0.5 / edge.Frequency)}
	best, err := optimize.Minimize(optimize.Problem{Func: misfit}, guess, nil, &optimize.NelderMead{SimplexSize: 1})
	if err != nil || best.F > 0.1*float64(len(points)) { // the fit is off by about a third, as at a resonance
		return Lags{}, false
	}
	if slices.ContainsFunc(s.points, func(t FrequencyPoint) bool { return t.Gain > 3*rest.Gain }) {
		return Lags{}, false
	}
	l := Lags{Gain: rest.Gain, First: math.Exp(floats.Max(best.X)), Second: math.Exp(floats.Min(best.X))}
	w := edge.Frequency
	l.Delay = max((-edge.Phase*math.Pi/180-math.Atan(w*l.First)-math.Atan(w*l.Second))/w, s.response.Period/2)
	for _, lag := range []*float64{&l.First, &l.Second} {
		if *lag < l.Delay/20 { // too short to tell from delay
			l.Delay, *lag = l.Delay+*lag, 0
		}
	}
	return l, true
}

// SIMC is Skogestad's rule of 2003 for a positive gain, with a closed-loop time
// constant of delays times the plant's delay. Skogestad recommends 1, and more for
// robustness. A second lag that is longer than the delay gets derivative action. A
// shorter one is shared between the first lag and the delay.
func (l Lags) SIMC(delays float64) Gains {
	if l.Second <= l.Delay {
		l = Lags{Gain: l.Gain, First: l.First + l.Second/2, Delay: l.Delay + l.Second/2}
	}
	span := (delays + 1) * l.Delay
	kc := l.First / (l.Gain * span)
	ki := max(1/(l.Gain*span), kc/(4*span)) // the integral time is the lesser of the lag and 4 spans
	return Gains{kc + ki*l.Second, ki, kc * l.Second}
}
