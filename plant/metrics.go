package plant

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Statistic is a metric that can be computed for any signal. Its full name is SIGNAL.NAME.
type Statistic struct {
	Name string
	Doc  string
	// NeedsSetpoint limits the statistic to the signals that have a setpoint.
	NeedsSetpoint bool

	headline bool
	unit     decl.Unit
	of       func(*Response) float64
}

// Response is all the statistics of one signal.
type Response struct {
	analysis.Summary
	analysis.Step
}

// ofSignal stands for the unit of the signal itself.
const ofSignal decl.Unit = "?"

// Statistics are all measured from measureFrom. Overshoot and iae are relative to the setpoint at each moment, and
// the others are relative to the final setpoint.
var Statistics = []Statistic{
	{"final", "The value at the end.", false, true, ofSignal, func(r *Response) float64 { return r.Final }},
	{"peak", "The maximum value.", false, true, ofSignal, func(r *Response) float64 { return r.Peak }},
	{"trough", "The minimum value.", false, false, ofSignal, func(r *Response) float64 { return r.Trough }},
	{"mean", "The mean over time.", false, false, ofSignal, func(r *Response) float64 { return r.Mean }},
	{"reversals", "How often the signal changed from rising to falling, or back. A linear plant's output must reverse by at least 0.1% of the step.", false, false, decl.NoUnit,
		func(r *Response) float64 { return float64(r.Reversals) }},
	{"overshoot", "How far the signal went past the setpoint, in percent of the step, or of the setpoint if there was no step. A step from 1 to 3 with a peak of 5 gives 100. With several steps, it is the largest overshoot.",
		true, true, decl.Percent, func(r *Response) float64 { return r.Overshoot }},
	{"riseTime", "The time from 10% of the step to 90%; 0s if there was no step.", true, false, decl.Seconds,
		func(r *Response) float64 { return r.RiseTime }},
	{"settlingTime", "The time until the signal came within 2% of the step from the setpoint and stayed there; never if it ended outside that band.",
		true, true, decl.Seconds, func(r *Response) float64 { return r.SettlingTime }},
	{"steadyStateError", "The setpoint minus the final value.", true, false, ofSignal, func(r *Response) float64 { return r.SteadyStateError }},
	{"iae", "The integral of the absolute error: its size multiplied by its duration.", true, false, decl.PodSeconds,
		func(r *Response) float64 { return r.IAE }},
}

// counter is a count of what the controller under test did, over the whole run, summed over its processes.
type counter struct {
	name, doc string
	of        func(*manager.Host) int
}

const reconciles = "reconciles"

var counters = []counter{
	{"missedEvents", "Changes to watched objects that were never delivered to the controller: dropped, lost with a watch, or made while it was down.",
		func(h *manager.Host) int { return h.Missed() }},
	{reconciles, "The number of reconciles or, for an edge-triggered controller, of events handled.",
		func(h *manager.Host) int { return h.Reconciles }},
	{"errors", "Reconciles that returned an error.", func(h *manager.Host) int { return h.Errors }},
	{"conflicts", "Calls that failed with a Conflict.", func(h *manager.Host) int { return h.Conn.Stats.Conflicts }},
	{"apiReads", "Gets and lists sent to the API server, including an informer's lists. Cache reads do not count.",
		func(h *manager.Host) int { return h.Conn.Stats.Reads }},
	{"apiWrites", "Writes sent to the API server, whether or not they succeeded.",
		func(h *manager.Host) int { return h.Conn.Stats.Writes }},
}

// headings holds the plain names of the statistics and counters whose own words will not do.
var headings = map[string]string{
	"final": "final value", "trough": "lowest value", "iae": "accumulated error", "steadyStateError": "steady-state error",
	"apiReads": "API reads", "apiWrites": "API writes",
}

func (s *Statistic) appliesTo(signal decl.Signal) bool {
	return !s.NeedsSetpoint || signal.Setpoint != ""
}

// statisticsOf declares the statistics of a signal. Unless it is nil, headlines names the statistics that a table
// shows first.
func statisticsOf(signal decl.Signal, headlines []string) (metrics []decl.Metric) {
	for _, s := range Statistics {
		if !s.appliesTo(signal) {
			continue
		}
		m := decl.Metric{Name: signal.Name + "." + s.Name, Heading: headings[s.Name], Unit: s.unit, Doc: s.Doc, Signal: signal.Name, Headline: s.headline}
		m.Whole = s.Name == "reversals" || signal.Unit.IsCount() && slices.Contains([]string{"final", "peak", "trough"}, s.Name)
		if m.Unit == ofSignal || m.Unit == decl.PodSeconds && signal.Unit != decl.Pods {
			m.Unit = signal.Unit
		}
		m.Summed = signal.Summed && (s.unit == ofSignal || s.unit == decl.PodSeconds)
		if headlines != nil {
			m.Headline = slices.Contains(headlines, s.Name)
		}
		metrics = append(metrics, m)
	}
	return metrics
}

// Metric is a number that sums up a part over the whole run.
type Metric struct {
	decl.Metric
	of func(watcher any, subject *manager.Group) float64
}

// MetricOf declares a metric, which is read from the part's watcher and the controller under test.
func MetricOf[W any](m decl.Metric, of func(W, *manager.Group) float64) Metric {
	return Metric{m, func(watcher any, subject *manager.Group) float64 { return of(watcher.(W), subject) }}
}

// OverClusters is appended to the doc of a duration that is summed over a fleet, and so may be longer than the
// run.
const OverClusters = " In a fleet, this is the total over all clusters."

func (l *LaneObserver) measure(subject *manager.Group) []record.Value {
	shape := l.Plant.Config.Shape
	values := make([]record.Value, 0, len(shape.Metrics))
	for i, declared := range shape.Signals {
		r := l.statisticsAt(i)
		for j := range Statistics {
			if s := &Statistics[j]; s.appliesTo(declared) {
				values = append(values, roundMetric(s.of(&r), declared.Unit))
			}
		}
	}
	for i := range l.parts {
		for _, m := range l.parts[i].part.Metrics {
			values = append(values, roundMetric(m.of(l.parts[i].watcher, subject), m.Unit))
		}
	}
	for i := range l.parts {
		for _, m := range l.parts[i].part.Counters {
			values = append(values, record.Value(m.of(l.parts[i].watcher, subject)))
		}
	}
	for _, c := range shape.counters {
		values = append(values, record.Value(subject.Sum(c.of)))
	}
	return values
}

// statisticsAt finishes the signal with an index, and returns its statistics.
func (l *LaneObserver) statisticsAt(place int) Response {
	c := &l.signals[place]
	if c.curve != nil {
		return *c.curve.Response
	}
	r := Response{Summary: c.Finish(l.Kernel.Now())}
	if c.hasSetpoint {
		setpoint := l.signals[l.Plant.Config.setpoints[place]].last.Value
		r.Step = c.tracking.Correct(c.Step(setpoint), l.Kernel.Now())
	}
	return r
}

// roundMetric removes rounding errors. For example, an alarm can be a nanosecond late, and a percentage must not show
// that as 100.000000001.
func roundMetric(x float64, unit decl.Unit) record.Value {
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
