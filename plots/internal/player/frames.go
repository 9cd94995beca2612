package player

import (
	"maps"
	"slices"
	"sort"

	"github.com/loopsim/loopsim/sim/record"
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
	p := newReplay(l, desired)
	for _, t := range slices.Compact(times) {
		f := frame{At: t, Desired: desired.At(t), Truth: truth.At(t), Belief: belief.At(t)}
		if f.Unrecorded = len(l.Versions) == 0 || full && t >= lastEvent; !f.Unrecorded {
			p.advance(t)
			f.Spec, f.Down, f.Pods = p.staleSpec(), p.down, p.pods()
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

// replay follows a lane's store, and what its controller has learnt of it.
type replay struct {
	lane            *record.Lane
	version, event  int              // the next of each
	podStates       map[int64]string // by UID
	census          map[string]int   // by state
	specs           []int64          // the UIDs of what the controller is to satisfy
	stored, learned map[int64]string // their states
	down            bool
}

// newReplay finds the specs without knowing their kind: they own Pods, or the
// user edits them just as the setpoint moves.
func newReplay(l *record.Lane, desired record.Series) *replay {
	specs := map[int64]bool{}
	for i := range l.Versions {
		if owner := l.Versions[i].Owner; owner != 0 {
			specs[owner] = true
		}
	}
	for i := range l.Events {
		e := &l.Events[i]
		if e.Type != record.Change || e.Actor != record.User || desired.At(e.At) == desired.At(e.At-1) {
			continue
		}
		if v := l.Version(e.Version); v != nil && v.Owner == 0 {
			specs[v.UID] = true
		}
	}
	return &replay{
		lane: l, specs: slices.Sorted(maps.Keys(specs)), podStates: map[int64]string{}, census: map[string]int{},
		stored: map[int64]string{}, learned: map[int64]string{},
	}
}

func (p *replay) advance(to record.Time) {
	l := p.lane
	for ; p.version < len(l.Versions) && l.Versions[p.version].At <= to; p.version++ {
		p.store(&l.Versions[p.version])
	}
	for ; p.event < len(l.Events) && l.Events[p.event].At <= to; p.event++ {
		if e := &l.Events[p.event]; e.Actor == l.Name {
			p.witness(e)
		}
	}
}

func (p *replay) store(v *record.Version) {
	if slices.Contains(p.specs, v.UID) {
		if _, ok := p.stored[v.UID]; !ok {
			p.learned[v.UID] = v.State // a controller starts out in step with the store
		}
		p.stored[v.UID] = v.State
	}
	if state, ok := p.podStates[v.UID]; ok {
		delete(p.podStates, v.UID)
		if p.census[state]--; p.census[state] == 0 {
			delete(p.census, state)
		}
	}
	if v.Owner != 0 && !v.Gone {
		p.podStates[v.UID] = v.State
		p.census[v.State]++
	}
}

func (p *replay) witness(e *record.Event) {
	switch e.Type {
	case record.Crash, record.Start:
		p.down = e.Type == record.Crash
	case record.Read:
		for _, version := range e.Read.Versions {
			p.learn(version)
		}
	case record.Reconcile:
		// Hearing is not enough: a predicate may refuse the event, and a
		// level-triggered controller takes only the key from it.
		if told := p.lane.Event(e.Cause); told != nil && told.Type == record.Deliver {
			p.learn(told.Version)
		}
	default:
	}
}

func (p *replay) learn(version int64) {
	if v := p.lane.Version(version); v != nil && slices.Contains(p.specs, v.UID) {
		p.learned[v.UID] = v.State
	}
}

func (p *replay) staleSpec() string {
	for _, uid := range p.specs {
		if p.learned[uid] != p.stored[uid] {
			return p.learned[uid]
		}
	}
	return ""
}

func (p *replay) pods() []pods {
	var groups []pods
	for _, state := range slices.Sorted(maps.Keys(p.census)) {
		groups = append(groups, pods{state, p.census[state]})
	}
	return groups
}
