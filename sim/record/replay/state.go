package replay

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// State is a lane at one point. What concerns a controller is of the one under test.
type State struct {
	Now record.Time
	// Position counts the events that are done.
	Position int
	// Store and Cache are the objects that each holds, oldest first.
	Store, Cache []*record.Version
	// Dead are the UIDs of the Pods in which Postgres has died and is not yet up
	// again, whatever the store says of them.
	Dead []int64
	// InFlight are the changes on their way to the cache, and Held those that
	// have reached it and are held back from the controller.
	InFlight, Held []*record.Event
	// Stops are the watches that are stalled, broken or cut off.
	Stops []*record.Event
	// Down is the crash that the controller has yet to restart from, or nil.
	Down *record.Event
	// Started is when it last started.
	Started record.Time
	// Keys are those that are due or have a timer. Waiting are the events in
	// line for a controller that has handlers in place of a queue.
	Keys    []Key
	Waiting []*record.Event
	// Spec is the version of the setpoint's object that the controller last read
	// or acted on.
	Spec *record.Version
	// Counted is the last read that it took a count from, and Made the Pods that
	// it has created since, less those that it has deleted.
	Counted *record.Event
	Made    int
	// Told is the last call or reply of a command to Postgres, and Wrote that of a
	// write to the API server, in any pass since it started.
	Told, Wrote *record.Event
	// Entry is the last timeline entry to have fired.
	Entry *record.Event

	Work
	Judgement
}

// Key is a key in the work queue.
type Key struct {
	Name string
	Due  bool
	// Timer is the Enqueue that will make it due, or nil.
	Timer *record.Event
}

// Work is the current pass, or the last.
type Work struct {
	Pass *record.Event
	// Finish is its Done, or the Crash that cut it short; nil while it runs.
	Finish *record.Event
	// Count is the read that it took its count from.
	Count *record.Event
	// Calls are those that it has sent, and Plan all that it will.
	Calls, Plan Calls
	// Pending is the call that awaits its reply, and Failure the last reply that
	// was an error.
	Pending, Failure *record.Event
	// answers are the first and the last that it has had; see [Replay.Answers].
	answers [2]record.ID
}

// Calls counts a pass's writes: those that create and delete Pods, and the rest.
type Calls struct{ Creates, Deletes, Others int }

// initial returns a lane as it was before its first event.
func initial(l *record.Lane) State {
	s := State{Judgement: Judgement{Decider: deciderOf(l)}}
	changed := slices.IndexFunc(l.Events, func(e record.Event) bool { return e.Type == record.Change })
	for i := range l.Versions {
		v := &l.Versions[i]
		if changed >= 0 && v.ResourceVersion >= l.Events[changed].Version {
			break
		}
		if s.Store = put(s.Store, v); slices.Contains(l.Loop.Watches, v.Kind) {
			s.Cache = put(s.Cache, v)
		}
	}
	if i := slices.IndexFunc(s.Store, (*record.Version).IsSpec); i >= 0 {
		s.Spec = s.Store[i]
	}
	return s
}

// Find returns the version of an object among those of a store or a cache, or nil.
func Find(objects []*record.Version, uid int64) *record.Version {
	if i, found := search(objects, uid); found {
		return objects[i]
	}
	return nil
}

func search(objects []*record.Version, uid int64) (int, bool) {
	return slices.BinarySearchFunc(objects, uid, func(v *record.Version, uid int64) int { return cmp.Compare(v.UID, uid) })
}

func put(objects []*record.Version, v *record.Version) []*record.Version {
	i, found := search(objects, v.UID)
	if found {
		objects[i] = v
		return objects
	}
	return slices.Insert(objects, i, v)
}

// write applies a change to a store or a cache.
func write(objects []*record.Version, e *record.Event, v *record.Version) []*record.Version {
	switch {
	case v == nil:
		return objects
	case e.Verb == record.Deleted:
		return slices.DeleteFunc(objects, func(o *record.Version) bool { return o.UID == v.UID })
	case e.Reason == record.Relisted: // it may be a new object under an old name
		objects = slices.DeleteFunc(objects, func(o *record.Version) bool { return o.Kind == v.Kind && o.Name == v.Name })
	}
	return put(objects, v)
}

