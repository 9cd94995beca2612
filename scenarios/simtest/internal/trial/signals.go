package trial

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// signal is an index into declared. A higher value stands for the count of a kind.
type signal int

const (
	writes signal = iota
	objects
	ready
	queueDepth
	cacheLag
)

var declared = [...]decl.Signal{
	writes:     {Name: "writes", Unit: decl.Objects, Doc: "The number of creates, updates and deletes that the reconciler has made so far."},
	objects:    {Name: "objects", Unit: decl.Objects, Doc: "The objects of every kind in the API server that are not terminating."},
	ready:      {Name: "ready", Unit: decl.Pods, Doc: "The Pods that are ready."},
	queueDepth: {Name: "queueDepth", Unit: decl.Keys, Doc: "The keys that are waiting for a worker, in all the controllers' queues."},
	cacheLag:   {Name: "cacheLag", CacheAge: true, Unit: decl.Seconds, Doc: "The age of the oldest change that has not reached the caches; 0 when they are up to date."},
}

// signals are the signals of a recorded trial. In any other trial this is nil, and its methods do nothing.
type signals struct {
	server *apiserver.Server
	lane   *record.Lane
	// kinds are the kinds that have had an object.
	kinds     []string
	values    []int
	lagsSince sim.Time
	// database has a series for each of [postgres.HostedSignals], if there is a database.
	database []record.Series
}

func newSignals(server *apiserver.Server, lane *record.Lane) *signals {
	if server.Recorder == nil {
		return nil
	}
	s := &signals{server: server, lane: lane, values: make([]int, len(declared)), lagsSince: sim.Never}
	for i := range declared {
		server.Recorder.Plot(i, 0, 0)
	}
	server.WatchAll(func(e kube.Event) {
		if e.Object.Kind.Housekeeping {
			return
		}
		was, wasReady := count(e.Old)
		is, isReady := count(e.Object)
		if e.Type == kube.Deleted {
			is, isReady = 0, 0
		}
		s.add(objects, is-was)
		s.add(s.of(e.Object.Kind.Name), is-was)
		s.add(ready, isReady-wasReady)
	})
	return s
}

// count returns what an object, which may be nil, adds to the number of objects and to the number of ready
// objects.
func count(o *kube.Object) (exists, isReady int) {
	switch {
	case o == nil || o.Terminating():
		return 0, 0
	case apiserver.PodReady(o):
		return 1, 1
	default:
		return 1, 0
	}
}

// of returns the signal that counts a kind, and creates it on first use.
func (s *signals) of(kind string) signal {
	i := slices.Index(s.kinds, kind)
	if i < 0 {
		i, s.kinds, s.values = len(s.kinds), append(s.kinds, kind), append(s.values, 0)
		s.lane.Series = append(s.lane.Series, record.Series{{}})
	}
	return signal(len(declared) + i)
}

func (s *signals) add(which signal, n int) {
	if s != nil {
		s.set(which, s.values[which]+n)
	}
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
	s.lagsSince = since
	if since == sim.Never {
		s.server.Recorder.Plot(int(cacheLag), 0, 0)
	} else {
		s.server.Recorder.Plot(int(cacheLag), (s.server.Kernel.Now() - since).Seconds(), 1)
	}
}

// followDatabase plots the signals of the database.
func (s *signals) followDatabase(db *postgres.Cluster) {
	for range postgres.HostedSignals {
		s.database = append(s.database, record.Series{{}})
	}
	db.Follow(func() {
		now := record.Time(s.server.Kernel.Now())
		for i, ramp := range db.Vitals.Signals() {
			last := &s.database[i][len(s.database[i])-1]
			if ramp.Slope != last.Slope || math.Abs(last.Extend(now)-ramp.Value) > 1e-6 {
				s.database[i] = append(s.database[i], record.Point{At: now, Value: ramp.Value, Slope: ramp.Slope, Cause: s.server.Kernel.Cause()})
			}
		}
	})
}

// describe declares the signals in a Recording. Charts follow the count of the given kind or, if that is "", the
// database's clients or the writes.
func (s *signals) describe(r *record.Recording, charted string) {
	l := &r.Lanes[0]
	r.Output = declared[writes].Name
	if charted != "" {
		r.Output = charted
		s.of(charted)
	}
	r.Signals, l.Series = slices.Clone(declared[:]), slices.Clone(s.lane.Series)
	for _, kind := range s.kinds {
		r.Signals = append(r.Signals, decl.Signal{Name: kind, Unit: decl.Objects, Doc: "The objects of this kind in the API server that are not terminating."})
	}
	for i, kind := range s.kinds {
		if name := "cached" + kind; slices.Contains(l.Loop.Watches, kind) && !r.Trial.Full {
			r.Signals[len(declared)+i].Belief, l.Loop.Measures = name, append(l.Loop.Measures, kind)
			r.Signals = append(r.Signals, decl.Signal{Name: name, Unit: decl.Objects, Doc: "The objects of this kind in the cache that are not terminating."})
			l.Series = append(l.Series, cached(l, kind))
		}
	}
	if s.database != nil {
		r.Signals, l.Series = append(r.Signals, postgres.HostedSignals...), append(l.Series, s.database...)
		r.Output = cmp.Or(charted, postgres.HostedSignals[0].Name)
	}
	for i := range r.Signals {
		r.Signals[i].Charted = true
	}
}

// cached returns a kind's count in the cache over time.
func cached(l *record.Lane, kind string) record.Series {
	series, held := record.Series{{}}, map[int64]bool{}
	for i := range l.Events {
		e := &l.Events[i]
		switch v := l.Version(e.Version); {
		case e.Type == record.Crash:
			clear(held)
		case e.Type != record.Cache || e.Kind != kind || v == nil:
		case e.Verb == record.Deleted || v.Terminating:
			delete(held, v.UID)
		default:
			held[v.UID] = true
		}
		if n := float64(len(held)); n != series[len(series)-1].Value {
			series = append(series, record.Point{At: e.At, Value: n, Cause: e.ID})
		}
	}
	return series
}
