package observe

import (
	"slices"
	"strings"
	"sync"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/decl"
)

// roster is what is observed of a plant of one shape.
type roster struct {
	declared []decl.Signal
	// places are where each signal is among those, or -1.
	places   [signalCount]int
	setpoint signal
	outcomes []Outcome
	counters []Counter
	// metrics are in the order of a lane's Values.
	metrics []decl.Metric
}

var rosters = struct {
	sync.Mutex
	of map[plant.Shape]*roster
}{of: map[plant.Shape]*roster{}}

func rosterOf(shape plant.Shape) *roster {
	rosters.Lock()
	defer rosters.Unlock()
	if rosters.of[shape] == nil {
		rosters.of[shape] = newRoster(shape, func(needs plant.Shape) bool { return shape.Lacks(needs) == "" })
	}
	return rosters.of[shape]
}

// SignalsOf returns the signals of a plant.
func SignalsOf(shape plant.Shape) []decl.Signal { return rosterOf(shape).declared }

// MetricsOf returns its metrics, in the order of a lane's Values.
func MetricsOf(shape plant.Shape) []decl.Metric { return rosterOf(shape).metrics }

// Metrics returns every metric that a lane can have.
var Metrics = sync.OnceValue(func() []decl.Metric {
	all := newRoster(plant.Shape{}, func(plant.Shape) bool { return true }).metrics
	scaled := slices.DeleteFunc(slices.Clone(MetricsOf(plant.Shape{Loaded: true, Autoscaled: true})), func(m decl.Metric) bool {
		return m.Signal != Signals[desired].Name || slices.ContainsFunc(all, func(has decl.Metric) bool { return has.Name == m.Name })
	})
	return append(all, scaled...)
})

// ShapeFor returns the least plant that has a signal or a metric.
func ShapeFor(name string) plant.Shape {
	if i := slices.IndexFunc(Outcomes, func(o Outcome) bool { return o.Name == name }); i >= 0 {
		return Outcomes[i].shape
	}
	name, statistic, _ := strings.Cut(name, ".")
	if i := slices.IndexFunc(Signals[:], func(s decl.Signal) bool { return s.Name == name }); i >= 0 {
		shape := signal(i).shape()
		if signal(i) == desired && slices.ContainsFunc(Statistics, func(s Statistic) bool { return s.Name == statistic && s.NeedsSetpoint }) {
			shape.Loaded, shape.Autoscaled = true, true
		}
		return shape
	}
	return plant.Shape{}
}

func newRoster(shape plant.Shape, has func(plant.Shape) bool) *roster {
	r := &roster{setpoint: desired, counters: Counters}
	if shape.Autoscaled {
		r.setpoint = needed
	}
	for s := range signalCount {
		if r.places[s] = -1; has(s.shape()) {
			r.places[s], r.declared = len(r.declared), append(r.declared, s.in(shape))
			r.addStatistics(s.in(shape), shape)
		}
	}
	for _, outcome := range Outcomes {
		if has(outcome.shape) {
			r.outcomes, r.metrics = append(r.outcomes, outcome), append(r.metrics, outcome.Metric)
		}
	}
	if shape.Analog { // which has no API server
		r.counters = slices.DeleteFunc(slices.Clone(Counters), func(c Counter) bool { return c.Name != "reconciles" })
	}
	for _, c := range r.counters { // beside what the customers felt, these are details
		r.metrics = append(r.metrics, decl.Metric{Name: c.Name, Doc: c.Doc, Whole: true, Headline: shape == plant.Shape{Parts: shape.Parts}})
	}
	return r
}

func (r *roster) addStatistics(of decl.Signal, shape plant.Shape) {
	for _, s := range Statistics {
		if !s.appliesTo(of) {
			continue
		}
		m := decl.Metric{Name: of.Name + "." + s.Name, Unit: s.unit, Doc: s.Doc, Signal: of.Name, Headline: s.headline}
		m.Whole = s.Name == "reversals" || of.Unit.IsCount() && slices.Contains([]string{"final", "peak", "trough"}, s.Name)
		if m.Unit == ofSignal || m.Unit == decl.PodSeconds && of.Unit != decl.Pods {
			m.Unit = of.Unit
		}
		switch {
		case shape.Analog:
			m.Headline = slices.Contains([]string{"final", "overshoot", "riseTime", "settlingTime", "iae"}, s.Name)
		case shape.Autoscaled && of.Setpoint != "": // the setpoint moves, and the count may rest a Pod off it
			m.Headline = slices.Contains([]string{"final", "peak", "reversals"}, s.Name)
		}
		r.metrics = append(r.metrics, m)
	}
}