func (s *State) size() int {
	return len(s.Store) + len(s.Cache) + len(s.Dead) + len(s.InFlight) + len(s.Keys) + len(s.Waiting)
}

func (s *State) clone() State {
	c := *s
	c.Store, c.Cache, c.Dead, c.Keys = slices.Clone(s.Store), slices.Clone(s.Cache), slices.Clone(s.Dead), slices.Clone(s.Keys)
	c.InFlight, c.Held, c.Stops, c.Waiting = slices.Clone(s.InFlight), slices.Clone(s.Held), slices.Clone(s.Stops), slices.Clone(s.Waiting)
	return c
}

// without removes the first of some events that carries a version. That is
// nearly always the first of all, which costs nothing.
func without(events []*record.Event, version int64) []*record.Event {
	switch i := slices.IndexFunc(events, func(e *record.Event) bool { return e.Version == version }); i {
	case -1:
		return events
	case 0:
		return events[1:]
	default:
		return slices.Delete(events, i, i+1)
	}
}

func (s *State) apply(l *record.Lane, e *record.Event) {
	s.Position++
	s.fireTimers(e.At)
	s.Judgement.apply(e)
	switch {
	case e.Entry > 0:
		s.Entry = e
	case e.Type == record.Change:
		if s.Store = write(s.Store, e, l.Version(e.Version)); slices.Contains(l.Loop.Watches, e.Kind) {
			s.InFlight = append(s.InFlight, e)
		}
		if e.Actor == l.Name {
			s.Made += Effect(l, e)
		}
		if e.Verb == record.Deleted {
			s.Dead = slices.DeleteFunc(s.Dead, func(uid int64) bool { return Find(s.Store, uid) == nil })
		}
	case e.Reason == record.Died || e.Reason == record.Up:
		s.applyHealth(e)
	case e.Actor == l.Name:
		s.applyNews(l, e)
		s.applyWork(l, e)
	}
}

func (s *State) applyHealth(e *record.Event) {
	for _, v := range s.Store {
		if !v.IsPod() || v.Node == "" || v.Node != e.Name && v.Name != e.Name {
			continue
		}
		if s.Dead = slices.DeleteFunc(s.Dead, func(uid int64) bool { return uid == v.UID }); e.Reason == record.Died {
			s.Dead = append(s.Dead, v.UID)
		}
	}
}

// FalselyReady reports whether the store calls a Pod ready while Postgres is dead in it.
func (s *State) FalselyReady(v *record.Version) bool {
	return v.IsPod() && v.State == "Ready" && slices.Contains(s.Dead, v.UID)
}

// Effect returns what a change does to the count of Pods: +1, −1 or 0.
func Effect(l *record.Lane, change *record.Event) int {
	switch v := l.Version(change.Version); {
	case v == nil || !v.IsPod():
		return 0
	case change.Verb == record.Added:
		return +1
	case v.Terminating && v.Change == v.State: // the write that began its deletion
		return -1
	default:
		return 0
	}
}

// IsCount reports whether an event is a read that tells how many Pods there are:
// a list of them, or a sensor's reading.
func IsCount(e *record.Event) bool {
	return e.Type == record.Read && (e.Reason == record.FromSensor || e.Kind == record.PodKind && e.Verb == "list")
}

// NextTick returns when a timer with a period next wakes the controller, or Never.
func (s *State) NextTick(period record.Time) record.Time {
	if period <= 0 || s.Down != nil {
		return record.Never
	}
	return s.Now + period - (s.Now-s.Started)%period
}

