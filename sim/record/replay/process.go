package replay

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// newProcesses returns a lane's processes as they were before its first event.
// They have full caches, unless they were on standby.
func newProcesses(l *record.Lane, warm Process) []Process {
	var all []Process
	for _, name := range append([]string{l.Name}, l.Loop.Copies...) {
		p := warm.clone()
		if l.Loop.Elects && !startsWarm(l, name) {
			p = Process{Standby: true}
		}
		p.Actor = name
		all = append(all, p)
	}
	return all
}

func startsWarm(l *record.Lane, actor string) bool {
	for i := 0; i < len(l.Events) && l.Events[i].At == 0; i++ {
		if e := &l.Events[i]; e.Type == record.Start && e.Actor == actor {
			return true
		}
	}
	return false
}

func (p *Process) size() int { return len(p.Cache) + len(p.InFlight) + len(p.Keys) + len(p.Waiting) }

func (p *Process) clone() Process {
	c := *p
	c.Cache, c.Keys = slices.Clone(p.Cache), slices.Clone(p.Keys)
	c.InFlight, c.Held, c.Stops, c.Waiting = slices.Clone(p.InFlight), slices.Clone(p.Held), slices.Clone(p.Stops), slices.Clone(p.Waiting)
	return c
}

// selectProcess makes the named process the state's current process, and reports
// whether it exists.
func (s *State) selectProcess(name string) bool {
	if s.Actor == name {
		return true
	}
	i := slices.IndexFunc(s.Others, func(p Process) bool { return p.Actor == name })
	if i >= 0 {
		s.Process, s.Others[i] = s.Others[i], s.Process
	}
	return i >= 0
}

// selectActive selects the most relevant process. It prefers running to paused,
// and paused to down. Among equals, it picks the most recently active.
func (s *State) selectActive() {
	best := &s.Process
	for i := range s.Others {
		if p := &s.Others[i]; p.rank() > best.rank() || p.rank() == best.rank() && p.lastActive > best.lastActive {
			best = p
		}
	}
	s.selectProcess(best.Actor)
}

func (p *Process) rank() int {
	switch {
	case p.Standby:
		return 0
	case p.Down != nil:
		return 1
	case p.Paused != nil:
		return 2
	default:
		return 3
	}
}

// send puts a change in flight to each process that will receive it or miss it.
func (s *State) send(l *record.Lane, change *record.Event) {
	covered := l.Loop.Elects && (s.rank() > 1 || slices.ContainsFunc(s.Others, func(p Process) bool { return p.rank() > 1 }))
	send := func(p *Process) {
		if !p.Standby && (p.Down == nil || !covered) {
			p.InFlight = append(p.InFlight, change)
		}
	}
	send(&s.Process)
	for i := range s.Others {
		send(&s.Others[i])
	}
}
