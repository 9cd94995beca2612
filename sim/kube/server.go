package kube

import (
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Config holds the API server's latency and watch delays.
type Config struct {
	Latency sim.Delay
	// WatchDelay is for the kinds that KindDelays does not list.
	WatchDelay sim.Delay
	KindDelays map[*Kind]*sim.Delay
}

// Fields declares the api section, for a world with these kinds.
func (c *Config) Fields(kinds []*Kind) []decl.Field {
	byKind := func() []decl.Field {
		fields := []decl.Field{decl.Option("default", decl.Delay(&c.WatchDelay), "0s", "For the kinds that are not named.")}
		for _, kind := range kinds {
			fields = append(fields, decl.Option(kind.Name, c.kindDelay(kind), "", "For "+kind.Name+" events only."))
		}
		return fields
	}
	watchDelay := decl.Type{Name: "delay, or delays by kind", Fields: byKind, Shorthand: "default"}
	return []decl.Field{
		decl.Option("latency", decl.Delay(&c.Latency), "5ms", "The round-trip time of one call. The call commits halfway through."),
		decl.Section("watchDelay", watchDelay, "The delay of watch events, in addition to half the latency. This is how far a cache lags."),
	}
}

// kindDelay is a delay that enters KindDelays only if it is given.
func (c *Config) kindDelay(kind *Kind) decl.Type {
	delay := new(sim.Delay)
	return decl.Delay(delay).OnSet(func() {
		if c.KindDelays == nil {
			c.KindDelays = map[*Kind]*sim.Delay{}
		}
		c.KindDelays[kind] = delay
	})
}

// WatchDelayOf returns how late the events of a kind are.
func (c *Config) WatchDelayOf(kind *Kind) sim.Delay {
	if d := c.KindDelays[kind]; d != nil {
		return *d
	}
	return c.WatchDelay
}

// Server is a store as clients see it over the network, with latency and outages.
type Server struct {
	*Store
	Config
	Kernel   *sim.Kernel
	Recorder *record.Recorder
	// Ledger collects the lane's findings, and may be nil.
	Ledger *record.Ledger
	// SubjectOf returns the cluster that a name belongs to, in a world that has several, and otherwise "".
	SubjectOf func(name string) string

	recovery   *sim.Timer
	down       bool
	cause      sim.Cause // of the outage
	waiting    sim.FIFO[waiter]
	onOutage   []func()
	onRecovery []func()
}

type waiter struct {
	write func()
	cause sim.Cause
}

// NewServer returns a server with an empty store.
func NewServer(k *sim.Kernel, r *record.Recorder, config Config) *Server {
	s := &Server{Store: NewStore(k, r), Config: config, Kernel: k, Recorder: r, SubjectOf: func(string) string { return "" }}
	s.recovery = k.NewTimer(s.recover)
	return s
}

// Down reports whether the server is out of reach.
func (s *Server) Down() bool { return s.down }

// OutageCause returns the event that began the last outage.
func (s *Server) OutageCause() sim.Cause { return s.cause }

// Fail puts the server out of everyone's reach for a time.
func (s *Server) Fail(d time.Duration) {
	if until := s.Kernel.Later(d); !s.down || until > s.recovery.Due() {
		s.recovery.At(until)
	}
	if !s.down {
		s.down, s.cause = true, s.Kernel.Cause()
		s.Recorder.ShowServer(false)
		for _, notify := range s.onOutage {
			notify()
		}
	}
}

// OnOutage calls notify whenever an outage begins.
func (s *Server) OnOutage(notify func()) { s.onOutage = append(s.onOutage, notify) }

// OnRecovery calls notify whenever an outage ends.
func (s *Server) OnRecovery(notify func()) { s.onRecovery = append(s.onRecovery, notify) }

// WhenUp calls write now, or when the outage ends. It stands for a client that
// keeps trying: a kubelet, the scheduler, a person with kubectl.
func (s *Server) WhenUp(write func()) {
	if s.down {
		s.waiting.Push(waiter{write, s.Kernel.Cause()})
		return
	}
	write()
}

func (s *Server) recover() {
	s.down = false
	s.Recorder.Emit(record.Event{Type: record.Plant, Actor: record.World, Reason: record.Outage, Notable: true, Text: "the API server is back"})
	s.Recorder.ShowServer(true)
	for _, notify := range s.onRecovery {
		notify()
	}
	for s.waiting.Len() > 0 {
		w := s.waiting.Pop()
		s.Kernel.SetCause(w.cause)
		w.write()
	}
}
