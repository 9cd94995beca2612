package observe

import (
	"math"
	"slices"
	"sync"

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

// Statistics all count from measureFrom, toward the setpoint that the run ends with.
var Statistics = []Statistic{
	{"final", "The value at the end.", false, true, ofSignal, func(r *response) float64 { return r.Final }},
	{"peak", "The greatest value.", false, true, ofSignal, func(r *response) float64 { return r.Peak }},
	{"trough", "The least value.", false, false, ofSignal, func(r *response) float64 { return r.Trough }},
	{"mean", "The mean over time.", false, false, ofSignal, func(r *response) float64 { return r.Mean }},
	{"reversals", "How often it turned from rising to falling, or back.", false, false, decl.NoUnit,
		func(r *response) float64 { return float64(r.Reversals) }},
	{"overshoot", "How far it went past the setpoint, in percent of the step, or of the setpoint if there was no step. From 1 to 3 with a peak of 5 is 100.",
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

	of func(*Observer, *manager.Host) int
}

// Counters are the counters.
var Counters = []Counter{
	{"creates", "Pods that it created.", func(o *Observer, _ *manager.Host) int { return o.creates }},
	{"deletes", "Pods that it deleted.", func(o *Observer, _ *manager.Host) int { return o.deletes }},
	{"doubleCreates", "Creates that lifted the Pod count above the spec as it had last read it.",
		func(o *Observer, _ *manager.Host) int { return o.doubleCreates }},
	{"missedEvents", "Changes to what it watches that were never handed to it: dropped, lost with a watch, or made while it was down.",
		func(_ *Observer, h *manager.Host) int { return h.Missed() }},
	{"reconciles", "Passes: reconciles or, for a controller that trusts events, events handled.",
		func(_ *Observer, h *manager.Host) int { return h.Reconciles }},
	{"errors", "Passes that ended in an error.", func(_ *Observer, h *manager.Host) int { return h.Errors }},
	{"conflicts", "Calls that were answered with a Conflict.", func(_ *Observer, h *manager.Host) int { return h.Conn.Stats.Conflicts }},
	{"apiReads", "Gets and lists sent to the API server, an informer's lists included. A cache read is not one.",
		func(_ *Observer, h *manager.Host) int { return h.Conn.Stats.Reads }},
	{"apiWrites", "Writes sent to the API server, whether or not they succeeded.",
		func(_ *Observer, h *manager.Host) int { return h.Conn.Stats.Writes }},
}

func (s *Statistic) appliesTo(signal decl.Signal) bool {
	return !s.NeedsSetpoint || signal.Setpoint != ""
}

// Metrics returns every metric that a lane can have.
func Metrics() []decl.Metric { return MetricsOf(true) }

var podMetrics, databaseMetrics = sync.OnceValue(func() []decl.Metric { return declare(false) }), sync.OnceValue(func() []decl.Metric { return declare(true) })

// MetricsOf returns the metrics of a plant with a database, or without, in the
// order of a lane's Values.
func MetricsOf(database bool) []decl.Metric {
	if database {
		return databaseMetrics()
	}
	return podMetrics()
}

func declare(database bool) []decl.Metric {
	var metrics []decl.Metric
	for _, signal := range SignalsOf(database) {
		for _, s := range Statistics {
			if !s.appliesTo(signal) {
				continue
			}
			m := decl.Metric{Name: signal.Name + "." + s.Name, Unit: s.unit, Doc: s.Doc, Signal: signal.Name, Headline: s.headline}
			m.Whole = s.Name == "reversals" || signal.Unit.IsCount() && slices.Contains([]string{"final", "peak", "trough"}, s.Name)
			if m.Unit == ofSignal {
				m.Unit = signal.Unit
			}
			metrics = append(metrics, m)
		}
	}
	if database {
		for _, outcome := range Outcomes {
			metrics = append(metrics, outcome.Metric)
		}
	}
	for _, c := range Counters { // beside what the customers felt, these are details
		metrics = append(metrics, decl.Metric{Name: c.Name, Doc: c.Doc, Whole: true, Headline: !database})
	}
	return metrics
}

func (o *Observer) measure(subject *manager.Host) []record.Value {
	values := make([]record.Value, 0, len(MetricsOf(o.database != nil)))
	for i := range o.signals {
		r := response{Summary: o.signals[i].Finish(o.kernel.Now())}
		if Signals[i].Setpoint != "" {
			r.Step = o.signals[i].Step(float64(o.census.Total.Desired))
		}
		for j := range Statistics {
			if s := &Statistics[j]; s.appliesTo(Signals[i]) {
				values = append(values, tidy(s.of(&r), Signals[i].Unit))
			}
		}
	}
	if o.database != nil {
		o.database.finish()
		for _, outcome := range Outcomes {
			values = append(values, tidy(outcome.of(o.database, subject), outcome.Unit))
		}
	}
	for _, c := range Counters {
		values = append(values, record.Value(c.of(o, subject)))
	}
	return values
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
