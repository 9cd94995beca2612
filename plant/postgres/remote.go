package postgres

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// RemoteRegion is where the remote instances are, in the network and among the entities.
const RemoteRegion = "remote"

// RemoteConfig is how each database's replica in the remote region follows it.
type RemoteConfig struct {
	// FromArchive means that it fetches WAL from the bucket, and does not stream.
	FromArchive bool
	// Latency is added to the lag of any stream between the regions, and Bandwidth limits it.
	Latency   time.Duration
	Bandwidth float64
	// Redirect is how long the clients take to go to the remote region, once it has a primary.
	Redirect time.Duration
}

// remoteRegion is what the remote instances share.
type remoteRegion struct {
	RemoteConfig
	// failures counts the outages in force. failure is the event of the last.
	failures int
	failure  sim.Cause
}

// remoteStart is how long Postgres takes to start in the remote region.
const remoteStart = 5 * time.Second

// host runs an instance: a container on a node of this region, a [remoteHost], or a [postmaster].
type host interface {
	Alive() bool
	Silent() bool
	Present() bool
	// Running reports whether Postgres is starting or up.
	Running() bool
	IP() string
	Retry()
	Restart()
	Crash(why string)
	Recovering() bool
	AwaitsProbe() bool
	Reprobe()
}

// remoteHost stands for the remote region's own Kubernetes cluster and operator, which are not simulated. They keep
// one instance running, with the spec's parameters and a large enough disk. While it is a standby, they point it at
// this region's primary, and rewind or clone it when it cannot follow. They never promote it.
type remoteHost struct {
	*instance
	// startsAt is when Postgres will be up, or Never if it is not starting.
	startsAt sim.Time
	// servesAt is when the clients go to it, or Never if it is not a primary. serving is set from then on.
	servesAt sim.Time
	serving  bool
	// fetching means that it is following the archive.
	fetching bool
	// pending is a promotion or a demotion that waits until it can be carried out. request is the event that asked for it.
	pending api.Verb
	request sim.Cause
}

// AddRemoteRegion gives each database a replica in another region. It must be called before they are seeded.
func (f *Fleet) AddRemoteRegion(config RemoteConfig) { f.region = &remoteRegion{RemoteConfig: config} }

// FailRemoteRegion stops every remote instance for d.
func (f *Fleet) FailRemoteRegion(d time.Duration) {
	f.markAllDirty(f.Clusters)
	f.region.failures, f.region.failure = f.region.failures+1, f.kernel.Cause()
	for _, c := range f.Clusters {
		f.kernel.SetCause(f.region.failure)
		c.remote.stop(false)
	}
	f.kernel.After(d, func() {
		f.markAllDirty(f.Clusters)
		f.region.failures--
	})
}

func (c *Cluster) seedRemote() {
	in := &instance{cluster: c, name: api.RemoteInstance(c.key.Name), node: RemoteRegion}
	in.disk = &disk{name: in.name, size: float64(c.spec().Storage)}
	c.remote = &remoteHost{instance: in, startsAt: sim.Never, servesAt: sim.Never}
	in.container, c.byInstance[in.name] = c.remote, c
	if len(c.instances) > 0 {
		primary := c.instances[0]
		t, oldest := primary.disk.timeline, primary.disk.flushed.pos
		if !c.region.FromArchive {
			sent, _ := t.at(-c.config.Lag - c.region.Latency)
			oldest = sent.wal.pos
		}
		in.disk.start(t, oldest, segment)
		in.up, in.run = true, 1
		in.follow(primary.name)
		c.remote.configure()
		if !c.region.FromArchive {
			in.connect(primary)
			in.caughtUp = true
		}
	}
	c.instances, c.disks = append(c.instances, in), append(c.disks, in.disk)
}

func (in *instance) isRemote() bool { return in.node == RemoteRegion }

// isLocal is the opposite of isRemote.
func (in *instance) isLocal() bool { return !in.isRemote() }

// alive reports whether a node, or the remote region, is up.
func (c *Cluster) alive(node string) bool {
	if node == RemoteRegion {
		return c.region.failures == 0
	}
	return c.pool.Alive(node)
}

func (c *Cluster) lastFailure(node string) sim.Cause {
	if node == RemoteRegion {
		return c.region.failure
	}
	return c.pool.LastFailure(node)
}

func (in *instance) running() bool { return in.container.Running() }

