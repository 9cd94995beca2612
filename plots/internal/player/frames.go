package player

import (
	"maps"
	"slices"
	"sort"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// frame is a lane's card, from one time until the next frame.
type frame struct {
	At      record.Time `json:"at"`
	Desired float64     `json:"desired,omitempty"`
	Truth   float64     `json:"truth,omitempty"`
	Belief  float64     `json:"belief,omitempty"`
	// Spec is the one that the controller last read or was told, if the store
	// holds another.
	Spec   string `json:"spec,omitempty"`
	Down   bool   `json:"down,omitempty"`
	Frozen bool   `json:"frozen,omitempty"`
	Pods   []pods `json:"pods,omitempty"`
	// Database stands in for the counts and the Pods in a lane that has one.
	Database *database `json:"database,omitempty"`
	// Dials stand in for the counts in a loop that answers "how much", and
	// Decision is its controller's latest.
	Dials    []dial `json:"dials,omitempty"`
	Decision string `json:"decision,omitempty"`
	// Standings have a row each. Fleet means that they are all that there is, as in a trial too.
	Standings []topicRow `json:"standings,omitempty"`
	Fleet     bool       `json:"fleet,omitempty"`
	// Unrecorded means that the recording has only signals for this time.
	Unrecorded bool `json:"unrecorded,omitempty"`
}

// pods are those in one state.
type pods struct {
	State string `json:"state"`
	Count int    `json:"count"`
}

// looksLike reports whether a step from one frame to another would show no news.
func (f frame) looksLike(g frame) bool {
	return f.Desired == g.Desired && f.Truth == g.Truth && f.Belief == g.Belief && f.Spec == g.Spec &&
		f.Down == g.Down && f.Unrecorded == g.Unrecorded && slices.Equal(f.Pods, g.Pods) && f.Database.looksLike(g.Database) &&
		slices.Equal(f.Dials, g.Dials) && f.Decision == g.Decision && f.Frozen == g.Frozen && slices.Equal(f.Standings, g.Standings)
}

// carriesOn reports whether a later frame says nothing that this one does not.
func (f frame) carriesOn(later frame) bool {
	return f.looksLike(later) && f.Database.keepsPace(later.Database)
}

// cost is a frame's size on the page, against that of a plain one.
func (f frame) cost() int {
	if f.Database == nil {
		return 1 + len(f.Standings)/2
	}
	return 1 + len(f.Standings)/2 + 2*len(f.Database.Instances)
}

// truthSignal returns the output, unless that is something like a queue's
// depth, which it would mean nothing to set beside the belief.
func truthSignal(r *record.Recording) string {
	i := slices.IndexFunc(r.Signals, func(s record.Signal) bool { return signal.Belief(r, s.Name) == signal.Seen })
	if i < 0 || signal.Belief(r, r.Output) == signal.Seen {
		return r.Output
	}
	return r.Signals[i].Name
}

// frames returns the lane's card at From, and at each later change up to To.
func frames(r *record.Recording, l *record.Lane, o Options) []frame {
	if r.IsFleet() {
		return fleetFrames(r, l, o)
	} else if l.IsReal() {
		return trialFrames(r, l, o)
	}
	name := truthSignal(r)
	desired, truth, belief := r.Series(l, r.Setpoint(name)), r.Series(l, name), r.Series(l, signal.Seen)
	times := []record.Time{o.From}
	add := func(t record.Time) {
		if t > o.From && t <= o.To && t != times[len(times)-1] {
			times = append(times, t)
		}
	}
	for _, p := range slices.Concat(desired, truth, belief) {
		add(p.At)
	}
	for _, t := range databaseChanges(r, l) {
		add(t)
	}
	for _, s := range l.Standings {
		add(s.At)
	}
	var lastEvent record.Time
	for i := 0; i < len(l.Events) && (l.AbridgedFrom == 0 || l.Events[i].At < l.AbridgedFrom); i++ {
		lastEvent = l.Events[i].At
		add(lastEvent)
	}
	slices.Sort(times)

	full := isFull(truth, l)
	var all []frame
	play, databases, rows := replay.New(l), newDatabases(r, l), newStandings(r, l)
	for _, t := range slices.Compact(times) {
		f := frame{At: t, Desired: desired.At(t), Truth: truth.At(t), Belief: belief.At(t)}
		if f.Unrecorded = len(l.Versions) == 0 || full && t >= lastEvent; !f.Unrecorded {
			s := play.Seek(replay.After(t))
			f.Spec, f.Down, f.Frozen, f.Pods = staleSpec(&s), s.Down != nil, s.Paused != nil, podsOf(&s)
		}
		if l.Database != nil {
			f = frame{At: t, Spec: f.Spec, Down: f.Down, Frozen: f.Frozen, Unrecorded: f.Unrecorded, Database: databases.at(t)}
		}
		if f.Standings = rows.at(t); len(all) == 0 || !all[len(all)-1].carriesOn(f) {
			all = append(all, f)
		}
	}
	return all
}

// isFull reports whether a count went on changing after a lane's recording had no
// room for more events. The last Pods that it knew of must not pass for the truth.
func isFull(count record.Series, l *record.Lane) bool {
	return l.AbridgedFrom > 0 || len(count) > 0 && (len(l.Events) == 0 || count[len(count)-1].At > l.Events[len(l.Events)-1].At)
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
	return slices.CompactFunc(kept, frame.carriesOn)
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
		case v.IsPod():
			census[v.State]++
		}
	}
	var groups []pods
	for _, state := range slices.Sorted(maps.Keys(census)) {
		groups = append(groups, pods{state, census[state]})
	}
	return groups
}
