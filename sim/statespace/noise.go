package statespace

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// sampled returns e^(A·t), and the covariance that noise of the given intensity adds to the state in t seconds:
//
//	∫₀ᵗ e^(A·τ) · intensity · e^(Aᵀ·τ) dτ
//
// Van Loan's method needs e^(−A·t), which overflows for a fast pole. So it is applied to a short interval, which is
// then doubled.
func (s System) sampled(intensity [][]float64, t float64) (transition, covariance *mat.Dense) {
	n, a, q := s.Order(), dense(s.A), dense(intensity)
	doublings := max(int(math.Ceil(math.Log2(1+mat.Norm(a, 1)*t))), 0)
	size := max(mat.Norm(q, 1), math.SmallestNonzeroFloat32)
	block := mat.NewDense(2*n, 2*n, nil)
	for i := range n {
		for j := range n {
			block.Set(i, j, -a.At(i, j))
			block.Set(i, n+j, q.At(i, j)/size)
			block.Set(n+i, n+j, a.At(j, i))
		}
	}
	e := exponential(block, math.Ldexp(t, -doublings))
	transition = mat.DenseCopyOf(e.Slice(n, 2*n, n, 2*n).T())
	covariance = product(transition, e.Slice(0, n, n, 2*n))
	for range doublings {
		covariance.Add(covariance, product(transition, covariance, transition.T()))
		transition = product(transition, transition)
	}
	covariance.Scale(size, covariance)
	return transition, covariance
}

// principalAxes returns the variances of a covariance matrix in rising order, and their directions as columns.
func principalAxes(covariance *mat.Dense) (variances []float64, directions *mat.Dense) {
	n, _ := covariance.Dims()
	var eigen mat.EigenSym
	directions = mat.NewDense(n, n, nil)
	converged := eigen.Factorize(mat.NewSymDense(n, covariance.RawMatrix().Data), true)
	if !converged {
		return make([]float64, n), directions
	}
	eigen.VectorsTo(directions)
	return eigen.Values(nil), directions
}

// IsPositive reports whether a symmetric matrix is positive semidefinite, as a covariance must be.
func IsPositive(covariance [][]float64) bool {
	correlation := dense(covariance) // in which no state's unit matters
	correlation.Apply(func(i, j int, x float64) float64 {
		if x == 0 {
			return 0
		}
		return min(max(x/math.Sqrt(math.Abs(covariance[i][i]*covariance[j][j])), -2), 2)
	}, correlation)
	variances, _ := principalAxes(correlation)
	return variances[0] >= -1e-12
}

// NoiseSources returns what white noise of the given intensity adds to the state in t seconds, as vectors. Each is to
// be multiplied by its own standard normal number.
func (s System) NoiseSources(intensity [][]float64, t float64) (sources [][]float64) {
	_, covariance := s.sampled(intensity, t)
	variances, directions := principalAxes(covariance)
	for i, variance := range variances {
		if variance > 1e-15*variances[len(variances)-1] {
			source := mat.Col(nil, i, directions)
			floats.Scale(math.Sqrt(variance), source)
			sources = append(sources, source)
		}
	}
	return sources
}
