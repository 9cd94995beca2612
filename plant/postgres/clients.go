package postgres

import (
	"cmp"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// clientGroups is how many equal groups the clients are split into. The groups' connections expire one after another, so
	// clients follow a change of the Service a quarter at a time.
	clientGroups = 4
	// reserved is superuser_reserved_connections.
	reserved = 3
	// commitSize is the least WAL that a commit writes.
	commitSize = 32
)

// clientGroup is a share of the clients, with their connections.
type clientGroup struct {
	// at is the instance that the group is connected to. It is nil if the connection broke, which happened at brokeAt.
	at      *instance
	run     int
	brokeAt sim.Time
	// silent means that the group has had no response since silentSince.
	silent      bool
	silentSince sim.Time
}

// clientState is the state of a primary's client connections.
type clientState struct {
	connections int
	// share is the fraction of all clients that can commit on this primary.
	share float64
	// quorum holds the standbys that can confirm this primary's commits.
	quorum []*instance
	// lacksQuorum means that there are too few synchronous standbys. hanging means that, in addition, connected clients
	// are waiting for them.
	lacksQuorum, hanging bool
	// atConnectionLimit means that max_connections turns some clients away.
	atConnectionLimit bool
}

// bulkImport is the remaining part of a data import.
type bulkImport struct {
	left line
	rate float64
}

// updateConnections makes each group drop a connection that has failed or expired, and reconnect to the Service's
// endpoint.
func (c *Cluster) updateConnections(a *alarm) {
	config, route := &c.config.Clients, c.route()
	for i := range c.clientGroups {
		g := &c.clientGroups[i]
		if g.at != nil && c.dropsConnection(a, g, route, config.Lifetime/clientGroups*time.Duration(i+1)) {
			*g = clientGroup{brokeAt: a.now}
		}
		if g.at == nil && route.accepts() && c.reaches(network.Clients, route.node) && a.tick(g.brokeAt, config.Retry) {
			*g = clientGroup{at: route, run: route.run}
			c.clientCause = max(c.routeCause, route.cause, c.trigger)
		}
	}
}

func (c *Cluster) dropsConnection(a *alarm, g *clientGroup, route *instance, firstExpiry sim.Time) bool {
	config := &c.config.Clients
	if !c.reaches(network.Clients, g.at.node) {
		if !g.silent {
			cause, _ := c.cuts.Between(network.Clients, g.at.node)
			g.silent, g.silentSince, c.clientCause = true, a.now, cmp.Or(cause, c.lastFailure(g.at.node))
		}
		return a.dueAfter(g.silentSince, config.Timeout)
	}
	g.silent = false
	if !g.at.accepts() || g.at.run != g.run {
		c.clientCause = g.at.cause
		return true
	}
	if g.at != route && a.tick(firstExpiry, config.Lifetime) {
		c.clientCause = c.routeCause
		return true
	}
	return false
}

// admitClients computes how many clients a primary has connections for. With a pooler, all clients share the pooler's few
// connections.
func (in *instance) admitClients(load Load) {
	c := in.cluster
	in.share = 0
	for _, g := range c.clientGroups {
		if g.at == in && !g.silent {
			in.share += 1.0 / clientGroups
		}
	}
	wanted := load.Connections
	if c.poolSize > 0 {
		wanted = min(wanted, c.poolSize)
	}
	asked := in.share * float64(wanted)
	admitted := min(asked, float64(in.settings.MaxConnections-reserved))
	in.connections, in.atConnectionLimit = int(admitted+0.5), admitted < asked && c.poolSize == 0
	if in.atConnectionLimit {
		in.share *= admitted / asked
	}
}

// confirmation returns how long a commit waits for its synchronous standbys, and the most bytes of WAL per second
// that they can confirm.
func (in *instance) confirmation() (wait time.Duration, rate float64) {
	var waits []time.Duration
	var rates []float64
	for _, standby := range in.quorum {
		wait, rate := standby.streamLimits(false)
		if in.settings.RemoteApply {
			lag, replayRate := standby.streamLimits(true)
			wait, rate = max(wait, lag), min(rate, replayRate)
		}
		waits, rates = append(waits, wait), append(rates, rate)
	}
	slices.Sort(waits)
	slices.Sort(rates)
	k := in.settings.Synchronous
	return waits[k-1], rates[len(rates)-k]
}

