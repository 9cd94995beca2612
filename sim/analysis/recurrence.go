package analysis

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/loopsim/loopsim/sim/statespace"
)

// Recurrence is an impulse response with no end: a head of any shape, after which each sample is a fixed combination of
// the samples before it. Any linear controller with a few states has such a response.
type Recurrence struct {
	samples []float64
	// Head is the number of samples before the recurrence holds.
	Head int
	// weights[j] multiplies the sample j+1 before.
	weights []float64
	// roots are the modes, as the factor by which each changes in a sample.
	roots []complex128
}

// FitRecurrence finds the simplest recurrence that reproduces a response, by Prony's method, and reports whether there
// is one. Integrators are tried separately, so that their poles are exact.
func FitRecurrence(response []float64) (*Recurrence, bool) {
	const mostModes, mostIntegrators, tolerance = 6, 2, 1e-5
	size := floats.Norm(response, math.Inf(1))
	for head := 4; head < len(response)/2; head *= 4 {
		for modes := range mostModes + 1 {
			for integrators := min(modes, mostIntegrators); integrators >= 0; integrators-- {
				r := fitModes(response, head, integrators, modes-integrators)
				if r == nil {
					continue
				}
				r.At(len(response) - 1)
				if floats.Distance(r.samples, response, math.Inf(1)) <= tolerance*size && floats.Distance(r.samples, response, 1) <= 100*tolerance*floats.Norm(response, 1) {
					return r, true
				}
			}
		}
	}
	return nil, false
}

// fitModes returns the least-squares recurrence with some integrators and some other modes, or nil.
func fitModes(response []float64, head, integrators, others int) *Recurrence {
	r := &Recurrence{Head: head, samples: slices.Clone(response[:head+integrators+others])}
	rest := response[head:]
	for range integrators {
		rest = floats.SubTo(make([]float64, len(rest)-1), rest[1:], rest[:len(rest)-1])
	}
	if others > 0 {
		earlier := mat.NewDense(len(rest)-others, others, nil)
		for j := range others {
			earlier.SetCol(j, rest[others-1-j:len(rest)-1-j])
		}
		var weights mat.VecDense
		err := weights.SolveVec(earlier, mat.NewVecDense(len(rest)-others, rest[others:]))
		if err != nil || !finite(mat.Sum(&weights)) {
			return nil
		}
		r.weights = weights.RawVector().Data
		r.roots = roots(r.weights)
	}
	for range integrators { // multiply the characteristic polynomial by z − 1
		next := append(slices.Clone(r.weights), 0)
		floats.Sub(next[1:], r.weights)
		next[0]++
		r.weights, r.roots = next, append(r.roots, 1)
	}
	return r
}

// roots returns the eigenvalues of a recurrence's companion matrix.
func roots(weights []float64) []complex128 {
	companion := mat.NewDense(len(weights), len(weights), nil)
	companion.SetRow(0, weights)
	for i := 1; i < len(weights); i++ {
		companion.Set(i, i-1, 1)
	}
	return statespace.Eigenvalues(companion)
}

// At returns sample k.
func (r *Recurrence) At(k int) float64 {
	for n := len(r.samples); n <= k; n++ {
		next := 0.0
		for j, weight := range r.weights {
			next += weight * r.samples[n-1-j]
		}
		r.samples = append(r.samples, next)
	}
	return r.samples[k]
}

// Poles returns the modes in rad/s, given the seconds between samples.
func (r *Recurrence) Poles(period float64) (poles []complex128) {
	for _, z := range r.roots {
		if z != 0 {
			poles = append(poles, cmplx.Log(z)/complex(period, 0))
		}
	}
	return poles
}