func (h *remoteHost) Running() bool { return h.up || h.startsAt != sim.Never }
func (h *remoteHost) Alive() bool   { return h.cluster.alive(RemoteRegion) }
func (h *remoteHost) Silent() bool  { return !h.Alive() }
func (h *remoteHost) Present() bool { return h.Alive() }
func (h *remoteHost) IP() string    { return "192.0.2.1" }
func (h *remoteHost) Retry()        { h.cluster.markDirty() }
func (h *remoteHost) Restart()      { h.stop(true) }

// The remote instance has no probes, and its crash recovery is part of its start.
func (h *remoteHost) Recovering() bool  { return false }
func (h *remoteHost) AwaitsProbe() bool { return false }
func (h *remoteHost) Reprobe()          {}

func (h *remoteHost) Crash(why string) {
	h.cluster.kernel.SetCause(h.emit(record.Troubled, h.cause, why))
	h.stop(false)
}

func (h *remoteHost) stop(clean bool) {
	if h.up {
		h.Halt(clean)
	}
	h.startsAt, h.fetching = sim.Never, false
	h.cluster.markDirty()
}

func (h *remoteHost) configure() {
	c, d := h.cluster, h.disk
	d.file = c.spec().Parameters
	d.file.Synchronous = 0           // it has no standby of its own
	for _, in := range c.instances { // no standby's limit may be below its primary's
		switch limit := in.settings.MaxConnections; {
		case !d.isPrimary():
			d.file.MaxConnections = max(d.file.MaxConnections, limit)
		case in.isLocal() && in.up && in.disk.standby:
			d.file.MaxConnections = min(d.file.MaxConnections, max(limit, h.settings.MaxConnections))
		}
	}
	if h.up {
		d.logMaxConnections(c.kernel.Now())
	}
	h.settings, h.loaded = d.file, d.file
	if d.timeline != nil {
		d.size = max(d.size, 2*d.wanted().pos)
	}
}

// update is the remote operator's reconcile.
func (h *remoteHost) update(a *alarm) {
	c, d := h.cluster, h.disk
	h.configure()
	if !h.up && h.Alive() && d.timeline != nil && !d.held && h.task.verb == "" {
		h.startsAt = min(h.startsAt, a.now+remoteStart+h.replayTime())
		if a.due(h.startsAt) {
			h.startsAt = sim.Never
			c.kernel.SetCause(h.emit("", h.cause, "starts"))
			h.Boot()
		}
	}
	h.tryPending()
	if !d.isPrimary() {
		h.servesAt, h.serving = sim.Never, false
		h.rejoin(a)
		return
	}
	h.servesAt = min(h.servesAt, a.now+c.region.Redirect)
	if !h.serving && a.due(h.servesAt) {
		h.serving = true
		c.routeCause = c.emit(record.Event{Actor: clientsActor, Text: "new connections go to the remote region"}, d.timeline.cause)
	}
}

// rejoin keeps a remote standby following this region's primary.
func (h *remoteHost) rejoin(a *alarm) {
	c, primary := h.cluster, h.cluster.route()
	if !h.up || h.task.verb != "" || !primary.accepts() || !c.reaches(h.node, primary.node) {
		return
	}
	if h.disk.upstream != primary.name || c.network.ByIP && h.disk.upstreamIP != primary.container.IP() {
		h.follow(primary.name)
		h.disconnect()
	}
	if c.region.FromArchive {
		h.trouble = h.archiveError(primary)
	}
	h.cluster.kernel.SetCause(h.cause)
	switch {
	case h.trouble == api.Diverged && c.config.Rewind:
		_ = h.rewind() // the primary is up and can be reached
	case h.trouble == api.Diverged, h.trouble == api.WALGone, h.trouble == api.Foreign && h.disk.timeline.version < primary.disk.timeline.version:
		_ = h.executeOnStandby(api.Command{Verb: api.Clone}) // a clone is never refused
		h.nextTry = a.now
	}
}

// archiveError says why the archive cannot lead the remote standby to a primary's timeline, or returns "".
func (h *remoteHost) archiveError(primary *instance) api.Trouble {
	c, t := h.cluster, primary.disk.timeline
	if trouble := h.streamError(primary); trouble == api.Diverged || trouble == api.Foreign {
		return trouble
	}
	if w := &primary.disk.archiver; w.timeline == t && c.archive.reach(t, h.disk.flushed.pos) < w.archived-1 {
		return api.WALGone
	}
	return ""
}

// fetchesFromArchive reports whether the instance follows the archive in place of a stream.
func (in *instance) fetchesFromArchive() bool { return in.isRemote() && in.cluster.region.FromArchive }

