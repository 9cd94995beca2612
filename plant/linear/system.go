package linear

import (
	"math"
	"math/cmplx"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// state is the plant's n states, then its input, then the integral of its output. Treating the input as a constant
// state reduces the system to dx/dt = A·x.
type state [maxOrder + 2]float64

// dot adds in one order on every machine, so that a browser gives the same run. floats.Dot does not.
func (x *state) dot(row []float64) (sum float64) {
	for i, weight := range row {
		sum += float64(weight * x[i])
	}
	return sum
}

// system is a transfer function in controllable canonical form.
type system struct {
	order int
	a     *mat.Dense
	// c gives the output from a state.
	c []float64
	// transitions caches e^(A·d) for each interval d. A control loop uses few different intervals.
	transitions map[time.Duration]*mat.Dense
}

// timeScale returns the geometric mean of the poles that are not zero, in rad/s.
// Counting time in its units keeps the coefficients near one another.
func timeScale(den []float64) float64 {
	for i := len(den) - 1; i > 0; i-- {
		if den[i] != 0 {
			return math.Pow(math.Abs(den[i]/den[0]), 1/float64(i))
		}
	}
	return 1
}

func newSystem(config *Config) *system {
	n, w := len(config.Den)-1, timeScale(config.Den)
	num := append(make([]float64, len(config.Den)-len(config.Num)), config.Num...)
	s := &system{order: n, a: mat.NewDense(n+2, n+2, nil), c: make([]float64, n+2), transitions: map[time.Duration]*mat.Dense{}}
	direct := num[0] / config.Den[0]
	for i := range n {
		scale := config.Den[0] * math.Pow(w, float64(i+1))
		s.a.Set(0, i, -w*config.Den[i+1]/scale)
		s.c[i] = (num[i+1] - direct*config.Den[i+1]) / scale
		if i > 0 {
			s.a.Set(i, i-1, w)
		}
	}
	s.c[n] = direct
	if n > 0 {
		s.a.Set(0, n, w)
	}
	// The output's gain is left out of A, where a large one would cost the exponential digits.
	floats.ScaleTo(s.a.RawRowView(n+1), 1/s.gain(), s.c)
	return s
}

func (s *system) gain() float64 { return floats.Norm(s.c, math.Inf(1)) }

func (s *system) output(x *state) float64 { return x.dot(s.c) }

func (s *system) velocity(x *state) float64 {
	var rates state
	for i := range s.c {
		rates[i] = x.dot(s.a.RawRowView(i))
	}
	return s.output(&rates)
}

func (s *system) integral(x *state) float64 { return x[s.order+1] * s.gain() }

func (s *system) input(x *state) *float64 { return &x[s.order] }

// advance returns the state d after x.
func (s *system) advance(x *state, d time.Duration) (next state) {
	if d == 0 {
		return *x
	}
	transition := s.transitions[d]
	if transition == nil {
		if len(s.transitions) >= 256 {
			clear(s.transitions)
		}
		var scaled mat.Dense
		scaled.Scale(d.Seconds(), s.a)
		transition = new(mat.Dense)
		transition.Exp(&scaled)
		s.transitions[d] = transition
	}
	for i := range s.c {
		next[i] = x.dot(transition.RawRowView(i))
	}
	next[s.order] = x[s.order] // exactly
	return next
}

// Poles returns the roots of the denominator, in rad/s.
func (c *Config) Poles() []complex128 {
	den := c.Den
	var integrators []complex128 // these are exact
	for len(den) > 1 && den[len(den)-1] == 0 {
		den, integrators = den[:len(den)-1], append(integrators, 0)
	}
	n := len(den) - 1
	var eigen mat.Eigen
	if n < 1 || !eigen.Factorize(newSystem(&Config{Num: []float64{1}, Den: den}).a.Slice(0, n, 0, n), mat.EigenNone) {
		return integrators
	}
	return append(eigen.Values(nil), integrators...)
}

// fastest returns the magnitude of the largest pole, in rad/s.
func (c *Config) fastest() (fastest float64) {
	for _, pole := range c.Poles() {
		fastest = max(fastest, cmplx.Abs(pole))
	}
	return fastest
}
