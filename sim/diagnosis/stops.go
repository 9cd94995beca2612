package diagnosis

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Pace says how finely a viewer of several lanes steps through their moments.
type Pace struct {
	// From and To are the part of the run that is shown, ends included.
	From, To record.Time
	// Most is the maximum number of stops, and Least is the minimum weight of a moment
	// that gets a stop.
	Most  int
	Least Weight
	// Moments within a Burst of the first of them share a stop.
	Burst record.Time
	// Exact ends a burst at a timeline entry or a major moment, so that it is seen before its effects are.
	Exact bool
}

// Stop is an instant at which a viewer of several lanes pauses.
type Stop struct {
	// At is the time of the last of its moments.
	At     record.Time
	Weight Weight
	// Captions holds, for each lane, its most important moment at this stop that is
	// not a timeline entry, or the zero Moment.
	Captions []Moment
}

// Stops merges the most important moments of several lanes, in order of time. The
// moments are parallel to the lanes.
func Stops(lanes []*record.Lane, moments [][]Moment, p Pace) []Stop {
	type laneMoment struct {
		Moment
		lane int
	}
	var all []laneMoment
	for lane := range lanes {
		for _, m := range moments[lane] {
			if m.At >= p.From && m.At <= p.To && m.Weight >= p.Least {
				all = append(all, laneMoment{m, lane})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b laneMoment) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Event, b.Event)) })

	var stops []Stop
	var began record.Time
	ended := true
	for _, m := range all {
		e := lanes[m.lane].Event(m.Event)
		scripted := e != nil && (e.Type == record.Action || e.Type == record.Note)
		sameInstant := len(stops) > 0 && stops[len(stops)-1].At == m.At
		if !sameInstant && (ended || m.At-began > p.Burst) {
			stops, began, ended = append(stops, Stop{Captions: make([]Moment, len(lanes))}), m.At, false
		}
		stop := &stops[len(stops)-1]
		stop.At, stop.Weight = m.At, max(stop.Weight, m.Weight)
		if !scripted && m.Weight >= stop.Captions[m.lane].Weight {
			stop.Captions[m.lane] = m.Moment
		}
		ended = ended || p.Exact && (scripted || m.Weight >= Major)
	}
	return topStops(stops, p.Most)
}

func topStops(stops []Stop, n int) []Stop {
	ranked := make([]Moment, len(stops))
	for i, s := range stops {
		ranked[i] = Moment{At: s.At, Weight: s.Weight}
	}
	slices.SortStableFunc(ranked, func(a, b Moment) int { return cmp.Compare(b.Weight, a.Weight) })
	kept := map[record.Time]bool{}
	for _, m := range Top(ranked, n) {
		kept[m.At] = true
	}
	return slices.DeleteFunc(stops, func(s Stop) bool { return !kept[s.At] })
}
