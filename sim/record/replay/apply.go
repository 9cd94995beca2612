package replay

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// initial returns a lane as it was before its first event.
func initial(l *record.Lane) State {
	s := State{LastDecision: LastDecision{Decider: deciderOf(l)}}
	changed := slices.IndexFunc(l.Events, func(e record.Event) bool { return e.Type == record.Change })
	for i := range l.Versions {
		v := &l.Versions[i]
		if changed >= 0 && v.ResourceVersion >= l.Events[changed].Version {
			break
		}
		s.Store = put(s.Store, v)
		if slices.Contains(l.Loop.Watches, v.Kind) {
			s.Cache = put(s.Cache, v)
		}
	}
	all := newProcesses(l, s.Process)
	s.Process, s.Others = all[0], all[1:]
	return s
}

func (s *State) apply(l *record.Lane, e *record.Event) {
	s.Position++
	s.fireTimers(e.At)
	s.LastDecision.apply(e)
	switch {
	case e.Entry > 0:
		s.Entry = e
	case e.Type == record.Change:
		s.Store = write(s.Store, e, l.Version(e.Version))
		if slices.Contains(l.Loop.Watches, e.Kind) {
			s.send(l, e)
		}
	default:
		found := s.selectProcess(e.Actor)
		if !found {
			return
		}
		s.fireTimers(e.At)
		s.applyDelivery(l, e)
		s.applyWork(l, e)
	}
}

func (s *State) applyDelivery(l *record.Lane, e *record.Event) {
	switch e.Type {
	case record.Cache:
		s.Cache, s.InFlight = write(s.Cache, e, l.Version(e.Version)), without(s.InFlight, e.Version)
	case record.Lose:
		s.InFlight = without(s.InFlight, e.Version)
	case record.HeldBack:
		s.Held = append(s.Held, e)
	case record.Deliver:
		s.Held = without(s.Held, e.Version)
		if l.Loop.EdgeTriggered {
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
		s.Paused, s.lastActive = e, e.ID
	case record.Resume:
		s.Paused = nil
	case record.Crash:
		s.Paused, s.Throttled, s.lastActive = nil, nil, e.ID
		s.Down, s.Cache, s.Held, s.Keys, s.Waiting, s.Pending = e, nil, nil, nil, nil, nil
		if s.Reconcile != nil && s.Finish == nil {
			s.Finish = e
		}
	case record.Start:
		s.Down, s.Started, s.Work = nil, e.At, Work{}
		s.LastCommand, s.LastWrite, s.Standby = nil, nil, false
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

// without removes the first event that carries a version. That is nearly always
// the first element, which is free to remove.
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

func (s *State) applyWork(l *record.Lane, e *record.Event) {
	s.applyStep(e)
	switch {
	case e.Type == record.Enqueue && !e.Merged:
		if key := s.key(e.Name); e.Wait > 0 {
			key.Timer = e
			s.noteTimer(e)
		} else {
			key.Due = true
			if e.Preempts {
				key.Timer = nil
			}
		}
	case e.Type == record.Reconcile:
		s.Work, s.lastActive = Work{Reconcile: e}, e.ID
		if trigger := l.Event(e.Cause); trigger != nil && trigger.Type == record.Deliver {
			s.Waiting = without(s.Waiting, trigger.Version)
		}
		s.key(e.Name).Due = false
		s.Keys = slices.DeleteFunc(s.Keys, func(k Key) bool { return !k.Due && k.Timer == nil })
	case s.Reconcile == nil || e.Reconcile != s.Reconcile.ID:
	case e.Type == record.Throttle:
		s.Throttled = e
	case e.Type == record.Call:
		s.Pending, s.Throttled = e, nil
	case e.Type == record.Read, e.Type == record.Reply:
		s.Pending = nil
	case e.Type == record.Done:
		s.Finish = e
	}
}

func (s *State) key(name string) *Key {
	i := slices.IndexFunc(s.Keys, func(k Key) bool { return k.Name == name })
	if i < 0 {
		i, s.Keys = len(s.Keys), append(s.Keys, Key{Name: name})
	}
	return &s.Keys[i]
}

// fireTimers applies the changes that record no event: a key's timer fires, or a
// stall ends.
func (s *State) fireTimers(now record.Time) {
	if now >= s.nextTimer {
		s.nextTimer = record.Never
		for i := range s.Keys {
			if t := s.Keys[i].Timer; t != nil && now-t.At >= t.Wait {
				s.Keys[i].Due, s.Keys[i].Timer = true, nil
			} else if t != nil {
				s.noteTimer(t)
			}
		}
	}
	s.Stops = slices.DeleteFunc(s.Stops, func(stop *record.Event) bool { return stop.Reason == record.Stalled && now-stop.At >= stop.Wait })
}

func (p *Process) noteTimer(enqueue *record.Event) {
	p.nextTimer = min(p.nextTimer, enqueue.At+min(enqueue.Wait, record.Never-enqueue.At))
}
