package statespace

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/loopsim/loopsim/sim"
)

// State is a system's n states, then its input, then the integral of its output. Treating the input as a constant
// state reduces the system to dx/dt = A·x.
type State [MaxOrder + 2]float64

// Dot adds in one order on every machine, so that a browser gives the same run. floats.Dot does not.
func (x *State) Dot(row []float64) (sum float64) {
	for i, weight := range row {
		sum += float64(weight * x[i])
	}
	return sum
}

// Add adds a multiple of a vector to the states.
func (x *State) Add(times float64, vector []float64) {
	for i, v := range vector {
		x[i] += float64(times * v)
	}
}

// Model advances the state of a system whose input moves only in steps.
type Model struct {
	order int
	a     *mat.Dense
	// c gives the output from a state.
	c []float64
	// transitions caches e^(A·d) for each interval d. A control loop uses few different intervals.
	transitions map[time.Duration]*mat.Dense
}

// Model returns a model of a system whose output is not always zero.
func (s System) Model() *Model {
	n := s.Order()
	m := &Model{order: n, a: mat.NewDense(n+2, n+2, nil), c: slices.Concat(s.C, []float64{s.D, 0}), transitions: map[time.Duration]*mat.Dense{}}
	for i, row := range s.A {
		m.a.SetRow(i, slices.Concat(row, []float64{s.B[i], 0}))
	}
	// The output's gain is left out of A, where a large one would cost the exponential digits.
	floats.ScaleTo(m.a.RawRowView(n+1), 1/m.gain(), m.c)
	return m
}

func (m *Model) gain() float64 { return floats.Norm(m.c, math.Inf(1)) }

// Output returns the output in a state.
func (m *Model) Output(x *State) float64 { return x.Dot(m.c) }

// Integral returns the integral of the output, from time zero to a state.
func (m *Model) Integral(x *State) float64 { return x[m.order+1] * m.gain() }

// Input returns where a state keeps the input.
func (m *Model) Input(x *State) *float64 { return &x[m.order] }

// Rates returns how fast a state changes, per second.
func (m *Model) Rates(x *State) (rates State) {
	for i := range m.c {
		rates[i] = x.Dot(m.a.RawRowView(i))
	}
	return rates
}

// Advance returns the state d after x.
func (m *Model) Advance(x *State, d time.Duration) (next State) {
	if d == 0 {
		return *x
	}
	transition := m.transitions[d]
	if transition == nil {
		if len(m.transitions) >= 256 {
			clear(m.transitions)
		}
		transition = exponential(m.a, d.Seconds())
		m.transitions[d] = transition
	}
	for i := range m.c {
		next[i] = x.Dot(transition.RawRowView(i))
	}
	next[m.order] = x[m.order] // exactly
	return next
}

// exponential returns e^(a·t).
func exponential(a mat.Matrix, t float64) *mat.Dense {
	var scaled, result mat.Dense
	scaled.Scale(t, a)
	result.Exp(&scaled)
	return &result
}

// Snapshot is a state at a time.
type Snapshot struct {
	At sim.Time
	X  State
}

// History holds a model's recent states, to be read with a delay.
type History struct {
	// Length is how far back it reaches.
	Length time.Duration
	// Before is the state before the first snapshot.
	Before    State
	snapshots sim.FIFO[Snapshot]
}

// Add adds the latest state. There must be a snapshot at each change of the input.
func (h *History) Add(now Snapshot) {
	h.snapshots.Push(now)
	for h.snapshots.Len() > 1 && h.snapshots.All()[1].At <= now.At-h.Length {
		h.snapshots.Pop()
	}
}

// At returns the state at a time that the history covers.
func (h *History) At(m *Model, t sim.Time) State {
	past := h.snapshots.All()
	i, _ := slices.BinarySearchFunc(past, t, func(s Snapshot, t sim.Time) int {
		if s.At <= t {
			return -1
		}
		return 1
	})
	if i == 0 {
		return h.Before
	}
	return m.Advance(&past[i-1].X, t-past[i-1].At)
}
