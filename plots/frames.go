package plots

import (
	"reflect"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	maxStops  = 40
	gifFrames = 50
	maxFrames = 100
)

// byLanes reports whether a figure is revealed lane by lane. That is how a GIF
// unfolds one that has no time in it.
func (o *Options) byLanes() bool { return o.Build == ByLanes || o.Format == GIF && !o.timed() }

// inTurn reports whether a figure of one lane is a frame among those of the others.
func (f *figure) inTurn() bool { return f.byLanes() && len(f.lanes) < len(f.run.Lanes) }

// frames returns the views of a run, of which the last is the whole figure.
func frames(r *record.Recording, o Options) ([]scene.View, error) {
	lanes := pick(r, o)
	var views []scene.View
	if o.byLanes() && len(lanes) < len(r.Lanes) { // there is no room to add one, so each has a frame to itself
		for _, l := range allLanes(r) {
			f, err := lay(r, o, []*record.Lane{l})
			if err != nil {
				return nil, err
			}
			views = append(views, f.Whole())
		}
		return views, nil
	}
	f, err := lay(r, o, lanes)
	if err != nil {
		return nil, err
	}
	var stops []record.Time
	switch {
	case o.byLanes():
		for n := 1; n < len(lanes); n++ {
			views = append(views, scene.View{Scene: f.Scene, Until: record.Never, Lanes: n})
		}
	case o.Build == ByTime:
		stops = f.stops()
	case o.Format == GIF && f.steps != nil:
		stops = slices.Compact(f.steps)
	case o.Format == GIF:
		for i := range record.Time(gifFrames) {
			stops = append(stops, o.From+(o.To-o.From)/gifFrames*i)
		}
	}
	for _, t := range stops {
		views = append(views, scene.View{Scene: f.Scene, Until: t, Lanes: len(lanes)})
	}
	last := f.Whole()
	last.Until = o.Until
	views = append(slices.DeleteFunc(views, func(v scene.View) bool { return v.Until > o.Until }), last)
	if o.Build != Still { // a click that changes nothing looks like a broken clicker
		views = slices.CompactFunc(views, func(a, b scene.View) bool { return reflect.DeepEqual(a.Visible(), b.Visible()) })
	}
	return views, nil
}

// stops returns when a build by time pauses before the end: at each
// disturbance, violation and recovery that a reader could tell from the next.
func (f *figure) stops() []record.Time {
	grain, end := (f.To-f.From)/200, f.To
	if f.steps != nil { // each step has a row to itself, however close in time
		grain, end = 0, f.steps[len(f.steps)-1]
	}
	var times []record.Time
	for _, m := range f.moments() {
		times = append(times, m.at)
	}
	for _, l := range f.lanes {
		for _, v := range l.Violations {
			times = append(times, v.At)
		}
		times = append(times, f.recoveries(l, grain)...)
	}
	slices.Sort(times)
	var stops []record.Time
	for _, t := range times {
		switch last := len(stops) - 1; {
		case t < f.From || t >= end:
		case last >= 0 && t-stops[last] <= grain:
			stops[last] = t
		default:
			stops = append(stops, t)
		}
	}
	if len(stops) < maxStops {
		return stops
	}
	spread := make([]record.Time, maxStops-1)
	for i := range spread {
		spread[i] = stops[i*len(stops)/len(spread)]
	}
	return spread
}

// recoveries returns when a lane's output came to its setpoint, and stayed
// longer than a grain; and when its outages, overloads and partitions ended.
func (f *figure) recoveries(l *record.Lane, grain record.Time) []record.Time {
	output, setpoint := f.run.Series(l, f.run.Output), f.run.Series(l, f.run.Setpoint(f.run.Output))
	var times []record.Time
	for _, d := range f.outages(l) {
		times = append(times, d.To)
	}
	for _, p := range f.partitions(l) {
		times = append(times, p.To)
	}
	for _, s := range f.overloads(l) {
		times = append(times, s.To)
	}
	for _, a := range signal.Responses(f.run, l) {
		if !f.cycles(l) && !l.Motion.Unstable() {
			times = append(times, a.Settled)
		}
	}
	// A curve only passes through its setpoint, and a count that chases the traffic meets it all day.
	chases := f.run.Setpoint(f.run.Output) == record.Needed && len(setpoint) > maxStops/4
	for i := 1; i < len(output) && setpoint != nil && !f.run.IsLinear() && !chases; i++ {
		if p := output[i]; p.Value == setpoint.At(p.At) && (i+1 == len(output) || output[i+1].At-p.At > grain) {
			times = append(times, p.At)
		}
	}
	return times
}
