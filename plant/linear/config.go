package linear

import (
	"strings"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/statespace"
)

// Config is a linear plant, and the actuator that drives it. It has either a transfer function or matrices.
type Config struct {
	statespace.Transfer
	Matrices
	Delay  time.Duration
	Limits api.Limits
}

// Type declares the plant.
func (c *Config) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return append([]decl.Field{
			decl.Option("num", statespace.Numbers(&c.Num), "", "The numerator's coefficients, starting with the highest power of s. Time is in seconds. Give num and den, or a, b and c."),
			decl.Option("den", statespace.Numbers(&c.Den), "", "The denominator's coefficients, in the same order: [30, 1] is 30s + 1, a lag of 30 seconds."),
			decl.Option("delay", decl.Duration(&c.Delay), "0s", "The dead time: how long an input takes to have any effect."),
			decl.Section("limits", c.Limits.Type(), "The range of the actuator."),
		}, c.Matrices.fields()...)
	}).Checked(c.check)
}

func (c *Config) check() *decl.Problem {
	switch key := c.firstKey(); {
	case key == "":
		return c.Check()
	case c.Num != nil || c.Den != nil:
		return &decl.Problem{Key: key, What: key + " belongs to a plant in state space, and this one is a transfer function", Hint: "give either num and den, or a, b and c"}
	default:
		return c.Matrices.check()
	}
}

// InStateSpace reports whether the plant was given as matrices.
func (c *Config) InStateSpace() bool { return c.A != nil }

// Sensed returns the system from the input to what the sensor measures.
func (c *Config) Sensed() statespace.System {
	s := c.system()
	if c.Measured != nil {
		s.C = c.Measured
	}
	return s
}

// system returns the system from the input to the output.
func (c *Config) system() statespace.System {
	if c.InStateSpace() {
		return statespace.System{A: c.A, B: c.B, C: c.C, D: c.D}
	}
	return c.System()
}

// Poles returns all the plant's poles, in rad/s.
func (c *Config) Poles() []complex128 {
	if c.InStateSpace() {
		return c.system().Poles()
	}
	return c.Transfer.Poles()
}

// LoopPoles returns the poles between the actuator and the sensor, in rad/s.
func (c *Config) LoopPoles() []complex128 {
	if c.InStateSpace() {
		return c.Sensed().Minimal().Poles()
	}
	return c.Poles()
}

// String describes the plant on one line: "2 / (30s + 1)".
func (c *Config) String() string {
	if c.InStateSpace() {
		return record.Plural(len(c.A), "state")
	}
	num, den := c.Text()
	return num + " / " + den
}

// Fraction returns the numerator and the denominator as text, for a figure to typeset.
func (c *Config) Fraction() record.Fraction {
	if c.InStateSpace() {
		return record.Fraction{Numerator: "dx/dt = Ax + Bu"}
	}
	write := strings.NewReplacer("(", "", ")", "", " - ", " − ").Replace
	num, den := c.Text()
	if den == "1" {
		den = ""
	}
	return record.Fraction{Numerator: write(num), Denominator: write(den)}
}
