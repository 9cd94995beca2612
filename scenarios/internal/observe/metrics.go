package observe

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Statistic is a metric that can be had of any signal, as SIGNAL.NAME.
type Statistic struct {
	Name string
	Doc  string
	// NeedsSetpoint confines it to the signals that follow one.
	NeedsSetpoint bool

	headline bool
	unit     decl.Unit
	of       func(*response) float64
}

type response struct {
	analysis.Summary
	analysis.Step
}

// ofSignal stands for the unit of the signal itself.
const ofSignal decl.Unit = "?"

// Statistics all count from measureFrom. Overshoot and iae are against the setpoint in force, and the others toward the last one.
var Statistics = []Statistic{
	{"final", "The value at the end.", false, true, ofSignal, func(r *response) float64 { return r.Final }},
	{"peak", "The greatest value.", false, true, ofSignal, func(r *response) float64 { return r.Peak }},
	{"trough", "The least value.", false, false, ofSignal, func(r *response) float64 { return r.Trough }},
	{"mean", "The mean over time.", false, false, ofSignal, func(r *response) float64 { return r.Mean }},
	{"reversals", "How often it turned from rising to falling, or back. A linear plant's output must come back by 0.1% of the step.", false, false, decl.NoUnit,
		func(r *response) float64 { return float64(r.Reversals) }},
	{"overshoot", "How far it went past the setpoint, in percent of the step, or of the setpoint if there was no step. From 1 to 3 with a peak of 5 is 100. Of several steps, it is the largest.",
		true, true, decl.Percent, func(r *response) float64 { return r.Overshoot }},
	{"riseTime", "The time from 10% of the step to 90%; 0s if there was no step.", true, false, decl.Seconds,
		func(r *response) float64 { return r.RiseTime }},
	{"settlingTime", "The time until it came within 2% of the step from the setpoint, and stayed; never if it ended outside.",
		true, true, decl.Seconds, func(r *response) float64 { return r.SettlingTime }},
	{"steadyStateError", "The setpoint less the final value.", true, false, ofSignal, func(r *response) float64 { return r.SteadyStateError }},
	{"iae", "The integral of the absolute error: how wrong, times for how long.", true, false, decl.PodSeconds,
		func(r *response) float64 { return r.IAE }},
}

// Counter is a count of what the controller under test did, over the whole run.
type Counter struct {
	Name string
	Doc  string

	of func(*Observer, *manager.Group) int
}

// Counters are the counters.
var Counters = []Counter{
	{"creates", "Pods that it created.", func(o *Observer, _ *manager.Group) int { return o.creates }},
	{"deletes", "Pods that it deleted.", func(o *Observer, _ *manager.Group) int { return o.deletes }},
	{"doubleCreates", "Creates that lifted the Pod count above the spec as it had last read it.",
		func(o *Observer, _ *manager.Group) int { return o.doubleCreates }},
	{"missedEvents", "Changes to what it watches that were never handed to it: dropped, lost with a watch, or made while it was down.",
		summed(func(h *manager.Host) int { return h.Missed() })},
	{"reconciles", "Passes: reconciles or, for a controller that trusts events, events handled.",
		summed(func(h *manager.Host) int { return h.Reconciles })},
	{"errors", "Passes that ended in an error.", summed(func(h *manager.Host) int { return h.Errors })},
	{"conflicts", "Calls that were answered with a Conflict.", summed(func(h *manager.Host) int { return h.Conn.Stats.Conflicts })},
	{"apiReads", "Gets and lists sent to the API server, an informer's lists included. A cache read is not one.",
		summed(func(h *manager.Host) int { return h.Conn.Stats.Reads })},
	{"apiWrites", "Writes sent to the API server, whether or not they succeeded.",
		summed(func(h *manager.Host) int { return h.Conn.Stats.Writes })},
}

func summed(of func(*manager.Host) int) func(*Observer, *manager.Group) int {
	return func(_ *Observer, g *manager.Group) int { return g.Sum(of) }
}

func (s *Statistic) appliesTo(signal decl.Signal) bool {
	return !s.NeedsSetpoint || signal.Setpoint != ""
}

// Outcome is a metric of one part of the plant, over the whole run.
type Outcome struct {
	decl.Metric
	shape plant.Shape
	of    func(*Observer, *manager.Group) float64
}

// Outcomes are those metrics.
var Outcomes = slices.Concat(
	databaseOutcomes,
	loadOutcomes,
	processOutcomes,
	rolloutOutcomes, gitOutcomes, backupOutcomes, accessOutcomes,
	convergenceOutcomes,
	finalizerOutcomes,
	reportOutcomes,
	cloudOutcomes,
	effortOutcomes,
)

func (o *Observer) measure(subject *manager.Group) []record.Value {
	values := make([]record.Value, 0, len(o.metrics))
	for i, declared := range o.declared {
		r := o.respond(i)
		for j := range Statistics {
			if s := &Statistics[j]; s.appliesTo(declared) {
				values = append(values, tidy(s.of(&r), declared.Unit))
			}
		}
	}
	for _, outcome := range o.outcomes {
		values = append(values, tidy(outcome.of(o, subject), outcome.Unit))
	}
	for _, c := range o.counters {
		values = append(values, record.Value(c.of(o, subject)))
	}
	return values
}

// respond ends the signal at a place, and sums it up.
func (o *Observer) respond(place int) response {
	if place == o.places[output] {
		return o.analog.response
	}
	c := &o.signals[place]
	r := response{Summary: c.Finish(o.kernel.Now())}
	if c.steps {
		r.Step = c.tracking.Correct(c.Step(o.course(o.setpoint).last.Value), o.kernel.Now())
	}
	return r
}

// tidy rounds away what is only rounding. An alarm is up to a nanosecond late,
// which a percentage must not show as 100.000000001.
func tidy(x float64, unit decl.Unit) record.Value {
	switch unit {
	case decl.Bytes:
		x = math.Round(x)
	case decl.Percent:
		x = math.Round(x*1e6) / 1e6
	default:
		x = record.Tidy(x)
	}
	return record.Value(x)
}
