package analysis

import (
	"cmp"
	"errors"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Response is the open-loop impulse response of a sampled loop. Its transform is
// the loop's transfer function,
//
// L(s) = Σ h[k]·exp(−s·k·period)
//
// The sum is infinite, and with an integrator in the loop its terms never shrink.
// But once the pulse is through every delay, all that is left is a mix of the
// loop's modes, exp(pole·t), and for those the sum has a closed form.
type Response struct {
	// Period is in seconds.
	Period float64
	// RiseLag is how many seconds longer the plant takes to rise than to fall. The
	// samples describe a fall.
	RiseLag float64
	// Rough means that RiseLag is most of the loop's lag, so the margins are only an
	// estimate.
	Rough bool
	// Inner, if set, is the response of a loop within the controller, through a predictor or an
	// estimator. It stays closed, so the loop around the plant is L/(1 + Inner).
	Inner *Response
	// Whole is set with Inner. It is the same loop opened at the controller, L + Inner.
	Whole *Response

	// The response is leadingZeros zero samples, followed by head and then the tail.
	leadingZeros int
	head         []float64
	// The tail is Σ weights[j]·Re(b[j]), where b[0] is the first mode and b[j] is
	// b[j−1] passed through the next. Unlike the modes themselves, these stay
	// distinct when poles are repeated.
	poles   []complex128
	weights []float64
}

// FastModeSamples is the number of samples by which a head must outlast the loop's
// delays, so that modes that are too fast to fit have decayed.
const FastModeSamples = 12

var errUnfitted = errors.New("its response to a pulse cannot be computed")

// NewResponse builds a Response from its samples: a head of any shape, and enough
// of the tail to separate the modes of the given poles. The poles are in rad/s,
// and must include the conjugate of each complex pole.
func NewResponse(period float64, head, tail []float64, poles []complex128) (*Response, error) {
	r := &Response{Period: period}
	for r.leadingZeros < len(head) && head[r.leadingZeros] == 0 {
		r.leadingZeros++
	}
	r.head = head[r.leadingZeros:]
	r.poles = slices.DeleteFunc(slices.Clone(poles), func(p complex128) bool { return real(p)*period < -4 })
	// Sort the fastest pole first, or its mode would be lost in the rounding error of
	// the slow modes. Conjugates stay next to each other.
	slices.SortFunc(r.poles, func(a, b complex128) int {
		return cmp.Or(cmp.Compare(cmplx.Abs(b), cmplx.Abs(a)), cmp.Compare(real(a), real(b)))
	})
	r.poles = paired(r.poles)
	if len(r.poles) == 0 {
		return r, nil
	}
	fitted := r.fit(tail)
	if !fitted {
		return nil, errUnfitted
	}
	return r, nil
}

// paired puts each complex pole just before its conjugate.
func paired(poles []complex128) (pairs []complex128) {
	for _, p := range poles {
		if imag(p) == 0 {
			pairs = append(pairs, p)
		} else if imag(p) > 0 {
			pairs = append(pairs, p, cmplx.Conj(p))
		}
	}
	return pairs
}

func (r *Response) fit(tail []float64) bool {
	n := len(r.poles)
	basis, b, steps := mat.NewDense(n, len(tail), nil), make([]complex128, n), make([]complex128, n)
	for j, p := range r.poles {
		steps[j] = cmplx.Exp(p * complex(r.Period, 0))
	}
	b[0] = 1
	for k := range tail {
		for j := n - 1; j >= 0; j-- {
			basis.Set(j, k, real(b[j]))
			b[j] *= steps[j]
			if j > 0 {
				b[j] += b[j-1]
			}
		}
	}
	sizes := make([]float64, n)
	for j := range sizes {
		sizes[j] = floats.Norm(basis.RawRowView(j), 2)
		if !finite(sizes[j]) || sizes[j] == 0 {
			return false
		}
		floats.Scale(1/sizes[j], basis.RawRowView(j))
	}
	if !finite(floats.Sum(tail)) {
		return false
	}
	var svd mat.SVD
	ok := svd.Factorize(basis.T(), mat.SVDThin)
	if !ok {
		return false
	}
	var weights mat.VecDense
	svd.SolveVecTo(&weights, mat.NewVecDense(len(tail), tail), svd.Rank(1e-14))
	r.weights = floats.DivTo(sizes, weights.RawVector().Data, sizes)
	return true
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// Scaled returns the response of the loop with its gain multiplied by gain.
func (r *Response) Scaled(gain float64) *Response {
	scaled := *r
	scaled.head = floats.ScaleTo(make([]float64, len(r.head)), gain, r.head)
	scaled.weights = floats.ScaleTo(make([]float64, len(r.weights)), gain, r.weights)
	return &scaled
}

// longestEcho returns how many samples apart the first and the last part of the response can be, before its tail.
func (r *Response) longestEcho() int {
	if r.Inner != nil {
		return max(len(r.head), r.Inner.leadingZeros+len(r.Inner.head))
	}
	return len(r.head)
}

// delay returns the pure delay, in seconds, that undelayed leaves out.
func (r *Response) delay() float64 { return float64(r.leadingZeros)*r.Period + r.RiseLag/2 }

// undelayed returns L(s) without its pure delay, whose phase is known.
func (r *Response) undelayed(s complex128) complex128 {
	sum, back := (r.tail(s)+cmplx.Conj(r.tail(cmplx.Conj(s))))/2, cmplx.Exp(-s*complex(r.Period, 0))
	for _, h := range slices.Backward(r.head) {
		sum = sum*back + complex(h, 0)
	}
	if in := r.Inner; in != nil {
		sum /= 1 + in.undelayed(s)*cmplx.Exp(-s*complex(in.delay(), 0))
	}
	return sum * complex(cropped(math.Abs(imag(s))*r.RiseLag/2), 0)
}

// cropped is the describing function of a plant that rises late but falls at once.
// Its output is the minimum of its input over the last d seconds, as a Pod serves
// only if it has been wanted for all of its start-up. That delays a sine by d/2
// and crops its peaks, whatever their height. With a = ωd/2, the fundamental that
// is left is
//
// (sin a + (π − a)·cos a) / π
//
// and none once d is a whole cycle.
func cropped(a float64) float64 {
	a = min(a, math.Pi-0.01) // a gain of 0 would have no phase
	return (math.Sin(a) + (math.Pi-a)*math.Cos(a)) / math.Pi
}

func (r *Response) tail(s complex128) (sum complex128) {
	period := complex(r.Period, 0)
	b := cmplx.Exp(s * period)
	for j, p := range r.poles {
		b /= cmplx.Exp(p*period) * expm1((s-p)*period)
		sum += complex(r.weights[j], 0) * b
	}
	return sum
}

// expm1 is exp(z) − 1, exact near zero.
func expm1(z complex128) complex128 {
	sin, cos := math.Sincos(imag(z))
	half := math.Sin(imag(z) / 2)
	return complex(math.Expm1(real(z))*cos-2*half*half, math.Exp(real(z))*sin)
}