func (s *State) applyNews(l *record.Lane, e *record.Event) {
	switch e.Type {
	case record.Cache:
		s.Cache, s.InFlight = write(s.Cache, e, l.Version(e.Version)), without(s.InFlight, e.Version)
	case record.Lose:
		s.InFlight = without(s.InFlight, e.Version)
	case record.Hold:
		s.Held = append(s.Held, e)
	case record.Deliver:
		if s.Held = without(s.Held, e.Version); l.Loop.Trusting {
			s.Waiting = append(s.Waiting, e)
		}
	case record.Filter:
		s.Waiting = without(s.Waiting, e.Version)
	case record.WatchStop:
		s.Stops = append(s.Stops, e)
	case record.WatchOn:
		s.Stops = slices.DeleteFunc(s.Stops, func(stop *record.Event) bool { return stop.Kind == e.Kind && stop.Reason != record.Stalled })
		if e.Wait > 0 {
			s.resend(l, e)
		}
	case record.Crash:
		s.Down, s.Cache, s.Held, s.Keys, s.Waiting, s.Pending = e, nil, nil, nil, nil, nil
		if s.Pass != nil && s.Finish == nil {
			s.Finish = e
		}
	case record.Start:
		s.Down, s.Started, s.Work, s.Counted, s.Made = nil, e.At, Work{}, nil, 0
		s.Told, s.Wrote = nil, nil
	default:
	}
}

// resend puts back in flight the changes that a lagging server's list lacked.
func (s *State) resend(l *record.Lane, list *record.Event) {
	s.InFlight = slices.DeleteFunc(s.InFlight, func(e *record.Event) bool { return e.Kind == list.Kind })
	for e := list; e != nil && e.At > list.At-list.Wait; e = l.Event(e.ID - 1) {
		if e.Type == record.Change && e.Kind == list.Kind {
			s.InFlight = append(s.InFlight, e)
		}
	}
	slices.SortFunc(s.InFlight, func(a, b *record.Event) int { return cmp.Compare(a.ID, b.ID) })
}

func (s *State) applyWork(l *record.Lane, e *record.Event) {
	if s.Pass != nil && e.Pass == s.Pass.ID {
		s.applyDealings(e)
	}
	switch {
	case e.Type == record.Enqueue && !e.Merged:
		if key := s.key(e.Name); e.Wait > 0 {
			key.Timer = e
		} else if key.Due = true; e.Preempts {
			key.Timer = nil
		}
	case e.Type == record.Reconcile:
		s.Work = Work{Pass: e}
		if told := l.Event(e.Cause); told != nil && told.Type == record.Deliver {
			s.Waiting = without(s.Waiting, told.Version)
			s.read(l.Version(told.Version))
		}
		s.key(e.Name).Due = false
		s.Keys = slices.DeleteFunc(s.Keys, func(k Key) bool { return !k.Due && k.Timer == nil })
	case s.Pass == nil || e.Pass != s.Pass.ID:
	case e.Type == record.Read:
		s.Pending = nil
		if len(e.Read.Versions) == 1 && s.read(l.Version(e.Read.Versions[0])) {
			return
		}
		if IsCount(e) {
			s.Count, s.Counted, s.Made = e, e, 0
		}
	case e.Type == record.Call:
		s.Pending = e
		s.Calls.add(e)
	case e.Type == record.Reply:
		if s.Pending = nil; e.Error != "" {
			s.Failure = e
		}
	case e.Type == record.Done:
		s.Finish = e
	}
}

// read notes that the controller has seen a version, and reports whether that
// is of the object that holds the setpoint.
func (s *State) read(v *record.Version) bool {
	if v == nil || !v.IsSpec() {
		return false
	}
	s.Spec = v
	return true
}

func (c *Calls) add(call *record.Event) {
	switch {
	case call.Verb == "create" && call.Kind == record.PodKind:
		c.Creates++
	case call.Verb == "delete" && call.Kind == record.PodKind:
		c.Deletes++
	case call.IsWrite():
		c.Others++
	}
}

func (s *State) key(name string) *Key {
	i := slices.IndexFunc(s.Keys, func(k Key) bool { return k.Name == name })
	if i < 0 {
		i, s.Keys = len(s.Keys), append(s.Keys, Key{Name: name})
	}
	return &s.Keys[i]
}

// fireTimers does what leaves no event: a key's timer makes it due, and a stall ends.
func (s *State) fireTimers(now record.Time) {
	for i := range s.Keys {
		if t := s.Keys[i].Timer; t != nil && now-t.At >= t.Wait {
			s.Keys[i].Due, s.Keys[i].Timer = true, nil
		}
	}
	s.Stops = slices.DeleteFunc(s.Stops, func(stop *record.Event) bool { return stop.Reason == record.Stalled && now-stop.At >= stop.Wait })
}
