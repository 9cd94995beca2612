package plots

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// motionFrame is how long a frame of a cluster's animation is shown, unless it is a stop.
	motionFrame = 80 * time.Millisecond
	// clusterStops is how many moments the animation pauses at.
	clusterStops = 7
	// journeyFrames is how many frames an event or a call that is followed takes to cross its path.
	journeyFrames = 8
	// clockFrames is how many frames the run would take if nothing were followed.
	clockFrames = 30
	// maxMotionFrames bounds the time that the animation takes to draw and to watch.
	maxMotionFrames = 150
)

// journey is the time in which an event or a call travels.
type journey struct{ from, to record.Time }

// timedFrame is a frame's time, and how much of the run passes in a frame around it.
type timedFrame struct{ at, step record.Time }

// schedule returns the frames of an animation. Time passes quickly, except during the journeys that lead to a stop or
// follow from it. Those nearest to a stop come first, and as many are followed as there are frames for.
func (c *clusterFigure) schedule(stops []diagnosis.Stop, end record.Time) []timedFrame {
	fixed := []record.Time{c.page.From, end}
	var candidates [][]journey
	for _, stop := range stops {
		fixed = append(fixed, stop.At)
		for i := range c.panels {
			p := &c.panels[i]
			candidates = append(candidates, p.journeysAt(causesOf(p.lane, stop.Captions[i].Event, c.page.From)), p.journeysAt(instantsFrom(p.lane, stop.At)))
		}
	}
	for i := range c.panels { // a lesser moment has no stop, but what leads to it is still worth seeing
		p := &c.panels[i]
		var times []record.Time
		for _, m := range diagnosis.Top(c.page.diagnosis(p.lane).Moments(), 3*clusterStops) {
			times = append(times, m.At)
		}
		candidates = append(candidates, p.journeysAt(times))
	}
	var followed []journey
	frames := spreadFrames(fixed, nil)
	for nearness := 0; len(candidates) > 0; nearness++ {
		candidates = slices.DeleteFunc(candidates, func(all []journey) bool { return len(all) <= nearness })
		for _, all := range candidates {
			j := all[nearness]
			if j.to <= c.page.From || j.from >= end || slices.Contains(followed, j) {
				continue
			}
			if more := spreadFrames(fixed, append(followed, j)); len(more) <= maxMotionFrames {
				followed, frames = append(followed, j), more
			}
		}
	}
	return frames
}

// nearbyInstants is how many instants on each side of a stop are searched for journeys.
const nearbyInstants = 8

// causesOf returns the times of an event and of its causes, the latest first.
func causesOf(l *record.Lane, id record.ID, since record.Time) (times []record.Time) {
	for e := l.Event(id); e != nil && e.At >= since && len(times) < nearbyInstants; e = l.Event(e.Cause) {
		times = slices.Compact(append(times, e.At))
		if e.Cause >= e.ID { // a damaged recording must not make this loop for ever
			break
		}
	}
	return times
}

// instantsFrom returns the first few times, from t on, at which something happens.
func instantsFrom(l *record.Lane, t record.Time) (times []record.Time) {
	first := sort.Search(len(l.Events), func(i int) bool { return l.Events[i].At >= t })
	for i := first; i < len(l.Events) && len(times) < nearbyInstants/2; i++ {
		times = slices.Compact(append(times, l.Events[i].At))
	}
	return times
}

// journeysAt returns the journeys that begin, end or are under way at each of some times.
func (p *clusterPanel) journeysAt(times []record.Time) (journeys []journey) {
	for _, t := range times {
		for _, token := range p.view.At(record.EndOf(t)).Tokens {
			j := journey{token.From, token.To}
			if j.from < j.to && t <= j.to && j.to != record.Never && !slices.Contains(journeys, j) {
				journeys = append(journeys, j)
			}
		}
	}
	return journeys
}

// spreadFrames returns frames that include the fixed times, of which the first two are the start and the end. Time
// passes steadily from one fixed time or end of a journey to the next, slowly enough for the shortest journey there.
func spreadFrames(fixed []record.Time, journeys []journey) []timedFrame {
	start, end := fixed[0], fixed[1]
	knots := slices.Clone(fixed)
	for _, j := range journeys {
		knots = append(knots, max(j.from, start), min(j.to, end))
	}
	slices.Sort(knots)
	knots = slices.Compact(knots)
	var frames []timedFrame
	for i, to := range knots[1:] {
		from := knots[i]
		step := (end - start) / clockFrames
		for _, j := range journeys {
			if j.from < to && from < j.to {
				step = min(step, (j.to-j.from)/journeyFrames)
			}
		}
		n := record.Time(math.Round(float64(to-from) / float64(max(step, 1))))
		if n == 0 && !slices.Contains(fixed, from) { // too short to see
			continue
		}
		step = (to - from) / max(n, 1)
		frames = append(frames, timedFrame{from, step})
		for k := record.Time(1); k < n; k++ {
			frames = append(frames, timedFrame{roundWithin(from+k*step, step/4), step})
		}
	}
	return append(frames, timedFrame{at: end})
}

// roundWithin rounds a time by no more than a tolerance, so that the clock shows few digits.
func roundWithin(t, tolerance record.Time) record.Time {
	grain := record.Time(1)
	for grain*10 <= 2*tolerance {
		grain *= 10
	}
	return (t + grain/2) / grain * grain
}
