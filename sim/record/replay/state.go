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
	// Store holds its objects oldest first.
	Store []*record.Version
	// Dead are the UIDs of the Pods in which Postgres has died and is not yet up
	// again, whatever the store says of them.
	Dead []int64
	// Entry is the last timeline entry to have fired.
	Entry *record.Event

	// Process is the controller's or, if it has several, the one most worth a look.
	Process
	// Others are the rest, in no order.
	Others []Process
	Judgement
}

// Process is one process of a controller.
type Process struct {
	Actor string
	// Standby means that it has yet to be elected for the first time.
	Standby bool
	// Paused is the pause that it has yet to go on from, or nil.
	Paused *record.Event
	// Cache holds its objects oldest first.
	Cache []*record.Version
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
	// stirred is the last event with which it began a pass, started or stopped.
	stirred record.ID

	Work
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
	// Throttled is the call that waits for the rate limit, or nil.
	Throttled *record.Event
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
	all := newProcesses(l, s.Process)
	s.Process, s.Others = all[0], all[1:]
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
	n := len(s.Store) + len(s.Dead) + s.Process.size()
	for i := range s.Others {
		n += 1 + s.Others[i].size()
	}
	return n
}

func (s *State) clone() State {
	c := *s
	c.Store, c.Dead, c.Process, c.Others = slices.Clone(s.Store), slices.Clone(s.Dead), s.Process.clone(), nil
	for i := range s.Others {
		c.Others = append(c.Others, s.Others[i].clone())
	}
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
			s.send(l, e)
		}
		if s.turnTo(e.Actor) {
			s.Made += Effect(l, e)
		}
		if e.Verb == record.Deleted {
			s.Dead = slices.DeleteFunc(s.Dead, func(uid int64) bool { return Find(s.Store, uid) == nil })
		}
	case e.Reason == record.Died || e.Reason == record.Up:
		s.applyHealth(e)
	case s.turnTo(e.Actor):
		s.fireTimers(e.At)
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
	case record.Pause:
		s.Paused, s.stirred = e, e.ID
	case record.Resume:
		s.Paused = nil
	case record.Crash:
		s.Paused, s.Throttled, s.stirred = nil, nil, e.ID
		s.Down, s.Cache, s.Held, s.Keys, s.Waiting, s.Pending = e, nil, nil, nil, nil, nil
		if s.Pass != nil && s.Finish == nil {
			s.Finish = e
		}
	case record.Start:
		s.Down, s.Started, s.Work, s.Counted, s.Made = nil, e.At, Work{}, nil, 0
		s.Told, s.Wrote, s.Standby = nil, nil, false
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
		s.Work, s.stirred = Work{Pass: e}, e.ID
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
	case e.Type == record.Throttle:
		s.Throttled = e
	case e.Type == record.Call:
		s.Pending, s.Throttled = e, nil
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
