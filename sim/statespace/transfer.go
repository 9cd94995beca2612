package statespace

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
)

// Transfer is a transfer function.
type Transfer struct {
	// Num and Den are the coefficients of the numerator and the denominator, highest power of s first.
	Num, Den []float64
}

// Numbers is the type of a list of coefficients.
func Numbers(list *[]float64) decl.Type {
	return decl.List(list, func(p *float64) decl.Type { return decl.Number(p, -1e30, 1e30) })
}

// Check drops leading zeros, and refuses a transfer function that cannot be simulated.
func (t *Transfer) Check() *decl.Problem {
	t.Num, t.Den = trim(t.Num), trim(t.Den)
	switch {
	case len(t.Num) == 0:
		return &decl.Problem{Key: "num", What: "the numerator is empty or zero, so nothing would move the output", Hint: "give its coefficients, such as num: [2]"}
	case len(t.Den) == 0:
		return &decl.Problem{Key: "den", What: "the denominator is empty or zero", Hint: "give its coefficients, such as den: [30, 1]"}
	case len(t.Num) > len(t.Den):
		return &decl.Problem{
			Key:  "num",
			What: fmt.Sprintf("the transfer function is improper: its numerator is of degree %d, and its denominator of %d", len(t.Num)-1, len(t.Den)-1),
			Hint: "give den at least as many coefficients as num; for a derivative, add a small lag such as [0.01, 1]",
		}
	case len(t.Den) > MaxOrder+1:
		return &decl.Problem{Key: "den", What: fmt.Sprintf("degree %d is past the limit of %d", len(t.Den)-1, MaxOrder), Hint: "leave out the fastest poles, or lump them into delay"}
	case slices.ContainsFunc(slices.Concat(t.Num, t.Den), IsTiny):
		return &decl.Problem{What: "a coefficient is too near zero to compute with", Hint: "make it 0, or at least 1e-30"}
	case Fastest(t.Poles()) > MaxSpeed:
		return &decl.Problem{Key: "den", What: "a pole is faster than the clock's nanosecond", Hint: "leave it out; time is in seconds"}
	}
	return nil
}

// IsTiny reports whether a coefficient is so near zero that its products would underflow.
func IsTiny(x float64) bool { return x != 0 && math.Abs(x) < 1e-30 }

// trim drops a polynomial's leading zeros.
func trim(p []float64) []float64 {
	for len(p) > 0 && p[0] == 0 {
		p = p[1:]
	}
	return p
}

// System returns the transfer function in controllable canonical form.
func (t *Transfer) System() System {
	n, w := len(t.Den)-1, timeScale(t.Den)
	num := append(make([]float64, len(t.Den)-len(t.Num)), t.Num...)
	s := System{A: make([][]float64, n), B: make([]float64, n), C: make([]float64, n), D: num[0] / t.Den[0]}
	for i := range n {
		s.A[i] = make([]float64, n)
		scale := t.Den[0] * math.Pow(w, float64(i+1))
		s.A[0][i] = -w * t.Den[i+1] / scale
		s.C[i] = (num[i+1] - s.D*t.Den[i+1]) / scale
		if i == 0 {
			s.B[0] = w
		} else {
			s.A[i][i-1] = w
		}
	}
	return s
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

// Poles returns the roots of the denominator, in rad/s.
func (t *Transfer) Poles() []complex128 {
	den := t.Den
	var integrators []complex128 // these are exact
	for len(den) > 1 && den[len(den)-1] == 0 {
		den, integrators = den[:len(den)-1], append(integrators, 0)
	}
	if len(den) < 2 {
		return integrators
	}
	rest := Transfer{Num: []float64{1}, Den: den}
	return append(Eigenvalues(dense(rest.System().A)), integrators...)
}

// Text returns the numerator and the denominator as they are written on one line: "2" and "(30s + 1)".
func (t *Transfer) Text() (num, den string) { return polynomial(t.Num), polynomial(t.Den) }

func polynomial(p []float64) string {
	var terms []string
	for i, x := range p {
		power, number := len(p)-1-i, strconv.FormatFloat(x, 'g', 4, 64)
		if x == 0 {
			continue
		}
		if power > 0 && math.Abs(x) == 1 {
			number = strings.TrimSuffix(number, "1")
		}
		if power > 3 {
			terms = append(terms, number+"s^"+strconv.Itoa(power))
		} else {
			terms = append(terms, number+[]string{"", "s", "s²", "s³"}[power])
		}
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return "(" + strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "- ") + ")"
}
