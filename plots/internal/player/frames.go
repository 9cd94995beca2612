package player

import (
	"maps"
	"slices"
	"sort"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// beliefSignal is the count that the controller last believed.
const beliefSignal = "seen"

// frame is a lane's card, from one time until the next frame.
type frame struct {
	At      record.Time `json:"at"`
	Desired float64     `json:"desired"`
	Truth   float64     `json:"truth"`
	Belief  float64     `json:"belief"`
	// Spec is the one that the controller last read or was told, if the store
	// holds another.
	Spec string `json:"spec,omitempty"`
	Down bool   `json:"down,omitempty"`
	Pods []pods `json:"pods,omitempty"`
	// Unrecorded means that the recording has only signals for this time.
	Unrecorded bool `json:"unrecorded,omitempty"`
}

// pods are those in one state.
type pods struct {
	State string `json:"state"`
	Count int    `json:"count"`
}

func (f frame) looksLike(g frame) bool {
	return f.Desired == g.Desired && f.Truth == g.Truth && f.Belief == g.Belief && f.Spec == g.Spec &&
		f.Down == g.Down && f.Unrecorded == g.Unrecorded && slices.Equal(f.Pods, g.Pods)
}

// believable reports whether a signal counts the same sort of thing as the belief.
func believable(r *record.Recording, signal string) bool {
	return signal != beliefSignal && r.Setpoint(signal) != "" && r.Setpoint(signal) == r.Setpoint(beliefSignal)
}

// truthSignal returns the output, unless that is something like a queue's
// depth, which it would mean nothing to set beside the belief.
func truthSignal(r *record.Recording) string {
	i := slices.IndexFunc(r.Signals, func(s record.Signal) bool { return believable(r, s.Name) })
	if i < 0 || believable(r, r.Output) {
		return r.Output
	}
	return r.Signals[i].Name
}

// frames returns the lane's card at From, and at each later change up to To.
func frames(r *record.Recording, l *record.Lane, o Options) []frame {
	name := truthSignal(r)
	desired, truth, belief := r.Series(l, r.Setpoint(name)), r.Series(l, name), r.Series(l, beliefSignal)
	times := []record.Time{o.From}
	add := func(t record.Time) {
		if t > o.From && t <= o.To && t != times[len(times)-1] {
			times = append(times, t)
		}
	}
	for _, p := range slices.Concat(desired, truth, belief) {
		add(p.At)
	}
	var lastEvent record.Time
	for i := range l.Events {
		lastEvent = l.Events[i].At
		add(lastEvent)
	}
	slices.Sort(times)

	// A recording that is full keeps no more events or versions, and its signals
	// go on. The last Pods that it knew of must not pass for the truth.
	full := len(truth) > 0 && truth[len(truth)-1].At > lastEvent
	var all []frame
	play := replay.New(l)
	for _, t := range slices.Compact(times) {
		f := frame{At: t, Desired: desired.At(t), Truth: truth.At(t), Belief: belief.At(t)}
		if f.Unrecorded = len(l.Versions) == 0 || full && t >= lastEvent; !f.Unrecorded {
			s := play.Seek(replay.After(t))
			f.Spec, f.Down, f.Pods = staleSpec(&s), s.Down != nil, podsOf(&s)
		}
		if len(all) == 0 || !f.looksLike(all[len(all)-1]) {
			all = append(all, f)
		}
	}
	return all
}

func frameAt(all []frame, t record.Time) frame {
	return all[max(sort.Search(len(all), func(i int) bool { return all[i].At > t })-1, 0)]
}

// framesAt keeps the frames that are in force at some rising times.
func framesAt(all []frame, times []record.Time) []frame {
	kept := make([]frame, len(times))
	for i, t := range times {
		kept[i] = frameAt(all, t)
	}
	return slices.CompactFunc(kept, frame.looksLike)
}

// staleSpec returns the spec as the controller knows it, if the store holds another.
func staleSpec(s *replay.State) string {
	if s.Spec == nil {
		return ""
	}
	if stored := replay.Find(s.Store, s.Spec.UID); stored == nil || stored.State == s.Spec.State {
		return ""
	}
	return s.Spec.State
}

func podsOf(s *replay.State) []pods {
	census := map[string]int{}
	for _, v := range s.Store {
		switch {
		case s.FalselyReady(v):
			census["Dead, listed as Ready"]++
		case v.Owner != 0:
			census[v.State]++
		}
	}
	var groups []pods
	for _, state := range slices.Sorted(maps.Keys(census)) {
		groups = append(groups, pods{state, census[state]})
	}
	return groups
}
