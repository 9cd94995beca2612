package trial

import (
	"slices"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Merge returns one recording with the lanes of several, which have the same timeline. It changes the lanes.
func Merge(recordings []*record.Recording) *record.Recording {
	failed := slices.IndexFunc(recordings, func(r *record.Recording) bool { return len(r.Lanes[0].Violations) > 0 })
	all := *recordings[max(failed, 0)]
	all.Trial, all.Signals, all.Lanes = new(*all.Trial), nil, nil
	place := func(signals []decl.Signal, name string) int {
		return slices.IndexFunc(signals, func(s decl.Signal) bool { return s.Name == name })
	}
	for _, r := range recordings {
		all.Duration, all.Trial.Horizon, all.Trial.Full = max(all.Duration, r.Duration), max(all.Trial.Horizon, r.Trial.Horizon), all.Trial.Full || r.Trial.Full
		for _, s := range r.Signals {
			if place(all.Signals, s.Name) < 0 {
				all.Signals = append(all.Signals, s)
			}
		}
	}
	for _, r := range recordings {
		lane := r.Lanes[0]
		lane.Series = nil
		for _, s := range all.Signals {
			series := record.Series{{}} // the lane never had an object of that kind
			if i := place(r.Signals, s.Name); i >= 0 {
				series = r.Lanes[0].Series[i]
			}
			lane.Series = append(lane.Series, series)
		}
		all.Lanes = append(all.Lanes, lane)
	}
	return &all
}
