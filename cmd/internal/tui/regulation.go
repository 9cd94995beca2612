package tui

import (
	"math"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// This file has the cells that a linear loop and an autoscaler share.

// terms are those of a PID controller, in order.
var terms = []struct {
	name string
	of   func(*record.Working) float64
}{
	{"P", func(w *record.Working) float64 { return w.P }},
	{"I", func(w *record.Working) float64 { return w.I }},
	{"D", func(w *record.Working) float64 { return w.D }},
}

// findTerms notes which terms the lane's controller ever uses.
func (k *track) findTerms() {
	k.uses = make([]bool, len(terms))
	for i := range k.Events {
		if w := k.Events[i].Working; w != nil {
			for j, t := range terms {
				k.uses[j] = k.uses[j] || t.of(w) != 0
			}
		}
	}
}

func (c column) isDown() bool { return c.Down != nil && c.Decider == c.Name }

// working returns the arithmetic of the decision in force, or nil.
func (c column) working() *record.Working {
	if c.Decision == nil || c.isDown() {
		return nil
	}
	return c.Decision.Working
}

// measured gives the last measurement and how old it is by now. It is marked if
// the truth has moved from it by some slack.
func (c column) measured(truth, slack float64, write func(float64) string) cell {
	switch {
	case c.isDown():
		return c.queue()
	case c.Decider == "" || c.Decision != nil && c.Gauge == nil:
		return say(term.Dim, "it never looks", "never")
	case c.Gauge == nil:
		return say(term.Dim, "nothing yet")
	}
	reading := c.Gauge.Read.Value
	if w := c.working(); w != nil && w.Found != 0 && c.Decision.Pass == c.Gauge.Pass {
		reading = w.Found
	}
	value, style := write(reading), term.Plain
	if math.Abs(reading-truth) >= slack && value != write(truth) {
		value, style = "≠ "+value, term.Warn
	}
	age := min(c.Now, c.End) - c.Gauge.At + c.Gauge.Read.Age
	if age < record.Late {
		return say(style, value)
	}
	return say(style, value+", "+age.String()+" old", value+", "+age.String(), value)
}

func (c column) law() cell {
	return say(term.Dim, c.Loop.Decides+"; "+c.Loop.Wakes, c.Loop.Decides)
}

func (c column) sensor() cell { return say(term.Dim, c.Loop.SensorDelay) }

// nextPass counts down to the controller's timer.
func (c column) nextPass() cell {
	if next := c.NextTick(c.Loop.Period); next != record.Never && c.Decider == c.Name && c.Now < c.End {
		return say(term.Dim, "pass in "+(next-c.Now).String())
	}
	return cell{}
}
