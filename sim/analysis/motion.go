package analysis

import (
	"math"
	"slices"
	"time"
)

// Behaviour is the way in which a signal is moving at the end.
type Behaviour string

// The behaviours.
const (
	Steady  Behaviour = "steady"  // it does not oscillate: it is constant, or drifts one way
	Ringing Behaviour = "ringing" // each swing is smaller than the last
	Cycling Behaviour = "cycling" // it keeps oscillating
	Growing Behaviour = "growing" // each swing is larger than the last
	Runaway Behaviour = "runaway" // it diverges in one direction
)

// Motion is how a signal is moving at the end. All fields except Behaviour
// describe its last few swings.
type Motion struct {
	Behaviour Behaviour `json:"manner"`
	Low       float64   `json:"low,omitempty"`
	High      float64   `json:"high,omitempty"`
	// Period is in seconds, and Regular means that each cycle is within a fifth of it.
	Period  float64 `json:"period,omitempty"`
	Regular bool    `json:"regular,omitempty"`
	// Growth is the ratio of a swing's size to its size one cycle earlier.
	Growth float64 `json:"growth,omitempty"`
}

// Unstable reports whether the signal grows without bound.
func (m Motion) Unstable() bool { return m.Behaviour == Growing || m.Behaviour == Runaway }

// NeverSettles reports whether the signal keeps oscillating, or is unstable.
func (m Motion) NeverSettles() bool { return m.Behaviour == Cycling || m.Unstable() }

// Swings detects the turning points of a signal, and keeps the last few.
type Swings struct {
	// Grain is how far the signal must reverse for a turn to count.
	Grain float64
	// Count is how many turns there have been.
	Count int

	turns     []turn
	extreme   turn // the furthest point since the last turn
	direction float64
	widest    float64
}

type turn struct {
	at    time.Duration
	value float64
}

// KeptTurns is enough turning points for three and a half cycles.
const KeptTurns = 8

// Restart forgets all before a point.
func (s *Swings) Restart(at time.Duration, value float64) {
	*s = Swings{Grain: s.Grain, turns: s.turns[:0], extreme: turn{at, value}}
}

// Add gives the signal's next point.
func (s *Swings) Add(at time.Duration, value float64) {
	switch moved := value - s.extreme.value; {
	case moved*s.direction > 0:
	case math.Abs(moved) <= s.Grain:
		return
	case s.direction == 0:
		s.direction = math.Copysign(1, moved)
	default:
		if n := len(s.turns); n > 0 {
			s.widest = max(s.widest, math.Abs(s.extreme.value-s.turns[n-1].value))
		}
		s.turns = append(slices.Delete(s.turns, 0, len(s.turns)/KeptTurns), s.extreme)
		s.direction, s.Count = -s.direction, s.Count+1
	}
	s.extreme = turn{at, value}
}

// Motion classifies the signal's movement at a time. It needs a cycle and a half
// to detect an oscillation.
func (s *Swings) Motion(end time.Duration) Motion {
	turns := s.turns
	turns = turns[len(turns)%2:] // so that the first swing and the last go the same way
	n := len(turns)
	if n < 4 {
		return Motion{Behaviour: Steady}
	}
	cycles := float64(n-2) / 2
	swing := func(i int) float64 { return math.Abs(turns[i].value - turns[i-1].value) }
	m := Motion{
		Behaviour: Cycling, Regular: true, Period: (turns[n-1].at - turns[1].at).Seconds() / cycles, Growth: math.Pow(swing(n-1)/swing(1), 1/cycles),
		Low: min(turns[n-1].value, turns[n-2].value), High: max(turns[n-1].value, turns[n-2].value),
	}
	grows, shrinks, longest := swing(n-1) >= s.widest, true, 0.0
	for i := 3; i < n; i++ {
		period := (turns[i].at - turns[i-2].at).Seconds()
		longest, m.Regular = max(longest, period), m.Regular && math.Abs(period-m.Period) <= m.Period/5
		grows, shrinks = grows && swing(i) > 1.002*swing(i-2), shrinks && swing(i) < 0.998*swing(i-2)
	}
	switch {
	case (end - turns[n-1].at).Seconds() > 2*longest:
		return Motion{Behaviour: Steady}
	case grows && m.Regular:
		m.Behaviour = Growing
	case shrinks:
		m.Behaviour = Ringing
	default:
		for _, t := range turns[2:] {
			m.Low, m.High = min(m.Low, t.value), max(m.High, t.value)
		}
	}
	return m
}
