package plots

import (
	"math"
	"time"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// cropping says what chose a figure's times, if its user did not. Such a figure still shows how the lanes ended.
type cropping int

const (
	notCropped cropping = iota
	croppedToActivity
	croppedByScenario
)

// isCroppable reports whether the figure has a time axis that may be cropped. A figure that stops at a given time is
// not cropped, because that time could be left out.
func (o *Options) isCroppable() bool {
	return (o.Kind == Response || o.Kind == Timeline) && o.Format != HTML && o.Until == record.Never
}

// cropToActivity narrows the times to the part of the run in which things happen, with a margin that shows the state
// before and after. It leaves an end as it is if cropping would gain little.
func (o *Options) cropToActivity(r *record.Recording) {
	const before, after, leastShare, leastGain = 0.12, 0.25, 0.1, 0.15
	const leastLength = record.Time(10 * time.Second)
	if r.Trial != nil || len(r.Observed) > 0 { // a Go test's horizon is cropped already, and every measurement matters
		return
	}
	active, whole := activePeriod(r, *o), float64(o.To-o.From)
	if active.From > active.To {
		return
	}
	length := max(float64(active.To-active.From), min(leastShare*whole, float64(leastLength))) // all may happen in an instant
	from, to := active.From-record.Time(before*length), active.From+record.Time((1+after)*length)
	if ticks := record.Ticks(max(from, 0), to, 20); len(ticks) > 1 {
		step := ticks[1] - ticks[0]
		from, to = from/step*step, (to+step-1)/step*step
	}
	if float64(o.To-to) > leastGain*whole {
		o.To, o.cropping = to, croppedToActivity
	}
	if float64(from-o.From) > leastGain*float64(o.To-o.From) && from < o.To {
		o.From, o.cropping = from, croppedToActivity
	}
}

// period is the shortest interval that holds some instants. It is empty if From is after To.
type period struct{ From, To record.Time }

// add includes instants, except the start of the run and times that never came.
func (p *period) add(instants ...record.Time) {
	for _, t := range instants {
		if t > 0 && t != record.Never {
			p.From, p.To = min(p.From, t), max(p.To, t)
		}
	}
}

// activePeriod returns the period that holds the disturbances, the findings, and every change that the figure draws.
func activePeriod(r *record.Recording, o Options) period {
	active, lanes := period{From: record.Never}, shownLanes(r, o)
	if o.byLanes() {
		lanes = allLanes(r)
	}
	firings, _ := signal.Firings(r, lanes)
	for _, x := range firings {
		active.add(max(x.At, 1))
	}
	for _, l := range lanes {
		active.addTrouble(r, l)
		for _, name := range o.Signals {
			if signal.Diverges(r, l, name) { // its series is level at the end only because it is capped
				active.add(l.End)
			}
			s := r.Signal(name)
			for _, series := range []record.Series{r.Series(l, name), r.Series(l, s.Setpoint), r.Series(l, s.Ceiling), beliefOf(r, l, name)} {
				active.addMovement(series, l.End)
			}
		}
		if o.Kind == Timeline {
			for i := range l.Entities {
				for _, s := range l.Entities[i].Periods(l.EntitiesEnd()) {
					active.add(s.From)
				}
			}
		}
	}
	return active
}

// addTrouble includes the starts and ends of a lane's findings, spans, statuses and alerts.
func (p *period) addTrouble(r *record.Recording, l *record.Lane) {
	for i := range l.Findings {
		if x := &l.Findings[i]; x.From < l.End {
			p.add(max(x.From, 1), x.To)
			p.add(repeats(l, x)...)
		}
	}
	for _, s := range r.Spans(l) {
		p.add(s.From)
		if s.To < l.End {
			p.add(s.To)
		}
	}
	for _, topic := range l.Topics() {
		for i, s := range topic {
			if s.Bad != (i > 0 && topic[i-1].Bad) {
				p.add(s.At)
			}
		}
	}
	for _, a := range l.Alerts {
		for _, s := range a.Periods {
			p.add(s.From, s.Fired, s.To)
		}
	}
	if l.Stopped != "" {
		p.add(l.End)
	}
}

// addMovement includes the times at which a series visibly leaves its first value and reaches its last.
func (p *period) addMovement(s record.Series, end record.Time) {
	const visibly = 200
	if len(s) == 0 {
		return
	}
	least, greatest := s.Range(0, end)
	first, last, tolerance := s.At(0), s.At(end), (greatest-least)/visibly
	for i, point := range s {
		until := end
		if i+1 < len(s) {
			until = s[i+1].At
		}
		distance := func(v float64) float64 { return max(math.Abs(point.Value-v), math.Abs(point.Extend(until)-v)) }
		if distance(first) > tolerance {
			p.From = min(p.From, point.At)
		}
		if distance(last) > tolerance {
			p.To = max(p.To, until)
		}
	}
}
