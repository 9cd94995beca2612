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
	// UnderTest means that this is the lane's own controller, which explanations call
	// "it".
	UnderTest bool
	// Faults are shared by all hosts. A fault hits the first matching call or event of
	// any host.
	Faults fault.Set
	// Role is shared by all hosts too.
	Role kube.Role
}

// Names returns the names of a controller's processes. The first process has the
// controller's name.
func (c *Config) Names(name string) []string {
	names := []string{name}
	for n := 2; n <= max(c.Copies, 1)*max(c.Shards, 1); n++ {
		names = append(names, name+"/"+strconv.Itoa(n))
	}
	return names
}

// Launch starts a controller as if it had been running before time zero, with full
// caches. With leader election, the first copy is the leader.
func Launch(server *kube.Server, name, role string, config *Config, observe func(name string) Observer, setup func(*Manager)) *Group {
	g, copies, roles := &Group{Role: kube.Role{Rules: config.Rules}}, max(config.Copies, 1), config.Names(role)
	for i, name := range config.Names(name) {
		observer := observe(name)
		h := &Host{
			Conn:   client.NewConn(server, name, roles[i], observer),
			kernel: server.Kernel, recorder: server.Recorder, observer: observer, setup: setup, config: config,
		}
		h.Conn.Faults, h.Conn.Scope, h.restart = &g.Faults, config.scope(i/copies), h.kernel.NewTimer(h.launch)
		h.Conn.Role, h.Conn.Process = &g.Role, i
		h.Conn.CoversNamespace = func(namespace string) bool { return config.covers(i/copies, namespace) }
		h.Conn.Limit(config.QPS, config.Burst)
		h.meter = observer.Meter()
		if h.meter != nil {
			h.Conn.Meter = h.meter
		}
		h.reportAlive(true)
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
		}
		if h == first || config.Election.RunsOnStandby {
			h.startWarm()
		}
		h.elector.start()
	}
	return g
}

// Join adds the processes of another group, so that the faults of this one reach them too.
func (g *Group) Join(other *Group) {
	for _, h := range other.Hosts {
		h.Conn.Faults, h.Conn.Process = &g.Faults, len(g.Hosts)
		g.Hosts = append(g.Hosts, h)
	}
}

// Leader returns the active process. That is the first process that is running and
// not paused, or else the first that is running, or else the first of all.
func (g *Group) Leader() *Host {
	for _, is := range []func(*Host) bool{func(h *Host) bool { return h.Running() && !h.paused() }, (*Host).Running} {
		if i := slices.IndexFunc(g.Hosts, is); i >= 0 {
			return g.Hosts[i]
		}
	}
	return g.Hosts[0]
}

// Alive reports whether any of the controller's processes exists, leader or not, and whether any of those is not
// frozen.
func (g *Group) Alive() (exists, responds bool) {
	for _, h := range g.Hosts {
		exists, responds = exists || h.alive(), responds || h.alive() && !h.paused()
	}
	return exists, responds
}

// Cut disconnects the leader from the API server for d.
func (g *Group) Cut(d time.Duration) { g.Leader().Cut(d) }

// Command notifies each process of a change that a person has made.
func (g *Group) Command(before, after *kube.Object) {
	for _, h := range g.Hosts {
		if (h.Running() || !h.covered()) && h.Conn.Sees(after) {
			h.Command(before, after)
		}
	}
}

// Informers returns the processes' informers for a kind, or for all kinds if kind
// is nil.
func (g *Group) Informers(kind *kube.Kind) (all []*informer.Informer) {
	for _, h := range g.Hosts {
		all = append(all, h.Informers(kind)...)
	}
	return all
}

// Sum adds up a function's result over all processes.
func (g *Group) Sum(of func(*Host) int) (sum int) {
	for _, h := range g.Hosts {
		sum += of(h)
	}
	return sum
}
