package player

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// trialFrames have only rows, since a real reconciler has no one count to set beside a spec.
func trialFrames(r *record.Recording, l *record.Lane, o Options) (all []frame) {
	times := []record.Time{o.From}
	for i := range l.Events {
		if e := &l.Events[i]; e.At > o.From && e.At <= o.To && e.Pass == 0 {
			times = append(times, e.At)
		}
		if e := &l.Events[i]; e.Type == record.WatchStop && e.At+min(e.Wait, l.End) > o.From && e.Wait <= o.To-e.At { // a stall ends with no event
			times = append(times, e.At+e.Wait)
		}
	}
	slices.Sort(times)
	play := replay.New(l)
	for _, t := range slices.Compact(times) {
		s := play.Seek(replay.After(t))
		f := frame{At: t, Fleet: true, Down: s.Down != nil, Frozen: s.Paused != nil}
		for _, row := range []record.Standing{s.Census(l), s.Freshness(r, l)} {
			f.Standings = append(f.Standings, topicRow{row.Topic, row.Text, row.Bad})
		}
		if all == nil || !all[len(all)-1].carriesOn(f) {
			all = append(all, f)
		}
	}
	return all
}
