package statespace

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Kalman is a steady-state Kalman filter. It predicts the state with the system's own equations, and corrects the
// prediction at each sample y:
//
//	x ← x + Gain·(y − C·x − D·u)
type Kalman struct {
	Gain []float64
	// Poles say how fast an error of the estimate decays, in rad/s.
	Poles []complex128

	// A sample period multiplies the state by transition, and adds noise. errors is the covariance of a prediction's
	// error in the steady state.
	transition, noise, errors *mat.Dense
	sensor                    []float64
	variance                  float64
}

// Kalman designs the filter for a sample every period seconds. intensity is the covariance that process noise adds per
// second, and variance is that of a sample's noise. It fails if an error of the estimate would grow.
func (s System) Kalman(intensity [][]float64, variance, period float64) (k Kalman, ok bool) {
	k.transition, k.noise = s.sampled(intensity, period)
	k.sensor, k.variance = s.C, variance
	// If need be, a trace of noise in every state makes the filter correct an unstable mode that has no noise of its own.
	ok = k.design(0, period) || k.design(1e-10*mat.Norm(k.noise, 1), period)
	return k, ok
}

// design finds the gain and the poles with some extra noise in each state, and reports whether no error grows.
func (k *Kalman) design(extraNoise, period float64) (ok bool) {
	k.errors, ok = k.solveRiccati(extraNoise)
	if !ok {
		return false
	}
	k.Gain, k.Poles = k.gainFor(k.errors), nil
	for _, z := range Eigenvalues(k.errorTransition(k.Gain)) {
		switch {
		case cmplx.Abs(z-1) < 1e-12: // an integrator that the samples never correct
			k.Poles = append(k.Poles, 0)
		case cmplx.Abs(z) > 1+1e-7:
			return false
		case z != 0:
			k.Poles = append(k.Poles, cmplx.Log(z)/complex(period, 0))
		}
	}
	return true
}

// gainFor returns the best gain for a prediction whose error has the covariance p: p·Cᵀ/(C·p·Cᵀ + variance).
func (k *Kalman) gainFor(p *mat.Dense) []float64 {
	var gain mat.VecDense
	sensor := mat.NewVecDense(len(k.sensor), k.sensor)
	gain.MulVec(p, sensor)
	gain.ScaleVec(1/(mat.Dot(&gain, sensor)+k.variance), &gain)
	return gain.RawVector().Data
}

// errorTransition returns what a correction and the next prediction multiply an error by.
func (k *Kalman) errorTransition(gain []float64) *mat.Dense {
	var corrected mat.Dense
	corrected.RankOne(identity(len(gain)), -1, mat.NewVecDense(len(gain), gain), mat.NewVecDense(len(gain), k.sensor))
	return product(k.transition, &corrected)
}

// Gains returns a function that gives the gain for each sample in turn, if the first estimate of each state may be wrong
// by about the given amount. The early samples then count for more, and the gain tends to the steady one.
func (k *Kalman) Gains(uncertainty []float64) (next func() []float64) {
	p, left := mat.DenseCopyOf(k.errors), 10_000
	for i, size := range uncertainty {
		p.Set(i, i, p.At(i, i)+size*size)
	}
	return func() []float64 {
		if left == 0 {
			return k.Gain
		}
		left--
		gain := k.gainFor(p)
		if floats.Distance(gain, k.Gain, 2) <= 1e-4*floats.Norm(k.Gain, 2) {
			left = 0
		}
		p = product(k.errorTransition(gain), p, k.transition.T())
		p.Add(p, k.noise)
		return gain
	}
}

func identity(n int) *mat.Dense {
	m := mat.NewDense(n, n, nil)
	for i := range n {
		m.Set(i, i, 1)
	}
	return m
}

// solveRiccati returns the covariance P of a prediction's error in the steady state, with F the transition:
//
//	P = F·(P − P·Cᵀ·C·P/(C·P·Cᵀ + variance))·Fᵀ + noise
//
// It uses the doubling algorithm (Anderson and Moore, Optimal Filtering), whose step k covers 2ᵏ samples. It stops when
// the gain has converged, because P grows for ever along an integrator that the sensor cannot see.
func (k *Kalman) solveRiccati(extraNoise float64) (p *mat.Dense, ok bool) {
	n, sensor := len(k.sensor), mat.NewVecDense(len(k.sensor), k.sensor)
	a, p := mat.DenseCopyOf(k.transition.T()), identity(n)
	p.Scale(extraNoise, p)
	p.Add(p, k.noise)
	var g mat.Dense
	g.Outer(1/k.variance, sensor, sensor)
	var gain []float64
	for range 60 {
		next := k.gainFor(p)
		if gain != nil && floats.Distance(gain, next, 2) <= 1e-13*floats.Norm(next, 2) {
			break
		}
		gain = next

		w := product(&g, p)
		w.Add(w, identity(n))
		var factors mat.LU
		var wa, wg mat.Dense
		factors.Factorize(w)
		_, _ = factors.SolveTo(&wa, false, a), factors.SolveTo(&wg, false, &g) // w is never singular, only badly scaled
		if wa.IsEmpty() || wg.IsEmpty() {
			return nil, false
		}
		g.Add(&g, product(a, &wg, a.T()))
		p.Add(p, product(a.T(), p, &wa))
		a = product(a, &wa)
	}
	size := mat.Sum(p)
	return p, !math.IsNaN(size) && !math.IsInf(size, 0)
}
