package trial

import (
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// signal is a place in declared.
type signal int

const (
	objects signal = iota
	pods
	ready
	queueDepth
	cacheLag
)

var declared = [...]decl.Signal{
	objects:    {Name: "objects", Unit: decl.Objects, Doc: "The objects of every kind in the store that are not terminating."},
	pods:       {Name: "pods", Unit: decl.Pods, Doc: "The Pods among them."},
	ready:      {Name: "ready", Unit: decl.Pods, Doc: "The Pods that are ready."},
	queueDepth: {Name: "queueDepth", Unit: decl.Keys, Doc: "The keys that are due and wait for a worker, in all the controllers' queues."},
	cacheLag:   {Name: "cacheLag", Unit: decl.Seconds, Doc: "The age of the oldest change that the caches lack; 0 when they lack none."},
}

// signals are a recorded trial's. Any other has nil, which does nothing.
type signals struct {
	server    *apiserver.Server
	values    [len(declared)]int
	lagsSince sim.Time
}

func newSignals(server *apiserver.Server) *signals {
	if server.Recorder == nil {
		return nil
	}
	s := &signals{server: server, lagsSince: sim.Never}
	for i := range declared {
		server.Recorder.Plot(i, 0, 0)
	}
	server.WatchAll(func(e kube.Event) {
		before, after := count(e.Old), count(e.Object)
		if e.Type == kube.Deleted {
			after = count(nil)
		}
		for i := range before {
			s.set(signal(i), s.values[i]+after[i]-before[i])
		}
	})
	return s
}

// count returns what an object, or nil, adds to each signal that counts.
func count(o *kube.Object) (n [ready + 1]int) {
	if o == nil || o.Terminating() {
		return n
	}
	if n[objects] = 1; o.Kind.Name == record.PodKind {
		n[pods] = 1
	}
	if apiserver.PodReady(o) {
		n[ready] = 1
	}
	return n
}

func (s *signals) set(which signal, value int) {
	if s != nil && s.values[which] != value {
		s.values[which] = value
		s.server.Recorder.Plot(int(which), float64(value), 0)
	}
}

func (s *signals) lagSince(since sim.Time) {
	if s == nil || since == s.lagsSince {
		return
	}
	if s.lagsSince = since; since == sim.Never {
		s.server.Recorder.Plot(int(cacheLag), 0, 0)
	} else {
		s.server.Recorder.Plot(int(cacheLag), (s.server.Kernel.Now() - since).Seconds(), 1)
	}
}
