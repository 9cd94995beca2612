package statespace

import (
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"
)

const (
	// MaxOrder is the largest number of states.
	MaxOrder = 20
	// MaxSpeed is the fastest pole that the clock can follow, in rad/s.
	MaxSpeed = 1e9
)

// System is a linear system in state space. A has a row for each state. A pure gain has no states.
type System struct {
	A    [][]float64
	B, C []float64
	D    float64
}

// Order returns the number of states.
func (s System) Order() int { return len(s.A) }

// dense returns a square matrix, given its rows.
func dense(rows [][]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows), slices.Concat(rows...))
}

func product(factors ...mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Product(factors...)
	return &p
}

// Eigenvalues returns those of a square matrix, or nil if they cannot be found.
func Eigenvalues(a mat.Matrix) []complex128 {
	var eigen mat.Eigen
	converged := eigen.Factorize(a, mat.EigenNone)
	if !converged {
		return nil
	}
	return eigen.Values(nil)
}

// balanced returns the system with each state in a unit that makes A's rows and columns alike in size. Otherwise a
// state in bytes beside one in gigabytes would look like a rounding error.
func (s System) balanced() System {
	n, a := s.Order(), dense(s.A)
	units := make([]float64, n)
	gonum.Implementation{}.Dgebal(lapack.Scale, n, a.RawMatrix().Data, n, units)
	b := System{B: floats.DivTo(make([]float64, n), s.B, units), C: floats.MulTo(make([]float64, n), s.C, units), D: s.D}
	for i := range n {
		b.A = append(b.A, a.RawRowView(i))
	}
	return b
}

// Poles returns the eigenvalues of A, in rad/s.
func (s System) Poles() []complex128 {
	if s.Order() == 0 {
		return nil
	}
	a := dense(s.balanced().A)
	return poles(a, mat.Norm(a, 2))
}

// poles returns the eigenvalues of a matrix whose rounding errors are relative to size. Integrators are removed first
// and returned as exact zeros. Otherwise rounding would split a double integrator into a pair of poles near ±1e-8, and
// one of them would count as unstable.
func poles(a *mat.Dense, size float64) (found []complex128) {
	for n, _ := a.Dims(); n > 0; n-- {
		var svd mat.SVD
		converged := svd.Factorize(a, mat.SVDFullV)
		if !converged || svd.Values(nil)[n-1] > 1e-14*size {
			return append(Eigenvalues(a), found...)
		}
		found = append(found, 0)
		if n > 1 {
			var v mat.Dense
			svd.VTo(&v)
			rest := v.Slice(0, n, 0, n-1)
			a = product(rest.T(), a, rest)
		}
	}
	return found
}

// Fastest returns the magnitude of the largest pole.
func Fastest(poles []complex128) (fastest float64) {
	for _, pole := range poles {
		fastest = max(fastest, cmplx.Abs(pole))
	}
	return fastest
}

// Grows reports whether a pole's mode grows without any input.
func Grows(pole complex128) bool { return real(pole) > 1e-9*cmplx.Abs(pole) }

// Decays reports whether a pole's mode dies away without any input.
func Decays(pole complex128) bool { return Grows(-pole) }
