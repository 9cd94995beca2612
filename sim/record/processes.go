package record

import "slices"

// The kinds of entity that every controller has.
var (
	processKind  = EntityKind{Name: "process", Noun: "process", Display: WhenUnhealthy, Order: 90}
	informerKind = EntityKind{Name: "informer", Noun: "informer", Display: WhenUnhealthy, Order: 91}
	serverKind   = EntityKind{Name: "server", Noun: "server", Display: WhenUnhealthy, Order: 92}
)

var onStandby = Condition{Role: "standby", State: "waits for the Lease", Phase: Waiting}

// APIServer is the entity that informers watch.
var APIServer = Ref{serverKind.Name, "API server"}

// ProcessRef returns a reference to the entity of a controller's process.
func ProcessRef(name string) Ref { return Ref{processKind.Name, name} }

// OfControlPlane reports whether the kind is that of the API server, a controller's process or an informer. Any other
// kind belongs to the plant.
func (k *EntityKind) OfControlPlane() bool {
	return k.Name == processKind.Name || k.Name == informerKind.Name || k.Name == serverKind.Name
}

// ShowServer says whether the API server is up, from now on.
func (r *Recorder) ShowServer(up bool) {
	if !r.Showing() {
		return
	}
	c := Condition{State: "up"}
	if r.lane.Entity(APIServer) == nil {
		r.builder.Show(Instant{}, &serverKind, APIServer.Name, c)
	}
	if !up {
		c = Condition{State: "down", Phase: Halted, Health: Critical}
	}
	r.Show(&serverKind, APIServer.Name, c)
}

// AddProcesses gives a finished lane an entity for each of its controllers'
// processes, and for each informer of the controller under test. Their states are
// derived from the events.
func (l *Lane) AddProcesses() {
	p := processes{Builder: NewBuilder(l), stalls: map[informerOf]Time{}, startedEarly: map[string]bool{}}
	if len(l.Loop.Watches) > 0 && l.Entity(APIServer) == nil {
		p.Show(Instant{}, &serverKind, APIServer.Name, Condition{State: "up"})
	}
	for _, name := range l.Loop.Copies {
		p.Show(Instant{}, &processKind, name, onStandby)
	}
	for i := 0; i < len(l.Events) && (l.AbridgedFrom == 0 || l.Events[i].At < l.AbridgedFrom); i++ {
		e := &l.Events[i]
		p.endStalls(Instant{e.At, e.ID - 1})
		p.follow(e)
	}
	end := Instant{l.End, ID(len(l.Events))}
	if l.AbridgedFrom == 0 {
		p.endStalls(end)
		return
	}
	for ref, place := range p.entities { // the order does not matter, because the entities are independent
		if e := &l.Entities[place]; ref != APIServer {
			e.States = append(e.States, EntityState{Instant{l.AbridgedFrom, e.States[len(e.States)-1].After}, Condition{Phase: Absent}})
		}
	}
}

type processes struct {
	*Builder
	// stalls are when each stalled watch will resume, which no event marks.
	stalls map[informerOf]Time
	// startedEarly has the processes that start on standby, and so have no Start event when they are elected.
	startedEarly map[string]bool
}

type informerOf struct{ process, kind string }

func (p *processes) follow(e *Event) {
	at, watch := Instant{e.At, e.ID}, informerOf{e.Actor, e.Kind}
	switch {
	case e.Type == Start && e.Reason == Standby:
		p.Show(at, &processKind, e.Actor, onStandby)
		p.startedEarly[e.Actor] = true
	case e.Type == Start, e.Type == Elect && e.Reason == Acquired && p.startedEarly[e.Actor]:
		p.showProcess(at, e.Actor, Condition{State: "running", Leads: p.lane.Loop.Elects && p.lane.Owns(e.Actor)}, Condition{State: "watching"})
	case e.Type == Crash:
		p.showProcess(at, e.Actor, Condition{State: "down", Phase: Halted, Health: Critical}, Condition{Phase: Absent})
	case e.Type == Pause:
		p.Show(at, &processKind, e.Actor, Condition{State: "frozen", Phase: Halted, Health: Warning})
	case e.Type == Resume:
		p.Show(at, &processKind, e.Actor, p.beforePause(e.Actor))
	case e.Type == WatchOn:
		p.showInformer(at, watch, Condition{State: "watching"})
	case e.Type == WatchStop && e.Reason == Outage:
		p.showInformer(at, watch, Condition{State: "cut off", Health: Warning})
	case e.Type == WatchStop:
		p.showInformer(at, watch, Condition{State: string(e.Reason), Health: Warning})
		if e.Reason == Stalled && e.Wait < p.lane.End-e.At {
			p.stalls[watch] = e.At + e.Wait
		}
	}
}

func (p *processes) beforePause(name string) Condition {
	if place, known := p.entities[Ref{processKind.Name, name}]; known {
		for _, s := range slices.Backward(p.lane.Entities[place].States) {
			if s.Health != Warning {
				return s.Condition
			}
		}
	}
	return Condition{State: "running"}
}

func (p *processes) showProcess(at Instant, name string, process, informers Condition) {
	p.Show(at, &processKind, name, process)
	for _, kind := range p.lane.Loop.Watches {
		p.showInformer(at, informerOf{name, kind}, informers)
	}
}

func (p *processes) showInformer(at Instant, watch informerOf, c Condition) {
	if !p.lane.Owns(watch.process) {
		return
	}
	delete(p.stalls, watch)
	ref := Ref{informerKind.Name, watch.kind + " watch"}
	if len(p.lane.Loop.Copies) > 0 {
		ref.Name += " of " + watch.process
	}
	c.Parent = Ref{processKind.Name, watch.process}
	p.Show(at, &informerKind, ref.Name, c)
	if c.Phase == Absent {
		p.Connect(at, ref, "watches")
	} else {
		p.Connect(at, ref, "watches", LinkEnd{APIServer, c.Health})
	}
}

func (p *processes) endStalls(now Instant) {
	for watch, until := range p.stalls { // in any order, since their entities and links exist already
		if until <= now.At {
			p.showInformer(Instant{until, now.After}, watch, Condition{State: "watching"})
		}
	}
}

// AddObjects gives a finished lane an entity for each stored object that its events made or changed.
// It is for a lane whose kinds no part knows, and which has a signal for each kind, of the same name.
func (l *Lane) AddObjects() {
	b := NewBuilder(l)
	for i := range l.Events {
		e := &l.Events[i]
		v := l.Version(e.Version)
		if e.Type != Change || v == nil {
			continue
		}
		c := Condition{UID: v.UID}
		if v.State != v.Kind { // an object with no meaningful state has its kind as its State
			c.State = v.State
		}
		switch {
		case v.Gone:
			c = Condition{Phase: Absent}
		case v.Terminating:
			c.Phase = Stopping
		}
		b.Show(Instant{e.At, e.ID}, &EntityKind{Name: v.Kind, Noun: v.Kind, Display: AsMarks, Order: 50, Signal: v.Kind}, v.Name, c)
	}
}