// planWrites sets the rates at which a primary writes.
func (in *instance) planWrites(a *alarm, load Load) {
	c, k := in.cluster, in.settings.Synchronous
	in.admitClients(load)
	in.quorum = in.quorum[:0]
	for _, standby := range c.instances {
		if standby.source == in && standby.isLocal() && standby.flowing && standby.caughtUp && (!in.settings.RemoteApply || !standby.paused) {
			in.quorum = append(in.quorum, standby)
		}
	}
	lacksQuorum := len(in.quorum) < k
	hanging := lacksQuorum && in.share > 0
	if hanging && !in.hanging {
		c.clientCause = in.emit(record.Troubled, max(c.lastEmitted, c.trigger), "its commits hang, because it has no synchronous standby")
	}
	in.lacksQuorum, in.hanging = lacksQuorum, hanging
	if lacksQuorum {
		in.share = 0
	}

	// On a full disk the writes that add rows fail, and those that change rows in place go on.
	full := in.refusesInserts()
	if full && load.WriteRate > 0 {
		in.share, load.Growth = in.share*(1-load.Growth), 0
	}

	streamLimits, importing := in.share, 0.0
	if g := c.clientGroups[0]; g.at == in && !g.silent && !lacksQuorum && !full {
		importing = 1
	}
	var wait time.Duration
	var most float64
	if k > 0 && !lacksQuorum {
		// Each connection waits for its commit before it makes the next.
		wait, most = in.confirmation()
		if wait > 0 && load.Writes > 0 {
			streamLimits = min(streamLimits, float64(max(in.connections, 1))/wait.Seconds()/load.Writes)
		}
	}
	var imported float64
	for _, b := range c.imports {
		imported += float64(importing * b.rate)
	}
	wal, throttle := float64(streamLimits*load.walRate())+imported, 1.0
	if most > 0 && wal > most {
		throttle = most / wal
	}
	in.disk.timeline.write(a.now, throttle*wal, throttle*streamLimits*load.Writes, throttle*(float64(streamLimits*load.WriteRate*load.Growth)+imported))
	in.disk.advance(a.now, 0)
	for _, b := range c.imports {
		if importing > 0 {
			b.left.rate = -throttle * b.rate
			a.whenGapCloses(b.left.pos, -b.left.rate)
		}
	}
	for _, s := range in.disk.slots {
		s.rate = 0 // planStream sets the rate again if the slot's standby is streaming
	}
}

// acknowledge counts the commits that a primary has acknowledged to its clients.
func (in *instance) acknowledge() {
	d, k := in.disk, in.settings.Synchronous
	pos := d.flushed.pos
	if k > 0 {
		if in.lacksQuorum || len(in.quorum) < k {
			return
		}
		confirmed := func(standby *instance) float64 {
			if in.settings.RemoteApply {
				return standby.disk.replayed.pos
			}
			return standby.disk.flushed.pos
		}
		slices.SortFunc(in.quorum, func(a, b *instance) int { return cmp.Compare(confirmed(b), confirmed(a)) })
		pos = confirmed(in.quorum[k-1])
	}
	if t, at := d.timeline, d.timeline.pointAt(pos); at.commits > t.acknowledged {
		t.acknowledged, t.acknowledgedAt = at.commits, at.reached
	}
}

func (c *Cluster) updateImports() {
	c.imports = slices.DeleteFunc(c.imports, func(b *bulkImport) bool {
		b.left.rate = 0
		if b.left.pos >= 1 {
			return false
		}
		c.emit(record.Event{Actor: clientsActor, Text: "the import is complete"}, c.loadCause)
		return true
	})
}

// load returns what the clients ask for now.
func (c *Cluster) load() Load {
	load := c.base
	for _, change := range c.changes {
		(*change)(&load)
	}
	return load
}

// poolerChanged puts a pooler in front of Postgres, once it has had time to start.
func (c *Cluster) poolerChanged(pooler api.Plain[api.PoolerSpec], gone bool, start time.Duration) {
	if gone {
		pooler.Spec.Size = 0
	}
	c.kernel.After(start, func() {
		c.markDirty()
		c.poolSize = pooler.Spec.Size
	})
}
