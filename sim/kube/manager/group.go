package manager

import (
	"slices"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/fault"
	"github.com/loopsim/loopsim/sim/kube/informer"
)

// Group is a controller as it is deployed: each copy of each shard.
type Group struct {
	Hosts []*Host
	// UnderTest means that it is the lane's own controller, which sentences call "it".
	UnderTest bool
	// Faults in events and calls hit whichever of them comes first.
	Faults fault.Set
}

// Names returns those of a controller's processes. The first has its own.
func (c *Config) Names(name string) []string {
	names := []string{name}
	for n := 2; n <= max(c.Copies, 1)*max(c.Shards, 1); n++ {
		names = append(names, name+"/"+strconv.Itoa(n))
	}
	return names
}

// Launch runs a controller that has been up since before time began: its caches
// are full, and it has dealt with all that is in them. Of the copies that elect a
// leader, the first leads.
func Launch(server *kube.Server, name, role string, config *Config, observe func(name string) Observer, setup func(*Manager)) *Group {
	g, copies, roles := new(Group), max(config.Copies, 1), config.Names(role)
	for i, name := range config.Names(name) {
		observer := observe(name)
		h := &Host{
			Conn:   client.NewConn(server, name, roles[i], observer),
			kernel: server.Kernel, recorder: server.Recorder, observer: observer, setup: setup, config: config,
		}
		h.Conn.Faults, h.Conn.Scope, h.restart = &g.Faults, config.scope(i/copies), h.kernel.NewTimer(h.launch)
		h.Conn.Near = func(namespace string) bool { return config.covers(i/copies, namespace) }
		h.Conn.Limit(config.QPS, config.Burst)
		h.meter = observer.Meter()
		if h.meter != nil {
			h.Conn.Meter = h.meter
		}
		h.meterLife(true)
		g.Hosts = append(g.Hosts, h)
		first := g.Hosts[i-i%copies]
		h.covered = func() bool {
			return slices.ContainsFunc(g.Hosts[i-i%copies:min(i-i%copies+copies, len(g.Hosts))], (*Host).Running)
		}
		if !config.Election.On {
			h.startWarm()
			continue
		}
		h.elector = newElector(h, kube.Key{Name: first.Conn.Name})
		if h == first {
			h.elector.seed()
			h.startWarm()
		}
		h.elector.start()
	}
	return g
}

// Leader returns the process that acts: the first that is running and not paused
// or, failing that, the first that is running, or else the first.
func (g *Group) Leader() *Host {
	for _, is := range []func(*Host) bool{func(h *Host) bool { return h.Running() && !h.paused() }, (*Host).Running} {
		if i := slices.IndexFunc(g.Hosts, is); i >= 0 {
			return g.Hosts[i]
		}
	}
	return g.Hosts[0]
}

// Cut keeps the leader from the API server for a time.
func (g *Group) Cut(d time.Duration) { g.Leader().Cut(d) }

// Command tells each process of a change that a person has made.
func (g *Group) Command(before, after *kube.Object) {
	for _, h := range g.Hosts {
		if (h.Running() || !h.covered()) && h.Conn.Sees(after) {
			h.Command(before, after)
		}
	}
}

// Informers returns the processes' informers of a kind, or of all if it is nil.
func (g *Group) Informers(kind *kube.Kind) (all []*informer.Informer) {
	for _, h := range g.Hosts {
		all = append(all, h.Informers(kind)...)
	}
	return all
}

// Sum adds up something of each process.
func (g *Group) Sum(of func(*Host) int) (sum int) {
	for _, h := range g.Hosts {
		sum += of(h)
	}
	return sum
}