// planFetch sets the rate at which the remote standby gets WAL from the bucket.
func (h *remoteHost) planFetch(a *alarm) {
	c, d := h.cluster, h.disk
	rate := c.bucket.rateFor(h.instance, c.bucket.download)
	if t := c.archive.last.timeline; t != nil && h.follows(t) && h.task.verb != api.Promote {
		d.timeline = t
	}
	end := c.archive.reach(d.timeline, d.flushed.pos)
	if h.task.verb == api.Promote && (rate == 0 || h.task.due != sim.Never) { // a promotion first fetches all that it can
		end = d.flushed.pos
	}
	h.fetching = rate > 0 && h.trouble == ""
	d.flushed.advanceToward(a, rate, line{pos: end})
}

// hasMoreToFetch reports whether the archive has WAL that a remote standby can still get.
func (in *instance) hasMoreToFetch() bool {
	c, d := in.cluster, in.disk
	return in.fetchesFromArchive() && c.bucket.rateFor(in, 1) > 0 && c.archive.reach(d.timeline, d.flushed.pos) > d.flushed.pos+1
}

// CommandRemote promotes or demotes the remote instance as soon as it can be, as a person in that region would. It
// reports false if the instance already has that role.
func (c *Cluster) CommandRemote(verb api.Verb) bool {
	h := c.remote
	h.pending = ""
	if (verb == api.Promote) == (h.disk.isPrimary() || h.task.verb == api.Promote) {
		return false
	}
	c.markDirty()
	h.pending, h.request = verb, c.kernel.Cause()
	h.tryPending()
	return true
}

func (h *remoteHost) tryPending() {
	if c := h.cluster; h.pending != "" && h.Alive() && h.task.verb == "" && (h.up || h.pending == api.Demote) {
		c.kernel.SetCause(h.request)
		_ = h.execute(api.Command{Verb: h.pending, Instance: c.status().Primary}) // it is idle, and has the other role
		h.pending = ""
	}
}

// Remote is the state of a database's remote instance, for an observer.
type Remote struct {
	// Missing is the commits of this region that the remote standby has not received.
	Missing             record.Ramp
	Primary, RegionDown bool
	// Problem says why it is neither following nor serving, or is empty. Cause is the event behind it.
	Problem string
	Cause   sim.Cause
}

// Remote returns the state of the remote instance, as of the last recompute.
func (c *Cluster) Remote() Remote {
	h, t := c.remote, c.current
	v := Remote{Primary: h.disk.isPrimary(), RegionDown: !h.Alive(), Cause: h.cause}
	if _, state, unhealthy := h.describe(); unhealthy && !v.Primary && t != nil && !c.deleted && c.spec().Replicas > 0 {
		v.Problem = state
	}
	if t == nil || v.Primary {
		return v
	}
	end, _ := t.at(c.kernel.Now())
	v.Missing = end.commits.ramp()
	if d := h.disk; d.timeline != nil {
		if shared, related := d.timeline.shared(d.flushed.pos, t); related {
			at := t.pointAt(shared)
			v.Missing.Value = max(v.Missing.Value-at.commits, 0)
			v.Missing.Slope = record.Tidy(v.Missing.Slope - float64(d.flushed.rate*at.secondsPerByte*t.log[at.index].commits.rate))
		}
	}
	return v
}

// regionBlocker returns why no region serves the clients, if that is up to the regions.
func (c *Cluster) regionBlocker() (Blocker, bool) {
	switch h := c.remote; {
	case h == nil || h.task.verb == api.Promote:
		return Blocker{}, false
	case h.disk.isPrimary() && !h.Alive():
		return blocker("remote-down", RemoteRegion, "the remote region had the primary, and was down").trouble(c.region.failure), true
	case h.disk.isPrimary() && !h.serving:
		b := blocker("redirect", clientsActor, "the clients had not yet been redirected to the remote region")
		b.Option = record.Halve("remote.redirect", record.Time(c.region.Redirect))
		return b, true
	case h.disk.isPrimary():
		return blocker("remote-start", h.name, h.name+" was starting").routine(), true
	case h.pending == api.Promote && c.find((*instance).accepts) == nil:
		_, state, _ := h.describe()
		return blocker("remote-unready", h.name, h.name+" could not be promoted yet ("+state+")").trouble(h.request), true
	case c.spec().Follower || !slices.ContainsFunc(c.instances, func(in *instance) bool { return in.isLocal() && c.alive(in.node) }) && c.server.Down():
		return blocker("remote-standby", RemoteRegion, "this region had no primary, and nobody had promoted the remote one"), true
	default:
		return Blocker{}, false
	}
}
