package linear

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// maxOrder is the highest power of s in a denominator.
const maxOrder = 20

// Config is a transfer function, and the actuator that drives it.
type Config struct {
	// Num and Den are the coefficients of the numerator and the denominator, highest power first.
	Num, Den []float64
	Delay    time.Duration
	Limits   api.Limits
}

// Type declares the plant.
func (c *Config) Type() decl.Type {
	coefficient := func(p *float64) decl.Type { return decl.Number(p, -1e30, 1e30) }
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("num", decl.List(&c.Num, coefficient), "The numerator's coefficients, starting with the highest power of s. Time is in seconds."),
			decl.Required("den", decl.List(&c.Den, coefficient), "The denominator's coefficients, in the same order: [30, 1] is 30s + 1, a lag of 30 seconds."),
			decl.Option("delay", decl.Duration(&c.Delay), "0s", "The dead time: how long an input takes to have any effect."),
			decl.Section("limits", c.Limits.Type(), "The range of the actuator."),
		}
	}).Checked(c.check)
}

func (c *Config) check() *decl.Problem {
	c.Num, c.Den = trim(c.Num), trim(c.Den)
	switch {
	case len(c.Num) == 0:
		return &decl.Problem{Key: "num", What: "the numerator is empty or zero, so nothing would move the output", Hint: "give its coefficients, such as [2]"}
	case len(c.Den) == 0:
		return &decl.Problem{Key: "den", What: "the denominator is empty or zero", Hint: "give its coefficients, such as [30, 1]"}
	case len(c.Num) > len(c.Den):
		return &decl.Problem{
			Key:  "num",
			What: fmt.Sprintf("the transfer function is improper: its numerator is of degree %d, and its denominator of %d", len(c.Num)-1, len(c.Den)-1),
			Hint: "give den at least as many coefficients as num; for a derivative, add a small lag such as [0.01, 1]",
		}
	case len(c.Den) > maxOrder+1:
		return &decl.Problem{Key: "den", What: fmt.Sprintf("degree %d is past the limit of %d", len(c.Den)-1, maxOrder), Hint: "leave out the fastest poles, or lump them into delay"}
	case slices.ContainsFunc(slices.Concat(c.Num, c.Den), func(x float64) bool { return x != 0 && math.Abs(x) < 1e-30 }):
		return &decl.Problem{What: "a coefficient is too near zero to compute with", Hint: "make it 0, or at least 1e-30"}
	case c.fastest() > 1e9:
		return &decl.Problem{Key: "den", What: "a pole is faster than the clock's nanosecond", Hint: "leave it out; time is in seconds"}
	}
	return nil
}

// trim drops a polynomial's leading zeros.
func trim(p []float64) []float64 {
	for len(p) > 0 && p[0] == 0 {
		p = p[1:]
	}
	return p
}

// String writes the transfer function on one line: "2 / (30s + 1)".
func (c *Config) String() string { return polynomial(c.Num) + " / " + polynomial(c.Den) }

// Fraction returns the numerator and the denominator as text, for a figure to typeset.
func (c *Config) Fraction() record.Fraction {
	write := func(p []float64) string { return strings.ReplaceAll(strings.Trim(polynomial(p), "()"), " - ", " − ") }
	f := record.Fraction{Numerator: write(c.Num), Denominator: write(c.Den)}
	if len(c.Den) == 1 && c.Den[0] == 1 {
		f.Denominator = ""
	}
	return f
}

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
