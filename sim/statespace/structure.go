package statespace

import (
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Mode is one way in which a system moves by itself: e^(Pole·t), or an oscillation if the pole is complex.
type Mode struct {
	// Pole is in rad/s. It stands for its conjugate too.
	Pole complex128
	// States are the indexes of the states that take part in the mode.
	States []int
}

// Unobservable returns the rank of the observability matrix [C; CA; CA²; …], and the modes that never show in the
// output.
func (s System) Unobservable() (rank int, hidden []Mode) {
	s = s.balanced()
	return hiddenModes(dense(s.A).T(), s.C)
}

// Uncontrollable returns the rank of the controllability matrix [B, AB, A²B, …], and the modes that no input can move.
func (s System) Uncontrollable() (rank int, hidden []Mode) {
	s = s.balanced()
	return hiddenModes(dense(s.A), s.B)
}

// span returns an orthonormal basis of v, a·v, a²·v and so on. This is Arnoldi's iteration. The powers themselves
// differ so much in size that their rank would be lost to rounding, as soon as the poles are far apart.
func span(a mat.Matrix, v []float64) (basis [][]float64) {
	next, negligible := slices.Clone(v), 0.0
	for len(basis) < len(v) {
		size := orthogonalize(next, basis)
		if size <= negligible {
			break
		}
		floats.Scale(1/size, next)
		basis = append(basis, next)
		var image mat.VecDense
		image.MulVec(a, mat.NewVecDense(len(v), next))
		next, negligible = image.RawVector().Data, 1e-11*mat.Norm(a, 2)
	}
	return basis
}

// orthogonalize removes from v its components along a basis, and returns the length that is left.
func orthogonalize(v []float64, basis [][]float64) float64 {
	for range 2 { // the second round removes the rounding errors of the first
		for _, q := range basis {
			floats.AddScaled(v, -floats.Dot(v, q), q)
		}
	}
	return floats.Norm(v, 2)
}

// complement returns the vectors that complete an orthonormal basis of n dimensions. They are as near to single states
// as they can be.
func complement(basis [][]float64, n int) [][]float64 {
	all := slices.Clone(basis)
	for len(all) < n {
		best, longest := []float64(nil), 0.0
		for i := range n {
			axis := make([]float64, n)
			axis[i] = 1
			size := orthogonalize(axis, all)
			if size > longest {
				best, longest = axis, size
			}
		}
		floats.Scale(1/longest, best)
		all = append(all, best)
	}
	return all[len(basis):]
}

func asRows(basis [][]float64) *mat.Dense {
	return mat.NewDense(len(basis), len(basis[0]), slices.Concat(basis...))
}

// hiddenModes returns the dimension of the span of a and v, and the modes of a that lie outside it.
func hiddenModes(a mat.Matrix, v []float64) (rank int, hidden []Mode) {
	basis := span(a, v)
	if len(basis) == len(v) {
		return len(v), nil
	}
	rest := asRows(complement(basis, len(v)))
	inside := product(rest, a.T(), rest.T())
	for _, pole := range poles(inside, mat.Norm(a, 2)) {
		if imag(pole) >= 0 {
			hidden = append(hidden, Mode{pole, statesOf(pole, inside, rest)})
		}
	}
	return len(basis), hidden
}

// statesOf returns the states that take part in a mode of a, which is written in the given basis.
func statesOf(pole complex128, a, basis *mat.Dense) (states []int) {
	var eigen mat.Eigen
	converged := eigen.Factorize(a, mat.EigenRight)
	if !converged {
		return nil
	}
	var vectors mat.CDense
	eigen.VectorsTo(&vectors)
	dimensions, n := basis.Dims()
	weights := make([]float64, n)
	for j, value := range eigen.Values(nil) {
		if cmplx.Abs(value-pole) > 1e-6*mat.Norm(a, 2)+1e-12 {
			continue
		}
		for state := range weights {
			var weight complex128
			for i := range dimensions {
				weight += vectors.At(i, j) * complex(basis.At(i, state), 0)
			}
			weights[state] += cmplx.Abs(weight)
		}
	}
	for state, weight := range weights {
		if weight > floats.Max(weights)/1000 {
			states = append(states, state)
		}
	}
	return states
}

// Minimal returns the part of the system that the input moves and the output shows. It has the same transfer function.
func (s System) Minimal() System {
	if s.Order() > 0 {
		s = s.balanced()
		s = s.within(span(dense(s.A), s.B))
	}
	if s.Order() > 0 {
		s = s.within(span(dense(s.A).T(), s.C))
	}
	return s
}

// within returns the system restricted to the space of an orthonormal basis.
func (s System) within(basis [][]float64) System {
	if len(basis) == s.Order() {
		return s
	}
	part := System{D: s.D}
	if len(basis) == 0 {
		return part
	}
	// An entry that is only rounding error must become zero, or it would count as a coupling.
	clean := func(x, size float64) float64 {
		if x*x < 1e-26*size*size {
			return 0
		}
		return x
	}
	a := product(asRows(basis), dense(s.A), asRows(basis).T())
	size := mat.Norm(dense(s.A), 2)
	a.Apply(func(_, _ int, x float64) float64 { return clean(x, size) }, a)
	for i, q := range basis {
		part.A = append(part.A, a.RawRowView(i))
		part.B = append(part.B, clean(floats.Dot(q, s.B), floats.Norm(s.B, 2)))
		part.C = append(part.C, clean(floats.Dot(q, s.C), floats.Norm(s.C, 2)))
	}
	return part
}
